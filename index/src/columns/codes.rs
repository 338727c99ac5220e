//! The loops over every document's code. They take 64 documents at a time, as vectors.

use super::IS_ARRAY;
use crate::mask::{DocMask, set_bits};
use std::collections::BinaryHeap;
use std::ops::Range;

pub(crate) const NO_VALUE: u32 = 0;
/// Up to this many ranges, a pass for each beats looking every code up.
const FEW_RANGES: usize = 4;

/// Damaged codes give wrong documents and never a panic; reading their values reports them.
#[derive(Clone, Copy)]
pub(crate) struct Codes<'a> {
    /// Where each document's codes end; empty if each has exactly one.
    pub(super) ends: &'a [[u8; 4]],
    pub(super) codes: &'a [u8],
    pub(super) width: usize,
}

/// Which end of a field comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Rising,
    Falling,
}

impl Order {
    /// Lowest for the code that comes first, and highest for [`NO_VALUE`].
    #[inline(always)]
    pub fn rank(self, code: u32) -> u32 {
        let (flip, shift) = if self == Self::Rising {
            (0, 1)
        } else {
            (u32::MAX, 0)
        };
        (code ^ flip).wrapping_sub(shift)
    }

    /// The codes that come before this one.
    #[inline(always)]
    pub fn before(self, code: u32) -> Range<u32> {
        match (self, code) {
            (_, NO_VALUE) => 1..u32::MAX,
            (Self::Rising, _) => 1..code,
            (Self::Falling, _) => code.saturating_add(1)..u32::MAX,
        }
    }
}

#[inline(always)]
pub(super) fn read(code: &[u8]) -> u32 {
    let mut bytes = [0; 4];
    bytes[..code.len()].copy_from_slice(code);
    u32::from_le_bytes(bytes)
}

/// Compiles the body for each width of code, with the codes as an array of them.
macro_rules! with_width {
    ($all:expr, |$codes:ident| $body:expr) => {
        match $all.width {
            1 => with_width!($all, 1, $codes, $body),
            2 => with_width!($all, 2, $codes, $body),
            _ => with_width!($all, 4, $codes, $body),
        }
    };
    ($all:expr, $width:literal, $codes:ident, $body:expr) => {{
        let $codes = $all.codes.as_chunks::<$width>().0;
        $body
    }};
}

impl Codes<'_> {
    /// The codes of a document in a column of arrays.
    fn array(&self, doc: u32) -> impl Iterator<Item = u32> {
        let end = |doc: u32| {
            let end = self.ends.get(doc as usize).map_or(0, |end| read(end));
            (end & !IS_ARRAY) as usize * self.width
        };
        let codes = self.codes.get(end(doc.wrapping_sub(1))..end(doc));
        codes.unwrap_or_default().chunks_exact(self.width).map(read)
    }

    /// Keeps the documents that have a code in one of the ranges, which rise and do not overlap.
    pub fn keep(&self, ranges: &[Range<u32>], docs: &mut DocMask) {
        let holds = |code: u32| {
            let range = ranges.get(ranges.partition_point(|range| range.end <= code));
            range.is_some_and(|range| range.start <= code)
        };
        if !self.ends.is_empty() {
            retain(docs, |doc| self.array(doc).any(holds));
        } else if ranges.len() <= FEW_RANGES {
            keep_in_ranges(self, ranges, docs);
        } else {
            with_width!(self, |codes| retain(docs, |doc| {
                codes
                    .get(doc as usize)
                    .is_some_and(|code| holds(read(code)))
            }));
        }
    }

    /// How many of the documents have each code below `end`.
    pub fn count(&self, docs: &DocMask, end: u32) -> Vec<u32> {
        let mut counts = vec![0u32; end as usize];
        if self.ends.is_empty() {
            count_codes(self, docs, &mut counts);
        } else {
            let codes = docs.iter().flat_map(|doc| self.array(doc));
            codes.for_each(|code| tally(&mut counts, code));
        }
        counts
    }

    /// The code of the `count`th of the documents in this order; [`NO_VALUE`] if fewer have one.
    pub fn nth(&self, docs: &DocMask, order: Order, count: usize) -> u32 {
        let mut leaders = Leaders {
            ranked: BinaryHeap::new(),
            order,
            count,
            last: NO_VALUE,
        };
        if self.ends.is_empty() {
            offer_codes(self, docs, &mut leaders);
        } else {
            let first = |doc| self.array(doc).min_by_key(|&code| order.rank(code));
            docs.iter()
                .filter_map(first)
                .for_each(|code| leaders.offer(code));
        }
        leaders.last
    }
}

fn retain(docs: &mut DocMask, passes: impl Fn(u32) -> bool) {
    for (first, word) in (0u32..).step_by(64).zip(docs.words_mut()) {
        let kept = set_bits(*word).map(|bit| u64::from(passes(first + bit)) << bit);
        *word = kept.sum();
    }
}

#[inline(always)]
fn tally(counts: &mut [u32], code: u32) {
    if let Some(count) = counts.get_mut(code as usize) {
        *count = count.wrapping_add(1);
    }
}

/// A bit for each of up to 64 codes that is in the range.
#[inline(always)]
fn in_range<const WIDTH: usize>(codes: &[[u8; WIDTH]], range: &Range<u32>) -> u64 {
    let highest = u32::MAX >> (32 - 8 * WIDTH);
    let last = range.end.saturating_sub(1).min(highest);
    let Some(span) = last.checked_sub(range.start).filter(|_| range.end > 0) else {
        return 0;
    };
    // In the codes' own width, a vector holds more of them.
    let holds = |code: &[u8; WIDTH]| {
        let offset = read(code).wrapping_sub(range.start);
        match WIDTH {
            1 => offset as u8 <= span as u8,
            2 => offset as u16 <= span as u16,
            _ => offset <= span,
        }
    };
    let mut flags = [[0i8; 32]; 2];
    let slots = flags.as_flattened_mut().iter_mut();
    match codes.first_chunk::<64>() {
        Some(whole) => slots
            .zip(whole)
            .for_each(|(flag, code)| *flag = -i8::from(holds(code))),
        None => slots
            .zip(codes)
            .for_each(|(flag, code)| *flag = -i8::from(holds(code))),
    }
    let bits = |half: usize| u64::from(wide::i8x32::from(flags[half]).to_bitmask());
    bits(0) | bits(1) << 32
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn keep_in_ranges(all: &Codes, ranges: &[Range<u32>], docs: &mut DocMask) {
    with_width!(all, |codes| {
        for (word, codes) in docs.words_mut().iter_mut().zip(codes.chunks(64)) {
            if *word != 0 {
                let mut found = 0;
                for range in ranges {
                    found |= in_range(codes, range);
                }
                *word &= found;
            }
        }
    });
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn count_codes(all: &Codes, docs: &DocMask, counts: &mut [u32]) {
    // With so few values, comparing 64 codes with each is less work than visiting the documents.
    const FEW_VALUES: usize = 24;
    with_width!(all, |codes| {
        for (&word, codes) in docs.words().iter().zip(codes.chunks(64)) {
            if counts.len() <= FEW_VALUES && word.count_ones() as usize > counts.len() {
                for (code, count) in (0..).zip(counts.iter_mut()) {
                    *count += (word & in_range(codes, &(code..code + 1))).count_ones();
                }
                continue;
            }
            for bit in set_bits(word) {
                if let Some(code) = codes.get(bit as usize) {
                    tally(counts, read(code));
                }
            }
        }
    });
}

/// The first `count` codes so far.
struct Leaders {
    /// Rank and code, with the last on top.
    ranked: BinaryHeap<(u32, u32)>,
    order: Order,
    count: usize,
    /// [`NO_VALUE`] until there are enough.
    last: u32,
}

impl Leaders {
    fn offer(&mut self, code: u32) {
        let rank = self.order.rank(code);
        if rank < self.order.rank(self.last) {
            self.ranked.push((rank, code));
            if self.ranked.len() > self.count {
                self.ranked.pop();
            }
            if self.ranked.len() == self.count {
                self.last = self.ranked.peek().map_or(NO_VALUE, |last| last.1);
            }
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn offer_codes(all: &Codes, docs: &DocMask, leaders: &mut Leaders) {
    let (words, order) = (docs.words(), leaders.order);
    with_width!(all, |codes| {
        for step in 0..words.len() {
            // Dates mostly rise with the documents, so the newest are best sought from the end.
            let at = if order == Order::Rising {
                step
            } else {
                words.len() - 1 - step
            };
            let codes = codes.get(64 * at..).unwrap_or_default();
            if words[at] != 0 {
                for bit in set_bits(words[at] & in_range(codes, &order.before(leaders.last))) {
                    leaders.offer(read(&codes[bit as usize]));
                }
            }
        }
    });
}
