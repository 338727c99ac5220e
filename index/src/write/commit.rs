//! From a shard's old and new segments to its entries in the next manifest.

use super::WriteOptions;
use super::merge::merge;
use super::policy::{Candidate, Goal, next_merge};
use super::revision::Shard;
use crate::directory::files::{FileEntry, FileKind};
use crate::directory::{SegmentEntry, disk};
use crate::error::Result;
use crate::segment::IndexSegment;
use crate::term::TermLayout;
use std::path::Path;

pub(super) struct Compaction<'a> {
    pub dir: &'a Path,
    pub goal: Goal,
    pub memory: usize,
    pub stored: bool,
    pub layout: TermLayout,
    pub options: &'a WriteOptions,
}

struct Member {
    segment: IndexSegment,
    /// How many deletions are already on disk; none for a segment that no commit names.
    committed_deletions: Option<u32>,
}

impl Compaction<'_> {
    /// Returns the entries, all durable, and how many live documents they hold.
    pub fn finish(&self, shard: Shard) -> Result<(Vec<SegmentEntry>, u64)> {
        let inherited = shard.inherited.into_iter().map(|old| Member {
            segment: old.segment,
            committed_deletions: Some(old.deleted_before),
        });
        let fresh = |segment| Member {
            segment,
            committed_deletions: None,
        };
        let mut members: Vec<Member> = inherited
            .chain(shard.fresh.into_iter().map(fresh))
            .collect();
        members.retain(|member| member.segment.live_documents() > 0);
        while let Some(mut group) = next_merge(
            &members.iter().map(Member::candidate).collect::<Vec<_>>(),
            self.goal,
            self.memory,
        ) {
            self.options.check_cancel()?;
            group.sort_unstable();
            let sources: Vec<&IndexSegment> =
                group.iter().map(|&at| &members[at].segment).collect();
            let merged = merge(self.dir, &sources, self.stored, self.layout)?;
            for Member {
                segment,
                committed_deletions,
            } in group.iter().rev().map(|&at| members.remove(at))
            {
                if committed_deletions.is_none() {
                    let path = segment.path.clone();
                    drop(segment);
                    disk::remove(&path)?;
                }
            }
            members.insert(group[0], fresh(merged));
        }
        let documents = members
            .iter()
            .map(|member| u64::from(member.segment.live_documents()))
            .sum();
        let entries = members.into_iter().map(
            |Member {
                 segment,
                 committed_deletions,
             }| {
                let mut entry = segment.entry;
                if segment.deleted.len() != committed_deletions.unwrap_or(0) {
                    entry.deleted = Some(FileEntry::write(
                        self.dir,
                        FileKind::Deleted,
                        segment.deleted.as_bytes(),
                    )?);
                }
                Ok(entry)
            },
        );
        Ok((entries.collect::<Result<_>>()?, documents))
    }
}

impl Member {
    fn candidate(&self) -> Candidate {
        Candidate {
            bytes: self.segment.entry.file.bytes,
            memory: self.segment.merge_memory(),
            documents: self.segment.documents(),
            deleted: self.segment.deleted.len(),
            is_fresh: self.committed_deletions.is_none(),
        }
    }
}
