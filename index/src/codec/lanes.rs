//! Eight values at a time, in shapes that the compiler turns into vector instructions.

pub(crate) const LANES: usize = 8;

/// The indices of each byte's set bits, lowest first.
static SET_BITS: [[u32; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut byte = 0;
    while byte < table.len() {
        let (mut rest, mut found) = (byte, 0);
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros();
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        byte += 1;
    }
    table
};

/// Writes `first` plus the index of each set bit, with no branch on the bits, and returns how
/// many there are. `out` needs room for eight more values than `bits` has bits.
#[inline(always)]
pub(crate) fn list_set_bits<const BYTES: usize>(
    bits: [u8; BYTES],
    first: u32,
    out: &mut [u32],
) -> usize {
    let (out, mut len) = (&mut out[..LANES * (BYTES + 1)], 0);
    let mut firsts = [first; LANES];
    for byte in bits {
        let (slots, indices) = (&mut out[len..][..LANES], &SET_BITS[usize::from(byte)]);
        for lane in 0..LANES {
            slots[lane] = firsts[lane].wrapping_add(indices[lane]);
            firsts[lane] = firsts[lane].wrapping_add(LANES as u32);
        }
        len += byte.count_ones() as usize;
    }
    len
}

/// Scores that [`lanes_where`] tests at once.
pub(crate) const MASK_LANES: usize = 32;

/// A bit for each value that passes.
#[inline(always)]
pub(crate) fn lanes_where(values: &[f32; MASK_LANES], passes: impl Fn(f32) -> bool) -> u32 {
    let mut flags = [0; MASK_LANES];
    for (flag, &value) in flags.iter_mut().zip(values) {
        *flag = -i8::from(passes(value));
    }
    wide::i8x32::from(flags).to_bitmask()
}

/// A bit for each byte that is `wanted`.
#[inline(always)]
pub(crate) fn bytes_equal(bytes: &[u8; MASK_LANES], wanted: u8) -> u32 {
    let bytes: wide::i8x32 = bytemuck::cast(*bytes);
    bytes
        .simd_eq(bytemuck::cast::<_, wide::i8x32>([wanted; MASK_LANES]))
        .to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_and_its_list_name_the_values_that_pass() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let (values, cutoff) = (std::array::from_fn(|_| random.f32()), random.f32());
            let mask = lanes_where(&values, |value| value >= cutoff);
            let mut indices = [0; MASK_LANES + LANES];
            let len = list_set_bits(mask.to_le_bytes(), 100, &mut indices);
            let passing = (100..).zip(values).filter(|&(_, value)| value >= cutoff);
            assert_eq!(
                indices[..len],
                passing.map(|(at, _)| at).collect::<Vec<_>>()
            );
        }
    }
}
