//! A hash table from keys to counts, with no allocation for each key.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// What is known of a key. All of it adds up, in any order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub count: u64,
    pub documents: u64,
    /// The sum over documents of √(count × size), in fixed point so that it has no order either.
    roots: u64,
}

impl Counts {
    const ONE: f64 = (1 << 24) as f64;

    /// For `count` occurrences in one document of `size` tokens.
    pub fn of_document(count: u64, size: u64) -> Self {
        Self {
            count,
            documents: 1,
            roots: ((count as f64 * size as f64).sqrt() * Self::ONE + 0.5) as u64,
        }
    }

    pub fn times(count: u64) -> Self {
        Self {
            count,
            ..Self::default()
        }
    }

    pub fn roots(&self) -> f64 {
        self.roots as f64 / Self::ONE
    }

    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.documents += other.documents;
        self.roots = self.roots.saturating_add(other.roots);
    }

    pub fn to_numbers(self) -> [u64; 3] {
        [self.count, self.documents, self.roots]
    }

    pub fn from_numbers([count, documents, roots]: [u64; 3]) -> Self {
        Self {
            count,
            documents,
            roots,
        }
    }
}

/// Two words that are read from the ends of a key. With its length, they are the whole of a short one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ends(u64, u64);

impl Ends {
    const WHOLE: usize = 16;

    #[inline]
    fn of(key: &[u8]) -> Self {
        if let Some((first, last)) = key.first_chunk().zip(key.last_chunk()) {
            Self(u64::from_le_bytes(*first), u64::from_le_bytes(*last))
        } else if let Some((first, last)) = key.first_chunk().zip(key.last_chunk()) {
            Self(
                u32::from_le_bytes(*first).into(),
                u32::from_le_bytes(*last).into(),
            )
        } else {
            Self(
                key.iter()
                    .fold(0, |word, &byte| word << 8 | u64::from(byte)),
                0,
            )
        }
    }
}

/// As `==`, with no call for what is as short as most words are.
#[inline]
pub(super) fn are_same(first: &[u8], second: &[u8]) -> bool {
    first.len() == second.len()
        && Ends::of(first) == Ends::of(second)
        && (first.len() <= Ends::WHOLE || first == second)
}

pub(crate) struct Entry {
    /// Spares most look-ups a miss of the cache, for the key.
    ends: Ends,
    start: u32,
    len: u32,
    /// How much of the key is a term. What follows names a part of that term's counts.
    pub term_len: u32,
    /// Occurrences in the document that is being read.
    pub open: u32,
    pub counts: Counts,
}

impl Entry {
    pub fn is_part(&self) -> bool {
        self.term_len < self.len
    }

    #[inline]
    fn key<'a>(&self, keys: &'a [u8]) -> &'a [u8] {
        &keys[self.start as usize..][..self.len as usize]
    }
}

/// Its keys must stay under 4 GiB in all.
#[derive(Default)]
pub(crate) struct Tally {
    hasher: RandomState,
    numbers: HashTable<u32>,
    keys: Vec<u8>,
    pub entries: Vec<Entry>,
}

#[inline]
fn hash<'a>(hasher: &RandomState, ends: Ends, len: usize, key: impl FnOnce() -> &'a [u8]) -> u64 {
    match len <= Ends::WHOLE {
        true => hasher.hash_one((ends.0, ends.1 ^ (len as u64) << 56)),
        false => hasher.hash_one(key()),
    }
}

impl Tally {
    /// With room for the table's slots.
    pub fn memory(&self) -> usize {
        self.keys.len() + self.entries.len() * (size_of::<Entry>() + 12)
    }

    pub fn key(&self, number: usize) -> &[u8] {
        self.entries[number].key(&self.keys)
    }

    pub fn term(&self, number: usize) -> &[u8] {
        &self.key(number)[..self.entries[number].term_len as usize]
    }

    #[inline]
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        let (ends, len) = (Ends::of(key), key.len());
        let is_key = |&number: &u32| {
            let entry = &self.entries[number as usize];
            entry.ends == ends
                && entry.len as usize == len
                && (len <= Ends::WHOLE || entry.key(&self.keys) == key)
        };
        let found = self
            .numbers
            .find(hash(&self.hasher, ends, len, || key), is_key);
        found.map(|&number| number as usize)
    }

    /// The number of the key's entry, which is made if there is none.
    #[inline]
    pub fn number(&mut self, key: &[u8], term_len: usize) -> usize {
        self.find(key).unwrap_or_else(|| self.insert(key, term_len))
    }

    fn insert(&mut self, key: &[u8], term_len: usize) -> usize {
        let number = self.entries.len() as u32;
        self.entries.push(Entry {
            ends: Ends::of(key),
            start: self.keys.len() as u32,
            len: key.len() as u32,
            term_len: term_len as u32,
            open: 0,
            counts: Counts::default(),
        });
        self.keys.extend_from_slice(key);
        let hash_of = |&number: &u32| {
            let entry = &self.entries[number as usize];
            hash(&self.hasher, entry.ends, entry.len as usize, || {
                entry.key(&self.keys)
            })
        };
        self.numbers
            .insert_unique(hash_of(&number), number, hash_of);
        number as usize
    }

    #[inline]
    pub fn add(&mut self, key: &[u8], term_len: usize, counts: Counts) {
        let number = self.number(key, term_len);
        self.entries[number].counts.add(counts);
    }

    pub fn clear(&mut self) {
        self.numbers.clear();
        self.keys.clear();
        self.entries.clear();
    }
}
