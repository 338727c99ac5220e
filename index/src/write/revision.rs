//! Which copy of each id is the live one? The latest, whatever thread or segment it went to.

use super::{Holder, Summary};
use crate::Move;
use crate::bitset::DocSet;
use crate::build::ShardBuffer;
use crate::error::{Blame, Result};
use crate::segment::IndexSegment;
use crate::term::TermLayout;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::path::Path;
use zici_base::Document;

/// An incoming document that has the id of a committed one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    /// Shard, segment and document.
    target: (u32, u32, u32),
    sequence: u64,
    pub is_unchanged: bool,
}

/// A committed segment, as the commit in progress sees it.
pub(super) struct Inherited {
    pub segment: IndexSegment,
    pub deleted_before: u32,
    /// Documents that were offered again, unchanged.
    pub seen: DocSet,
}

#[derive(Default)]
pub(super) struct Shard {
    pub inherited: Vec<Inherited>,
    /// Written since the last commit, oldest first.
    pub fresh: Vec<IndexSegment>,
}

pub(super) struct Revision {
    pub shards: Vec<Shard>,
    pub summary: Summary,
    /// Buffered copies of each of these ids are void if they came before this place in the input.
    tombstones: HashMap<Vec<u8>, u64>,
}

/// Ids read between two releases of the segments' memory.
const RELEASE_EVERY: usize = 1 << 18;

impl Revision {
    pub fn new(shards: Vec<Vec<IndexSegment>>) -> Self {
        let inherit = |segment: IndexSegment| Inherited {
            deleted_before: segment.deleted.len(),
            segment,
            seen: DocSet::default(),
        };
        let shard = |segments: Vec<_>| Shard {
            inherited: segments.into_iter().map(inherit).collect(),
            fresh: Vec::new(),
        };
        Self {
            shards: shards.into_iter().map(shard).collect(),
            summary: Summary::default(),
            tombstones: HashMap::new(),
        }
    }

    pub fn claim(
        &self,
        shard: usize,
        document: &Document<'_>,
        hash: u64,
        sequence: u64,
    ) -> Result<Option<Claim>> {
        for (number, Inherited { segment, .. }) in (0..).zip(&self.shards[shard].inherited) {
            if let Some(doc) = segment.find(document.id.as_bytes()).blame(&segment.path)? {
                let holder = Holder::of(segment, doc, false)?;
                let is_unchanged = holder.source == document.source && holder.has_content(hash);
                return Ok(Some(Claim {
                    target: (shard as u32, number, doc),
                    sequence,
                    is_unchanged,
                }));
            }
        }
        Ok(None)
    }

    /// Applies the claims made since the last flush. The last claim on a document decides.
    pub fn settle(&mut self, mut claims: Vec<Claim>) -> Result<()> {
        claims.sort_unstable();
        for rivals in claims.chunk_by(|a, b| a.target == b.target) {
            let Claim {
                target: (shard, segment, doc),
                sequence,
                is_unchanged,
            } = rivals[rivals.len() - 1];
            let Inherited { segment, seen, .. } =
                &mut self.shards[shard as usize].inherited[segment as usize];
            self.summary.unchanged +=
                rivals.iter().filter(|claim| claim.is_unchanged).count() as u64;
            if !is_unchanged {
                self.summary.replaced += u64::from(segment.deleted.insert(doc));
                continue;
            }
            seen.insert(doc);
            if rivals.iter().any(|claim| !claim.is_unchanged) {
                let id = segment.id(doc).blame(&segment.path)?.to_vec();
                let before = self.tombstones.entry(id).or_default();
                *before = sequence.max(*before);
            }
        }
        for shard in &self.shards {
            (shard.inherited.iter()).for_each(|old| old.segment.release());
            shard.fresh.iter().for_each(IndexSegment::release);
        }
        Ok(())
    }

    pub fn flush(
        &mut self,
        dir: &Path,
        buffers: &mut [ShardBuffer],
        layout: TermLayout,
    ) -> Result<()> {
        let tombstones = std::mem::take(&mut self.tombstones);
        for (shard, buffer) in self.shards.iter_mut().zip(buffers) {
            shard
                .fresh
                .extend(buffer.flush(dir, layout, |id, sequence, has_successor| {
                    self.summary.replaced += u64::from(has_successor);
                    has_successor || tombstones.get(id).is_some_and(|&before| sequence < before)
                })?);
        }
        Ok(())
    }

    /// Removes every copy that came before `sequence`; returns whether one was committed.
    pub fn delete(&mut self, shard: usize, id: &str, sequence: u64) -> Result<bool> {
        let delete_from = |segment: &mut IndexSegment| -> Result<bool> {
            Ok(segment
                .find(id.as_bytes())
                .blame(&segment.path)?
                .is_some_and(|doc| segment.deleted.insert(doc)))
        };
        let mut was_committed = false;
        for old in &mut self.shards[shard].inherited {
            was_committed |= delete_from(&mut old.segment)?;
        }
        self.shards[shard]
            .fresh
            .iter_mut()
            .try_for_each(|segment| delete_from(segment).map(drop))?;
        self.tombstones.insert(id.into(), sequence);
        self.summary.deleted += u64::from(was_committed);
        Ok(was_committed)
    }

    pub fn inherited(&mut self) -> impl Iterator<Item = &mut Inherited> {
        self.shards
            .iter_mut()
            .flat_map(|shard| &mut shard.inherited)
    }

    /// Returns how many documents each source lost.
    pub fn delete_unseen(
        &mut self,
        mut is_covered: impl FnMut(&str) -> bool,
    ) -> Result<BTreeMap<String, u64>> {
        let mut losses = BTreeMap::new();
        for Inherited { segment, seen, .. } in self.inherited() {
            let mut start = 0;
            while start < segment.documents() {
                let end = segment.end_of_source(start).blame(&segment.path)?;
                let is_unseen = |&doc: &u32| !segment.deleted.contains(doc) && !seen.contains(doc);
                let unseen: Vec<u32> = (start..end).filter(is_unseen).collect();
                let source = segment.source(start).blame(&segment.path)?;
                let source = Move::apply(&segment.entry.moves, source);
                if !unseen.is_empty() && is_covered(&source) {
                    *losses.entry(source.into_owned()).or_default() += unseen.len() as u64;
                    unseen
                        .into_iter()
                        .for_each(|doc| _ = segment.deleted.insert(doc));
                }
                start = end;
            }
            segment.release();
        }
        self.summary.deleted += losses.values().sum::<u64>();
        Ok(losses)
    }

    /// Deletes each fresh document whose id recurs in a later segment, in one pass over the ids.
    pub fn drop_repeated_ids(&mut self) -> Result<()> {
        for fresh in self
            .shards
            .iter_mut()
            .map(|shard| &mut shard.fresh)
            .filter(|fresh| fresh.len() > 1)
        {
            let entry = |number: usize, ordinal: u32| -> Result<_> {
                let segment = &fresh[number];
                let found = (ordinal < segment.documents())
                    .then(|| segment.in_id_order(ordinal))
                    .transpose();
                Ok(found
                    .blame(&segment.path)?
                    .map(|(doc, id)| Reverse((id, Reverse(number), ordinal, doc))))
            };
            let mut heap = BinaryHeap::new();
            for number in 0..fresh.len() {
                heap.extend(entry(number, 0)?);
            }
            let (mut repeated, mut last_id, mut read) =
                (vec![DocSet::default(); fresh.len()], None, 0usize);
            while let Some(Reverse((id, Reverse(number), ordinal, doc))) = heap.pop() {
                if !fresh[number].deleted.contains(doc) && last_id.replace(id) == Some(id) {
                    repeated[number].insert(doc);
                }
                heap.extend(entry(number, ordinal + 1)?);
                read += 1;
                if read.is_multiple_of(RELEASE_EVERY) {
                    fresh.iter().for_each(IndexSegment::release);
                }
            }
            for (segment, repeated) in fresh.iter_mut().zip(repeated) {
                self.summary.replaced += repeated
                    .iter()
                    .filter(|&doc| segment.deleted.insert(doc))
                    .count() as u64;
                segment.release();
            }
        }
        Ok(())
    }
}
