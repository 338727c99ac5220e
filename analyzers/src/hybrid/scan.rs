//! One pass over folded text, which finds its runs of CJK characters and its other words.

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::emoji;
use super::extras::{Extras, Kind};
use super::words::{self, Found, Word, is_separator};
use crate::fold::Seam;
use crate::scratch::with_scratch;
use crate::{ascii, is_cjk, number};

thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());

static ORDINAL_PREFIX: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("第"));

#[derive(Default)]
struct Scratch {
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
    /// Adjacent CJK characters, and the ordinals among them.
    Run(Range<usize>, &'a [Ordinal]),
}

/// Emits the pieces of folded text, each with its first position. There are extra tokens and emoji
/// only if the text's `seams` are given.
#[inline]
pub(super) fn scan(text: &str, seams: Option<&[Seam]>, mut emit: impl FnMut(Piece<'_>, u32)) {
    with_scratch(&SCRATCH, text, |Scratch { ordinals, term }| {
        let (mut words, bytes) = (WordScanner::new(text, seams, term), text.as_bytes());
        let mut next_ordinal = seams.map_or(text.len(), |_| find_ordinal_prefix(text, 0));
        let mut at = 0;
        while let Some(&lead) = bytes.get(at) {
            if !lead.is_ascii() {
                let start = at;
                let (characters, next) = pass_run(text, &mut at);
                if characters > 0 {
                    ordinals.clear();
                    if next_ordinal < at {
                        next_ordinal = read_ordinals(text, start..at, next_ordinal, ordinals);
                    }
                    emit(Piece::Run(start..at, ordinals), words.position);
                    words.position += characters;
                }
                if next.is_none_or(|c| c.is_ascii() || is_separator(c)) {
                    at += next.filter(|c| !c.is_ascii()).map_or(0, char::len_utf8);
                    continue;
                }
            } else if !ascii::starts_word(lead) {
                at += 1;
                continue;
            }
            at = words.scan(at, |term, range, kind, position| {
                emit(Piece::Word(term, range, kind), position);
            });
        }
    });
}

/// Moves `at` past the CJK characters there. Returns how many they are, and what follows them.
#[inline(always)]
fn pass_run(text: &str, at: &mut usize) -> (u32, Option<char>) {
    let mut characters = 0;
    loop {
        // U+5000 to U+9FFF, which is most of Han.
        *at += match text.as_bytes().get(*at) {
            Some(0xE5..=0xE9) => 3,
            _ => match text[*at..].chars().next() {
                Some(c) if !c.is_ascii() && !is_separator(c) && is_cjk(c) => c.len_utf8(),
                other => return (characters, other),
            },
        };
        characters += 1;
    }
}

/// Finds the tokens that are not CJK, in order.
pub(super) struct WordScanner<'a> {
    text: &'a str,
    extras: Option<Extras<'a>>,
    /// Of the next token.
    pub position: u32,
}

impl<'a> WordScanner<'a> {
    pub fn new(text: &'a str, seams: Option<&'a [Seam]>, term: &'a mut String) -> Self {
        Self {
            text,
            extras: seams.map(|seams| Extras { text, seams, term }),
            position: 0,
        }
    }

    /// Emits what starts at byte `at`, and returns where to go on. An ASCII word starts there, or
    /// a character that is neither ASCII, CJK nor a separator.
    #[inline(always)]
    pub fn scan(
        &mut self,
        at: usize,
        mut emit: impl FnMut(&str, Range<usize>, Kind, u32),
    ) -> usize {
        let text = self.text;
        if text.as_bytes()[at].is_ascii()
            && let Some((word, end)) = words::ascii_word(text, at)
        {
            if let Some(word) = word {
                self.word(&word, &mut emit);
            }
            return end;
        }
        words::unicode_words(text, at, |found| match found {
            Found::Word(word) => self.word(&word, &mut emit),
            Found::Symbols(range) => self.symbols(range, &mut emit),
        })
    }

    #[inline(always)]
    fn word(&mut self, word: &Word, emit: &mut impl FnMut(&str, Range<usize>, Kind, u32)) {
        let (text, position, range) = (self.text, self.position, word.range.clone());
        let mut emit = |term: &str, range, kind| emit(term, range, kind, position);
        emit(&text[range.clone()], range.clone(), Kind::Ordinary);
        match &mut self.extras {
            Some(extras) if extras.may_follow(word) => extras.of(word, &mut emit),
            None if word.mixed => words::parts(&text[range.clone()], |part| {
                let part = range.start + part.start..range.start + part.end;
                emit(&text[part.clone()], part, Kind::Ordinary);
            }),
            _ => {}
        }
        self.position += 1;
    }

    fn symbols(
        &mut self,
        Range { start, end }: Range<usize>,
        emit: &mut impl FnMut(&str, Range<usize>, Kind, u32),
    ) {
        if self.extras.is_some() {
            emoji::find(&self.text[start..end], |term, range| {
                let range = start + range.start..start + range.end;
                emit(term, range, Kind::Ordinary, self.position);
                self.position += 1;
            });
        }
    }
}

pub(super) fn find_ordinal_prefix(text: &str, from: usize) -> usize {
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
