//! How many tokens each document's text and title have.
//!
//! Ranking looks one row up for every posting, so where both counts fit 32 bits together they
//! share them, and twice as many rows stay in the cache.

use super::{IndexSegment, Section};
use crate::codec::lanes::LANES;
use crate::codec::packing::width_of;
use crate::codec::u32_at;
use crate::error::Decoded;
use std::ops::Range;

pub(super) fn longest(lengths: impl Iterator<Item = [u32; 2]>) -> [u32; 2] {
    lengths.fold([0; 2], |most, own| {
        [0, 1].map(|field| most[field].max(own[field]))
    })
}

/// The bits that a narrow row gives to the title.
fn title_bits([_, longest_title]: [u32; 2]) -> u32 {
    u32::from(width_of(&[longest_title])).min(u32::BITS - 1)
}

pub(super) fn encode(lengths: &[[u32; 2]]) -> Vec<u32> {
    let longest = longest(lengths.iter().copied());
    let bits = title_bits(longest);
    if longest[0].leading_zeros() < bits {
        return lengths.as_flattened().to_vec();
    }
    let rows = lengths.iter().map(|[text, title]| text << bits | title);
    rows.collect()
}

/// Those of a range of documents; any other document reads as empty.
#[derive(Clone, Copy)]
pub(crate) struct Lengths<'a> {
    first: u32,
    rows: Rows<'a>,
}

#[derive(Clone, Copy)]
enum Rows<'a> {
    /// With the bits of the title.
    Narrow(&'a [[u8; 4]], u32),
    Wide(&'a [[u8; 8]]),
}

impl Lengths<'_> {
    #[inline(always)]
    fn row<const BYTES: usize>(&self, rows: &[[u8; BYTES]], doc: u32) -> [u8; BYTES] {
        match rows.get(doc.wrapping_sub(self.first) as usize) {
            Some(row) => *row,
            None => outside(),
        }
    }

    /// Of the text, then of the title.
    #[inline(always)]
    pub fn of(&self, doc: u32) -> [u32; 2] {
        match self.rows {
            Rows::Narrow(rows, bits) => split(u32::from_le_bytes(self.row(rows, doc)), bits),
            Rows::Wide(rows) => {
                let row = self.row(rows, doc);
                [u32_at(&row, 0), u32_at(&row, 4)]
            }
        }
    }

    /// As [`of`](Self::of) for each document, into columns that have room for a vector more.
    #[inline(always)]
    pub fn gather(self, docs: &[u32], texts: &mut [u32], titles: &mut [u32]) {
        let Rows::Narrow(rows, bits) = self.rows else {
            for ((text, title), &doc) in texts.iter_mut().zip(titles).zip(docs) {
                [*text, *title] = self.of(doc);
            }
            return;
        };
        for (text, &doc) in texts.iter_mut().zip(docs) {
            *text = u32::from_le_bytes(self.row(rows, doc));
        }
        let vectors = texts.as_chunks_mut::<LANES>().0.iter_mut();
        let vectors = vectors.zip(titles.as_chunks_mut::<LANES>().0);
        for (texts, titles) in vectors.take(docs.len().div_ceil(LANES)) {
            let rows = *texts;
            *texts = rows.map(|row| split(row, bits)[0]);
            *titles = rows.map(|row| split(row, bits)[1]);
        }
    }

    /// The documents whose title has so many tokens.
    pub fn with_title_length(&self, length: u32) -> Vec<u32> {
        match self.rows {
            Rows::Narrow(rows, bits) => self.those(rows, |row| {
                split(u32::from_le_bytes(*row), bits)[1] == length
            }),
            Rows::Wide(rows) => self.those(rows, |row| u32_at(row, 4) == length),
        }
    }

    fn those<Row>(&self, rows: &[Row], is_wanted: impl Fn(&Row) -> bool) -> Vec<u32> {
        const ROWS: usize = 32;
        let mut docs = Vec::new();
        for (first, rows) in (self.first..).step_by(ROWS).zip(rows.chunks(ROWS)) {
            // With no early way out, this vectorises.
            if rows.iter().fold(false, |any, row| any | is_wanted(row)) {
                let wanted = (first..).zip(rows).filter(|(_, row)| is_wanted(row));
                docs.extend(wanted.map(|(doc, _)| doc));
            }
        }
        docs
    }
}

#[inline(always)]
fn split(row: u32, title_bits: u32) -> [u32; 2] {
    [row >> title_bits, row & !(u32::MAX << title_bits)]
}

/// Apart, so that the usual case is a predicted branch and one load.
#[cold]
#[inline(never)]
fn outside<const BYTES: usize>() -> [u8; BYTES] {
    std::hint::black_box([0; BYTES])
}

impl IndexSegment {
    #[inline]
    pub fn lengths(&self, docs: Range<u32>) -> Decoded<Lengths<'_>> {
        let (start, end) = (u64::from(docs.start), u64::from(docs.end));
        let bytes = |row: u64| self.slice(Section::Lengths, row * start, row * end);
        let is_narrow = self.section_len(Section::Lengths) == 4 * u64::from(self.documents());
        let rows = match self.footer.longest.get().filter(|_| is_narrow) {
            Some(&longest) => Rows::Narrow(bytes(4)?.as_chunks().0, title_bits(longest)),
            None => Rows::Wide(bytes(8)?.as_chunks().0),
        };
        let first = docs.start;
        Ok(Lengths { first, rows })
    }

    /// The most tokens that a text has, and a title.
    pub fn longest(&self) -> Decoded<[u32; 2]> {
        if let Some(&known) = self.footer.longest.get() {
            return Ok(known);
        }
        let counted = self.count_longest()?;
        Ok(*self.footer.longest.get_or_init(|| counted))
    }

    pub(super) fn count_longest(&self) -> Decoded<[u32; 2]> {
        let lengths = self.lengths(0..self.documents())?;
        Ok(longest((0..self.documents()).map(|doc| lengths.of(doc))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_narrow_while_both_counts_fit_and_read_back_either_way() {
        for (longest, is_narrow) in [
            ([0, 0], true),
            ([1 << 30, 0], true),
            ([0, 1 << 30], true),
            ([(1 << 22) - 1, 1023], true),
            ([1 << 22, 1023], false),
            ([(1 << 22) - 1, 1024], false),
        ] {
            let all = [[longest[0], 0], [longest[0] / 3, longest[1]], [0, 0]];
            let bytes: Vec<u8> = encode(&all)
                .into_iter()
                .flat_map(u32::to_le_bytes)
                .collect();
            assert_eq!(bytes.len(), if is_narrow { 12 } else { 24 });
            let rows = match is_narrow {
                true => Rows::Narrow(bytes.as_chunks().0, title_bits(longest)),
                false => Rows::Wide(bytes.as_chunks().0),
            };
            let (lengths, mut texts, mut titles) = (Lengths { first: 5, rows }, [9; 8], [9; 8]);
            lengths.gather(&[5, 6, 7, 8], &mut texts, &mut titles);
            for (at, own) in all.into_iter().chain([[0, 0]]).enumerate() {
                assert_eq!(
                    [lengths.of(5 + at as u32), [texts[at], titles[at]]],
                    [own; 2]
                );
            }
            assert!(lengths.with_title_length(longest[1]).contains(&6));
        }
    }
}
