//! Who has this id, at this point of the input? A caller asks before it gives the id to a document.

use super::revision::{Inherited, Revision};
use crate::directory::Manifest;
use crate::error::{Blame, Result};
use crate::segment::IndexSegment;
use crate::{Move, QualifiedId};
use fastbloom::BloomFilter;
use std::borrow::Cow;
use std::sync::MutexGuard;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

/// What an entry of [`Reserved::recent`] costs, with the room that a hash table keeps to grow.
const ENTRY_BYTES: usize = 56;
const FIRST_FILTER_IDS: usize = 1 << 18;
/// A false alarm costs a look-up in every new segment.
const FALSE_ALARMS: f64 = 1e-4;

/// A live document, as the holder of its id. Only its hash is known if it `is_reserved`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Holder<'a> {
    /// Its id.
    pub id: &'a str,
    /// Whether this writer was given it, rather than only found it in the last commit.
    pub is_reserved: bool,
    /// Where its file is now.
    pub source: Cow<'a, str>,
    /// Its file's name. Format 1 kept none.
    pub source_name: &'a str,
    /// Its [`content_hash`](crate::Document::content_hash), unless format 1 wrote it.
    pub hash: u64,
    stored_source: &'a str,
}

impl<'a> Holder<'a> {
    pub(crate) fn of(segment: &'a IndexSegment, doc: u32, is_reserved: bool) -> Result<Self> {
        let path = &segment.path;
        let stored_source = segment.source(doc).blame(path)?;
        Ok(Self {
            id: segment.id_text(doc).blame(path)?,
            is_reserved,
            source: Move::apply(&segment.entry.moves, stored_source),
            source_name: segment.source_name(doc).blame(path)?,
            hash: segment.content_hash(doc).blame(path)?,
            stored_source,
        })
    }

    /// Whether its content has this hash.
    pub fn has_content(&self, hash: u64) -> bool {
        // Format 1 hashed the source in after the content.
        self.hash == hash || self.hash == xxh3_64_with_seed(self.stored_source.as_bytes(), hash)
    }
}

/// The ids that a writer has been told of. Those already in a segment cost three bytes each.
#[derive(Default)]
pub(super) struct Reserved {
    /// From the hash of an id to that of its content.
    recent: foldhash::HashMap<[u64; 2], u64>,
    /// Each has twice the room of the one before.
    written: Vec<BloomFilter>,
    room: usize,
}

fn key(id: &str) -> [u64; 2] {
    let hash = xxh3_128(id.as_bytes());
    [hash as u64, (hash >> 64) as u64]
}

impl Reserved {
    /// Every reserved document is now in a segment.
    pub fn note_flush(&mut self) {
        for [hash, _] in std::mem::take(&mut self.recent).into_keys() {
            if self.room == 0 {
                self.room = FIRST_FILTER_IDS << self.written.len();
                let filter = BloomFilter::with_false_pos(FALSE_ALARMS);
                self.written.push(filter.expected_items(self.room));
            }
            self.room -= 1;
            self.written.last_mut().map(|last| last.insert_hash(hash));
        }
    }
}

/// One thread's hold on the writer's ids, from [`Intake::register`](crate::Intake::register).
pub struct Register<'a> {
    pub(super) manifest: &'a Manifest,
    pub(super) revision: &'a Revision,
    pub(super) reserved: MutexGuard<'a, Reserved>,
    pub(super) used: &'a AtomicUsize,
}

impl<'a> Register<'a> {
    /// The document that has this id.
    pub fn holder(&self, id: &str) -> Result<Option<Holder<'a>>> {
        let key = key(id);
        if let Some(&hash) = self.reserved.recent.get(&key) {
            return Ok(Some(Holder {
                is_reserved: true,
                hash,
                ..Holder::default()
            }));
        }
        let shard = &self.revision.shards[self.manifest.shard_of(id)];
        let may_be_written = (self.reserved.written.iter()).any(|ids| ids.contains_hash(key[0]));
        let fresh = if may_be_written {
            &shard.fresh[..]
        } else {
            &[]
        };
        let fresh = fresh.iter().rev().map(|segment| (segment, None));
        let inherited = (shard.inherited.iter()).map(|old| (&old.segment, Some(&old.seen)));
        for (segment, seen) in fresh.chain(inherited) {
            if let Some(doc) = segment.find(id.as_bytes()).blame(&segment.path)? {
                let is_reserved = seen.is_none_or(|seen| seen.contains(doc));
                return Holder::of(segment, doc, is_reserved).map(Some);
            }
        }
        Ok(None)
    }

    /// The last commit's twins of an id that are not reserved, whose place starts with `place`, by
    /// line. There are none if a segment has over `most`.
    pub fn twins(&self, claimed: &str, place: &str, most: usize) -> Result<Vec<Holder<'a>>> {
        let mut twins = self.revision.twins(self.manifest, claimed, place, most)?;
        twins.retain(|twin| !self.reserved.recent.contains_key(&key(twin.id)));
        Ok(twins)
    }

    /// Notes that the caller is about to add a document with this id and content hash.
    pub fn reserve(&mut self, id: &str, hash: u64) {
        self.reserved.recent.insert(key(id), hash);
        self.used.fetch_add(ENTRY_BYTES, Relaxed);
    }
}

impl Revision {
    /// As [`Register::twins`], without regard to what was reserved since the last flush.
    pub(super) fn twins(
        &self,
        manifest: &Manifest,
        claimed: &str,
        place: &str,
        most: usize,
    ) -> Result<Vec<Holder<'_>>> {
        let shards = &self.shards[manifest.shards_of_twins(claimed)];
        let mut twins = Vec::new();
        for Inherited { segment, seen, .. } in shards.iter().flat_map(|shard| &shard.inherited) {
            let prefix = QualifiedId::prefix(claimed, place);
            let ordinals = segment.ids_from(prefix.as_bytes()).blame(&segment.path)?;
            if ordinals.len() > most {
                return Ok(Vec::new());
            }
            for ordinal in ordinals {
                let (doc, _) = segment.in_id_order(ordinal).blame(&segment.path)?;
                if !segment.deleted.contains(doc) && !seen.contains(doc) {
                    twins.push(Holder::of(segment, doc, false)?);
                }
            }
        }
        twins.retain(|twin| QualifiedId::parse(twin.id).is_some_and(|id| id.claimed == claimed));
        twins.sort_by_cached_key(|twin| (QualifiedId::parse(twin.id).map(|id| id.line), twin.id));
        Ok(twins)
    }
}
