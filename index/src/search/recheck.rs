//! What only a document's stored text can settle.

use super::expression::Expression;
use super::long_chain::{LongChain, PositionSet};
use crate::segment::StoredFields;
use memchr::memmem::Finder;
use zici_analyzers::{Analyzer, Folds, Purpose};

pub(super) enum Recheck {
    /// In the folded field.
    Literal(Box<Finder<'static>>),
    /// Among the field's tokens for this purpose.
    Phrase(LongChain<String>, Purpose),
    /// In the field as it was written.
    Verbatim(Box<Finder<'static>>),
    Pattern(Expression),
    /// The whole field, but for folds, spaces and punctuation.
    Whole(String),
}

/// Where in a document a condition looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fields {
    Title,
    TitleAndText,
    Rest,
}

/// Folds each field of a document once, however many conditions ask about it.
pub(super) struct Rechecker<'a> {
    analyzer: &'a dyn Analyzer,
    folds: Folds,
    /// The title, the text and the rest.
    folded: [String; 3],
    is_folded: [bool; 3],
}

/// Whether tokens would lose part of a word's meaning: `-C++` should not exclude every `C`.
pub(super) fn is_symbol(character: char) -> bool {
    matches!(
        character,
        '+' | '#' | '@' | '$' | '%' | '&' | '*' | '=' | '^' | '~'
    )
}

impl Recheck {
    pub fn literal(needle: &str) -> Self {
        Self::Literal(Box::new(Finder::new(needle).into_owned()))
    }
}

impl<'a> Rechecker<'a> {
    pub fn new(analyzer: &'a dyn Analyzer) -> Self {
        Self {
            analyzer,
            folds: analyzer.guarantees().folds,
            folded: Default::default(),
            is_folded: [false; 3],
        }
    }

    pub fn next_document(&mut self) {
        self.is_folded = [false; 3];
    }

    pub fn holds(&mut self, recheck: &Recheck, fields: Fields, document: StoredFields<'_>) -> bool {
        let texts = [document.title, document.text, document.rest];
        let mut numbers = match fields {
            Fields::Title => 0..1,
            Fields::TitleAndText => 0..2,
            Fields::Rest => 2..3,
        };
        numbers.any(|number| {
            !texts[number].is_empty() && self.holds_in(recheck, number, texts[number])
        })
    }

    fn holds_in(&mut self, recheck: &Recheck, number: usize, field: &str) -> bool {
        match recheck {
            Recheck::Literal(finder) => {
                finder.find(self.folded(number, field).as_bytes()).is_some()
            }
            Recheck::Verbatim(finder) => finder.find(field.as_bytes()).is_some(),
            Recheck::Pattern(regex) => regex.is_match(field),
            Recheck::Phrase(chain, purpose) => {
                let numbers: foldhash::HashMap<&str, usize> =
                    chain.terms.iter().map(String::as_str).zip(0..).collect();
                let mut positions = vec![PositionSet::default(); numbers.len()];
                self.analyzer.analyze_for(*purpose, field, &mut |token| {
                    if let Some(&term) = numbers.get(token.term) {
                        positions[term].push(token.position.into());
                    }
                });
                chain.occurs(&positions)
            }
            Recheck::Whole(typed) => {
                let mut wanted = String::new();
                self.folds.fold(typed, &mut wanted);
                let counts =
                    |character: &char| character.is_alphanumeric() || is_symbol(*character);
                let found = self.folded(number, field).chars().filter(counts);
                found.eq(wanted.chars().filter(counts))
            }
        }
    }

    fn folded(&mut self, number: usize, field: &str) -> &str {
        if !std::mem::replace(&mut self.is_folded[number], true) {
            self.folds.fold(field, &mut self.folded[number]);
        }
        &self.folded[number]
    }
}
