//! A set of a segment's documents.

/// Grows as it is filled, so an empty set costs nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct DocSet {
    bits: Vec<u8>,
    len: u32,
}

impl DocSet {
    pub fn from_bytes(bits: Vec<u8>) -> Self {
        let len = bits
            .iter()
            .fold(0u32, |len, byte| len.saturating_add(byte.count_ones()));
        Self { bits, len }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bits
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    #[inline]
    pub fn contains(&self, doc: u32) -> bool {
        self.bits
            .get(doc as usize / 8)
            .is_some_and(|byte| byte >> (doc % 8) & 1 == 1)
    }

    /// Returns whether the document is new to the set.
    pub fn insert(&mut self, doc: u32) -> bool {
        let at = doc as usize / 8;
        if at >= self.bits.len() {
            self.bits.resize(at + 1, 0);
        }
        let is_new = !self.contains(doc);
        self.bits[at] |= 1 << (doc % 8);
        self.len += u32::from(is_new);
        is_new
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        (0u32..)
            .zip(&self.bits)
            .filter(|(_, byte)| **byte != 0)
            .flat_map(|(at, &byte)| {
                (0..8)
                    .filter(move |bit| byte >> bit & 1 == 1)
                    .map(move |bit| at * 8 + bit)
            })
    }
}
