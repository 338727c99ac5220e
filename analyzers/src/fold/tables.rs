//! The tables of each version, which the build script makes.

use super::Folds;
use super::character::{Entry, Steps};

/// The row of each character of the basic plane.
#[derive(Clone, Copy)]
pub(super) struct Entries(&'static [u8; 4 << 16]);

/// By the first two bytes of a three-byte character, lowest first: its code point less its third
/// byte. Any other two lead among the surrogates, whose entries are all irregular.
static CODES_BY_LEAD: [u16; 1 << 16] = {
    let (mut codes, mut high_bits) = ([0xD800; 1 << 16], 0x800 >> 6);
    while high_bits < 1 << 10 {
        let lead = [
            0xE0 | (high_bits >> 6) as u8,
            0x80 | (high_bits & 0x3F) as u8,
        ];
        codes[u16::from_le_bytes(lead) as usize] = (high_bits << 6) - 0x80;
        high_bits += 1;
    }
    codes
};

impl Entries {
    /// That of the character that these bytes start with if it takes all three, or else an
    /// irregular one. A table decodes them in fewer steps than shifts and masks would.
    #[inline(always)]
    pub fn of_three_bytes(self, [a, b, c]: [u8; 3]) -> Entry {
        let code = CODES_BY_LEAD[usize::from(u16::from_le_bytes([a, b]))];
        self.get(code.wrapping_add(c.into()))
    }

    #[inline]
    pub fn get(self, code: u16) -> Entry {
        Entry(u32::from_le_bytes(self.0.as_chunks().0[usize::from(code)]))
    }
}

pub(super) struct Table {
    pub entries: Entries,
    pub simplified: &'static [(char, char)],
    pub look_alikes: &'static [(char, char)],
}

macro_rules! table {
    ($version:literal) => {
        Table {
            entries: Entries(include_bytes!(concat!(
                env!("OUT_DIR"),
                "/fold_",
                $version,
                ".bin"
            ))),
            simplified: &include!(concat!(env!("OUT_DIR"), "/simplified_", $version, ".rs")),
            look_alikes: &include!(concat!(env!("OUT_DIR"), "/look_alikes_", $version, ".rs")),
        }
    };
}

static TABLES: [Table; super::LATEST_TABLE as usize] = [table!(1), table!(2)];

impl Table {
    /// No analyzer with an unknown version is ever built.
    pub fn of(folds: Folds) -> &'static Self {
        &TABLES[usize::from(folds.table.clamp(1, super::LATEST_TABLE)) - 1]
    }

    pub fn steps(folds: Folds) -> Steps<'static> {
        let (table, if_on) = (
            Self::of(folds),
            |on, pairs| if on { pairs } else { &[][..] },
        );
        Steps {
            nfkc: folds.nfkc,
            look_alikes: if_on(folds.look_alikes, table.look_alikes),
            strip_accents: folds.strip_accents,
            lowercase: folds.lowercase,
            simplified: if_on(folds.simplify, table.simplified),
        }
    }

    /// Entries are made with all of their version's folds on. Those with one of these flags do not
    /// hold under `folds`.
    pub fn irregular_flags(folds: Folds) -> u32 {
        let all = Folds::default().as_of(folds.table);
        let respellings = |folds: Folds| (folds.lowercase, folds.look_alikes, folds.strip_accents);
        let unless = |on: bool, flag: u32| if on { 0 } else { flag };
        Entry::IRREGULAR
            | unless(folds.nfkc, Entry::NFKC)
            | unless(respellings(folds) == respellings(all), Entry::RESPELT)
            | unless(folds.simplify, Entry::SIMPLIFY)
    }
}
