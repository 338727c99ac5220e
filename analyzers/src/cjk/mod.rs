//! `cjk`: the tokens, offsets and positions of Lucene 10's `CJKAnalyzer`.
//!
//! Ordinary text is cut a block at a time, or for the index builder a run at a time. Everything else
//! goes token by token through Lucene's grammar and filters, which tests hold the fast paths to.

mod block;
mod filters;
mod grammar;
mod output;

use std::cell::Cell;
use std::ops::Range;

use crate::scratch::with_scratch;
use crate::{TermSink, Token, ascii, utf8};
use block::Block;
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
         }| Scanner::new(text, term, normalized, Tokens(emit)).scan_blocks(),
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
         }| Scanner::new(text, term, normalized, Terms { sink, run }).scan_runs(),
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

    fn scan_runs(mut self) {
        self.runs(0, self.text.len());
        self.end_pairs();
    }

    /// Emits what starts from `at` up to `until`, and returns where to go on.
    fn runs(&mut self, mut at: usize, until: usize) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(&lead) = bytes[..until].get(at) {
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
            } else if utf8::is_common_han(bytes, at) {
                self.han_run(at, false)
            } else {
                self.by_grammar(at)
            };
        }
        at
    }

    fn scan_blocks(mut self) {
        // Text in another script would waste a block on every word.
        const BYTES_BEFORE_RETRY: usize = 8;
        let (mut at, mut in_pair) = (0, false);
        while at < self.text.len() {
            let block = Block::at(self.text, at, in_pair);
            self.position = block.emit(at, self.position, |token| self.output.token(token));
            let unusual = at + block.first_unusual;
            (at, in_pair) = (at + block.len, block.ends_in_pair);
            if block.len == 0 || block.first_unusual < 64 {
                if std::mem::take(&mut in_pair) {
                    at = self.han_run(at, true);
                }
                let mut until = unusual + 1;
                while at < self.text.len() && (at < until || self.last.is_some()) {
                    at = self.runs(at, until.min(self.text.len()));
                    let more_to_come = self.last.is_some()
                        || self
                            .text
                            .as_bytes()
                            .get(at)
                            .is_some_and(|lead| (0x80..0xE4).contains(lead));
                    until = if more_to_come {
                        at + BYTES_BEFORE_RETRY
                    } else {
                        at
                    };
                }
            }
        }
        self.end_pairs();
    }

    /// Each of these emits what starts at `start`, and returns where to go on.
    #[inline(always)]
    fn han_run(&mut self, start: usize, in_pair: bool) -> usize {
        let bytes = self.text.as_bytes();
        let paired =
            in_pair || self.last.is_some() && self.pair_with_last(self.han_at(start, true), start);
        let end = self.output.han_pairs(self.text, start, self.position);
        let pairs = (end - start) / 3 - 1;
        self.position += pairs as u32;
        let alone = pairs == 0 && !paired;
        let next = if bytes.get(end).is_none_or(u8::is_ascii) {
            end
        } else if utf8::three_byte_code(bytes, end).is_some_and(grammar::is_skipped_after_han) {
            end + 3
        } else {
            return self.continue_run(self.han_at(end - 3, alone));
        };
        if alone {
            let (term, position) = (&self.text[start..end], self.position);
            self.output.token(Token {
                term,
                start,
                end,
                position,
            });
            self.position += 1;
        }
        next
    }

    fn han_at(&self, start: usize, alone: bool) -> Last {
        let c = self.text[start..].chars().next().unwrap_or_default();
        Last {
            c,
            start,
            end: start + 3,
            alone,
        }
    }

    /// Leaves the run open for kana or rarer Han to join, and adds any marks on its last character.
    #[cold]
    fn continue_run(&mut self, han: Last) -> usize {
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
            || !ends_ascii_word(bytes, word.stopped_at)
            || !(word.has_letter || word.has_digit)
        {
            return self.by_grammar(start);
        }
        self.end_pairs();
        // This lowers letters, and makes a letter of nothing else that a word can hold.
        if !filters::is_stop_word(utf8::eight_bytes(bytes, start) | 0x2020_2020_2020_2020, len) {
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
        if filters::is_stop_word(utf8::eight_bytes(self.term.as_bytes(), 0), self.term.len()) {
            self.position += 1;
        } else {
            self.emit_term(start..end);
        }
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

    fn emit_characters(&mut self, characters: &[char], span: Range<usize>) {
        self.term.clear();
        self.term.extend(characters);
        self.emit_term(span);
    }

    fn emit_term(&mut self, Range { start, end }: Range<usize>) {
        self.output.token(Token {
            term: self.term,
            start,
            end,
            position: self.position,
        });
        self.position += 1;
    }
}

/// Whether the character at `at` is one that the ASCII rules rightly stopped at.
#[inline(always)]
fn ends_ascii_word(bytes: &[u8], at: usize) -> bool {
    bytes.get(at).is_none_or(u8::is_ascii)
        || utf8::three_byte_code(bytes, at)
            .is_some_and(|code| (0x4E00..=0x9FFF).contains(&code) || grammar::is_separator(code))
}

#[cfg(test)]
mod tests;
