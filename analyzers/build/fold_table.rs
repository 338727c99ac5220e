//! What each character of the basic plane folds to.

use std::collections::BTreeMap;

use hanconv::RawDictionary;

use crate::character::{self, Entry, Steps};

/// Traditional characters with their simplified forms, sorted. No form is itself a key.
pub fn simplified_forms() -> Vec<(char, char)> {
    let first = |text: &str| text.chars().next().expect("OpenCC has no empty entry");
    let forms: BTreeMap<char, char> = RawDictionary::TSCharacters
        .iter()
        .map(|(traditional, simplified)| (first(traditional), first(simplified)))
        .filter(|(traditional, simplified)| traditional != simplified)
        .collect();
    // 薴 gives 苧, which gives 苎: folding twice must change nothing.
    let last_form = |mut c| {
        while let Some(&next) = forms.get(&c) {
            c = next;
        }
        c
    };
    forms.keys().map(|&c| (c, last_form(c))).collect()
}

/// One [`Entry`] per code point below 0x10000.
pub fn entries(simplified: &[(char, char)]) -> impl Iterator<Item = u32> {
    (0..0x10000).map(|code| char::from_u32(code).map_or(Entry::IRREGULAR, |c| entry(c, simplified)))
}

fn entry(c: char, simplified: &[(char, char)]) -> u32 {
    let fold = |nfkc, lowercase, simplify| {
        let steps = Steps {
            nfkc,
            lowercase,
            simplified: if simplify { simplified } else { &[] },
        };
        let mut folded = String::new();
        steps.apply(c, |c| folded.push(c));
        folded
    };
    let folded = fold(true, true, true);
    let needs_context = |c: char| c.is_whitespace() || character::is_combining(c);
    if character::is_invisible(c) || folded.len() > c.len_utf8() || folded.contains(needs_context) {
        return Entry::IRREGULAR;
    }
    let mut bytes = [0; 4];
    bytes[..folded.len()].copy_from_slice(folded.as_bytes());
    let flags = [
        (Entry::NFKC, fold(true, false, false) != c.to_string()),
        (
            Entry::LOWERCASE,
            fold(true, false, false) != fold(true, true, false),
        ),
        (Entry::SIMPLIFY, fold(true, true, false) != folded),
        (
            Entry::RESHAPED,
            folded.len() != c.len_utf8() || folded.chars().count() > 1,
        ),
        (
            Entry::STARTS_WITH_HAN,
            folded.starts_with(character::is_han),
        ),
    ];
    let flags: u32 = flags
        .iter()
        .filter(|(_, set)| *set)
        .map(|(flag, _)| flag)
        .sum();
    u32::from_le_bytes(bytes) | flags | (folded.len() as u32) << Entry::LEN_SHIFT
}
