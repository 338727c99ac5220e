//! What a search returns. Serialized, these are the JSON of the command line and the API, and
//! Python's dicts.

use serde::{Serialize, Serializer};
use zici_base::{Fields, Value};

/// The answer to one query.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Results<H = Vec<Hit>> {
    /// As it was given.
    pub query: String,
    /// Microseconds from receiving the query to having the hits, snippets included; of a stream,
    /// its first batch.
    pub micros: f64,
    /// How many documents match, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    /// Those that were asked for, in that order.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    pub facets: Facets,
    /// Best first, or as they are sorted; ties go by id.
    pub hits: H,
    /// With no hit: the condition or filter after which no document was left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_by: Option<String>,
    /// The query corrected, if a word of it occurs nowhere and one that sounds or is spelt like it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Present if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<QueryExplanation>,
}

impl<H> Results<H> {
    /// The same answer with its hits in another form.
    pub fn map_hits<T>(self, change: impl FnOnce(H) -> T) -> Results<T> {
        Results {
            query: self.query,
            micros: self.micros,
            total: self.total,
            facets: self.facets,
            hits: change(self.hits),
            removed_by: self.removed_by,
            suggestion: self.suggestion,
            explanation: self.explanation,
        }
    }
}

/// Each facet's name, and its values by count and then by value.
pub type Facets = Vec<(String, Vec<FacetCount>)>;

/// How many matches have one value.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FacetCount {
    /// For a date, its year, month or day.
    #[serde(serialize_with = "plain_value")]
    pub value: Value<'static>,
    /// A document with an array counts under each of its values.
    pub count: u64,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn as_object<S: Serializer>(facets: &Facets, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(facets.iter().map(|(name, counts)| (name, counts)))
}

fn plain_value<S: Serializer>(value: &Value<'_>, to: S) -> Result<S::Ok, S::Error> {
    value.plain().serialize(to)
}

fn plain_fields<S: Serializer>(fields: &Option<Fields<'_>>, to: S) -> Result<S::Ok, S::Error> {
    fields
        .as_ref()
        .unwrap_or(&Fields::default())
        .serialize_plain(to)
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
    /// Its values. Present if the index has fields.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "plain_fields"
    )]
    pub fields: Option<Fields<'static>>,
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
            fields: None,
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
    /// Whether the snippet is from the document's rest, which matched best.
    #[serde(skip_serializing_if = "is_default")]
    pub snippet_in_rest: bool,
    /// The matches in the stored text.
    pub matches: Vec<(usize, usize)>,
    /// The matches in `title`.
    pub title_matches: Vec<(usize, usize)>,
    /// The matches in the stored rest.
    #[serde(skip_serializing_if = "is_default")]
    pub rest_matches: Vec<(usize, usize)>,
}

/// How a query was analysed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct QueryExplanation {
    /// The analyzer's name.
    pub analyzer: String,
    /// The query as it was read, such as `group(word("专利"), not(word("外观")))`.
    pub tree: String,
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
    /// How many documents have it in their title or text.
    pub documents: u64,
    /// How many have it in their rest.
    #[serde(skip_serializing_if = "is_default")]
    pub rest_documents: u64,
    /// The most that it can add to a score.
    pub weight: f32,
}

/// One term's share of a score, or another part of it.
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
    /// Why, if not for those occurrences: `is the whole title`, for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
}

/// Why one document does or does not match.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DocumentExplanation {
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
