//! Reads a list stored as blocks of 128 documents, decoding only the blocks that are asked about.

use super::{Frequency, IN_TEXT};
use crate::codec::packing::{Packed, RUN};
use crate::codec::{Input, prefetch, u32_at};
use crate::error::{Damage, Decoded, ensure};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Blocks<'a> {
    len: usize,
    /// Each block's last document and offset; empty if there is one block.
    skips: &'a [[u8; 8]],
    bytes: &'a [u8],
}

impl<'a> Blocks<'a> {
    #[inline]
    pub(super) fn read(mut input: Input<'a>, len: u32) -> Decoded<Self> {
        let len = len as usize;
        let skips = if len > RUN {
            input.take(len.div_ceil(RUN) * 8)?.as_chunks().0
        } else {
            &[]
        };
        Ok(Self {
            len,
            skips,
            bytes: input.0,
        })
    }

    /// The first block that may hold `doc` or a later document.
    #[inline(always)]
    fn locate(&self, doc: u32) -> usize {
        self.skips.partition_point(|skip| u32_at(skip, 0) < doc)
    }

    /// Positions lie between the blocks' documents, so the processor cannot guess the stride.
    #[inline(always)]
    fn prefetch_block(&self, block: usize) {
        if let Some(skip) = self.skips.get(block) {
            prefetch(
                self.bytes
                    .get(u32_at(skip, 4) as usize..)
                    .unwrap_or_default(),
                4,
            );
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, doc: u32) {
        self.prefetch_block(self.locate(doc));
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.len.div_ceil(RUN)
    }
}

/// One decoded block. It can be asked about documents in any order, and is fastest in rising order.
pub(crate) struct Cursor<'a> {
    list: Blocks<'a>,
    /// The documents that the block answers for, whether it holds them or not.
    covers: Range<u32>,
    len: usize,
    /// Padded with `u32::MAX`, so that searching needs no length.
    docs: [u32; RUN],
    extra: Packed<'a>,
    titles: Packed<'a>,
    gaps: Input<'a>,
    /// Running totals of the counts, worked out when positions are first wanted.
    totals: [u32; RUN],
    has_totals: bool,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub(super) fn new(list: Blocks<'a>) -> Self {
        let (extra, titles, gaps) = Default::default();
        Self {
            list,
            covers: 0..0,
            len: 0,
            docs: [u32::MAX; RUN],
            extra,
            titles,
            gaps,
            totals: [0; RUN],
            has_totals: false,
        }
    }

    #[inline(always)]
    fn load(&mut self, block: usize) -> Decoded<()> {
        let skip = |block: usize, field| self.list.skips.get(block).map(|skip| u32_at(skip, field));
        let before = skip(block.wrapping_sub(1), 0);
        let is_last = block + 1 == self.list.count();
        let end = if is_last { None } else { skip(block, 0) };
        let len = RUN.min(self.list.len - block * RUN);
        let mut input = Input(self.list.bytes);
        input.take(skip(block, 4).unwrap_or(0) as usize)?;
        let widths = u16::from_le_bytes(input.array()?);
        let mut run = |shift: u16| Packed::read(&mut input, len, (widths >> shift & 31) as u8);
        let skipped = run(0)?;
        (self.extra, self.titles) = (run(5)?, run(10)?);
        skipped.unpack_rising(before, &mut self.docs);
        if len < self.len {
            self.docs[len..].fill(u32::MAX);
        }
        self.covers = before.map_or(0, |doc| doc.saturating_add(1))
            ..end.map_or(u32::MAX, |doc| doc.saturating_add(1));
        (self.len, self.gaps, self.has_totals) = (len, input, false);
        Ok(())
    }

    /// Moves to the document's block and gives its place there, if the list holds it.
    #[inline(always)]
    pub fn find(&mut self, doc: u32) -> Decoded<Option<usize>> {
        if !self.covers.contains(&doc) {
            let block = self.list.locate(doc).min(self.list.count() - 1);
            self.list.prefetch_block(block + 1);
            self.load(block)?;
        }
        // Counting vectorises, and beats a binary search's chain of loads.
        let at = self
            .docs
            .iter()
            .map(|&other| u32::from(other < doc))
            .sum::<u32>() as usize;
        Ok((at < self.len && self.docs[at] == doc).then_some(at))
    }

    #[inline(always)]
    pub fn frequency(&self, at: usize) -> Frequency {
        split(self.extra.get(at), self.titles.get(at))
    }

    #[inline(always)]
    pub(super) fn for_each(
        &mut self,
        docs: Range<u32>,
        mut visit: impl FnMut(u32, Frequency),
    ) -> Decoded<()> {
        let (mut extra, mut titles) = ([0; RUN], [0; RUN]);
        for block in self.list.locate(docs.start)..self.list.count() {
            self.load(block)?;
            self.list.prefetch_block(block + 2);
            self.extra.unpack(&mut extra);
            self.titles.unpack(&mut titles);
            for at in 0..self.len.min(RUN) {
                if docs.contains(&self.docs[at]) {
                    visit(self.docs[at], split(extra[at], titles[at]));
                }
            }
            if self.covers.end >= docs.end {
                break;
            }
        }
        Ok(())
    }

    /// Visits every document with its position gaps.
    pub(super) fn for_each_with_gaps(
        &mut self,
        mut visit: impl FnMut(u32, Frequency, &[u32]),
    ) -> Decoded<()> {
        let (mut extra, mut gaps) = ([0; RUN], Vec::new());
        for block in 0..self.list.count() {
            self.load(block)?;
            self.extra.unpack(&mut extra);
            let total = extra[..self.len]
                .iter()
                .map(|&count| count as usize + 1)
                .sum();
            self.read_gaps(0..total, total, &mut gaps)?;
            let mut rest = &gaps[..];
            for (at, &extra) in extra[..self.len].iter().enumerate() {
                let own = rest.split_off(..=extra as usize).ok_or(TOO_FEW_POSITIONS)?;
                visit(self.docs[at], split(extra, self.titles.get(at)), own);
            }
        }
        Ok(())
    }

    /// The rising positions of the document at this place, the text's marked with [`IN_TEXT`].
    pub fn positions(&mut self, at: usize, positions: &mut Vec<u32>) -> Decoded<()> {
        if !std::mem::replace(&mut self.has_totals, true) {
            self.extra.unpack(&mut self.totals);
            let mut total = 0u32;
            for count in &mut self.totals[..self.len] {
                total = total.wrapping_add(*count).wrapping_add(1);
                *count = total;
            }
        }
        let start = at.checked_sub(1).map_or(0, |before| self.totals[before]) as usize;
        let (end, total) = (self.totals[at] as usize, self.totals[self.len - 1] as usize);
        ensure(start < end && end <= total, TOO_FEW_POSITIONS.0)?;
        self.read_gaps(start..end, total, positions)?;
        let (mut position, in_title) = (0u32, self.titles.get(at) as usize);
        for (index, gap) in positions.iter_mut().enumerate() {
            position = if index == in_title { IN_TEXT } else { position }.wrapping_add(*gap);
            *gap = position;
        }
        Ok(())
    }

    fn read_gaps(&self, wanted: Range<usize>, total: usize, gaps: &mut Vec<u32>) -> Decoded<()> {
        gaps.clear();
        let mut input = self.gaps;
        for start in (0..wanted.end).step_by(RUN) {
            let [width] = input.array()?;
            let run = Packed::read(&mut input, RUN.min(total - start), width)?;
            let within = wanted.start.max(start) - start..RUN.min(wanted.end - start);
            if within.len() == RUN {
                let mut values = [0; RUN];
                run.unpack(&mut values);
                gaps.extend_from_slice(&values);
            } else {
                gaps.extend(within.map(|index| run.get(index)));
            }
        }
        Ok(())
    }
}

const TOO_FEW_POSITIONS: Damage = Damage("a list has fewer positions than it counts");

/// Counts are stored less one, as the `extra` beyond the first occurrence.
#[inline(always)]
fn split(extra: u32, title: u32) -> Frequency {
    Frequency {
        text: extra.wrapping_add(1).wrapping_sub(title),
        title,
    }
}
