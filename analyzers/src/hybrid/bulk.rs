//! The terms of plain `hybrid`, for the index builder.
//!
//! Going run by run mispredicts several branches at every comma, and that is most of its cost.
//! Here bit masks find the CJK characters of a few kilobytes at once, and all that lie between two
//! words of other scripts go out together.

use std::cell::Cell;
use std::ops::Range;

use super::scan::{WordScanner, find_ordinal_prefix};
use super::words::is_separator;
use crate::fold::Seam;
use crate::scratch::with_scratch;
use crate::simd::row::{Row, RowJob};
use crate::simd::set_bits;
use crate::{TermSink, is_cjk, number, utf8};

/// Few enough for a page's arrays to stay in the fastest cache.
const PAGE_BYTES: usize = 64 * 64;

/// A power of two, above the most CJK characters that a page can hold.
const PAGE_CHARS: usize = PAGE_BYTES / 2;

thread_local!(static SCRATCH: Cell<(Page, String)> = Cell::default());

/// There are extra tokens and emoji only if the text's `seams` are given.
pub(super) fn terms(text: &str, seams: Option<&[Seam]>, sink: &mut dyn TermSink) {
    with_scratch(&SCRATCH, text, |(page, term)| {
        let mut words = WordScanner::new(text, seams, term);
        let mut next_ordinal = seams.map_or(text.len(), |_| find_ordinal_prefix(text, 0));
        let mut scanned = 0;
        for start in (0..text.len()).step_by(PAGE_BYTES) {
            Read { page, text, start }.run();
            let (mut sent, page_end) = (0, (text.len().min(start + PAGE_BYTES), page.len));
            for &(at, characters_before) in page.others.iter().chain([&page_end]) {
                if sent < characters_before {
                    let range = sent..characters_before;
                    let (firsts, seconds) = (&page.firsts, &page.seconds);
                    sink.characters_and_pairs(
                        &firsts[range.clone()],
                        &seconds[range.clone()],
                        words.position,
                    );
                    while next_ordinal < at {
                        if let Some((_, value)) = number::ordinal(text, next_ordinal) {
                            let after = page.count_through(range.clone(), next_ordinal - start);
                            sink.term(&value.to_string(), words.position + after as u32);
                        }
                        next_ordinal = find_ordinal_prefix(text, next_ordinal + 1);
                    }
                    words.position += range.len() as u32;
                    sent = characters_before;
                }
                if (scanned..page_end.0).contains(&at) {
                    scanned = words.scan(at, |term, _, _, position| sink.term(term, position));
                }
            }
        }
    });
}

/// The characters that start in some bytes of a text.
#[derive(Default)]
struct Page {
    /// How many are CJK.
    len: usize,
    /// For each of those, its offset in the page, its code, and that of the next if they pair.
    offsets: Vec<u32>,
    firsts: Vec<u32>,
    seconds: Vec<u32>,
    /// Each offset in the text where a word or an emoji may start, and the CJK characters before it.
    others: Vec<(usize, usize)>,
}

struct Read<'a> {
    page: &'a mut Page,
    text: &'a str,
    start: usize,
}

impl RowJob for Read<'_> {
    type Output = ();

    #[inline(always)]
    fn run_with<R: Row>(self, row_at: impl Fn(&[u8], usize) -> R) {
        self.page.read(self.text, self.start, row_at);
    }
}

impl Page {
    #[inline(always)]
    fn read<R: Row>(&mut self, text: &str, start: usize, row_at: impl Fn(&[u8], usize) -> R) {
        for array in [&mut self.offsets, &mut self.firsts, &mut self.seconds] {
            array.resize(PAGE_CHARS, 0);
        }
        let (offsets, firsts) = (
            &mut self.offsets[..PAGE_CHARS],
            &mut self.firsts[..PAGE_CHARS],
        );
        let (mut len, mut has_wide) = (0, false);
        self.others.clear();
        for at in (start..text.len().min(start + PAGE_BYTES)).step_by(64) {
            let mut padded = None;
            let window = utf8::window::<{ 64 + 4 }>(text.as_bytes(), at, &mut padded);
            let (mut cjk, mut others, rare) =
                classify([row_at(window, 0), row_at(window, 1), row_at(window, 2)]);
            for bit in set_bits(rare) {
                let c = text[at + bit..].chars().next().unwrap_or_default();
                cjk |= u64::from(is_cjk(c)) << bit;
                others |= u64::from(!is_cjk(c) && !is_separator(c)) << bit;
                has_wide |= is_cjk(c) && c.len_utf8() > 3;
            }
            let before = |bit: usize| len + (cjk & !(u64::MAX << bit)).count_ones() as usize;
            for bit in set_bits(others) {
                self.others.push((at + bit, before(bit)));
            }
            for bit in set_bits(cjk) {
                offsets[len % PAGE_CHARS] = (at - start + bit) as u32;
                firsts[len % PAGE_CHARS] = utf8::four_bytes(window, bit);
                len += 1;
            }
        }
        self.len = len;
        let (offsets, firsts, seconds) = (
            &offsets[..len],
            &mut firsts[..len],
            &mut self.seconds[..len],
        );
        // These two loops become vector instructions.
        for first in &mut *firsts {
            *first = utf8::three_byte_code_or_more(*first);
        }
        for next in 1..len {
            let touch = offsets[next - 1] + 3 == offsets[next];
            seconds[next - 1] = firsts[next] & u32::from(touch).wrapping_neg();
        }
        // The last may pair with one on the next page.
        for index in if has_wide { 0 } else { len.saturating_sub(1) }..len {
            let mut characters = text[start + offsets[index] as usize..].chars();
            firsts[index] = characters.next().map_or(0, u32::from);
            seconds[index] = (characters.next().filter(|&c| is_cjk(c))).map_or(0, u32::from);
        }
    }

    /// How many of these CJK characters start at or before an offset in the page.
    fn count_through(&self, characters: Range<usize>, offset: usize) -> usize {
        self.offsets[characters].partition_point(|&own| own as usize <= offset)
    }
}

/// The first bytes of common Han characters, of ASCII words, and of characters that are neither
/// those, nor ASCII, nor the commonest separators. `b` and `c` hold the two bytes after each of `a`.
#[inline(always)]
fn classify([a, b, c]: [impl Row; 3]) -> (u64, u64, u64) {
    let han = a.within(0xE5, 0xE9) | a.is(0xE4) & b.within(0xB8, 0xBF);
    // 、。《》【】 and “”.
    let brackets = a.is(0xE3) & (c.within(0x81, 0x82) | c.within(0x88, 0x91));
    let separators = b.is(0x80) & (brackets | a.is(0xE2) & c.within(0x9C, 0x9D));
    let letters = a.within(b'a', b'z') | a.within(b'A', b'Z');
    let words = (letters | a.within(b'0', b'9') | a.is(b'_')).bits();
    let rare = a.within(0xC2, 0xF4).bits() & !(han | separators).bits();
    (han.bits(), words & !(words << 1), rare)
}
