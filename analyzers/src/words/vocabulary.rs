//! Which of a model's own words start here? They are kept as hashes, so a model holds no text.

use std::collections::BTreeMap;

use super::symbols::MARGIN;
use super::table::Table;

/// A longer word is no evidence that a shorter one would not be.
const MAX_LEN: usize = 12;

/// In a row's one byte, this bit says that a longer word starts so. The others are [`Source`]s.
const CONTINUES: u8 = 0x80;

/// Where a model got a word. The value is its bit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// The gold text of a model trained alone.
    Gold = 1,
    /// The gold text of a model trained on top of another.
    LaterGold = 2,
    /// A list of words.
    List = 4,
}

/// A match has a bit for each source and each length: 2, 3, 4 and more.
pub(super) const MATCH_BITS: u32 = 12;

/// The hash of a word, from that of all its symbols but the last.
#[inline]
pub(super) fn extend(hash: u32, code: u16) -> u32 {
    (hash.rotate_left(15) ^ u32::from(code)).wrapping_mul(0x9E37_79B1)
}

pub(super) fn hash(codes: &[u16]) -> u32 {
    codes.iter().fold(1, |hash, &code| extend(hash, code))
}

/// A vocabulary in the making: the row of each hash.
#[derive(Clone, Default)]
pub(super) struct Vocabulary(BTreeMap<u32, u8>);

impl Vocabulary {
    pub fn of(table: &Table<'_>) -> Self {
        Self(table.rows(1).map(|(key, row)| (key, row[0])).collect())
    }

    pub fn add(&mut self, codes: &[u16], source: Source) {
        if (2..=MAX_LEN).contains(&codes.len()) {
            for len in 2..codes.len() {
                *self.0.entry(hash(&codes[..len])).or_default() |= CONTINUES;
            }
            *self.0.entry(hash(codes)).or_default() |= source as u8;
        }
    }

    pub fn row(&self, hash: u32) -> u8 {
        self.0.get(&hash).copied().unwrap_or(0)
    }

    pub fn rows(&self) -> Vec<(u32, Vec<u8>)> {
        self.0.iter().map(|(&key, &row)| (key, vec![row])).collect()
    }
}

#[derive(Default)]
pub(super) struct Matches {
    /// For each symbol, the words that start at it.
    pub at: Vec<u16>,
    /// The start and the hash of each match that may grow.
    growing: Vec<(u32, u32)>,
    /// Theirs, all read before any is used, so that the cache misses overlap.
    rows: Vec<u8>,
}

impl Matches {
    /// Grows all matches by one symbol at a time, which takes no branch that could be mispredicted.
    #[inline]
    pub fn fill(&mut self, codes: &[u16], row: impl Fn(u32) -> u8) {
        self.at.clear();
        self.at.resize(codes.len(), 0);
        self.growing.clear();
        let starts = (0..).zip(&codes[..codes.len() - MARGIN]).skip(MARGIN);
        (self.growing).extend(starts.map(|(start, &code)| (start, hash(&[code]))));
        for len in 2..=MAX_LEN {
            let (shift, mut kept) = (3 * (len - 2).min(3), 0);
            self.rows.clear();
            self.rows
                .extend(self.growing.iter_mut().map(|(start, hash)| {
                    let code = codes.get(*start as usize + len - 1).copied().unwrap_or(0);
                    *hash = extend(*hash, code);
                    row(*hash)
                }));
            for (i, &row) in self.rows.iter().enumerate() {
                let (start, hash) = self.growing[i];
                self.at[start as usize] |= u16::from(row & 7) << shift;
                self.growing[kept] = (start, hash);
                kept += usize::from(row & CONTINUES != 0);
            }
            self.growing.truncate(kept);
        }
    }
}
