//! From every thread's partitions to one total for each term.

use std::sync::{Mutex, PoisonError};

use super::partitions::{PARTITIONS, Partitions, records};
use super::{Counter, Counting, Counts, MOST_PARTITION_BYTES, Part, Tally};
use crate::error::Result;
use crate::spill::Chunk;
use crate::study::in_parallel;

/// What still fills a table after so many partings is a few terms with very many parts.
const DEEPEST: u8 = 3;

/// All that was counted of one term.
pub(crate) struct Total<'a> {
    pub term: &'a [u8],
    /// Its commonest spelling. In a tie the term itself wins, and then the least.
    pub written: &'a [u8],
    pub counts: Counts,
    /// Rising, and only those with an occurrence.
    pub groups: &'a [(u32, Counts)],
}

impl Total<'_> {
    pub fn count_in(&self, group: u32) -> u64 {
        let found = self.groups.iter().find(|own| own.0 == group);
        found.map_or(0, |own| own.1.count)
    }
}

type Visit<'v> = dyn FnMut(&Total<'_>) -> Result<()> + 'v;

impl<'a> Counting<'a> {
    /// Gives each term's total to one of the workers, in no order.
    pub fn totals<W: Send>(
        &'a self,
        counters: impl IntoIterator<Item = Counter<'a>>,
        workers: &mut [W],
        visit: impl Fn(&mut W, &Total<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut counters: Vec<Counter<'a>> = counters.into_iter().collect();
        in_parallel(&mut counters, Counter::empty_table)?;
        let mut partitions: Vec<Vec<Chunk>> = (0..PARTITIONS).map(|_| Vec::new()).collect();
        for counter in counters {
            for (all, own) in partitions.iter_mut().zip(counter.partitions.into_chunks()) {
                all.extend(own);
            }
        }
        let waiting = Mutex::new((0..).zip(partitions));
        let next = || {
            waiting
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .next()
        };
        in_parallel(workers, |worker| {
            let mut tally = Tally::default();
            while let Some((number, chunks)) = next() {
                (self.study.observer)("adding up", number, PARTITIONS as u64);
                self.add_up(chunks, 1, &mut tally, &mut |total| visit(worker, total))?;
            }
            Ok(())
        })
    }

    fn add_up(
        &'a self,
        chunks: Vec<Chunk>,
        depth: u8,
        tally: &mut Tally,
        visit: &mut Visit<'_>,
    ) -> Result<()> {
        let mut smaller = None;
        for chunk in chunks {
            self.study.cancel.check()?;
            for (key, term_len, counts) in records(&self.spill.read(chunk)?) {
                tally.add(key, term_len, counts);
                if tally.memory() > self.memory.min(MOST_PARTITION_BYTES) && depth < DEEPEST {
                    (smaller.get_or_insert_with(|| Partitions::new(self, depth))).take(tally)?;
                }
            }
        }
        let Some(mut smaller) = smaller else {
            return self.report(tally, visit).map(|()| tally.clear());
        };
        smaller.take(tally)?;
        (smaller.into_chunks()).try_for_each(|chunks| self.add_up(chunks, depth + 1, tally, visit))
    }

    fn report(&self, tally: &mut Tally, visit: &mut Visit<'_>) -> Result<()> {
        let mut parts = parts_by_term(tally).into_iter().peekable();
        let mut groups: Vec<(u32, Counts)> = Vec::new();
        for (number, entry) in tally.entries.iter().enumerate() {
            if entry.is_part() {
                continue;
            }
            let (term, mut counts) = (tally.key(number), entry.counts);
            let (mut respelt, mut commonest) = (0, (0, term));
            groups.clear();
            while let Some((_, part)) = parts.next_if(|part| part.0 == number) {
                let (own, key) = (tally.entries[part].counts, &tally.key(part)[term.len()..]);
                let (kind, detail) = (key[0], &key[1..]);
                let detail_number = || detail.try_into().map_or(0, u32::from_le_bytes);
                if kind == Part::Group as u8 {
                    groups.push((detail_number(), own));
                } else if kind == Part::Piece as u8 {
                    let document = &self.split()[detail_number() as usize];
                    let own = Counts::of_document(own.count, document.size);
                    counts.add(own);
                    groups.extend(document.groups.iter().map(|&group| (group, own)));
                } else {
                    respelt += own.count;
                    if (own.count, commonest.1) > (commonest.0, detail) {
                        commonest = (own.count, detail);
                    }
                }
            }
            groups.sort_unstable_by_key(|group| group.0);
            groups.dedup_by(|later, first| {
                let is_same = later.0 == first.0;
                if is_same {
                    first.1.add(later.1);
                }
                is_same
            });
            let is_respelt = commonest.0 > counts.count - respelt;
            visit(&Total {
                term,
                written: if is_respelt { commonest.1 } else { term },
                counts,
                groups: &groups,
            })?;
        }
        Ok(())
    }
}

/// The entry of each part after that of its term, which is made if there is none. They rise.
fn parts_by_term(tally: &mut Tally) -> Vec<(usize, usize)> {
    let (mut parts, mut term) = (Vec::new(), Vec::new());
    for part in 0..tally.entries.len() {
        if tally.entries[part].is_part() {
            tally.term(part).clone_into(&mut term);
            parts.push((tally.number(&term, term.len()), part));
        }
    }
    parts.sort_unstable();
    parts
}
