//! Where in one text does a literal or a pattern occur? Unlike marks, occurrences are never joined.

use super::plan::Plan;
use super::recheck::Recheck;
use crate::Index;
use crate::error::{IndexError, Result};
use memchr::memmem::Finder;
use regex_automata::meta::Regex;
use std::ops::Range;
use zici_analyzers::Folds;

/// Finds a query as `--exact`, `--verbatim` or `--regex` does. Each thread takes a clone.
#[derive(Clone)]
pub struct OccurrenceFinder {
    sought: Sought,
    folded: String,
}

#[derive(Clone)]
enum Sought {
    Folded(Finder<'static>, Folds),
    Verbatim(Finder<'static>),
    Pattern(Regex),
}

impl OccurrenceFinder {
    /// For the plan of a literal query. Also tells whether only stored text can settle its matches.
    pub(super) fn of(index: &Index, plan: &Plan<'_>) -> Result<(Self, bool)> {
        let (mut sought, mut needs_text) = (None, false);
        for requirement in &plan.requirements {
            requirement.for_each_wanted(&mut |condition| {
                needs_text |= condition.recheck.is_some();
                sought = Some(match (&condition.recheck, &condition.needle) {
                    (Some(Recheck::Pattern(regex)), _) => Sought::Pattern(regex.clone()),
                    (Some(Recheck::Verbatim(finder)), _) => Sought::Verbatim((**finder).clone()),
                    (_, Some(needle)) => Sought::Folded(
                        Finder::new(needle).into_owned(),
                        index.analyzer.guarantees().folds,
                    ),
                    _ => return,
                });
            });
        }
        let blank = || IndexError::BadOption("the query is blank; give the text to find".into());
        let (sought, folded) = (sought.ok_or_else(blank)?, String::new());
        Ok((Self { sought, folded }, needs_text))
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
            Sought::Pattern(regex) => {
                (regex.find_iter(text).map(|found| found.range())).try_for_each(visit)
            }
            Sought::Verbatim(finder) => places(finder, text).into_iter().try_for_each(visit),
            Sought::Folded(finder, folds) => {
                folds.fold(text, &mut self.folded);
                match places(finder, &self.folded) {
                    none if none.is_empty() => Ok(()),
                    found => (folds.source_ranges(text, &found).into_iter()).try_for_each(visit),
                }
            }
        }
    }
}
