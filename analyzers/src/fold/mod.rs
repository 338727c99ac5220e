//! Which spellings count as the same text? Folding rewrites them all to one.

mod character;
mod folder;
mod gap;
mod seams;
mod source_map;
mod spelling;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use character::{is_combining, is_han};
pub(crate) use seams::Seam;
use source_map::SourceMap;
pub(crate) use spelling::respell;

/// The version of the character tables that new analyzers fold by.
const LATEST_TABLE: u8 = 2;

/// The folds to apply to text before it is cut into tokens. All are on by default.
///
/// ```
/// let mut folded = String::new();
/// zici_analyzers::Folds::default().fold(" ＧＰＵ 顯卡\n驅動 ", &mut folded);
/// assert_eq!(folded, "gpu显卡驱动");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Folds {
    /// Unicode NFKC: `Ａ` becomes `A`, and `㎏` becomes `kg`.
    pub nfkc: bool,
    /// Lower case.
    pub lowercase: bool,
    /// Traditional, old and Japanese forms to simplified, character by character.
    pub simplify: bool,
    /// Drop zero-width characters, soft hyphens and variation selectors.
    pub drop_invisible: bool,
    /// Ignore spaces and a single line break next to a Han character.
    pub join_han: bool,
    /// One character for those that look alike: `⻓` becomes `长`, `•` becomes `·`, and `’` becomes `'`.
    pub look_alikes: bool,
    /// Drop accents and tone marks: `café` becomes `cafe`.
    pub strip_accents: bool,
    /// The version of the character tables.
    pub(crate) table: u8,
}

impl Default for Folds {
    fn default() -> Self {
        Self {
            nfkc: true,
            lowercase: true,
            simplify: true,
            drop_invisible: true,
            join_han: true,
            look_alikes: true,
            strip_accents: true,
            table: LATEST_TABLE,
        }
    }
}

impl Folds {
    /// Every fold off.
    pub const NONE: Self = Self {
        nfkc: false,
        lowercase: false,
        simplify: false,
        drop_invisible: false,
        join_han: false,
        look_alikes: false,
        strip_accents: false,
        table: LATEST_TABLE,
    };

    /// These folds as they were when `table` was the latest.
    pub(crate) fn as_of(self, table: u8) -> Self {
        Self {
            look_alikes: self.look_alikes && table >= 2,
            strip_accents: self.strip_accents && table >= 2,
            table,
            ..self
        }
    }

    pub(crate) fn has_known_table(self) -> bool {
        (1..=LATEST_TABLE).contains(&self.table)
    }

    pub(crate) fn are_all_off(self) -> bool {
        self == Self::NONE.as_of(self.table)
    }

    /// Replaces the contents of `out` with the folded `text`. Whichever folds are on, both ends
    /// are trimmed and each run of whitespace that remains becomes one space.
    pub fn fold(&self, text: &str, out: &mut String) {
        let mut folded = Folded {
            text: std::mem::take(out),
            ..Folded::default()
        };
        self.fold_for::<false>(Use::Literal, text, &mut folded);
        *out = folded.text;
    }

    /// Maps ascending byte ranges of the folded `text` to ranges of `text`, one for one.
    ///
    /// Each result covers whole characters, so two ranges inside one expansion (`k` and `g` in
    /// `㎏`) give the same result.
    pub fn source_ranges(&self, text: &str, folded: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut whole = Folded::default();
        self.fold_for::<true>(Use::Literal, text, &mut whole);
        let mut cursor = whole.map.cursor();
        folded
            .iter()
            .map(|range| cursor.source(range.clone()))
            .collect()
    }

    /// A quick test that [`fold`](Self::fold) would copy `word`. It may say no where it would.
    #[inline]
    pub(crate) fn leave_alone(self, word: &str) -> bool {
        use character::Entry;
        let entries = tables::Table::of(self).entries;
        let changes = Entry::IRREGULAR | Entry::NFKC | Entry::RESPELT | Entry::SIMPLIFY;
        let stays = |code| !entries.get(code).has(changes);
        (word.chars()).all(|c| u16::try_from(u32::from(c)).is_ok_and(stays))
    }

    /// Replaces `out`, whose map is filled only if `MAPPED`.
    pub(crate) fn fold_for<const MAPPED: bool>(self, usage: Use, text: &str, out: &mut Folded) {
        folder::fold::<MAPPED>(self, usage, text, out);
    }
}

/// What folded text is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Literal,
    /// To be cut into words: a space between two Han characters stays, since it ends one.
    Words,
    /// To be cut into words and their parts: seams are noted.
    Parts,
}

/// Folded text, and what a tokenizer needs to know of the text that it came from.
#[derive(Default)]
pub(crate) struct Folded {
    pub text: String,
    pub map: SourceMap,
    pub seams: Vec<Seam>,
}
