//! Where is a term's list? Grams are found by a bitmap and an integer search, words by one over strings.

use super::section::DictionarySections;
use super::{IndexSegment, Part, partition_point};
use crate::codec::packing::SLACK;
use crate::codec::ranked_bits::{self, ABSENT, ROW_BYTES};
use crate::codec::{Input, prefetch, u32_at, u64_at};
use crate::error::{Blame, Decoded, Result, ensure};
use crate::postings::List;
use crate::term::{ALONE, GRAM_CHARACTERS, Term};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

const GROUP_BYTES: usize = 16;
/// About as many loads as a processor keeps under way.
const TERMS_AT_ONCE: usize = 12;
const WORD_INDEX_BYTES: u64 = 16;

/// Where a list lies in the file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Extent {
    offset: u64,
    pub bytes: u64,
}

/// The unread entries of one dictionary block.
#[derive(Clone, Copy, Default)]
struct Block<'a> {
    entries: Input<'a>,
    /// The gram before the next one; none in a block of words.
    gram: Option<(u32, u32)>,
    next_list: u64,
    /// A block of grams opens with how far before it its lists start.
    is_unopened: bool,
}

impl<'a> Block<'a> {
    #[inline(always)]
    fn find(mut self, term: Term<'_>) -> Decoded<Option<Extent>> {
        while let Some((other, extent)) = self.next()? {
            if other >= term {
                return Ok((other == term).then_some(extent));
            }
        }
        Ok(None)
    }

    /// As [`find`](Self::find) in an unopened block of grams, with nothing left to ask in the loop.
    #[inline(always)]
    fn find_gram(self, mut second: u32, wanted: u32) -> Decoded<Option<Extent>> {
        let mut entries = self.entries;
        let mut offset = self.next_list.wrapping_sub(entries.varint()?);
        while !entries.is_empty() {
            second = second.wrapping_add(entries.varint()? as u32);
            let bytes = entries.varint()?;
            if second >= wanted {
                return Ok((second == wanted).then_some(Extent { offset, bytes }));
            }
            offset = offset.wrapping_add(bytes);
        }
        Ok(None)
    }

    #[inline(always)]
    fn next(&mut self) -> Decoded<Option<(Term<'a>, Extent)>> {
        if self.entries.is_empty() {
            return Ok(None);
        }
        if std::mem::take(&mut self.is_unopened) {
            self.next_list = self.next_list.wrapping_sub(self.entries.varint()?);
        }
        let term = match &mut self.gram {
            Some((first, second)) => {
                *second = second.wrapping_add(self.entries.varint()? as u32);
                Term::Gram(*first, *second)
            }
            None => Term::Word(self.entries.prefixed()?),
        };
        let extent = Extent {
            offset: self.next_list,
            bytes: self.entries.varint()?,
        };
        self.next_list = self.next_list.wrapping_add(extent.bytes);
        Ok(Some((term, extent)))
    }
}

/// The blocks of the grams that share a first character.
#[derive(Clone, Copy, Default)]
struct Group<'a> {
    first: u32,
    /// Each block's lowest second character, and how far before the index the block starts.
    index: &'a [[u8; 8]],
    index_offset: u64,
}

/// The terms of one [`Part`] of a segment's documents.
#[derive(Clone, Copy)]
pub(crate) struct Dictionary<'a> {
    segment: &'a IndexSegment,
    sections: DictionarySections,
}

impl IndexSegment {
    #[inline(always)]
    pub fn dictionary(&self, part: Part) -> Dictionary<'_> {
        Dictionary {
            segment: self,
            sections: part.sections(),
        }
    }

    /// Tables follow the last list, so there is always slack after one.
    #[inline]
    fn list_bytes(&self, extent: Extent) -> Decoded<&[u8]> {
        self.pages
            .bytes(extent.offset, extent.bytes.saturating_add(SLACK as u64))
    }

    #[inline]
    pub fn list_at(&self, extent: Extent) -> Decoded<List<'_>> {
        List::read(self.list_bytes(extent)?, self.documents())
    }
}

impl<'a> Dictionary<'a> {
    #[inline]
    fn groups(&self) -> Decoded<&'a [[u8; GROUP_BYTES]]> {
        Ok(self.segment.section(self.sections.groups)?.as_chunks().0)
    }

    /// The group of a first character.
    #[inline(always)]
    fn group_of(&self, first: u32) -> Decoded<Option<Group<'a>>> {
        let code = first.wrapping_sub(GRAM_CHARACTERS.start);
        let row = u64::from(code / 64);
        let ordinal = match self.segment.section_len(self.sections.group_map) / ROW_BYTES as u64 {
            0 => {
                let found = self
                    .groups()?
                    .binary_search_by_key(&first, |record| u32_at(record, 0));
                found.map_or(ABSENT, |ordinal| ordinal as u32)
            }
            rows if row >= rows => ABSENT,
            _ => ranked_bits::ordinal(
                self.segment
                    .record(self.sections.group_map, ROW_BYTES as u64, row)?,
                code,
            ),
        };
        if ordinal == ABSENT {
            return Ok(None);
        }
        let record =
            self.segment
                .record(self.sections.groups, GROUP_BYTES as u64, ordinal.into())?;
        ensure(u32_at(record, 0) == first, "the dictionary is out of order")?;
        self.group(record).map(Some)
    }

    #[inline(always)]
    fn group(&self, record: &[u8]) -> Decoded<Group<'a>> {
        let index_offset = u64_at(record, 8);
        let index = self
            .segment
            .pages
            .bytes(index_offset, 8 * u64::from(u32_at(record, 4)))?
            .as_chunks()
            .0;
        Ok(Group {
            first: u32_at(record, 0),
            index,
            index_offset,
        })
    }

    #[inline(always)]
    fn gram_block(&self, group: &Group<'a>, block: usize) -> Decoded<Block<'a>> {
        let back = |block: usize| {
            group
                .index
                .get(block)
                .map_or(0, |entry| u64::from(u32_at(entry, 4)))
        };
        let start = group.index_offset.wrapping_sub(back(block));
        let entries = Input(
            self.segment
                .pages
                .bytes(start, back(block).wrapping_sub(back(block + 1)))?,
        );
        let gram = Some((group.first, u32_at(&group.index[block], 0)));
        Ok(Block {
            entries,
            gram,
            next_list: start,
            is_unopened: true,
        })
    }

    fn word_block_count(&self) -> u64 {
        self.segment.section_len(self.sections.word_index) / WORD_INDEX_BYTES
    }

    fn word_block_start(&self, block: u64) -> Decoded<u64> {
        if block == self.word_block_count() {
            return Ok(self.segment.section_len(self.sections.word_blocks));
        }
        Ok(u64_at(
            self.segment
                .record(self.sections.word_index, WORD_INDEX_BYTES, block)?,
            0,
        ))
    }

    fn word_block(&self, block: u64) -> Decoded<Block<'a>> {
        let record = self
            .segment
            .record(self.sections.word_index, WORD_INDEX_BYTES, block)?;
        let entries = self.segment.slice(
            self.sections.word_blocks,
            u64_at(record, 0),
            self.word_block_start(block + 1)?,
        )?;
        Ok(Block {
            entries: Input(entries),
            gram: None,
            next_list: u64_at(record, 8),
            is_unopened: false,
        })
    }

    pub fn list(&self, term: Term<'_>) -> Decoded<Option<List<'a>>> {
        let mut lists = Vec::with_capacity(1);
        self.lists(&[term], &mut lists)?;
        Ok(lists.pop().flatten())
    }

    /// Appends each term's list. Each step of a lookup waits for memory, so many terms take each
    /// step together.
    pub fn lists(&self, terms: &[Term<'_>], lists: &mut Vec<Option<List<'a>>>) -> Decoded<()> {
        for terms in terms.chunks(TERMS_AT_ONCE) {
            let mut groups = [None; TERMS_AT_ONCE];
            let mut last: Option<Group<'a>> = None;
            for (&term, group) in terms.iter().zip(&mut groups) {
                let Term::Gram(first, second) = term else {
                    continue;
                };
                // Sorted terms bring a character and its pairs together.
                if last.is_none_or(|group| group.first != first) {
                    last = self.group_of(first)?;
                }
                // A single character is first in its group.
                let lines = if second == ALONE { 1 } else { 16 };
                *group = last.inspect(|group| prefetch(group.index.as_flattened(), lines));
            }
            let mut blocks = [None; TERMS_AT_ONCE];
            for ((&term, group), block) in terms.iter().zip(&groups).zip(&mut blocks) {
                *block = self.block_for(term, group)?;
                block.inspect(|block| prefetch(block.entries.0, 2));
            }
            let mut found = [None; TERMS_AT_ONCE];
            for ((&term, block), bytes) in terms.iter().zip(&blocks).zip(&mut found) {
                let extent = match (term, block) {
                    (_, None) => None,
                    (
                        Term::Gram(_, wanted),
                        Some(
                            block @ Block {
                                gram: Some((_, lowest)),
                                ..
                            },
                        ),
                    ) => block.find_gram(*lowest, wanted)?,
                    (_, Some(block)) => block.find(term)?,
                };
                *bytes = extent
                    .map(|extent| self.segment.list_bytes(extent))
                    .transpose()?;
                // A single character's list is too long to load ahead.
                let lines = if matches!(term, Term::Gram(_, ALONE)) {
                    1
                } else {
                    6
                };
                bytes.inspect(|bytes| prefetch(bytes, lines));
            }
            for bytes in &found[..terms.len()] {
                lists.push(match bytes {
                    Some(bytes) => Some(List::read(bytes, self.segment.documents())?),
                    None => None,
                });
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn block_for(&self, term: Term<'_>, group: &Option<Group<'a>>) -> Decoded<Option<Block<'a>>> {
        match (term, group) {
            (Term::Gram(..), None) => Ok(None),
            (Term::Gram(_, second), Some(group)) => {
                let index = match second {
                    ALONE => &group.index[..group.index.len().min(1)],
                    _ => group.index,
                };
                match index.partition_point(|entry| u32_at(entry, 0) <= second) {
                    0 => Ok(None),
                    after => self.gram_block(group, after - 1).map(Some),
                }
            }
            (Term::Word(word), _) => self.word_block_for(word),
        }
    }

    fn word_block_for(&self, word: &[u8]) -> Decoded<Option<Block<'a>>> {
        let starts_before = |block| Ok(self.word_block(block)?.entries.prefixed()? <= word);
        let after = partition_point(self.word_block_count(), starts_before)?;
        after
            .checked_sub(1)
            .map(|block| self.word_block(block))
            .transpose()
    }

    /// All words that contain a fragment, with their lists. Words are stored whole and together so that
    /// one vectorised scan finds the few blocks worth decoding.
    pub fn words_containing(&self, fragment: &[u8]) -> Decoded<Vec<(&'a [u8], List<'a>)>> {
        let words = self.segment.section(self.sections.word_blocks)?;
        let finder = memchr::memmem::Finder::new(fragment);
        let (mut lists, mut done) = (Vec::new(), 0);
        while let Some(found) = words.get(done..).and_then(|rest| finder.find(rest)) {
            let at = (done + found) as u64;
            let after = partition_point(self.word_block_count(), |block| {
                Ok(self.word_block_start(block)? <= at)
            })?;
            let end = self.word_block_start(after)?;
            ensure(after > 0 && end > at, "the dictionary is out of order")?;
            let mut block = self.word_block(after - 1)?;
            while let Some((term, extent)) = block.next()? {
                if let Term::Word(word) = term
                    && finder.find(word).is_some()
                {
                    lists.push((word, self.segment.list_at(extent)?));
                }
            }
            done = end as usize;
        }
        Ok(lists)
    }

    /// Checks the places that a lookup may reach although no term leads there.
    pub(super) fn verify_dead_ends(&self) -> Decoded<()> {
        let is_filled =
            |mut block: Block<'_>| ensure(block.next()?.is_some(), "a block of terms is empty");
        for block in 0..self.word_block_count() {
            is_filled(self.word_block(block)?)?;
        }
        for record in self.groups()? {
            let group = self.group(record)?;
            for block in 0..group.index.len() {
                is_filled(self.gram_block(&group, block)?)?;
            }
        }
        let mapped = self.segment.section_len(self.sections.group_map) as usize / ROW_BYTES * 64;
        (GRAM_CHARACTERS.take(mapped)).try_for_each(|first| self.group_of(first).map(drop))
    }

    /// The grams, then the words.
    pub fn terms(&self) -> Decoded<[Terms<'a>; 2]> {
        let terms = |groups, word_blocks| Terms {
            dictionary: *self,
            groups,
            group: Group::default(),
            word_blocks,
            block: Block::default(),
        };
        Ok([
            terms(self.groups()?, 0..0),
            terms(&[], 0..self.word_block_count()),
        ])
    }
}

/// A segment's grams or its words, in order.
pub(crate) struct Terms<'a> {
    dictionary: Dictionary<'a>,
    groups: &'a [[u8; GROUP_BYTES]],
    /// The unread blocks of the current group.
    group: Group<'a>,
    word_blocks: std::ops::Range<u64>,
    block: Block<'a>,
}

impl<'a> Terms<'a> {
    pub fn next(&mut self) -> Decoded<Option<(Term<'a>, Extent)>> {
        loop {
            if let Some(entry) = self.block.next()? {
                return Ok(Some(entry));
            } else if !self.group.index.is_empty() {
                self.block = self.dictionary.gram_block(&self.group, 0)?;
                self.group.index = &self.group.index[1..];
            } else if let Some(record) = self.groups.split_off_first() {
                self.group = self.dictionary.group(record)?;
            } else if let Some(block) = self.word_blocks.next() {
                self.block = self.dictionary.word_block(block)?;
            } else {
                return Ok(None);
            }
        }
    }
}

/// Visits each term of any of the segments once, with the segments (by index, rising) that hold it.
/// `key` orders the terms, and must keep grams in their order and words in theirs.
pub(crate) fn merged_terms<'a, K: Ord>(
    segments: &[&'a IndexSegment],
    part: Part,
    key: impl Fn(Term<'a>) -> K,
    mut visit: impl FnMut(Term<'a>, &[(usize, Extent)]) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut streams = Vec::new();
    for segment in segments {
        streams.extend(segment.dictionary(part).terms().blame(&segment.path)?);
    }
    let mut heap = BinaryHeap::new();
    let (mut spent, mut holders): (Vec<_>, Vec<_>) = (
        (0..streams.len()).map(|stream| (stream, None)).collect(),
        Vec::new(),
    );
    loop {
        for (stream, before) in spent.drain(..) {
            let path = &segments[stream / 2].path;
            if let Some((term, extent)) = streams[stream].next().blame(path)? {
                ensure(before < Some(term), "the dictionary is out of order").blame(path)?;
                heap.push(Reverse((key(term), stream, term, extent)));
            }
        }
        let Some(&Reverse((_, _, term, _))) = heap.peek() else {
            return Ok(());
        };
        holders.clear();
        while let Some(&Reverse((_, stream, _, extent))) =
            heap.peek().filter(|next| next.0.2 == term)
        {
            heap.pop();
            holders.push((stream / 2, extent));
            spent.push((stream, Some(term)));
        }
        if visit(term, &holders)?.is_break() {
            return Ok(());
        }
    }
}
