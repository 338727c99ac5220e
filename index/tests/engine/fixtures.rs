//! Indexes of every released format keep opening, and today's analyzers keep agreeing with them.
//!
//! A fixture is never rebuilt. When a format is released, `ZICI_NEW_FIXTURES=1 cargo test -p
//! zici-index` writes the ones that are missing.

use crate::forge::with_every_part;
use crate::support::*;
use fastrand::Rng;
use std::fs;
use std::path::{Path, PathBuf};
use zici_analyzers::{AnalyzerConfig, NAMES};
use zici_index::{Index, IndexWriter, Mode, SearchOptions, WriteOptions};

const PROSE: &str = "南京市长江大桥通车后，小明硕士毕业于中国科学院计算所，他来到了网易杭研大厦。\
    臺灣的圖書館週末開放，乾隆年間的藏書與頭髮絲一樣細的刻本都在展出。\n\
    A股和IT行业的T恤售价¥99.50，型号KX4800B，支持ＨＤＭＩ２．１与Wi-Fi 6E。\n\n\
    It's the U.S.A.'s café in İstanbul: Straße, ΟΔΟΣ, e\u{301}, ㍿½⼈⼝ 😀👍🏽 \
    ｶﾞｲﾄﾞブックと한국어 사전，ภาษาไทย。云杉智算盒\t劳动合\n同";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

fn fixtures() -> Vec<PathBuf> {
    let entries = |dir: PathBuf| {
        dir.read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir())
    };
    let fixtures: Vec<_> = entries(root()).flat_map(entries).collect();
    assert!(fixtures.len() >= 15, "a fixture is missing");
    fixtures
}

fn answers(index: &Index) -> String {
    let queries = [
        (Mode::Syntax, "长江大桥 图书馆 rust -猫"),
        (Mode::Syntax, "的中"),
        (Mode::Exact, "x48"),
        (Mode::Phrase, "中国"),
        (Mode::Exact, "图书"),
    ];
    let lines = queries.map(|(mode, query)| {
        let mut options = SearchOptions::default();
        (options.mode, options.limit, options.explain) = (mode, 4, true);
        let hits = index.search(query, &options).unwrap().hits;
        let hits = hits.iter().map(|hit| {
            format!(
                " {} {:.3} {:?}",
                hit.id,
                sum_of_terms(hit),
                hit.details.as_ref().unwrap().matches.first()
            )
        });
        format!("{mode:?} {query}:{}\n", hits.collect::<String>())
    });
    match index.stats().format {
        1 => lines.concat(),
        _ => lines.concat() + &answers_since_format_2(index),
    }
}

/// What rests, columns, symbols and stored defaults give.
fn answers_since_format_2(index: &Index) -> String {
    let queries = [("首页", "tags=甲"), ("”。", "price!=0"), ("", "date=2024")];
    let lines = queries.map(|(query, filter)| {
        let mut options = index.search_options();
        (options.mode, options.facets) = (Mode::Exact, vec!["source".into()]);
        options.filters.push(filter.parse().unwrap());
        let results = index.search(query, &options).unwrap();
        let hits = results.hits.iter().map(|hit| index.document(&hit.id));
        let documents = hits
            .map(|document| serde_json::to_string(&document.unwrap().unwrap().export()).unwrap());
        let (documents, k1) = (String::from_iter(documents), options.weights.k1);
        let facets = serde_json::to_string(&results.facets).unwrap();
        format!("{query} {filter} k1={k1}:{documents} {facets}\n")
    });
    lines.concat()
}

/// Enough for `hybrid` to have a group map, and a list in buckets.
fn documents(analyzer: &str) -> u64 {
    if analyzer == "hybrid" { 1800 } else { 300 }
}

fn write_fixture(name: &str, dir: &Path) {
    let mut config = AnalyzerConfig::named(name).unwrap();
    if matches!(name, "maxmatch" | "jieba-search") {
        config
            .add_dictionary("云杉智算盒\n中国\n长江大桥")
            .unwrap()
            .add_stop_words("的");
    }
    let random = &mut Rng::with_seed(1);
    let options = layout(if name == "hybrid" { 1 } else { 2 }, 1, 1 << 30);
    let mut writer = IndexWriter::create(dir, config.build().unwrap(), &options).unwrap();
    for id in 0..documents(name) {
        let text = match id {
            ..300 => text(random, 4) + " 中国",
            300..440 => "图书".into(),
            _ => char::from_u32(0x5e00 + id as u32).unwrap().into(),
        };
        writer
            .add(&Doc::new(&id.to_string(), &text).as_document())
            .unwrap();
    }
    writer.commit().unwrap();
    let mut writer = IndexWriter::open(dir, &WriteOptions::default()).unwrap();
    writer.configure().set("k1", Some("1.2")).unwrap();
    writer.add(&with_every_part("8").title("“电池”。")).unwrap();
    writer
        .add(
            &Doc {
                title: "長江大橋".into(),
                ..Doc::new("7", PROSE)
            }
            .as_document()
            .url("https://example.org/7"),
        )
        .unwrap();
    writer.commit().unwrap();
    fs::write(
        dir.with_extension("hits"),
        answers(&Index::open(dir).unwrap()),
    )
    .unwrap();
}

#[test]
fn every_fixture_opens_whole_and_its_analyzer_still_gives_the_same_tokens() {
    if std::env::var_os("ZICI_NEW_FIXTURES").is_some() {
        let (empty, _dir) = build("hybrid", &[], &WriteOptions::default());
        let folder = root().join(format!("format-{}", empty.stats().format));
        for name in NAMES.iter().filter(|name| !folder.join(name).exists()) {
            write_fixture(name, &folder.join(name));
        }
    }
    for dir in fixtures() {
        let documents = documents(dir.file_name().unwrap().to_str().unwrap());
        assert_eq!(
            zici_index::check(&dir).unwrap().documents,
            documents,
            "{}",
            dir.display()
        );
        let index = Index::open(&dir).unwrap();
        assert_eq!(
            answers(&index),
            fs::read_to_string(dir.with_extension("hits")).unwrap(),
            "{}",
            dir.display()
        );

        let again = tempfile::tempdir().unwrap();
        let mut writer =
            IndexWriter::create(&again, index.analyzer().clone(), &WriteOptions::default())
                .unwrap();
        writer
            .add_batches(index.stored_batches().unwrap(), |batch, intake| {
                batch.read(|document| intake.add(document))
            })
            .unwrap();
        writer.commit().unwrap();
        assert_eq!(
            contents(&Index::open(&again).unwrap()).unwrap(),
            contents(&index).unwrap(),
            "{}",
            dir.display()
        );
    }
}

fn files(dir: &Path) -> Vec<(String, Vec<u8>)> {
    let read = |name: String| (name.clone(), fs::read(dir.join(name)).unwrap());
    file_names(dir).into_iter().map(read).collect()
}

#[test]
fn every_fixture_takes_adds_with_nothing_rewritten_and_then_merges() {
    for dir in fixtures() {
        let (copy, mut expected) = (copy_index(&dir), stored(&Index::open(&dir).unwrap()));
        let writer = || IndexWriter::open(&copy, &WriteOptions::default()).unwrap();
        let mut unchanged = writer();
        unchanged.add_all(&expected).unwrap();
        unchanged.commit().unwrap();
        assert!(files(copy.path()) == files(&dir), "{}", dir.display());

        let mut adding = writer();
        expected.push(with_every_part("new"));
        adding.add(&with_every_part("new")).unwrap();
        adding.commit().unwrap();
        let now = files(copy.path());
        let is_kept = |file: &(String, _)| file.0 == "zici.manifest" || now.contains(file);
        assert!(files(&dir).iter().all(is_kept), "{}", dir.display());
        let mixed = Index::open(&copy).unwrap();
        assert_eq!(
            (mixed.stats().format, stored(&mixed)),
            (2, expected.clone())
        );

        let mut merging = writer();
        merging.merge_all();
        merging.commit().unwrap();
        let merged = Index::open(&copy).unwrap();
        assert!(zici_index::check(&copy).unwrap().ok);
        assert_eq!(stored(&merged), expected);
        assert_eq!(merged.document("new").unwrap(), expected.pop());
        assert_eq!(contents(&merged).unwrap(), contents(&mixed).unwrap());
    }
}
