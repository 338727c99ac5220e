//! Every kind of search finds a document's rest, and all else passes over it.

use crate::exact::fold;
use crate::support::*;
use fastrand::Rng;
use zici_index::{Index, IndexWriter, Match, Mode, SearchOptions, WriteOptions};

fn doc(id: &str, text: &str, rest: &str) -> Doc {
    Doc {
        rest: rest.into(),
        ..Doc::new(id, text)
    }
}

/// Ranked, quoted, `--all`, `--exact`, `--verbatim` and `--regex`.
fn every_kind(word: &str) -> Vec<(String, SearchOptions)> {
    let kinds = [
        (word.to_owned(), Mode::Syntax, Match::Any),
        (format!("\"{word}\""), Mode::Syntax, Match::Any),
        (word.to_owned(), Mode::Syntax, Match::All),
        (word.to_owned(), Mode::Exact, Match::Any),
        (word.to_owned(), Mode::Verbatim, Match::Any),
        (word.to_owned(), Mode::Regex, Match::Any),
    ];
    let with_options = |(query, mode, matching)| {
        let mut options = SearchOptions::default();
        (options.mode, options.matching) = (mode, matching);
        (query, options)
    };
    kinds.map(with_options).into()
}

#[test]
fn every_kind_of_search_finds_a_rest_with_a_snippet() {
    let attachment = "二零二四年度财务审计报告";
    let mut docs = vec![doc(
        "page",
        "今天小雨，明天晴。",
        &format!("首页\n记者 王小明\n{attachment}"),
    )];
    docs.extend((0..30).map(|id| doc(&id.to_string(), "小王说明了年度财务", "")));
    for analyzer in ["hybrid", "cjk", "jieba"] {
        let (index, _dir) = build(analyzer, &docs, &WriteOptions::default());
        for word in ["王小明", attachment] {
            for (query, options) in every_kind(word) {
                let hit = index.search(&query, &options).unwrap().hits.remove(0);
                let details = hit.details.unwrap();
                assert_eq!(
                    (&*hit.id, details.snippet_in_rest),
                    ("page", true),
                    "{analyzer} {query}"
                );
                let cut = |text: &str, marks: &[(usize, usize)]| {
                    marks
                        .iter()
                        .map(|&(start, end)| &text[start..end])
                        .collect::<String>()
                };
                assert_eq!(cut(&details.snippet, &details.snippet_matches), word);
                assert_eq!(cut(&docs[0].rest, &details.rest_matches), word);
            }
        }
    }
}

#[test]
fn a_word_in_a_menu_never_outranks_the_same_word_in_an_article() {
    for word in ["固态电池", "nginx", "猫"] {
        let scattered: String = word
            .chars()
            .rev()
            .flat_map(|character| [character, '，'])
            .collect();
        let mut docs = vec![
            doc(
                "a menu",
                &if word == "猫" {
                    String::new()
                } else {
                    scattered.repeat(9)
                },
                &format!("{word}\n").repeat(50),
            ),
            doc(
                "the article",
                &format!("{}，{word}", "很长".repeat(100_000)),
                "",
            ),
        ];
        docs.extend((0..2000).map(|id| doc(&id.to_string(), "短", "")));
        let (index, _dir) = build("hybrid", &docs, &WriteOptions::default());
        let mut kinds = every_kind(word);
        kinds.push(("gin".into(), asking(Mode::Exact, 10)));
        for (query, options) in &kinds[..if word == "nginx" { 7 } else { 6 }] {
            let order: Vec<String> = hits(&index, query, options)
                .into_iter()
                .map(|hit| hit.0)
                .collect();
            assert_eq!(order, ["the article", "a menu"], "{query} {options:?}");
        }
    }
}

#[test]
fn exclusions_statistics_and_terms_pass_over_rests() {
    let random = &mut Rng::with_seed(1);
    let plain = latest(&docs(random, 300));
    let with_menu = |doc: &Doc| Doc {
        rest: format!("菜单 {}", doc.text),
        ..doc.clone()
    };
    let with_rests: Vec<Doc> = plain.iter().map(with_menu).collect();
    let [(bare, _first), (full, _second)] =
        [&plain, &with_rests].map(|docs| build("hybrid", docs, &WriteOptions::default()));
    assert_eq!(contents(&full).unwrap(), contents(&bare).unwrap());
    assert_eq!(full.stats().tokens, bare.stats().tokens);
    for query in ["中国 -菜单", "的 -\"菜单\"", "\"北京\" 大学", "rust 猫"] {
        let options = asking(Mode::Syntax, 0);
        assert_eq!(hits(&full, query, &options), hits(&bare, query, &options));
    }
}

#[test]
fn hits_with_rests_equal_a_scan_whatever_the_layout_and_limit() {
    let random = &mut Rng::with_seed(2);
    let mut docs = latest(&docs(random, 1200));
    add_rests(random, &mut docs);
    docs[0].rest = "★".into();
    let (whole, _dir) = build("hybrid", &docs, &layout(1, 1, 1 << 30));
    let (_, dir) = build("hybrid", &docs, &layout(3, 2, 64 << 10));
    let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
    writer.merge_all();
    writer.commit().unwrap();
    assert!(zici_index::check(&dir).unwrap().ok);
    let merged = Index::open(&dir).unwrap();
    let rests: Vec<Doc> = docs.iter().map(|doc| Doc::new("", &doc.rest)).collect();
    let folded: Vec<_> = docs
        .iter()
        .map(|doc| [&doc.title, &doc.text, &doc.rest].map(|field| fold(field)))
        .collect();
    for query in (0..80)
        .map(|_| substring(random, &rests, 10))
        .chain(["★".into()])
    {
        let needle = fold(&query);
        let holders = docs.iter().zip(&folded).filter(|(_, fields)| {
            !needle.is_empty() && fields.iter().any(|field| field.contains(&needle))
        });
        assert_eq!(
            ids(&merged, &query, Mode::Exact),
            holders.map(|(doc, _)| &*doc.id).collect::<Vec<_>>(),
            "{query:?}"
        );
        for mode in [Mode::Words, Mode::Exact] {
            let every = hits(&whole, &query, &asking(mode, 0));
            for limit in [1, 10, 200] {
                assert_eq!(
                    hits(&merged, &query, &asking(mode, limit)),
                    every[..limit.min(every.len())],
                    "{query:?}"
                );
            }
        }
    }
}
