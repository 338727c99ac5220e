//! Which spellings count as the same text? Folding rewrites them all to one.

mod character;
mod folder;
mod source_map;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use character::is_han;
pub(crate) use source_map::SourceMap;

/// The version of the character tables that new analyzers fold by.
const LATEST_TABLE: u8 = 1;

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
    /// Traditional to simplified, character by character.
    pub simplify: bool,
    /// Drop zero-width characters, soft hyphens and variation selectors.
    pub drop_invisible: bool,
    /// Ignore spaces and a single line break next to a Han character.
    pub join_han: bool,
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
        table: LATEST_TABLE,
    };

    /// These folds as they were when `table` was the latest.
    pub(crate) fn as_of(self, table: u8) -> Self {
        Self { table, ..self }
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
        folder::fold::<false>(*self, text, out, &mut SourceMap::default());
    }

    /// Maps ascending byte ranges of the folded `text` to ranges of `text`, one for one.
    ///
    /// Each result covers whole characters, so two ranges inside one expansion (`k` and `g` in
    /// `㎏`) give the same result.
    pub fn source_ranges(&self, text: &str, folded: &[Range<usize>]) -> Vec<Range<usize>> {
        let mut map = SourceMap::default();
        self.fold_mapped(text, &mut String::new(), &mut map);
        let mut cursor = map.cursor();
        folded
            .iter()
            .map(|range| cursor.source(range.clone()))
            .collect()
    }

    pub(crate) fn fold_mapped(&self, text: &str, out: &mut String, map: &mut SourceMap) {
        folder::fold::<true>(*self, text, out, map);
    }
}
