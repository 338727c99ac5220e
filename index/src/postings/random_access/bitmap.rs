//! A bit for each document of the segment.

use super::{Members, outside};
use crate::codec::lanes::list_set_bits;
use crate::codec::packing::RUN;
use crate::codec::ranked_bits::{self, Row};
use crate::codec::{Input, prefetch, u32_at, u64_at};
use crate::error::Decoded;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Bitmap<'a>(&'a [Row]);

impl<'a> Bitmap<'a> {
    #[inline(always)]
    pub fn read(input: &mut Input<'a>, documents: u32) -> Decoded<Self> {
        Ok(Self(input.rows(documents.div_ceil(64) as usize)?))
    }

    pub fn add_to(&self, words: &mut [u64]) {
        for (word, row) in words.iter_mut().zip(self.0) {
            *word |= u64_at(row, 0);
        }
    }
}

impl Members for Bitmap<'_> {
    #[inline(always)]
    fn locate(&self, doc: u32) -> u32 {
        match self.0.get(doc as usize / 64) {
            Some(row) => ranked_bits::ordinal(row, doc),
            None => outside(),
        }
    }

    #[inline(always)]
    fn list(&self, window: Range<u32>, docs: &mut [u32]) -> Range<usize> {
        let end = self.0.len().min(window.end.div_ceil(64) as usize);
        let rows = self.0.get(window.start as usize / 64..end);
        let (rows, mut len) = (rows.unwrap_or_default(), 0);
        for (first, row) in window.step_by(64).zip(rows) {
            let Some(room) = docs.get_mut(len..len + RUN) else {
                break;
            };
            len += list_set_bits(u64_at(row, 0).to_le_bytes(), first, room);
        }
        let first = rows.first().map_or(0, |row| u32_at(row, 8) as usize);
        first..first + len
    }

    #[inline(always)]
    fn prefetch(&self, doc: u32) {
        prefetch(self.0.get(doc as usize / 64).map_or(&[], |row| row), 1);
    }

    #[inline(always)]
    fn approach(&self, doc: u32) -> usize {
        self.locate(doc) as usize
    }
}
