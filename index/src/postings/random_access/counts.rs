//! A byte for each document's counts, and a table of the few that need more.

use super::{Columns, Frequency, Postings};
use crate::codec::lanes::{LANES, MASK_LANES, bytes_equal};
use crate::codec::{Input, Output, prefetch, u32_at};
use crate::error::Decoded;
use bytemuck::cast;
use std::ops::Range;
use wide::i32x8;

/// An ordinal, its text count and its title count.
const EXCEPTION_BYTES: usize = 12;
/// The code of counts that do not fit a byte.
const ESCAPE: u8 = 0xff;

/// Returns the number of exceptions.
#[inline(always)]
pub(super) fn encode(postings: &Postings, out: &mut Output) -> u32 {
    let codes = out.room(postings.len());
    for (Frequency { text, title }, code) in postings.frequencies().zip(codes.iter_mut()) {
        let fits = text < 0x7f && title <= 1;
        *code = if fits {
            (title << 7 | text) as u8
        } else {
            ESCAPE
        };
    }
    let mut exceptions = Vec::new();
    for ordinal in memchr::memchr_iter(ESCAPE, codes) {
        let Frequency { text, title } = postings.frequency(ordinal);
        exceptions.push([ordinal as u32, text, title].map(u32::to_le_bytes));
    }
    out.advance(postings.len());
    // The code of every document that the list does not hold.
    out.put(&[0]);
    out.put(exceptions.as_flattened().as_flattened());
    exceptions.len() as u32
}

#[derive(Clone, Copy)]
pub(super) struct Counts<'a> {
    len: usize,
    /// Goes on past the last document, so that whole vectors can be loaded.
    codes: &'a [u8],
    exceptions: &'a [[u8; EXCEPTION_BYTES]],
}

impl<'a> Counts<'a> {
    #[inline(always)]
    pub fn read(input: &mut Input<'a>, len: usize, exceptions: usize) -> Decoded<Self> {
        let codes = input.0;
        input.take(len + 1)?;
        Ok(Self {
            len,
            codes,
            exceptions: input.rows(exceptions)?,
        })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn prefetch(&self, ordinal: usize) {
        prefetch(self.codes.get(ordinal..).unwrap_or_default(), 1);
    }

    #[inline(always)]
    pub fn at(&self, ordinal: usize) -> Frequency {
        match *self.codes.get(ordinal).unwrap_or(&0) {
            ESCAPE => self.exception(ordinal),
            code => split(code),
        }
    }

    /// The occurrences before this ordinal, counted from the last multiple of [`MASK_LANES`].
    #[inline(always)]
    pub fn total_before(&self, ordinal: usize) -> usize {
        /// A window that slides over this has so many set bytes and then zeros.
        static MASKS: [[u8; MASK_LANES]; 2] = [[0xff; MASK_LANES], [0; MASK_LANES]];
        let (first, count) = (ordinal - ordinal % MASK_LANES, ordinal % MASK_LANES);
        let codes = self.codes.get(first..).and_then(<[u8]>::first_chunk);
        let codes: &[u8; MASK_LANES] = codes.unwrap_or(&[0; MASK_LANES]);
        if bytes_equal(codes, ESCAPE) & !(u32::MAX << count) != 0 {
            return self.total_with_exceptions(first..ordinal);
        }
        let masks = &MASKS.as_flattened()[MASK_LANES - count..][..MASK_LANES];
        let totals = codes.iter().zip(masks);
        let totals = totals.map(|(code, mask)| ((code & 0x7f) + (code >> 7)) & mask);
        totals.map(u32::from).sum::<u32>() as usize
    }

    #[cold]
    fn total_with_exceptions(&self, ordinals: Range<usize>) -> usize {
        ordinals
            .map(|ordinal| self.at(ordinal).total() as usize)
            .sum()
    }

    /// Turns the ordinals in the title column into counts.
    #[inline(always)]
    pub fn probe(&self, columns: &mut Columns) {
        let (len, codes) = (columns.len, &self.codes[..=self.len]);
        // A loop this short has many loads under way at once.
        for (code, &ordinal) in columns.text[..len].iter_mut().zip(&columns.title[..len]) {
            *code = codes[self.len.min(ordinal as usize)].into();
        }
        split_codes(columns, |ordinal| self.exception(ordinal as usize));
    }

    /// Gives the documents in `columns` the counts at these ordinals.
    #[inline(always)]
    pub fn read_ordinals(&self, ordinals: Range<usize>, columns: &mut Columns) {
        let mut exceptions = self.exceptions[self.exceptions_before(ordinals.start)..].iter();
        let codes = self.codes.get(ordinals).unwrap_or_default();
        columns.reserve(codes.len());
        columns.len = codes.len();
        for (slot, &code) in columns.text.iter_mut().zip(codes) {
            *slot = code.into();
        }
        split_codes(columns, |_| {
            exceptions.next().map(counts_of).unwrap_or_default()
        });
    }

    #[inline]
    fn exceptions_before(&self, ordinal: usize) -> usize {
        self.exceptions
            .partition_point(|entry| (u32_at(entry, 0) as usize) < ordinal)
    }

    #[cold]
    fn exception(&self, ordinal: usize) -> Frequency {
        // Exceptions are spread evenly, so start loading the search's last steps at once.
        let guess = (ordinal as u64 * self.exceptions.len() as u64 / self.len as u64) as usize;
        let around = self.exceptions.get(guess.saturating_sub(24)..);
        prefetch(around.unwrap_or_default().as_flattened(), 9);
        let entry = self.exceptions.get(self.exceptions_before(ordinal));
        entry.map(counts_of).unwrap_or_default()
    }
}

#[inline(always)]
fn split(code: u8) -> Frequency {
    Frequency {
        text: u32::from(code) & 0x7f,
        title: u32::from(code) >> 7,
    }
}

/// Turns the codes in the text column into counts. For an escaped row, `exception` gets what the
/// title column held.
#[inline(always)]
fn split_codes(columns: &mut Columns, mut exception: impl FnMut(u32) -> Frequency) {
    let padded = columns.len.next_multiple_of(LANES);
    columns.text[columns.len..][..LANES].fill(0);
    let texts = columns.text[..padded].as_chunks_mut::<LANES>().0;
    for (text, title) in texts
        .iter_mut()
        .zip(columns.title[..padded].as_chunks_mut().0)
    {
        let (codes, held): (i32x8, [u32; LANES]) = (cast(*text), *title);
        (*text, *title) = (cast(codes & i32x8::splat(0x7f)), cast(codes >> 7));
        let mut escapes = codes.simd_eq(i32x8::splat(ESCAPE.into())).to_bitmask();
        while escapes != 0 {
            let lane = escapes.trailing_zeros() as usize % LANES;
            let counts = exception(held[lane]);
            (text[lane], title[lane]) = (counts.text, counts.title);
            escapes &= escapes - 1;
        }
    }
}

#[inline(always)]
fn counts_of(exception: &[u8; EXCEPTION_BYTES]) -> Frequency {
    Frequency {
        text: u32_at(exception, 4),
        title: u32_at(exception, 8),
    }
}
