//! Packing for any processor and width.

use super::{LANES, Packed};

#[inline(always)]
pub(super) fn pack(values: &[u32], width: usize, room: &mut [u8]) {
    let (mut pending, mut bits, mut at) = (0u64, 0, 0);
    for &value in values {
        pending |= u64::from(value) << bits;
        bits += width;
        room[at..at + 8].copy_from_slice(&pending.to_le_bytes());
        at += bits / 8;
        pending >>= bits & !7;
        bits %= 8;
    }
}

#[inline(never)]
pub(super) fn unpack(run: &Packed<'_>, eights: &mut [[u32; LANES]]) {
    for (index, value) in eights.as_flattened_mut().iter_mut().enumerate() {
        *value = run.get(index);
    }
}

#[inline(never)]
pub(super) fn unpack_rising(run: &Packed<'_>, mut last: u32, eights: &mut [[u32; LANES]]) {
    for (index, value) in eights.as_flattened_mut().iter_mut().enumerate() {
        last = last.wrapping_add(run.get(index) + 1);
        *value = last;
    }
}
