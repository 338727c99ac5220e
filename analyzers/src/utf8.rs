//! Reading valid UTF-8 faster than a character at a time.

/// The top bit of each byte of a word: where [`bytes_between`] puts its answers.
pub(crate) const HIGH_BITS: u64 = 0x8080_8080_8080_8080;
const ONES: u64 = 0x0101_0101_0101_0101;

/// The code point that starts at `at`, if it takes three bytes, as nearly all Han characters do.
#[inline]
pub(crate) fn three_byte_code(bytes: &[u8], at: usize) -> Option<u16> {
    match bytes.get(at..at + 3) {
        Some(&[a, b, c]) if a & 0xF0 == 0xE0 => {
            Some(u16::from(a) << 12 | u16::from(b & 0x3F) << 6 | u16::from(c & 0x3F))
        }
        _ => None,
    }
}

#[inline]
pub(crate) fn last_char(bytes: &[u8]) -> Option<char> {
    let code = match *bytes {
        [] => return None,
        [.., a @ 0..0x80] => u32::from(a),
        [.., a @ 0xE0..0xF0, b, c] => continued(continued(u32::from(a & 0x0F), b), c),
        [.., a @ 0xC0..0xE0, b] => continued(u32::from(a & 0x1F), b),
        [.., a, b, c, d] => continued(continued(continued(u32::from(a & 0x07), b), c), d),
        _ => return None,
    };
    char::from_u32(code)
}

#[inline]
fn continued(code: u32, byte: u8) -> u32 {
    code << 6 | u32::from(byte & 0x3F)
}

/// The bytes from `at` on, first byte lowest, padded with zeros past the end.
#[inline]
pub(crate) fn eight_bytes(bytes: &[u8], at: usize) -> u64 {
    let rest = &bytes[at..];
    match rest.first_chunk() {
        Some(&chunk) => u64::from_le_bytes(chunk),
        None => rest
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Flags each byte of `word` that lies in `low..=high`, which must be ASCII.
#[inline]
pub(crate) fn bytes_between(word: u64, low: u8, high: u8) -> u64 {
    let seven_bits = word & !HIGH_BITS;
    let from_low = seven_bits + ONES * u64::from(0x80 - low);
    let above_high = seven_bits + ONES * u64::from(0x7F - high);
    from_low & !above_high & !word & HIGH_BITS
}

/// How many bytes are flagged before the first that is not.
#[inline]
pub(crate) fn leading_flagged(flags: u64) -> usize {
    (!flags & HIGH_BITS).trailing_zeros() as usize / 8
}

/// The character at `at`, if it is in the main Han block.
#[inline]
pub(crate) fn common_han(bytes: &[u8], at: usize) -> Option<char> {
    let code = three_byte_code(bytes, at).filter(|code| (0x4E00..=0x9FFF).contains(code))?;
    char::from_u32(u32::from(code))
}
