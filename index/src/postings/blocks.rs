//! Reads a list stored as blocks of 128 documents, decoding only the blocks that are asked about.

use super::{Frequency, IN_TEXT};
use crate::codec::packing::{Packed, RUN};
use crate::codec::{Input, prefetch, u32_at};
use crate::error::{Damage, Decoded, ensure};
use std::ops::Range;

/// Cache lines that usually hold a block's documents and counts, and those that hold its positions too.
pub(super) const COUNT_LINES: usize = 4;
pub(super) const POSITION_LINES: usize = 14;
/// More blocks than this would push the first ones out of the cache.
const MAX_PREFETCHED: usize = 512;
/// How many blocks ahead a scan prefetches.
const AHEAD: usize = 8;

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
    fn prefetch_block(&self, block: usize, lines: usize) {
        if let Some(skip) = self.skips.get(block) {
            let start = u32_at(skip, 4) as usize;
            let end = self
                .skips
                .get(block + 1)
                .map_or(self.bytes.len(), |next| u32_at(next, 4) as usize);
            prefetch(self.bytes.get(start..end).unwrap_or_default(), lines);
        }
    }

    /// Starts loading the first cache lines of every block that may hold one of these rising documents.
    #[inline(always)]
    pub(super) fn prefetch(&self, docs: &[u32], lines: usize) {
        if docs.len() >= 2 * self.skips.len() {
            return (0..self.skips.len().min(MAX_PREFETCHED))
                .for_each(|block| self.prefetch_block(block, lines));
        }
        for &doc in docs.iter().take(MAX_PREFETCHED) {
            self.prefetch_block(self.locate(doc), lines);
        }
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
    /// Filled when positions are first wanted from the block.
    unpacked_extra: [u32; RUN],
    is_unpacked: bool,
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
            unpacked_extra: [0; RUN],
            is_unpacked: false,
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
        (self.len, self.gaps, self.is_unpacked) = (len, input, false);
        Ok(())
    }

    /// Moves to the document's block and gives its place there, if the list holds it.
    #[inline(always)]
    pub fn find(&mut self, doc: u32) -> Decoded<Option<usize>> {
        if !self.covers.contains(&doc) {
            let block = self.list.locate(doc).min(self.list.count() - 1);
            self.load(block)?;
        }
        // Counting has no branches, and beats a binary search's chain of loads.
        let rows = self.docs.as_chunks::<16>().0;
        let row: usize = rows[..rows.len() - 1]
            .iter()
            .map(|row| usize::from(row[15] < doc))
            .sum();
        let at = 16 * row
            + rows[row]
                .iter()
                .map(|&other| u32::from(other < doc))
                .sum::<u32>() as usize;
        Ok(((at < self.len) & (self.docs[at % RUN] == doc)).then_some(at))
    }

    /// Visits each of `docs` that the list holds, by its index there.
    #[inline(always)]
    pub(super) fn probe(
        &mut self,
        docs: &[u32],
        mut visit: impl FnMut(usize, Frequency),
    ) -> Decoded<()> {
        let mut index = 0;
        while let Some(&doc) = docs.get(index) {
            match self.find(doc)? {
                // The documents often came from this very list.
                Some(0) if self.len == RUN && docs[index..].starts_with(&self.docs) => {
                    let (mut extra, mut titles) = ([0; RUN], [0; RUN]);
                    self.extra.unpack(&mut extra);
                    self.titles.unpack(&mut titles);
                    (0..RUN).for_each(|at| visit(index + at, split(extra[at], titles[at])));
                    index += RUN - 1;
                }
                Some(at) => visit(index, split(self.extra.get(at), self.titles.get(at))),
                None => {}
            }
            index += 1;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn for_each(
        &mut self,
        docs: Range<u32>,
        mut visit: impl FnMut(u32, Frequency),
    ) -> Decoded<()> {
        let (mut extra, mut titles) = ([0; RUN], [0; RUN]);
        let first = self.list.locate(docs.start);
        (first..first + AHEAD).for_each(|block| self.list.prefetch_block(block, COUNT_LINES));
        for block in first..self.list.count() {
            self.load(block)?;
            self.list.prefetch_block(block + AHEAD, COUNT_LINES);
            self.extra.unpack(&mut extra);
            self.titles.unpack(&mut titles);
            let place = |doc: u32| self.docs[..self.len].partition_point(|&other| other < doc);
            let start = if self.covers.start < docs.start {
                place(docs.start)
            } else {
                0
            };
            let end = if self.covers.end > docs.end {
                place(docs.end)
            } else {
                self.len
            };
            for at in start..end.min(RUN) {
                visit(self.docs[at], split(extra[at], titles[at]));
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
    #[inline(always)]
    pub fn positions(&mut self, at: usize, positions: &mut Vec<u32>) -> Decoded<()> {
        if !std::mem::replace(&mut self.is_unpacked, true) {
            self.extra.unpack(&mut self.unpacked_extra);
        }
        // Over the whole array, so that it vectorises with no remainder.
        let occurrences_before = |end: usize| {
            let extras = (0..)
                .zip(&self.unpacked_extra)
                .map(|(at, &extra): (u32, _)| if at < end as u32 { extra } else { 0 });
            extras.fold(end as u32, u32::wrapping_add) as usize
        };
        let (start, total) = (occurrences_before(at), occurrences_before(self.len));
        let end = start + self.unpacked_extra[at] as usize + 1;
        ensure(end <= total, TOO_FEW_POSITIONS.0)?;
        self.read_gaps(start..end, total, positions)?;
        let (mut position, in_title) = (0u32, self.titles.get(at) as usize);
        for (index, gap) in positions.iter_mut().enumerate() {
            position = if index == in_title { IN_TEXT } else { position }.wrapping_add(*gap);
            *gap = position;
        }
        Ok(())
    }

    #[inline(always)]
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
                for index in within {
                    gaps.push(run.get(index));
                }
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
