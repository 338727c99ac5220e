//! Scanning text sixteen bytes at a time, with instructions that every x86-64 and Arm processor has.
//! "Common Han" is the main block, U+4E00 to U+9FFF: three bytes each, and nearly all of any text.

pub(crate) mod row;

use std::ops::{BitAnd, BitOr};

use wide::bytemuck::cast;
use wide::{i8x16, i32x4, u64x2};

use crate::utf8::{eight_bytes, window};

/// Sixteen bytes, or sixteen answers about them.
#[derive(Clone, Copy)]
pub(crate) struct ByteVector(i8x16);

impl ByteVector {
    pub const LEN: usize = 16;

    /// Padded with zeros past the end of `bytes`.
    #[inline(always)]
    pub fn at(bytes: &[u8], at: usize) -> Self {
        Self(cast(*window::<16>(bytes, at, &mut None)))
    }

    /// Which bytes lie in `low..=high`, a range of fewer than 128 values.
    #[inline(always)]
    pub fn within(self, low: u8, high: u8) -> Self {
        let shifted = self.0 + i8x16::splat(0x80_u8.wrapping_sub(low) as i8);
        Self(i8x16::splat((0x81 + (high - low)) as i8).simd_gt(shifted))
    }

    #[inline(always)]
    pub fn is(self, byte: u8) -> Self {
        Self(self.0.simd_eq(i8x16::splat(byte as i8)))
    }

    /// Bit `i` is set if answer `i` is yes, or if byte `i` is not ASCII.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.to_bitmask()
    }

    #[inline(always)]
    pub fn to_ascii_lowercase(self) -> Self {
        self | self.within(b'A', b'Z') & Self(i8x16::splat(0x20))
    }

    #[inline(always)]
    pub fn to_bytes(self) -> [u8; 16] {
        cast(self.0)
    }
}

impl BitAnd for ByteVector {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for ByteVector {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The places of a mask's set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

/// Appends the run of common Han characters from `at` on to `run`, and returns where it ends.
#[inline(always)]
pub(crate) fn read_common_han(bytes: &[u8], mut at: usize, run: &mut Vec<char>) -> usize {
    const STEP: usize = 12;
    loop {
        let mut padded = None;
        let window = window::<{ 3 * STEP + 4 }>(bytes, at, &mut padded);
        run.reserve(STEP);
        let (spare, mut is_han) = (run.spare_capacity_mut().as_mut_ptr().cast::<[i32; 4]>(), 0);
        for group in 0..STEP / 4 {
            // Each lane gets the three bytes of one character, lowest first, and one byte more.
            let halves = |skip: usize| -> u64x2 {
                let half = |at| eight_bytes(window, 12 * group + at);
                u64x2::from([half(0), half(6)]) << (8 * skip as u32)
            };
            let words: i32x4 = cast(
                halves(0) & u64x2::splat(0xFFFF_FFFF) | halves(1) & u64x2::splat(0xFFFF_FFFF << 32),
            );
            // The lead keeps its high bits, so that one comparison also checks the length.
            let tagged = (words & i32x4::splat(0xFF)) << 12
                | words >> 2 & i32x4::splat(0xFC0)
                | words >> 16 & i32x4::splat(0x3F);
            let codes: i32x4 = tagged - i32x4::splat(0xE_0000);
            let in_block =
                codes.simd_gt(i32x4::splat(0x4DFF)) & i32x4::splat(0xA000).simd_gt(codes);
            is_han |= in_block.to_bitmask() << (4 * group);
            // SAFETY: `STEP` characters were reserved, and a `char` has the size and alignment of an `i32`.
            unsafe { spare.add(group).write(codes.to_array()) };
        }
        let count = is_han.trailing_ones() as usize;
        // SAFETY: the first `count` codes were just written and lie in U+4E00..=U+9FFF.
        unsafe { run.set_len(run.len() + count) };
        at += 3 * count;
        if count < STEP {
            return at;
        }
    }
}

/// Asks the processor to start loading `items[at]`, if there is one, so that waits overlap.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    let address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction. It is only a hint, and no address faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above, and it changes no register, flag or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random_text::random_texts;

    #[test]
    fn han_runs_are_those_of_a_plain_scan() {
        let edges = ['\u{4DFF}', '\u{4E00}', '\u{9FFF}', '\u{A000}'];
        let at_every_lane = edges
            .into_iter()
            .flat_map(|c| (0..40).map(move |n| format!("{}{c}字", "字".repeat(n))));
        for text in random_texts(1000).chain(at_every_lane) {
            for (at, _) in text.char_indices().take(20) {
                let plain: Vec<char> = text[at..]
                    .chars()
                    .take_while(|c| ('\u{4E00}'..='\u{9FFF}').contains(c))
                    .collect();
                let mut run = Vec::new();
                assert_eq!(
                    read_common_han(text.as_bytes(), at, &mut run),
                    at + 3 * plain.len()
                );
                assert_eq!(run, plain);
            }
        }
    }
}
