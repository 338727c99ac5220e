//! Reading valid UTF-8 faster than a character at a time.

/// The `N` bytes from `at` on. Near the end of `bytes` they are copied to `padded`, and zeros follow.
#[inline(always)]
pub(crate) fn window<'a, const N: usize>(
    bytes: &'a [u8],
    at: usize,
    padded: &'a mut Option<[u8; N]>,
) -> &'a [u8; N] {
    let rest = &bytes[at..];
    rest.first_chunk().unwrap_or_else(|| pad(rest, padded))
}

#[cold]
fn pad<'a, const N: usize>(rest: &[u8], padded: &'a mut Option<[u8; N]>) -> &'a [u8; N] {
    let padded = padded.insert([0; N]);
    padded[..rest.len()].copy_from_slice(rest);
    padded
}

/// The bytes from `at` on, first byte lowest.
#[inline(always)]
pub(crate) fn eight_bytes(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*window(bytes, at, &mut None))
}

#[inline(always)]
pub(crate) fn four_bytes(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(*window(bytes, at, &mut None))
}

/// The code point that starts at `at`, if it takes three bytes, as nearly all Han characters do.
#[inline(always)]
pub(crate) fn three_byte_code(bytes: &[u8], at: usize) -> Option<u16> {
    u16::try_from(three_byte_code_or_more(four_bytes(bytes, at))).ok()
}

/// The code point that starts `four_bytes` if it takes three, or else a number above U+FFFF.
#[inline(always)]
pub(crate) fn three_byte_code_or_more(four_bytes: u32) -> u32 {
    ((four_bytes & 0xFF) << 12 | four_bytes >> 2 & 0xFC0 | four_bytes >> 16 & 0x3F) ^ 0xE_0000
}

/// Whether the character at `at` lies in the main Han block.
#[inline(always)]
pub(crate) fn is_common_han(bytes: &[u8], at: usize) -> bool {
    (0xE4B8..=0xE9BF).contains(&u16::from_be_bytes(*window(bytes, at, &mut None)))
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
