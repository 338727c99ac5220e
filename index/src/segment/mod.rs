//! One immutable file that can answer any query about its documents.
//!
//! Opening maps the file and reads its footer; everything else is read, and verified, on demand.

mod dictionary;
mod footer;
mod format_1;
mod lengths;
mod pages;
mod section;
mod store;
mod symbols;
mod table;
mod term_writer;
mod verify;
mod writer;

pub(crate) use dictionary::merged_terms;
pub(crate) use footer::Totals;
pub(crate) use lengths::Lengths;
pub(crate) use section::{Part, Section};
pub(crate) use store::{Compressor, StoreReader, StoreWriter, StoredFields, WrittenBlock};
pub(crate) use symbols::Symbols;
pub(crate) use table::{DocumentTable, Row, as_text};
pub(crate) use term_writer::TermWriter;
pub(crate) use writer::SegmentWriter;

use crate::bitset::DocSet;
use crate::directory::SegmentEntry;
use crate::error::{Blame, Decoded, Result, ensure};
use crate::term::TermLayout;
use footer::Footer;
use pages::Pages;
use std::path::{Path, PathBuf};

pub(crate) struct IndexSegment {
    pub path: PathBuf,
    pub entry: SegmentEntry,
    pub deleted: DocSet,
    pages: Pages,
    footer: Footer,
}

impl IndexSegment {
    pub fn open(dir: &Path, entry: SegmentEntry) -> Result<Self> {
        let path = entry.file.path(dir);
        let pages = Pages::open(&path, &entry.file)?;
        let footer = Footer::read(&pages, &path)?;
        let mut deleted = DocSet::default();
        if let Some(file) = &entry.deleted {
            deleted = DocSet::from_bytes(file.read(dir)?);
            let bytes = deleted.as_bytes();
            let end = bytes.len() as u64 * 8
                - u64::from(bytes.last().map_or(0, |byte| byte.leading_zeros()));
            ensure(
                end <= footer.totals.documents,
                "it deletes a document that does not exist",
            )
            .blame(&file.path(dir))?;
        }
        Ok(Self {
            path,
            entry,
            deleted,
            pages,
            footer,
        })
    }

    /// Documents, deleted ones included.
    #[inline]
    pub fn documents(&self) -> u32 {
        self.footer.totals.documents as u32
    }

    pub fn live_documents(&self) -> u32 {
        self.documents() - self.deleted.len()
    }

    pub fn live(&self) -> impl Iterator<Item = u32> {
        (0..self.documents()).filter(|&doc| !self.deleted.contains(doc))
    }

    pub fn totals(&self) -> Totals {
        self.footer.totals
    }

    pub fn term_count(&self) -> u64 {
        self.footer.terms
    }

    pub fn merge_memory(&self) -> u64 {
        self.footer.merge_memory
    }

    /// Queries and merges take the layout that the analyzer needs for granted.
    pub fn require_layout(&self, needed: TermLayout) -> Result<()> {
        let fits = self.footer.layout.is_none_or(|own| own == needed);
        ensure(fits, "its terms are laid out for another analyzer").blame(&self.path)
    }

    /// Stops what has been read so far from counting as this process's memory.
    pub fn release(&self) {
        self.pages.release();
    }

    #[inline]
    pub fn section_len(&self, section: Section) -> u64 {
        self.footer.sections[section][1]
    }

    #[inline]
    pub fn section(&self, section: Section) -> Decoded<&[u8]> {
        self.slice(section, 0, self.section_len(section))
    }

    #[inline]
    pub fn slice(&self, section: Section, start: u64, end: u64) -> Decoded<&[u8]> {
        let [offset, len] = self.footer.sections[section];
        ensure(
            start <= end && end <= len,
            "an offset points outside its table",
        )?;
        self.pages.bytes(offset + start, end - start)
    }

    /// One row of a table whose rows are `bytes` long.
    #[inline]
    pub fn record(&self, section: Section, bytes: u64, index: u64) -> Decoded<&[u8]> {
        self.slice(section, index * bytes, (index + 1) * bytes)
    }
}

/// As the slice method, for tables that are read and verified a row at a time.
pub(crate) fn partition_point(
    len: u64,
    mut is_before: impl FnMut(u64) -> Decoded<bool>,
) -> Decoded<u64> {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low + (high - low) / 2;
        if is_before(middle)? {
            low = middle + 1
        } else {
            high = middle
        }
    }
    Ok(low)
}
