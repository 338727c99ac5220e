//! One term's postings in memory, and their encoding.

use super::{Frequency, kind, random_access};
use crate::codec::Output;
use crate::codec::packing::{RUN, pack, width_of};
use std::ops::Range;

/// One token: `document << 33 | is_text << 32 | position`, so integer order is list order.
pub(crate) type Occurrence = u64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Positions {
    Kept,
    Dropped,
}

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
    docs: Vec<u32>,
    /// Running totals, one longer than `docs`: a count is the difference of two neighbours.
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
        if self.docs.len() < docs {
            self.docs.resize(docs, 0);
            self.totals.resize(docs + 1, 0);
            self.title_totals.resize(docs + 1, 0);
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
        self.docs[at] = doc;
        self.totals[at + 1] = self.totals[at].wrapping_add(frequency.total());
        self.title_totals[at + 1] = self.title_totals[at].wrapping_add(frequency.title);
        self.gaps[self.gaps_len..gaps_end].copy_from_slice(gaps);
        (self.len, self.gaps_len) = (at + 1, gaps_end);
    }

    /// Replaces the contents with these sorted occurrences.
    #[inline(always)]
    pub fn collect(&mut self, occurrences: &[Occurrence], positions: Positions) {
        self.gaps_len = if positions == Positions::Kept {
            occurrences.len()
        } else {
            0
        };
        self.reserve(occurrences.len(), self.gaps_len);
        let docs = &mut self.docs[..occurrences.len()];
        let totals = &mut self.totals[1..=occurrences.len()];
        let title_totals = &mut self.title_totals[1..=occurrences.len()];
        // Whether a token starts a new document is a coin toss: overwrite rather than branch.
        let (mut at, mut last_doc, mut in_titles) = (usize::MAX, u32::MAX, 0);
        for (seen, &occurrence) in occurrences.iter().enumerate() {
            let doc = (occurrence >> 33) as u32;
            at = at.wrapping_add(usize::from(doc != last_doc));
            in_titles += !(occurrence >> 32) as u32 & 1;
            (docs[at], totals[at], title_totals[at]) = (doc, seen as u32 + 1, in_titles);
            last_doc = doc;
        }
        self.len = at.wrapping_add(1);
        if let Some((first, rest)) = self.gaps[..self.gaps_len].split_first_mut() {
            *first = occurrences[0] as u32;
            for (gap, (&before, &this)) in rest
                .iter_mut()
                .zip(occurrences.iter().zip(&occurrences[1..]))
            {
                let same_field = before >> 32 == this >> 32;
                *gap = (this as u32).wrapping_sub(if same_field { before as u32 } else { 0 });
            }
        }
    }

    #[inline(always)]
    pub(super) fn docs(&self) -> &[u32] {
        &self.docs[..self.len]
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
        scratch: &mut [[u32; RUN]; 3],
        out: &mut Output,
    ) {
        let len = self.len as u64;
        if self.gaps_len == 1 {
            let is_text = u64::from(self.title_totals[1] == 0);
            out.varint((u64::from(self.docs[0]) << 1 | is_text) << 2 | kind::SINGLE);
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
                let skip = u64::from(self.docs[end - 1]) | offset << 32;
                out.overwrite(skips + start / RUN * 8, &skip.to_le_bytes());
            }
            self.encode_block(start, end, scratch, out);
        }
    }

    #[inline(always)]
    fn encode_block(
        &self,
        start: usize,
        end: usize,
        scratch: &mut [[u32; RUN]; 3],
        out: &mut Output,
    ) {
        let len = end - start;
        let [skipped, extra, titles] = scratch.each_mut().map(|values| &mut values[..len]);
        let docs = &self.docs[start..end];
        let (totals, title_totals) = (&self.totals[start..=end], &self.title_totals[start..=end]);
        let mut next = if start == 0 {
            0
        } else {
            self.docs[start - 1] + 1
        };
        let mut any_bits = [0u32; 3];
        for at in 0..len {
            skipped[at] = docs[at].wrapping_sub(next);
            next = docs[at] + 1;
            extra[at] = totals[at + 1].wrapping_sub(totals[at]).wrapping_sub(1);
            titles[at] = title_totals[at + 1].wrapping_sub(title_totals[at]);
            any_bits = [
                any_bits[0] | skipped[at],
                any_bits[1] | extra[at],
                any_bits[2] | titles[at],
            ];
        }
        let widths = any_bits.map(|bits| width_of(&[bits]));
        let [a, b, c] = widths.map(u16::from);
        out.put(&(a | b << 5 | c << 10).to_le_bytes());
        pack(skipped, widths[0], out);
        pack(extra, widths[1], out);
        pack(titles, widths[2], out);
        if self.gaps_len > 0 {
            for run in self.gaps_of(start..end).chunks(RUN) {
                let width = width_of(run);
                out.put(&[width]);
                pack(run, width, out);
            }
        }
    }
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
