//! Where in one text does a literal or a pattern occur? Unlike marks, occurrences are never joined.

use super::expression::Expression;
use super::plan::Plan;
use super::recheck::Recheck;
use crate::Index;
use crate::error::{IndexError, Result};
use memchr::memmem::Finder;
use std::ops::Range;
use zici_analyzers::Folds;

/// Finds a query as `--exact`, `--verbatim` or `--regex` does. Each thread takes a clone.
#[derive(Clone)]
pub struct OccurrenceFinder {
    sought: Sought,
    /// Whether each place that spells the folded query is an occurrence, and can overlap no other.
    is_distinct: bool,
    folded: String,
}

#[derive(Clone)]
enum Sought {
    Folded(Finder<'static>, Folds),
    Verbatim(Finder<'static>),
    Pattern(Expression),
}

impl OccurrenceFinder {
    /// For the plan of a literal query. Also tells whether only stored text can settle its matches.
    pub(super) fn of(index: &Index, plan: &Plan<'_>) -> Result<(Self, bool)> {
        let (mut sought, mut needs_text, mut is_distinct) = (None, false, false);
        let folds = index.analyzer.guarantees().folds;
        for requirement in &plan.requirements {
            requirement.for_each_wanted(&mut |condition| {
                needs_text |= condition.recheck.is_some();
                is_distinct = condition.needle.as_deref().is_some_and(|needle| {
                    let is_han = |own| matches!(own, '\u{4e00}'..='\u{9fff}');
                    let mut folded = String::new();
                    folds.fold(needle, &mut folded);
                    folded == needle
                        && needle.chars().all(is_han)
                        && !needle[3..].contains(&needle[..3])
                });
                sought = Some(match (&condition.recheck, &condition.needle) {
                    (Some(Recheck::Pattern(regex)), _) => Sought::Pattern(regex.clone()),
                    (Some(Recheck::Verbatim(finder)), _) => Sought::Verbatim((**finder).clone()),
                    (_, Some(needle)) => Sought::Folded(Finder::new(needle).into_owned(), folds),
                    _ => return,
                });
            });
        }
        let blank = || IndexError::BadOption("the query is blank; give the text to find".into());
        let (sought, folded) = (sought.ok_or_else(blank)?, String::new());
        Ok((
            Self {
                sought,
                is_distinct,
                folded,
            },
            needs_text,
        ))
    }

    /// Visits byte ranges of `text` from left to right. None is empty, and none overlaps another.
    pub fn find<E>(
        &mut self,
        text: &str,
        mut visit: impl FnMut(Range<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        let places = |finder: &Finder<'_>, text: &str| -> Vec<Range<usize>> {
            let starts = finder.find_iter(text.as_bytes());
            starts.map(|at| at..at + finder.needle().len()).collect()
        };
        let mut end = 0;
        // Two matches inside one character's fold, as `.` has in `…`, are one place in the text.
        let visit = |found: Range<usize>| {
            if found.is_empty() || found.start < end {
                return Ok(());
            }
            end = found.end;
            visit(found)
        };
        match &self.sought {
            Sought::Pattern(regex) => regex.find_iter(text).try_for_each(visit),
            Sought::Verbatim(finder) => places(finder, text).into_iter().try_for_each(visit),
            Sought::Folded(finder, folds) => {
                folds.fold(text, &mut self.folded);
                let found = places(finder, &self.folded);
                if found.is_empty() {
                    return Ok(());
                }
                // Most texts spell every occurrence as its fold, and need not be folded again to map it.
                let as_written = self.is_distinct.then(|| places(finder, text));
                (as_written.filter(|own| own.len() == found.len()))
                    .unwrap_or_else(|| folds.source_ranges(text, &found))
                    .into_iter()
                    .try_for_each(visit)
            }
        }
    }
}
