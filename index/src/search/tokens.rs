//! The tokens of some pieces of a query, in one allocation.

use std::ops::Range;
use zici_analyzers::{Analyzer, Purpose, Token};

#[derive(Default)]
pub(super) struct Tokens {
    terms: String,
    /// Each term's bytes in `terms`, and its position in its piece.
    entries: Vec<(Range<usize>, u32)>,
    /// Positions that hold a token.
    pub length: u32,
}

impl Tokens {
    pub fn of(analyzer: &dyn Analyzer, purpose: Purpose, text: &str) -> Self {
        let mut tokens = Self::default();
        tokens.extend(analyzer, purpose, text);
        tokens
    }

    pub fn extend(&mut self, analyzer: &dyn Analyzer, purpose: Purpose, text: &str) {
        self.terms.reserve(3 * text.len());
        self.entries.reserve(text.len());
        let mut last = None;
        analyzer.analyze_for(purpose, text, &mut |Token { term, position, .. }| {
            self.entries
                .push((self.terms.len()..self.terms.len() + term.len(), position));
            self.terms.push_str(term);
            self.length += u32::from(last.replace(position) != Some(position));
        });
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, u32)> + Clone {
        self.entries
            .iter()
            .map(|(bytes, position)| (&self.terms[bytes.clone()], *position))
    }
}
