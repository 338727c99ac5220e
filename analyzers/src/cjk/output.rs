//! Where the scanner's results go: out one token at a time, or to an index builder in runs.

use crate::{TermSink, Token, simd, utf8};

pub(super) trait Output {
    fn token(&mut self, token: Token<'_>);

    /// Emits the pairs, if any, of the run of common Han characters at `start`, and returns its end.
    fn han_pairs(&mut self, text: &str, start: usize, position: u32) -> usize;
}

pub(super) struct Tokens<F>(pub F);

impl<F: FnMut(Token<'_>)> Output for Tokens<F> {
    #[inline]
    fn token(&mut self, token: Token<'_>) {
        self.0(token);
    }

    #[inline(always)]
    fn han_pairs(&mut self, text: &str, mut start: usize, mut position: u32) -> usize {
        while utf8::is_common_han(text.as_bytes(), start + 3) {
            let end = start + 6;
            self.0(Token {
                term: &text[start..end],
                start,
                end,
                position,
            });
            start += 3;
            position += 1;
        }
        start + 3
    }
}

pub(super) struct Terms<'a> {
    pub sink: &'a mut dyn TermSink,
    pub run: &'a mut Vec<char>,
}

impl Output for Terms<'_> {
    #[inline]
    fn token(&mut self, token: Token<'_>) {
        self.sink.term(token.term, token.position);
    }

    #[inline(always)]
    fn han_pairs(&mut self, text: &str, start: usize, position: u32) -> usize {
        self.run.clear();
        let end = simd::read_common_han(text.as_bytes(), start, self.run);
        if self.run.len() > 1 {
            self.sink.pairs(self.run, position);
        }
        end
    }
}
