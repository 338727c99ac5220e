//! A set of integers as a bitmap that also tells how many members come before each one.

use super::{Output, u32_at, u64_at};
use std::hint::select_unpredictable;

/// The bits of 64 integers, then how many bits are set before them.
pub(crate) const ROW_BYTES: usize = 12;
pub(crate) type Row = [u8; ROW_BYTES];

/// The ordinal of an integer that is no member.
pub(crate) const ABSENT: u32 = u32::MAX;

/// `members` rise, and are below `end`.
#[inline(always)]
pub(crate) fn encode(members: &[u32], end: u32, out: &mut Output) {
    let bytes = end.div_ceil(64) as usize * ROW_BYTES;
    let rows = out.room(bytes);
    rows.fill(0);
    let rows = rows.as_chunks_mut::<ROW_BYTES>().0;
    let (mut last_row, mut bits) = (0, 0u64);
    for &member in members {
        let row = member as usize / 64;
        bits = if row == last_row { bits } else { 0 } | 1 << (member % 64);
        rows[row][..8].copy_from_slice(&bits.to_le_bytes());
        last_row = row;
    }
    let mut before = 0u32;
    for row in rows {
        row[8..].copy_from_slice(&before.to_le_bytes());
        before += u64_at(row, 0).count_ones();
    }
    out.advance(bytes);
}

/// How many members come before this one, given its row; [`ABSENT`] if it is none.
#[inline(always)]
pub(crate) fn ordinal(row: &[u8], value: u32) -> u32 {
    // The value's bit goes to the top, with those before it below.
    let bits = u64_at(row, 0) << (63 - value % 64);
    let ordinal = u32_at(row, 8).wrapping_add(bits.count_ones());
    select_unpredictable(bits >> 63 == 1, ordinal.wrapping_sub(1), ABSENT)
}
