//! What one character folds to, whatever stands beside it. The build script compiles this file
//! too, and tabulates it.

use unicode_normalization::char::{canonical_combining_class, decompose_canonical};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// The folds that replace a character, in their order. A table is sorted pairs of a character and
/// its replacement, and is empty when its fold is off.
#[derive(Clone, Copy, Default)]
pub struct Steps<'a> {
    pub nfkc: bool,
    pub look_alikes: &'a [(char, char)],
    pub strip_accents: bool,
    pub lowercase: bool,
    pub simplified: &'a [(char, char)],
}

impl Steps<'_> {
    pub fn apply(self, c: char, mut emit: impl FnMut(char)) {
        let mut finish = |c: char| match replacement(self.simplified, c) {
            Some(simplified) => emit(simplified),
            None if !self.lowercase => emit(c),
            // Σ has two lower cases, and a search for one must find the other.
            None if c == 'ς' => emit('σ'),
            None => c.to_lowercase().for_each(&mut emit),
        };
        let mut respell = |c: char| {
            let c = replacement(self.look_alikes, c).unwrap_or(c);
            if self.strip_accents {
                strip_accents(c, &mut finish);
            } else {
                finish(c);
            }
        };
        let alone = std::iter::once(c);
        if !self.nfkc {
            respell(c);
        } else if self.strip_accents && is_spacing_accent(c) {
            alone.nfc().for_each(respell);
        } else {
            alone.nfkc().for_each(respell);
        }
    }
}

fn replacement(table: &[(char, char)], c: char) -> Option<char> {
    let found = table.binary_search_by_key(&c, |pair| pair.0).ok()?;
    Some(table[found].1)
}

fn strip_accents(c: char, mut emit: impl FnMut(char)) {
    // Unicode does not take these letters apart.
    const STROKED: [(char, char); 9] = [
        ('Ø', 'O'),
        ('ø', 'o'),
        ('Đ', 'D'),
        ('đ', 'd'),
        ('Ħ', 'H'),
        ('ħ', 'h'),
        ('ı', 'i'),
        ('Ł', 'L'),
        ('ł', 'l'),
    ];
    let mut emit = |c| emit(replacement(&STROKED, c).unwrap_or(c));
    let mut is_accented = false;
    decompose_canonical(c, |part| is_accented |= is_accent(part));
    if !is_accented {
        return emit(c);
    }
    decompose_canonical(c, |part| {
        if !is_accent(part) {
            emit(part);
        }
    });
}

/// The combining marks of Latin, Greek and Cyrillic, but not the stroke that makes ≠ of =.
pub fn is_accent(c: char) -> bool {
    matches!(c as u32, 0x300..=0x333 | 0x339..=0x34E | 0x350..=0x36F)
}

/// An accent that stands alone, as in (￣▽￣). NFKC makes it a space and a mark, of which stripping
/// would leave nothing to search for.
pub fn is_spacing_accent(c: char) -> bool {
    let is_near = matches!(c as u32, 0xA8..=0x385 | 0x1FBD..=0x203E | 0xFE49..=0xFFE3);
    is_near && {
        let mut parts = std::iter::once(c).nfkd();
        parts.next() == Some(' ') && parts.next().is_some_and(is_accent)
    }
}

/// A sign that NFKC turns into letters, though it is no part of the word before it.
pub fn is_trademark(c: char) -> bool {
    matches!(c, '™' | '℠')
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
    /// Changed by `look_alikes`, `strip_accents` or `lowercase`.
    pub const RESPELT: u32 = 1 << 26;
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
