//! One term's postings in memory, and their encoding.

use super::{Frequency, kind, random_access};
use crate::codec::Output;
use crate::codec::lanes::LANES;
use crate::codec::packing::{RUN, Staged};
use std::ops::Range;

/// One token: `document << 33 | is_text << 32 | position`, so integer order is list order.
pub(crate) type Occurrence = u64;

/// Which layouts a segment's lists may take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Layouts {
    Smallest,
    /// Common terms take a little more room, and are looked up several times faster.
    Fastest,
}

/// Reusable: the vectors only grow, and `len` and `gaps_len` say how much of them is in use.
#[derive(Default)]
pub(crate) struct Postings {
    len: usize,
    /// After one before document 0, so that each has a neighbour to be taken from.
    docs: Vec<u32>,
    /// Running totals from 0: a count is the difference of two neighbours.
    totals: Vec<u32>,
    title_totals: Vec<u32>,
    gaps_len: usize,
    /// Each position less the one before it in the same field.
    gaps: Vec<u32>,
}

impl Postings {
    /// Working memory for each occurrence, at worst.
    pub const BYTES_PER_OCCURRENCE: usize = 16;

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn memory(&self) -> usize {
        4 * (3 * self.len + self.gaps_len)
    }

    pub fn clear(&mut self) {
        (self.len, self.gaps_len) = (0, 0);
    }

    #[inline(always)]
    fn reserve(&mut self, docs: usize, gaps: usize) {
        // Eight values can then be read from any place.
        let (docs, gaps) = (docs + LANES, gaps + LANES);
        if self.docs.len() <= docs {
            for column in [&mut self.docs, &mut self.totals, &mut self.title_totals] {
                column.resize(docs + 1, 0);
            }
            self.docs[0] = u32::MAX;
        }
        if self.gaps.len() < gaps {
            self.gaps.resize(gaps, 0);
        }
    }

    /// Appends a document after all the others.
    #[inline]
    pub fn push(&mut self, doc: u32, frequency: Frequency, gaps: &[u32]) {
        let (at, gaps_end) = (self.len, self.gaps_len + gaps.len());
        self.reserve(at + 1, gaps_end);
        self.docs[at + 1] = doc;
        self.totals[at + 1] = self.totals[at].wrapping_add(frequency.total());
        self.title_totals[at + 1] = self.title_totals[at].wrapping_add(frequency.title);
        self.gaps[self.gaps_len..gaps_end].copy_from_slice(gaps);
        (self.len, self.gaps_len) = (at + 1, gaps_end);
    }

    /// Replaces the contents with the counts of sorted occurrences in at most so many documents.
    #[inline(always)]
    pub fn count(
        &mut self,
        runs: impl Iterator<Item = impl Iterator<Item = Occurrence>>,
        most_docs: usize,
    ) {
        self.reserve(most_docs, 0);
        let docs = &mut self.docs[1..=most_docs];
        let totals = &mut self.totals[1..=most_docs];
        let title_totals = &mut self.title_totals[1..=most_docs];
        // Whether a token starts a new document is a coin toss: overwrite rather than branch.
        let (mut at, mut last_doc, mut seen, mut in_titles) = (usize::MAX, u32::MAX, 0, 0);
        for run in runs {
            for occurrence in run {
                let doc = (occurrence >> 33) as u32;
                at = at.wrapping_add(usize::from(doc != last_doc));
                seen += 1;
                in_titles += !(occurrence >> 32) as u32 & 1;
                (docs[at], totals[at], title_totals[at]) = (doc, seen, in_titles);
                last_doc = doc;
            }
        }
        (self.len, self.gaps_len) = (at.wrapping_add(1), 0);
    }

    /// As [`count`](Self::count), with the positions too. There is at least one occurrence.
    #[inline(always)]
    pub fn collect(&mut self, occurrences: &[Occurrence], documents: u32) {
        let run = std::iter::once(occurrences.iter().copied());
        self.count(run, occurrences.len().min(documents as usize));
        self.gaps_len = occurrences.len();
        self.reserve(0, self.gaps_len);
        self.gaps[0] = occurrences[0] as u32;
        for (gap, (&before, &this)) in
            (self.gaps[1..].iter_mut()).zip(occurrences.iter().zip(&occurrences[1..]))
        {
            let same_field = before >> 32 == this >> 32;
            *gap = (this as u32).wrapping_sub(if same_field { before as u32 } else { 0 });
        }
    }

    #[inline(always)]
    pub(super) fn docs(&self) -> &[u32] {
        &self.docs[1..=self.len]
    }

    #[inline(always)]
    pub(super) fn has_positions(&self) -> bool {
        self.gaps_len > 0
    }

    #[inline(always)]
    pub(super) fn gaps_of(&self, ordinals: Range<usize>) -> &[u32] {
        &self.gaps[self.totals[ordinals.start] as usize..self.totals[ordinals.end] as usize]
    }

    #[inline(always)]
    pub(super) fn frequency(&self, ordinal: usize) -> Frequency {
        between(&self.totals[ordinal..], &self.title_totals[ordinal..])
    }

    #[inline(always)]
    pub(super) fn frequencies(&self) -> impl Iterator<Item = Frequency> {
        let totals = self.totals[..=self.len].windows(2);
        totals
            .zip(self.title_totals.windows(2))
            .map(|(totals, titles)| between(totals, titles))
    }

    /// Writes a list that is not empty, for a segment of `documents` documents.
    #[inline(always)]
    pub fn encode(
        &self,
        documents: u32,
        layouts: Layouts,
        scratch: &mut [Staged; 3],
        out: &mut Output,
    ) {
        let len = self.len as u64;
        if self.gaps_len == 1 {
            let is_text = u64::from(self.title_totals[1] == 0);
            out.varint((u64::from(self.docs[1]) << 1 | is_text) << 2 | kind::SINGLE);
            return out.varint(self.gaps[0].into());
        }
        if layouts == Layouts::Fastest && random_access::suits(self.len, documents) {
            out.varint((len << 1 | u64::from(self.has_positions())) << 2 | kind::RANDOM_ACCESS);
            return random_access::encode(self, documents, out);
        }
        out.varint(
            len << 2
                | if self.gaps_len == 0 {
                    kind::COUNTS
                } else {
                    kind::WITH_POSITIONS
                },
        );
        let skips = out.len();
        if self.len > RUN {
            let bytes = self.len.div_ceil(RUN) * 8;
            out.room(bytes);
            out.advance(bytes);
        }
        let first_block = out.len();
        for start in (0..self.len).step_by(RUN) {
            let (end, offset) = (self.len.min(start + RUN), (out.len() - first_block) as u64);
            if self.len > RUN {
                let skip = u64::from(self.docs[end]) | offset << 32;
                out.overwrite(skips + start / RUN * 8, &skip.to_le_bytes());
            }
            self.encode_block(start, end, scratch, out);
        }
    }

    #[inline(always)]
    fn encode_block(&self, start: usize, end: usize, scratch: &mut [Staged; 3], out: &mut Output) {
        let [skipped, extra, titles] = scratch;
        for (staged, rising, least) in [
            (&mut *skipped, &self.docs, 1),
            (&mut *extra, &self.totals, 1),
            (&mut *titles, &self.title_totals, 0),
        ] {
            staged.fill(
                end - start,
                #[inline(always)]
                |at| {
                    let (before, own) = (eight(rising, start + at), eight(rising, start + at + 1));
                    std::array::from_fn(|lane| {
                        own[lane].wrapping_sub(before[lane]).wrapping_sub(least)
                    })
                },
            );
        }
        let [a, b, c] = [skipped.width, extra.width, titles.width].map(u16::from);
        out.put(&(a | b << 5 | c << 10).to_le_bytes());
        skipped.pack(out);
        extra.pack(out);
        titles.pack(out);
        if self.gaps_len > 0 {
            let (gaps, last) = (skipped, self.totals[end] as usize);
            for first in (self.totals[start] as usize..last).step_by(RUN) {
                gaps.fill(
                    RUN.min(last - first),
                    #[inline(always)]
                    |at| eight(&self.gaps, first + at),
                );
                out.put(&[gaps.width]);
                gaps.pack(out);
            }
        }
    }
}

#[inline(always)]
fn eight(values: &[u32], first: usize) -> [u32; LANES] {
    values[first..first + LANES].as_chunks().0[0]
}

/// The counts that take running totals from their first value to their second.
#[inline(always)]
fn between(totals: &[u32], titles: &[u32]) -> Frequency {
    let title = titles[1].wrapping_sub(titles[0]);
    Frequency {
        text: totals[1].wrapping_sub(totals[0]).wrapping_sub(title),
        title,
    }
}
