//! Which records come first? Each thread keeps its best, or sorts runs that are merged at the end.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::spill::{Chunk, Reader, Spill, put_bytes};
use crate::study::{Study, in_parallel};

/// Records past the limit that may wait, so that a small limit does not sort at every turn.
const SLACK: usize = 1024;

#[derive(Clone, Copy)]
struct Place {
    start: usize,
    key_len: u32,
    value_len: u32,
}

impl Place {
    fn of(self, bytes: &[u8]) -> (&[u8], &[u8]) {
        let record = &bytes[self.start..][..self.key_len as usize + self.value_len as usize];
        record.split_at(self.key_len as usize)
    }
}

/// One thread's records, which go by the bytes of their keys. No two have the same key.
pub(crate) struct Sorter {
    spill: Arc<Spill>,
    memory: usize,
    limit: usize,
    bytes: Vec<u8>,
    places: Vec<Place>,
    /// No later key can be among the first `limit`.
    cutoff: Option<Vec<u8>>,
    runs: Vec<Vec<Chunk>>,
    offered: u64,
}

impl Sorter {
    /// Makes sorters that will be [merged](Sorted::merge), and that keep the first `limit` records.
    pub fn maker(study: &Study<'_>, limit: usize) -> impl Fn() -> Self + use<> {
        let (spill, memory) = (Arc::<Spill>::default(), study.memory_for_each());
        move || Self {
            spill: Arc::clone(&spill),
            memory,
            limit,
            bytes: Vec::new(),
            places: Vec::new(),
            cutoff: None,
            runs: Vec::new(),
            offered: 0,
        }
    }

    /// `put_value` is called only if the record may be wanted.
    pub fn offer(&mut self, key: &[u8], put_value: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        self.offered += 1;
        if self.cutoff.as_deref().is_some_and(|cutoff| key > cutoff) {
            return Ok(());
        }
        let start = self.bytes.len();
        self.bytes.extend_from_slice(key);
        put_value(&mut self.bytes);
        self.places.push(Place {
            start,
            key_len: key.len() as u32,
            value_len: (self.bytes.len() - start - key.len()) as u32,
        });
        if self.bytes.len() + self.places.len() * size_of::<Place>() > self.memory {
            let spill = Arc::clone(&self.spill);
            self.close_run(|records| spill.write(records))?;
        } else if self.places.len() > self.limit.saturating_mul(2).saturating_add(SLACK) {
            self.sort();
            let mut kept = Vec::with_capacity(self.bytes.len());
            for place in &mut self.places {
                let (key, value) = place.of(&self.bytes);
                place.start = kept.len();
                kept.extend_from_slice(key);
                kept.extend_from_slice(value);
            }
            self.bytes = kept;
        }
        Ok(())
    }

    fn sort(&mut self) {
        let key = |place: &Place| place.of(&self.bytes).0;
        self.places.sort_unstable_by(|a, b| key(a).cmp(key(b)));
        if self.places.len() >= self.limit {
            self.places.truncate(self.limit);
            self.cutoff = self.places.last().map(|last| key(last).into());
        }
    }

    fn close_run(&mut self, keep: impl Fn(&[u8]) -> Result<Chunk>) -> Result<()> {
        self.sort();
        // The merge holds a chunk of every run.
        let chunk_bytes = (self.memory / 256).clamp(1 << 10, 64 << 10);
        let (mut run, mut records) = (Vec::new(), Vec::new());
        for (left, place) in (0..self.places.len()).rev().zip(self.places.drain(..)) {
            let (key, value) = place.of(&self.bytes);
            put_bytes(&mut records, key);
            put_bytes(&mut records, value);
            if records.len() >= chunk_bytes || left == 0 {
                run.push(keep(&records)?);
                records.clear();
            }
        }
        self.bytes.clear();
        self.runs.push(run);
        Ok(())
    }
}

/// The first records of all the sorters, in order.
pub(crate) struct Sorted {
    /// How many were offered.
    pub total: u64,
    spill: Arc<Spill>,
    left: usize,
    runs: BinaryHeap<Run>,
}

/// A run at its first record that has not been taken.
struct Run {
    records: Vec<u8>,
    key: Range<usize>,
    value: Range<usize>,
    chunks: std::vec::IntoIter<Chunk>,
}

impl Sorted {
    pub fn merge(mut sorters: Vec<Sorter>) -> Result<Self> {
        let close =
            |sorter: &mut Sorter| sorter.close_run(|records| Ok(Chunk::Held(records.into())));
        match sorters
            .iter()
            .any(|sorter| sorter.places.len() > 16 * SLACK)
        {
            true => in_parallel(&mut sorters, close)?,
            false => sorters.iter_mut().try_for_each(close)?,
        }
        let mut sorted = Self {
            total: 0,
            spill: Arc::default(),
            left: 0,
            runs: BinaryHeap::new(),
        };
        for sorter in sorters {
            sorted.total += sorter.offered;
            (sorted.spill, sorted.left) = (sorter.spill, sorter.limit);
            for chunks in sorter.runs {
                let mut run = Run {
                    records: Vec::new(),
                    key: 0..0,
                    value: 0..0,
                    chunks: chunks.into_iter(),
                };
                if run.advance(&sorted.spill)? {
                    sorted.runs.push(run);
                }
            }
        }
        Ok(sorted)
    }

    /// What `read` makes of each key and value.
    pub fn map<T>(
        mut self,
        mut read: impl FnMut(&[u8], Reader<'_>) -> T,
    ) -> impl Iterator<Item = Result<T>> {
        std::iter::from_fn(move || {
            self.left = self.left.checked_sub(1)?;
            let mut first = self.runs.peek_mut()?;
            let item = read(first.key(), Reader(&first.records[first.value.clone()]));
            let has_more = first.advance(&self.spill);
            if !matches!(has_more, Ok(true)) {
                PeekMut::pop(first);
            }
            Some(has_more.map(|_| item))
        })
    }
}

impl Run {
    fn key(&self) -> &[u8] {
        &self.records[self.key.clone()]
    }

    /// False at the end of the run.
    fn advance(&mut self, spill: &Spill) -> Result<bool> {
        let mut at = self.value.end;
        if at == self.records.len() {
            let Some(chunk) = self.chunks.next() else {
                return Ok(false);
            };
            (self.records, at) = (spill.read(chunk)?, 0);
        }
        let mut reader = Reader(&self.records[at..]);
        [self.key, self.value] = [(); 2].map(|()| {
            let len = reader.bytes().len();
            let end = self.records.len() - reader.0.len();
            end - len..end
        });
        Ok(true)
    }
}

/// Reversed, since the heap gives its greatest.
impl Ord for Run {
    fn cmp(&self, other: &Self) -> Ordering {
        other.key().cmp(self.key())
    }
}

impl PartialOrd for Run {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Run {}
