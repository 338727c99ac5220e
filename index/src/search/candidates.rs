//! The documents still in the running, with their scores so far.

use super::scoring::Formula;
use crate::codec::lanes::{MASK_LANES, lanes_where, list_set_bits};
use crate::error::Decoded;
use crate::postings::{Columns, List};
use crate::segment::Lengths;
use std::ops::Range;

/// Documents rise. Like `rows`, the other columns only grow, and have room past the end.
#[derive(Default)]
pub(super) struct Candidates {
    rows: Columns,
    scores: Vec<f32>,
    /// Of the text, and of the title.
    lengths: [Vec<u32>; 2],
}

impl Candidates {
    #[inline(always)]
    pub fn docs(&self) -> &[u32] {
        self.rows.docs()
    }

    #[inline(always)]
    pub fn scores(&mut self) -> &mut [f32] {
        &mut self.scores[..self.rows.len]
    }

    #[inline(always)]
    pub fn scored(&self) -> (&[u32], &[f32]) {
        (self.docs(), &self.scores[..self.rows.len])
    }

    #[inline(always)]
    pub fn scored_mut(&mut self) -> (&[u32], &mut [f32]) {
        (self.rows.docs(), &mut self.scores[..self.rows.len])
    }

    fn reserve(&mut self, len: usize) {
        self.rows.reserve(len);
        if self.scores.len() < self.rows.docs.len() {
            self.scores.resize(self.rows.docs.len(), 0.0);
            for column in &mut self.lengths {
                column.resize(self.rows.docs.len(), 0);
            }
        }
    }

    #[inline(always)]
    fn load_lengths(&mut self, lengths: &Lengths<'_>) {
        let (lengths, [texts, titles]) = (*lengths, &mut self.lengths);
        for ((text, title), &doc) in texts.iter_mut().zip(titles).zip(self.rows.docs()) {
            [*text, *title] = lengths.of(doc);
        }
    }

    /// Takes these documents, with no score yet.
    #[inline(always)]
    pub fn take_all(&mut self, docs: &[u32], lengths: &Lengths<'_>) {
        self.reserve(docs.len());
        self.rows.assign(docs);
        self.scores().fill(0.0);
        self.load_lengths(lengths);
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
        list.read_window(window, &mut self.rows)?;
        self.reserve(self.rows.len);
        self.scores().fill(0.0);
        self.load_lengths(lengths);
        formula.add(weight, &self.rows, &self.lengths, &mut self.scores);
        Ok(())
    }

    /// Takes those of `sums`, which start at document `first`, that are at least `cutoff`.
    #[inline(always)]
    pub fn take_at_least(&mut self, sums: &[f32], first: u32, cutoff: f32, lengths: &Lengths<'_>) {
        // Few pass, and room for all would cost a new process more page faults than the search.
        const PIECE: usize = 4096;
        let mut len = 0;
        for (start, sums) in (first..).step_by(PIECE).zip(sums.chunks(PIECE)) {
            self.reserve(len + PIECE);
            let docs = &mut self.rows.docs[len..];
            let found = indices_where(sums, |sum| sum >= cutoff, docs);
            for (doc, score) in docs[..found].iter_mut().zip(&mut self.scores[len..]) {
                (*doc, *score) = (start + *doc, sums[*doc as usize]);
            }
            len += found;
        }
        self.rows.len = len;
        self.load_lengths(lengths);
    }

    /// Takes the `count` highest of `sums` that are above zero, and bars them from being taken again.
    #[inline(always)]
    pub fn take_leaders(
        &mut self,
        sums: &mut [f32],
        count: usize,
        doc_at: impl Fn(u32) -> u32,
        lengths: &Lengths<'_>,
    ) {
        let mut leaders: Vec<u64> = Vec::with_capacity(2 * count + MASK_LANES);
        let keep_best = |leaders: &mut Vec<u64>| {
            let worst = *leaders.select_nth_unstable_by(count - 1, |a, b| b.cmp(a)).1;
            leaders.truncate(count);
            f32::from_bits((worst >> 32) as u32).next_up()
        };
        let mut cutoff = f32::MIN_POSITIVE;
        for (at, lanes) in sums.as_chunks::<MASK_LANES>().0.iter().enumerate() {
            let mut mask = lanes_where(lanes, |sum| sum >= cutoff);
            if mask == 0 {
                continue;
            }
            while mask != 0 {
                let lane = mask.trailing_zeros() as usize;
                let index = at * MASK_LANES + lane;
                leaders.push(u64::from(lanes[lane].to_bits()) << 32 | index as u64);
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
        self.reserve(leaders.len());
        self.rows.len = leaders.len();
        for (row, at) in leaders.into_iter().map(|leader| leader as u32).enumerate() {
            self.rows.docs[row] = doc_at(at);
            self.scores[row] = std::mem::replace(&mut sums[at as usize], f32::NEG_INFINITY);
        }
        self.load_lengths(lengths);
    }

    /// Drops those that `rest` more could not lift to the floor.
    #[inline(always)]
    pub fn prune(&mut self, rest: f32, floor: f32) {
        let Columns {
            len,
            docs,
            text: kept,
            ..
        } = &mut self.rows;
        let padded = len.next_multiple_of(MASK_LANES);
        let [texts, titles] = &mut self.lengths;
        let (texts, titles) = (&mut texts[..padded], &mut titles[..padded]);
        let (docs, scores) = (&mut docs[..padded], &mut self.scores[..padded]);
        scores[*len..].fill(f32::NEG_INFINITY);
        *len = indices_where(scores, |score| score + rest >= floor, kept);
        for (to, &from) in kept[..*len].iter().enumerate().take(padded) {
            let from = from as usize;
            (docs[to], scores[to]) = (docs[from], scores[from]);
            (texts[to], titles[to]) = (texts[from], titles[from]);
        }
    }

    pub fn add(&mut self, list: &List<'_>, weight: f32, formula: &Formula) -> Decoded<()> {
        add(self, list, weight, formula)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
#[inline(never)]
fn add(to: &mut Candidates, list: &List, weight: f32, formula: &Formula) -> Decoded<()> {
    list.probe(&mut to.rows)?;
    formula.add(weight, &to.rows, &to.lengths, &mut to.scores);
    Ok(())
}

/// Lists the indices of the values that pass, and returns how many there are.
#[inline(always)]
fn indices_where(values: &[f32], passes: impl Fn(f32) -> bool, indices: &mut [u32]) -> usize {
    let mut len = 0;
    for (at, lanes) in values.as_chunks::<MASK_LANES>().0.iter().enumerate() {
        let mask = lanes_where(lanes, &passes);
        if mask != 0 {
            len += list_set_bits(
                mask.to_le_bytes(),
                (at * MASK_LANES) as u32,
                &mut indices[len..],
            );
        }
    }
    len
}
