//! The contract between an analyzer and whatever consumes its tokens.

use std::ops::Range;

use serde::Serialize;

use crate::{AnalyzerConfig, Guarantees, Purpose};

/// One term and the place it came from. `ＧＰＵ芯片` gives `gpu` at 0..9 and `芯片` at 9..15.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// The folded form; it can differ from `text[start..end]`, even in length. Never empty.
    pub term: &'a str,
    /// Byte offset of the token's first character in the text given to the analyzer.
    pub start: usize,
    /// Byte offset just past its last character.
    pub end: usize,
    /// Counts tokens from 0. Overlapping tokens share a position; a stopped one leaves its own empty.
    pub position: u32,
}

/// A [`Token`] that owns its term.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct OwnedToken {
    /// See [`Token::term`].
    pub text: String,
    /// See [`Token::start`].
    pub start: usize,
    /// See [`Token::end`].
    pub end: usize,
    /// See [`Token::position`].
    pub position: u32,
}

impl From<Token<'_>> for OwnedToken {
    fn from(
        Token {
            term,
            start,
            end,
            position,
        }: Token<'_>,
    ) -> Self {
        Self {
            text: term.to_owned(),
            start,
            end,
            position,
        }
    }
}

/// Turns text into tokens. Implement it to index with an analyzer of your own.
pub trait Analyzer: Send + Sync {
    /// The name that reports show and an index records.
    fn name(&self) -> &str;

    /// Change it whenever the tokens change, so that an index of the old ones is refused.
    fn version(&self) -> &str {
        "1"
    }

    /// Calls `emit` with each token of `text`. Positions and starts never decrease, and offsets
    /// lie on character boundaries.
    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>));

    /// Collects the tokens of `text`.
    fn tokens(&self, text: &str) -> Vec<OwnedToken> {
        let mut tokens = Vec::new();
        self.analyze(text, &mut |token| tokens.push(token.into()));
        tokens
    }

    /// As [`analyze`](Self::analyze), with the tokens that suit `purpose`.
    fn analyze_for(&self, _purpose: Purpose, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        self.analyze(text, emit);
    }

    /// Collects the tokens of `text` that suit `purpose`.
    fn tokens_for(&self, purpose: Purpose, text: &str) -> Vec<OwnedToken> {
        let mut tokens = Vec::new();
        self.analyze_for(purpose, text, &mut |token| tokens.push(token.into()));
        tokens
    }

    /// What a query may rely on.
    fn guarantees(&self) -> Guarantees {
        Guarantees::default()
    }

    /// The whole definition of a built-in or configured analyzer.
    #[doc(hidden)]
    fn config(&self) -> Option<&AnalyzerConfig> {
        None
    }

    /// Appends its dictionary as [`AnalyzerConfig::build_with_tries`] takes it. An analyzer that
    /// has a `config` must.
    #[doc(hidden)]
    fn pack_tries(&self, _out: &mut Vec<u8>) {}

    /// Where its tokens are, and where any punctuation is that it cuts but does not emit.
    #[doc(hidden)]
    fn spans(&self, text: &str, emit: &mut dyn FnMut(Range<usize>)) {
        self.analyze(text, &mut |token| emit(token.start..token.end));
    }

    /// The terms and positions of `analyze`, without offsets and in bulk: the index builder's hot path.
    #[doc(hidden)]
    fn terms(&self, text: &str, sink: &mut dyn TermSink) {
        self.analyze(text, &mut |token| sink.term(token.term, token.position));
    }
}

/// Receives the terms of [`Analyzer::terms`].
#[doc(hidden)]
pub trait TermSink {
    /// One term. Its position may lie inside the last run, or just after it.
    fn term(&mut self, term: &str, position: u32);

    /// `text[spans[i]]` is a term at `position + i`.
    fn words(&mut self, text: &str, spans: &[Range<usize>], position: u32);

    /// The code point `firsts[i]` is a term at `position + i`, and so is its pair with `seconds[i]`
    /// unless that is 0. There is at least one. An analyzer sends all its CJK output here if
    /// [`AnalyzerConfig::is_plain_hybrid`], and none otherwise.
    fn characters_and_pairs(&mut self, firsts: &[u32], seconds: &[u32], position: u32);

    /// Each pair `run[i..i + 2]` is a term at `position + i`. `run` holds at least two characters,
    /// all [`is_cjk`](crate::is_cjk).
    fn pairs(&mut self, run: &[char], position: u32);

    /// The whole text, as [`Folds::fold`](crate::Folds::fold) gives it, if that is at hand.
    fn folded(&mut self, _text: &str) {}
}
