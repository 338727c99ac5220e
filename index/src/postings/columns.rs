//! Decoded documents and their counts, as columns rather than rows so that work on them vectorises.

use super::Frequency;
use crate::codec::packing::RUN;

/// Reusable: the vectors only grow, and `len` says how much of them is in use.
#[derive(Default)]
pub(crate) struct Columns {
    pub len: usize,
    pub docs: Vec<u32>,
    pub text: Vec<u32>,
    pub title: Vec<u32>,
}

impl Columns {
    /// Makes room for so many rows and a run more, which lets loops overshoot the end.
    #[inline(always)]
    pub fn reserve(&mut self, rows: usize) {
        if self.docs.len() < rows + RUN {
            self.grow(rows);
        }
    }

    #[cold]
    fn grow(&mut self, rows: usize) {
        for column in [&mut self.docs, &mut self.text, &mut self.title] {
            column.resize(rows + RUN, 0);
        }
    }

    /// Starts again with these documents, whose counts are yet to be looked up.
    #[inline(always)]
    pub fn assign(&mut self, docs: &[u32]) {
        self.reserve(docs.len());
        self.docs[..docs.len()].copy_from_slice(docs);
        self.len = docs.len();
    }

    #[inline(always)]
    pub fn docs(&self) -> &[u32] {
        &self.docs[..self.len]
    }

    #[inline(always)]
    pub fn frequency(&self, row: usize) -> Frequency {
        Frequency {
            text: self.text[row],
            title: self.title[row],
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, frequency: Frequency) {
        (self.text[row], self.title[row]) = (frequency.text, frequency.title);
    }

    #[inline(always)]
    pub(super) fn clear_counts(&mut self) {
        self.text[..self.len].fill(0);
        self.title[..self.len].fill(0);
    }

    /// The documents, text counts and title counts of a run of rows.
    #[inline(always)]
    pub(super) fn run_at(&mut self, row: usize) -> [&mut [u32; RUN]; 3] {
        self.reserve(row);
        fn run(column: &mut [u32], row: usize) -> &mut [u32; RUN] {
            &mut column[row..].as_chunks_mut().0[0]
        }
        [
            run(&mut self.docs, row),
            run(&mut self.text, row),
            run(&mut self.title, row),
        ]
    }

    pub(super) fn drop_first(&mut self, rows: usize) {
        for column in [&mut self.docs, &mut self.text, &mut self.title] {
            column.copy_within(rows..self.len, 0);
        }
        self.len -= rows;
    }
}
