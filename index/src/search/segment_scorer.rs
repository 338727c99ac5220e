//! A query's whole score in one segment: its terms in titles and texts, which ranking prunes by,
//! then other ways to write a word, terms that only a rest has, and the tier.

use super::rank::{WeightedList, score_all, with_bounds};
use super::scoring::{Formula, Scorer};
use super::tiers::Grade;
use crate::error::Decoded;
use crate::mask::DocMask;
use crate::postings::{Columns, List};
use crate::segment::{IndexSegment, Part};

/// A sum of shares of weights may exceed the sum of the weights by rounding, but never by this much.
const ROUNDING: f32 = 1.001;

pub(super) struct SegmentScorer<'s> {
    pub segment: &'s IndexSegment,
    pub formula: Formula,
    pub lists: Vec<WeightedList<'s>>,
    rests: Vec<RestList<'s>>,
    /// The most that they can add.
    rest_bound: f32,
    /// By document: what other ways to write a word earn beyond the word as typed.
    pub extras: Vec<(u32, f32)>,
}

struct RestList<'s> {
    list: &'s List<'s>,
    main: Option<&'s List<'s>>,
    /// For a document that has the term only in its rest, however often.
    score: f32,
}

impl<'s> SegmentScorer<'s> {
    pub fn new(scorer: &'s Scorer<'s>, segment: &'s IndexSegment, number: usize) -> Self {
        let list = |term, part| scorer.list(term, number, part);
        let present = scorer
            .terms
            .iter()
            .filter_map(|term| Some((list(term, Part::Main)?, term.weight)));
        let mut rests = Vec::new();
        if let Some(share) = scorer.rest_share {
            rests.extend(scorer.terms.iter().filter_map(|term| {
                Some(RestList {
                    list: list(term, Part::Rest).filter(|_| term.weight > 0.0)?,
                    main: list(term, Part::Main),
                    score: term.weight * share,
                })
            }));
        }
        Self {
            segment,
            formula: scorer.formula,
            lists: with_bounds(present, &scorer.formula),
            rest_bound: rests.iter().map(|rest| rest.score).sum(),
            rests,
            extras: Vec::new(),
        }
    }

    /// Whether a score is more than the sum over `lists`, for a document that has no extra.
    #[inline(always)]
    pub fn changes_sums(&self, grade: Grade) -> bool {
        grade != Grade::PLAIN || !self.rests.is_empty()
    }

    /// No lower sum over `lists` gives a score of `floor`.
    #[inline(always)]
    pub fn least_sum(&self, grade: Grade, floor: f32) -> f32 {
        match self.changes_sums(grade) {
            // Each step of `finish` rounds, and this must never come out too high.
            true => {
                (floor * (1.0 - 8.0 * f32::EPSILON) - grade.bonus - self.rest_bound) / grade.scale
            }
            false => floor,
        }
    }

    /// Whether a score of `floor` is within reach, for a query of this whole weight.
    pub fn can_reach(&self, grade: Grade, floor: f32, whole_weight: f32) -> bool {
        !self.formula.is_bounded() || self.least_sum(grade, floor) <= whole_weight * ROUNDING
    }

    /// Turns the sums of `docs`, which rise, into scores.
    pub fn finish(&self, grade: Grade, docs: &[u32], sums: &mut [f32]) -> Decoded<()> {
        let mut in_rests = Vec::new();
        if !self.rests.is_empty() && !docs.is_empty() {
            in_rests.resize(docs.len(), 0.0);
            let [mut rest, mut main] = [(); 2].map(|()| Columns::default());
            rest.assign(docs);
            main.assign(docs);
            for term in &self.rests {
                term.list.probe(&mut rest)?;
                term.main.map(|list| list.probe(&mut main)).transpose()?;
                for (row, sum) in in_rests.iter_mut().enumerate() {
                    let is_in_main = term.main.is_some() && main.frequency(row).total() > 0;
                    if rest.frequency(row).total() > 0 && !is_in_main {
                        *sum += term.score;
                    }
                }
            }
        }
        for (row, sum) in sums.iter_mut().enumerate() {
            *sum = *sum * grade.scale + in_rests.get(row).unwrap_or(&0.0) + grade.bonus;
        }
        Ok(())
    }

    /// Over `lists`, for each of `docs`, which rise.
    pub fn sums(&self, docs: &[u32]) -> Decoded<Vec<f32>> {
        score_all(self.segment, &self.lists, &self.formula, docs)
    }

    /// Of `docs`, which rise, with nothing pruned.
    pub fn scores(&self, grade: Grade, docs: &[u32]) -> Decoded<Vec<f32>> {
        let mut scores = self.sums(docs)?;
        if !self.extras.is_empty() {
            for (&doc, score) in docs.iter().zip(&mut scores) {
                *score += self.extra(doc).unwrap_or(0.0);
            }
        }
        self.finish(grade, docs, &mut scores)?;
        Ok(scores)
    }

    pub fn extra(&self, doc: u32) -> Option<f32> {
        let found = self.extras.binary_search_by_key(&doc, |extra| extra.0);
        found.ok().map(|at| self.extras[at].1)
    }

    pub fn has_rest_terms(&self) -> bool {
        !self.rests.is_empty()
    }

    /// The documents that have a scoring term in one of these parts. Whoever takes them must keep
    /// only those of a sound mask.
    pub fn holders(&self, parts: &[Part]) -> Decoded<DocMask> {
        let mut holders = DocMask::none(self.segment);
        if parts.contains(&Part::Main) {
            let mut scoring = self.lists.iter().filter(|weighted| weighted.weight > 0.0);
            scoring.try_for_each(|weighted| weighted.list.mark(&mut holders))?;
        }
        if parts.contains(&Part::Rest) {
            self.rests
                .iter()
                .try_for_each(|rest| rest.list.mark(&mut holders))?;
        }
        Ok(holders)
    }
}
