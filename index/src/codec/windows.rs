//! Text 64 bytes at a time, with a bit for each byte that is of interest.

use super::lanes::MASK_LANES;
use super::u64_at;
use wide::u8x32;

pub(crate) const WINDOW: usize = 2 * MASK_LANES;

/// The bytes, and eight more, so that a word can be loaded at each. Past the end they are zeros.
pub(crate) struct Window<'a> {
    bytes: &'a [u8; WINDOW + 8],
    /// How many of them are the text's, up to [`WINDOW`].
    pub len: usize,
}

#[inline(always)]
pub(crate) fn for_each_window(mut text: &[u8], mut visit: impl FnMut(Window<'_>)) {
    let mut padded = [0; WINDOW + 8];
    while !text.is_empty() {
        let bytes = text.first_chunk().unwrap_or_else(|| {
            padded.fill(0);
            padded[..text.len()].copy_from_slice(text);
            &padded
        });
        let len = text.len().min(WINDOW);
        visit(Window { bytes, len });
        text = &text[len..];
    }
}

impl Window<'_> {
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..WINDOW]
    }

    /// A bit for each byte of the text.
    #[inline(always)]
    pub fn all(&self) -> u64 {
        u64::MAX >> (WINDOW - self.len)
    }

    /// A bit for each byte from `low` to `high`.
    #[inline(always)]
    pub fn within(&self, low: u8, high: u8) -> u64 {
        let half = |number: usize| {
            let above = u8x32::from(self.bytes.as_chunks().0[number]) - u8x32::splat(low);
            let is_within = above.min(u8x32::splat(high - low)).simd_eq(above);
            u64::from(is_within.to_bitmask())
        };
        half(0) | half(1) << MASK_LANES
    }

    /// The eight bytes from one on, as a little-endian word.
    #[inline(always)]
    pub fn word_at(&self, at: usize) -> u64 {
        u64_at(self.bytes, at % WINDOW)
    }

    /// Something of the three bytes from each on. In vectors, doing this for all costs less than
    /// for the few that need it.
    #[inline(always)]
    pub fn map(&self, of: impl Fn([u8; 3]) -> u16) -> [u16; WINDOW] {
        let mut values = [0; WINDOW];
        for (at, value) in values.iter_mut().enumerate() {
            *value = of([self.bytes[at], self.bytes[at + 1], self.bytes[at + 2]]);
        }
        values
    }
}
