//! Where does an ASCII word end? The rules of UAX #29 for ASCII, sixteen bytes at a time.

use crate::simd::ByteVector;

/// A word of letters, digits and underscores, with punctuation inside as in `don't` and `3.14`.
pub(crate) struct AsciiWord {
    pub end: usize,
    /// The byte that stopped the word: at `end`, or after punctuation there. Unless it is ASCII,
    /// the character that it starts may carry the word on.
    pub stopped_at: usize,
    pub has_letter: bool,
    pub has_upper_case: bool,
    pub has_digit: bool,
    pub has_punctuation: bool,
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
    let mut all_punctuation = 0;
    let stopped_at = loop {
        let chunk = ByteVector::at(bytes, end);
        let (upper_case, digits) = (
            chunk.within(b'A', b'Z').bits(),
            chunk.within(b'0', b'9').bits(),
        );
        let letters = upper_case | chunk.within(b'a', b'z').bits();
        let belong = letters | digits | chunk.is(b'_').bits();
        let inside = belong & !(belong + 1);
        all_letters |= letters & inside;
        all_upper_case |= upper_case & inside;
        all_digits |= digits & inside;
        all_punctuation |= inside & !(letters | digits);
        let len = belong.trailing_ones() as usize;
        end += len;
        if len == ByteVector::LEN {
            continue;
        }
        let Some(&between @ (b'.' | b'\'' | b':' | b',' | b';')) = bytes.get(end) else {
            break end;
        };
        if !bytes
            .get(end + 1)
            .is_some_and(|&after| joins(bytes[end - 1], between, after))
        {
            break end + 1;
        }
        all_punctuation = 1;
        end += 1;
    };
    AsciiWord {
        end,
        stopped_at,
        has_letter: all_letters != 0,
        has_upper_case: all_upper_case != 0,
        has_digit: all_digits != 0,
        has_punctuation: all_punctuation != 0,
    }
}

#[inline]
fn joins(before: u8, between: u8, after: u8) -> bool {
    same_run(before, after)
        && match between {
            b':' => after.is_ascii_alphabetic(),
            b',' | b';' => after.is_ascii_digit(),
            _ => true,
        }
}
