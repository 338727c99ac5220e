//! Any history of changes against a plain map.

use crate::support::*;
use fastrand::Rng;
use std::collections::BTreeMap;
use zici_index::{Document, Index, IndexWriter, Mode, WriteOptions};

#[test]
fn any_history_gives_the_hits_of_a_fresh_build() {
    for (seed, shards, memory) in [(1, 1, 1 << 30), (2, 3, 1 << 30), (3, 2, 16 << 10)] {
        let (random, options) = (&mut Rng::with_seed(seed), layout(shards, 2, memory));
        let (_, dir) = build("hybrid", &[], &options);
        let mut model: BTreeMap<String, Doc> = BTreeMap::new();
        for _ in 0..25 {
            let (mut writer, committed) =
                (IndexWriter::open(&dir, &options).unwrap(), model.clone());
            for _ in 0..random.usize(..12) {
                let id = random.usize(..30);
                let (new, name) = (doc(random, id), format!("d{id}"));
                let batch = match (random.u8(..6), committed.get(&name)) {
                    (0, _) => {
                        writer.delete(&name).unwrap();
                        model.remove(&name);
                        continue;
                    }
                    (1, Some(old)) => vec![old.clone()],
                    (2, Some(old)) => vec![new, old.clone()],
                    (3, Some(old)) => vec![old.clone(), new],
                    _ => vec![new],
                };
                let documents: Vec<_> = batch.iter().map(Doc::as_document).collect();
                if random.bool() {
                    writer.add_all(&documents)
                } else {
                    documents.iter().try_for_each(|doc| writer.add(doc))
                }
                .unwrap();
                model.insert(name, batch[batch.len() - 1].clone());
            }
            let is_merged = random.u8(..5) == 0;
            if is_merged {
                writer.merge_all();
            }
            assert_eq!(writer.commit().unwrap().documents, model.len() as u64);

            let index = Index::open(&dir).unwrap();
            let (fresh, _dir) = build(
                "hybrid",
                &model.values().cloned().collect::<Vec<_>>(),
                &WriteOptions::default(),
            );
            assert_eq!(contents(&index).unwrap(), contents(&fresh).unwrap());
            for id in (0..30).map(|id| format!("d{id}")) {
                assert_eq!(
                    index
                        .document(&id)
                        .unwrap()
                        .map(|doc| doc.text.into_owned()),
                    model.get(&id).map(|doc| doc.text.clone())
                );
            }
            for mode in [Mode::Syntax, Mode::Exact, Mode::Phrase] {
                let query = text(random, 3);
                assert_eq!(ids(&index, &query, mode), ids(&fresh, &query, mode));
                if is_merged {
                    assert_eq!(
                        hits(&index, &query, &asking(mode, 0)),
                        hits(&fresh, &query, &asking(mode, 0))
                    );
                }
            }
            assert!(zici_index::check(&dir).unwrap().ok);
        }
    }
}

#[test]
fn the_summary_counts_each_kind_of_change() {
    let docs = [
        Doc::new("same", "一"),
        Doc::new("changed", "二"),
        Doc::new("gone", "三"),
        Doc::new("gone", "三三"),
    ];
    let dir = tempfile::tempdir().unwrap();
    let built = build_at(dir.path(), "hybrid", &docs, &WriteOptions::default()).unwrap();
    assert_eq!(
        (built.documents, built.added, built.replaced, built.bytes),
        (3, 3, 1, 15)
    );
    let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
    writer
        .add_all(&[
            Document::new("same", "一"),
            Document::new("changed", "四"),
            Document::new("new", "五"),
        ])
        .unwrap();
    assert_eq!(
        (
            writer.delete("gone").unwrap(),
            writer.delete("never").unwrap()
        ),
        (true, false)
    );
    let summary = writer.commit().unwrap();
    assert_eq!(
        [
            summary.documents,
            summary.added,
            summary.replaced,
            summary.unchanged,
            summary.deleted
        ],
        [3, 1, 1, 1, 1]
    );
}

#[test]
fn adding_what_is_there_writes_nothing() {
    let docs = latest(&docs(&mut Rng::with_seed(4), 50));
    let (index, dir) = build("hybrid", &docs, &WriteOptions::default());
    let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
    writer
        .add_all(&docs.iter().map(Doc::as_document).collect::<Vec<_>>())
        .unwrap();
    writer.commit().unwrap();
    assert!(index.is_current());
}

#[test]
fn a_thousand_small_adds_leave_few_files() {
    let (random, options) = (&mut Rng::with_seed(5), layout(1, 1, 1 << 30));
    let (_, dir) = build("whitespace", &[], &options);
    for id in 0..1000 {
        let mut writer = IndexWriter::open(&dir, &options).unwrap();
        writer
            .add(&Document::new(id.to_string(), text(random, 2)))
            .unwrap();
        writer.commit().unwrap();
        assert!(file_names(dir.path()).len() <= 10);
    }
    assert_eq!(Index::open(&dir).unwrap().stats().documents, 1000);
}
