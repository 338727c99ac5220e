//! Which documents of a segment match a query, and how well? Collectors ask only
//! [`rank`](Query::rank), [`matches`](Query::matches) and [`scores`](Query::scores).
//!
//! Once the search is cancelled they leave documents out, so their callers must then fail.

use super::SearchOptions;
use super::alternatives::ChoiceScorer;
use super::condition::Requirement;
use super::filter::Filter;
use super::matcher::{Doubt, Matcher, Narrower, Reach, union};
use super::plan::Plan;
use super::rank::Ranker;
use super::scoring::Scorer;
use super::segment_scorer::SegmentScorer;
use super::tiers::{Grade, Tier, Tiers, tiers};
use super::top::Top;
use crate::Index;
use crate::error::{Blame, Decoded, IndexError, Result};
use crate::mask::DocMask;
use crate::segment::Part;
use std::borrow::Cow;
use zici_base::Cancel;

/// With under one in so many documents allowed, looking those up beats adding up whole lists.
const FEW_ALLOWED: usize = 64;

/// A plan with its terms looked up.
pub(super) struct Query<'a> {
    pub index: &'a Index,
    pub plan: &'a Plan<'a>,
    pub scorer: Scorer<'a>,
    pub choices: Vec<ChoiceScorer<'a>>,
    pub cancel: &'a Cancel,
    tiers: Tiers<'a>,
    /// Whether a document that has a term earns something for it, and so is a hit.
    every_term_scores: bool,
}

/// What a segment's postings say about the query's conditions.
struct Selection<'a, 'm> {
    /// It has no candidates if any of the `allowed` that scores will do.
    matcher: Matcher<'a>,
    allowed: Option<Cow<'m, DocMask>>,
}

impl<'a> Query<'a> {
    pub fn new(index: &'a Index, plan: &'a Plan<'a>, options: &'a SearchOptions) -> Result<Self> {
        options.weights.validate()?;
        let scorer = Scorer::new(index, &plan.scored, options)?;
        let choices = plan
            .choices
            .iter()
            .map(|choice| ChoiceScorer::new(index, choice, options));
        let mut query = Self {
            index,
            plan,
            every_term_scores: options.weights.title > 0.0
                && scorer.terms.last().is_none_or(|term| term.weight > 0.0),
            choices: choices.collect::<Result<_>>()?,
            cancel: &options.cancel,
            tiers: Tiers::new(),
            scorer,
        };
        let mut is_in_a_rest = false;
        if let Some(word) = plan.unbroken.as_ref().filter(|_| plan.may_be_in_rest) {
            is_in_a_rest = query.in_any_segment(|number| {
                let matcher =
                    query
                        .narrower(number)
                        .among(&Matcher::default(), word, Reach::Rest)?;
                query.has_proved(number, matcher, &DocMask::live(&index.segments[number]))
            })?;
        }
        query.tiers = tiers(plan, &query.scorer, is_in_a_rest);
        Ok(query)
    }

    /// An error if what was found so far may be incomplete.
    #[inline]
    pub fn check(&self) -> Result<()> {
        self.cancel.check().map_err(IndexError::Stopped)
    }

    /// Offers the matches that could be among the best. Only those `allowed` count, if given.
    pub fn rank(&self, number: usize, allowed: Option<&DocMask>, top: &mut Top<'a>) -> Decoded<()> {
        let Selection {
            mut matcher,
            allowed,
        } = self.select(number, &self.plan.requirements, allowed)?;
        if matcher.is_empty() {
            return Ok(());
        }
        let (segment, allowed) = (&self.index.segments[number], allowed.as_deref());
        let scorer = self.segment_scorer(number, matcher.candidates.as_deref())?;
        let is_few = |allowed: &DocMask| allowed.len() < segment.documents() as usize / FEW_ALLOWED;
        if matcher.candidates.is_none() && (allowed.is_some_and(is_few) || !self.every_term_scores)
        {
            let allowed = allowed.cloned().unwrap_or_else(|| DocMask::live(segment));
            matcher.candidates = Some(self.scoring(&scorer, &allowed)?.to_vec());
        }
        // The documents of the tiers so far, where `matcher` has no candidates to take them from.
        let mut barred = Vec::new();
        for tier in &self.tiers {
            if matcher.is_empty()
                || !scorer.can_reach(tier.grade, top.floor, self.scorer.whole_weight)
            {
                break;
            }
            let mut own = Matcher::default();
            if !tier.requirements.is_empty() {
                own = Matcher::within(matcher.candidates.clone());
                self.narrower(number)
                    .narrow(&mut own, tier.requirements, tier.reach)?;
                if let Some(docs) = &mut own.candidates {
                    docs.retain(|doc| {
                        allowed.is_none_or(|mask| mask.contains(*doc))
                            && barred.binary_search(doc).is_err()
                    });
                }
                if own.is_empty() {
                    continue;
                }
            }
            let ranker = Ranker {
                scorer: &scorer,
                grade: tier.grade,
                filter: &self.filter(number, [&matcher.doubts, &own.doubts]),
                allowed,
                barred: &barred,
                least_sum: scorer.least_sum(tier.grade, top.floor),
                top,
            };
            ranker.rank(own.candidates.as_deref().or(matcher.candidates.as_deref()))?;
            match &own.candidates {
                Some(docs) if own.doubts.is_empty() && matcher.candidates.is_none() => {
                    barred = union([&barred[..], docs])
                }
                _ => matcher.exclude(own),
            }
        }
        Ok(())
    }

    /// Every match among the `allowed`, which are live.
    pub fn matches(&self, number: usize, allowed: &DocMask) -> Decoded<DocMask> {
        let (matcher, mut found) = self.unproved(number, &self.plan.requirements, allowed)?;
        if !matcher.doubts.is_empty() {
            let mut docs = found.to_vec();
            self.filter(number, [&matcher.doubts, &[]])
                .retain(&mut docs)?;
            found = DocMask::of(&self.index.segments[number], &docs);
        }
        Ok(found)
    }

    /// Whether one of the `allowed` would match, if the query had only these requirements.
    pub fn has_match(
        &self,
        number: usize,
        requirements: &'a [Requirement<'a>],
        allowed: &DocMask,
    ) -> Decoded<bool> {
        let (matcher, found) = self.unproved(number, requirements, allowed)?;
        self.has_proved(number, matcher, &found)
    }

    pub fn in_any_segment(&self, holds: impl Fn(usize) -> Decoded<bool>) -> Result<bool> {
        for (number, segment) in self.index.segments.iter().enumerate() {
            if holds(number).blame(&segment.path)? {
                return Ok(true);
            }
        }
        self.check().map(|()| false)
    }

    /// The score of each of `docs`, which rise.
    pub fn scores(&self, number: usize, docs: &[u32]) -> Decoded<Vec<f32>> {
        let scorer = self.segment_scorer(number, Some(docs))?;
        let mut scores = vec![0.0; docs.len()];
        for (tier, own) in self.by_tier(number, docs)? {
            let mut rows = docs.iter().zip(&mut scores);
            for (doc, score) in own.iter().zip(scorer.scores(tier.grade, &own)?) {
                if let Some((_, slot)) = rows.find(|row| row.0 == doc) {
                    *slot = score;
                }
            }
        }
        Ok(scores)
    }

    /// Each tier that has some of `docs`, which rise, with those.
    pub fn by_tier(&self, number: usize, docs: &[u32]) -> Decoded<Vec<(&Tier<'a>, Vec<u32>)>> {
        let (mut left, mut found) = (docs.to_vec(), Vec::new());
        for tier in &self.tiers {
            let own = self.meeting(number, tier.requirements, tier.reach, Some(&left))?;
            left.retain(|doc| own.binary_search(doc).is_err());
            found.extend((!own.is_empty()).then_some((tier, own)));
        }
        Ok(found)
    }

    /// Those of the documents, which rise, or else of all, that meet the requirements.
    pub fn meeting(
        &self,
        number: usize,
        requirements: &'a [Requirement<'a>],
        reach: Reach,
        among: Option<&[u32]>,
    ) -> Decoded<Vec<u32>> {
        let mut matcher = Matcher::within(among.map(<[u32]>::to_vec));
        self.narrower(number)
            .narrow(&mut matcher, requirements, reach)?;
        let all = || (0..self.index.segments[number].documents()).collect();
        let mut docs = matcher.candidates.take().unwrap_or_else(all);
        self.filter(number, [&matcher.doubts, &[]])
            .retain(&mut docs)?;
        Ok(docs)
    }

    /// Its scores are right only for the documents `among`, if those are given.
    pub fn segment_scorer(
        &self,
        number: usize,
        among: Option<&[u32]>,
    ) -> Decoded<SegmentScorer<'_>> {
        let mut scorer = SegmentScorer::new(&self.scorer, &self.index.segments[number], number);
        if !self.choices.is_empty() {
            scorer.extras = self.extras(number, among)?;
        }
        Ok(scorer)
    }

    /// Those of the `allowed` that may match, and what is left to prove of them.
    pub fn unproved(
        &self,
        number: usize,
        requirements: &'a [Requirement<'a>],
        allowed: &DocMask,
    ) -> Decoded<(Matcher<'a>, DocMask)> {
        let mut selection = self.select(number, requirements, Some(allowed))?;
        let found = match selection.matcher.candidates.take() {
            Some(docs) => DocMask::of(&self.index.segments[number], &docs),
            None => self.scoring(
                &self.segment_scorer(number, None)?,
                selection.allowed.as_deref().unwrap_or(allowed),
            )?,
        };
        Ok((selection.matcher, found))
    }

    /// Whether any of `docs` meets the matcher. Proof is costly, so it goes in growing waves.
    fn has_proved(&self, number: usize, matcher: Matcher<'a>, docs: &DocMask) -> Decoded<bool> {
        let filter = self.filter(number, [&matcher.doubts, &[]]);
        let mut waiting: Box<dyn Iterator<Item = u32>> = match &matcher.candidates {
            Some(own) => Box::new(own.iter().copied().filter(|&doc| docs.contains(doc))),
            None => Box::new(docs.iter()),
        };
        let mut wave_len = 1;
        loop {
            let mut wave: Vec<u32> = waiting.by_ref().take(wave_len).collect();
            let is_last = wave.len() < wave_len;
            filter.retain(&mut wave)?;
            if is_last || !wave.is_empty() {
                return Ok(!wave.is_empty());
            }
            wave_len = wave_len.saturating_mul(4);
        }
    }

    /// Those of the `allowed` that score above zero.
    fn scoring(&self, scorer: &SegmentScorer<'_>, allowed: &DocMask) -> Decoded<DocMask> {
        let mut found = scorer.holders(&Part::ALL)?;
        scorer.extras.iter().for_each(|&(doc, _)| found.insert(doc));
        found.keep(allowed);
        if !self.every_term_scores {
            let docs = found.to_vec();
            let scored = docs.iter().zip(scorer.scores(Grade::PLAIN, &docs)?);
            let docs: Vec<u32> = scored
                .filter(|&(_, score)| score > 0.0)
                .map(|(&doc, _)| doc)
                .collect();
            found = DocMask::of(scorer.segment, &docs);
        }
        Ok(found)
    }

    #[inline]
    fn select<'m>(
        &self,
        number: usize,
        requirements: &'a [Requirement<'a>],
        allowed: Option<&'m DocMask>,
    ) -> Decoded<Selection<'a, 'm>> {
        let (segment, mut matcher) = (&self.index.segments[number], Matcher::default());
        self.narrower(number)
            .narrow(&mut matcher, requirements, Reach::Both)?;
        if let (Some(docs), Some(allowed)) = (&mut matcher.candidates, allowed) {
            docs.retain(|&doc| allowed.contains(doc));
        }
        let mut allowed = allowed.map(Cow::Borrowed);
        if !self.plan.needs_term {
            let all = || {
                allowed
                    .as_deref()
                    .map_or_else(|| (0..segment.documents()).collect(), DocMask::to_vec)
            };
            matcher.candidates.get_or_insert_with(all);
        } else if let Some(docs) = matcher.candidates.take_if(|docs| !docs.is_empty()) {
            allowed = Some(Cow::Owned(DocMask::of(segment, &docs)));
        }
        Ok(Selection { matcher, allowed })
    }

    fn narrower(&self, number: usize) -> Narrower<'a, '_> {
        Narrower {
            segment: &self.index.segments[number],
            number,
            scorer: &self.scorer,
            cancel: self.cancel,
        }
    }

    fn filter<'m>(&'m self, number: usize, doubts: [&'m [Doubt<'a>]; 2]) -> Filter<'a, 'm> {
        Filter {
            segment: &self.index.segments[number],
            number,
            analyzer: &*self.index.analyzer,
            cancel: self.cancel,
            doubts,
        }
    }
}
