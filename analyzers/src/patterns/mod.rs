//! Which parts of a text are noise to drop, and which are tokens to keep whole? Patterns match the
//! text as it was written, before folding removes the spaces that end a URL.
//!
//! One automaton for many patterns takes time and memory that grow with their number squared. So
//! patterns that end alike share that end, and what remains is spread over automata of a bounded
//! size, whose matches are merged.

mod family;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::ops::Range;

use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;

use crate::AnalyzerError;
use family::{Families, Family};

pub(crate) const MAX_PATTERNS: usize = 10_000;

/// Of one automaton, roughly in states. Within it a lazy DFA keeps its cache, and the slower
/// engines' tables stay small.
const GROUP_SIZE: usize = 16 << 10;

/// Of all together: about 1,800 patterns that each have a `\w` of their own.
const MAX_SIZE: usize = 128 * GROUP_SIZE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Keep,
    Drop,
}

type Match = (Range<usize>, Action);

struct Group {
    regex: Regex,
    /// For each of its patterns.
    actions: Vec<Action>,
}

impl Group {
    fn compile(families: &[Family<'_>]) -> Result<Self, AnalyzerError> {
        let trees: Vec<_> = families.iter().map(Family::tree).collect();
        let regex = Regex::builder()
            .configure(Regex::config().which_captures(WhichCaptures::Implicit))
            .build_many_from_hir(&trees);
        let regex = regex.map_err(|error| {
            let largest = families.iter().max_by_key(|family| family.size);
            let cause = error.source().unwrap_or(&error);
            bad_pattern(largest.map_or("", |family| family.first_written), cause)
        })?;
        let actions = families.iter().map(|family| family.action).collect();
        Ok(Self { regex, actions })
    }

    fn find(&self, text: &str, from: usize) -> Option<Match> {
        let found = self.regex.search(&Input::new(text).range(from..))?;
        Some((found.range(), self.actions[found.pattern().as_usize()]))
    }
}

fn bad_pattern(pattern: &str, cause: &dyn Error) -> AnalyzerError {
    AnalyzerError::BadPattern {
        pattern: pattern.to_owned(),
        reason: cause.to_string(),
    }
}

/// In order of priority.
pub(crate) struct Patterns(Vec<Group>);

impl Patterns {
    pub fn compile(keep: &[String], drop: &[String]) -> Result<Option<Self>, AnalyzerError> {
        Self::in_groups_of(GROUP_SIZE, keep, drop)
    }

    fn in_groups_of(
        group_size: usize,
        keep: &[String],
        drop: &[String],
    ) -> Result<Option<Self>, AnalyzerError> {
        match keep.len() + drop.len() {
            0 => return Ok(None),
            count if count > MAX_PATTERNS => return Err(AnalyzerError::TooManyPatterns(count)),
            _ => {}
        }
        let (mut families, mut size) = (Families::new(group_size), 0);
        let listed = [(keep, Action::Keep), (drop, Action::Drop)].into_iter();
        let listed = listed.flat_map(|(list, action)| list.iter().map(move |it| (it, action)));
        for (fitting, (pattern, action)) in listed.enumerate() {
            let tree = syntax::parse(pattern).map_err(|error| bad_pattern(pattern, &error))?;
            size += families.add(pattern, tree, action);
            if size > MAX_SIZE {
                let pattern = pattern.clone();
                return Err(AnalyzerError::LargePatterns { pattern, fitting });
            }
        }
        let (mut rest, mut groups) = (families.as_slice(), Vec::new());
        while !rest.is_empty() {
            let mut size = 0;
            let fits = |family: &&Family<'_>| {
                size += family.size;
                size <= group_size
            };
            let (group, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
            groups.push(Group::compile(group)?);
            rest = later;
        }
        Ok(Some(Self(groups)))
    }

    /// Matches from left to right; of two that start together, the one listed first.
    pub fn matches(&self, text: &str) -> impl Iterator<Item = Match> {
        let first = |group| Some((group, Group::find(group, text, 0)?));
        // The next match of each group that has one.
        let mut ahead: Vec<(&Group, Match)> = self.0.iter().filter_map(first).collect();
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                ahead.retain_mut(|(group, next)| {
                    next.0.start >= from || group.find(text, from).map(|it| *next = it).is_some()
                });
                let matches = ahead.iter().map(|(_, next)| next);
                let (range, action) = matches.min_by_key(|next| next.0.start)?.clone();
                if !range.is_empty() {
                    from = range.end;
                    return Some((range, action));
                }
                from = range.end + text[range.end..].chars().next()?.len_utf8();
            }
        })
    }
}
