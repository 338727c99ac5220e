//! jieba's algorithm. Text is split into blocks of Han and ASCII word characters; each block is cut
//! along its most probable route through the dictionary; and each run of characters left single
//! goes to a hidden Markov model, which finds new words.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::batch::Batch;
use super::hmm;
use super::lexicon::{Lexicon, Route, cuts_latin_at};
use crate::scratch::with_scratch;

/// More than a batch has, unless it is one huge block.
const MAX_CUTS: usize = 1 << 12;

#[derive(Default)]
struct Scratch {
    batch: Batch,
    route: Route,
    word_ends: Vec<u8>,
    cuts: Vec<Cut>,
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

/// A piece, and its bytes in the text.
pub(super) type Cut = (Range<usize>, Piece);

/// Emits pieces that cover `text`.
#[inline]
pub(super) fn cut(lexicon: &Lexicon, text: &str, mut emit: impl FnMut(Range<usize>)) {
    cut_in_batches(lexicon, text, 0..text.len(), false, &mut |cuts| {
        cuts.iter().for_each(|(range, _)| emit(range.clone()));
    });
}

/// Emits pieces that cover `within`, and the parts of long words if `with_parts`. They come many
/// at a time, so that no branch on what a piece is holds up the cutting.
pub(super) fn cut_in_batches(
    lexicon: &Lexicon,
    text: &str,
    within: Range<usize>,
    with_parts: bool,
    emit: &mut dyn FnMut(&[Cut]),
) {
    with_scratch(&SCRATCH, text, |scratch| {
        let Scratch {
            batch,
            route,
            word_ends,
            cuts,
        } = scratch;
        let mut at = within.start;
        while at < within.end {
            let (codes, offsets) = batch.read(&text[at..within.end]);
            let offset = move |code: usize| at + offsets[code] as usize;
            lexicon.best_route(codes, route);
            cuts.clear();
            follow_route(
                lexicon,
                codes,
                route,
                word_ends,
                #[inline(always)]
                |word, piece| {
                    if cuts.len() >= MAX_CUTS {
                        emit(cuts);
                        cuts.clear();
                    }
                    cuts.push((offset(word.start)..offset(word.end), piece));
                    if with_parts && word.len() > 2 {
                        let offset = move |code| offset(word.start + code);
                        parts(lexicon, &codes[word], |part| {
                            cuts.push((offset(part.start)..offset(part.end), Piece::Part));
                        });
                    }
                },
            );
            emit(cuts);
            at = offset(codes.len());
        }
    });
}

#[inline]
fn follow_route(
    lexicon: &Lexicon,
    codes: &[u16],
    route: &Route,
    word_ends: &mut Vec<u8>,
    mut emit: impl FnMut(Range<usize>, Piece),
) {
    let (lens, mut at) = (&route.lens[..=codes.len()], 0);
    while at < codes.len() {
        let len = lens[at] as usize;
        if (len != 1) | (lens[at + 1] != 1) {
            let other = (len <= 1) & is_symbol(codes[at]);
            emit(
                at..at + len.max(1),
                select_unpredictable(other, Piece::Other, Piece::Word),
            );
            at += len.max(1);
            continue;
        }
        let start = at;
        while lens[at] == 1 {
            at += 1;
        }
        let singles = &codes[start..at];
        let mut emit =
            |range: Range<usize>, piece| emit(start + range.start..start + range.end, piece);
        // If they spell a word, the route has already chosen to split it.
        if singles[0] > 0x7F && lexicon.found(route, start, singles) {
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
