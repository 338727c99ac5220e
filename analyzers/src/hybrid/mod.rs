//! `hybrid` and `unigram`: CJK characters, their pairs, and the words of other scripts.

mod words;

use std::cell::Cell;
use std::ops::Range;

use crate::scratch::with_scratch;
use crate::word_trie::WordTrie;
use crate::{TermSink, Token, ascii, is_cjk, simd};
use words::Word;
pub(crate) use words::is_separator;

thread_local!(static RUN: Cell<Vec<char>> = Cell::default());

pub(crate) struct Hybrid {
    pub pairs: bool,
    /// Each occurrence of one of these is a token too.
    pub listed: WordTrie<()>,
}

impl Hybrid {
    #[inline]
    pub fn tokenize(&self, text: &str, mut emit: impl FnMut(Token<'_>)) {
        let mut emit = |Range { start, end }, position| {
            emit(Token {
                term: &text[start..end],
                start,
                end,
                position,
            })
        };
        if self.listed.is_empty() {
            self.spans(text, emit);
        } else {
            self.spans_and_listed_words(text, &mut emit);
        }
    }

    #[inline]
    fn spans(&self, text: &str, mut emit: impl FnMut(Range<usize>, u32)) {
        scan(text, |piece, position| match piece {
            Piece::Word(range) => emit(range, position),
            Piece::Run(mut at, run) => {
                for (i, c) in run.iter().enumerate() {
                    let (end, position) = (at + c.len_utf8(), position + i as u32);
                    emit(at..end, position);
                    if let Some(next) = run.get(i + 1).filter(|_| self.pairs) {
                        emit(at..end + next.len_utf8(), position);
                    }
                    at = end;
                }
            }
        });
    }

    /// A listed word takes the position of the first token that it reaches.
    fn spans_and_listed_words(&self, text: &str, emit: &mut dyn FnMut(Range<usize>, u32)) {
        let mut listed = text
            .char_indices()
            .flat_map(|(start, _)| {
                self.listed
                    .whole_word_ends(text, start)
                    .map(move |end| start..end)
            })
            .peekable();
        // The spans with the latest start, which a listed word must not repeat, and their position.
        let (mut latest, mut latest_position) = (Vec::<Range<usize>>::new(), 0);
        let mut next_span = |span: Option<Range<usize>>, position| {
            let before = span.as_ref().map_or(text.len(), |span| span.start);
            while let Some(word) = listed.next_if(|word| word.start < before) {
                if !latest.contains(&word) {
                    let overlaps = latest.iter().any(|span| word.start < span.end);
                    emit(
                        word,
                        if overlaps || span.is_none() {
                            latest_position
                        } else {
                            position
                        },
                    );
                }
            }
            if let Some(span) = span {
                latest.retain(|earlier| earlier.start == span.start);
                latest.push(span.clone());
                latest_position = position;
                emit(span, position);
            }
        };
        self.spans(text, |span, position| next_span(Some(span), position));
        next_span(None, 0);
    }
}

/// The terms of `hybrid` with pairs and no listed words.
pub(crate) fn terms(text: &str, sink: &mut dyn TermSink) {
    scan(text, |piece, position| match piece {
        Piece::Word(range) => sink.term(&text[range], position),
        Piece::Run(_, run) => sink.characters_and_pairs(run, position),
    });
}

enum Piece<'a> {
    /// A word or a part of one.
    Word(Range<usize>),
    /// Adjacent CJK characters, and the offset of the first.
    Run(usize, &'a [char]),
}

/// Emits the pieces of folded text, each with its first position.
#[inline]
fn scan(text: &str, emit: impl FnMut(Piece<'_>, u32)) {
    with_scratch(&RUN, text, |run| scan_with(text, run, emit));
}

#[inline]
fn scan_with(text: &str, run: &mut Vec<char>, mut emit: impl FnMut(Piece<'_>, u32)) {
    let bytes = text.as_bytes();
    let (mut at, mut position) = (0, 0);
    while let Some(&lead) = bytes.get(at) {
        if lead.is_ascii() {
            at = if ascii::starts_word(lead) {
                words::ascii_word(text, at, |word| {
                    emit_word(text, word, &mut position, &mut emit)
                })
            } else {
                at + 1
            };
            continue;
        }
        let start = at;
        run.clear();
        let next = loop {
            at = simd::read_common_han(bytes, at, run);
            match text[at..].chars().next() {
                Some(c) if !c.is_ascii() && !is_separator(c) && is_cjk(c) => {
                    run.push(c);
                    at += c.len_utf8();
                }
                other => break other,
            }
        };
        if !run.is_empty() {
            emit(Piece::Run(start, run), position);
            position += run.len() as u32;
        }
        match next {
            Some(c) if is_separator(c) => at += c.len_utf8(),
            Some(c) if !c.is_ascii() => {
                at = words::unicode_words(text, at, |word| {
                    emit_word(text, word, &mut position, &mut emit)
                });
            }
            _ => {}
        }
    }
}

#[inline]
fn emit_word(
    text: &str,
    Word { range, mixed }: Word,
    position: &mut u32,
    emit: &mut impl FnMut(Piece<'_>, u32),
) {
    emit(Piece::Word(range.clone()), *position);
    if mixed {
        words::parts(&text[range.clone()], |part| {
            emit(
                Piece::Word(range.start + part.start..range.start + part.end),
                *position,
            );
        });
    }
    *position += 1;
}
