//! The low byte of each document, and where those of every 256 documents start.

use super::{ABSENT, Members, outside};
use crate::codec::lanes::{MASK_LANES, bytes_equal};
use crate::codec::{Input, Output, prefetch, u32_at};
use crate::error::Decoded;
use std::hint::select_unpredictable;
use std::ops::Range;

const BUCKET: u32 = 256;
/// Starts are stored in 16 bits, so a list this long also has a whole one for every 256 buckets.
const LONG: usize = 1 << 16;

#[inline(always)]
fn base_count(len: usize, documents: u32) -> usize {
    usize::from(len >= LONG) * (documents as usize).div_ceil(LONG)
}

#[inline(always)]
pub(super) fn encode(docs: &[u32], documents: u32, out: &mut Output) {
    for base in 0..base_count(docs.len(), documents) {
        let start = docs.partition_point(|&doc| (doc as usize) < base * LONG);
        out.put(&(start as u32).to_le_bytes());
    }
    let start_bytes = 2 * (documents.div_ceil(BUCKET) as usize + 1);
    let (starts, lows) = out.room(start_bytes + docs.len()).split_at_mut(start_bytes);
    starts.fill(0);
    let starts = starts.as_chunks_mut::<2>().0;
    // Each bucket's end goes in the next one's slot; an empty bucket then ends where it starts.
    for (end, (&doc, low)) in (1u32..).zip(docs.iter().zip(lows)) {
        starts[(doc / BUCKET) as usize + 1] = (end as u16).to_le_bytes();
        *low = doc as u8;
    }
    let mut ordinal = 0;
    for (bucket, end) in (0..).zip(&mut starts[1..]) {
        if docs.get(ordinal).is_some_and(|doc| doc / BUCKET == bucket) {
            ordinal += usize::from(u16::from_le_bytes(*end).wrapping_sub(ordinal as u16));
        }
        *end = (ordinal as u16).to_le_bytes();
    }
    out.advance(start_bytes + docs.len());
}

#[derive(Clone, Copy)]
pub(super) struct Buckets<'a> {
    len: usize,
    bases: &'a [[u8; 4]],
    starts: &'a [u8],
    /// Goes on past the last document, so that whole vectors can be loaded.
    lows: &'a [u8],
}

impl<'a> Buckets<'a> {
    #[inline(always)]
    pub fn read(input: &mut Input<'a>, len: usize, documents: u32) -> Decoded<Self> {
        let bases = input.rows(base_count(len, documents))?;
        let starts = input.take(2 * (documents.div_ceil(BUCKET) as usize + 1))?;
        let lows = input.0;
        input.take(len)?;
        Ok(Self {
            len,
            bases,
            starts,
            lows,
        })
    }

    /// The ordinal where the document's bucket starts, and how many documents that has.
    #[inline(always)]
    fn bucket(&self, doc: u32) -> (usize, usize) {
        let ends = u32_at(self.starts, 2 * (doc / BUCKET) as usize);
        let (start, end) = (ends as u16, (ends >> 16) as u16);
        let len = usize::from(end.wrapping_sub(start));
        match self.bases.get(doc as usize / LONG) {
            None => (start.into(), len),
            Some(&base) => {
                let base = u32::from_le_bytes(base);
                (
                    base as usize + usize::from(start.wrapping_sub(base as u16)),
                    len,
                )
            }
        }
    }

    #[inline(always)]
    fn list_in_steps<const STEP: usize>(
        &self,
        window: Range<u32>,
        docs: &mut [u32],
    ) -> Range<usize> {
        let starts = self.starts.as_chunks::<2>().0;
        let end = starts.len().min(window.end.div_ceil(BUCKET) as usize + 1);
        let ends = starts.get((window.start / BUCKET) as usize + 1..end);
        let first = self.bucket(window.start).0;
        let lows = self.lows.get(first..).unwrap_or_default();
        let room = lows.len().min(docs.len());
        let (lows, docs) = (&lows[..room], &mut docs[..room]);
        let (mut len, mut base) = (0, window.start);
        for &end in ends.unwrap_or_default() {
            let end = len + usize::from(u16::from_le_bytes(end).wrapping_sub((first + len) as u16));
            loop {
                let Some(lows) = lows.get(len..len + STEP) else {
                    return first..first;
                };
                let mut own = [base; STEP];
                for (doc, &low) in own.iter_mut().zip(lows) {
                    *doc |= u32::from(low);
                }
                docs[len..len + STEP].copy_from_slice(&own);
                len += STEP;
                if len >= end {
                    break;
                }
            }
            (len, base) = (end, base.wrapping_add(BUCKET));
        }
        first..first + len
    }
}

impl Members for Buckets<'_> {
    #[inline(always)]
    fn locate(&self, doc: u32) -> u32 {
        let (start, len) = self.bucket(doc);
        match self
            .lows
            .get(start..start + MASK_LANES)
            .and_then(<[u8]>::first_chunk)
        {
            Some(lows) if len <= MASK_LANES => {
                let at = bytes_equal(lows, doc as u8).trailing_zeros();
                select_unpredictable((at as usize) < len, (start as u32).wrapping_add(at), ABSENT)
            }
            _ => locate_in_crowd(self.lows, start..start + len, doc as u8),
        }
    }

    #[inline(always)]
    fn list(&self, window: Range<u32>, docs: &mut [u32]) -> Range<usize> {
        // One step should nearly always finish a bucket, or the loop's end is a coin toss.
        match self.len / (self.starts.len() / 2) {
            ..4 => self.list_in_steps::<8>(window, docs),
            4..10 => self.list_in_steps::<16>(window, docs),
            _ => self.list_in_steps::<32>(window, docs),
        }
    }

    #[inline(always)]
    fn prefetch(&self, doc: u32) {
        let at = 2 * (doc / BUCKET) as usize;
        prefetch(self.starts.get(at..).unwrap_or_default(), 1);
    }

    #[inline(always)]
    fn approach(&self, doc: u32) -> usize {
        let ordinal = self.bucket(doc).0;
        prefetch(self.lows.get(ordinal..).unwrap_or_default(), 1);
        ordinal
    }
}

/// For a bucket with more documents than one vector holds.
#[inline(never)]
fn locate_in_crowd(lows: &[u8], bucket: Range<usize>, low: u8) -> u32 {
    let start = bucket.start;
    match lows.get(bucket) {
        Some(lows) => memchr::memchr(low, lows).map_or(ABSENT, |at| (start + at) as u32),
        None => outside(),
    }
}
