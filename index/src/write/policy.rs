//! Which segments should a commit merge?

/// A tier merges when it has this many segments, and the next tier's are this many times larger.
const TIER_WIDTH: u64 = 6;
/// Segments up to this size are all in the lowest tier.
const SMALL_BYTES: u64 = 256 << 10;
/// A build under a very small budget is merged down to about this many segments a shard.
const MAX_BUILT_SEGMENTS: usize = 64;
const MAX_SOURCES: usize = 16;
/// Keeps every offset within a list or a table inside 32 bits.
const MAX_MERGED_BYTES: u64 = 3 << 30;
/// Comes out of the fixed allowance above the budget, so that any budget can merge something.
const MIN_MEMORY: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Goal {
    /// No replaced document may count in the statistics.
    Build,
    /// Work in proportion to what changed.
    Update,
    /// As few segments as memory allows, and no deleted documents.
    Full,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub bytes: u64,
    pub memory: u64,
    pub documents: u32,
    pub deleted: u32,
    /// Written by this commit.
    pub is_fresh: bool,
}

impl Candidate {
    fn tier(&self) -> u32 {
        let live_bytes = self.bytes / u64::from(self.documents.max(1))
            * u64::from(self.documents - self.deleted);
        (live_bytes / SMALL_BYTES * TIER_WIDTH)
            .max(1)
            .ilog(TIER_WIDTH)
    }
}

/// The next segments to merge, by index. Ask again after merging them.
pub(super) fn next_merge(segments: &[Candidate], goal: Goal, memory: usize) -> Option<Vec<usize>> {
    let smallest_that_fit = |mut among: Vec<usize>| {
        among.sort_by_key(|&at| segments[at].bytes);
        let (mut bytes, mut needed) = (0u64, 0u64);
        let fitting = among.into_iter().take(MAX_SOURCES).take_while(|&at| {
            (bytes, needed) = (
                bytes + segments[at].bytes,
                needed.saturating_add(segments[at].memory),
            );
            bytes <= MAX_MERGED_BYTES && needed <= MIN_MEMORY.max(memory as u64)
        });
        Some(fitting.collect::<Vec<_>>()).filter(|group| group.len() > 1)
    };
    let all = || 0..segments.len();
    let group = match goal {
        Goal::Build if segments.len() <= MAX_BUILT_SEGMENTS => None,
        Goal::Build | Goal::Full => smallest_that_fit(all().collect()),
        // Only tiers that this commit added to, or a small add would pay for a large build.
        Goal::Update => segments
            .iter()
            .filter(|segment| segment.is_fresh)
            .find_map(|fresh| {
                let tier: Vec<usize> = all()
                    .filter(|&at| segments[at].tier() == fresh.tier())
                    .collect();
                (tier.len() as u64 >= TIER_WIDTH)
                    .then(|| smallest_that_fit(tier))
                    .flatten()
            }),
    };
    let is_worth_rewriting = |segment: &Candidate| match goal {
        Goal::Update => segment.deleted > segment.documents / 2,
        Goal::Build | Goal::Full => segment.deleted > 0,
    };
    group.or_else(|| Some(vec![segments.iter().position(is_worth_rewriting)?]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn segment(megabytes: u64, is_fresh: bool) -> Candidate {
        Candidate {
            bytes: megabytes << 20,
            memory: megabytes << 17,
            documents: 100,
            deleted: 0,
            is_fresh,
        }
    }

    #[test]
    fn a_small_add_leaves_large_segments_alone() {
        let mut segments = vec![segment(100, false); 14];
        segments.push(segment(0, true));
        assert_eq!(next_merge(&segments, Goal::Update, 512 << 20), None);
        segments.extend([segment(0, false); 5]);
        assert_eq!(
            next_merge(&segments, Goal::Update, 512 << 20),
            Some((14..20).collect())
        );
    }

    #[test]
    fn a_full_merge_takes_only_what_fits_in_memory() {
        let group = next_merge(&[segment(256, false); 10], Goal::Full, 128 << 20);
        assert_eq!(group, Some(vec![0, 1, 2, 3]));
    }
}
