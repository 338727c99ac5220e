//! `hybrid` and `unigram`: CJK characters, their pairs, and the words of other scripts.

mod words;

use std::cell::Cell;
use std::ops::Range;

use crate::fold::SourceMap;
use crate::scratch::with_scratch;
use crate::{Folds, TermSink, Token, is_cjk, utf8};
use words::Word;

#[derive(Default)]
struct Scratch {
    folded: String,
    map: SourceMap,
    run: Vec<char>,
}

thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());

pub(crate) struct Hybrid {
    pub folds: Folds,
    pub pairs: bool,
}

impl Hybrid {
    pub fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        with_scratch(&SCRATCH, text, |Scratch { folded, map, run }| {
            self.folds.fold_mapped(text, folded, map);
            let mut cursor = map.cursor();
            let mut emit = |range: Range<usize>, position| {
                let Range { start, end } = cursor.source(range.clone());
                emit(Token {
                    term: &folded[range],
                    start,
                    end,
                    position,
                });
            };
            scan(folded, run, |piece, position| match piece {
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
        });
    }

    /// The terms of `analyze` with pairs on.
    pub fn terms(&self, text: &str, sink: &mut dyn TermSink) {
        with_scratch(&SCRATCH, text, |Scratch { folded, run, .. }| {
            self.folds.fold(text, folded);
            scan(folded, run, |piece, position| match piece {
                Piece::Word(range) => sink.term(&folded[range], position),
                Piece::Run(_, run) => sink.characters_and_pairs(run, position),
            });
        });
    }
}

enum Piece<'a> {
    /// A word or a part of one.
    Word(Range<usize>),
    /// Adjacent CJK characters, and the offset of the first.
    Run(usize, &'a [char]),
}

/// Emits the pieces of folded text, each with its first position.
#[inline]
fn scan(text: &str, run: &mut Vec<char>, mut emit: impl FnMut(Piece<'_>, u32)) {
    let bytes = text.as_bytes();
    let (mut at, mut position) = (0, 0);
    while let Some(&lead) = bytes.get(at) {
        if lead.is_ascii() {
            at = if words::starts_word(lead) {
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
            while let Some(c) = utf8::common_han(bytes, at) {
                run.push(c);
                at += 3;
            }
            match text[at..].chars().next() {
                Some(c) if !c.is_ascii() && !words::is_separator(c) && is_cjk(c) => {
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
            Some(c) if words::is_separator(c) => at += c.len_utf8(),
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
