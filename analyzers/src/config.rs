//! The whole definition of an analyzer, as an index records it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::hybrid::Hybrid;
use crate::{Analyzer, AnalyzerError, Folds, TermSink, Token, whitespace};

/// The names of the built-in analyzers.
pub const NAMES: &[&str] = &["hybrid", "whitespace", "unigram"];

/// How text is cut into tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tokenizer {
    /// Every CJK character, every pair of adjacent ones, and the words of other scripts.
    Hybrid,
    /// The tokens of Lucene's `CJKAnalyzer`.
    Cjk,
    /// jieba's precise mode.
    Jieba,
    /// jieba's search mode: long words are also found by the words inside them.
    JiebaSearch,
    /// Runs of non-whitespace.
    Whitespace,
    /// `Hybrid` without the pairs.
    Unigram,
    /// Forward maximum matching over a dictionary.
    #[serde(rename = "maxmatch")]
    MaxMatch,
}

/// Everything that decides an analyzer's tokens. It holds no paths, so it means the same anywhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnalyzerConfig {
    name: String,
    tokenizer: Tokenizer,
    folds: Folds,
}

impl AnalyzerConfig {
    /// The definition of one of the built-in [`NAMES`].
    pub fn named(name: &str) -> Result<Self, AnalyzerError> {
        let (tokenizer, folds) = match name {
            "hybrid" => (Tokenizer::Hybrid, Folds::default()),
            "unigram" => (Tokenizer::Unigram, Folds::default()),
            "whitespace" => (Tokenizer::Whitespace, Folds::NONE),
            _ => return Err(AnalyzerError::UnknownName(name.to_owned())),
        };
        Ok(Self {
            name: name.to_owned(),
            tokenizer,
            folds,
        })
    }

    /// Builds the analyzer.
    pub fn build(&self) -> Result<Arc<dyn Analyzer>, AnalyzerError> {
        Ok(Arc::new(Configured(self.clone())))
    }

    /// The tokenizer that it uses.
    pub fn tokenizer(&self) -> Tokenizer {
        self.tokenizer
    }

    /// Whether this is `hybrid` with no stop words, patterns or dictionary.
    #[doc(hidden)]
    pub fn is_plain_hybrid(&self) -> bool {
        self.tokenizer == Tokenizer::Hybrid
    }

    /// The folds under which literal search compares text.
    pub fn literal_folds(&self) -> Folds {
        match self.tokenizer {
            Tokenizer::Cjk | Tokenizer::Whitespace | Tokenizer::MaxMatch => Folds::default(),
            _ => self.folds,
        }
    }
}

struct Configured(AnalyzerConfig);

impl Analyzer for Configured {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        match self.0.tokenizer {
            Tokenizer::Whitespace => whitespace::analyze(text, emit),
            other => Hybrid {
                folds: self.0.folds,
                pairs: other == Tokenizer::Hybrid,
            }
            .analyze(text, emit),
        }
    }

    fn config(&self) -> Option<&AnalyzerConfig> {
        Some(&self.0)
    }

    fn terms(&self, text: &str, sink: &mut dyn TermSink) {
        if self.0.is_plain_hybrid() {
            Hybrid {
                folds: self.0.folds,
                pairs: true,
            }
            .terms(text, sink);
        } else {
            self.analyze(text, &mut |token| sink.term(token.term, token.position));
        }
    }
}
