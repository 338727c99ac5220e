//! What can be wrong with an analyzer's definition.

use crate::NAMES;
use crate::dictionary::MAX_WORD_CHARS;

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
    /// A dictionary line has something else where its frequency belongs.
    #[error(
        "line {line}: frequency {found:?} is not a whole number; write the entry like `云计算 500`"
    )]
    BadFrequency {
        /// Counted from 1.
        line: usize,
        /// What stands there.
        found: String,
    },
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
        "{0} takes no dictionary; use jieba, jieba-search, maxmatch, hybrid or unigram with one"
    )]
    UnusedDictionary(&'static str),
    /// A line of a synonym file is not a rule.
    #[error("line {line}: {reason}; write synonyms like `番茄, 西红柿` or `土豆 => 马铃薯`")]
    BadSynonyms {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        reason: &'static str,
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
