//! One pass over folded text, which finds its runs of CJK characters and its other words.

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::emoji;
use super::extras::{Extras, Kind};
use super::words::{self, Found, is_separator};
use crate::fold::Seam;
use crate::scratch::with_scratch;
use crate::{ascii, is_cjk, number, simd};

thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());

static ORDINAL_PREFIX: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("第"));

#[derive(Default)]
struct Scratch {
    run: Vec<char>,
    ordinals: Vec<Ordinal>,
    term: String,
}

/// The 三十二 of 第三十二条, which is also found as `32`.
pub(super) struct Ordinal {
    /// Which character of its run it starts with.
    pub index: usize,
    pub range: Range<usize>,
    pub value: u32,
}

pub(super) enum Piece<'a> {
    /// A term that is not CJK, and the text that it stands for.
    Word(&'a str, Range<usize>, Kind),
    /// Adjacent CJK characters, the offset of the first, and the ordinals among them.
    Run(usize, &'a [char], &'a [Ordinal]),
}

/// Emits the pieces of folded text, each with its first position. There are extra tokens and emoji
/// only if the text's `seams` are given.
#[inline]
pub(super) fn scan(text: &str, seams: Option<&[Seam]>, emit: impl FnMut(Piece<'_>, u32)) {
    with_scratch(&SCRATCH, text, |scratch| {
        let extras = seams.map(|seams| Extras {
            text,
            seams,
            term: &mut scratch.term,
        });
        let scanner = Scanner {
            text,
            extras,
            position: 0,
            emit,
        };
        scanner.scan(&mut scratch.run, &mut scratch.ordinals);
    });
}

struct Scanner<'a, E> {
    text: &'a str,
    extras: Option<Extras<'a>>,
    position: u32,
    emit: E,
}

impl<E: FnMut(Piece<'_>, u32)> Scanner<'_, E> {
    #[inline]
    fn scan(mut self, run: &mut Vec<char>, ordinals: &mut Vec<Ordinal>) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let mut next_ordinal = match self.extras {
            Some(_) => find_ordinal_prefix(text, 0),
            None => text.len(),
        };
        let mut at = 0;
        while let Some(&lead) = bytes.get(at) {
            if lead.is_ascii() {
                at = if ascii::starts_word(lead) {
                    words::ascii_word(text, at, |found| self.found(found))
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
                ordinals.clear();
                if next_ordinal < at {
                    next_ordinal = read_ordinals(text, start..at, next_ordinal, ordinals);
                }
                (self.emit)(Piece::Run(start, run, ordinals), self.position);
                self.position += run.len() as u32;
            }
            match next {
                Some(c) if is_separator(c) => at += c.len_utf8(),
                Some(c) if !c.is_ascii() => {
                    at = words::unicode_words(text, at, |found| self.found(found));
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn found(&mut self, found: Found) {
        let word = match found {
            Found::Word(word) => word,
            Found::Symbols(range) => return self.symbols(range),
        };
        let (text, position, range) = (self.text, self.position, word.range.clone());
        let mut emit =
            |term: &str, range, kind| (self.emit)(Piece::Word(term, range, kind), position);
        emit(&text[range.clone()], range.clone(), Kind::Ordinary);
        match &mut self.extras {
            Some(extras) if extras.may_follow(&word) => extras.of(&word, &mut emit),
            None if word.mixed => words::parts(&text[range.clone()], |part| {
                let part = range.start + part.start..range.start + part.end;
                emit(&text[part.clone()], part, Kind::Ordinary);
            }),
            _ => {}
        }
        self.position += 1;
    }

    fn symbols(&mut self, Range { start, end }: Range<usize>) {
        if self.extras.is_some() {
            emoji::find(&self.text[start..end], |term, range| {
                let range = start + range.start..start + range.end;
                (self.emit)(Piece::Word(term, range, Kind::Ordinary), self.position);
                self.position += 1;
            });
        }
    }
}

fn find_ordinal_prefix(text: &str, from: usize) -> usize {
    let found = ORDINAL_PREFIX.find(&text.as_bytes()[from..]);
    found.map_or(text.len(), |offset| from + offset)
}

/// Reads the ordinals of a run, whose first 第 is at `prefix`, and returns the first 第 after it.
fn read_ordinals(
    text: &str,
    run: Range<usize>,
    mut prefix: usize,
    ordinals: &mut Vec<Ordinal>,
) -> usize {
    let (mut counted, mut index) = (run.start, 0);
    while prefix < run.end {
        if let Some((range, value)) = number::ordinal(text, prefix) {
            index += text[counted..range.start].chars().count();
            counted = range.start;
            ordinals.push(Ordinal {
                index,
                range,
                value,
            });
        }
        prefix = find_ordinal_prefix(text, prefix + 1);
    }
    prefix
}
