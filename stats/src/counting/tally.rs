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

pub(crate) struct Entry {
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
fn key_of<'a>(keys: &'a [u8], entries: &[Entry], number: u32) -> &'a [u8] {
    let entry = &entries[number as usize];
    &keys[entry.start as usize..][..entry.len as usize]
}

impl Tally {
    /// With room for the table's slots.
    pub fn memory(&self) -> usize {
        self.keys.len() + self.entries.len() * (size_of::<Entry>() + 12)
    }

    pub fn key(&self, number: usize) -> &[u8] {
        key_of(&self.keys, &self.entries, number as u32)
    }

    pub fn term(&self, number: usize) -> &[u8] {
        &self.key(number)[..self.entries[number].term_len as usize]
    }

    #[inline]
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        let is_key = |&number: &u32| key_of(&self.keys, &self.entries, number) == key;
        let found = self.numbers.find(self.hasher.hash_one(key), is_key);
        found.map(|&number| number as usize)
    }

    /// The number of the key's entry, which is made if there is none.
    #[inline]
    pub fn number(&mut self, key: &[u8], term_len: usize) -> usize {
        let Self {
            hasher,
            numbers,
            keys,
            entries,
        } = self;
        let hash = hasher.hash_one(key);
        if let Some(&number) = numbers.find(hash, |&number| key_of(keys, entries, number) == key) {
            return number as usize;
        }
        let number = entries.len();
        entries.push(Entry {
            start: keys.len() as u32,
            len: key.len() as u32,
            term_len: term_len as u32,
            open: 0,
            counts: Counts::default(),
        });
        keys.extend_from_slice(key);
        numbers.insert_unique(hash, number as u32, |&number| {
            hasher.hash_one(key_of(keys, entries, number))
        });
        number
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
