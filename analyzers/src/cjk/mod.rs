//! `cjk`: the tokens, offsets and positions of Lucene 10's `CJKAnalyzer`.
//!
//! Runs of common Han characters and ASCII words are cut directly. Everything else goes token by
//! token through Lucene's grammar and filters, which is also the plain twin that tests compare with.

mod filters;
mod grammar;
mod output;

use std::cell::Cell;
use std::ops::Range;

use crate::scratch::with_scratch;
use crate::{TermSink, Token, ascii, utf8};
pub(crate) use filters::normalize;
use grammar::Kind;
use output::{Output, Terms, Tokens};

#[derive(Default)]
struct Scratch {
    term: String,
    normalized: String,
    run: Vec<char>,
}

thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());

#[inline]
pub(crate) fn tokenize(text: &str, emit: impl FnMut(Token<'_>)) {
    with_scratch(
        &SCRATCH,
        text,
        |Scratch {
             term, normalized, ..
         }| Scanner::new(text, term, normalized, Tokens(emit)).scan(),
    );
}

pub(crate) fn terms(text: &str, sink: &mut dyn TermSink) {
    with_scratch(
        &SCRATCH,
        text,
        |Scratch {
             term,
             normalized,
             run,
         }| Scanner::new(text, term, normalized, Terms { sink, run }).scan(),
    );
}

/// The last CJK character, which the next one pairs with if their tokens touch.
#[derive(Clone, Copy)]
struct Last {
    c: char,
    start: usize,
    end: usize,
    /// It is in no pair so far, and is a token by itself if that stays so.
    alone: bool,
}

struct Scanner<'a, O> {
    text: &'a str,
    term: &'a mut String,
    normalized: &'a mut String,
    output: O,
    position: u32,
    last: Option<Last>,
}

impl<'a, O: Output> Scanner<'a, O> {
    fn new(text: &'a str, term: &'a mut String, normalized: &'a mut String, output: O) -> Self {
        Self {
            text,
            term,
            normalized,
            output,
            position: 0,
            last: None,
        }
    }

    fn scan(mut self) {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        while let Some(&lead) = bytes.get(at) {
            at = if lead.is_ascii() {
                if ascii::starts_word(lead) {
                    self.ascii_word(at)
                } else if matches!(lead, b'#' | b'*')
                    && bytes.get(at + 1).is_some_and(|next| !next.is_ascii())
                {
                    self.by_grammar(at)
                } else {
                    at + 1
                }
            } else if let Some(first) = utf8::common_han(bytes, at) {
                self.han_run(at, first)
            } else {
                self.by_grammar(at)
            };
        }
        self.end_pairs();
    }

    /// Each of these emits what starts at `start`, and returns where to go on.
    #[inline(always)]
    fn han_run(&mut self, start: usize, first: char) -> usize {
        let bytes = self.text.as_bytes();
        let mut last = Last {
            c: first,
            start,
            end: start + 3,
            alone: true,
        };
        if self.last.is_some() {
            last.alone = !self.pair_with_last(last, start);
        }
        if let Some(second) = utf8::common_han(bytes, last.end) {
            let (c, end) = self
                .output
                .han_pairs(self.text, start, [first, second], self.position);
            self.position += ((end - start) / 3 - 1) as u32;
            last = Last {
                c,
                start: end - 3,
                end,
                alone: false,
            };
        }
        match self.text[last.end..].chars().next() {
            Some(c) if !c.is_ascii() && grammar::extends_han(c) => return self.marks_after(last),
            Some(c) if !c.is_ascii() && !grammar::can_start_token(c) && !last.alone => {
                return last.end + c.len_utf8();
            }
            Some(c) if !c.is_ascii() => self.last = Some(last),
            _ if last.alone => self.emit_unchanged(last.start..last.end),
            _ => {}
        }
        last.end
    }

    #[cold]
    fn marks_after(&mut self, han: Last) -> usize {
        self.last = Some(han);
        let end = grammar::token_at(self.text, han.start).map_or(han.end, |(token, _)| token.end);
        self.cjk_token(han.end..end);
        end
    }

    #[inline(always)]
    fn ascii_word(&mut self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        // Looking no further than Lucene does keeps a long word from being scanned over and over.
        let visible = &bytes[..bytes.len().min(start + grammar::MAX_TOKEN_UNITS + 2)];
        let word = ascii::word(visible, start);
        let (end, len) = (word.end, word.end - start);
        if len > grammar::MAX_TOKEN_UNITS
            || bytes
                .get(word.stopped_at)
                .is_some_and(|byte| !byte.is_ascii())
                && !self.text[word.stopped_at..].starts_with(grammar::ends_ascii_word)
            || !(word.has_letter || word.has_digit)
        {
            return self.by_grammar(start);
        }
        self.end_pairs();
        // This lowers letters, and makes a letter of nothing else that a word can hold.
        if !filters::is_stop_word(utf8::eight_bytes(bytes, start) | ascii::CASE_BITS, len) {
            let mut term = &self.text[start..end];
            if word.has_upper_case {
                term.clone_into(self.term);
                self.term.make_ascii_lowercase();
                term = self.term;
            }
            self.output.token(Token {
                term,
                start,
                end,
                position: self.position,
            });
        }
        self.position += 1;
        end
    }

    #[inline(never)]
    fn by_grammar(&mut self, start: usize) -> usize {
        let Some((token, kind)) = grammar::token_at(self.text, start) else {
            return start + self.text[start..].chars().next().map_or(1, char::len_utf8);
        };
        let end = token.end;
        if kind == Kind::Cjk {
            self.cjk_token(token);
            return end;
        }
        self.end_pairs();
        normalize(&self.text[token], self.term);
        if !filters::is_stop_word(utf8::eight_bytes(self.term.as_bytes(), 0), self.term.len()) {
            self.output.token(Token {
                term: self.term,
                start,
                end,
                position: self.position,
            });
        }
        self.position += 1;
        end
    }

    fn cjk_token(&mut self, token: Range<usize>) {
        let source = &self.text[token.clone()];
        let mut term = std::mem::take(self.normalized);
        normalize(source, &mut term);
        // Once ｶﾞ has become ガ, Lucene gives every character the offsets of the whole token.
        let shrank = term.chars().count() != source.chars().count();
        let mut touches_at = token.start;
        for (c, (offset, original)) in term.chars().zip(source.char_indices()) {
            let start = token.start + offset;
            let Range { start, end } = if shrank {
                token.clone()
            } else {
                start..start + original.len_utf8()
            };
            let mut next = Last {
                c,
                start,
                end,
                alone: true,
            };
            next.alone = !self.pair_with_last(next, touches_at);
            self.last = Some(next);
            touches_at = end;
        }
        *self.normalized = term;
    }

    /// Takes the last character, and pairs it with `next` if it ends at `touches_at`.
    fn pair_with_last(&mut self, next: Last, touches_at: usize) -> bool {
        let Some(last) = self.last.take_if(|last| last.end == touches_at) else {
            self.end_pairs();
            return false;
        };
        self.emit_characters(&[last.c, next.c], last.start..next.end);
        true
    }

    #[inline(always)]
    fn end_pairs(&mut self) {
        if let Some(last) = self.last {
            self.last = None;
            if last.alone {
                self.emit_characters(&[last.c], last.start..last.end);
            }
        }
    }

    fn emit_characters(&mut self, characters: &[char], Range { start, end }: Range<usize>) {
        self.term.clear();
        self.term.extend(characters);
        self.output.token(Token {
            term: self.term,
            start,
            end,
            position: self.position,
        });
        self.position += 1;
    }

    #[inline]
    fn emit_unchanged(&mut self, Range { start, end }: Range<usize>) {
        self.output.token(Token {
            term: &self.text[start..end],
            start,
            end,
            position: self.position,
        });
        self.position += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::OwnedToken;
    use crate::random_text::random_texts;

    #[test]
    fn fast_paths_agree_with_the_grammar() {
        for text in random_texts(20_000) {
            let (mut fast, mut plain) = (Vec::<OwnedToken>::new(), Vec::new());
            tokenize(&text, |token| fast.push(token.into()));
            let Scratch {
                term, normalized, ..
            } = &mut Scratch::default();
            let mut scanner = Scanner::new(
                &text,
                term,
                normalized,
                Tokens(|token: Token<'_>| plain.push(token.into())),
            );
            let mut at = 0;
            while at < text.len() {
                at = scanner.by_grammar(at);
            }
            scanner.end_pairs();
            assert_eq!(fast, plain, "{text:?}");
        }
    }
}
