//! jieba's algorithm. Text is split into blocks of Han and ASCII word characters; each block is cut
//! along its most probable route through the dictionary; and each run of characters left single
//! goes to a hidden Markov model, which finds new words.

use std::cell::Cell;
use std::ops::Range;

use super::hmm;
use super::layout::HAN;
use super::lexicon::{Lexicon, Step, cuts_latin_at};
use crate::scratch::with_scratch;
use crate::utf8;

#[derive(Default)]
struct Scratch {
    block: Vec<u16>,
    route: Vec<Step>,
    word_ends: Vec<u8>,
    offsets: Vec<usize>,
}

thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());

/// What a piece of the text is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Word,
    /// A dictionary word inside the last `Word`.
    Part,
    /// Symbols inside a block, or one character outside any.
    Other,
}

#[inline]
fn is_block_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'#' | b'&' | b'.' | b'_' | b'%' | b'-')
}

pub(super) fn is_block_character(c: char) -> bool {
    u8::try_from(c).is_ok_and(is_block_byte)
        || u16::try_from(c).is_ok_and(|code| HAN.contains(&code))
}

/// Emits pieces that cover `text`, and the parts of long words if `with_parts`.
#[inline]
pub(super) fn cut(
    lexicon: &Lexicon,
    text: &str,
    with_parts: bool,
    mut emit: impl FnMut(Range<usize>, Piece),
) {
    with_scratch(
        &SCRATCH,
        text,
        |Scratch {
             block,
             route,
             word_ends,
             offsets,
         }| {
            let bytes = text.as_bytes();
            let mut at = 0;
            while at < bytes.len() {
                block.clear();
                offsets.clear();
                offsets.push(at);
                loop {
                    if let Some(code) =
                        utf8::three_byte_code(bytes, at).filter(|code| HAN.contains(code))
                    {
                        block.push(code);
                        at += 3;
                    } else if let Some(&byte) = bytes.get(at).filter(|&&byte| is_block_byte(byte)) {
                        block.push(u16::from(byte));
                        at += 1;
                    } else {
                        break;
                    }
                    offsets.push(at);
                }
                if !block.is_empty() {
                    lexicon.best_route(block, route);
                    follow_route(lexicon, block, route, word_ends, |word, piece| {
                        emit(offsets[word.start]..offsets[word.end], piece);
                        if with_parts && word.len() > 2 {
                            parts(lexicon, &block[word.clone()], |part| {
                                emit(
                                    offsets[word.start + part.start]
                                        ..offsets[word.start + part.end],
                                    Piece::Part,
                                );
                            });
                        }
                    });
                }
                if let Some(c) = text[at..].chars().next() {
                    let len = if bytes[at..].starts_with(b"\r\n") {
                        2
                    } else {
                        c.len_utf8()
                    };
                    emit(at..at + len, Piece::Other);
                    at += len;
                }
            }
        },
    );
}

#[inline]
fn follow_route(
    lexicon: &Lexicon,
    block: &[u16],
    route: &[Step],
    word_ends: &mut Vec<u8>,
    mut emit: impl FnMut(Range<usize>, Piece),
) {
    let mut at = 0;
    while at < block.len() {
        if route[at].len > 1 {
            emit(at..at + route[at].len, Piece::Word);
            at += route[at].len;
            continue;
        }
        let start = at;
        while route[at].len == 1 {
            at += 1;
        }
        let singles = &block[start..at];
        let mut emit =
            |range: Range<usize>, piece| emit(start + range.start..start + range.end, piece);
        // If they spell a word, the route has already chosen to split it.
        if singles.len() == 1 || singles[0] > 0x7F && lexicon.contains(singles) {
            for (i, &code) in singles.iter().enumerate() {
                emit(
                    i..i + 1,
                    if is_symbol(code) {
                        Piece::Other
                    } else {
                        Piece::Word
                    },
                );
            }
        } else {
            cut_singles(lexicon, singles, word_ends, emit);
        }
    }
}

fn is_symbol(code: u16) -> bool {
    code < 0x80 && !(code as u8).is_ascii_alphanumeric()
}

#[inline]
fn cut_singles(
    lexicon: &Lexicon,
    singles: &[u16],
    word_ends: &mut Vec<u8>,
    mut emit: impl FnMut(Range<usize>, Piece),
) {
    let run_end = |from: usize, belongs: fn(u16) -> bool| {
        from + singles[from..]
            .iter()
            .take_while(|&&code| belongs(code))
            .count()
    };
    let mut start = 0;
    while let Some(&first) = singles.get(start) {
        let mut end;
        if first > 0x7F {
            end = run_end(start, |code| code > 0x7F);
            word_ends.resize(end - start, 0);
            hmm::mark_word_ends(&singles[start..end], word_ends);
            for (after, _) in (start + 1..)
                .zip(word_ends.iter())
                .filter(|(_, ends)| **ends != 0)
            {
                if lexicon.is_removed(&singles[start..after]) {
                    (start..after).for_each(|i| emit(i..i + 1, Piece::Word));
                } else {
                    emit(start..after, Piece::Word);
                }
                start = after;
            }
        } else if is_symbol(first) {
            end = run_end(start, is_symbol);
            emit(start..end, Piece::Other);
        } else {
            // Letters and digits, then perhaps decimals, then perhaps a per cent sign.
            end = run_end(start, |code| code < 0x80 && !is_symbol(code));
            if singles.get(end) == Some(&u16::from(b'.')) {
                let decimals_end =
                    run_end(end + 1, |code| code < 0x80 && (code as u8).is_ascii_digit());
                if decimals_end > end + 1 {
                    end = decimals_end;
                }
            }
            end += usize::from(singles.get(end) == Some(&u16::from(b'%')));
            emit(start..end, Piece::Word);
        }
        start = end;
    }
}

/// Emits the dictionary words of two and three characters inside a longer word.
fn parts(lexicon: &Lexicon, word: &[u16], mut emit: impl FnMut(Range<usize>)) {
    for start in 0..word.len() {
        for end in
            (start + 2..=start + 3).filter(|&end| end <= word.len() && end - start < word.len())
        {
            if lexicon.contains(&word[start..end])
                && !cuts_latin_at(word, start)
                && !cuts_latin_at(word, end)
            {
                emit(start..end);
            }
        }
    }
}
