//! Did the user mean something else? A word that occurs nowhere is replaced by one that does, and
//! that sounds or is spelt nearly the same. A query that was found costs next to nothing here.

mod chinese;
mod latin;

use super::SearchOptions;
use super::query::Query;
use super::tree::{Form, Text};
use super::vocabulary::Vocabulary;
use crate::error::Result;
use std::ops::Range;
use zici_analyzers::is_cjk;

/// The most words that are looked into. A query with more that occur nowhere has no slip, but
/// another subject.
const MAX_WORDS: usize = 4;
/// Corrections that are looked for in the documents before a word is given up.
const MAX_TRIALS: usize = 12;

impl Query<'_> {
    /// `typed` corrected, given the score of its first hit.
    pub(super) fn suggestion(
        &self,
        typed: &str,
        first_score: Option<f32>,
        options: &SearchOptions,
    ) -> Result<Option<String>> {
        if !options.suggest {
            return Ok(None);
        }
        let is_absent = |term: &&super::scoring::ScoredTerm<'_>| term.documents == 0;
        // A hit that has a short query unbroken scores more than all its terms can.
        let may_be_broken =
            first_score.is_none_or(|score| self.plan.is_short && score <= self.scorer.whole_weight);
        if !may_be_broken && !self.scorer.terms.iter().any(|term| is_absent(&term)) {
            return Ok(None);
        }
        let absent: Vec<&str> = self
            .scorer
            .terms
            .iter()
            .filter(is_absent)
            .map(|term| term.text)
            .collect();
        let mut words = Vec::new();
        self.plan
            .tree
            .for_each_scored(&mut |text| words.extend(words_of(text, typed)));

        let vocabulary = Vocabulary::new(self.index, options);
        let (mut corrected, mut done, mut looked_into) = (String::new(), 0, 0);
        for range in words.into_iter().take(super::rewrite::MAX_CONDITIONS) {
            let word = vocabulary.fold(&typed[range.clone()]);
            let is_chinese = word.starts_with(is_cjk);
            let is_suspect = match is_chinese {
                true => chinese::may_have_slip(&word) && (may_be_broken || has_any(&word, &absent)),
                false => latin::may_have_slip(&word) && absent.contains(&&*word),
            };
            looked_into += usize::from(is_suspect);
            if !is_suspect || looked_into > MAX_WORDS || range.start < done {
                continue;
            }
            // Finding the word costs far less than finding its corrections.
            if vocabulary.holds(&word)? {
                continue;
            }
            let candidates = match is_chinese {
                true => chinese::corrections(vocabulary, &word)?,
                false => latin::corrections(vocabulary, &word)?,
            };
            if let Some(right) = first_that_occurs(vocabulary, candidates)? {
                corrected += &typed[done..range.start];
                corrected += &respelt(&typed[range.clone()], &word, &right);
                done = range.end;
            }
        }
        Ok((done > 0).then(|| corrected + &typed[done..]))
    }
}

fn has_any(word: &str, terms: &[&str]) -> bool {
    terms.iter().take(64).any(|term| word.contains(term))
}

/// The runs of Chinese characters and of letters in a text, as ranges of the query. A text that a
/// rewrite made is not in the query, and needs no correction.
fn words_of(text: &Text<'_>, query: &str) -> Vec<Range<usize>> {
    let start = text
        .text
        .as_ptr()
        .addr()
        .wrapping_sub(query.as_ptr().addr());
    if start >= query.len() || matches!(text.form, Form::Regex | Form::Verbatim) {
        return Vec::new();
    }
    let kind = |c: char| c.is_alphanumeric().then(|| is_cjk(c));
    let (mut words, mut rest) = (Vec::new(), &*text.text);
    while let Some(first) = rest.chars().next() {
        let at = start + text.text.len() - rest.len();
        rest = rest.trim_start_matches(|c| kind(c) == kind(first));
        words.extend(kind(first).map(|_| at..start + text.text.len() - rest.len()));
    }
    words
}

/// Of `candidates`, each with how likely it is meant.
fn first_that_occurs(
    vocabulary: Vocabulary<'_>,
    mut candidates: Vec<(String, f64)>,
) -> Result<Option<String>> {
    candidates.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    for (candidate, _) in candidates.into_iter().take(MAX_TRIALS) {
        if vocabulary.holds(&candidate)? {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}

/// `right`, with the characters that were not wrong as they were typed: 固態電馳 gives 固態電池.
fn respelt(typed: &str, folded: &str, right: &str) -> String {
    let len = |text: &str| text.chars().count();
    if len(typed) != len(folded) || len(folded) != len(right) {
        return right.to_owned();
    }
    let each = typed.chars().zip(folded.chars()).zip(right.chars());
    (each.map(|((typed, folded), right)| if folded == right { typed } else { right })).collect()
}
