//! What a search returns. Serialized, these are the command line's JSON.

use serde::Serialize;

/// The answer to one query.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// As it was given.
    pub query: String,
    /// Microseconds from receiving the query to having the hits, snippets included.
    pub micros: f64,
    /// Best first; ties go by id.
    pub hits: Vec<Hit>,
    /// Present if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<QueryExplanation>,
}

/// A document that matches.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The document's id.
    pub id: String,
    /// Higher is better. An exact match that holds none of the query's terms scores 0.
    pub score: f32,
    /// Present if snippets were asked for; all empty if the index stores no text.
    #[serde(flatten)]
    pub details: Option<Details>,
    /// Each matching term's share of the score, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Vec<TermScore>>,
}

impl Hit {
    /// A hit with only its id, for [`Index::describe`](crate::Index::describe) to fill in.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            score: 0.0,
            details: None,
            explanation: None,
        }
    }
}

/// What to show of a hit. Ranges are in bytes, rising, and never overlap.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Details {
    /// Empty if there is none.
    pub title: String,
    /// Empty if there is none.
    pub url: String,
    /// The best passage, on one line.
    pub snippet: String,
    /// The matches in `snippet`.
    pub snippet_matches: Vec<(usize, usize)>,
    /// The matches in the stored text.
    pub matches: Vec<(usize, usize)>,
    /// The matches in `title`.
    pub title_matches: Vec<(usize, usize)>,
}

/// How a query was analysed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QueryExplanation {
    /// The analyzer's name.
    pub analyzer: String,
    /// The terms that score, weightiest first.
    pub terms: Vec<QueryTerm>,
    /// What a hit must contain, in words.
    pub required: Vec<String>,
    /// What a hit must not contain.
    pub excluded: Vec<String>,
}

/// One term of a query.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QueryTerm {
    /// As it is indexed.
    pub term: String,
    /// How many documents contain it.
    pub documents: u64,
    /// The most that it can add to a score.
    pub weight: f32,
}

/// One term's share of a score.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TermScore {
    /// As it is indexed.
    pub term: String,
    /// Occurrences in the text.
    pub count: u32,
    /// Occurrences in the title.
    pub title_count: u32,
    /// What it adds.
    pub score: f32,
}

/// Why one document does or does not match.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The id that was asked about.
    pub id: String,
    /// Whether the document is a hit, at whatever rank.
    pub matched: bool,
    /// Its place among all hits, from 1.
    pub rank: Option<usize>,
    /// Each thing that keeps it from being a hit.
    pub reasons: Vec<String>,
    /// The query's terms that it has.
    pub terms: Vec<TermScore>,
    /// The query's terms that it lacks.
    pub missing_terms: Vec<String>,
}
