//! Which characters of a stored document matched?

use super::plan::{Plan, Tokens};
use super::{Details, Mode, snippet};
use crate::Index;
use crate::segment::StoredFields;
use foldhash::HashMap;
use std::ops::Range;
use zici_analyzers::{Analyzer, Folds, is_cjk};

pub(super) struct Highlighter<'a> {
    analyzer: &'a dyn Analyzer,
    folds: Folds,
    needles: Vec<&'a str>,
    /// Each term to mark, and whether it is only a character of a longer term of the query.
    terms: HashMap<String, bool>,
}

impl<'a> Highlighter<'a> {
    pub fn new(index: &'a Index, plan: &'a Plan<'_>, mode: Mode) -> Self {
        let literals = || {
            plan.required
                .iter()
                .filter_map(|condition| Some((condition.text, condition.needle.as_deref()?)))
        };
        let mut terms = HashMap::default();
        for word in plan
            .words
            .iter()
            .filter(|word| mode != Mode::Exact && literals().all(|(text, _)| text != **word))
        {
            let tokens = Tokens::of(index, word);
            let is_gram = |term: &str, len| term.chars().count() == len && term.chars().all(is_cjk);
            let pairs: Vec<u32> = tokens
                .iter()
                .filter(|(term, _)| is_gram(term, 2))
                .map(|(_, position)| position)
                .collect();
            for (term, position) in tokens.iter() {
                let is_in_pair = |at: u32| pairs.binary_search(&at).is_ok();
                let has_pairs = plan.traits.tokenizer == Some(zici_analyzers::Tokenizer::Hybrid);
                let is_minor = has_pairs
                    && is_gram(term, 1)
                    && (is_in_pair(position) || is_in_pair(position.wrapping_sub(1)));
                *terms.entry(term.to_owned()).or_insert(true) &= is_minor;
            }
        }
        Self {
            analyzer: &*index.analyzer,
            folds: plan.traits.folds,
            needles: literals().map(|(_, needle)| needle).collect(),
            terms,
        }
    }

    pub fn details(&self, fields: StoredFields<'_>) -> Details {
        let [title, text] = [fields.title, fields.text].map(|field| self.marks(field));
        // Scattered characters are noise, unless they are all that matched.
        let minor_only = usize::from(title[0].is_empty() && text[0].is_empty());
        let [title_matches, matches] =
            [title, text].map(|mut marks| merged(std::mem::take(&mut marks[minor_only])));
        let (snippet, snippet_matches) = snippet::best_passage(fields.text, &matches);
        Details {
            title: fields.title.into(),
            url: fields.url.into(),
            snippet,
            snippet_matches,
            matches,
            title_matches,
        }
    }

    /// The marks worth showing, and the minor ones.
    fn marks(&self, field: &str) -> [Vec<Range<usize>>; 2] {
        let mut marks = [Vec::new(), Vec::new()];
        if !self.needles.is_empty() {
            let mut folded = String::new();
            self.folds.fold(field, &mut folded);
            for needle in &self.needles {
                let found: Vec<_> = memchr::memmem::find_iter(folded.as_bytes(), needle)
                    .map(|at| at..at + needle.len())
                    .collect();
                marks[0].extend(self.folds.source_ranges(field, &found));
            }
        }
        if !self.terms.is_empty() {
            self.analyzer.analyze(field, &mut |token| {
                // A library user's analyzer may give offsets that cannot be cut at.
                if let Some(&is_minor) = self
                    .terms
                    .get(token.term)
                    .filter(|_| field.get(token.start..token.end).is_some())
                {
                    marks[usize::from(is_minor)].push(token.start..token.end);
                }
            });
        }
        marks
    }
}

fn merged(mut marks: Vec<Range<usize>>) -> Vec<(usize, usize)> {
    marks.sort_unstable_by_key(|mark| mark.start);
    let mut merged: Vec<(usize, usize)> = Vec::new();
    for mark in marks {
        match merged.last_mut() {
            Some((_, end)) if mark.start < *end => *end = mark.end.max(*end),
            _ => merged.push((mark.start, mark.end)),
        }
    }
    merged
}
