//! Packing with AVX2. One small loop serves every width, which spares the instruction cache.

use super::{LANES, Packed};
use bytemuck::cast;
use std::arch::x86_64::*;

/// A value that starts at any bit of a byte must fit a 32-bit lane.
const MAX_UNPACKED_WIDTH: usize = 25;
/// Four values must fit 64 bits.
const MAX_PACKED_WIDTH: usize = 16;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline(always)]
    fn detect(is_suited: bool) -> Option<Self> {
        (is_suited && is_x86_feature_detected!("avx2")).then_some(Self(()))
    }

    #[inline(always)]
    pub fn for_packing(len: usize, width: usize) -> Option<Self> {
        Self::detect(len >= LANES && width <= MAX_PACKED_WIDTH)
    }

    #[inline(always)]
    pub fn for_unpacking(width: usize) -> Option<Self> {
        Self::detect(width <= MAX_UNPACKED_WIDTH)
    }

    #[inline(always)]
    pub fn pack(self, eights: &[[u32; LANES]], width: usize, room: &mut [u8]) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { pack(eights, width, room) }
    }

    #[inline(always)]
    pub fn unpack(self, run: &Packed<'_>, eights: &mut [[u32; LANES]]) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { unpack(run, eights) }
    }

    #[inline(always)]
    pub fn unpack_rising(self, run: &Packed<'_>, before: u32, eights: &mut [[u32; LANES]]) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { unpack_rising(run, before, eights) }
    }
}

/// Joins neighbours into twos, those into fours, and the two fours into whole bytes.
#[target_feature(enable = "avx2")]
fn pack(eights: &[[u32; LANES]], width: usize, room: &mut [u8]) {
    let [one, two] = [
        _mm_cvtsi32_si128(width as i32),
        _mm_cvtsi32_si128(2 * width as i32),
    ];
    for (at, &eight) in eights.iter().enumerate() {
        let values: __m256i = cast(eight);
        let evens = _mm256_blend_epi32::<0xaa>(values, _mm256_setzero_si256());
        let twos = _mm256_or_si256(
            evens,
            _mm256_sll_epi64(_mm256_srli_epi64::<32>(values), one),
        );
        let fours = _mm256_or_si256(twos, _mm256_sll_epi64(_mm256_bsrli_epi128::<8>(twos), two));
        let [low, _, high, _]: [u64; 4] = cast(fours);
        let bits = u128::from(low) | u128::from(high) << (4 * width);
        room[at * width..][..16].copy_from_slice(&bits.to_le_bytes());
    }
}

/// For each width, the four bytes that hold each lane's value and how far to shift them. The
/// upper four lanes count from the byte in which the fifth value starts.
static LAYOUTS: [[[u32; LANES]; 2]; MAX_UNPACKED_WIDTH + 1] = {
    let mut layouts = [[[0; LANES]; 2]; MAX_UNPACKED_WIDTH + 1];
    let mut at = 0;
    while at < layouts.len() * LANES {
        let (width, lane) = (at / LANES, at % LANES);
        let bit = (lane * width - lane / 4 * (width / 2) * 8) as u32;
        layouts[width][0][lane] = 0x0302_0100 + 0x0101_0101 * (bit / 8);
        layouts[width][1][lane] = bit % 8;
        at += 1;
    }
    layouts
};

#[target_feature(enable = "avx2")]
#[inline]
fn unpack_with(
    run: &Packed<'_>,
    eights: &mut [[u32; LANES]],
    mut finish: impl FnMut(__m256i) -> __m256i,
) {
    let Packed { mut bytes, width } = *run;
    let [order, shifts]: [__m256i; 2] = cast(LAYOUTS[width]);
    let mask = _mm256_set1_epi32((1 << width) - 1);
    for eight in eights {
        // The slack after a run makes this hold for all of its values.
        let Some(window) = bytes.first_chunk::<32>() else {
            return;
        };
        let half = |at: usize| -> __m128i { bytemuck::pod_read_unaligned(&window[at..at + 16]) };
        let lanes = _mm256_shuffle_epi8(_mm256_set_m128i(half(width / 2), half(0)), order);
        *eight = cast(finish(_mm256_and_si256(
            _mm256_srlv_epi32(lanes, shifts),
            mask,
        )));
        bytes = &bytes[width..];
    }
}

#[target_feature(enable = "avx2")]
#[inline(never)]
fn unpack(run: &Packed<'_>, eights: &mut [[u32; LANES]]) {
    unpack_with(run, eights, |values| values);
}

#[target_feature(enable = "avx2")]
#[inline(never)]
fn unpack_rising(run: &Packed<'_>, before: u32, eights: &mut [[u32; LANES]]) {
    let mut bases = _mm256_add_epi32(
        _mm256_set1_epi32(before as i32),
        cast([1, 2, 3, 4, 5, 6, 7, 8]),
    );
    unpack_with(run, eights, |skipped| {
        let twos = _mm256_add_epi32(skipped, _mm256_bslli_epi128::<4>(skipped));
        let fours = _mm256_add_epi32(twos, _mm256_bslli_epi128::<8>(twos));
        let totals = _mm256_shuffle_epi32::<0xff>(fours);
        let sums = _mm256_add_epi32(fours, _mm256_permute2x128_si256::<0x08>(totals, totals));
        let values = _mm256_add_epi32(sums, bases);
        let total = _mm256_permutevar8x32_epi32(sums, _mm256_set1_epi32(7));
        bases = _mm256_add_epi32(bases, _mm256_add_epi32(total, _mm256_set1_epi32(8)));
        values
    });
}
