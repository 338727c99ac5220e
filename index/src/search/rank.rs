//! Finds a segment's best documents without scoring them all (MaxScore, a term at a time).
//!
//! A term adds at most its weight. The weighty terms, which are the rare ones, are added up in
//! full; once the remaining weights together cannot reach the floor, no new document can win, and
//! the common terms are only looked up for those still in the running, skipping every other block.

use super::scoring::Formula;
use super::top::{Filter, Top};
use crate::error::Decoded;
use crate::postings::List;
use crate::segment::Lengths;
use std::cell::RefCell;
use std::ops::Range;

/// Documents scored together: their sums stay in the second-level cache.
const WINDOW: u32 = 1 << 16;
/// A list with fewer documents in a window is cheaper to add up than to avoid.
const SHORT_LIST: u64 = 1024;
/// Sums compared at once.
const LANES: usize = 32;

pub(super) struct WeightedList<'a> {
    pub list: &'a List<'a>,
    pub weight: f32,
    /// The most that this list and the later ones can add.
    pub rest: f32,
}

/// Takes lists weightiest first.
pub(super) fn with_bounds<'a>(
    lists: impl Iterator<Item = (&'a List<'a>, f32)>,
    formula: &Formula,
) -> Vec<WeightedList<'a>> {
    let mut lists: Vec<_> = lists
        .map(|(list, weight)| WeightedList {
            list,
            weight,
            rest: f32::INFINITY,
        })
        .collect();
    if formula.is_bounded() {
        // Each addition rounds, and a bound must never come out too low.
        let total: f32 = lists.iter().map(|list| list.weight).sum();
        let mut rest = total * lists.len() as f32 * 4.0 * f32::EPSILON;
        for list in lists.iter_mut().rev() {
            rest += list.weight;
            list.rest = rest;
        }
    }
    lists
}

#[derive(Default)]
struct Scratch {
    sums: Vec<f32>,
    docs: Vec<u32>,
    scores: Vec<f32>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

pub(super) struct Ranker<'r, 'a> {
    pub formula: Formula,
    pub lists: &'r [WeightedList<'r>],
    pub filter: &'r Filter<'a, 'r>,
    pub top: &'r mut Top<'a>,
}

impl Ranker<'_, '_> {
    /// Offers every document that has any of the terms.
    pub fn rank_any(&mut self) -> Decoded<()> {
        let documents = self.filter.segment.documents();
        // Taken, not borrowed: while this thread waits on a recheck, rayon may give it another query.
        let mut scratch = SCRATCH.take();
        for start in (0..documents).step_by(WINDOW as usize) {
            if self
                .lists
                .first()
                .is_some_and(|first| first.rest >= self.top.floor)
            {
                rank_window(self, start..documents.min(start + WINDOW), &mut scratch)?;
            }
        }
        SCRATCH.set(scratch);
        Ok(())
    }

    /// Offers these documents, which rise, even if they have none of the terms.
    pub fn rank_among(&mut self, docs: Vec<u32>) -> Decoded<()> {
        let (Some(&first), Some(&last)) = (docs.first(), docs.last()) else {
            return Ok(());
        };
        let lengths = self.filter.segment.lengths(first..last.saturating_add(1))?;
        let mut scratch = Scratch {
            scores: vec![0.0; docs.len()],
            docs,
            sums: Vec::new(),
        };
        complete(self, 0, &lengths, &mut scratch)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn rank_window(ranker: &mut Ranker, window: Range<u32>, scratch: &mut Scratch) -> Decoded<()> {
    let segment = ranker.filter.segment;
    let (formula, lengths) = (ranker.formula, segment.lengths(window.clone())?);
    scratch.sums.clear();
    scratch
        .sums
        .resize(window.len().next_multiple_of(LANES), 0.0);
    let (mut next, mut added, mut added_when_seeded) = (0, 0, 0);
    while let Some(&WeightedList { list, weight, rest }) = ranker
        .lists
        .get(next)
        .filter(|list| list.rest >= ranker.top.floor)
    {
        let expected = u64::from(list.len) * window.len() as u64 / u64::from(segment.documents());
        let can_seed = formula.is_bounded()
            && ranker.top.limit < window.len() / 16
            && added > ranker.top.limit as u64;
        if can_seed && expected > SHORT_LIST && added > 4 * added_when_seeded {
            // Finishing the leaders now lifts the floor close to its final height.
            take_leaders(window.start, 2 * ranker.top.limit, scratch);
            complete(ranker, next, &lengths, scratch)?;
            added_when_seeded = added;
            if rest < ranker.top.floor {
                break;
            }
        }
        let sums = &mut scratch.sums[..];
        list.for_each(window.clone(), |doc, frequency| {
            if let Some(sum) = sums.get_mut(doc.wrapping_sub(window.start) as usize) {
                *sum += weight * formula.share(frequency, &lengths, doc);
            }
        })?;
        (next, added) = (next + 1, added + expected);
    }
    let rest = ranker.lists.get(next).map_or(0.0, |list| list.rest);
    let cutoff = (ranker.top.floor - rest).max(f32::MIN_POSITIVE);
    let Scratch { sums, docs, scores } = scratch;
    docs.clear();
    scores.clear();
    for (first, lanes) in (window.start..)
        .step_by(LANES)
        .zip(sums.as_chunks::<LANES>().0)
    {
        for_each_at_least(lanes, cutoff, |lane| {
            docs.push(first + lane as u32);
            scores.push(lanes[lane]);
        });
    }
    complete(ranker, next, &lengths, scratch)
}

#[inline(always)]
fn for_each_at_least(lanes: &[f32; LANES], cutoff: f32, mut visit: impl FnMut(usize)) {
    let mut mask = 0u32;
    for (lane, &sum) in lanes.iter().enumerate() {
        mask |= u32::from(sum >= cutoff) << lane;
    }
    while mask != 0 {
        visit(mask.trailing_zeros() as usize);
        mask &= mask - 1;
    }
}

/// Moves the `count` highest sums to `docs` and `scores`, and bars them from being taken again.
#[inline(always)]
fn take_leaders(first_doc: u32, count: usize, Scratch { sums, docs, scores }: &mut Scratch) {
    let mut leaders: Vec<u64> = Vec::with_capacity(4 * count + LANES);
    let keep_best = |leaders: &mut Vec<u64>| {
        let worst = *leaders.select_nth_unstable_by(count - 1, |a, b| b.cmp(a)).1;
        leaders.truncate(count);
        f32::from_bits((worst >> 32) as u32).next_up()
    };
    let mut cutoff = f32::MIN_POSITIVE;
    for (first, lanes) in (0u64..).step_by(LANES).zip(sums.as_chunks::<LANES>().0) {
        for_each_at_least(lanes, cutoff, |lane| {
            leaders.push(u64::from(lanes[lane].to_bits()) << 32 | (first + lane as u64))
        });
        if leaders.len() >= 4 * count {
            cutoff = keep_best(&mut leaders);
        }
    }
    if leaders.len() > count {
        keep_best(&mut leaders);
    }
    docs.clear();
    docs.extend(leaders.iter().map(|&leader| first_doc + leader as u32));
    docs.sort_unstable();
    scores.clear();
    scores
        .extend(docs.iter().map(|doc| {
            std::mem::replace(&mut sums[(doc - first_doc) as usize], f32::NEG_INFINITY)
        }));
}

/// Adds the lists from `next` on to the scratch space's documents, dropping those that fall out of
/// reach, and offers the others.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn complete(
    ranker: &mut Ranker,
    next: usize,
    lengths: &Lengths,
    scratch: &mut Scratch,
) -> Decoded<()> {
    let (formula, floor) = (ranker.formula, ranker.top.floor);
    let (mut docs, mut scores) = (&mut scratch.docs[..], &mut scratch.scores[..]);
    for &WeightedList { list, weight, rest } in &ranker.lists[next..] {
        if rest < floor {
            let mut kept = 0;
            for at in 0..docs.len() {
                (docs[kept], scores[kept]) = (docs[at], scores[at]);
                kept += usize::from(scores[kept] + rest >= floor);
            }
            (docs, scores) = (&mut docs[..kept], &mut scores[..kept]);
        }
        list.probe(docs, |at, frequency| {
            scores[at] += weight * formula.share(frequency, lengths, docs[at])
        })?;
    }
    ranker.top.offer(ranker.filter, docs, scores)
}
