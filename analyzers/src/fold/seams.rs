//! Where did folding hide a boundary inside a word? Lower case hides the humps of `setTimeout`, and
//! NFKC glues the sign to `iPhone™`.

use crate::simd::ByteVector;

/// A place in folded text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seam {
    pub at: usize,
    /// Whether a part of a camel-case name starts here, rather than another word.
    pub is_hump: bool,
}

/// Notes the humps among `len` bytes of ASCII, which `chunk` holds from `read` on and which are
/// folded to `written`.
#[inline(always)]
pub(super) fn find_humps(
    bytes: &[u8],
    (read, written, len): (usize, usize, usize),
    chunk: ByteVector,
    seams: &mut Vec<Seam>,
) {
    let upper = chunk.within(b'A', b'Z').bits();
    let lower = chunk.within(b'a', b'z').bits();
    let after_letter = (bytes.get(read.wrapping_sub(1))).is_some_and(u8::is_ascii_alphabetic);
    let likely = upper & (lower << 1 | upper << 1 & lower >> 1 | u32::from(after_letter));
    if likely != 0 {
        confirm(bytes, read, written, likely & ((1 << len) - 1), seams);
    }
}

#[cold]
fn confirm(bytes: &[u8], read: usize, written: usize, mut likely: u32, seams: &mut Vec<Seam>) {
    while likely != 0 {
        let offset = likely.trailing_zeros() as usize;
        likely &= likely - 1;
        // After capitals a word needs two more letters: `HTTPServer`, but not `URLs` or `IPv6`.
        if let [b'a'..=b'z', ..] | [b'A'..=b'Z', _, b'a'..=b'z', b'a'..=b'z', ..] =
            bytes[read + offset - 1..]
        {
            seams.push(Seam {
                at: written + offset,
                is_hump: true,
            });
        }
    }
}
