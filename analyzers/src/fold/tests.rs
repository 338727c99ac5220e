use unicode_normalization::UnicodeNormalization;

use super::character::{is_combining, is_invisible};
use super::folder::SIMPLIFIED;
use super::*;
use crate::random_text::random_texts;

fn fold(folds: Folds, text: &str) -> String {
    let mut folded = "left over".to_owned();
    folds.fold(text, &mut folded);
    folded
}

/// The definition, one step at a time over the whole text.
fn plain_fold(folds: Folds, text: &str) -> String {
    let mut text: String = text
        .chars()
        .filter(|&c| !(folds.drop_invisible && is_invisible(c)))
        .collect();
    if folds.nfkc {
        text = text
            .chars()
            .flat_map(|c| std::iter::once(c).nfkc())
            .collect();
    }
    if folds.lowercase {
        text = text.to_lowercase().replace('ς', "σ");
    }
    if folds.simplify {
        let simplify = |c| {
            SIMPLIFIED
                .binary_search_by_key(&c, |pair| pair.0)
                .map_or(c, |i| SIMPLIFIED[i].1)
        };
        text = text.chars().map(simplify).collect();
    }
    if folds.nfkc {
        text = text.nfc().collect();
    }
    let (mut folded, mut gap) = (String::new(), String::new());
    for c in text.replace("\r\n", "\n").trim().chars() {
        if c.is_whitespace() {
            gap.push(c);
            continue;
        }
        let line_breaks = gap
            .matches(['\n', '\r', '\u{B}', '\u{C}', '\u{85}', '\u{2028}'])
            .count();
        let separates = line_breaks > 1 || gap.contains(['\t', '\u{2029}']);
        let ignored = folds.join_han && !separates && (is_han(c) || folded.ends_with(is_han));
        if !gap.is_empty() && !ignored {
            folded.push(' ');
        }
        gap.clear();
        folded.push(c);
    }
    folded
}

fn every_choice_of_folds() -> impl Iterator<Item = Folds> + Clone {
    (0..32).map(|bits| {
        let [nfkc, lowercase, simplify, drop_invisible, join_han] =
            [0, 1, 2, 3, 4].map(|i| bits >> i & 1 == 1);
        Folds {
            nfkc,
            lowercase,
            simplify,
            drop_invisible,
            join_han,
            ..Folds::default()
        }
    })
}

#[test]
fn fast_fold_is_the_plain_one() {
    for (text, folds) in random_texts(20_000).zip(every_choice_of_folds().cycle()) {
        for folds in [folds, Folds::default()] {
            assert_eq!(
                fold(folds, &text),
                plain_fold(folds, &text),
                "{folds:?} {text:?}"
            );
        }
    }
}

#[test]
fn every_character_folds_as_defined_and_only_once() {
    for c in '\0'..'\u{32000}' {
        let text = format!("a {c} 字{c}");
        let folded = fold(Folds::default(), &text);
        assert_eq!(folded, plain_fold(Folds::default(), &text), "{c:?}");
        // A tab beside Han becomes a space, which a second fold would ignore.
        assert!(
            c.is_whitespace() || fold(Folds::default(), &folded) == folded,
            "{c:?}"
        );
    }
}

#[test]
fn a_substring_folds_to_a_substring_that_maps_back_inside_the_text() {
    let (folds, mut random) = (Folds::default(), fastrand::Rng::with_seed(7));
    // Cutting a letter off from its accent does change the letter.
    let composes = |text: &String| {
        text.chars()
            .any(|c| std::iter::once(c).nfkc().any(is_combining))
    };
    for text in random_texts(20_000).filter(|text| !text.is_empty() && !composes(text)) {
        let part: String = text
            .chars()
            .skip(random.usize(..text.chars().count()))
            .take(random.usize(1..12))
            .collect();
        let query = fold(folds, &part);
        let start = fold(folds, &text)
            .find(&query)
            .unwrap_or_else(|| panic!("{part:?} in {text:?}"));
        let source = folds
            .source_ranges(&text, std::slice::from_ref(&(start..start + query.len())))
            .remove(0);
        assert!(
            fold(folds, &text[source]).contains(&query),
            "{part:?} in {text:?}"
        );
    }
}

#[test]
fn marks_cover_the_original_characters_and_no_more() {
    for (text, query, marked) in [
        ("㈱青禾售出½箱……共5㎏，运费另计", "运费", "运费"),
        ("净重25㎏装车", "25kg", "25㎏"),
        ("净重25㎏装车", "5k", "5㎏"),
        ("\n\r\n  签订劳动合\r\n同 之后", "劳动合同", "劳动合\r\n同"),
        ("核对\u{200B}发\u{200B}票\u{200B}号", "发票", "发\u{200B}票"),
        ("开启Dark \t\nMode即可", "dark mode", "Dark \t\nMode"),
        ("ｶﾞｽとCafe\u{301}です", "ガスとcafé", "ｶﾞｽとCafe\u{301}"),
    ] {
        let start = fold(Folds::default(), text).find(query).unwrap();
        let source = Folds::default()
            .source_ranges(text, std::slice::from_ref(&(start..start + query.len())))
            .remove(0);
        assert_eq!(&text[source], marked);
    }
}
