//! The documents still in the running, with their scores so far.

use super::scoring::Formula;
use crate::error::Decoded;
use crate::postings::{Frequency, List};
use crate::segment::Lengths;
use std::ops::Range;
use wide::f32x4;

/// Scores compared at once.
pub(super) const LANES: usize = 32;

/// Columns rather than rows, so that scoring vectorises. Documents rise.
#[derive(Default)]
pub(super) struct Candidates {
    pub docs: Vec<u32>,
    pub scores: Vec<f32>,
    lengths: Vec<[u32; 2]>,
    frequencies: Vec<Frequency>,
}

impl Candidates {
    pub fn clear(&mut self) {
        self.docs.clear();
        self.scores.clear();
    }

    /// Call after filling `docs` and `scores`, and before anything else.
    #[inline(always)]
    pub fn load_lengths(&mut self, lengths: &Lengths<'_>) {
        self.lengths.clear();
        self.lengths.resize(self.docs.len(), [0; 2]);
        for (slot, &doc) in self.lengths.iter_mut().zip(&self.docs) {
            *slot = lengths.of(doc);
        }
    }

    /// Drops those that `rest` more could not lift to the floor.
    #[inline(always)]
    pub fn prune(&mut self, rest: f32, floor: f32) {
        let len = self.docs.len();
        let (docs, scores, lengths) = (
            &mut self.docs[..],
            &mut self.scores[..len],
            &mut self.lengths[..len],
        );
        let mut kept = 0;
        for at in 0..len {
            let score = scores[at];
            (docs[kept], scores[kept], lengths[kept]) = (docs[at], score, lengths[at]);
            kept += usize::from(score + rest >= floor);
        }
        self.docs.truncate(kept);
        self.scores.truncate(kept);
        self.lengths.truncate(kept);
    }

    #[inline(always)]
    pub fn add(&mut self, list: &List<'_>, weight: f32, formula: &Formula) -> Decoded<()> {
        self.frequencies.clear();
        self.frequencies
            .resize(self.docs.len(), Frequency::default());
        let frequencies = &mut self.frequencies[..];
        list.probe(
            &self.docs,
            #[inline(always)]
            |at, frequency| frequencies[at] = frequency,
        )?;
        self.score(weight, formula);
        Ok(())
    }

    /// Takes the list's documents in a window, each with its score for that list alone.
    #[inline(always)]
    pub fn take_list(
        &mut self,
        list: &List<'_>,
        weight: f32,
        formula: &Formula,
        window: Range<u32>,
        lengths: &Lengths<'_>,
    ) -> Decoded<()> {
        let most = window.len().min(list.len as usize);
        self.docs.resize(most, 0);
        self.frequencies.resize(most, Frequency::default());
        self.lengths.resize(most, [0; 2]);
        let (docs, frequencies, own_lengths) = (
            &mut self.docs[..most],
            &mut self.frequencies[..most],
            &mut self.lengths[..most],
        );
        let mut len = 0;
        list.for_each(
            window,
            #[inline(always)]
            |doc, frequency| {
                if len < most {
                    (docs[len], frequencies[len], own_lengths[len]) =
                        (doc, frequency, lengths.of(doc));
                    len += 1;
                }
            },
        )?;
        self.docs.truncate(len);
        self.scores.clear();
        self.scores.resize(len, 0.0);
        self.score(weight, formula);
        Ok(())
    }

    #[inline(always)]
    fn score(&mut self, weight: f32, formula: &Formula) {
        let formula = *formula;
        for ((score, &frequency), &lengths) in self
            .scores
            .iter_mut()
            .zip(&self.frequencies)
            .zip(&self.lengths)
        {
            *score += weight * formula.share(frequency, lengths);
        }
    }

    /// Takes those of `sums`, which start at document `first`, that are at least `cutoff`.
    #[inline(always)]
    pub fn take_at_least(&mut self, sums: &[f32], first: u32, cutoff: f32) {
        self.clear();
        for (first, lanes) in (first..).step_by(LANES).zip(sums.as_chunks::<LANES>().0) {
            let mut mask = at_least(lanes, cutoff);
            while mask != 0 {
                let lane = mask.trailing_zeros();
                self.docs.push(first + lane);
                self.scores.push(lanes[lane as usize]);
                mask &= mask - 1;
            }
        }
    }

    /// Takes the `count` highest of `sums` that are above zero, and bars them from being taken again.
    #[inline(always)]
    pub fn take_leaders(&mut self, sums: &mut [f32], count: usize, doc_at: impl Fn(u32) -> u32) {
        let mut leaders: Vec<u64> = Vec::with_capacity(2 * count + LANES);
        let keep_best = |leaders: &mut Vec<u64>| {
            let worst = *leaders.select_nth_unstable_by(count - 1, |a, b| b.cmp(a)).1;
            leaders.truncate(count);
            f32::from_bits((worst >> 32) as u32).next_up()
        };
        let mut cutoff = f32::MIN_POSITIVE;
        for (first, lanes) in (0u32..).step_by(LANES).zip(sums.as_chunks::<LANES>().0) {
            let mut mask = at_least(lanes, cutoff);
            while mask != 0 {
                let lane = mask.trailing_zeros();
                leaders.push(
                    u64::from(lanes[lane as usize].to_bits()) << 32 | u64::from(first + lane),
                );
                mask &= mask - 1;
            }
            if leaders.len() >= 2 * count {
                cutoff = keep_best(&mut leaders);
            }
        }
        if leaders.len() > count {
            keep_best(&mut leaders);
        }
        leaders.sort_unstable_by_key(|&leader| leader as u32);
        self.clear();
        for at in leaders.into_iter().map(|leader| leader as u32) {
            self.docs.push(doc_at(at));
            self.scores
                .push(std::mem::replace(&mut sums[at as usize], f32::NEG_INFINITY));
        }
    }
}

/// A bit for each sum that reaches the cutoff.
#[inline(always)]
fn at_least(lanes: &[f32; LANES], cutoff: f32) -> u32 {
    let cutoff = f32x4::splat(cutoff);
    let mut mask = 0;
    for (at, &four) in lanes.as_chunks::<4>().0.iter().enumerate() {
        mask |= f32x4::from(four).simd_ge(cutoff).to_bitmask() << (4 * at);
    }
    mask
}
