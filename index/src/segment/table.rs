//! What is known of each document without decompressing it: id, lengths, content hash and source.

use super::{IndexSegment, Section, Totals, lengths, partition_point};
use crate::bitset::DocSet;
use crate::codec::{u32_at, u64_at};
use crate::columns::ColumnsBuilder;
use crate::error::{Damage, Decoded};
use rayon::slice::ParallelSliceMut;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub id: &'a [u8],
    pub source: &'a [u8],
    pub source_name: &'a [u8],
    pub hash: u64,
    pub text_tokens: u32,
    pub title_tokens: u32,
    pub has_rest: bool,
}

/// Byte strings laid end to end.
#[derive(Default)]
struct Strings {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Strings {
    fn push(&mut self, string: &[u8]) {
        self.bytes.extend_from_slice(string);
        self.ends.push(self.bytes.len() as u32);
    }

    fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[index] as usize]
    }
}

/// The table while it is being built. Writers keep it under 4 GiB.
#[derive(Default)]
pub(crate) struct DocumentTable {
    ids: Strings,
    sources: Strings,
    /// One for each source.
    source_names: Strings,
    source_numbers: Vec<u32>,
    hashes: Vec<u64>,
    /// Text, then title.
    lengths: Vec<[u32; 2]>,
    pub columns: ColumnsBuilder,
    with_rest: DocSet,
}

pub(crate) struct Arranged {
    /// The documents in byte order of id.
    pub id_order: Vec<u32>,
    pub(super) columns: Vec<u8>,
}

impl DocumentTable {
    pub fn len(&self) -> u32 {
        self.hashes.len() as u32
    }

    pub fn memory(&self) -> usize {
        let sources = self.sources.bytes.len() + self.source_names.bytes.len();
        self.ids.bytes.len()
            + sources
            + 32 * self.hashes.len()
            + self.columns.memory(self.hashes.len())
    }

    pub fn push(&mut self, row: Row<'_>) {
        // Records of one file arrive together, so they share one copy of its path.
        let is_same = |&last: &u32| {
            self.sources.get(last as usize) == row.source
                && self.source_names.get(last as usize) == row.source_name
        };
        if !self.source_numbers.last().is_some_and(is_same) {
            self.sources.push(row.source);
            self.source_names.push(row.source_name);
        }
        if row.has_rest {
            self.with_rest.insert(self.len());
        }
        self.source_numbers.push(self.sources.ends.len() as u32 - 1);
        self.ids.push(row.id);
        self.hashes.push(row.hash);
        self.lengths.push([row.text_tokens, row.title_tokens]);
    }

    pub fn id(&self, doc: u32) -> &[u8] {
        self.ids.get(doc as usize)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.hashes.len()).map(|doc| Row {
            id: self.ids.get(doc),
            source_name: self.source_names.get(self.source_numbers[doc] as usize),
            source: self.sources.get(self.source_numbers[doc] as usize),
            hash: self.hashes[doc],
            text_tokens: self.lengths[doc][0],
            title_tokens: self.lengths[doc][1],
            has_rest: self.with_rest.contains(doc as u32),
        })
    }

    /// The slow part of writing the table, which can run while the terms are written.
    pub fn arrange(&self) -> crate::error::Result<Arranged> {
        let mut id_order: Vec<u32> = (0..self.len()).collect();
        id_order.par_sort_by_key(|&doc| self.id(doc));
        let columns = self.columns.encode(self.len())?;
        Ok(Arranged { id_order, columns })
    }

    pub(super) fn totals(&self) -> Totals {
        let lengths = self.lengths.iter();
        lengths
            .map(|&[text, title]| Totals::of_document(text, title))
            .sum()
    }

    pub(super) fn longest(&self) -> [u32; 2] {
        lengths::longest(self.lengths.iter().copied())
    }

    pub(super) fn encode<E>(
        &self,
        id_order: &[u32],
        mut write: impl FnMut(Section, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        for (section, values) in [
            (Section::Lengths, &lengths::encode(&self.lengths)[..]),
            (Section::IdEnds, &self.ids.ends),
            (Section::IdOrder, id_order),
            (Section::SourceNumbers, &self.source_numbers),
            (Section::SourceEnds, &self.sources.ends),
            (Section::SourceNameEnds, &self.source_names.ends),
        ] {
            write(
                section,
                values
                    .iter()
                    .map(|value| value.to_le_bytes())
                    .collect::<Vec<_>>()
                    .as_flattened(),
            )?;
        }
        write(
            Section::Hashes,
            self.hashes
                .iter()
                .map(|hash| hash.to_le_bytes())
                .collect::<Vec<_>>()
                .as_flattened(),
        )?;
        write(Section::RestDocuments, self.with_rest.as_bytes())?;
        write(Section::Ids, &self.ids.bytes)?;
        write(Section::SourceNames, &self.source_names.bytes)?;
        write(Section::Sources, &self.sources.bytes)
    }
}

impl IndexSegment {
    #[inline]
    fn number(&self, section: Section, index: u32) -> Decoded<u32> {
        Ok(u32_at(self.record(section, 4, index.into())?, 0))
    }

    #[inline]
    fn string(&self, ends: Section, bytes: Section, index: u32) -> Decoded<&[u8]> {
        let after = 4 * (u64::from(index) + 1);
        let around = self.slice(ends, after.saturating_sub(8), after)?;
        let start = if index == 0 { 0 } else { u32_at(around, 0) };
        self.slice(bytes, start.into(), u32_at(around, around.len() - 4).into())
    }

    #[inline]
    pub fn id(&self, doc: u32) -> Decoded<&[u8]> {
        self.string(Section::IdEnds, Section::Ids, doc)
    }

    /// Starts fetching where a document's id lies.
    #[inline]
    pub fn prefetch_id_offset(&self, doc: u32) {
        let [offset, _] = self.footer.sections[Section::IdEnds];
        self.pages.prefetch(offset + 4 * u64::from(doc));
    }

    pub fn id_text(&self, doc: u32) -> Decoded<&str> {
        as_text(self.id(doc)?)
    }

    pub fn source(&self, doc: u32) -> Decoded<&str> {
        as_text(self.string(
            Section::SourceEnds,
            Section::Sources,
            self.number(Section::SourceNumbers, doc)?,
        )?)
    }

    /// The source's path as it was typed. Format 1 has none.
    pub fn source_name(&self, doc: u32) -> Decoded<&str> {
        if self.section_len(Section::SourceNames) == 0 {
            return Ok("");
        }
        let number = self.number(Section::SourceNumbers, doc)?;
        as_text(self.string(Section::SourceNameEnds, Section::SourceNames, number)?)
    }

    pub fn has_rests(&self) -> bool {
        self.section_len(Section::RestDocuments) > 0
    }

    pub fn has_rest(&self, doc: u32) -> Decoded<bool> {
        let at = u64::from(doc / 8);
        Ok(at < self.section_len(Section::RestDocuments)
            && self.record(Section::RestDocuments, 1, at)?[0] >> (doc % 8) & 1 == 1)
    }

    pub fn content_hash(&self, doc: u32) -> Decoded<u64> {
        Ok(u64_at(self.record(Section::Hashes, 8, doc.into())?, 0))
    }

    pub fn row(&self, doc: u32) -> Decoded<Row<'_>> {
        let [text_tokens, title_tokens] = self.lengths(doc..doc + 1)?.of(doc);
        Ok(Row {
            id: self.id_text(doc)?.as_bytes(),
            source: self.source(doc)?.as_bytes(),
            source_name: self.source_name(doc)?.as_bytes(),
            hash: self.content_hash(doc)?,
            text_tokens,
            title_tokens,
            has_rest: self.has_rest(doc)?,
        })
    }

    /// The document that has this ordinal in byte order of id, and its id.
    pub fn in_id_order(&self, ordinal: u32) -> Decoded<(u32, &[u8])> {
        let doc = self.number(Section::IdOrder, ordinal)?;
        let id = self.id(doc).ok().filter(|_| doc < self.documents());
        Ok((doc, id.ok_or(Damage("the table of ids is unreadable"))?))
    }

    /// The ordinals in byte order of the ids that start with `prefix`.
    pub fn ids_from(&self, prefix: &[u8]) -> Decoded<Range<u32>> {
        let id = |ordinal: u64| Ok(self.in_id_order(ordinal as u32)?.1);
        let documents = self.documents().into();
        let start = partition_point(documents, |ordinal| Ok(id(ordinal)? < prefix))?;
        if start == documents || !id(start)?.starts_with(prefix) {
            return Ok(0..0);
        }
        let len = partition_point(documents - start, |ordinal| {
            Ok(id(start + ordinal)?.starts_with(prefix))
        })?;
        Ok(start as u32..(start + len) as u32)
    }

    /// The end of the run of documents that share this one's entry in the table of sources.
    pub fn end_of_source(&self, doc: u32) -> Decoded<u32> {
        let number = |doc| self.number(Section::SourceNumbers, doc);
        let (own, next) = (number(doc)?, doc + 1);
        if next == self.documents() || number(next)? != own {
            return Ok(next);
        }
        let others = u64::from(self.documents() - next);
        Ok(next + partition_point(others, |at| Ok(number(next + at as u32)? == own))? as u32)
    }

    /// The live document with this id.
    pub fn find(&self, id: &[u8]) -> Decoded<Option<u32>> {
        let first = partition_point(self.documents().into(), |ordinal| {
            Ok(self.in_id_order(ordinal as u32)?.1 < id)
        })?;
        for ordinal in first as u32..self.documents() {
            match self.in_id_order(ordinal)? {
                (_, other) if other != id => break,
                (doc, _) if !self.deleted.contains(doc) => return Ok(Some(doc)),
                _ => {}
            }
        }
        Ok(None)
    }
}

#[inline]
pub(crate) fn as_text(bytes: &[u8]) -> Decoded<&str> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| Damage("a string is not UTF-8"))
}
