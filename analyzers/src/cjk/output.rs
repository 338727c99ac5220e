//! Where the scanner's results go: out one token at a time, or to an index builder in runs.

use crate::{TermSink, Token, utf8};

pub(super) trait Output {
    fn token(&mut self, token: Token<'_>);

    /// Emits the pairs of the run of common Han characters at `start`, which opens with `first`.
    /// Returns the run's last character and its end.
    fn han_pairs(
        &mut self,
        text: &str,
        start: usize,
        first: [char; 2],
        position: u32,
    ) -> (char, usize);
}

pub(super) struct Tokens<F>(pub F);

impl<F: FnMut(Token<'_>)> Output for Tokens<F> {
    #[inline]
    fn token(&mut self, token: Token<'_>) {
        self.0(token);
    }

    #[inline(always)]
    fn han_pairs(
        &mut self,
        text: &str,
        mut start: usize,
        [_, mut last]: [char; 2],
        mut position: u32,
    ) -> (char, usize) {
        loop {
            let end = start + 6;
            self.0(Token {
                term: &text[start..end],
                start,
                end,
                position,
            });
            match utf8::common_han(text.as_bytes(), end) {
                Some(next) => last = next,
                None => return (last, end),
            }
            start += 3;
            position += 1;
        }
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
    fn han_pairs(
        &mut self,
        text: &str,
        start: usize,
        first: [char; 2],
        position: u32,
    ) -> (char, usize) {
        self.run.clear();
        self.run.extend(first);
        let (mut last, mut end) = (first[1], start + 6);
        while let Some(next) = utf8::common_han(text.as_bytes(), end) {
            self.run.push(next);
            (last, end) = (next, end + 3);
        }
        self.sink.pairs(self.run, position);
        (last, end)
    }
}
