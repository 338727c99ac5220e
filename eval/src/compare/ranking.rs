//! One analyzer's answer to one query, to show beside another's.

use serde::Serialize;
use zici_analyzers::{Analyzer, Purpose};

use crate::document::{Document, label};
use crate::words::shortened;

const HITS_SHOWN: usize = 5;
/// A token can be a whole paragraph, as with `whitespace`.
pub(super) const LONGEST_TERM_SHOWN: usize = 24;

/// How an analyzer cut a query, and what it found first.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The analyzer's name.
    pub analyzer: String,
    /// The query's terms.
    pub query_terms: Vec<String>,
    /// The first five.
    pub hits: Vec<ShownHit>,
}

/// A document in a [`Ranking`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ShownHit {
    /// Its id.
    pub id: String,
    /// Its title, or else the start of its text.
    pub label: String,
    /// Its grade, if it was judged for this query.
    pub grade: Option<u32>,
}

impl ShownHit {
    pub(super) fn new(document: &Document, grade: Option<u32>) -> Self {
        Self {
            id: document.id.to_string(),
            label: label(document),
            grade,
        }
    }
}

impl Ranking {
    pub(super) fn new(
        name: &str,
        analyzer: &dyn Analyzer,
        query: &str,
        hits: impl Iterator<Item = ShownHit>,
    ) -> Self {
        let terms = analyzer.tokens_for(Purpose::Reading, query).into_iter();
        Self {
            analyzer: name.to_owned(),
            query_terms: terms
                .map(|token| shortened(&token.text, LONGEST_TERM_SHOWN))
                .collect(),
            hits: hits.take(HITS_SHOWN).collect(),
        }
    }
}
