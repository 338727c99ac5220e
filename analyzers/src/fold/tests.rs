use unicode_normalization::UnicodeNormalization;

use super::character::{is_accent, is_invisible, is_spacing_accent};
use super::tables::Table;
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
    let replace = |text: &str, table: &[(char, char)]| -> String {
        let found = |c| table.binary_search_by_key(&c, |pair| pair.0);
        (text.chars())
            .map(|c| found(c).map_or(c, |i| table[i].1))
            .collect()
    };
    let each = |text: &str, fold: &dyn Fn(String) -> String| -> String {
        text.chars().map(|c| fold(c.to_string())).collect()
    };
    if folds.nfkc {
        text = each(
            &text,
            &|c| match folds.strip_accents && c.contains(is_spacing_accent) {
                true => c.nfc().collect(),
                false => c.nfkc().collect(),
            },
        );
    }
    if folds.look_alikes {
        text = replace(&text, Table::of(folds).look_alikes);
    }
    if folds.strip_accents {
        text = each(&text, &|c| match c.nfd().any(is_accent) {
            true => c.nfd().filter(|&part| !is_accent(part)).collect(),
            false => c,
        });
        let stroked: Vec<_> = "ØøĐđĦħıŁł".chars().zip("OoDdHhiLl".chars()).collect();
        text = replace(&text, &stroked);
    }
    if folds.lowercase {
        text = text.to_lowercase().replace('ς', "σ");
    }
    if folds.simplify {
        text = replace(&text, Table::of(folds).simplified);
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
    (0..256).map(|bits| {
        let on = |i: u8| bits >> i & 1 == 1;
        let folds = Folds {
            nfkc: on(0),
            lowercase: on(1),
            simplify: on(2),
            drop_invisible: on(3),
            join_han: on(4),
            look_alikes: on(5),
            strip_accents: on(6),
            table: LATEST_TABLE,
        };
        folds.as_of(1 + u8::from(on(7)))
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
        ("ｶﾞｽとCafe\u{301}です", "ガスとcafe", "ｶﾞｽとCafe\u{301}"),
        ("读作xióng ma\u{304}o。", "xiong ma", "xióng ma\u{304}"),
        (
            "由O’Reilly在二○○一年",
            "o'reilly在二〇〇一",
            "O’Reilly在二○○一",
        ),
        ("陈\u{E863}与⻓江", "䶮与长", "\u{E863}与⻓"),
    ] {
        let start = fold(Folds::default(), text).find(query).unwrap();
        let source = Folds::default()
            .source_ranges(text, std::slice::from_ref(&(start..start + query.len())))
            .remove(0);
        assert_eq!(&text[source], marked);
    }
}

#[test]
fn spellings_of_one_thing_fold_alike() {
    for spellings in [
        "看着 看著",
        "回复 回覆 回復",
        "清卫叙 淸衞敍 清衛敘",
        "图书馆广泽 図書館広沢",
        "长车青户 ⻓⻋⾭⼾",
        "马克·吐温 马克•吐温 馬克‧吐溫 马克・吐温 马克･吐温",
        "o'reilly O’Reilly O‘Reilly Ｏ＇Reilly",
        "zhuang zhuàng zhua\u{300}ng zhuɑ\u{300}nɡ",
        "lodz Łódź",
        "二〇〇一 二○○一",
    ] {
        let (first, others) = spellings.split_once(' ').unwrap();
        for other in others.split(' ') {
            assert_eq!(fold(Folds::default(), other), first);
        }
    }
}

#[test]
fn what_only_resembles_a_variant_or_an_accent_stays() {
    for text in ["芸弁欠缶予沪连", "≠", "(￣▽￣)", "ガ"] {
        assert_eq!(fold(Folds::default(), text), text);
    }
}
