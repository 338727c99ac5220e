//! A regular expression that is run only on the lines where it could match.
//!
//! A search for a literal is many times as fast as the automaton, which must first be built for
//! each new kind of text that it meets.

use memchr::memmem::Finder;
use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};
use std::ops::Range;

/// A shorter literal is in too many lines.
const LEAST_ANCHOR_BYTES: usize = 3;

#[derive(Clone)]
pub(super) struct Expression {
    regex: Regex,
    /// Every match holds this, and lies within one line.
    anchor: Option<Box<Finder<'static>>>,
}

impl Expression {
    /// `regex` was built from `hir`.
    pub fn new(regex: Regex, hir: &Hir) -> Self {
        let anchor = Some(longest_literal(hir))
            .filter(|literal| literal.len() >= LEAST_ANCHOR_BYTES && !spans_lines(hir))
            .map(|literal| Box::new(Finder::new(literal).into_owned()));
        Self { regex, anchor }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.stretches(text).any(|input| self.regex.is_match(input))
    }

    pub fn find_iter(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let found = self
            .stretches(text)
            .flat_map(|input| self.regex.find_iter(input));
        found.map(|found| found.range())
    }

    /// Each still sees the text around it, as `^` and `\b` must.
    fn stretches<'t>(&self, text: &'t str) -> impl Iterator<Item = Input<'t>> {
        let (bytes, mut next) = (text.as_bytes(), Some(0));
        std::iter::from_fn(move || {
            let from = next.take()?;
            let Some(anchor) = &self.anchor else {
                return Some(Input::new(text));
            };
            let at = from + anchor.find(&bytes[from..])?;
            let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |before| before + 1);
            next = memchr::memchr(b'\n', &bytes[at..]).map(|len| at + len);
            Some(Input::new(text).span(start..next.unwrap_or(text.len())))
        })
    }
}

/// Of those that every match holds.
fn longest_literal(hir: &Hir) -> &[u8] {
    match hir.kind() {
        HirKind::Literal(literal) => &literal.0,
        HirKind::Capture(capture) => longest_literal(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => longest_literal(&repetition.sub),
        HirKind::Concat(pieces) => (pieces.iter().map(longest_literal))
            .max_by_key(|literal| literal.len())
            .unwrap_or_default(),
        _ => &[],
    }
}

fn spans_lines(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Class(Class::Unicode(class)) => {
            (class.iter()).any(|range| (range.start()..=range.end()).contains(&'\n'))
        }
        HirKind::Class(Class::Bytes(class)) => {
            (class.iter()).any(|range| (range.start()..=range.end()).contains(&b'\n'))
        }
        other => other.subs().iter().any(spans_lines),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use regex_automata::util::syntax;

    #[test]
    fn it_finds_what_the_automaton_finds_in_the_whole_text() {
        let patterns = [
            r"\d+.{0,3}的",
            "^的.*$",
            r"\A的",
            r"的\z",
            r"\b的+\b",
            r"的\s*中",
            "(?s)的.中",
            "的\r?$",
            "(中|1)(的中)+",
            "的?中",
            "[^中]的",
        ];
        let (config, mut random) = (syntax::Config::new(), fastrand::Rng::with_seed(1));
        for pattern in patterns {
            let hir = syntax::parse_with(pattern, &config.multi_line(true).crlf(true)).unwrap();
            let regex = Regex::builder().build_from_hir(&hir).unwrap();
            let (expression, mut matches) = (Expression::new(regex.clone(), &hir), 0);
            for len in 0..300 {
                let pieces = ["的", "中", "1", " ", "\n", "\r\n"];
                let text: String = (0..len % 20).map(|_| pieces[random.usize(..6)]).collect();
                let expected: Vec<_> = regex.find_iter(&text).map(|found| found.range()).collect();
                assert_eq!(
                    Vec::from_iter(expression.find_iter(&text)),
                    expected,
                    "{pattern} {text:?}"
                );
                assert_eq!(expression.is_match(&text), !expected.is_empty());
                matches += expected.len();
            }
            assert!(matches > 0, "{pattern}");
        }
    }
}
