//! Counts of a common character as a bitmap, so that ranking can ask about any document at once.

use super::{Columns, Frequency, Postings};
use crate::codec::lanes::list_set_bits;
use crate::codec::packing::RUN;
use crate::codec::{Input, Output, prefetch, u32_at, u64_at};
use crate::error::Decoded;
use std::ops::Range;

/// 64 documents' bits, then how many bits are set before them.
const ROW_BYTES: usize = 12;
/// A document, its text count and its title count.
const EXCEPTION_BYTES: usize = 12;
/// The code of counts that do not fit a byte.
const ESCAPE: u8 = 0xff;

/// From one document in 16, the bitmap costs at most three bytes a posting.
pub(super) fn suits(postings: usize, documents: u32) -> bool {
    postings > RUN && postings >= documents as usize / 16
}

#[inline(always)]
pub(super) fn encode(postings: &Postings, documents: u32, out: &mut Output) {
    let row_bytes = documents.div_ceil(64) as usize * ROW_BYTES;
    let (rows, codes) = out.room(row_bytes + postings.len()).split_at_mut(row_bytes);
    rows.fill(0);
    let rows = rows.as_chunks_mut::<ROW_BYTES>().0;
    let mut exceptions = Vec::new();
    let (mut last_row, mut bits) = (0, 0u64);
    for ((doc, Frequency { text, title }), code) in postings.iter().zip(codes) {
        let row = doc as usize / 64;
        bits = if row == last_row { bits } else { 0 } | 1 << (doc % 64);
        rows[row][..8].copy_from_slice(&bits.to_le_bytes());
        last_row = row;
        *code = (title << 7 | text) as u8;
        if text >= 0x7f || title > 1 {
            *code = ESCAPE;
            exceptions.extend([doc, text, title].map(u32::to_le_bytes));
        }
    }
    let mut before = 0u32;
    for row in rows {
        row[8..].copy_from_slice(&before.to_le_bytes());
        before += u64_at(row, 0).count_ones();
    }
    out.advance(row_bytes + postings.len());
    out.put(exceptions.as_flattened());
}

#[derive(Clone, Copy)]
pub(crate) struct Dense<'a> {
    rows: &'a [[u8; ROW_BYTES]],
    codes: &'a [u8],
    exceptions: &'a [[u8; EXCEPTION_BYTES]],
}

impl<'a> Dense<'a> {
    pub(super) fn read(mut input: Input<'a>, len: u32, documents: u32) -> Decoded<Self> {
        Ok(Self {
            rows: input
                .take(documents.div_ceil(64) as usize * ROW_BYTES)?
                .as_chunks()
                .0,
            codes: input.take(len as usize)?,
            exceptions: input.0.as_chunks().0,
        })
    }

    /// Whether the document has the term, and the place that its code has or would have.
    #[inline(always)]
    fn locate(&self, doc: u32) -> (bool, usize) {
        let row = self.rows.get(doc as usize / 64).unwrap_or(&[0; ROW_BYTES]);
        let bits = u64_at(row, 0);
        let earlier = (bits & !(u64::MAX << (doc % 64))).count_ones();
        (
            bits >> (doc % 64) & 1 == 1,
            u32_at(row, 8).wrapping_add(earlier) as usize,
        )
    }

    #[inline(always)]
    pub(super) fn contains(&self, doc: u32) -> bool {
        self.locate(doc).0
    }

    /// No branch depends on whether a document has the term, as that is a coin toss.
    #[inline(always)]
    pub(super) fn probe(&self, columns: &mut Columns) {
        let len = columns.len;
        for (code, &doc) in columns.codes[..len].iter_mut().zip(&columns.docs[..len]) {
            let (is_present, place) = self.locate(doc);
            *code = self.codes.get(place).unwrap_or(&0) * u8::from(is_present);
        }
        for row in split_codes(&columns.codes[..len], &mut columns.text, &mut columns.title) {
            let Frequency { text, title } = self.exception(columns.docs[row]);
            (columns.text[row], columns.title[row]) = (text, title);
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_row(&self, doc: u32) {
        prefetch(self.rows.get(doc as usize / 64).map_or(&[], |row| row), 1);
    }

    #[inline(always)]
    pub(super) fn prefetch_code(&self, doc: u32) {
        prefetch(self.codes.get(self.locate(doc).1..).unwrap_or_default(), 1);
    }

    #[cold]
    fn exception(&self, doc: u32) -> Frequency {
        // Exceptions are spread evenly, so start loading the search's last steps at once.
        let guess = (u64::from(doc) * self.exceptions.len() as u64
            / (64 * self.rows.len() as u64).max(1)) as usize;
        prefetch(
            self.exceptions
                .get(guess.saturating_sub(24)..)
                .unwrap_or_default()
                .as_flattened(),
            9,
        );
        let at = self
            .exceptions
            .partition_point(|entry| u32_at(entry, 0) < doc);
        self.exceptions.get(at).map(counts_of).unwrap_or_default()
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(u32, Frequency)) {
        const STEP: u32 = 1024;
        let mut columns = Columns::default();
        for first in (0..64 * self.rows.len() as u32).step_by(STEP as usize) {
            self.read_window(first..first + STEP, &mut columns);
            (0..columns.len).for_each(|row| visit(columns.docs[row], columns.frequency(row)));
        }
    }

    /// `docs` starts at a multiple of 64, and ends at one or at the end of the segment.
    #[inline(always)]
    pub(super) fn read_window(&self, docs: Range<u32>, columns: &mut Columns) {
        let start = docs.start;
        let end = self.rows.len().min(docs.end.div_ceil(64) as usize);
        let rows = self.rows.get(start as usize / 64..end);
        let rows = rows.unwrap_or_default();
        let before = rows.first().map_or(0, |row| u32_at(row, 8) as usize);
        let codes = self.codes.get(before..).unwrap_or_default();
        columns.reserve(64 * rows.len());
        let mut len = 0;
        for (first, row) in docs.step_by(64).zip(rows) {
            let bits = u64_at(row, 0).to_le_bytes();
            len += list_set_bits(bits, first, &mut columns.docs[len..]);
        }
        columns.len = len.min(codes.len());
        let escapes = split_codes(&codes[..columns.len], &mut columns.text, &mut columns.title);
        let earlier = self
            .exceptions
            .partition_point(|entry| u32_at(entry, 0) < start);
        for (row, entry) in escapes.zip(&self.exceptions[earlier..]) {
            columns.set(row, counts_of(entry));
        }
    }
}

/// Writes each code's counts, and returns the rows whose counts are among the exceptions instead.
#[inline(always)]
fn split_codes<'c>(codes: &'c [u8], text: &mut [u32], title: &mut [u32]) -> memchr::Memchr<'c> {
    for ((text, title), &code) in text.iter_mut().zip(title).zip(codes) {
        (*text, *title) = (u32::from(code) & 0x7f, u32::from(code) >> 7);
    }
    memchr::memchr_iter(ESCAPE, codes)
}

#[inline(always)]
fn counts_of(exception: &[u8; EXCEPTION_BYTES]) -> Frequency {
    Frequency {
        text: u32_at(exception, 4),
        title: u32_at(exception, 8),
    }
}
