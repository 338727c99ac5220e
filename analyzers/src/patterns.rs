//! Which parts of a text are noise to drop, and which are tokens to keep whole? Patterns match the
//! text as it was written, before folding removes the spaces that end a URL.

use std::error::Error;
use std::ops::Range;

use regex_automata::meta::Regex;

use crate::AnalyzerError;

pub(crate) enum Action {
    Keep,
    Drop,
}

pub(crate) struct Patterns {
    regex: Regex,
    keep_count: usize,
}

impl Patterns {
    pub fn compile(keep: &[String], drop: &[String]) -> Result<Option<Self>, AnalyzerError> {
        let all: Vec<&String> = keep.iter().chain(drop).collect();
        if all.is_empty() {
            return Ok(None);
        }
        let regex = Regex::new_many(&all).map_err(|error| AnalyzerError::BadPattern {
            pattern: match error.pattern() {
                Some(id) => all[id.as_usize()].clone(),
                None => [keep, drop].concat().join("|"),
            },
            reason: error
                .source()
                .map_or_else(|| error.to_string(), ToString::to_string),
        })?;
        Ok(Some(Self {
            regex,
            keep_count: keep.len(),
        }))
    }

    /// Matches from left to right; of two that start together, the one listed first.
    pub fn matches(&self, text: &str) -> impl Iterator<Item = (Range<usize>, Action)> {
        self.regex
            .find_iter(text)
            .filter(|found| !found.is_empty())
            .map(|found| {
                let keeps = found.pattern().as_usize() < self.keep_count;
                (
                    found.range(),
                    if keeps { Action::Keep } else { Action::Drop },
                )
            })
    }
}
