//! Looks documents up in a list of blocks: in any order, and fastest in rising order.

use super::blocks::{Block, Blocks};
use super::{Columns, PositionReader};
use crate::codec::packing::RUN;
use crate::error::Decoded;
use bytemuck::cast;
use std::ops::Range;
use wide::{i8x16, i16x8, i32x8};

const ROW: usize = 16;

pub(super) struct Cursor<'a> {
    list: Blocks<'a>,
    block: Block<'a>,
    covers: Range<u32>,
    /// Padded with the highest document, so that searching needs no length.
    docs: [u32; RUN],
    /// The last document of each row of `docs`.
    row_ends: [u32; RUN / ROW],
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn new(list: Blocks<'a>) -> Self {
        Self {
            list,
            block: Block::default(),
            covers: 0..0,
            docs: [0; RUN],
            row_ends: [0; RUN / ROW],
        }
    }

    #[inline(never)]
    fn load(&mut self, doc: u32) -> Decoded<()> {
        let number = self.list.locate(doc).min(self.list.count() - 1);
        self.block = self.list.block(number)?;
        self.covers = self.block.covers();
        self.block.documents(&mut self.docs);
        if self.block.len < RUN {
            self.docs[self.block.len..].fill(i32::MAX as u32);
        }
        self.row_ends = std::array::from_fn(|row| self.docs[ROW * row + ROW - 1]);
        Ok(())
    }

    /// Moves to the document's block and gives its ordinal there, if the list holds it.
    #[inline(always)]
    pub fn find(&mut self, doc: u32) -> Decoded<Option<usize>> {
        if !self.covers.contains(&doc) {
            self.load(doc)?;
        }
        // Comparing with all has no branches, and beats a binary search's chain of loads.
        // Documents are below 2³¹, so they compare alike as signed integers.
        let wanted = i32x8::splat(doc as i32);
        let passed = cast::<_, i32x8>(self.row_ends).simd_lt(wanted).to_bitmask();
        let row = passed.count_ones() as usize % self.row_ends.len();
        let [low, high]: [i32x8; 2] = cast(self.docs.as_chunks::<ROW>().0[row]);
        let halves = [low.simd_eq(wanted), high.simd_eq(wanted)].map(i16x8::from_i32x8_saturate);
        let equal = i8x16::from_i16x16_saturate(cast(halves)).to_bitmask();
        Ok((equal != 0).then_some((ROW * row + equal.trailing_zeros() as usize) % RUN))
    }

    #[inline(always)]
    pub fn probe(&mut self, columns: &mut Columns) -> Decoded<()> {
        columns.clear_counts();
        let mut row = 0;
        while let Some(&doc) = columns.docs().get(row) {
            match self.find(doc)? {
                // The documents often came from this very list.
                Some(0) if columns.docs()[row..].starts_with(&self.docs[..self.block.len]) => {
                    let [_, text, title] = columns.run_at(row);
                    self.block.counts(text, title);
                    text[self.block.len..].fill(0);
                    title[self.block.len..].fill(0);
                    row += self.block.len - 1;
                }
                Some(at) => columns.set(row, self.block.frequency(at)),
                None => {}
            }
            row += 1;
        }
        Ok(())
    }
}

pub(super) struct PositionCursor<'a> {
    cursor: Cursor<'a>,
    /// What the block covered whose counts are in `extra`.
    counted: Range<u32>,
    extra: [u32; RUN],
}

impl<'a> PositionCursor<'a> {
    #[inline(always)]
    pub fn new(list: Blocks<'a>) -> Self {
        Self {
            cursor: Cursor::new(list),
            counted: 0..0,
            extra: [0; RUN],
        }
    }

    /// Over the whole array, so that it vectorises with no remainder.
    #[inline(always)]
    fn occurrences_before(&self, end: usize) -> usize {
        /// A window that slides over this has so many set values and then zeros.
        static MASKS: [[u32; RUN]; 2] = [[u32::MAX; RUN], [0; RUN]];
        let masks = &MASKS.as_flattened()[RUN - end..][..RUN];
        let extras = self
            .extra
            .iter()
            .zip(masks)
            .map(|(extra, mask)| extra & mask);
        extras.fold(end as u32, u32::wrapping_add) as usize
    }

    /// The document's positions; none if the list does not hold it.
    #[inline(always)]
    pub fn open(&mut self, doc: u32) -> Decoded<PositionReader<'a>> {
        let Some(at) = self.cursor.find(doc)? else {
            return Ok(PositionReader::default());
        };
        let block = &self.cursor.block;
        if self.counted != self.cursor.covers {
            block.extra.unpack(block.len, &mut self.extra);
            self.counted = self.cursor.covers.clone();
        }
        block.open(self.occurrences_before(at), block.frequency(at))
    }
}
