//! Finds all the tokens in 64 bytes at once, as bit masks, where the bytes hold only common Han,
//! ASCII and common punctuation. Going run by run instead mispredicts a branch at every boundary,
//! and that is most of its cost.

use super::{filters, grammar};
use crate::simd::row::{Row, RowJob};
use crate::{Token, utf8};

/// The 64 bytes, and room to read a whole chunk or word from any of them.
const WINDOW: usize = 64 + 8;

/// Nothing later than this can be told to be a boundary, since its neighbours are out of sight.
const LAST_BOUNDARY: u32 = 60;

/// In each mask, bit `i` is about byte `i`.
#[cfg_attr(test, derive(Debug, PartialEq))]
pub(super) struct Block {
    lowered: [u8; WINDOW],
    /// The first and the last byte of each token; the nth bit of one goes with the nth of the other.
    starts: u64,
    ends: u64,
    stopped: u64,
    /// How many bytes the tokens account for.
    pub len: usize,
    /// Whether the character at `len` is already the second of a pair.
    pub ends_in_pair: bool,
    /// Where the first character is that the masks cannot answer for; 64 if there is none.
    pub first_unusual: usize,
}

/// A block's bytes, and whether it starts in a pair.
struct Scan<'a>(&'a [u8; WINDOW], bool);

impl RowJob for Scan<'_> {
    type Output = Block;

    #[inline(always)]
    fn run_with<R: Row>(self, row_at: impl Fn(&[u8], usize) -> R) -> Block {
        let Self(window, starts_in_pair) = self;
        Block::of_rows(
            [row_at(window, 0), row_at(window, 1), row_at(window, 2)],
            starts_in_pair,
        )
    }
}

impl Block {
    /// `starts_in_pair` is the `ends_in_pair` of the block before.
    #[inline(always)]
    pub fn at(text: &str, at: usize, starts_in_pair: bool) -> Self {
        let mut padded = None;
        let window = utf8::window::<WINDOW>(text.as_bytes(), at, &mut padded);
        let mut block = Scan(window, starts_in_pair).run();
        block.len = block.len.min(text.len() - at);
        block
    }

    /// `a` holds the block's bytes, `b` the byte after each, and `c` the one after that.
    #[inline(always)]
    fn of_rows([a, b, c]: [impl Row; 3], starts_in_pair: bool) -> Self {
        let han = (a.within(0xE5, 0xE9) | a.is(0xE4) & b.within(0xB8, 0xBF)).bits();
        // ！to ／ and ：to ＠, some of which can join two words; then 、。《》【】 and “”.
        let wide = (a.is(0xEF) & b.is(0xBC) & (c.within(0x81, 0x8F) | c.within(0x9A, 0xA0))).bits();
        let brackets = a.is(0xE3) & (c.within(0x80, 0x82) | c.within(0x88, 0x9F));
        let stops = (b.is(0x80) & (brackets | a.is(0xE2) & c.within(0x9C, 0x9D))).bits();
        let known = han | wide | stops;
        let continuations = known << 1 | known << 2;
        let mut unusual = a.bits() & !(known | continuations);

        let lower_case = a.to_ascii_lowercase();
        let mut lowered = [0; WINDOW];
        lowered[..64].copy_from_slice(&lower_case.to_bytes());
        let letters = lower_case.within(b'a', b'z').bits();
        let digits = a.within(b'0', b'9').bits();
        let underscores = a.is(b'_').bits();
        let joining = |between: u64, sides: u64| between & sides << 1 & sides >> 1;
        let joins_either = a.is(b'.') | a.is(b'\'');
        let words = letters
            | digits
            | underscores
            | joining((joins_either | a.is(b':')).bits(), letters)
            | joining((joins_either | a.is(b',') | a.is(b';')).bits(), digits);
        let (word_starts, word_ends) = (words & !(words << 1), words & !(words >> 1));
        unusual |= word_starts & underscores | wide & words << 1 & words >> 3;

        // Scanning can start afresh at any character but one that might carry a word on.
        let boundaries = han | !(words << 1 | continuations | words & !word_starts);
        let first_unusual = unusual.trailing_zeros();
        let sure = boundaries & ((1 << first_unusual.min(LAST_BOUNDARY + 1)) - 1);
        let len = (sure | 1).ilog2();

        let pairs = han & han >> 3;
        let alone = han & !(pairs | pairs << 3 | u64::from(starts_in_pair));
        let before_len = (1 << len) - 1;
        Self {
            starts: (pairs | alone | word_starts) & before_len,
            ends: pairs << 5 | alone << 2 | word_ends,
            stopped: stop_words(&lowered, word_starts & letters & before_len, word_ends),
            lowered,
            len: len as usize,
            ends_in_pair: (pairs << 3 | u64::from(starts_in_pair)) >> len & 1 == 1,
            first_unusual: first_unusual as usize,
        }
    }

    /// Emits the tokens of a block that starts at byte `at`, and returns the next position.
    #[inline]
    pub fn emit(&self, at: usize, mut position: u32, mut emit: impl FnMut(Token<'_>)) -> u32 {
        let (mut starts, mut ends) = (self.starts, self.ends);
        while starts != 0 {
            let (start, end) = (
                starts.trailing_zeros() as usize,
                ends.trailing_zeros() as usize + 1,
            );
            if self.stopped >> start & 1 == 0 {
                // SAFETY: a token is whole common Han characters or ASCII bytes of a `str`, and
                // lowering changed only ASCII bytes.
                let term = unsafe { str::from_utf8_unchecked(&self.lowered[start..end]) };
                emit(Token {
                    term,
                    start: at + start,
                    end: at + end,
                    position,
                });
            }
            position += 1;
            starts &= starts - 1;
            ends &= ends.wrapping_sub(1);
        }
        position
    }
}

// A word inside a block is never one that Lucene would cut for its length.
const _: () = assert!(WINDOW < grammar::MAX_TOKEN_UNITS);

#[inline(always)]
fn stop_words(lowered: &[u8; WINDOW], mut starts: u64, ends: u64) -> u64 {
    let mut stopped = 0;
    while starts != 0 {
        let start = starts.trailing_zeros() as usize;
        let len = (ends >> start).trailing_zeros() as usize + 1;
        stopped |= u64::from(filters::is_stop_word(
            utf8::eight_bytes(lowered, start),
            len,
        )) << start;
        starts &= starts - 1;
    }
    stopped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random_text::random_texts;

    #[test]
    fn every_processor_finds_the_same_block() {
        for text in random_texts(2000) {
            for ((at, _), in_pair) in text.char_indices().zip([false, true].into_iter().cycle()) {
                let window = *utf8::window(text.as_bytes(), at, &mut None);
                assert_eq!(
                    Scan(&window, in_pair).run(),
                    Scan(&window, in_pair).run_anywhere(),
                    "{:?}",
                    &text[at..]
                );
            }
        }
    }
}
