//! Runs of up to 128 integers at one bit width, as a plain bit stream.
//!
//! Eight values fill whole bytes, so vector instructions pack and unpack eight at a time, and any
//! single value is one load. Most runs are short and most reads want one value, which the
//! interleaved blocks of general packing libraries serve badly.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod plain;

use super::lanes::LANES;
use super::{Input, Output, prefetch, u64_at};
use crate::error::{Decoded, ensure};

pub(crate) const RUN: usize = 128;
/// Bytes that a reader must have after a run, so that whole vectors can be loaded near its end.
pub(crate) const SLACK: usize = 32;

#[inline(always)]
pub(crate) fn width_of(values: &[u32]) -> u8 {
    (u32::BITS
        - values
            .iter()
            .fold(0, |all, value| all | value)
            .leading_zeros()) as u8
}

#[inline(always)]
fn packed_bytes(len: usize, width: usize) -> usize {
    (len * width).div_ceil(8)
}

#[inline(always)]
pub(crate) fn pack(values: &[u32], width: u8, out: &mut Output) {
    let width = usize::from(width);
    let bytes = packed_bytes(values.len(), width);
    write(values, width, out.room(bytes + SLACK));
    out.advance(bytes);
}

#[inline(always)]
fn write(values: &[u32], width: usize, room: &mut [u8]) {
    #[cfg(target_arch = "x86_64")]
    let (values, room) = match avx2::Avx2::for_packing(values.len(), width) {
        Some(avx2) => {
            let (eights, rest) = values.as_chunks();
            avx2.pack(eights, width, room);
            (rest, &mut room[eights.len() * width..])
        }
        None => (values, room),
    };
    plain::pack(values, width, room);
}

/// Up to a [`RUN`] of values to pack, filled up with zeros to whole eights. Most runs fit in one,
/// and then no branch depends on their length or width.
pub(crate) struct Staged {
    eights: [[u32; LANES]; RUN / LANES],
    len: usize,
    pub width: u8,
}

impl Default for Staged {
    fn default() -> Self {
        Self {
            eights: [[0; LANES]; RUN / LANES],
            len: 0,
            width: 0,
        }
    }
}

impl Staged {
    /// Takes `len` values, given the eight from each multiple of eight. Extra ones are ignored.
    #[inline(always)]
    pub fn fill(&mut self, len: usize, eight_at: impl Fn(usize) -> [u32; LANES]) {
        let mut any_bits = [0; LANES];
        for (at, eight) in self.eights[..len.div_ceil(LANES)].iter_mut().enumerate() {
            let (values, left) = (eight_at(at * LANES), (len - at * LANES) as i32);
            for lane in 0..LANES {
                eight[lane] = values[lane] & u32::from((lane as i32) < left).wrapping_neg();
                any_bits[lane] |= eight[lane];
            }
        }
        (self.len, self.width) = (len, width_of(&any_bits));
    }

    #[inline(always)]
    pub fn pack(&self, out: &mut Output) {
        let (eights, width) = (&self.eights[..self.len.div_ceil(LANES)], self.width.into());
        write(
            eights.as_flattened(),
            width,
            out.room(eights.len() * width + SLACK),
        );
        out.advance(packed_bytes(self.len, width));
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Packed<'a> {
    /// Starts at the run and goes on for at least [`SLACK`] bytes past it.
    bytes: &'a [u8],
    width: usize,
}

impl<'a> Packed<'a> {
    /// The input ends in [`SLACK`] bytes that are no part of any run.
    #[inline(always)]
    pub fn read(input: &mut Input<'a>, len: usize, width: u8) -> Decoded<Self> {
        let (bytes, width) = (input.0, usize::from(width));
        let own = packed_bytes(len, width);
        ensure(
            width < 32 && own + SLACK <= bytes.len(),
            "packed numbers overrun their list",
        )?;
        input.0 = &bytes[own..];
        Ok(Self { bytes, width })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u32 {
        let bit = index * self.width;
        (u64_at(self.bytes, bit / 8) >> (bit % 8) & !(u64::MAX << self.width)) as u32
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let rest = self.bytes.get(index * self.width / 8..);
        prefetch(rest.unwrap_or_default(), 1);
    }

    /// The run after this full one and a byte with its own width. Past the end it reads as zeros.
    #[inline]
    pub fn following(&self) -> Self {
        match self.bytes.get(packed_bytes(RUN, self.width)..) {
            Some([width, bytes @ ..]) if *width < 32 => Self {
                bytes,
                width: usize::from(*width),
            },
            _ => Self::default(),
        }
    }

    /// Unpacks the first `len` values, and fills up their last eight with no meaning.
    #[inline(always)]
    pub fn unpack(&self, len: usize, values: &mut [u32; RUN]) {
        let eights = &mut values.as_chunks_mut().0[..len.div_ceil(LANES)];
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::for_unpacking(self.width) {
            return avx2.unpack(self, eights);
        }
        plain::unpack(self, eights);
    }

    /// As [`unpack`](Self::unpack), for a rising sequence stored as how many numbers each one skips.
    #[inline(always)]
    pub fn unpack_rising(&self, len: usize, before: Option<u32>, values: &mut [u32; RUN]) {
        let eights = &mut values.as_chunks_mut().0[..len.div_ceil(LANES)];
        let before = before.unwrap_or(u32::MAX);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::for_unpacking(self.width) {
            return avx2.unpack_rising(self, before, eights);
        }
        plain::unpack_rising(self, before, eights);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_and_length_is_packed_and_read_as_the_plain_code_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for (width, len) in (0..32).flat_map(|width| (1..=RUN).map(move |len| (width, len))) {
            let values: Vec<u32> = (0..len).map(|_| random.u32(..1 << width)).collect();
            let mut out = Output::default();
            pack(&values, width, &mut out);
            let mut plainly = vec![0; out.len() + SLACK];
            plain::pack(&values, width.into(), &mut plainly);
            assert_eq!(out.bytes(), &plainly[..out.len()]);

            let (mut staged, mut by_eights) = (Staged::default(), Output::default());
            let or_extra = |at| values.get(at).copied().unwrap_or(u32::MAX);
            staged.fill(len, |at| std::array::from_fn(|lane| or_extra(at + lane)));
            assert_eq!(staged.width, width_of(&values));
            staged.width = width;
            staged.pack(&mut by_eights);
            assert_eq!(by_eights.bytes(), out.bytes());

            out.put(&[0xff; SLACK]);
            let mut input = Input(out.bytes());
            let packed = Packed::read(&mut input, len, width).unwrap();
            assert_eq!(input.0.len(), SLACK);
            assert!(Packed::read(&mut Input(&out.bytes()[1..]), len, width).is_err());
            assert!((0..len).map(|at| packed.get(at)).eq(values.iter().copied()));

            let (mut fast, mut slow) = ([0; RUN], [0; RUN]);
            packed.unpack(len, &mut fast);
            plain::unpack(&packed, slow.as_chunks_mut().0);
            assert_eq!([&fast[..len], &slow[..len]], [&values; 2]);

            let rising = values.iter().scan(70u32, |last, skipped| {
                *last = last.wrapping_add(skipped + 1);
                Some(*last)
            });
            packed.unpack_rising(len, Some(70), &mut fast);
            plain::unpack_rising(&packed, 70, slow.as_chunks_mut().0);
            assert_eq!([&fast[..len], &slow[..len]], [&Vec::from_iter(rising); 2]);
        }
    }
}
