//! What one character folds to, whatever stands beside it. The build script compiles this file
//! too, and tabulates it.

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The folds that replace a character.
#[derive(Clone, Copy)]
pub struct Steps<'a> {
    pub nfkc: bool,
    pub lowercase: bool,
    /// Sorted pairs of a traditional character and its simplified form; empty when the fold is off.
    pub simplified: &'a [(char, char)],
}

impl Steps<'_> {
    pub fn apply(self, c: char, mut emit: impl FnMut(char)) {
        let mut finish = |c: char| match self.simplified.binary_search_by_key(&c, |pair| pair.0) {
            Ok(found) => emit(self.simplified[found].1),
            Err(_) if !self.lowercase => emit(c),
            // Σ has two lower cases, and a search for one must find the other.
            Err(_) if c == 'ς' => emit('σ'),
            Err(_) => c.to_lowercase().for_each(&mut emit),
        };
        if self.nfkc {
            std::iter::once(c).nfkc().for_each(finish);
        } else {
            finish(c);
        }
    }
}

/// Zero-width characters, direction marks, the soft hyphen and variation selectors.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c as u32,
        0xAD | 0x34F
            | 0x61C
            | 0x180B..=0x180F
            | 0x200B..=0x200F
            | 0x202A..=0x202E
            | 0x2060..=0x206F
            | 0xFE00..=0xFE0F
            | 0xFEFF
            | 0xE0100..=0xE01EF
    )
}

/// Whether normalisation may merge `c` with the character before it, or reorder the two.
pub fn is_combining(c: char) -> bool {
    canonical_combining_class(c) != 0 || is_nfc_quick(std::iter::once(c)) == IsNormalized::Maybe
}

/// Whole blocks count, so that characters added to Unicode later are Han already.
#[inline]
pub fn is_han(c: char) -> bool {
    matches!(c as u32, 0x4E00..=0x9FFF)
        || matches!(
            c as u32,
            0x2E80..=0x2FDF
                | 0x3005..=0x3007
                | 0x3021..=0x3029
                | 0x3038..=0x303B
                | 0x3400..=0x4DBF
                | 0xF900..=0xFAFF
                | 0x20000..=0x3FFFF
        )
}

/// A character's row in the fold table: three bytes of folded UTF-8, six flags, and the length.
#[derive(Clone, Copy)]
pub struct Entry(pub u32);

impl Entry {
    /// The table cannot answer: the fold is longer than the character or depends on its neighbours.
    pub const IRREGULAR: u32 = 1 << 24;
    pub const NFKC: u32 = 1 << 25;
    pub const LOWERCASE: u32 = 1 << 26;
    pub const SIMPLIFY: u32 = 1 << 27;
    /// The fold is not one character of the same length, so offsets shift.
    pub const RESHAPED: u32 = 1 << 28;
    pub const STARTS_WITH_HAN: u32 = 1 << 29;
    pub const LEN_SHIFT: u32 = 30;

    #[inline]
    pub fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    #[inline]
    pub fn folded_len(self) -> usize {
        (self.0 >> Self::LEN_SHIFT) as usize
    }
}
