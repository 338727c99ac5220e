//! Tokens in order of key, by a counting sort.

use super::slab::Slab;
use super::token::{FIRST_WORD, Packing, SLACK, Stretch, Token};
use super::vocabulary::Words;
use crate::codec::prefetch;
use std::ops::Range;

pub(super) struct SortedTokens {
    packed: Slab,
    pub packing: Packing,
    /// Each key that occurs, and where its tokens end.
    pub runs: Vec<(u32, u32)>,
    pub words: Words,
}

impl SortedTokens {
    /// Sorts the tokens from the first stretch on. `counts` is scratch space, all zero between uses.
    pub fn new(
        tokens: &[Token],
        stretches: &[Stretch],
        words: Words,
        counts: &mut Vec<u32>,
    ) -> Self {
        counts.resize(counts.len().max(FIRST_WORD as usize + words.len()), 0);
        let (counts, mut runs, mut word_runs) = (&mut counts[..], Vec::new(), Vec::new());
        let first = stretches.first().map_or(tokens.len(), |it| it.first_token);
        for token in &tokens[first..] {
            let count = &mut counts[token.key() as usize];
            if *count == 0 {
                [&mut runs, &mut word_runs][usize::from(token.key() >= FIRST_WORD)]
                    .push((token.key(), 0));
            }
            *count += 1;
        }
        // In the order that they will be read, neighbours share a page.
        runs.sort_unstable_by_key(|run| run.0);
        runs.append(&mut word_runs);
        let mut end = 0;
        for (key, run_end) in &mut runs {
            end += std::mem::replace(&mut counts[*key as usize], end);
            *run_end = end;
        }
        let packing = Packing::of(stretches);
        let mut packed = Slab::zeroed(end as usize * packing.bytes + AHEAD + 1);
        scatter(tokens, stretches, packing, counts, &mut packed);
        runs.iter().for_each(|&(key, _)| counts[key as usize] = 0);
        runs.shrink_to_fit();
        Self {
            packed,
            packing,
            runs,
            words,
        }
    }

    pub fn memory(&self) -> usize {
        self.packed.len() + size_of_val(&self.runs[..]) + 2 * self.words.memory()
    }

    pub fn run(&self, index: usize) -> Range<u32> {
        index.checked_sub(1).map_or(0, |before| self.runs[before].1)..self.runs[index].1
    }

    /// Some tokens as [`Packing::read`] takes them.
    #[inline(always)]
    pub fn packed(&self, tokens: Range<u32>) -> &[u8] {
        let offset = |token| token as usize * self.packing.bytes;
        &self.packed[offset(tokens.start)..offset(tokens.end) + SLACK]
    }
}

/// Puts each token at the `next` index of its key.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn scatter(
    tokens: &[Token],
    stretches: &[Stretch],
    packing: Packing,
    next: &mut [u32],
    packed: &mut [u8],
) {
    for (at, &stretch) in stretches.iter().enumerate() {
        let end = stretches
            .get(at + 1)
            .map_or(tokens.len(), |it| it.first_token);
        for &token in &tokens[stretch.first_token..end] {
            let next = &mut next[token.key() as usize];
            let room = &mut packed[*next as usize * packing.bytes..][..=AHEAD];
            *next += 1;
            packing.write(token, stretch, room);
            prefetch(&room[AHEAD..], 1);
        }
    }
}

/// Stores finish in order, so each one that misses the cache holds up all the others. A scatter
/// therefore starts loading this many bytes past each one.
pub(super) const AHEAD: usize = 64;
