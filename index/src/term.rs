//! How is a term keyed? One or two CJK characters are integers; anything else is a string.

use crate::error::{Damage, Decoded};
use std::fmt;

/// Code points that a gram may hold. Part of the format, so it does not follow Unicode versions.
pub(crate) const GRAM_CHARACTERS: std::ops::Range<u32> = 0x1100..1 << 18;

/// The second half of a gram that has one character.
pub(crate) const ALONE: u32 = 0;

/// What a segment's lists are, given its tokens. The numbers are part of the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TermLayout {
    /// Each token is an occurrence of its term, with a position.
    Plain = 0,
    /// Each CJK token also counts for its first character, whose list keeps no positions.
    ImpliedCharacters = 1,
}

impl TermLayout {
    pub fn of(is_plain_hybrid: bool) -> Self {
        match is_plain_hybrid {
            true => Self::ImpliedCharacters,
            false => Self::Plain,
        }
    }

    pub fn from_code(code: u32) -> Decoded<Self> {
        [Self::Plain, Self::ImpliedCharacters]
            .into_iter()
            .find(|&layout| layout as u32 == code)
            .ok_or(Damage("its terms have an unknown layout"))
    }

    /// Whether this character's own list has counts and no positions.
    #[inline]
    pub fn implies(self, code: u32) -> bool {
        self == Self::ImpliedCharacters && char::from_u32(code).is_some_and(zici_analyzers::is_cjk)
    }
}

/// Ordered as a segment stores them: grams, then words, each in byte order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Term<'a> {
    Gram(u32, u32),
    Word(&'a [u8]),
}

impl<'a> Term<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        let mut codes = text.chars().map(u32::from);
        if let Some(first) = codes.next().filter(|code| GRAM_CHARACTERS.contains(code)) {
            match (codes.next(), codes.next().is_none()) {
                (None, _) => return Self::Gram(first, ALONE),
                (Some(second), true) if GRAM_CHARACTERS.contains(&second) => {
                    return Self::Gram(first, second);
                }
                _ => {}
            }
        }
        Self::Word(text.as_bytes())
    }
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Word(bytes) => out.write_str(&String::from_utf8_lossy(bytes)),
            Self::Gram(first, second) => [first, second]
                .into_iter()
                .filter(|&code| code != ALONE)
                .filter_map(char::from_u32)
                .try_for_each(|character| character.fmt(out)),
        }
    }
}
