//! Reads a list stored as blocks of 128 documents, decoding only the blocks that are asked about.

use super::{Columns, Frequency, PositionReader};
use crate::codec::packing::{Packed, RUN};
use crate::codec::{Input, prefetch, u32_at};
use crate::error::{Damage, Decoded};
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
    #[inline(always)]
    pub(super) fn read(mut input: Input<'a>, len: u32) -> Decoded<Self> {
        let len = len as usize;
        let skips = input.rows(if len > RUN { len.div_ceil(RUN) } else { 0 })?;
        Ok(Self {
            len,
            skips,
            bytes: input.0,
        })
    }

    /// The first block that may hold `doc` or a later document.
    #[inline(always)]
    pub(super) fn locate(&self, doc: u32) -> usize {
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
    pub(super) fn count(&self) -> usize {
        self.len.div_ceil(RUN)
    }

    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> Decoded<Block<'a>> {
        let skip = |block: usize, field| self.skips.get(block).map(|skip| u32_at(skip, field));
        let len = RUN.min(self.len - block * RUN);
        let mut input = Input(self.bytes);
        input.take(skip(block, 4).unwrap_or(0) as usize)?;
        let widths = u16::from_le_bytes(input.array()?);
        let mut run = |shift: u16| Packed::read(&mut input, len, (widths >> shift & 31) as u8);
        Ok(Block {
            len,
            before: skip(block.wrapping_sub(1), 0),
            last: skip(block, 0).filter(|_| block + 1 < self.count()),
            skipped: run(0)?,
            extra: run(5)?,
            titles: run(10)?,
            gaps: input,
        })
    }

    /// Visits the blocks that may hold any of these documents.
    #[inline(always)]
    pub(super) fn scan(&self, docs: Range<u32>, mut visit: impl FnMut(&Block<'a>)) -> Decoded<()> {
        let first = self.locate(docs.start);
        (first..first + AHEAD).for_each(|block| self.prefetch_block(block, COUNT_LINES));
        for number in first..self.count() {
            self.prefetch_block(number + AHEAD, COUNT_LINES);
            let block = self.block(number)?;
            visit(&block);
            if block.covers().end >= docs.end {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn documents(&self) -> Decoded<Vec<u32>> {
        let (mut all, mut docs) = (Vec::with_capacity(self.len), [0; RUN]);
        self.scan(
            0..u32::MAX,
            #[inline(always)]
            |block| {
                block.documents(&mut docs);
                all.extend_from_slice(&docs[..block.len]);
            },
        )?;
        Ok(all)
    }

    #[inline(always)]
    pub(super) fn read_window(&self, window: Range<u32>, columns: &mut Columns) -> Decoded<()> {
        columns.len = 0;
        self.scan(
            window.clone(),
            #[inline(always)]
            |block| {
                let [docs, text, title] = columns.run_at(columns.len);
                block.documents(docs);
                block.counts(text, title);
                columns.len += block.len;
            },
        )?;
        let row_of = |docs: &[u32], doc| docs.partition_point(|&other| other < doc);
        if columns.docs().last().is_some_and(|&doc| doc >= window.end) {
            columns.len = row_of(columns.docs(), window.end);
        }
        if columns
            .docs()
            .first()
            .is_some_and(|&doc| doc < window.start)
        {
            columns.drop_first(row_of(columns.docs(), window.start));
        }
        Ok(())
    }

    /// Visits every document with its position gaps.
    pub(super) fn for_each_with_gaps(
        &self,
        mut visit: impl FnMut(u32, Frequency, &[u32]),
    ) -> Decoded<()> {
        let (mut docs, mut extra, mut gaps) = ([0; RUN], [0; RUN], Vec::new());
        for number in 0..self.count() {
            let block = self.block(number)?;
            block.documents(&mut docs);
            block.extra.unpack(block.len, &mut extra);
            let extra = &extra[..block.len];
            let total = extra.iter().map(|&count| count as usize + 1).sum();
            block.read_gaps(total, &mut gaps)?;
            let mut rest = &gaps[..];
            for (at, &extra) in extra.iter().enumerate() {
                let own = rest.split_off(..=extra as usize).ok_or(TOO_FEW_POSITIONS)?;
                visit(docs[at], split(extra, block.titles.get(at)), own);
            }
        }
        Ok(())
    }
}

/// One block, still packed.
#[derive(Default)]
pub(super) struct Block<'a> {
    pub len: usize,
    /// The last document of the block before.
    before: Option<u32>,
    /// Its own last document, unless it is the last block.
    last: Option<u32>,
    skipped: Packed<'a>,
    /// Counts are stored less one, as the extra beyond the first occurrence.
    pub extra: Packed<'a>,
    pub titles: Packed<'a>,
    gaps: Input<'a>,
}

impl<'a> Block<'a> {
    /// The documents that the block answers for, whether it holds them or not.
    #[inline(always)]
    pub fn covers(&self) -> Range<u32> {
        self.before.map_or(0, |doc| doc.saturating_add(1))
            ..self.last.map_or(u32::MAX, |doc| doc.saturating_add(1))
    }

    #[inline(always)]
    pub fn documents(&self, docs: &mut [u32; RUN]) {
        self.skipped.unpack_rising(self.len, self.before, docs);
    }

    #[inline(always)]
    pub fn counts(&self, text: &mut [u32; RUN], title: &mut [u32; RUN]) {
        self.extra.unpack(self.len, text);
        self.titles.unpack(self.len, title);
        for (count, &title) in text.iter_mut().zip(&*title) {
            *count = split(*count, title).text;
        }
    }

    #[inline(always)]
    pub fn frequency(&self, at: usize) -> Frequency {
        split(self.extra.get(at), self.titles.get(at))
    }

    /// The positions of a document whose gaps follow `before` others.
    #[inline(always)]
    pub fn open(&self, before: usize, counts: Frequency) -> Decoded<PositionReader<'a>> {
        let mut input = self.gaps;
        // Each run takes a byte at least, so a list's size bounds the work of reading it.
        if (before + counts.total() as usize) / RUN > input.0.len() {
            return Err(TOO_FEW_POSITIONS);
        }
        let [width] = input.array()?;
        let first = Packed::read(&mut input, 0, width)?;
        let run = (0..before / RUN).fold(first, |run, _| run.following());
        Ok(PositionReader::in_runs(run, before % RUN, counts))
    }

    /// Reads the block's first `len` position gaps.
    fn read_gaps(&self, len: usize, gaps: &mut Vec<u32>) -> Decoded<()> {
        gaps.clear();
        let (mut input, mut run) = (self.gaps, [0; RUN]);
        for start in (0..len).step_by(RUN) {
            let ([width], len) = (input.array()?, RUN.min(len - start));
            Packed::read(&mut input, len, width)?.unpack(len, &mut run);
            gaps.extend_from_slice(&run[..len]);
        }
        Ok(())
    }
}

const TOO_FEW_POSITIONS: Damage = Damage("a list has fewer positions than it counts");

#[inline(always)]
fn split(extra: u32, title: u32) -> Frequency {
    Frequency {
        text: extra.wrapping_add(1).wrapping_sub(title),
        title,
    }
}
