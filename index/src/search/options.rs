//! What a caller can ask of a search.

use crate::error::{IndexError, Result};
use crate::{FieldFilter, Hit, Schema, Value};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;
use zici_analyzers::Synonyms;
use zici_base::Cancel;

/// How to read the query.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Spaces separate words, `"quoted"` text must occur and a `-word` must not. There are also
    /// `OR`, parentheses, `title:` and `FIELD:value`.
    #[default]
    Syntax,
    /// Spaces separate words, and nothing else is special.
    Words,
    /// The whole query must occur, literally but for folding.
    Exact,
    /// The whole query's tokens must occur one after another.
    Phrase,
    /// The whole query must occur as it is, with nothing folded.
    Verbatim,
    /// The query is a regular expression for the text as it was written, with `^` and `$` at lines.
    Regex,
}

/// Which of a query's words a hit must have.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Match {
    /// One term of any word.
    #[default]
    Any,
    /// Each dictionary word, whether or not spaces set it apart.
    Words,
    /// Each word between spaces, unbroken.
    All,
}

/// The ranking formula.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoring {
    /// BM25 over title and text (BM25F).
    #[default]
    Bm25,
    /// Classic TF-IDF: `√count · idf² / √length` for each term, over title and text together.
    TfIdf,
}

/// The constants of [`Scoring::Bm25`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// How slowly repeats of a term stop counting.
    pub k1: f32,
    /// How much a long field is marked down, from 0 to 1.
    pub b: f32,
    /// An occurrence in the title, against one in the text.
    pub title: f32,
    /// `hybrid`: a pair of characters, against a single one.
    pub pair: f32,
    /// `hybrid` and `unigram`: a word in another script, against a single character.
    pub word: f32,
    /// `hybrid` and `unigram`: a factor for parts of question words such as 什么, which are rare
    /// in documents without being the topic.
    pub question: f32,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            k1: 0.9,
            b: 0.8,
            title: 1.5,
            pair: 0.5,
            word: 1.5,
            question: 0.25,
        }
    }
}

impl Weights {
    pub(crate) fn validate(&self) -> Result<()> {
        let is_sane = |weight: &f32| (0.0..=1000.0).contains(weight);
        if [self.k1, self.title, self.pair, self.word, self.question]
            .iter()
            .all(is_sane)
            && (0.0..=1.0).contains(&self.b)
        {
            return Ok(());
        }
        Err(IndexError::BadOption(
            "b must be from 0 to 1, and k1 and the other weights from 0 to 1000".into(),
        ))
    }
}

/// An order of hits by a field. It parses from `NAME`, `NAME:asc` or `NAME:desc`.
///
/// Documents with no value come last, and ties go by score and then by id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sort {
    /// The field's name.
    pub field: String,
    /// Whether the highest value, or the latest, comes first.
    pub is_descending: bool,
}

impl Sort {
    /// Whether two hits of an index with these fields have the same value, or none, to sort by.
    pub fn ties(&self, schema: &Schema, first: &Hit, second: &Hit) -> bool {
        let name = schema.find(&self.field).map_or("", |field| &field.name);
        match [first, second].map(|hit| hit.fields.as_ref()?.get(name)) {
            [Some(Value::Date(first)), Some(Value::Date(second))] => {
                first.moment() == second.moment()
            }
            [first, second] => first == second,
        }
    }
}

impl FromStr for Sort {
    type Err = IndexError;

    fn from_str(text: &str) -> Result<Self> {
        let (field, direction) = text.rsplit_once([':', '：']).unwrap_or((text, "asc"));
        let is_descending = match &*direction.trim().to_ascii_lowercase() {
            "asc" => false,
            "desc" => true,
            _ => {
                return Err(IndexError::BadOption(format!(
                    "cannot sort by {text:?}; write NAME, NAME:asc or NAME:desc"
                )));
            }
        };
        let field = field.trim().to_owned();
        Ok(Self {
            field,
            is_descending,
        })
    }
}

/// How to search. The default is the best ten hits, with snippets.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SearchOptions {
    /// How to read the query.
    pub mode: Mode,
    /// Which of its words must occur.
    pub matching: Match,
    /// What else its words stand for. They never apply to a literal search.
    pub synonyms: Option<Arc<Synonyms>>,
    /// Whether its Latin words also match as pinyin, in a search that is not literal.
    pub pinyin: bool,
    /// The most hits to return; 0 means every hit.
    pub limit: usize,
    /// How many of the first hits to leave out.
    pub offset: usize,
    /// What a hit must have in its fields. `=` repeated on one field means any of the values.
    pub filters: Vec<FieldFilter>,
    /// The order of the hits, if it is not by score.
    pub sort: Option<Sort>,
    /// The fields to count all matches by. A date counts by year, or as `NAME:month` or `NAME:day`.
    pub facets: Vec<String>,
    /// The most values of each facet to return; 0 means all.
    pub facet_limit: usize,
    /// Whether to count all matches.
    pub total: bool,
    /// Whether hits get their [`Details`](crate::Details).
    pub snippets: bool,
    /// Whether to report how the query was analysed and each hit scored.
    pub explain: bool,
    /// Whether to look for a corrected query, which can cost more than the search.
    pub suggest: bool,
    /// The ranking formula.
    pub scoring: Scoring,
    /// Its constants.
    pub weights: Weights,
    /// How long each search may take.
    pub timeout: Option<Duration>,
    /// Stops the search from another thread, or at a deadline.
    pub cancel: Cancel,
}

impl SearchOptions {
    /// Whether the query is blank and something else is asked, so that every document matches
    /// that passes the filters.
    pub fn browses(&self, query: &str) -> bool {
        let uses_fields =
            !self.filters.is_empty() || self.sort.is_some() || !self.facets.is_empty();
        let spaces_count = matches!(self.mode, Mode::Verbatim | Mode::Regex);
        (uses_fields || self.total) && if spaces_count { query } else { query.trim() }.is_empty()
    }
}

impl Default for SearchOptions {
    fn default() -> Self {
        let (mode, scoring, weights) = Default::default();
        Self {
            mode,
            matching: Match::Any,
            synonyms: None,
            pinyin: false,
            limit: 10,
            offset: 0,
            filters: Vec::new(),
            sort: None,
            facets: Vec::new(),
            facet_limit: 20,
            total: false,
            snippets: true,
            explain: false,
            suggest: true,
            scoring,
            weights,
            timeout: None,
            cancel: Cancel::default(),
        }
    }
}
