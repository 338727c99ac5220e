//! The documents still in the running, with their scores so far.

use super::scoring::Formula;
use crate::codec::lanes::{LANES, MASK_LANES, lanes_where, list_set_bits};
use crate::error::Decoded;
use crate::postings::{Columns, List};
use crate::segment::Lengths;
use std::ops::Range;

/// Documents scored together: their sums stay in the second-level cache.
pub(super) const WINDOW: u32 = 1 << 16;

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
        let [texts, titles] = &mut self.lengths;
        lengths.gather(self.rows.docs(), texts, titles);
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

    /// Takes `count` of the highest of `sums` that are above zero, and bars them from being taken
    /// again. Each is the best of its lane, so one pass with no branch finds them.
    #[inline(always)]
    pub fn take_leaders(
        &mut self,
        sums: &mut [f32],
        count: usize,
        doc_at: impl Fn(u32) -> u32,
        lengths: &Lengths<'_>,
    ) {
        // Sums that are not negative are in the order of their bits, and the lowest can name a row.
        const ROW: i32 = (WINDOW as usize / MASK_LANES - 1) as i32;
        let (rows, stripes) = (sums.as_chunks::<MASK_LANES>().0, count.div_ceil(LANES));
        let mut leaders: Vec<u64> = Vec::with_capacity(stripes * MASK_LANES);
        for stripe in 0..stripes {
            let mut best = [0; MASK_LANES];
            for row in (stripe..rows.len()).step_by(stripes) {
                for (best, sum) in best.iter_mut().zip(&rows[row]) {
                    *best = (*best).max(sum.to_bits() as i32 & !ROW | row as i32);
                }
            }
            let above_zero = (0..).zip(best).filter(|&(_, best)| best > ROW);
            leaders.extend(above_zero.map(|(lane, best)| {
                (best as u64) << 32 | ((best & ROW) as u64 * MASK_LANES as u64 + lane)
            }));
        }
        if leaders.len() > count {
            leaders.select_nth_unstable_by(count, |a, b| b.cmp(a));
            leaders.truncate(count);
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
    const ROWS: usize = 128;
    let (rows, mut len) = (values.as_chunks::<MASK_LANES>().0, 0);
    let mut masks = [(0, 0); ROWS];
    for (first, rows) in (0..).step_by(ROWS * MASK_LANES).zip(rows.chunks(ROWS)) {
        // Whether a row has any is a coin toss, so those that have are listed with no branch.
        let mut found = 0;
        for (at, lanes) in (0..).zip(rows) {
            let mask = lanes_where(lanes, &passes);
            masks[found % ROWS] = (mask, first + at * MASK_LANES as u32);
            found += usize::from(mask != 0);
        }
        for &(mask, first) in &masks[..found] {
            len += list_set_bits(mask.to_le_bytes(), first, &mut indices[len..]);
        }
    }
    len
}
