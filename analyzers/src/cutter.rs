//! A tokenizer with its listed words, made from a definition's dictionary or from stored tries.

use bytes::Bytes;

use crate::fold::Seam;
use crate::hybrid::Hybrid;
use crate::jieba::Jieba;
use crate::word_trie::WordTrie;
use crate::words::Words;
use crate::{AnalyzerConfig, AnalyzerError, Purpose, Token, Tokenizer, cjk, maxmatch, whitespace};

pub(crate) enum Cutter {
    Hybrid(Hybrid),
    Cjk,
    Jieba(Box<Jieba>),
    Whitespace,
    MaxMatch(WordTrie<()>),
    /// It takes the text as written, and folds each word itself.
    Words(Box<Words>),
}

impl Cutter {
    /// `entries` are already folded.
    pub fn new(
        config: &AnalyzerConfig,
        entries: Vec<(String, Option<u32>)>,
    ) -> Result<Self, AnalyzerError> {
        let words = || {
            let kept = entries.iter().filter(|entry| entry.1 != Some(0));
            kept.map(|entry| &*entry.0).collect()
        };
        Ok(match config.tokenizer {
            Tokenizer::Hybrid | Tokenizer::Unigram => Self::Hybrid(Hybrid::new(config, words())),
            Tokenizer::Cjk => Self::Cjk,
            Tokenizer::Jieba | Tokenizer::JiebaSearch => {
                Self::Jieba(Jieba::new(config, entries).into())
            }
            Tokenizer::Whitespace => Self::Whitespace,
            Tokenizer::MaxMatch => Self::MaxMatch(words()),
            Tokenizer::Words => {
                Self::Words(Words::new(config.word_model()?, config.folds, &entries).into())
            }
        })
    }

    /// `tries` are what [`pack`](Self::pack) gave for the same definition.
    pub fn unpack(config: &AnalyzerConfig, mut tries: Bytes) -> Result<Self, AnalyzerError> {
        let input = &mut tries;
        let cutter = match config.tokenizer {
            Tokenizer::Hybrid | Tokenizer::Unigram => {
                WordTrie::unpack(input).map(|listed| Self::Hybrid(Hybrid::new(config, listed)))
            }
            Tokenizer::Cjk => Some(Self::Cjk),
            Tokenizer::Jieba | Tokenizer::JiebaSearch => {
                Jieba::unpack(config, input).map(|jieba| Self::Jieba(jieba.into()))
            }
            Tokenizer::Whitespace => Some(Self::Whitespace),
            Tokenizer::MaxMatch => WordTrie::unpack(input).map(Self::MaxMatch),
            Tokenizer::Words => Words::unpack(config.word_model()?, config.folds, input)
                .map(|words| Self::Words(words.into())),
        };
        (cutter.filter(|_| tries.is_empty())).ok_or(AnalyzerError::BadTries)
    }

    pub fn pack(&self, out: &mut Vec<u8>) {
        match self {
            Self::Hybrid(Hybrid { listed, .. }) | Self::MaxMatch(listed) => listed.pack(out),
            Self::Jieba(jieba) => jieba.pack(out),
            Self::Words(words) => words.pack(out),
            Self::Cjk | Self::Whitespace => {}
        }
    }

    #[inline]
    pub fn tokenize(
        &self,
        text: &str,
        seams: &[Seam],
        purpose: Purpose,
        emit: impl FnMut(Token<'_>),
    ) {
        match self {
            Self::Hybrid(hybrid) => hybrid.tokenize(text, seams, purpose, emit),
            Self::Cjk => cjk::tokenize(text, emit),
            Self::Jieba(jieba) => jieba.tokenize(text, emit),
            Self::Whitespace => whitespace::tokenize(text, emit),
            Self::MaxMatch(words) => maxmatch::tokenize(words, text, emit),
            Self::Words(words) => words.tokenize(text, emit),
        }
    }
}
