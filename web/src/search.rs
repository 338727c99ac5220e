//! A search as a request states it, and the limits on its work.

use std::time::Instant;

use zici_index::{Index, IndexError, Mode, Results, SearchOptions};

use crate::params::Params;
use crate::problem::Problem;

const MAX_QUERY_CHARS: usize = 1000;
/// Quoted parts and excluded words. One of punctuation has no postings, and costs a scan of the text.
const MAX_CONDITIONS: usize = 20;
pub(crate) const MAX_HITS: usize = 1000;
pub(crate) const MAX_OFFSET: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Search<'a> {
    pub query: &'a str,
    /// Its `limit` counts from `offset`, and is never 0.
    pub options: SearchOptions,
    pub offset: usize,
    /// Whether a topic's near-duplicates show as one hit.
    pub collapse: bool,
}

impl<'a> Search<'a> {
    /// The first ten hits for `q`, under the switches `exact`, `all` and `collapse`.
    pub fn read(params: &'a Params) -> Result<Self, Problem> {
        let mut options = SearchOptions::default();
        if params.switch("exact")? == Some(true) {
            options.mode = Mode::Exact;
        }
        options.all = params.switch("all")?.unwrap_or(false);
        let query = params.text("q", MAX_QUERY_CHARS)?;
        if options.mode != Mode::Exact && conditions(query) > MAX_CONDITIONS {
            return Err(Problem::TooManyConditions(MAX_CONDITIONS));
        }
        Ok(Self {
            query,
            options,
            offset: 0,
            collapse: params.switch("collapse")?.unwrap_or(true),
        })
    }

    pub fn is_exact(&self) -> bool {
        self.options.mode == Mode::Exact
    }

    /// Only the hits from `offset` on pay for snippets.
    pub fn run_on(&self, index: &Index) -> Result<Results, IndexError> {
        if self.offset == 0 {
            return index.search(self.query, &self.options);
        }
        let started = Instant::now();
        let mut ranking = self.options.clone();
        ranking.limit += self.offset;
        ranking.snippets = false;
        let mut results = index.search(self.query, &ranking)?;
        results.hits.drain(..self.offset.min(results.hits.len()));
        index.describe(self.query, &self.options, &mut results.hits)?;
        results.micros = started.elapsed().as_secs_f64() * 1e6;
        Ok(results)
    }

    /// The same search for ids and scores alone, which reads no stored text.
    pub fn bare(&self, limit: usize) -> Self {
        let mut bare = self.clone();
        bare.options.limit = limit;
        bare.options.snippets = false;
        bare.options.explain = false;
        bare
    }
}

/// At least as many as the index's query syntax finds.
fn conditions(query: &str) -> usize {
    let is_excluded_word = |word: &&str| {
        word.strip_prefix('-')
            .is_some_and(|rest| !rest.is_empty() && !rest.starts_with('-'))
    };
    query.matches('"').count() / 2 + query.split_whitespace().filter(is_excluded_word).count()
}
