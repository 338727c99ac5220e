//! `jieba` and `jieba-search`: words by jieba's dictionary, model and algorithm.

mod batch;
pub(crate) mod builtin;
mod compatible;
mod hmm;
mod joins;
mod keywords;
pub(crate) mod layout;
mod lexicon;
mod matches;
mod segmenter;
mod tagging;

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;

use bytes::Bytes;

use crate::scratch::with_scratch;
use crate::word_trie::WordTrie;
use crate::{AnalyzerConfig, Folds, TermSink, Token, Tokenizer};
pub use compatible::{JiebaMode, JiebaTokenizer};
pub use keywords::{tally, text_rank};
use layout::Spelling;
use lexicon::Lexicon;
use segmenter::{Cut, Piece, cut_in_batches};
pub(crate) use tagging::tag_of_word;

thread_local!(static SPANS: Cell<Vec<Range<usize>>> = Cell::default());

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
    segmenter::cut(&UNFOLDED, text, |range| emit(&text[range]));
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
            if word.chars().all(batch::is_block_character) && word.contains(char::is_alphanumeric) {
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
        let (mut sieve, mut words) = (Sieve::new(text, self.joins), 0);
        self.cut(text, &mut |cuts| {
            for cut in cuts {
                if let (Range { start, end }, true) = sieve.token(cut) {
                    words += u32::from(cut.1 != Piece::Part);
                    emit(Token {
                        term: &text[start..end],
                        start,
                        end,
                        position: words - 1,
                    });
                }
            }
        });
    }

    pub fn terms(&self, text: &str, sink: &mut dyn TermSink) {
        if self.with_parts {
            return self.tokenize(text, |token| sink.term(token.term, token.position));
        }
        let (mut sieve, mut position) = (Sieve::new(text, self.joins), 0);
        with_scratch(&SPANS, text, |spans| {
            self.cut(text, &mut |cuts| {
                if spans.len() < cuts.len() {
                    spans.resize(cuts.len(), 0..0);
                }
                let (spans, mut kept) = (&mut spans[..], 0);
                for cut in cuts {
                    let is_token;
                    (spans[kept], is_token) = sieve.token(cut);
                    kept += usize::from(is_token);
                }
                sink.words(text, &spans[..kept], position);
                position += kept as u32;
            });
        });
    }

    fn cut(&self, text: &str, emit: &mut dyn FnMut(&[Cut])) {
        let mut start = 0;
        loop {
            let listed = self.across_blocks.next_whole_word(text, start);
            let end = listed.as_ref().map_or(text.len(), |word| word.start);
            cut_in_batches(&self.lexicon, text, start..end, self.with_parts, emit);
            let Some(word) = listed else { break };
            emit(&[(word.clone(), Piece::Word)]);
            if self.with_parts {
                cut_in_batches(&self.lexicon, text, word.clone(), true, &mut |cuts| {
                    for (range, _) in cuts.iter().filter(|cut| cut.1 != Piece::Other) {
                        emit(&[(range.clone(), Piece::Part)]);
                    }
                });
            }
            start = word.end;
        }
    }
}

/// Makes tokens of a text's pieces, in order: punctuation is dropped, and foreign words joined.
struct Sieve<'a> {
    text: &'a str,
    joins: bool,
    /// The end of the last token that took in later pieces.
    joined_end: usize,
}

impl<'a> Sieve<'a> {
    fn new(text: &'a str, joins: bool) -> Self {
        Self {
            text,
            joins,
            joined_end: 0,
        }
    }

    /// The token that a piece starts, and whether it starts one at all.
    #[inline(always)]
    fn token(&mut self, (range, piece): &Cut) -> (Range<usize>, bool) {
        let (is_other, is_ascii) = (
            *piece == Piece::Other,
            self.text.as_bytes()[range.start].is_ascii(),
        );
        let is_rare = (range.start < self.joined_end)
            | (is_other & !is_ascii)
            | (!is_other & joins::may_go_on(self.text, range));
        match is_rare {
            true => self.rare_token(range.clone(), *piece),
            false => (range.clone(), !is_other),
        }
    }

    fn rare_token(&mut self, mut range: Range<usize>, piece: Piece) -> (Range<usize>, bool) {
        if range.start < self.joined_end {
            if range.end <= self.joined_end || piece == Piece::Part {
                return (range, false);
            }
            range.start = self.joined_end;
        }
        if piece == Piece::Other && !is_foreign_letter(&self.text[range.clone()]) {
            return (range, false);
        }
        if self.joins && piece != Piece::Part && joins::may_go_on(self.text, &range) {
            let whole_end = joins::word_end(self.text, range.clone());
            if whole_end > range.end {
                (range.end, self.joined_end) = (whole_end, whole_end);
            }
        }
        (range, true)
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
