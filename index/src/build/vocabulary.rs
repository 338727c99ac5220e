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

    #[inline]
    pub fn get(&self, number: u32) -> &[u8] {
        let number = number as usize;
        &self.bytes[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }
}

/// The first eight bytes as an integer that sorts as they do.
#[inline]
pub(super) fn prefix(word: &[u8]) -> u64 {
    let len = word.len();
    // Overlapping loads, as a loop over so few bytes would be mispredicted.
    let bytes = match (word.first_chunk(), word.last_chunk()) {
        _ if len >= 8 => u64_at(word, 0),
        (Some(&head), Some(&tail)) => {
            u64::from(u32::from_le_bytes(head))
                | u64::from(u32::from_le_bytes(tail)) << (8 * (len - 4))
        }
        _ if len == 0 => 0,
        _ => [0, len / 2, len - 1]
            .iter()
            .fold(0, |all, &at| all | u64::from(word[at]) << (8 * at)),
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
    prefix: u64,
    len: u32,
    number: u32,
}

impl Vocabulary {
    #[inline]
    pub fn number(&mut self, word: &[u8]) -> u32 {
        let Self {
            words,
            entries,
            hasher,
        } = self;
        let hash = |prefix: u64, word: &[u8]| {
            if word.len() <= 8 {
                hasher.hash_one(prefix)
            } else {
                hasher.hash_one(word)
            }
        };
        let (prefix, len) = (prefix(word), word.len() as u32);
        let own_hash = hash(prefix, word);
        let is_same = |entry: &Entry| {
            entry.prefix == prefix
                && entry.len == len
                && (len <= 8 || words.get(entry.number) == word)
        };
        if let Some(entry) = entries.find(own_hash, is_same) {
            return entry.number;
        }
        let number = words.len() as u32;
        words.bytes.extend_from_slice(word);
        words.ends.push(words.bytes.len());
        entries.insert_unique(
            own_hash,
            Entry {
                prefix,
                len,
                number,
            },
            |entry| hash(entry.prefix, words.get(entry.number)),
        );
        number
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_prefix_is_the_first_eight_bytes_padded_with_zeros() {
        for len in 0..=10 {
            let word = &b"abcdefghij"[..len];
            let padded = std::array::from_fn(|at| word.get(at).copied().unwrap_or(0));
            assert_eq!(super::prefix(word), u64::from_be_bytes(padded));
        }
    }
}
