//! Exact search equals a linear scan.

use crate::support::*;
use fastrand::Rng;
use zici_index::{Hit, Index, IndexError, IndexWriter, Mode, SearchOptions, WriteOptions};

/// The folds, spelled out for the characters that the seeded text has.
pub fn fold(text: &str) -> String {
    let mut plain = text.to_owned();
    for (from, to) in [
        ("國", "国"),
        ("學", "学"),
        ("髮", "发"),
        ("Ｇ", "g"),
        ("Ｐ", "p"),
        ("Ｕ", "u"),
        ("㎏", "kg"),
        ("，", ","),
        ("\u{200b}", ""),
    ] {
        plain = plain.replace(from, to);
    }
    let is_han = |c: char| ('一'..='鿿').contains(&c) || c == '𠮷';
    let (mut folded, mut space) = (String::new(), String::new());
    for c in plain.trim().to_lowercase().chars() {
        if c.is_whitespace() {
            space.push(c);
            continue;
        }
        let separates = space.contains('\t') || space.matches('\n').count() > 1;
        if !space.is_empty() && (separates || !(is_han(c) || folded.ends_with(is_han))) {
            folded.push(' ');
        }
        space.clear();
        folded.push(c);
    }
    folded
}

fn scan(folded: &[(&Doc, String, String)], query: &str) -> Vec<String> {
    let needle = fold(query);
    let holders = folded.iter().filter(|(_, title, text)| {
        !needle.is_empty() && (title.contains(&needle) || text.contains(&needle))
    });
    holders.map(|(doc, ..)| doc.id.clone()).collect()
}

#[test]
fn exact_search_equals_a_linear_scan_with_any_analyzer() {
    for (seed, analyzer, count, queries) in [
        (1, "hybrid", 700, 500),
        // Enough documents for lists of every layout.
        (6, "hybrid", 8000, 120),
        (2, "cjk", 700, 40),
        (3, "whitespace", 700, 40),
        (4, "unigram", 700, 40),
        (5, "jieba", 700, 40),
    ] {
        let random = &mut Rng::with_seed(seed);
        let docs = latest(&docs(random, count));
        let folded: Vec<_> = docs
            .iter()
            .map(|doc| (doc, fold(&doc.title), fold(&doc.text)))
            .collect();
        let (index, _dir) = build(analyzer, &docs, &layout(2, 2, 1 << 30));
        for round in 0..queries {
            let query = if round % 4 == 0 {
                text(random, 3)
            } else {
                substring(random, &docs, 8)
            };
            assert_eq!(
                ids(&index, &query, Mode::Exact),
                scan(&folded, &query),
                "{analyzer}: {query:?}"
            );
            let mut best = hits(&index, &query, &asking(Mode::Exact, 0));
            best.truncate(3);
            assert_eq!(
                hits(&index, &query, &asking(Mode::Exact, 3)),
                best,
                "{analyzer}: {query:?}"
            );
        }
    }
}

#[test]
fn rare_punctuation_is_found_in_every_block_before_and_after_a_merge() {
    let random = &mut Rng::with_seed(8);
    let marks: Vec<char> = "!?;§※《》、。—😀".chars().collect();
    let draw = |random: &mut Rng, len| -> String {
        (0..len)
            .map(|_| marks[random.usize(..marks.len())])
            .collect()
    };
    let mut docs: Vec<Doc> = (0..400)
        .map(|id| {
            let rare = if id % 8 == 0 {
                draw(random, 3)
            } else {
                String::new()
            };
            let plain = "中国人的大学，".repeat(random.usize(..200));
            let (title, text) = match id % 16 {
                0 => (rare, plain),
                _ => (String::new(), format!("{plain}{rare}的")),
            };
            Doc {
                title,
                ..Doc::new(&format!("{id:03}"), &text)
            }
        })
        .collect();
    let (_, dir) = build("hybrid", &docs, &layout(1, 2, 1 << 30));
    for _ in 0..2 {
        let index = Index::open(&dir).unwrap();
        let folded: Vec<_> = (docs.iter())
            .map(|doc| (doc, fold(&doc.title), fold(&doc.text)))
            .collect();
        let mut found = 0;
        for round in 0..150 {
            let query = draw(random, 1 + round % 3) + if round % 5 == 0 { "的" } else { "" };
            let expected = scan(&folded, &query);
            assert_eq!(ids(&index, &query, Mode::Exact), expected, "{query:?}");
            found += expected.len();
        }
        assert!(found > 200, "{found}");
        let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
        docs.retain(|doc| random.u8(..10) > 0 || !writer.delete(&doc.id).unwrap());
        writer.merge_all();
        writer.commit().unwrap();
    }
}

#[test]
fn a_hit_scores_for_its_terms_as_it_does_when_nothing_is_required() {
    let random = &mut Rng::with_seed(7);
    let docs = latest(&docs(random, 1000));
    let (index, _dir) = build("hybrid", &docs, &WriteOptions::default());
    let mut compared = 0;
    for _ in 0..100 {
        let query = substring(random, &docs, 5).replace(char::is_whitespace, "");
        let mut exact = hits(&index, &query, &asking(Mode::Exact, 20));
        exact.retain(|&(_, score)| score > 0.0);
        let mut ranked: Vec<Hit> = exact.iter().map(|(id, _)| Hit::new(id)).collect();
        let mut options = asking(Mode::Words, 0);
        options.explain = true;
        index.describe(&query, &options, &mut ranked).unwrap();
        let scores: Vec<f32> = exact.iter().map(|hit| hit.1).collect();
        assert_eq!(
            scores,
            ranked.iter().map(sum_of_terms).collect::<Vec<_>>(),
            "{query:?}"
        );
        compared += ranked.len();
    }
    assert!(compared > 500, "{compared}");
}

#[test]
fn terms_and_quotes_may_repeat() {
    let docs = [
        ("a", "哈哈哈，哈哈"),
        ("b", "哈哈哈哈"),
        ("c", "研究研究研究"),
    ];
    let docs = docs.map(|(id, text)| Doc::new(id, text));
    let (index, _dir) = build("hybrid", &docs, &WriteOptions::default());
    assert_eq!(ids(&index, "哈哈哈", Mode::Exact), ["a", "b"]);
    assert_eq!(ids(&index, "哈哈哈哈", Mode::Exact), ["b"]);
    assert_eq!(ids(&index, "究研究研", Mode::Exact), ["c"]);
    assert_eq!(ids(&index, "究研究研究研", Mode::Exact), [""; 0]);
    let query = r#""哈哈" "哈哈" -"哈哈哈哈" -"哈哈哈哈""#;
    assert_eq!(ids(&index, query, Mode::Syntax), ["a"]);
    assert_eq!(ids(&index, r#""哈哈" -"哈哈""#, Mode::Syntax), [""; 0]);
}

#[test]
fn marks_are_the_original_characters_of_each_match() {
    let random = &mut Rng::with_seed(6);
    let docs = latest(&docs(random, 200));
    let (index, _dir) = build("hybrid", &docs, &WriteOptions::default());
    let mut options = SearchOptions::default();
    options.mode = Mode::Exact;
    for _ in 0..200 {
        let query = substring(random, &docs, 5);
        for hit in index.search(&query, &options).unwrap().hits {
            let (doc, details) = (
                index.document(&hit.id).unwrap().unwrap(),
                hit.details.unwrap(),
            );
            assert!(details.matches.len() + details.title_matches.len() > 0);
            assert_eq!(
                details.matches.is_empty(),
                details.snippet_matches.is_empty()
            );
            for (field, matches) in [
                (&doc.text, &details.matches),
                (&doc.title, &details.title_matches),
            ] {
                for &(start, end) in matches {
                    assert!(
                        fold(&field[start..end]).contains(&fold(&query)),
                        "{query:?} in {field:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_match_never_spans_title_and_text() {
    let doc = Doc {
        title: "到北京".into(),
        ..Doc::new("a", "古京城")
    };
    let (index, _dir) = build("hybrid", &[doc], &WriteOptions::default());
    for query in ["北京城", "北京古", "京 古"] {
        assert_eq!(ids(&index, query, Mode::Exact), [""; 0]);
    }
}

#[test]
fn without_stored_text_only_what_postings_settle_is_answered() {
    let mut options = WriteOptions::default();
    options.store = false;
    let docs = [Doc::new("a", "北京，京城 C++"), Doc::new("b", "老北京城")];
    let (index, _dir) = build("hybrid", &docs, &options);
    assert_eq!(ids(&index, "北京城", Mode::Exact), ["b"]);
    assert_eq!(ids(&index, "城", Mode::Exact), ["a", "b"]);
    for query in ["C++", "北京，"] {
        assert!(matches!(
            index.search(query, &asking(Mode::Exact, 0)),
            Err(IndexError::NotStored(_))
        ));
    }
    let (index, _dir) = build("cjk", &docs, &options);
    assert!(matches!(
        index.search("北京", &asking(Mode::Exact, 0)),
        Err(IndexError::NotStored(_))
    ));
}

#[test]
fn characters_are_found_alike_with_and_without_a_group_map() {
    let character = |number: u32| char::from_u32(0xac00 + number).unwrap().to_string();
    // A segment maps its first characters once it has 256 of them.
    for count in [200, 600] {
        let docs: Vec<Doc> = (1..=count)
            .map(|id| Doc::new(&id.to_string(), &character(3 * id)))
            .collect();
        let (index, _dir) = build("hybrid", &docs, &layout(1, 1, 1 << 30));
        for number in 0..2000 {
            let is_held = number % 3 == 0 && (1..=count).contains(&(number / 3));
            let expected = Vec::from_iter(is_held.then(|| (number / 3).to_string()));
            assert_eq!(ids(&index, &character(number), Mode::Exact), expected);
        }
    }
}
