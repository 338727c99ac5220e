//! A byte buffer for millions of tiny writes.

/// Unlike a `Vec` it keeps initialised room past its end, so a writer can store whole machine
/// words there and then claim only the bytes that count.
#[derive(Default)]
pub(crate) struct Output {
    buffer: Vec<u8>,
    len: usize,
}

impl Output {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.buffer.len()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// `len` bytes of scratch space after the end.
    #[inline]
    pub fn room(&mut self, len: usize) -> &mut [u8] {
        if self.buffer.len() < self.len + len {
            self.grow(len);
        }
        &mut self.buffer[self.len..self.len + len]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.buffer
            .resize(self.len + len + self.len.min(1 << 16) + 64, 0);
    }

    /// Keeps the first `len` bytes of the last [`room`](Self::room).
    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.len += len;
    }

    #[inline]
    pub fn put(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    pub fn overwrite(&mut self, at: usize, bytes: &[u8]) {
        self.buffer[at..at + bytes.len()].copy_from_slice(bytes);
    }

    #[inline(always)]
    pub fn varint(&mut self, mut value: u64) {
        if value < 1 << 28 {
            // Lengths are unpredictable, so spread the bits without a branch.
            let spread = value & 0x7f
                | (value & 0x3f80) << 1
                | (value & 0x1f_c000) << 2
                | (value & 0xfe0_0000) << 3;
            let last = (spread | 1).ilog2() / 8;
            let more = 0x80_8080 & ((1 << (8 * last)) - 1);
            self.room(8).copy_from_slice(&(spread | more).to_le_bytes());
            return self.advance(last as usize + 1);
        }
        while value >= 0x80 {
            self.put(&[value as u8 | 0x80]);
            value >>= 7;
        }
        self.put(&[value as u8]);
    }

    pub fn prefixed(&mut self, bytes: &[u8]) {
        self.varint(bytes.len() as u64);
        self.put(bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::Input;

    #[test]
    fn varints_are_shortest_leb128_at_every_width() {
        for bits in 0..62 {
            for value in [(1u64 << bits) - 1, 1 << bits] {
                let mut out = Output::default();
                out.varint(value);
                assert_eq!(out.len() as u32, (value | 1).ilog2() / 7 + 1);
                assert_eq!(Input(out.bytes()).varint(), Ok(value));
            }
        }
    }
}
