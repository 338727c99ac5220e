//! What each character of the basic plane folds to, in each version of the tables.

use std::collections::BTreeMap;

use hanconv::RawDictionary;

use crate::character::{self, Entry, Steps};

/// The characters that one version replaces, each sorted. No form is itself a key.
pub struct Forms {
    pub simplified: Vec<(char, char)>,
    pub look_alikes: Vec<(char, char)>,
    strip_accents: bool,
}

/// Versions 1 and 2.
pub fn versions() -> [Forms; 2] {
    let first = |text: &str| text.chars().next().expect("OpenCC has no empty entry");
    let traditional = || {
        let forms = RawDictionary::TSCharacters.iter();
        forms.map(|(traditional, simplified)| (first(traditional), first(simplified)))
    };
    let variants = pairs(include_str!("../data/folds/variants.txt"));
    let look_alikes = pairs(include_str!("../data/folds/look_alikes.txt"));
    [
        Forms {
            simplified: pinned(last_forms(traditional()), 0xfe59ae32),
            look_alikes: Vec::new(),
            strip_accents: false,
        },
        Forms {
            simplified: pinned(last_forms(traditional().chain(variants)), 0xca308f07),
            look_alikes: pinned(last_forms(look_alikes), 0x64b39804),
            strip_accents: true,
        },
    ]
}

fn pairs(list: &str) -> impl Iterator<Item = (char, char)> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_ascii_whitespace).map(|pair| {
        let pair: Vec<char> = pair.chars().collect();
        <[char; 2]>::try_from(pair).expect("two characters").into()
    })
}

/// 薴 gives 苧, which gives 苎: folding twice must change nothing.
fn last_forms(pairs: impl Iterator<Item = (char, char)>) -> Vec<(char, char)> {
    let forms: BTreeMap<char, char> = pairs.filter(|(from, to)| from != to).collect();
    let last_form = |mut c| {
        while let Some(&next) = forms.get(&c) {
            c = next;
        }
        c
    };
    forms.keys().map(|&c| (c, last_form(c))).collect()
}

/// A table that came from a crate would otherwise change with the crate, under stored analyzers.
fn pinned(forms: Vec<(char, char)>, checksum: u32) -> Vec<(char, char)> {
    let mut crc = flate2::Crc::new();
    let text: String = forms.iter().flat_map(|&(from, to)| [from, to]).collect();
    crc.update(text.as_bytes());
    assert!(
        crc.sum() == checksum,
        "a fold table has changed (its CRC is {:#010x}), and stored analyzers would give other \
         tokens; keep this version as it was, and make the change a new one",
        crc.sum()
    );
    forms
}

impl Forms {
    /// With every fold on.
    pub fn steps(&self) -> Steps<'_> {
        Steps {
            nfkc: true,
            look_alikes: &self.look_alikes,
            strip_accents: self.strip_accents,
            lowercase: true,
            simplified: &self.simplified,
        }
    }

    /// One [`Entry`] per code point below 0x10000.
    pub fn entries(&self) -> impl Iterator<Item = u32> {
        (0..0x10000)
            .map(|code| char::from_u32(code).map_or(Entry::IRREGULAR, |c| entry(c, self.steps())))
    }
}

fn entry(c: char, all: Steps<'_>) -> u32 {
    let fold = |steps: Steps<'_>| {
        let mut folded = String::new();
        steps.apply(c, |c| folded.push(c));
        folded
    };
    let folded = fold(all);
    let needs_context = |c: char| c.is_whitespace() || character::is_combining(c);
    if character::is_invisible(c)
        || character::is_trademark(c)
        || character::is_spacing_accent(c)
        || !(1..=c.len_utf8()).contains(&folded.len())
        || folded.contains(needs_context)
    {
        return Entry::IRREGULAR;
    }
    let mut bytes = [0; 4];
    bytes[..folded.len()].copy_from_slice(folded.as_bytes());
    let mut entry = u32::from_le_bytes(bytes) | (folded.len() as u32) << Entry::LEN_SHIFT;
    let mut flag = |flag: u32, is_set: bool| entry |= if is_set { flag } else { 0 };
    flag(
        Entry::STARTS_WITH_HAN,
        folded.starts_with(character::is_han),
    );
    if !folded.chars().eq([c]) {
        let respelt = fold(Steps {
            simplified: &[],
            ..all
        });
        let normalized = fold(Steps {
            nfkc: true,
            ..Steps::default()
        });
        flag(Entry::NFKC, !normalized.chars().eq([c]));
        flag(Entry::RESPELT, normalized != respelt);
        flag(Entry::SIMPLIFY, respelt != folded);
        flag(
            Entry::RESHAPED,
            folded.len() != c.len_utf8() || folded.chars().count() > 1,
        );
    }
    entry
}
