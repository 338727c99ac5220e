//! Where does an ASCII word end? The rules of UAX #29 for ASCII, eight bytes at a time.

use crate::utf8::{bytes_between, eight_bytes, leading_flagged};

/// In each byte, the bit that a lower-case letter has and its capital lacks.
pub(crate) const CASE_BITS: u64 = 0x2020_2020_2020_2020;

/// A word of letters, digits and underscores, with punctuation inside as in `don't` and `3.14`.
pub(crate) struct AsciiWord {
    pub end: usize,
    /// The byte that stopped the word: at `end`, or after punctuation there. Unless it is ASCII,
    /// the character that it starts may carry the word on.
    pub stopped_at: usize,
    pub has_letter: bool,
    pub has_upper_case: bool,
    pub has_digit: bool,
}

#[inline]
pub(crate) fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether two adjacent bytes are both letters or both digits.
#[inline]
pub(crate) fn same_run(before: u8, after: u8) -> bool {
    before.is_ascii_alphabetic() && after.is_ascii_alphabetic()
        || before.is_ascii_digit() && after.is_ascii_digit()
}

/// The word at `start`, where [`starts_word`] holds.
#[inline(always)]
pub(crate) fn word(bytes: &[u8], start: usize) -> AsciiWord {
    let (mut end, mut all_letters, mut all_upper_case, mut all_digits) = (start, 0, 0, 0);
    let stopped_at = loop {
        let chunk = eight_bytes(bytes, end);
        let letters = bytes_between(chunk | CASE_BITS, b'a', b'z');
        let digits = bytes_between(chunk, b'0', b'9');
        let len = leading_flagged(letters | digits);
        let inside = u64::MAX.unbounded_shr(64 - 8 * len as u32);
        all_letters |= letters & inside;
        all_upper_case |= letters & inside & !(chunk << 2);
        all_digits |= digits & inside;
        end += len;
        if len == 8 {
            continue;
        }
        let joins: fn(&u8) -> bool = match (chunk >> (8 * len)) as u8 {
            b'_' => {
                end += 1;
                continue;
            }
            b'.' | b'\'' => u8::is_ascii_alphanumeric,
            b':' => u8::is_ascii_alphabetic,
            b',' | b';' => u8::is_ascii_digit,
            _ => break end,
        };
        if !bytes
            .get(end + 1)
            .is_some_and(|after| same_run(bytes[end - 1], *after) && joins(after))
        {
            break end + 1;
        }
        end += 1;
    };
    AsciiWord {
        end,
        stopped_at,
        has_letter: all_letters != 0,
        has_upper_case: all_upper_case != 0,
        has_digit: all_digits != 0,
    }
}
