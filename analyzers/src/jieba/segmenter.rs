//! jieba's algorithm. Text is split into blocks of Han and ASCII word characters; each block is cut
//! along its most probable route through the dictionary; and each run of characters left single
//! goes to a hidden Markov model, which finds new words.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::hmm;
use super::layout::HAN;
use super::lexicon::{Lexicon, Route, SEPARATOR, Step, cuts_latin_at};
use crate::scratch::with_scratch;
use crate::utf8;

/// Blocks are cut in batches of about this many characters: enough to keep memory busy, and few
/// enough for the working arrays to stay in the fastest cache.
const BATCH_CHARS: usize = 512;

#[derive(Default)]
struct Scratch {
    codes: Vec<u16>,
    route: Route,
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

/// The code of a character that starts with each byte, unless it takes three.
static BLOCK_CODES: [u16; 256] = {
    let mut codes = [SEPARATOR; 256];
    let mut byte = 0_u8;
    while byte < 0x80 {
        if byte.is_ascii_alphanumeric()
            || matches!(byte, b'+' | b'#' | b'&' | b'.' | b'_' | b'%' | b'-')
        {
            codes[byte as usize] = byte as u16;
        }
        byte += 1;
    }
    codes
};

pub(super) fn is_block_character(c: char) -> bool {
    c.is_ascii() && BLOCK_CODES[c as usize] != SEPARATOR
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
             codes,
             route,
             word_ends,
             offsets,
         }| {
            let mut at = 0;
            while at < text.len() {
                at = read_batch(text, at, codes, offsets);
                lexicon.best_route(codes, route);
                follow_route(
                    lexicon,
                    codes,
                    &route.steps,
                    word_ends,
                    #[inline(always)]
                    |word, piece| {
                        emit(offsets[word.start]..offsets[word.end], piece);
                        if with_parts && word.len() > 2 {
                            parts(lexicon, &codes[word.clone()], |part| {
                                emit(
                                    offsets[word.start + part.start]
                                        ..offsets[word.start + part.end],
                                    Piece::Part,
                                );
                            });
                        }
                    },
                );
            }
        },
    );
}

/// Reads whole blocks from byte `at` on, and returns where they end. Code `i` is the text between
/// offsets `i` and `i + 1`.
fn read_batch(text: &str, mut at: usize, codes: &mut Vec<u16>, offsets: &mut Vec<usize>) -> usize {
    let bytes = text.as_bytes();
    codes.clear();
    offsets.clear();
    offsets.push(at);
    while let Some(&lead) = bytes.get(at) {
        let (code, len) = match utf8::three_byte_code(bytes, at) {
            Some(code) => (
                select_unpredictable(HAN.contains(&code), code, SEPARATOR),
                3,
            ),
            None if lead == b'\r' && bytes.get(at + 1) == Some(&b'\n') => (SEPARATOR, 2),
            None => (
                BLOCK_CODES[usize::from(lead)],
                lead.leading_ones().max(1) as usize,
            ),
        };
        at += len;
        codes.push(code);
        offsets.push(at);
        if codes.len() >= BATCH_CHARS && code == SEPARATOR {
            break;
        }
    }
    at
}

#[inline]
fn follow_route(
    lexicon: &Lexicon,
    codes: &[u16],
    route: &[Step],
    word_ends: &mut Vec<u8>,
    mut emit: impl FnMut(Range<usize>, Piece),
) {
    let mut at = 0;
    while at < codes.len() {
        let len = route[at].len;
        if (len != 1) | (route[at + 1].len != 1) {
            let other = (len <= 1) & is_symbol(codes[at]);
            emit(
                at..at + len.max(1),
                select_unpredictable(other, Piece::Other, Piece::Word),
            );
            at += len.max(1);
            continue;
        }
        let start = at;
        while route[at].len == 1 {
            at += 1;
        }
        let singles = &codes[start..at];
        let mut emit =
            |range: Range<usize>, piece| emit(start + range.start..start + range.end, piece);
        // If they spell a word, the route has already chosen to split it.
        if singles[0] > 0x7F && lexicon.contains(singles) {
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

#[inline]
fn is_symbol(code: u16) -> bool {
    (code < 0x80) & !(code as u8).is_ascii_alphanumeric()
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
