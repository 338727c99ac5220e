//! Indexes of every released format keep opening, and today's analyzers keep agreeing with them.
//!
//! A fixture is never rebuilt. For a new format or analyzer, `ZICI_NEW_FIXTURES=1 cargo test -p
//! zici-index` writes the ones that are missing.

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
        (options.mode, options.limit) = (mode, 4);
        let hits = index.search(query, &options).unwrap().hits;
        let hits = hits.iter().map(|hit| {
            format!(
                " {} {:.3} {:?}",
                hit.id,
                hit.score,
                hit.details.as_ref().unwrap().matches.first()
            )
        });
        format!("{mode:?} {query}:{}\n", hits.collect::<String>())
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
    let format = build("hybrid", &[], &WriteOptions::default())
        .0
        .stats()
        .format;
    for name in NAMES {
        let dir = root().join(format!("format-{format}")).join(name);
        if !dir.exists() && std::env::var_os("ZICI_NEW_FIXTURES").is_some() {
            write_fixture(name, &dir);
        }
        assert!(dir.exists(), "{} is missing", dir.display());
    }
    let entries = |dir: PathBuf| {
        dir.read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir())
    };
    for dir in entries(root()).flat_map(entries) {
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

        let copy = copy_index(&dir);
        let mut writer = IndexWriter::open(&copy, &WriteOptions::default()).unwrap();
        writer
            .add(
                &index
                    .document("7")
                    .map(Option::unwrap)
                    .map(|doc| Doc::new("new", &doc.text))
                    .unwrap()
                    .as_document(),
            )
            .unwrap();
        writer.merge_all();
        assert_eq!(writer.commit().unwrap().documents, documents + 1);
    }
}
