//! The best hits so far.

use super::Few;
use super::filter::Filter;
use crate::error::Decoded;
use crate::segment::IndexSegment;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Ordered best first.
pub(super) struct Ranked<'a> {
    pub score: f32,
    pub segment: &'a IndexSegment,
    /// The segment's number in the index.
    pub number: usize,
    pub doc: u32,
}

impl<'a> Ranked<'a> {
    #[inline]
    fn new(filter: &Filter<'a, '_>, doc: u32, score: f32) -> Self {
        Self {
            score,
            segment: filter.segment,
            number: filter.number,
            doc,
        }
    }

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
            limit,
            heap: BinaryHeap::with_capacity(limit.min(1024)),
            floor: 0.0,
        }
    }

    pub fn into_sorted(self) -> Vec<Ranked<'a>> {
        let mut hits = self.heap.into_vec();
        hits.sort_unstable();
        hits
    }

    /// The document as a hit, if it is live and better than the worst so far.
    #[inline]
    fn contender(&self, filter: &Filter<'a, '_>, doc: u32, score: f32) -> Option<Ranked<'a>> {
        let hit = Ranked::new(filter, doc, score);
        let is_better =
            self.heap.len() < self.limit || self.heap.peek().is_some_and(|worst| hit < *worst);
        (is_better && !filter.segment.deleted.contains(doc)).then_some(hit)
    }

    /// Takes a live match, if it is among the best so far.
    pub fn insert(&mut self, hit: Ranked<'a>) {
        hit.segment.prefetch_id_offset(hit.doc);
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
        if filter.is_settled() {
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
        let mut waiting = Vec::with_capacity(docs.len());
        // Scores are not negative, so they are in the order of their bits.
        let key = |(doc, score): (u32, f32)| u64::from(score.to_bits()) << 32 | u64::from(!doc);
        let unpack = |key: u64| (!(key as u32), f32::from_bits((key >> 32) as u32));
        waiting.extend(scored.filter(|&(_, score)| score >= self.floor).map(key));
        let mut waiting = BinaryHeap::from(waiting);
        let (mut wave_len, mut wave, mut passed) = (self.limit, Few::new(), Vec::new());
        loop {
            while wave.len() < wave_len
                && let Some((doc, score)) = waiting.peek().copied().map(unpack)
                && score >= self.floor
            {
                waiting.pop();
                if self.contender(filter, doc, score).is_some() {
                    wave.push((doc, score));
                }
            }
            if wave.is_empty() {
                return Ok(());
            }
            wave.sort_unstable_by_key(|&(doc, _)| doc);
            passed.clear();
            passed.extend(wave.iter().map(|&(doc, _)| doc));
            filter.retain(&mut passed)?;
            let most_failed = 2 * passed.len() < wave.len();
            let mut proved = passed.iter().peekable();
            for (doc, score) in wave.drain(..) {
                if proved.next_if_eq(&&doc).is_some() {
                    self.insert(Ranked::new(filter, doc, score));
                }
            }
            // While most pass, the floor rises with every wave, so prove little more than is missing.
            wave_len = match most_failed {
                true => wave_len.saturating_mul(4),
                false => (self.limit - self.heap.len()).max(self.limit.div_ceil(4)),
            };
        }
    }
}
