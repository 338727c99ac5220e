//! A search as a request states it, and the limits on its work.

use zici_base::Cancel;
use zici_index::{Index, Mode, Parameter, QueryOutline, SearchOptions, Takes};

use crate::params::Params;
use crate::problem::Problem;

pub(crate) const MAX_QUERY_CHARS: usize = 1000;
/// Parts of a query that must or must not occur. One of punctuation has no postings, and costs a scan of the text.
const MAX_CONDITIONS: usize = 20;
/// Each of them is a pass over a column.
pub(crate) const MAX_FILTERS: usize = 100;
const MAX_FACETS: usize = 20;
pub(crate) const MAX_HITS: usize = 1000;
pub(crate) const MAX_OFFSET: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Search<'a> {
    pub query: &'a str,
    /// Its `limit` is never 0.
    pub options: SearchOptions,
    /// Whether `k=0` asked for every hit.
    pub wants_all: bool,
    /// Whether a topic's near-duplicates show as one hit.
    pub collapse: bool,
}

impl<'a> Search<'a> {
    /// The search of this index that `q`, `collapse` and the search options ask for.
    pub fn read(params: &'a Params, index: &Index, cancel: &Cancel) -> Result<Self, Problem> {
        params.number("k", 0..=MAX_HITS)?;
        params.number("offset", 0..=MAX_OFFSET)?;
        params.number("facet_limit", 1..=MAX_HITS)?;
        let mut options = index.search_options();
        options.cancel = cancel.clone();
        for parameter in Parameter::ALL {
            let name = parameter.name;
            if matches!(parameter.takes, Takes::Switch | Takes::SwitchOff) {
                params.switch(name)?;
            }
            let values: Vec<&str> = match parameter.takes {
                Takes::Many(_) => params.all(name).collect(),
                _ => params.get(name).into_iter().collect(),
            };
            for value in values {
                parameter.set(&mut options, value)?;
            }
        }
        for (name, given, max) in [
            ("filter", options.filters.len(), MAX_FILTERS),
            ("facet", options.facets.len(), MAX_FACETS),
        ] {
            if given > max {
                return Err(Problem::TooOften { name, max });
            }
        }
        let wants_all = options.limit == 0;
        if wants_all {
            options.limit = MAX_HITS;
        }
        let query = params.text("q", MAX_QUERY_CHARS)?;
        if QueryOutline::of(index, query, options.mode).conditions > MAX_CONDITIONS {
            return Err(Problem::TooManyConditions(MAX_CONDITIONS));
        }
        Ok(Self {
            query,
            options,
            wants_all,
            collapse: params.switch("collapse")?.unwrap_or(true),
        })
    }

    pub fn is_exact(&self) -> bool {
        self.options.mode == Mode::Exact
    }

    /// The same search for ids and scores alone, which reads no stored text.
    pub fn bare(&self, limit: usize) -> Self {
        let mut bare = self.clone();
        bare.options.limit = limit;
        bare.options.snippets = false;
        bare.options.explain = false;
        // An empty query matches everything only while something is asked about its matches.
        bare.options.total = self.options.browses(self.query);
        bare.options.facets.clear();
        bare
    }
}
