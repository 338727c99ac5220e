//! The bytes of a block as vectors, so that a question is put to all of them at once.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::ops::{BitAnd, BitOr};

use crate::simd::ByteVector;

/// 64 bytes, or 64 answers about them. The methods are those of [`ByteVector`].
pub(crate) trait Row: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn within(self, low: u8, high: u8) -> Self;
    fn is(self, byte: u8) -> Self;
    fn bits(self) -> u64;
    fn to_ascii_lowercase(self) -> Self;
    fn to_bytes(self) -> [u8; 64];
}

/// Work on rows, which is compiled for each kind of row that there is.
pub(crate) trait RowJob: Sized {
    type Output;

    /// `row_at` gives the row at an offset of some bytes. Only what is inlined here gets the
    /// row's instructions.
    fn run_with<R: Row>(self, row_at: impl Fn(&[u8], usize) -> R) -> Self::Output;

    /// With the widest row that this processor has.
    #[inline(always)]
    fn run(self) -> Self::Output {
        #[cfg(target_arch = "x86_64")]
        if avx2::is_available() {
            // SAFETY: the processor has the features.
            return unsafe { avx2::run(self) };
        }
        self.run_anywhere()
    }

    fn run_anywhere(self) -> Self::Output {
        self.run_with(Quarters::at)
    }
}

/// The row for any processor: SSE2 on x86-64, and NEON on Arm.
#[derive(Clone, Copy)]
struct Quarters([ByteVector; 4]);

impl Quarters {
    #[inline(always)]
    fn at(bytes: &[u8], at: usize) -> Self {
        Self::of(|quarter| ByteVector::at(bytes, at + quarter * ByteVector::LEN))
    }

    #[inline(always)]
    fn of(quarter: impl Fn(usize) -> ByteVector) -> Self {
        Self([quarter(0), quarter(1), quarter(2), quarter(3)])
    }
}

impl Row for Quarters {
    #[inline(always)]
    fn within(self, low: u8, high: u8) -> Self {
        Self::of(|at| self.0[at].within(low, high))
    }

    #[inline(always)]
    fn is(self, byte: u8) -> Self {
        Self::of(|at| self.0[at].is(byte))
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        let bits = |at: usize| u64::from(self.0[at].bits()) << (at * ByteVector::LEN);
        bits(0) | bits(1) | bits(2) | bits(3)
    }

    #[inline(always)]
    fn to_ascii_lowercase(self) -> Self {
        Self::of(|at| self.0[at].to_ascii_lowercase())
    }

    #[inline(always)]
    fn to_bytes(self) -> [u8; 64] {
        wide::bytemuck::cast(self.0.map(ByteVector::to_bytes))
    }
}

impl BitAnd for Quarters {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::of(|at| self.0[at] & other.0[at])
    }
}

impl BitOr for Quarters {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::of(|at| self.0[at] | other.0[at])
    }
}
