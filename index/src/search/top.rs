//! The best hits so far.

use super::filter::Filter;
use crate::error::Decoded;
use crate::segment::IndexSegment;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// Ordered best first.
pub(super) struct Ranked<'a> {
    pub score: f32,
    pub segment: &'a IndexSegment,
    /// The segment's place in the index.
    pub number: usize,
    pub doc: u32,
}

impl Ranked<'_> {
    /// A damaged id reads as empty, so it wins its tie and is then reported rather than lost.
    pub fn id(&self) -> &[u8] {
        self.segment.id(self.doc).unwrap_or_default()
    }
}

impl Ord for Ranked<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other
            .score
            .total_cmp(&self.score)
            .then_with(|| self.id().cmp(other.id()))
    }
}

impl PartialOrd for Ranked<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ranked<'_> {}

pub(super) struct Top<'a> {
    pub limit: usize,
    /// The worst is on top.
    heap: BinaryHeap<Ranked<'a>>,
    /// No lower score can be a hit.
    pub floor: f32,
}

impl<'a> Top<'a> {
    pub fn new(limit: usize) -> Self {
        Self {
            limit: if limit == 0 { usize::MAX } else { limit },
            heap: BinaryHeap::with_capacity(limit.min(1024)),
            floor: 0.0,
        }
    }

    pub fn into_sorted(self) -> Vec<Ranked<'a>> {
        self.heap.into_sorted_vec()
    }

    /// The document as a hit, if it is live and better than the worst so far.
    #[inline]
    fn contender(&self, filter: &Filter<'a, '_>, doc: u32, score: f32) -> Option<Ranked<'a>> {
        let hit = Ranked {
            score,
            segment: filter.segment,
            number: filter.number,
            doc,
        };
        let is_better =
            self.heap.len() < self.limit || self.heap.peek().is_some_and(|worst| hit < *worst);
        (is_better && !filter.segment.deleted.contains(doc)).then_some(hit)
    }

    fn insert(&mut self, hit: Ranked<'a>) {
        hit.segment.prefetch_id_place(hit.doc);
        if self.heap.len() < self.limit {
            self.heap.push(hit);
        } else if let Some(mut worst) = self.heap.peek_mut().filter(|worst| hit < **worst) {
            *worst = hit;
        }
        if self.heap.len() == self.limit {
            self.floor = self.heap.peek().map_or(0.0, |worst| worst.score);
        }
    }

    /// Takes documents with their final scores.
    pub fn offer(&mut self, filter: &Filter<'a, '_>, docs: &[u32], scores: &[f32]) -> Decoded<()> {
        let scored = docs.iter().copied().zip(scores.iter().copied());
        if filter.required.is_empty() && filter.excluded.is_empty() {
            for (doc, score) in scored {
                if score >= self.floor
                    && let Some(hit) = self.contender(filter, doc, score)
                {
                    self.insert(hit);
                }
            }
            return Ok(());
        }
        // Proof is costly, so go best first and stop at the floor. Waves grow so that a long
        // search still reads stored text mostly in order, and on all threads.
        let above_floor = scored.filter(|&(_, score)| score >= self.floor);
        let mut waiting: BinaryHeap<_> = above_floor
            .map(|(doc, score)| (score.to_bits(), Reverse(doc)))
            .collect();
        let (mut wave_len, mut wave, mut passed) = (self.limit, Vec::new(), Vec::new());
        while !waiting.is_empty() {
            while let Some((bits, Reverse(doc))) =
                (wave.len() < wave_len).then(|| waiting.pop()).flatten()
            {
                if f32::from_bits(bits) < self.floor {
                    waiting.clear();
                } else {
                    wave.extend(self.contender(filter, doc, f32::from_bits(bits)));
                }
            }
            wave.sort_unstable_by_key(|hit| hit.doc);
            passed.clear();
            passed.extend(wave.iter().map(|hit| hit.doc));
            filter.retain(&mut passed)?;
            let most_failed = 2 * passed.len() < wave.len();
            for hit in wave
                .drain(..)
                .filter(|hit| passed.binary_search(&hit.doc).is_ok())
            {
                self.insert(hit);
            }
            // While most pass, the floor rises with every wave, so prove little more than is missing.
            wave_len = match most_failed {
                true => wave_len.saturating_mul(4),
                false => (self.limit - self.heap.len()).max(self.limit.div_ceil(4)),
            };
        }
        Ok(())
    }
}
