//! Runs of up to 128 integers at one bit width.
//!
//! A full run is four interleaved lanes, which vector instructions pack and unpack; a shorter one
//! is a plain bit stream. Either gives any single value without unpacking the rest.

use super::{Input, Output, u32_at, u64_at};
use crate::error::{Decoded, ensure};
use bitpacking::{BitPacker, BitPacker4x};

pub(crate) const RUN: usize = BitPacker4x::BLOCK_LEN;

#[inline(always)]
pub(crate) fn width_of(values: &[u32]) -> u8 {
    (u32::BITS
        - values
            .iter()
            .fold(0, |all, value| all | value)
            .leading_zeros()) as u8
}

#[inline(always)]
fn packed_bytes(len: usize, width: u8) -> usize {
    (len * usize::from(width)).div_ceil(8)
}

#[inline(always)]
pub(crate) fn pack(values: &[u32], width: u8, out: &mut Output) {
    if width == 0 {
        return;
    }
    let bytes = packed_bytes(values.len(), width);
    let room = out.room(bytes + 8);
    if values.len() == RUN {
        BitPacker4x::new().compress(values, room, width);
    } else {
        let (mut pending, mut bits, mut at) = (0u64, 0usize, 0);
        for &value in values {
            pending |= u64::from(value) << bits;
            bits += usize::from(width);
            room[at..at + 8].copy_from_slice(&pending.to_le_bytes());
            at += bits / 8;
            pending >>= bits & !7;
            bits %= 8;
        }
    }
    out.advance(bytes);
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Packed<'a> {
    /// Starts at the run and goes on past it, so that whole words can be loaded near its end.
    bytes: &'a [u8],
    len: usize,
    width: u8,
}

impl<'a> Packed<'a> {
    #[inline(always)]
    pub fn read(input: &mut Input<'a>, len: usize, width: u8) -> Decoded<Self> {
        ensure(width < 32, "a bit width is too large")?;
        let bytes = input.0;
        input.take(packed_bytes(len, width))?;
        Ok(Self { bytes, len, width })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u32 {
        let width = usize::from(self.width);
        let bits = if self.len == RUN {
            let bit = index / 4 * width;
            let at = bit / 32 * 16 + index % 4 * 4;
            (u64::from(u32_at(self.bytes, at)) | u64::from(u32_at(self.bytes, at + 16)) << 32)
                >> (bit % 32)
        } else {
            u64_at(self.bytes, index * width / 8) >> (index * width % 8)
        };
        (bits & ((1 << width) - 1)) as u32
    }

    #[inline(always)]
    pub fn unpack(&self, values: &mut [u32; RUN]) {
        if self.len == RUN {
            BitPacker4x::new().decompress(self.bytes, values, self.width);
        } else if self.width == 0 {
            values[..self.len].fill(0);
        } else {
            for (index, value) in values[..self.len].iter_mut().enumerate() {
                *value = self.get(index);
            }
        }
    }

    /// Unpacks a rising sequence, stored as how many numbers each one skips.
    #[inline(always)]
    pub fn unpack_rising(&self, before: Option<u32>, values: &mut [u32; RUN]) {
        if self.len == RUN {
            BitPacker4x::new().decompress_strictly_sorted(before, self.bytes, values, self.width);
        } else {
            let mut last = before.unwrap_or(u32::MAX);
            for (index, value) in values[..self.len].iter_mut().enumerate() {
                last = last.wrapping_add(self.get(index)).wrapping_add(1);
                *value = last;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_and_length_reads_back_whole_and_one_by_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for width in 0..32 {
            for len in [1, 2, 7, 64, RUN - 1, RUN] {
                let values: Vec<u32> = (0..len).map(|_| random.u32(..1 << width)).collect();
                let mut out = Output::default();
                pack(&values, width, &mut out);
                let mut input = Input(out.bytes());
                let packed = Packed::read(&mut input, len, width).unwrap();
                assert!(input.is_empty());
                let mut whole = [0; RUN];
                packed.unpack(&mut whole);
                assert_eq!(whole[..len], values);
                assert_eq!(
                    (0..len).map(|at| packed.get(at)).collect::<Vec<_>>(),
                    values
                );
            }
        }
    }
}
