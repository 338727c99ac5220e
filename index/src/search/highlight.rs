//! Which characters of a stored document matched?

use super::plan::{Plan, is_literal};
use super::recheck::Recheck;
use super::tokens::Tokens;
use super::tree::Form;
use super::{Details, snippet};
use crate::Index;
use crate::segment::StoredFields;
use foldhash::HashMap;
use std::ops::Range;
use zici_analyzers::{Analyzer, Purpose, is_cjk};
use zici_base::Cancel;

type Marks = Vec<(usize, usize)>;

pub(super) struct Highlighter<'a> {
    analyzer: &'a dyn Analyzer,
    cancel: &'a Cancel,
    /// To find in the folded text.
    needles: Vec<String>,
    /// To find in the text as it was written.
    pattern: Option<&'a Recheck>,
    /// Each term to mark, and whether it is only a character of a longer term of the query.
    terms: HashMap<String, bool>,
    /// A bit for the [`ending`] of each of those, which spares most tokens of a text the lookup.
    endings: u64,
}

impl<'a> Highlighter<'a> {
    pub fn new(index: &'a Index, plan: &'a Plan<'_>, cancel: &'a Cancel) -> Self {
        let guarantees = index.analyzer.guarantees();
        let mut highlighter = Self {
            analyzer: &*index.analyzer,
            cancel,
            needles: Vec::new(),
            pattern: None,
            terms: HashMap::default(),
            endings: 0,
        };
        let mut required = foldhash::HashSet::default();
        for requirement in &plan.requirements {
            requirement.for_each_wanted(&mut |condition| {
                required.extend(condition.needle.as_deref());
                if let Some(Recheck::Pattern(_) | Recheck::Verbatim(_)) = condition.recheck {
                    highlighter.pattern = condition.recheck.as_ref();
                }
            });
        }
        let mut folded = String::new();
        plan.tree.for_each_scored(&mut |typed| {
            guarantees.folds.fold(&typed.text, &mut folded);
            let is_needle = is_literal(typed, guarantees) && required.contains(&*folded);
            if !is_needle && !matches!(typed.form, Form::Regex | Form::Verbatim) {
                highlighter.mark_terms(&typed.text);
            }
        });
        highlighter
            .needles
            .extend(required.into_iter().map(str::to_owned));
        // Another way to write a word counts only whole, so its pairs are not marked apart.
        for other in plan.choices.iter().flat_map(|choice| &choice.others) {
            for word in &other.words {
                guarantees.folds.fold(word, &mut folded);
                if folded.contains(is_cjk) {
                    highlighter.needles.push(folded.clone());
                } else {
                    highlighter.mark_terms(word);
                }
            }
        }
        highlighter
    }

    fn mark_terms(&mut self, word: &str) {
        let guarantees = self.analyzer.guarantees();
        let tokens = Tokens::of(self.analyzer, Purpose::Query, word);
        let is_gram = |term: &str, len| term.chars().count() == len && term.chars().all(is_cjk);
        let pairs: Vec<u32> = tokens
            .iter()
            .filter(|(term, _)| guarantees.characters && guarantees.pairs && is_gram(term, 2))
            .map(|(_, position)| position)
            .collect();
        let is_in_pair = |at: u32| pairs.binary_search(&at).is_ok();
        for (term, position) in tokens.iter() {
            let is_minor =
                is_gram(term, 1) && (is_in_pair(position) || is_in_pair(position.wrapping_sub(1)));
            self.endings |= ending(term);
            match self.terms.get_mut(term) {
                Some(was_minor) => *was_minor &= is_minor,
                None => drop(self.terms.insert(term.to_owned(), is_minor)),
            }
        }
    }

    /// Once cancelled, it may leave marks out.
    pub fn details(&self, fields: StoredFields<'_>) -> Details {
        let texts = [fields.title, fields.text, fields.rest];
        let marks = texts.map(|field| self.marks(field));
        // Scattered characters are noise, unless they are all that matched.
        let minor_only = usize::from(marks.iter().all(|marks| marks[0].is_empty()));
        let [title_matches, matches, rest_matches] =
            marks.map(|mut marks| merged(std::mem::take(&mut marks[minor_only])));
        let snippet_in_rest = !rest_matches.is_empty()
            && snippet::worth(fields.rest, &rest_matches)
                > snippet::worth(fields.text, &matches)
                    .max(snippet::worth(fields.title, &title_matches));
        let (snippet, snippet_matches) = match snippet_in_rest {
            true => snippet::best_passage(fields.rest, &rest_matches),
            false => snippet::best_passage(fields.text, &matches),
        };
        Details {
            title: fields.title.into(),
            url: fields.url.into(),
            snippet,
            snippet_matches,
            snippet_in_rest,
            matches,
            title_matches,
            rest_matches,
        }
    }

    /// The marks worth showing, and the minor ones.
    fn marks(&self, field: &str) -> [Vec<Range<usize>>; 2] {
        let mut marks = [Vec::new(), Vec::new()];
        if field.is_empty() {
            return marks;
        }
        if !self.needles.is_empty() {
            marks[0] = self.literal_marks(field);
        }
        match self.pattern {
            Some(Recheck::Pattern(regex)) => {
                let found = regex
                    .find_iter(field)
                    .take_while(|_| !self.cancel.is_cancelled());
                marks[0].extend(found.filter(|found| !found.is_empty()));
            }
            Some(Recheck::Verbatim(finder)) => {
                marks[0].extend(
                    finder
                        .find_iter(field.as_bytes())
                        .map(|at| at..at + finder.needle().len()),
                );
            }
            _ => {}
        }
        if !self.terms.is_empty() {
            self.analyzer.analyze(field, &mut |token| {
                if self.endings & ending(token.term) != 0
                    && let Some(&is_minor) = self.terms.get(token.term)
                    // A library user's analyzer may give offsets that cannot be cut at.
                    && field.get(token.start..token.end).is_some()
                {
                    marks[usize::from(is_minor)].push(token.start..token.end);
                }
            });
        }
        marks
    }

    fn literal_marks(&self, field: &str) -> Vec<Range<usize>> {
        let (folds, mut folded, mut found) =
            (self.analyzer.guarantees().folds, String::new(), Vec::new());
        folds.fold(field, &mut folded);
        for needle in self
            .needles
            .iter()
            .take_while(|_| !self.cancel.is_cancelled())
        {
            let starts = memchr::memmem::find_iter(folded.as_bytes(), needle);
            found.extend(starts.map(|at| at..at + needle.len()));
        }
        let found: Vec<_> = merged(found)
            .into_iter()
            .map(|(start, end)| start..end)
            .collect();
        folds.source_ranges(field, &found)
    }
}

fn ending(term: &str) -> u64 {
    1 << (term.as_bytes().last().unwrap_or(&0) % 64)
}

fn merged(mut marks: Vec<Range<usize>>) -> Marks {
    marks.sort_unstable_by_key(|mark| mark.start);
    let mut merged = Marks::new();
    for mark in marks {
        match merged.last_mut() {
            Some((_, end)) if mark.start < *end => *end = mark.end.max(*end),
            _ => merged.push((mark.start, mark.end)),
        }
    }
    merged
}
