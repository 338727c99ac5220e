//! What can be wrong with an analyzer's definition.

use crate::NAMES;
use crate::dictionary::MAX_WORD_CHARS;
use crate::patterns::MAX_PATTERNS;

/// Why an analyzer could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalyzerError {
    /// No built-in analyzer has this name.
    #[error("unknown analyzer {0:?}; use one of {names}", names = NAMES.join(", "))]
    UnknownName(String),
    /// A stored analyzer has tables or rules that this release does not.
    #[error("the analyzer {0:?} was stored by a later release of zici; upgrade zici")]
    LaterRelease(String),
    /// No version of the tables and rules has this number.
    #[error("analyzers have no version {0}; use 1 or 2, or upgrade zici")]
    UnknownVersion(u8),
    /// A file given as a dictionary is plainly something else.
    #[error("line {line}: this is not a dictionary, but {what}")]
    NotADictionary {
        /// The first that shows it, counted from 1.
        line: usize,
        /// What it is, and the remedy.
        what: &'static str,
    },
    /// Words were asked of an analyzer whose tokens overlap.
    #[error("the tokens of {0} overlap, so they are not the words of a text; use words or jieba")]
    NotASegmenter(String),
    /// A model was given to a tokenizer that would ignore it.
    #[error("{0} takes no model; use the tokenizer words with one")]
    UnusedModel(&'static str),
    /// The model of `words` cannot be used.
    #[error(transparent)]
    Model(#[from] crate::ModelError),
    /// A dictionary line is too long to be a word.
    #[error(
        "line {line}: the entry is longer than {MAX_WORD_CHARS} characters; list one word on each line"
    )]
    LongWord {
        /// Counted from 1.
        line: usize,
    },
    /// A dictionary was given to a tokenizer that would ignore it.
    #[error(
        "{0} takes no dictionary; use words, jieba, jieba-search, maxmatch, hybrid or unigram with one"
    )]
    UnusedDictionary(&'static str),
    /// The entries of an index's dictionary were needed, and could not be read.
    #[error("{0}")]
    UnreadableDictionary(String),
    /// A compiled dictionary does not follow its format.
    #[error("the compiled dictionary is damaged")]
    BadTries,
    /// A line of a synonym file is not a rule.
    #[error("line {line}: {reason}; write synonyms like `番茄, 西红柿` or `土豆 => 马铃薯`")]
    BadSynonyms {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// There are this many `keep` and `drop` patterns.
    #[error(
        "there are {0} patterns, and at most {MAX_PATTERNS} are allowed; list plain words in a dictionary instead"
    )]
    TooManyPatterns(usize),
    /// The `keep` and `drop` patterns would take too much memory.
    #[error(
        "the patterns are too large together: only the first {fitting} fit, up to {pattern:?}; use fewer, or small classes such as [0-9a-z] in place of \\d and \\w"
    )]
    LargePatterns {
        /// The first that does not fit.
        pattern: String,
        /// How many come before it.
        fitting: usize,
    },
    /// A `keep` or `drop` pattern does not compile.
    #[error("pattern {pattern:?} is not a valid regular expression: {reason}")]
    BadPattern {
        /// As it was given.
        pattern: String,
        /// What is wrong with it.
        reason: String,
    },
}
