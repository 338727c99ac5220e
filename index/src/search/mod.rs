//! From a query to hits: plan it, rank each segment into one list of the best, then describe those.

mod candidates;
mod condition;
mod explain;
mod filter;
mod highlight;
mod matcher;
mod options;
mod plan;
mod rank;
mod results;
mod scoring;
mod snippet;
mod syntax;
mod top;

pub use options::{Mode, Scoring, SearchOptions, Weights};
pub use results::{Details, Hit, QueryExplanation, QueryTerm, Results, TermScore, Verdict};

use crate::Index;
use crate::codec::prefetch;
use crate::error::{Blame, Decoded, Result};
use crate::segment::{StoreReader, as_text};
use crate::term::Term;
use condition::Condition;
use filter::Filter;
use highlight::Highlighter;
use matcher::Matcher;
use plan::Plan;
use rank::Ranker;
use scoring::Scorer;
use std::time::Instant;
use top::{Ranked, Top};

/// As many as a short query needs cost no allocation.
type Few<T> = smallvec::SmallVec<[T; 16]>;

impl Index {
    /// The best hits for a query. They do not depend on how the index is sharded or was built.
    pub fn search(&self, query: &str, options: &SearchOptions) -> Result<Results> {
        let started = Instant::now();
        self.prepare(query, options, |prepared| {
            let best = prepared.best(options.limit)?;
            // Locate every id before reading any, so that the waits for memory overlap.
            let mut ids = Few::new();
            for Ranked { segment, doc, .. } in &best {
                let id = segment.id(*doc).blame(&segment.path)?;
                prefetch(id, 1);
                ids.push(id);
            }
            let mut hits = Vec::with_capacity(best.len());
            for (hit, id) in best.iter().zip(ids) {
                hits.push(Hit {
                    id: as_text(id).blame(&hit.segment.path)?.to_owned(),
                    score: hit.score,
                    details: None,
                    explanation: None,
                });
            }
            prepared.describe(
                options,
                best.iter().map(|hit| (hit.number, hit.doc)).zip(&mut hits),
            )?;
            let explanation = options.explain.then(|| prepared.explanation());
            Ok(Results {
                query: query.into(),
                hits,
                explanation,
                micros: started.elapsed().as_nanos() as f64 / 1e3,
            })
        })
    }

    /// Gives hits that were found without them the snippets and explanations that `options` asks
    /// for, so that only the hits that are shown need pay for those.
    pub fn describe(&self, query: &str, options: &SearchOptions, hits: &mut [Hit]) -> Result<()> {
        let mut located = Vec::new();
        for hit in hits {
            located.extend(self.locate(&hit.id)?.map(|place| (place, hit)));
        }
        self.prepare(query, options, |prepared| {
            prepared.describe(options, located.into_iter())
        })
    }

    /// Says why the document with this id does or does not match.
    pub fn explain_id(&self, query: &str, options: &SearchOptions, id: &str) -> Result<Verdict> {
        self.prepare(query, options, |prepared| prepared.verdict(id))
    }

    fn prepare<T>(
        &self,
        query: &str,
        options: &SearchOptions,
        run: impl FnOnce(&Query<'_>) -> Result<T>,
    ) -> Result<T> {
        let plan = Plan::new(self, query, options)?;
        run(&Query {
            index: self,
            plan: &plan,
            scorer: Scorer::new(self, &plan, options)?,
        })
    }
}

/// A plan with its terms looked up.
struct Query<'a> {
    index: &'a Index,
    plan: &'a Plan<'a>,
    scorer: Scorer<'a>,
}

/// Up to this many, searching a query's own terms beats asking the dictionary again.
const FEW_TERMS: usize = 32;

impl<'a> Query<'a> {
    fn best(&self, limit: usize) -> Result<Vec<Ranked<'a>>> {
        let mut top = Top::new(limit);
        for (number, segment) in self.index.segments.iter().enumerate() {
            self.rank_segment(number, &mut top).blame(&segment.path)?;
        }
        Ok(top.into_sorted())
    }

    fn matcher(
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
    fn filter(&self, number: usize) -> Filter<'a, 'a> {
        Filter {
            segment: &self.index.segments[number],
            number,
            analyzer: &*self.index.analyzer,
            folds: self.plan.traits.folds,
            required: Vec::new(),
            excluded: Vec::new(),
        }
    }

    fn rank_segment(&self, number: usize, top: &mut Top<'a>) -> Decoded<()> {
        let mut filter = self.filter(number);
        let mut within = None;
        for condition in &self.plan.required {
            let mut matcher = self.matcher(condition, number, within)?;
            if matcher.candidates.is_empty() {
                return Ok(());
            }
            within = Some(std::mem::take(&mut matcher.candidates));
            filter
                .required
                .extend(Some(matcher).filter(|matcher| !matcher.is_settled()));
        }
        for condition in &self.plan.excluded {
            filter
                .excluded
                .push(self.matcher(condition, number, within.clone())?);
        }
        let formula = self.scorer.formula;
        let present = self
            .scorer
            .terms
            .iter()
            .filter_map(|term| Some((self.scorer.list(term, number)?, term.weight)));
        let lists = rank::with_bounds(present, &formula);
        let mut ranker = Ranker {
            formula,
            lists: &lists,
            filter: &filter,
            top,
        };
        ranker.rank(within)
    }

    fn describe<'h>(
        &self,
        options: &SearchOptions,
        hits: impl Iterator<Item = ((usize, u32), &'h mut Hit)>,
    ) -> Result<()> {
        if !options.snippets && !options.explain {
            return Ok(());
        }
        let highlighter = Highlighter::new(self.index, self.plan, options.mode);
        let mut hits: Vec<_> = hits.collect();
        // In stored order, neighbours share a decompressed block.
        hits.sort_unstable_by_key(|(place, _)| *place);
        for same_segment in hits.chunk_by_mut(|a, b| a.0.0 == b.0.0) {
            let segment = &self.index.segments[same_segment[0].0.0];
            let mut reader = StoreReader::new(segment);
            for &mut ((number, doc), ref mut hit) in same_segment {
                if options.snippets {
                    let fields = self
                        .index
                        .manifest
                        .stored
                        .then(|| reader.get(doc))
                        .transpose()
                        .blame(&segment.path)?;
                    hit.details = Some(
                        fields
                            .map(|fields| highlighter.details(fields))
                            .unwrap_or_default(),
                    );
                }
                if options.explain {
                    hit.explanation = Some(self.term_scores(number, doc).blame(&segment.path)?);
                }
            }
        }
        Ok(())
    }
}
