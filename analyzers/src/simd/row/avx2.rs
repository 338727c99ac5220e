//! A row in two AVX2 registers.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr};

use wide::bytemuck::cast;

use super::{Row, RowJob};
use crate::utf8::window;

#[inline(always)]
pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<J: RowJob>(job: J) -> J::Output {
    job.run_with(|bytes, at| Halves::at(bytes, at))
}

/// Only `at` makes one from nothing, so a value is proof that the processor has AVX2.
#[derive(Clone, Copy)]
struct Halves([__m256i; 2]);

impl Halves {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn at(bytes: &[u8], at: usize) -> Self {
        Self(cast(*window::<64>(bytes, at, &mut None)))
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self {
        Self(cast([byte; 64]))
    }
}

/// Applies an AVX2 instruction to both halves of two rows.
macro_rules! by_halves {
    ($instruction:ident, $left:expr, $right:expr) => {{
        let (Halves([a, b]), Halves([c, d])) = ($left, $right);
        // SAFETY: a `Halves` exists only where AVX2 does.
        unsafe { Halves([$instruction(a, c), $instruction(b, d)]) }
    }};
}

impl Row for Halves {
    #[inline(always)]
    fn within(self, low: u8, high: u8) -> Self {
        let shifted = by_halves!(_mm256_add_epi8, self, self.splat(0x80_u8.wrapping_sub(low)));
        by_halves!(_mm256_cmpgt_epi8, self.splat(0x81 + (high - low)), shifted)
    }

    #[inline(always)]
    fn is(self, byte: u8) -> Self {
        by_halves!(_mm256_cmpeq_epi8, self, self.splat(byte))
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        let [low, high] = self.0;
        // SAFETY: a `Halves` exists only where AVX2 does.
        cast(unsafe { [_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)] })
    }

    #[inline(always)]
    fn to_ascii_lowercase(self) -> Self {
        self | self.within(b'A', b'Z') & self.splat(0x20)
    }

    #[inline(always)]
    fn to_bytes(self) -> [u8; 64] {
        cast(self.0)
    }
}

impl BitAnd for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        by_halves!(_mm256_and_si256, self, other)
    }
}

impl BitOr for Halves {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        by_halves!(_mm256_or_si256, self, other)
    }
}
