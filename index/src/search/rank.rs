//! Finds a segment's best documents without scoring them all (MaxScore, a term at a time).
//!
//! A term adds at most its weight. The rare terms, which weigh most for their length, are added
//! up in full; once the remaining weights together cannot reach the floor, no new document can win, and
//! the common terms are only looked up for those still in the running.

use super::candidates::{Candidates, WINDOW};
use super::filter::Filter;
use super::scoring::Formula;
use super::segment_scorer::SegmentScorer;
use super::tiers::Grade;
use super::top::Top;
use crate::codec::lanes::MASK_LANES;
use crate::error::Decoded;
use crate::mask::DocMask;
use crate::postings::List;
use crate::segment::{IndexSegment, Part};
use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

/// A list with fewer documents in a window is cheaper to add up than to avoid.
const SHORT_LIST: u64 = 4000;

pub(super) struct WeightedList<'a> {
    pub list: &'a List<'a>,
    pub weight: f32,
    /// The most that this list and the later ones can add.
    pub rest: f32,
}

/// Takes lists in the order in which they are added up.
pub(super) fn with_bounds<'a>(
    lists: impl Iterator<Item = (&'a List<'a>, f32)>,
    formula: &Formula,
) -> Vec<WeightedList<'a>> {
    let mut weighted = Vec::with_capacity(lists.size_hint().1.unwrap_or(0));
    weighted.extend(lists.map(|(list, weight)| WeightedList {
        list,
        weight,
        rest: f32::INFINITY,
    }));
    let mut lists = weighted;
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
    candidates: Candidates,
    leaders: Candidates,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Ranks one tier of one segment.
pub(super) struct Ranker<'r, 'a> {
    pub scorer: &'r SegmentScorer<'r>,
    pub grade: Grade,
    pub filter: &'r Filter<'a, 'r>,
    /// No other document of a window is offered.
    pub allowed: Option<&'r DocMask>,
    /// Nor is one of these, which rise.
    pub barred: &'r [u32],
    /// The least sum of terms that can still be a hit.
    pub least_sum: f32,
    pub top: &'r mut Top<'a>,
}

impl Ranker<'_, '_> {
    /// Offers the documents `within`, which rise, even if they have none of the terms; without
    /// those, every document that scores.
    pub fn rank(mut self, within: Option<&[u32]>) -> Decoded<()> {
        let scorer = self.scorer;
        if !scorer.extras.is_empty() {
            // Their sums do not bound their scores, so nothing is pruned.
            let is_wanted = |doc: &u32| {
                within.map_or_else(
                    || self.is_open(*doc),
                    |docs| docs.binary_search(doc).is_ok(),
                )
            };
            let docs: Vec<u32> = scorer
                .extras
                .iter()
                .map(|extra| extra.0)
                .filter(is_wanted)
                .collect();
            self.offer(&docs, &scorer.scores(self.grade, &docs)?)?;
        }
        let documents = self.filter.segment.documents();
        // Taken, not borrowed: while this thread waits on a recheck, rayon may give it another query.
        let mut scratch = SCRATCH.take();
        if let Some(docs) = within {
            let mut docs = Cow::Borrowed(docs);
            if !scorer.extras.is_empty() {
                docs.to_mut().retain(|&doc| scorer.extra(doc).is_none());
            }
            for docs in docs.chunks(WINDOW as usize) {
                rank_among(&mut self, docs, &mut scratch)?;
            }
        } else {
            for start in (0..documents).step_by(WINDOW as usize) {
                if scorer
                    .lists
                    .first()
                    .is_some_and(|first| first.rest >= self.least_sum)
                {
                    rank_window(
                        &mut self,
                        start..documents.min(start + WINDOW),
                        &mut scratch,
                    )?;
                }
            }
        }
        SCRATCH.set(scratch);
        if within.is_none() && scorer.has_rest_terms() && self.least_sum <= 0.0 {
            self.rank_rests()?;
        }
        Ok(())
    }

    /// Offers the documents that have terms in their rest alone, which no window meets.
    fn rank_rests(&mut self) -> Decoded<()> {
        let mut holders = self.scorer.holders(&[Part::Rest])?;
        holders.remove(&self.scorer.holders(&[Part::Main])?);
        holders.keep(&DocMask::live(self.filter.segment));
        let is_wanted = |&doc: &u32| self.is_open(doc) && self.scorer.extra(doc).is_none();
        let docs: Vec<u32> = holders.iter().filter(is_wanted).collect();
        let mut scores = vec![0.0; docs.len()];
        self.scorer.finish(self.grade, &docs, &mut scores)?;
        self.offer(&docs, &scores)
    }

    fn is_open(&self, doc: u32) -> bool {
        self.allowed.is_none_or(|allowed| allowed.contains(doc))
            && self.barred.binary_search(&doc).is_err()
    }

    #[inline(always)]
    fn offer(&mut self, docs: &[u32], scores: &[f32]) -> Decoded<()> {
        self.top.offer(self.filter, docs, scores)?;
        self.least_sum = self.scorer.least_sum(self.grade, self.top.floor);
        Ok(())
    }

    /// How many of so many documents to finish early, which lifts the floor close to its final
    /// height; none if too few would be left to gain from it.
    fn leader_count(&self, documents: usize) -> Option<usize> {
        (self.scorer.formula.is_bounded() && self.top.limit < documents / 8)
            .then(|| 2 * self.top.limit)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn rank_among(ranker: &mut Ranker, docs: &[u32], scratch: &mut Scratch) -> Decoded<()> {
    let Scratch {
        candidates,
        leaders,
        ..
    } = scratch;
    let lengths = ranker
        .filter
        .segment
        .lengths(docs[0]..docs[docs.len() - 1].saturating_add(1))?;
    candidates.take_all(docs, &lengths);
    let (Some(count), [first, _, ..]) = (ranker.leader_count(docs.len()), &ranker.scorer.lists[..])
    else {
        return complete(ranker, 0, candidates);
    };
    candidates.add(first.list, first.weight, &ranker.scorer.formula)?;
    leaders.take_leaders(candidates.scores(), count, |at| docs[at as usize], &lengths);
    complete(ranker, 1, leaders)?;
    complete(ranker, 1, candidates)
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn rank_window(ranker: &mut Ranker, window: Range<u32>, scratch: &mut Scratch) -> Decoded<()> {
    let Scratch {
        sums, candidates, ..
    } = scratch;
    let segment = ranker.filter.segment;
    let (formula, lengths, first) = (
        ranker.scorer.formula,
        segment.lengths(window.clone())?,
        window.start,
    );
    if sums.is_empty() {
        *sums = vec![0.0; WINDOW as usize];
    }
    let used = window.len().next_multiple_of(MASK_LANES);
    match ranker.allowed {
        None => sums[..used].fill(0.0),
        Some(allowed) => bar_others(&mut sums[..used], &allowed.words()[first as usize / 64..]),
    }
    let extras = ranker.scorer.extras.iter().map(|extra| &extra.0);
    for doc in ranker
        .barred
        .iter()
        .chain(extras)
        .filter(|doc| window.contains(doc))
    {
        sums[(doc - first) as usize] = f32::NEG_INFINITY;
    }
    let (mut next, mut added, mut added_when_led) = (0, 0, 0);
    while let Some(&WeightedList { list, weight, rest }) = ranker.scorer.lists.get(next) {
        if ranker.filter.cancel.is_cancelled() {
            return Ok(());
        }
        let expected = u64::from(list.len) * window.len() as u64 / u64::from(segment.documents());
        let is_worth_avoiding = expected > SHORT_LIST && rest >= ranker.least_sum;
        if let Some(count) = ranker
            .leader_count(added as usize)
            .filter(|_| is_worth_avoiding && added > 2 * added_when_led)
        {
            candidates.take_leaders(&mut sums[..used], count, |at| first + at, &lengths);
            complete(ranker, next, candidates)?;
            added_when_led = added;
        }
        // Just past the floor nearly every document met so far is still in the running, and
        // adding one more short list is cheaper than looking them all up.
        let is_cheap = expected < added && rest >= 0.75 * ranker.least_sum;
        if rest < ranker.least_sum && !is_cheap {
            break;
        }
        candidates.take_list(list, weight, &formula, window.clone(), &lengths)?;
        let ((docs, scores), sums) = (candidates.scored(), &mut sums[..WINDOW as usize]);
        for (doc, score) in docs.iter().zip(scores) {
            sums[(doc % WINDOW) as usize] += score;
        }
        (next, added) = (next + 1, added + expected);
    }
    let rest = ranker.scorer.lists.get(next).map_or(0.0, |list| list.rest);
    candidates.take_at_least(
        &sums[..used],
        first,
        (ranker.least_sum - rest).max(f32::MIN_POSITIVE),
        &lengths,
    );
    complete(ranker, next, candidates)
}

/// Starts the sums of the allowed documents at zero, and the others' where no term can lift them.
#[inline(always)]
fn bar_others(sums: &mut [f32], allowed: &[u64]) {
    for (at, sums) in sums.as_chunks_mut::<MASK_LANES>().0.iter_mut().enumerate() {
        let bits = (allowed[at / 2] >> (at % 2 * MASK_LANES)) as u32;
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum = if bits & 1 << lane == 0 {
                f32::NEG_INFINITY
            } else {
                0.0
            };
        }
    }
}

/// The full score of each of `docs`, which rise.
pub(super) fn score_all(
    segment: &IndexSegment,
    lists: &[WeightedList<'_>],
    formula: &Formula,
    docs: &[u32],
) -> Decoded<Vec<f32>> {
    let (mut scratch, mut scores) = (SCRATCH.take(), Vec::with_capacity(docs.len()));
    let candidates = &mut scratch.candidates;
    for docs in docs.chunks(WINDOW as usize) {
        let lengths = segment.lengths(docs[0]..docs[docs.len() - 1].saturating_add(1))?;
        candidates.take_all(docs, &lengths);
        List::prefetch(lists.iter().map(|weighted| weighted.list), docs)?;
        for weighted in lists {
            candidates.add(weighted.list, weighted.weight, formula)?;
        }
        scores.extend_from_slice(candidates.scores());
    }
    SCRATCH.set(scratch);
    Ok(scores)
}

/// Adds the lists from `next` on, dropping candidates that fall out of reach, and offers the others.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn complete(ranker: &mut Ranker, next: usize, candidates: &mut Candidates) -> Decoded<()> {
    List::prefetch(
        ranker.scorer.lists[next..]
            .iter()
            .map(|weighted| weighted.list),
        candidates.docs(),
    )?;
    for &WeightedList { list, weight, rest } in &ranker.scorer.lists[next..] {
        if ranker.filter.cancel.is_cancelled() {
            return Ok(());
        } else if rest < ranker.least_sum {
            candidates.prune(rest, ranker.least_sum);
        }
        candidates.add(list, weight, &ranker.scorer.formula)?;
    }
    if ranker.scorer.changes_sums(ranker.grade) {
        candidates.prune(0.0, ranker.least_sum);
        let (docs, sums) = candidates.scored_mut();
        ranker.scorer.finish(ranker.grade, docs, sums)?;
    }
    let (docs, scores) = candidates.scored();
    ranker.offer(docs, scores)
}
