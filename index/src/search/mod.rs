//! From a query to hits: plan it, collect what is asked for from each segment, then describe the
//! hits that are shown.

mod alternatives;
mod camel_case;
mod candidates;
mod collect;
mod condition;
mod defaults;
mod explain;
mod expression;
mod filter;
mod highlight;
mod hits;
mod long_chain;
mod matcher;
mod occurrences;
mod options;
mod pattern;
mod plan;
mod positions;
mod query;
mod rank;
mod recheck;
mod request;
mod results;
mod rewrite;
mod scoring;
mod segment_scorer;
mod selection;
mod snippet;
mod suggestion;
mod syntax;
mod tiers;
mod tokens;
mod top;
mod tree;
mod vocabulary;

pub use defaults::SearchDefaults;
pub use hits::Hits;
pub use occurrences::OccurrenceFinder;
pub use options::{Match, Mode, Scoring, SearchOptions, Sort, Weights};
pub use request::{Parameter, SearchRequest, Takes};
pub use results::{
    Details, DocumentExplanation, FacetCount, Facets, Hit, QueryExplanation, QueryTerm, Results,
    TermScore,
};
pub use rewrite::QueryOutline;
pub use scoring::Rescorer;
pub use selection::{Grouping, Scan, Scanned, Selection};

use crate::columns::FieldTests;
use crate::error::{Blame, IndexError, Result};
use crate::mask::DocMask;
use crate::segment::StoreReader;
use crate::{Document, Index};
use collect::{Collected, Scope};
use highlight::Highlighter;
use plan::Plan;
use query::Query;
use std::time::Instant;
use tree::Node;

/// As many as a short query needs cost no allocation.
type Few<T> = smallvec::SmallVec<[T; 16]>;

impl Index {
    /// The options that a search of this index has unless it sets others.
    pub fn search_options(&self) -> SearchOptions {
        self.search_defaults().options()
    }

    /// Those of them that were [configured](crate::IndexWriter::configure).
    pub fn search_defaults(&self) -> &SearchDefaults {
        &self.manifest.defaults
    }

    /// The best hits for a query. They do not depend on how the index is sharded or was built.
    pub fn search(&self, query: &str, options: &SearchOptions) -> Result<Results> {
        let started = Instant::now();
        self.prepare(query, options, |scope| {
            let collected = scope.collect(options)?;
            let hits = scope.query.hits(options, &collected.hits)?;
            scope.results(query, options, &collected, hits, started)
        })
    }

    /// As [`search`](Self::search), with hits that are described as `read` takes them. Until
    /// then each costs 24 bytes.
    pub fn stream<T, E: From<IndexError>>(
        &self,
        query: &str,
        options: &SearchOptions,
        read: impl FnOnce(Results<Hits<'_>>) -> Result<T, E>,
    ) -> Result<T, E> {
        let started = Instant::now();
        self.prepare(query, options, |scope| {
            let collected = scope.collect(options)?;
            let hits = Hits::new(scope.query, options, &collected.hits)?;
            Ok(read(
                scope.results(query, options, &collected, hits, started)?,
            ))
        })?
    }

    /// Visits every matching document in stored order, unranked; a blank query matches all that
    /// pass the filters. With `snippets`, the details hold every occurrence in the document.
    pub fn for_each_match<E: From<IndexError>>(
        &self,
        query: &str,
        options: &SearchOptions,
        mut visit: impl FnMut(&Document<'_>, Option<Details>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.require_store(|| "reading the matching documents".into())?;
        let mut options = options.clone();
        options.total = true;
        self.prepare(query, &options, |scope| {
            let highlighter = (options.snippets)
                .then(|| Highlighter::new(self, scope.query.plan, scope.query.cancel));
            for (number, segment) in self.segments.iter().enumerate() {
                let mut reader = StoreReader::new(segment);
                for doc in scope.matches(number).blame(&segment.path)?.iter() {
                    let stored = highlighter
                        .as_ref()
                        .map(|own| reader.get(doc).map(|text| own.details(text)));
                    let details = stored.transpose().blame(&segment.path)?;
                    let document = reader.document(doc).blame(&segment.path)?;
                    scope.query.check()?;
                    if let Err(error) = visit(&document, details) {
                        return Ok(Err(error));
                    }
                }
                segment.release();
            }
            scope.query.check().map(Ok)
        })?
    }

    /// Gives hits that were found without them the snippets and explanations that `options` asks
    /// for, so that only the hits that are shown need pay for those.
    pub fn describe(&self, query: &str, options: &SearchOptions, hits: &mut [Hit]) -> Result<()> {
        let mut located = Vec::new();
        for hit in hits {
            located.extend(self.locate(&hit.id)?.map(|address| (address, hit)));
        }
        self.prepare(query, options, |scope| {
            scope.query.describe(options, located.into_iter())
        })
    }

    /// Says why the document with this id does or does not match.
    pub fn explain_id(
        &self,
        query: &str,
        options: &SearchOptions,
        id: &str,
    ) -> Result<DocumentExplanation> {
        let mut every_hit = options.clone();
        (every_hit.limit, every_hit.offset) = (0, 0);
        self.prepare(query, options, |scope| {
            let hits = scope.collect(&every_hit)?.hits;
            let above = hits.iter().position(|hit| hit.id() == id.as_bytes());
            let failed = match self.locate(id)? {
                Some((number, doc)) => {
                    let segment = &self.segments[number];
                    scope.filters.failed_by(segment, doc).blame(&segment.path)?
                }
                None => Vec::new(),
            };
            (scope.query).explain_document(id, above.map(|above| above + 1), failed)
        })
    }

    /// Whether some document meets the node.
    fn finds(&self, node: Node<'_>, options: &SearchOptions) -> Result<bool> {
        let plan = Plan::new(self, Node::Require(Box::new(node)), options)?;
        let query = Query::new(self, &plan, options)?;
        query.in_any_segment(|number| {
            query.has_match(
                number,
                &plan.requirements,
                &DocMask::live(&self.segments[number]),
            )
        })
    }

    fn prepare<T>(
        &self,
        query: &str,
        options: &SearchOptions,
        run: impl FnOnce(&Scope<'_>) -> Result<T>,
    ) -> Result<T> {
        let timed = options.timeout.map(|limit| SearchOptions {
            cancel: options.cancel.within(limit),
            ..options.clone()
        });
        let options = timed.as_ref().unwrap_or(options);
        let plan = Plan::new(self, rewrite::read(self, query, options)?, options)?;
        run(&Scope {
            query: &Query::new(self, &plan, options)?,
            filters: FieldTests::new(self.schema(), &options.filters)?,
            is_browsing: options.browses(query),
        })
    }
}

impl Scope<'_> {
    fn results<H>(
        &self,
        query: &str,
        options: &SearchOptions,
        collected: &Collected<'_>,
        hits: H,
        started: Instant,
    ) -> Result<Results<H>> {
        let mut explanation = options
            .explain
            .then(|| self.query.explanation())
            .transpose()?;
        if let Some(explanation) = &mut explanation {
            explanation.required.extend(self.filters.described());
        }
        let first_score = collected.hits.first().map(|hit| hit.score);
        let is_empty = collected.hits.is_empty() && options.offset == 0;
        Ok(Results {
            removed_by: if is_empty { self.removed_by()? } else { None },
            suggestion: self.query.suggestion(query, first_score, options)?,
            query: query.into(),
            total: collected.total,
            facets: collected.facets.clone(),
            hits,
            explanation,
            micros: started.elapsed().as_nanos() as f64 / 1e3,
        })
    }
}
