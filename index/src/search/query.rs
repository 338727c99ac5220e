//! Which documents of a segment match a query, and how well? Collectors ask only
//! [`rank`](Query::rank), [`matches`](Query::matches) and [`scores`](Query::scores).

use super::SearchOptions;
use super::condition::Condition;
use super::filter::Filter;
use super::matcher::Matcher;
use super::plan::Plan;
use super::rank::{self, Ranker};
use super::scoring::Scorer;
use super::top::Top;
use crate::Index;
use crate::error::{Decoded, Result};
use crate::mask::DocMask;
use crate::postings::List;
use crate::term::Term;

/// Up to this many, searching a query's own terms beats asking the dictionary again.
const FEW_TERMS: usize = 32;
/// With under one in so many documents allowed, looking those up beats adding up whole lists.
const FEW_ALLOWED: usize = 64;

/// A plan with its terms looked up.
pub(super) struct Query<'a> {
    pub index: &'a Index,
    pub plan: &'a Plan<'a>,
    pub scorer: Scorer<'a>,
    /// Whether a term that is only in a title scores, and so makes a hit.
    titles_score: bool,
}

/// What a segment's postings say about the query's conditions.
struct Selection<'a> {
    /// Rising. None if nothing is required, so that any document that scores will do.
    candidates: Option<Vec<u32>>,
    filter: Filter<'a, 'a>,
}

impl<'a> Query<'a> {
    pub fn new(index: &'a Index, plan: &'a Plan<'a>, options: &SearchOptions) -> Result<Self> {
        Ok(Self {
            index,
            plan,
            scorer: Scorer::new(index, plan, options)?,
            titles_score: options.weights.title > 0.0,
        })
    }

    /// Offers the matches that could be among the best. Only those `allowed` count, if given.
    pub fn rank(&self, number: usize, allowed: Option<&DocMask>, top: &mut Top<'a>) -> Decoded<()> {
        let Some(Selection {
            mut candidates,
            filter,
        }) = self.select(number, allowed)?
        else {
            return Ok(());
        };
        let documents = filter.segment.documents() as usize;
        if let (None, Some(allowed)) = (&candidates, allowed)
            && allowed.len() < documents / FEW_ALLOWED
        {
            candidates = Some(self.scoring(number, allowed)?.to_vec());
        }
        let formula = self.scorer.formula;
        let lists = rank::with_bounds(self.lists(number), &formula);
        let mut ranker = Ranker {
            formula,
            lists: &lists,
            filter: &filter,
            allowed,
            top,
        };
        ranker.rank(candidates)
    }

    /// Every match among the `allowed`, which are live.
    pub fn matches(&self, number: usize, allowed: &DocMask) -> Decoded<DocMask> {
        let mut found = DocMask::none(&self.index.segments[number]);
        let Some(Selection { candidates, filter }) = self.select(number, Some(allowed))? else {
            return Ok(found);
        };
        let mut docs = match candidates {
            Some(docs) => docs,
            None if filter.excluded.is_empty() => return self.scoring(number, allowed),
            None => self.scoring(number, allowed)?.to_vec(),
        };
        filter.retain(&mut docs)?;
        docs.into_iter().for_each(|doc| found.insert(doc));
        Ok(found)
    }

    /// The score of each of `docs`, which rise.
    pub fn scores(&self, number: usize, docs: &[u32]) -> Decoded<Vec<f32>> {
        let formula = self.scorer.formula;
        let lists = rank::with_bounds(self.lists(number), &formula);
        rank::score_all(&self.index.segments[number], &lists, &formula, docs)
    }

    /// Each list that scores and its weight, weightiest first.
    fn lists(&self, number: usize) -> impl Iterator<Item = (&List<'a>, f32)> {
        let terms = self.scorer.terms.iter();
        terms.filter_map(move |term| Some((self.scorer.list(term, number)?, term.weight)))
    }

    /// Those of the `allowed` that score above zero.
    fn scoring(&self, number: usize, allowed: &DocMask) -> Decoded<DocMask> {
        let segment = &self.index.segments[number];
        let mut found = DocMask::none(segment);
        for (list, _) in self.lists(number).filter(|&(_, weight)| weight > 0.0) {
            list.mark(&mut found)?;
        }
        found.keep(allowed);
        if !self.titles_score {
            let docs = std::mem::replace(&mut found, DocMask::none(segment)).to_vec();
            let scored = docs.iter().zip(self.scores(number, &docs)?);
            (scored.filter(|&(_, score)| score > 0.0)).for_each(|(&doc, _)| found.insert(doc));
        }
        Ok(found)
    }

    /// None if no document can match.
    #[inline]
    fn select(&self, number: usize, allowed: Option<&DocMask>) -> Decoded<Option<Selection<'a>>> {
        let (mut filter, mut candidates) = (self.filter(number), None);
        for condition in &self.plan.required {
            let mut matcher = self.matcher(condition, number, candidates)?;
            let mut docs = std::mem::take(&mut matcher.candidates);
            if let Some(allowed) = allowed {
                docs.retain(|&doc| allowed.contains(doc));
            }
            if docs.is_empty() {
                return Ok(None);
            }
            candidates = Some(docs);
            filter
                .required
                .extend(Some(matcher).filter(|matcher| !matcher.is_settled()));
        }
        for condition in &self.plan.excluded {
            filter
                .excluded
                .push(self.matcher(condition, number, candidates.clone())?);
        }
        Ok(Some(Selection { candidates, filter }))
    }

    pub fn matcher(
        &self,
        condition: &'a Condition<'_>,
        number: usize,
        within: Option<Vec<u32>>,
    ) -> Decoded<Matcher<'a>> {
        let segment = &self.index.segments[number];
        let list_of = |term: Term<'_>| match self
            .scorer
            .terms
            .iter()
            .take(FEW_TERMS)
            .find(|scored| scored.term == term)
        {
            Some(scored) => Ok(self.scorer.list(scored, number).copied()),
            None => segment.list(term),
        };
        Matcher::new(condition, segment, list_of, within)
    }

    /// A filter that so far lets everything through.
    pub fn filter(&self, number: usize) -> Filter<'a, 'a> {
        Filter {
            segment: &self.index.segments[number],
            number,
            analyzer: &*self.index.analyzer,
            folds: self.plan.traits.folds,
            required: Vec::new(),
            excluded: Vec::new(),
        }
    }
}
