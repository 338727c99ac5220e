//! Reads untrusted bytes: running past the end is damage, never a panic.

use crate::error::{Damage, Decoded};

const CUT_SHORT: Damage = Damage("a record is cut short");

#[derive(Clone, Copy, Default)]
pub(crate) struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn take(&mut self, len: usize) -> Decoded<&'a [u8]> {
        self.0.split_off(..len).ok_or(CUT_SHORT)
    }

    #[inline(always)]
    pub fn rows<const BYTES: usize>(&mut self, count: usize) -> Decoded<&'a [[u8; BYTES]]> {
        Ok(self.take(count.saturating_mul(BYTES))?.as_chunks().0)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        let (head, rest) = self.0.split_first_chunk().ok_or(CUT_SHORT)?;
        self.0 = rest;
        Ok(*head)
    }

    pub fn u32(&mut self) -> Decoded<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Decoded<u64> {
        self.array().map(u64::from_le_bytes)
    }

    #[inline(always)]
    pub fn varint(&mut self) -> Decoded<u64> {
        // Most take one or two bytes, at random: read both without a branch.
        if let [low, high, ..] = *self.0
            && low & high < 0x80
        {
            let is_long = low >> 7;
            self.0 = &self.0[1 + usize::from(is_long)..];
            return Ok(u64::from(low & 0x7f) | u64::from(high * is_long) << 7);
        }
        let (value, rest) = long_varint(*self)?;
        *self = rest;
        Ok(value)
    }

    /// A varint length, then that many bytes.
    #[inline]
    pub fn prefixed(&mut self) -> Decoded<&'a [u8]> {
        let len = self.varint()?;
        self.take(usize::try_from(len).map_err(|_| CUT_SHORT)?)
    }
}

/// By value, so that a caller's input stays in registers.
#[inline]
fn long_varint(mut input: Input<'_>) -> Decoded<(u64, Input<'_>)> {
    let mut value = 0;
    for shift in (0..63).step_by(7) {
        let [byte] = input.array()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok((value, input));
        }
    }
    Err(Damage("a number is too long"))
}

/// The integer at a byte offset, with bytes past the end read as zero.
#[inline(always)]
pub(crate) fn u64_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(padded(bytes, at))
}

/// As [`u64_at`].
#[inline(always)]
pub(crate) fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(padded(bytes, at))
}

#[inline(always)]
fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    match bytes
        .get(at..at.wrapping_add(N))
        .and_then(<[u8]>::first_chunk)
    {
        Some(whole) => *whole,
        None => near_end(bytes, at),
    }
}

#[cold]
#[inline(never)]
fn near_end<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let rest = bytes.get(at..).unwrap_or_default();
    std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0))
}

/// Asks the processor to start loading the first cache lines of the bytes, so that waits overlap.
#[inline(always)]
pub(crate) fn prefetch(bytes: &[u8], lines: usize) {
    #[cfg(target_arch = "x86_64")]
    for byte in bytes.iter().step_by(64).take(lines) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it is only a hint.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(byte).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, lines);
}
