//! Which punctuation might a block of stored text hold?
//!
//! No term stands for punctuation, so a search for `？！` would read every block. Each block has a
//! small Bloom filter of the symbols in its folded text, and of each two that stand side by side.

use crate::codec::u64_at;
use crate::codec::windows::{Window, for_each_window};
use crate::mask::set_bits;

const WORDS: usize = 16;

/// The length in bytes of a symbol that starts with each byte, or 0. A symbol is ASCII punctuation,
/// or any other character outside U+4000 to U+DFFF, where the common Han and Hangul are.
static LENGTHS: [u8; 256] = {
    let (mut lengths, mut byte) = ([0; 256], 0);
    while byte < lengths.len() {
        lengths[byte] = match byte as u8 {
            ascii if ascii.is_ascii_punctuation() => 1,
            0xc0..=0xdf => 2,
            0xe0..=0xe3 | 0xee..=0xef => 3,
            0xf0.. => 4,
            _ => 0,
        };
        byte += 1;
    }
    lengths
};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Symbols([u64; WORDS]);

impl Symbols {
    pub(super) const BYTES: usize = 8 * WORDS;
    /// Of a text that nobody has looked at.
    pub const ANY: Self = Self([u64::MAX; WORDS]);

    /// None if the text has no symbol.
    pub fn of(folded: &str) -> Option<Self> {
        let mut symbols = Self::default();
        symbols.add(folded);
        (symbols != Self::default()).then_some(symbols)
    }

    pub fn add(&mut self, folded: &str) {
        add(self, folded.as_bytes());
    }

    pub fn unite(&mut self, other: &Self) {
        (self.0.iter_mut().zip(other.0)).for_each(|(own, other)| *own |= other);
    }

    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        let missing = self.0.iter().zip(other.0).map(|(own, other)| other & !own);
        missing.fold(0, |all, bits| all | bits) == 0
    }

    #[inline]
    pub(super) fn decode(row: &[u8]) -> Self {
        Self(std::array::from_fn(|word| u64_at(row, 8 * word)))
    }

    pub(super) fn encode(&self) -> [[u8; 8]; WORDS] {
        self.0.map(u64::to_le_bytes)
    }

    /// Adds the symbol that `ahead` starts with, and that with the next if it is one too.
    #[inline(always)]
    fn add_first(&mut self, ahead: u64) {
        let bits_of = |bytes: u64| 8 * u32::from(LENGTHS[usize::from(bytes as u8)]);
        let first = bits_of(ahead);
        for bits in [first, first + bits_of(ahead >> first)] {
            let key = ahead & u64::MAX.wrapping_shr(64 - bits);
            let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            self.0[(hash >> 60) as usize] |= 1 << (hash >> 54 & 63) | 1 << (hash >> 48 & 63);
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn add(symbols: &mut Symbols, text: &[u8]) {
    for_each_window(
        text,
        #[inline(always)]
        |window| {
            for at in set_bits(starts(&window)) {
                symbols.add_first(window.word_at(at as usize));
            }
        },
    );
}

/// A bit for each byte that has one of the [`LENGTHS`].
#[inline(always)]
fn starts(window: &Window<'_>) -> u64 {
    let letters = window.within(b'A', b'Z') | window.within(b'a', b'z');
    let others = letters | window.within(b'0', b'9') | window.within(0xe4, 0xed);
    (window.within(b'!', b'~') | window.within(0xc0, 0xff)) & !others
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_test_and_the_table_agree_on_every_byte() {
        for byte in 0..=u8::MAX {
            let is_start = LENGTHS[usize::from(byte)] > 0;
            for_each_window(&[byte], |window| {
                assert_eq!(starts(&window) == 1, is_start, "{byte:#x}")
            });
        }
    }

    #[test]
    fn a_text_covers_each_of_its_parts_and_few_others() {
        let alphabet: Vec<char> = "的了ab1 ,.!?。、《》§—😀".chars().collect();
        let mut random = fastrand::Rng::with_seed(5);
        let (mut absent, mut mistaken) = (0, 0);
        for len in 1..200 {
            let mut draw = |len| -> Vec<char> {
                (0..len)
                    .filter_map(|_| random.choice(&alphabet).copied())
                    .collect()
            };
            let (text, other) = (draw(len), String::from_iter(draw(6)));
            let whole = Symbols::of(&String::from_iter(&text)).unwrap_or_default();
            for part in (1..=3).flat_map(|len| text.windows(len)) {
                let part = Symbols::of(&String::from_iter(part));
                assert!(part.is_none_or(|part| whole.covers(&part)));
            }
            absent += 1;
            mistaken += usize::from(
                Symbols::of(&format!("※{other}")).is_some_and(|own| whole.covers(&own)),
            );
        }
        assert!(mistaken * 20 < absent, "{mistaken} of {absent}");
    }
}
