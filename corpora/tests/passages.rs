//! Cutting documents into passages.

mod common;

use common::{Outcome, read_with};
use fastrand::Rng;

fn cut(name: &str, text: &str, most: usize, overlap: usize) -> Outcome {
    read_with(name, text, |o| {
        (o.passages, o.overlap) = (Some(most), overlap)
    })
    .clean()
}

fn field(outcome: &Outcome, name: &str) -> Vec<String> {
    let values = outcome
        .documents
        .iter()
        .map(|passage| passage.fields.get(name));
    values
        .map(|value| value.map(ToString::to_string).unwrap_or_default())
        .collect()
}

#[test]
fn headings_come_first_and_are_kept_as_a_path() {
    for (name, text) in [
        (
            "a.md",
            "前言。\n\n# 电池\n\n## 固态\n\n很安全。\n\n```\n# 注释\n```\n\n## 液态\n\n很便宜。",
        ),
        (
            "a.html",
            "<title>书</title><article><p>前言。<h2>电池</h2><h3>固态</h3><p>很安全。<h3>液态</h3><p>很便宜。",
        ),
    ] {
        let outcome = cut(name, text, 500, 0);
        assert_eq!(
            field(&outcome, "heading"),
            ["", "电池 > 固态", "电池 > 液态"],
            "{name}"
        );
        assert_eq!(outcome.ids()[2], format!("{name}#3"));
        assert_eq!(field(&outcome, "parent"), [name; 3]);
    }
    let statute = cut(
        "a.txt",
        "第一章 总则\n第一条 为了保护。\n第二章 附则\n第二条 即日施行。",
        500,
        0,
    );
    assert_eq!(field(&statute, "heading"), ["第一章 总则", "第二章 附则"]);
}

#[test]
fn paragraphs_come_next_and_then_sentences() {
    let text = "甲甲甲。乙乙乙。\n\n丙丙丙。\n\n他说：“丁丁丁丁。”戊戊，戊戊戊戊戊。";
    assert_eq!(
        cut("a.txt", text, 12, 0).texts(),
        [
            "甲甲甲。乙乙乙。",
            "丙丙丙。",
            "他说：“丁丁丁丁。”",
            "戊戊，戊戊戊戊戊。"
        ]
    );
    assert_eq!(
        cut("a.txt", "甲甲甲。乙乙乙。丙丙丙。丁丁丁。戊戊戊。", 12, 5).texts(),
        ["甲甲甲。乙乙乙。丙丙丙。", "丙丙丙。丁丁丁。戊戊戊。"]
    );
}

#[test]
fn a_passage_keeps_its_documents_title_and_fields() {
    let outcome = read_with(
        "a.csv",
        "id,title,text,店\n7,题,甲。乙。,东门\n8,空,,西门\n",
        |o| {
            (o.passages, o.fields) = (Some(2), vec!["店".parse().unwrap()]);
        },
    );
    assert_eq!(
        outcome.records(),
        [
            ["7#1", "题", "甲。"],
            ["7#2", "题", "乙。"],
            ["8#1", "空", ""]
        ]
    );
    assert_eq!(field(&outcome, "店"), ["东门", "东门", "西门"]);
    assert_eq!(outcome.rests(), ["东门", "", "西门"]);
}

#[test]
fn passages_lose_no_text_and_keep_their_limit() {
    let pieces = [
        "。",
        "”",
        "，",
        " ",
        ". ",
        "\n",
        "\n\n",
        "\n# ",
        "\n第一章",
        "\u{3000}",
        "a",
    ];
    let solid = |text: &str| text.split_whitespace().collect::<String>();
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let mut unique = '𠀀'..;
        let piece = |_| match rng.u8(..3) {
            0 => rng.choice(pieces).unwrap().to_owned(),
            _ => unique.next().unwrap().to_string(),
        };
        let text = "文".to_owned() + &(0..80).map(piece).collect::<String>();
        let most = rng.usize(1..40);
        let overlap = rng.usize(..=most / 2) * usize::from(rng.bool());
        let outcome = cut("a.txt", &text, most, overlap);
        let (passages, joined) = (outcome.texts(), solid(&outcome.texts().concat()));
        for passage in &passages {
            let is_within = (1..=most).contains(&passage.chars().count());
            assert!(
                is_within && text.contains(passage),
                "{most} {overlap} {text:?}: {passages:?}"
            );
        }
        let mut found = joined.chars();
        assert!(
            solid(&text).chars().all(|c| found.any(|own| own == c)),
            "{text:?}"
        );
        assert!(overlap > 0 || joined == solid(&text), "{text:?}");
    }
}
