//! What may a query assume about an analyzer's tokens, and which of them does it want?

use crate::Folds;

/// What holds for the tokens of every text. The default promises nothing.
///
/// ```
/// let hybrid = zici_analyzers::analyzer("hybrid")?.guarantees();
/// assert!(hybrid.characters && hybrid.pairs && hybrid.literal_recall);
/// assert!(!zici_analyzers::analyzer("jieba")?.guarantees().characters);
/// # Ok::<(), zici_analyzers::AnalyzerError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Guarantees {
    /// Each CJK character is a token with a position of its own, unless a stop list or a pattern
    /// takes it. So tokens are not words, and score by their kind.
    pub characters: bool,
    /// Each pair of adjacent CJK characters is a token, with the same exception.
    pub pairs: bool,
    /// Postings never miss a literal match: there are `characters` and `pairs` with no exception
    /// and no other CJK tokens, and each run of ASCII letters and digits lies inside one token.
    pub literal_recall: bool,
    /// Chinese text gives tokens that overlap, so they are not a segmentation.
    pub overlaps: bool,
    /// There are extra tokens, so [`Purpose::Condition`] and [`Purpose::Exclusion`] give fewer.
    pub extra_tokens: bool,
    /// The folds under which literal search compares text.
    pub folds: Folds,
}

/// What tokens are wanted for. Positions and offsets are the same for every purpose.
///
/// An extra token is another way to find a word: a part of `nginx.conf`, or `12800` for `12,800`.
/// It shares the position of a token that is not extra.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// To index or mark a document: every token.
    Matching,
    /// To score a query: no camel-case parts, so `JavaScript` finds what `javascript` does.
    Query,
    /// The query's side of a phrase, a required word or an exclusion: no extra tokens, since a
    /// document that has the word need not have those.
    Condition,
    /// The document's side of an exclusion: no camel-case parts, so `-java` keeps JavaScript.
    Exclusion,
    /// For a person or a model: every token, with words spelt right where folding would misspell
    /// them (乾隆, not 干隆). Such a term may not be in an index.
    Reading,
}
