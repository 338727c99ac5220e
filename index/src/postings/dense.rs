//! Counts of a common character as a bitmap, so that ranking can ask about any document at once.

use super::{Frequency, Postings};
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

    /// Whether the document has the term, and the codes from the place that its own would have.
    #[inline(always)]
    fn locate(&self, doc: u32) -> (bool, &[u8]) {
        let row = self.rows.get(doc as usize / 64).unwrap_or(&[0; ROW_BYTES]);
        let bits = u64_at(row, 0);
        let rank =
            u32_at(row, 8) as usize + (bits & !(u64::MAX << (doc % 64))).count_ones() as usize;
        (
            bits >> (doc % 64) & 1 == 1,
            self.codes.get(rank..).unwrap_or_default(),
        )
    }

    /// Visits each of `docs` by its index, with a zero frequency if it lacks the term: no branch
    /// depends on that, as it is a coin toss. Codes are asked for a batch ahead of being read.
    #[inline(always)]
    pub(super) fn probe(&self, docs: &[u32], mut visit: impl FnMut(usize, Frequency)) {
        const BATCH: usize = 64;
        let mut places = [&0u8; BATCH];
        for (first, batch) in (0..).step_by(BATCH).zip(docs.chunks(BATCH)) {
            for (place, &doc) in places.iter_mut().zip(batch) {
                let (is_present, codes) = self.locate(doc);
                *place =
                    std::hint::select_unpredictable(is_present, codes.first().unwrap_or(&0), &0);
                prefetch(std::slice::from_ref(place), 1);
            }
            for (at, (&doc, &&code)) in batch.iter().zip(&places).enumerate() {
                visit(first + at, self.decode(doc, code));
            }
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_row(&self, doc: u32) {
        prefetch(self.rows.get(doc as usize / 64).map_or(&[], |row| row), 1);
    }

    #[inline(always)]
    pub(super) fn prefetch_code(&self, doc: u32) {
        prefetch(self.locate(doc).1, 1);
    }

    #[inline(always)]
    fn decode(&self, doc: u32, code: u8) -> Frequency {
        if code == ESCAPE {
            return self.exception(doc);
        }
        Frequency {
            text: u32::from(code & 0x7f),
            title: u32::from(code >> 7),
        }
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
        let entry = self.exceptions.get(at).unwrap_or(&[0; EXCEPTION_BYTES]);
        Frequency {
            text: u32_at(entry, 4),
            title: u32_at(entry, 8),
        }
    }

    /// `docs` starts at a multiple of 64, and ends at one or at the end of the segment.
    #[inline(always)]
    pub(super) fn for_each(&self, docs: Range<u32>, mut visit: impl FnMut(u32, Frequency)) {
        let rows = self.rows.iter().skip(docs.start as usize / 64);
        for (first, row) in docs.step_by(64).zip(rows) {
            let mut bits = u64_at(row, 0);
            let codes = self
                .codes
                .get(u32_at(row, 8) as usize..)
                .unwrap_or_default();
            for &code in codes.iter().take(bits.count_ones() as usize) {
                let doc = first + bits.trailing_zeros();
                bits &= bits - 1;
                visit(doc, self.decode(doc, code));
            }
        }
    }
}
