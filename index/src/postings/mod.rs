//! Where does a term occur? Posting lists; `docs/format.md` gives their bytes.
//!
//! A list covers both fields: each document has a count, the part of it that is in the title,
//! and (except for `hybrid`'s single characters) positions, the title's first.

mod blocks;
mod columns;
mod cursor;
mod encode;
mod list;
mod position_reader;
mod random_access;

pub(crate) use columns::Columns;
pub(crate) use encode::{Layouts, Occurrence, Postings};
pub(crate) use list::List;
pub(crate) use position_reader::PositionReader;

/// How often a term occurs in one document.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Frequency {
    pub text: u32,
    pub title: u32,
}

impl Frequency {
    #[inline(always)]
    pub fn total(self) -> u32 {
        self.text.wrapping_add(self.title)
    }
}

/// Marks a position as the text's, so that it sorts after the title's and never follows one.
pub(crate) const IN_TEXT: u32 = 1 << 31;

/// The low two bits of a list's first varint.
mod kind {
    pub const SINGLE: u64 = 0;
    pub const WITH_POSITIONS: u64 = 1;
    pub const COUNTS: u64 = 2;
    pub const RANDOM_ACCESS: u64 = 3;
}

#[cfg(test)]
mod tests;
