//! From a query as it was typed to the tree that is searched for.

mod alternatives;
mod command_options;
mod dictionary_words;
mod pinyin;
mod synonyms;

use super::syntax::parse;
use super::tree::{Form, Node, Scope};
use super::vocabulary::Vocabulary;
use super::{Match, Mode, SearchOptions};
use crate::error::{IndexError, Result};
use crate::{Index, Schema};
use std::ops::Range;

/// Far beyond a pasted page.
const MAX_QUERY_BYTES: usize = 1 << 20;
/// Each may cost a pass over a list, or over each candidate's text.
pub(super) const MAX_CONDITIONS: usize = 4096;

pub(super) fn read<'q>(index: &Index, query: &'q str, options: &SearchOptions) -> Result<Node<'q>> {
    if query.len() > MAX_QUERY_BYTES {
        return Err(IndexError::BadOption(
            "the query is longer than 1 MiB; shorten it".into(),
        ));
    }
    let mut tree = as_typed(query, options.mode, index.schema(), || {
        spaced_tokens(index, query)
    });
    if matches!(options.mode, Mode::Syntax | Mode::Words) {
        check_conditions(tree.conditions())?;
        command_options::keep(&mut tree, index, options)?;
        let must_hold = options.matching == Match::All;
        if let Some(synonyms) = &options.synonyms {
            alternatives::expand(&mut tree, must_hold, &**synonyms)?;
        }
        if options.pinyin {
            let pinyin = pinyin::Pinyin::new(Vocabulary::new(index, options));
            alternatives::expand(&mut tree, must_hold, &pinyin)?;
        }
        if options.matching == Match::Words {
            dictionary_words::require(&mut tree, index)?;
        }
    }
    Ok(tree)
}

pub(super) fn check_conditions(count: usize) -> Result<()> {
    if count <= MAX_CONDITIONS {
        return Ok(());
    }
    Err(IndexError::BadOption(format!(
        "the query has more than {MAX_CONDITIONS} parts that must or must not occur; shorten it"
    )))
}

fn as_typed<'q>(
    query: &'q str,
    mode: Mode,
    schema: &Schema,
    unbroken: impl FnOnce() -> Vec<Range<usize>>,
) -> Node<'q> {
    let (text, form) = match mode {
        Mode::Syntax | Mode::Words => {
            return parse(query, mode == Mode::Syntax, schema, &unbroken());
        }
        Mode::Exact => (query.trim(), Form::Exact),
        Mode::Phrase => (query.trim(), Form::Phrase),
        Mode::Verbatim => (query, Form::Verbatim),
        Mode::Regex => (query, Form::Regex),
    };
    Node::text(text, form, Scope::Anywhere)
}

/// Where a dictionary or a pattern keeps a space inside one token.
fn spaced_tokens(index: &Index, query: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    if !index.analyzer.guarantees().literal_recall && query.contains(char::is_whitespace) {
        index.analyzer.analyze(query, &mut |token| {
            if token.term.contains(char::is_whitespace) {
                ranges.push(token.start..token.end);
            }
        });
    }
    ranges
}

/// What a query asks of an index, found without a search.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryOutline {
    /// How many of its parts are quoted, excluded, sides of an `OR` or meant for the title or a field.
    pub conditions: usize,
    /// What it looks for, without the syntax and the exclusions.
    pub words: Vec<String>,
}

impl QueryOutline {
    /// Reads a query as a search of this index in this mode does.
    pub fn of(index: &Index, query: &str, mode: Mode) -> Self {
        let (tree, mut words) = (as_typed(query, mode, index.schema(), Vec::new), Vec::new());
        tree.for_each_scored(&mut |text| words.push(text.text.to_string()));
        Self {
            conditions: tree.conditions(),
            words,
        }
    }
}
