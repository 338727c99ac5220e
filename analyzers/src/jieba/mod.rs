//! `jieba` and `jieba-search`: words by jieba's dictionary, model and algorithm.

pub(crate) mod builtin;
mod compatible;
mod hmm;
mod joins;
mod keywords;
pub(crate) mod layout;
mod lexicon;
mod segmenter;
mod tagging;

use std::ops::Range;
use std::sync::LazyLock;

use bytes::Bytes;

use crate::word_trie::WordTrie;
use crate::{AnalyzerConfig, Folds, Token, Tokenizer};
pub use compatible::{JiebaMode, JiebaTokenizer};
pub use keywords::{tally, text_rank};
use layout::Spelling;
use lexicon::Lexicon;
use segmenter::Piece;
pub(crate) use tagging::tag_of_word;

/// Cuts `text` as Python's `jieba.lcut` does: nothing is folded, and punctuation and whitespace
/// are kept, so the pieces add up to the text.
///
/// ```
/// let mut words = Vec::new();
/// zici_analyzers::jieba_cut("他来到了网易杭研大厦。", |word| words.push(word));
/// assert_eq!(words, ["他", "来到", "了", "网易", "杭研", "大厦", "。"]);
/// ```
pub fn jieba_cut<'a>(text: &'a str, mut emit: impl FnMut(&'a str)) {
    static UNFOLDED: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::literal(true));
    segmenter::cut(&UNFOLDED, text, false, |range, _| emit(&text[range]));
}

/// How often jieba's dictionary counted a word, in all the spellings that fold to `folded`.
pub fn word_frequency(folded: &str) -> Option<f64> {
    let spelling = Spelling::VariantsFolded;
    let number = builtin::walk(folded, spelling).frequency_number(spelling);
    (number != 0).then(|| builtin::log_frequency(number).exp())
}

/// Whether `folded` is a word of jieba's dictionary, or the start of one.
pub fn starts_word(folded: &str) -> bool {
    builtin::walk(folded, Spelling::VariantsFolded).0 != layout::Node::VACANT.0
}

pub(crate) struct Jieba {
    lexicon: Lexicon,
    /// Listed words with a character that ends a block, such as `A/B测试`. They are found first.
    across_blocks: WordTrie<()>,
    with_parts: bool,
    /// Whether pieces of a foreign word or a number are joined, which jieba does not do.
    joins: bool,
}

impl Jieba {
    /// `listed` words are already folded.
    pub fn new(config: &AnalyzerConfig, listed: Vec<(String, Option<u32>)>) -> Self {
        let folds = config.folds;
        let mut words = Vec::new();
        // The compiled dictionary has both of these folds or neither.
        if folds.simplify != folds.lowercase {
            for &(word, frequency) in builtin::CASED_WORDS {
                let mut folded = String::new();
                folds.fold(word, &mut folded);
                words.push((folded, Some(frequency)));
            }
        }
        let mut across_blocks = WordTrie::default();
        for (word, frequency) in listed {
            if word.chars().all(segmenter::is_block_character)
                && word.contains(char::is_alphanumeric)
            {
                words.push((word, frequency));
            } else if frequency != Some(0) {
                across_blocks.insert(&word, ());
            }
        }
        let lexicon = Lexicon::new(spelling(folds), !folds.lowercase, words);
        Self::with_lists(config, lexicon, across_blocks)
    }

    pub fn unpack(config: &AnalyzerConfig, input: &mut Bytes) -> Option<Self> {
        let lexicon = Lexicon::unpack(spelling(config.folds), !config.folds.lowercase, input)?;
        Some(Self::with_lists(config, lexicon, WordTrie::unpack(input)?))
    }

    pub fn pack(&self, out: &mut Vec<u8>) {
        self.lexicon.pack(out);
        self.across_blocks.pack(out);
    }

    fn with_lists(config: &AnalyzerConfig, lexicon: Lexicon, across_blocks: WordTrie<()>) -> Self {
        Self {
            lexicon,
            across_blocks,
            with_parts: config.tokenizer == Tokenizer::JiebaSearch,
            joins: config.versions.tokens >= 2,
        }
    }

    #[inline]
    pub fn tokenize(&self, text: &str, mut emit: impl FnMut(Token<'_>)) {
        let (mut words, mut joined_end) = (0, 0);
        let mut emit = |Range { mut start, mut end }, piece| {
            if start < joined_end {
                if end <= joined_end || piece == Piece::Part {
                    return;
                }
                start = joined_end;
            }
            if piece == Piece::Other && !is_foreign_letter(&text[start..end]) {
                return;
            }
            if self.joins && piece != Piece::Part {
                let whole_end = joins::word_end(text, start..end);
                if whole_end > end {
                    (end, joined_end) = (whole_end, whole_end);
                }
            }
            words += u32::from(piece != Piece::Part);
            emit(Token {
                term: &text[start..end],
                start,
                end,
                position: words - 1,
            });
        };
        let mut start = 0;
        loop {
            let listed = self.across_blocks.next_whole_word(text, start);
            let end = listed.as_ref().map_or(text.len(), |word| word.start);
            segmenter::cut(
                &self.lexicon,
                &text[start..end],
                self.with_parts,
                |range, piece| {
                    emit(start + range.start..start + range.end, piece);
                },
            );
            let Some(word) = listed else { break };
            emit(word.clone(), Piece::Word);
            if self.with_parts {
                segmenter::cut(&self.lexicon, &text[word.clone()], true, |range, piece| {
                    if piece != Piece::Other {
                        emit(
                            word.start + range.start..word.start + range.end,
                            Piece::Part,
                        );
                    }
                });
            }
            start = word.end;
        }
    }
}

fn spelling(folds: Folds) -> Spelling {
    match (folds.simplify, folds.table) {
        (false, _) => Spelling::AsWritten,
        (true, 1) => Spelling::Folded,
        (true, _) => Spelling::VariantsFolded,
    }
}

/// jieba makes a piece of each character outside its blocks, and not all are punctuation.
#[inline]
fn is_foreign_letter(piece: &str) -> bool {
    piece.chars().next().is_some_and(|c| {
        !c.is_ascii()
            && !crate::hybrid::is_separator(c)
            && (c.is_alphanumeric() || crate::is_cjk(c))
    })
}
