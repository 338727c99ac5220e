//! What does an index hold? The questions that pinyin and suggestions ask before they search.

use super::SearchOptions;
use super::tree::{Form, Node, Scope};
use crate::Index;
use crate::error::{Blame, IndexError, Result};
use crate::segment::Part;
use crate::term::Term;
use zici_analyzers::Guarantees;

#[derive(Clone, Copy)]
pub(super) struct Vocabulary<'a> {
    index: &'a Index,
    options: &'a SearchOptions,
    guarantees: Guarantees,
}

impl<'a> Vocabulary<'a> {
    pub fn new(index: &'a Index, options: &'a SearchOptions) -> Self {
        Self {
            index,
            options,
            guarantees: index.analyzer.guarantees(),
        }
    }

    /// Whether every character and pair is a term. If not, only a dictionary can say what to try.
    pub fn has_pairs(&self) -> bool {
        self.guarantees.characters && self.guarantees.pairs
    }

    /// Whether a text that [`documents`](Self::documents) counts is sure to be in a live one.
    pub fn counts_prove(&self, text: &str) -> bool {
        let mut segments = self.index.segments.iter();
        self.has_pairs()
            && text.chars().nth(2).is_none()
            && segments.all(|segment| segment.entry.deleted.is_none())
    }

    pub fn fold(&self, text: &str) -> String {
        let mut folded = String::new();
        self.guarantees.folds.fold(text, &mut folded);
        folded
    }

    /// How many documents have each term, deleted ones included.
    pub fn documents(&self, terms: &[Term<'_>]) -> Result<Vec<u32>> {
        self.options.cancel.check().map_err(IndexError::Stopped)?;
        let (mut counts, mut lists) = (vec![0_u32; terms.len()], Vec::new());
        let parts = &Part::ALL[..if self.index.has_rests() { 2 } else { 1 }];
        for segment in &self.index.segments {
            for &part in parts {
                // In small batches, as a list's header is far larger than its count.
                for (terms, counts) in terms.chunks(240).zip(counts.chunks_mut(240)) {
                    lists.clear();
                    (segment.dictionary(part).lists(terms, &mut lists)).blame(&segment.path)?;
                    for (count, list) in counts.iter_mut().zip(&lists) {
                        *count = count.saturating_add(list.as_ref().map_or(0, |list| list.len));
                    }
                }
            }
        }
        Ok(counts)
    }

    /// Whether some document has the tokens of `text` in a row.
    pub fn holds(&self, text: &str) -> Result<bool> {
        (self.index).finds(
            Node::text(text, Form::Phrase, Scope::Anywhere),
            self.options,
        )
    }
}

pub(super) fn pair(first: char, second: char) -> Term<'static> {
    Term::Gram(first.into(), second.into())
}
