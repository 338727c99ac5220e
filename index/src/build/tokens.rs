//! The tokens of a few hundred documents, as one thread gathers them.

use super::sorted::SortedTokens;
use super::token::{FIRST_WORD, MAX_KEYS, Stretch, Token};
use super::vocabulary::Vocabulary;

/// Few enough to be sorted in the cache.
const FULL_TOKENS: usize = 3 << 18;
/// A document that goes on past this many is sorted in pieces, as they take less room then.
const MAX_UNSORTED: usize = 1 << 20;
const _: () = assert!(FIRST_WORD as usize + MAX_UNSORTED + FULL_TOKENS <= MAX_KEYS);

#[derive(Default)]
pub(super) struct TokenBuffer {
    pub tokens: Vec<Token>,
    pub stretches: Vec<Stretch>,
    pub vocabulary: Vocabulary,
    /// What came before `tokens`.
    pieces: Vec<SortedTokens>,
    before_document: Lengths,
}

#[derive(Clone, Copy, Default)]
struct Lengths {
    pieces: usize,
    stretches: usize,
    tokens: usize,
}

impl TokenBuffer {
    pub fn is_full(&self) -> bool {
        self.tokens.len() >= FULL_TOKENS || !self.pieces.is_empty()
    }

    #[inline(always)]
    pub fn overflows(&self) -> bool {
        // The words of a document that was taken back stay in the vocabulary.
        self.tokens.len().max(self.vocabulary.words.len()) >= MAX_UNSORTED
    }

    pub fn memory(&self) -> usize {
        let sorted: usize = self.pieces.iter().map(SortedTokens::memory).sum();
        let unsorted = size_of_val(&self.tokens[..]) + size_of_val(&self.stretches[..]);
        sorted + unsorted + 4 * self.vocabulary.words.memory()
    }

    pub fn begin_document(&mut self) {
        self.before_document = Lengths {
            pieces: self.pieces.len(),
            stretches: self.stretches.len(),
            tokens: self.tokens.len(),
        };
    }

    /// Takes back the tokens of the latest document.
    pub fn drop_document(&mut self) {
        self.pieces.truncate(self.before_document.pieces);
        self.stretches.truncate(self.before_document.stretches);
        self.tokens.truncate(self.before_document.tokens);
    }

    /// Makes room in the middle of a document, whose tokens so far become a piece of their own.
    /// Returns how many those are.
    pub fn set_aside(&mut self, counts: &mut Vec<u32>) -> usize {
        let (words, before) = (self.vocabulary.take(), self.before_document);
        let (earlier, own) = self.stretches.split_at(before.stretches);
        if before.tokens > 0 {
            let tokens = &self.tokens[..before.tokens];
            (self.pieces).push(SortedTokens::new(tokens, earlier, words.clone(), counts));
        }
        self.before_document = Lengths {
            pieces: before.pieces + usize::from(before.tokens > 0),
            ..Lengths::default()
        };
        (self.pieces).push(SortedTokens::new(&self.tokens, own, words, counts));
        let count = self.tokens.len() - before.tokens;
        self.tokens.clear();
        self.stretches.clear();
        count
    }

    /// Hands all tokens over, in order of document. `counts` is as [`SortedTokens::new`] takes it.
    pub fn sort(&mut self, counts: &mut Vec<u32>) -> Vec<SortedTokens> {
        self.before_document = Lengths::default();
        self.set_aside(counts);
        // Give back what a huge document took.
        self.tokens.shrink_to(MAX_UNSORTED);
        std::mem::take(&mut self.pieces)
    }
}
