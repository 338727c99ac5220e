//! Seeded properties of all the readers.

mod common;

use common::{gzip, read, read_with, try_encode, warc_response};
use fastrand::Rng;
use serde_json::json;
use zici_corpora::{HtmlMode, decode, parse_page};

const NAMES: [&str; 10] = [
    "a.srt", "a.txt", "a.md", "a.html", "a.xml", "a.json", "a.csv", "a.tsv", "a.warc", "-",
];

/// Pieces of every format's syntax, so that random input gets past each reader's first check.
const PIECES: &str = "{|}|[|]|\"|\"\"|,|;|:|\t|\n|\r|\r\n|\\|\\u|\\ud83d|\"text\":|id,text\n|中文，|。|\u{FEFF}|\
    <|>|</|<p>|<a href=x>|</a>|<table>|<td>|<b>|</b>|<svg>|<select>|<pre>|<title>|</title>|<h1>|</h1>|_|-|\
    <div class=post>|<div class=nav>|</div>|2024-01-02 03:04|<template>|<frameset>|<![CDATA[|]]>|&|&#x|\
    0:01 --> 0:02\n|<lb/>|<note>|<sup>|**|](|<!--|---\n|# |WARC/1.1\r\n|Content-Length: |9|99999999999999999999|\r\n\r\n|\0| ";

fn noise(rng: &mut Rng) -> Vec<u8> {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let raw_share = rng.choice([0, 0, 20, 255]).unwrap();
    let mut bytes = Vec::new();
    for _ in 0..rng.usize(..80) {
        if rng.u8(..) < raw_share {
            bytes.push(rng.u8(..));
        } else {
            bytes.extend(rng.choice(&pieces).unwrap().bytes());
        }
    }
    bytes
}

#[test]
fn arbitrary_bytes_never_panic_a_reader() {
    let mut rng = Rng::with_seed(1);
    let headers = [
        "200 OK",
        "200 OK\r\nTransfer-Encoding: chunked",
        "200 OK\r\nContent-Encoding: br",
    ];
    for _ in 0..1500 {
        let mut bytes = match rng.u8(..8) {
            0 => gzip(&noise(&mut rng)),
            1 => warc_response("u", rng.choice(headers).unwrap(), &noise(&mut rng)),
            2 => [b"id,text\n".to_vec(), noise(&mut rng)].concat(),
            _ => noise(&mut rng),
        };
        if rng.bool() && !bytes.is_empty() {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.u8(..);
        }
        let encoding = rng
            .choice([
                None,
                None,
                None,
                Some("big5"),
                Some("utf-16"),
                Some("iso-2022-jp"),
            ])
            .unwrap();
        for name in NAMES {
            let outcome = read_with(name, &bytes, |options| {
                (options.encoding, options.lines) = (encoding.map(Into::into), rng.u8(..8) == 0);
            });
            assert!(outcome.ids().iter().all(|id| !id.is_empty()));
        }
        let decoded = decode(&bytes, encoding);
        assert!(decoded.text.matches('\u{FFFD}').count() >= decoded.broken);
        if let Ok(all) = parse_page(&bytes, None, HtmlMode::AllText) {
            let main = parse_page(&bytes, None, HtmlMode::MainText).unwrap();
            assert!(
                all.text.is_empty() || !main.text.is_empty(),
                "{:?}",
                decoded.text
            );
        }
    }
}

/// The same text gives the same tokens, whatever the analyzer.
#[test]
fn a_document_has_the_same_text_in_every_encoding_that_can_hold_it() {
    let samples = [
        include_str!("../samples/02-人工智能.md"),
        include_str!("../samples/03-人工智慧.md"),
        include_str!("../samples/04-夜市.txt"),
        include_str!("../samples/05-装机笔记.md"),
    ];
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let characters: Vec<_> = rng
            .choice(samples)
            .unwrap()
            .chars()
            .filter(|c| !c.is_whitespace())
            .collect();
        let start = rng.usize(..characters.len() - 12);
        let text: String = characters[start..]
            .iter()
            .take(rng.usize(12..200))
            .collect();
        let files = [
            ("a.txt", format!("{text}\n")),
            ("a.html", format!("<p>{text}</p>")),
            ("a.xml", format!("<a>{text}</a>")),
            ("a.jsonl", json!({"text": text}).to_string()),
            ("a.json", json!([{"text": text}]).to_string()),
            ("a.csv", format!("id,text\r\n1,\"{text}\"\r\n")),
        ];
        let (name, content) = rng.choice(files).unwrap();
        for encoding in ["utf-8", "utf-16le", "utf-16be", "gbk", "gb18030", "big5"] {
            for mark in ["", "\u{FEFF}"] {
                let Some(bytes) = try_encode(&format!("{mark}{content}"), encoding) else {
                    continue;
                };
                let outcome = read(name, bytes);
                assert_eq!(
                    outcome.texts().concat().trim_end(),
                    text,
                    "{name} in {encoding}"
                );
            }
        }
    }
}

#[test]
fn json_strings_are_read_as_serde_json_reads_them() {
    let pieces = [
        "中",
        "a",
        " ",
        "𠮷",
        r"\n",
        r"\t",
        r"\\",
        r#"\""#,
        r"\/",
        r"\b",
        r"\u4e2D",
        r"\ud842\udfb7",
        r"\u12",
        r"\x",
        "\"",
        "\\",
    ];
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let string: String = (0..rng.usize(..12))
            .map(|_| rng.choice(pieces).unwrap())
            .collect();
        let expected = serde_json::from_str::<String>(&format!("\"{string}\""));
        let outcome = read(
            "a.jsonl",
            format!(r#"{{"other": "{string}", "text": "{string}"}}"#),
        );
        if !outcome.warnings.is_empty() {
            // Half a surrogate pair, which serde_json refuses outright.
            assert!(expected.is_err() && outcome.texts()[0].contains('\u{FFFD}'));
            continue;
        }
        assert_eq!(
            outcome.texts(),
            expected.iter().collect::<Vec<_>>(),
            "{string}"
        );
        assert_eq!(outcome.errors.len(), usize::from(expected.is_err()));
    }
}
