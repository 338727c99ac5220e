//! No query is an error but a bad pattern, the best hits are the first of all, and every mark can be
//! cut out of its text.
#![no_main]

use std::path::Path;
use std::sync::{Arc, LazyLock};
use zici_analyzers::Synonyms;
use zici_index::{Index, IndexError, IndexWriter, Match, Mode, SearchOptions, WriteOptions};

#[path = "../../index/tests/support/forge.rs"]
#[allow(dead_code, reason = "it also serves the segment target")]
mod forge;

/// Each control character of the input stands for one of these, so that short inputs have syntax.
const PIECES: [&str; 32] = [
    " OR ",
    "(",
    ")",
    "（",
    "）",
    " -",
    "－",
    "\"",
    "“",
    "”",
    "「",
    "」",
    " title:",
    "title：",
    " tags:",
    " price:>",
    "的",
    "中",
    "中国",
    "图书馆",
    "首页",
    "rust",
    "KX4800B",
    "T恤",
    "C++",
    "。",
    ".*",
    "[^中]",
    "|",
    "{2,}",
    "\\d",
    "(?i)",
];

static INDEXES: LazyLock<Vec<Index>> = LazyLock::new(|| {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../index/tests/fixtures/format-1");
    let old =
        ["hybrid", "cjk", "jieba-search"].map(|name| Index::open(fixtures.join(name)).unwrap());
    let (dir, hybrid) = (
        tempfile::tempdir().unwrap(),
        zici_analyzers::analyzer("hybrid").unwrap(),
    );
    let mut writer = IndexWriter::create(&dir, hybrid, &WriteOptions::default()).unwrap();
    for batch in old[1].stored_batches().unwrap() {
        batch.read(|document| writer.add(document)).unwrap();
    }
    writer.add(&forge::with_every_part("d1")).unwrap();
    writer.commit().unwrap();
    old.into_iter()
        .chain([Index::open(&dir).unwrap()])
        .collect()
});

static SYNONYMS: LazyLock<Arc<Synonyms>> = LazyLock::new(|| {
    let rules = "tw\n中国, rust, T恤\n图书馆 => 首页, a b";
    Synonyms::parse(rules).unwrap().into()
});

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (choice, mut query) = (usize::from(input.0), String::new());
    for character in input.1.chars() {
        match PIECES.get(character as usize) {
            Some(piece) => query.push_str(piece),
            None => query.push(character),
        }
    }
    let mut options = SearchOptions::default();
    let modes = [
        Mode::Syntax,
        Mode::Syntax,
        Mode::Syntax,
        Mode::Words,
        Mode::Exact,
        Mode::Phrase,
        Mode::Verbatim,
        Mode::Regex,
    ];
    options.mode = modes[choice % 8];
    options.matching = [Match::Any, Match::Words, Match::All][choice / 32 % 3];
    (options.explain, options.total, options.limit) = (true, true, 3);
    // Expansions have limits of their own, which a short query cannot reach.
    let expands = query.len() < 24 && input.1.len() % 2 == 1;
    (options.pinyin, options.synonyms) = (expands, expands.then(|| SYNONYMS.clone()));
    let index = &INDEXES[choice / 8 % 4];
    let best = match index.search(&query, &options) {
        Err(IndexError::BadOption(_)) if options.mode == Mode::Regex || query.len() > 4096 => {
            return;
        }
        results => results.unwrap(),
    };
    (options.explain, options.snippets, options.limit) = (false, false, 0);
    let every = index.search(&query, &options).unwrap().hits;
    assert_eq!(best.total, Some(every.len() as u64));
    assert_eq!(best.hits.len(), every.len().min(3));
    for (hit, same) in best.hits.into_iter().zip(every) {
        assert_eq!((&hit.id, hit.score), (&same.id, same.score));
        let (document, details) = (
            index.document(&hit.id).unwrap().unwrap(),
            hit.details.unwrap(),
        );
        for (text, marks) in [
            (&*document.title, &details.title_matches),
            (&*document.text, &details.matches),
            (&*document.rest, &details.rest_matches),
            (&*details.snippet, &details.snippet_matches),
        ] {
            assert!(
                marks
                    .iter()
                    .all(|&(start, end)| text.get(start..end).is_some())
            );
        }
    }
});
