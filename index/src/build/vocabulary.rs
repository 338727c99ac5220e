//! Numbers the terms of one chunk that are not grams.

use crate::codec::u64_at;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// The words, in order of first appearance.
#[derive(Default, Clone)]
pub(super) struct Words {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Words {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn memory(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..])
    }

    #[inline(never)]
    fn holds(&self, number: u32, word: &[u8]) -> bool {
        self.get(number) == word
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u8] {
        let number = number as usize;
        &self.bytes[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }
}

/// Enough for five Han characters, and for nearly every English word.
pub(super) const PREFIX_BYTES: usize = size_of::<u128>();

/// The first [`PREFIX_BYTES`] as an integer that sorts as they do.
#[inline(always)]
pub(super) fn prefix(word: &[u8]) -> u128 {
    let len = word.len();
    // Overlapping loads, as a loop over so few bytes would be mispredicted.
    let bytes = match (word.first_chunk(), word.last_chunk()) {
        _ if len >= 8 => {
            let tail = len.min(PREFIX_BYTES) - 8;
            u128::from(u64_at(word, 0)) | u128::from(u64_at(word, tail)) << (8 * tail)
        }
        (Some(&head), Some(&tail)) => (u64::from(u32::from_le_bytes(head))
            | u64::from(u32::from_le_bytes(tail)) << (8 * (len - 4)))
            .into(),
        _ if len == 0 => 0,
        _ => [0, len / 2, len - 1]
            .iter()
            .fold(0, |all, &at| all | u64::from(word[at]) << (8 * at))
            .into(),
    };
    bytes.swap_bytes()
}

#[derive(Default)]
pub(super) struct Vocabulary {
    pub words: Words,
    entries: HashTable<Entry>,
    hasher: foldhash::fast::RandomState,
}

/// Most words are short, and these settle them without a look at `words`.
struct Entry {
    /// As bytes, which need no padding.
    prefix: [u8; PREFIX_BYTES],
    len: u32,
    number: u32,
}

impl Vocabulary {
    #[inline(always)]
    pub fn number(&mut self, word: &[u8]) -> u32 {
        let (prefix, len) = (prefix(word), word.len() as u32);
        let hash = hash(&self.hasher, prefix, word);
        let found = self.entries.find(
            hash,
            #[inline(always)]
            |entry| {
                (u128::from_ne_bytes(entry.prefix) == prefix) & (entry.len == len)
                    && (word.len() <= PREFIX_BYTES || self.words.holds(entry.number, word))
            },
        );
        match found {
            Some(entry) => entry.number,
            None => self.insert(word, prefix, hash),
        }
    }

    fn insert(&mut self, word: &[u8], prefix: u128, own_hash: u64) -> u32 {
        let (words, hasher) = (&mut self.words, &self.hasher);
        let entry = Entry {
            prefix: prefix.to_ne_bytes(),
            len: word.len() as u32,
            number: words.len() as u32,
        };
        words.bytes.extend_from_slice(word);
        words.ends.push(words.bytes.len());
        let rehash = |entry: &Entry| {
            hash(
                hasher,
                u128::from_ne_bytes(entry.prefix),
                words.get(entry.number),
            )
        };
        self.entries
            .insert_unique(own_hash, entry, rehash)
            .get()
            .number
    }

    /// Hands over the words and starts again, keeping the table's memory.
    pub fn take(&mut self) -> Words {
        self.entries.clear();
        let words = self.words.clone();
        self.words.bytes.clear();
        self.words.ends.clear();
        words
    }
}

#[inline(always)]
fn hash(hasher: &impl BuildHasher, prefix: u128, word: &[u8]) -> u64 {
    match word.len() <= PREFIX_BYTES {
        true => hasher.hash_one(prefix),
        false => hasher.hash_one(word),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_prefix_is_the_first_sixteen_bytes_padded_with_zeros() {
        for len in 0..=18 {
            let word = &b"abcdefghijklmnopqr"[..len];
            let padded = std::array::from_fn(|at| word.get(at).copied().unwrap_or(0));
            assert_eq!(super::prefix(word), u128::from_be_bytes(padded));
        }
    }
}
