//! Which documents could match a regular expression, or a text with nothing folded?
//!
//! The literals that every match holds narrow the documents by their postings, as in Russ Cox's
//! codesearch but on pairs: `(劳动|劳务)合同.*解除` needs 解除, and 劳动合同 or 劳务合同. Stored text
//! settles the others.

use super::condition::{Condition, Requirement};
use super::expression::Expression;
use super::recheck::Recheck;
use super::tree::Scope;
use crate::Index;
use crate::error::{IndexError, Result};
use memchr::memmem::Finder;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};
use zici_analyzers::{Folds, is_cjk};

/// More ways to spell one stretch of a pattern cost more lookups than they save reading.
const MAX_SPELLINGS: usize = 32;
/// Literals that narrow; further ones are left to the recheck.
const MAX_LITERALS: usize = 256;

pub(super) struct Pattern {
    pub requirement: Requirement<'static>,
    /// The folded literals, by which hits are ranked.
    pub literals: Vec<String>,
}

impl Pattern {
    pub fn regex(index: &Index, pattern: &str) -> Result<Self> {
        let refuse = |cause: &dyn std::fmt::Display| {
            IndexError::BadOption(format!("the pattern cannot be used: {cause}"))
        };
        let config = syntax::Config::new().multi_line(true).crlf(true);
        let hir = syntax::parse_with(pattern, &config).map_err(|error| refuse(&error))?;
        let regex = Regex::builder()
            .configure(Regex::config().which_captures(WhichCaptures::Implicit))
            .build_from_hir(&hir)
            .map_err(|error| match error.size_limit() {
                Some(_) => refuse(&"it is too large; repeat less"),
                None => refuse(&error),
            })?;
        index.require_store(|| "a regular expression".into())?;
        Ok(Self::new(
            index,
            &hir,
            Recheck::Pattern(Expression::new(regex, &hir)),
        ))
    }

    pub fn verbatim(index: &Index, text: &str) -> Result<Self> {
        index.require_store(|| format!("finding {text:?} verbatim"))?;
        let recheck = Recheck::Verbatim(Box::new(Finder::new(text).into_owned()));
        Ok(Self::new(index, &Hir::literal(text.as_bytes()), recheck))
    }

    fn new(index: &Index, hir: &Hir, recheck: Recheck) -> Self {
        let guarantees = index.analyzer.guarantees();
        let mut planner = Planner {
            folds: guarantees.folds,
            literals: Vec::new(),
        };
        let needs = planner.needs(hir);
        let narrowing = planner.require(needs).filter(|_| guarantees.literal_recall);
        let mut settling = Condition::new(Scope::Anywhere);
        settling.recheck = Some(recheck);
        Self {
            requirement: Requirement::All(narrowing.into_iter().chain([settling.into()]).collect()),
            literals: planner.literals,
        }
    }
}

/// What is known of the matches of a piece of a pattern.
enum Needs {
    /// Each is one of these texts.
    OneOf(Vec<String>),
    /// Each lies in a document that meets this, if anything.
    Holding(Option<Requirement<'static>>),
}

struct Planner {
    folds: Folds,
    literals: Vec<String>,
}

impl Planner {
    fn needs(&mut self, hir: &Hir) -> Needs {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Needs::OneOf(vec![String::new()]),
            HirKind::Literal(literal) => match str::from_utf8(&literal.0) {
                Ok(text) => Needs::OneOf(vec![text.into()]),
                Err(_) => Needs::Holding(None),
            },
            HirKind::Class(Class::Unicode(class)) => {
                let members = class.iter().flat_map(|range| range.start()..=range.end());
                self.class(members.take(MAX_SPELLINGS + 1).collect())
            }
            HirKind::Class(Class::Bytes(_)) => Needs::Holding(None),
            HirKind::Capture(capture) => self.needs(&capture.sub),
            HirKind::Repetition(Repetition {
                min: 0, max, sub, ..
            }) => {
                let known = self.literals.len();
                let needs = self.needs(sub);
                self.literals.truncate(known);
                match needs {
                    Needs::OneOf(texts) if *max == Some(1) => {
                        Needs::OneOf([texts, vec![String::new()]].concat())
                    }
                    _ => Needs::Holding(None),
                }
            }
            HirKind::Repetition(repetition) => {
                let needs = self.needs(&repetition.sub);
                Needs::Holding(self.require(needs))
            }
            HirKind::Concat(pieces) => self.sequence(pieces),
            HirKind::Alternation(sides) => self.either(sides),
        }
    }

    fn class(&self, members: Vec<char>) -> Needs {
        if members.len() > MAX_SPELLINGS {
            return Needs::Holding(None);
        }
        // The cases of a letter are one spelling, or `(?i)linux` would have 32.
        let mut folded = String::new();
        let spell = |member: char| {
            self.folds
                .fold(member.encode_utf8(&mut [0; 4]), &mut folded);
            match folded.as_bytes() {
                [letter] if letter.is_ascii_alphabetic() => folded.clone(),
                _ => member.into(),
            }
        };
        let mut texts: Vec<String> = members.into_iter().map(spell).collect();
        texts.sort_unstable();
        texts.dedup();
        Needs::OneOf(texts)
    }

    fn sequence(&mut self, pieces: &[Hir]) -> Needs {
        let (mut open, mut closed, mut is_whole) = (vec![String::new()], Vec::new(), true);
        for piece in pieces {
            let next = match self.needs(piece) {
                Needs::OneOf(texts) if texts.len() == 1 => {
                    open.iter_mut().for_each(|head| head.push_str(&texts[0]));
                    continue;
                }
                Needs::OneOf(texts) if open.len() * texts.len() <= MAX_SPELLINGS => {
                    let after = |head| texts.iter().map(move |tail| format!("{head}{tail}"));
                    open = open.iter().flat_map(after).collect();
                    continue;
                }
                Needs::OneOf(texts) => texts,
                Needs::Holding(requirement) => {
                    closed.extend(requirement);
                    vec![String::new()]
                }
            };
            closed.extend(self.require(Needs::OneOf(std::mem::replace(&mut open, next))));
            is_whole = false;
        }
        if is_whole {
            return Needs::OneOf(open);
        }
        closed.extend(self.require(Needs::OneOf(open)));
        Needs::Holding(Requirement::joined(closed, Requirement::All))
    }

    fn either(&mut self, sides: &[Hir]) -> Needs {
        let (mut texts, mut others) = (Vec::new(), Vec::new());
        for side in sides {
            match self.needs(side) {
                Needs::OneOf(own) => texts.extend(own),
                Needs::Holding(requirement) => others.push(requirement),
            }
        }
        if others.is_empty() && texts.len() <= MAX_SPELLINGS {
            return Needs::OneOf(texts);
        }
        others.extend(texts.iter().map(|text| self.literal(text)));
        Needs::Holding(
            others
                .into_iter()
                .collect::<Option<_>>()
                .map(Requirement::Any),
        )
    }

    fn require(&mut self, needs: Needs) -> Option<Requirement<'static>> {
        match needs {
            Needs::Holding(requirement) => requirement,
            Needs::OneOf(texts) => {
                let each = texts.iter().map(|text| self.literal(text));
                Requirement::joined(each.collect::<Option<_>>()?, Requirement::Any)
            }
        }
    }

    /// What a document that has this text as written has in its postings.
    fn literal(&mut self, text: &str) -> Option<Requirement<'static>> {
        if self.literals.len() >= MAX_LITERALS {
            return None;
        }
        let mut folded = String::new();
        self.folds.fold(text, &mut folded);
        let condition = Condition::traces_of(stable_part(&folded), Scope::Anywhere);
        let narrows = !condition.chains.is_empty() || !condition.fragments.is_empty();
        self.literals.push(folded);
        narrows.then(|| condition.into())
    }
}

/// Leaves out the ends that folding may have joined with a neighbour in the document: an accent
/// after the last letter, or a syllable before the first jamo.
fn stable_part(folded: &str) -> &str {
    let is_jamo = |character| matches!(character, '\u{1100}'..='\u{11ff}');
    let text = folded.trim_start_matches(is_jamo);
    let text = text.trim_end_matches(|last: char| !last.is_ascii_alphanumeric() && !is_cjk(last));
    let is_han = |character| matches!(character, '\u{3400}'..='\u{9fff}' | '\u{20000}'..);
    text.strip_suffix(|last| !is_han(last)).unwrap_or(text)
}
