//! How often does each term occur, exactly, in bounded memory?
//!
//! Each thread counts in a small table, and empties it into [partitions](partitions) when it is
//! full. Each partition is then added up alone, so time grows as the text does, and nothing is sorted.
//!
//! What else is known of a term has a key of its own, the term and a [`Part`], in the same partition.

mod partitions;
mod tally;
mod totals;

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::fast::RandomState;

use crate::Study;
use crate::error::Result;
use crate::spill::Spill;
use partitions::Partitions;
use tally::are_same;
pub(crate) use tally::{Counts, Tally};
pub(crate) use totals::Total;

/// A larger table spares a few records, and misses the cache for each of the others.
const MOST_TABLE_BYTES: usize = 3 << 20;
/// A partition that needs more is parted again.
const MOST_PARTITION_BYTES: usize = 64 << 20;

/// Follows the term in a key. No text holds these bytes.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Part {
    /// Then the term as it was written, where that differs.
    Spelling = 0xfd,
    /// Then a group's number.
    Group = 0xfe,
    /// Then the number of a [`SplitDocument`].
    Piece = 0xff,
}

impl Part {
    fn key<'k>(self, term: &[u8], detail: &[u8], key: &'k mut Vec<u8>) -> &'k [u8] {
        key.clear();
        key.extend_from_slice(term);
        key.push(self as u8);
        key.extend_from_slice(detail);
        key
    }
}

/// A document that was being read when a table filled. Its terms reach their partitions in pieces.
#[derive(Default)]
struct SplitDocument {
    size: u64,
    groups: Vec<u32>,
}

/// What the threads of one count share.
pub(crate) struct Counting<'a> {
    study: &'a Study<'a>,
    /// For one thread's waiting records.
    memory: usize,
    table_memory: usize,
    hasher: RandomState,
    spill: Spill,
    split: Mutex<Vec<SplitDocument>>,
}

impl<'a> Counting<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        let memory = study.memory_for_each();
        Self {
            study,
            memory,
            table_memory: memory.min(MOST_TABLE_BYTES),
            hasher: RandomState::default(),
            spill: Spill::default(),
            split: Mutex::default(),
        }
    }

    pub fn counter(&'a self) -> Counter<'a> {
        Counter {
            counting: self,
            tally: Tally::default(),
            partitions: Partitions::new(self, 0),
            open: Vec::new(),
            split: None,
            key: Vec::new(),
        }
    }

    fn split(&self) -> MutexGuard<'_, Vec<SplitDocument>> {
        self.split.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's counts.
pub(crate) struct Counter<'a> {
    counting: &'a Counting<'a>,
    tally: Tally,
    partitions: Partitions<'a>,
    /// The entries of the terms in the document that is being read.
    open: Vec<u32>,
    /// That document's number, if it is split.
    split: Option<u32>,
    key: Vec<u8>,
}

impl Counter<'_> {
    /// One occurrence in the document that is being read.
    #[inline]
    pub fn add(&mut self, term: &str, written: &str) -> Result<()> {
        let number = self.tally.number(term.as_bytes(), term.len());
        let entry = &mut self.tally.entries[number];
        entry.open += 1;
        if entry.open == 1 {
            self.open.push(number as u32);
        }
        if !are_same(written.as_bytes(), term.as_bytes()) {
            let key = Part::Spelling.key(term.as_bytes(), written.as_bytes(), &mut self.key);
            self.tally.add(key, term.len(), Counts::times(1));
        }
        self.make_room()
    }

    /// Occurrences that count for a group of the term's, and not for the term itself.
    pub fn add_to_group(&mut self, term: &str, group: u32, times: u64) -> Result<()> {
        let key = Part::Group.key(term.as_bytes(), &group.to_le_bytes(), &mut self.key);
        self.tally.add(key, term.len(), Counts::times(times));
        self.make_room()
    }

    /// The document had `size` tokens, and its terms also count for each of `groups`.
    pub fn end_document(&mut self, size: u64, groups: &[u32]) -> Result<()> {
        if let Some(number) = self.split.take() {
            let groups = groups.into();
            self.counting.split()[number as usize] = SplitDocument { size, groups };
            return self.put_pieces(number);
        }
        for number in self.open.drain(..).map(|number| number as usize) {
            let entry = &mut self.tally.entries[number];
            let counts = Counts::of_document(std::mem::take(&mut entry.open).into(), size);
            entry.counts.add(counts);
            for group in groups {
                let term = self.tally.key(number);
                let (term_len, key) = (term.len(), &mut self.key);
                let key = Part::Group.key(term, &group.to_le_bytes(), key);
                match self.tally.memory() > self.counting.table_memory {
                    true => self.partitions.put(key, term_len, counts)?,
                    false => self.tally.add(key, term_len, counts),
                }
            }
        }
        self.make_room()
    }

    #[inline]
    fn make_room(&mut self) -> Result<()> {
        match self.tally.memory() > self.counting.table_memory {
            true => self.empty_table(),
            false => Ok(()),
        }
    }

    #[cold]
    fn empty_table(&mut self) -> Result<()> {
        if !self.open.is_empty() {
            let number = *self.split.get_or_insert_with(|| {
                let mut split = self.counting.split();
                split.push(SplitDocument::default());
                split.len() as u32 - 1
            });
            self.put_pieces(number)?;
        }
        self.partitions.take(&mut self.tally)
    }

    fn put_pieces(&mut self, document: u32) -> Result<()> {
        for number in self.open.drain(..).map(|number| number as usize) {
            let count = std::mem::take(&mut self.tally.entries[number].open).into();
            let term = self.tally.key(number);
            let key = Part::Piece.key(term, &document.to_le_bytes(), &mut self.key);
            self.partitions.put(key, term.len(), Counts::times(count))?;
        }
        Ok(())
    }
}
