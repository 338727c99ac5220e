//! Counts that left a full table, parted by their term's hash so that each part can be added up alone.

use std::hash::BuildHasher;

use super::{Counting, Counts, Tally};
use crate::error::Result;
use crate::spill::{Chunk, Reader, put_bytes, put_number};

pub(super) const PARTITIONS: usize = 256;

pub(super) struct Partitions<'a> {
    counting: &'a Counting<'a>,
    /// How often these counts were parted before. Each time takes another hash.
    depth: u8,
    waiting: Vec<Vec<u8>>,
    waiting_bytes: usize,
    spilled: Vec<Vec<Chunk>>,
}

impl<'a> Partitions<'a> {
    pub fn new(counting: &'a Counting<'a>, depth: u8) -> Self {
        Self {
            counting,
            depth,
            waiting: vec![Vec::new(); PARTITIONS],
            waiting_bytes: 0,
            spilled: (0..PARTITIONS).map(|_| Vec::new()).collect(),
        }
    }

    #[inline]
    pub fn put(&mut self, key: &[u8], term_len: usize, counts: Counts) -> Result<()> {
        let hash = self
            .counting
            .hasher
            .hash_one((&key[..term_len], self.depth));
        let records = &mut self.waiting[hash as usize % PARTITIONS];
        let before = records.len();
        put_bytes(records, key);
        put_number(records, (key.len() - term_len) as u64);
        for number in counts.to_numbers() {
            put_number(records, number);
        }
        self.waiting_bytes += records.len() - before;
        if self.waiting_bytes > self.counting.memory {
            self.spill()?;
        }
        Ok(())
    }

    /// Leaves the table empty.
    pub fn take(&mut self, tally: &mut Tally) -> Result<()> {
        for (number, entry) in tally.entries.iter().enumerate() {
            if entry.counts.count > 0 {
                self.put(tally.key(number), entry.term_len as usize, entry.counts)?;
            }
        }
        tally.clear();
        Ok(())
    }

    fn spill(&mut self) -> Result<()> {
        for (records, chunks) in self.waiting.iter_mut().zip(&mut self.spilled) {
            if !records.is_empty() {
                chunks.push(self.counting.spill.write(records)?);
                records.clear();
                // One common term must not leave room in every partition in turn.
                records.shrink_to(2 * self.counting.memory / PARTITIONS);
            }
        }
        self.waiting_bytes = 0;
        Ok(())
    }

    /// The chunks of each partition.
    pub fn into_chunks(self) -> impl Iterator<Item = Vec<Chunk>> + use<> {
        (self.spilled.into_iter().zip(self.waiting)).map(|(mut chunks, records)| {
            chunks.extend((!records.is_empty()).then_some(Chunk::Held(records)));
            chunks
        })
    }
}

/// Each record's key, the length of its term, and its counts.
pub(super) fn records(chunk: &[u8]) -> impl Iterator<Item = (&[u8], usize, Counts)> {
    let mut reader = Reader(chunk);
    std::iter::from_fn(move || {
        (!reader.is_empty()).then(|| {
            let key = reader.bytes();
            let term_len = key.len().saturating_sub(reader.number() as usize);
            let numbers = [(); 3].map(|()| reader.number());
            (key, term_len, Counts::from_numbers(numbers))
        })
    })
}
