//! One writer, any number of readers, and other people's files.

use crate::support::*;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use zici_index::{Document, Index, IndexError, IndexWriter, Mode, WriteOptions};

#[test]
fn a_second_writer_is_refused_until_the_first_is_gone() {
    let (_, dir) = build("hybrid", &[Doc::new("a", "猫")], &WriteOptions::default());
    let mut first = IndexWriter::open(&dir, &layout(1, 1, 1)).unwrap();
    first.add(&Document::new("b", "狗")).unwrap();
    assert!(matches!(
        IndexWriter::open(&dir, &WriteOptions::default()),
        Err(IndexError::Locked(_))
    ));
    assert!(matches!(
        build_at(dir.path(), "cjk", &[], &WriteOptions::default()),
        Err(IndexError::Locked(_))
    ));
    assert_eq!(first.commit().unwrap().documents, 2);
    assert!(IndexWriter::open(&dir, &WriteOptions::default()).is_ok());
}

#[test]
fn a_reader_keeps_its_snapshot_through_a_rebuild() {
    let (old, dir) = build("hybrid", &[Doc::new("a", "猫")], &WriteOptions::default());
    build_at(
        dir.path(),
        "cjk",
        &[Doc::new("b", "猫")],
        &WriteOptions::default(),
    )
    .unwrap();
    assert!(!old.is_current());
    assert_eq!(ids(&old, "猫", Mode::Exact), ["a"]);
    assert_eq!(ids(&Index::open(&dir).unwrap(), "猫", Mode::Exact), ["b"]);
    assert_eq!(file_names(dir.path()).len(), 4);
}

#[test]
fn opening_and_checking_during_commits_never_fails() {
    let options = layout(4, 1, 1 << 30);
    let docs = |round: usize| {
        (0..12)
            .map(|id| Doc::new(&id.to_string(), &format!("猫 {round}")))
            .collect::<Vec<_>>()
    };
    let (_, dir) = build("hybrid", &docs(0), &options);
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let built = (1..60).try_for_each(|round| {
                build_at(dir.path(), "hybrid", &docs(round), &options).map(drop)
            });
            is_done.store(true, Ordering::Relaxed);
            built.unwrap();
        });
        while !is_done.load(Ordering::Relaxed) {
            assert_eq!(
                ids(&Index::open(&dir).unwrap(), "猫", Mode::Syntax).len(),
                12
            );
            assert!(zici_index::check(&dir).unwrap().ok);
        }
    });
}

#[test]
fn a_directory_that_is_not_an_index_is_left_alone() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("thesis.txt"), "论文").unwrap();
    for path in [dir.path(), &dir.path().join("thesis.txt")] {
        assert!(matches!(
            build_at(path, "hybrid", &[], &WriteOptions::default()),
            Err(IndexError::Occupied(_))
        ));
        assert!(matches!(
            IndexWriter::open(path, &WriteOptions::default()),
            Err(IndexError::NotAnIndex(_))
        ));
        assert!(matches!(
            zici_index::check(path),
            Err(IndexError::NotAnIndex(_))
        ));
    }
    assert_eq!(file_names(dir.path()), ["thesis.txt"]);
}

#[test]
fn the_next_writer_removes_leftovers_and_nothing_else() {
    let (_, dir) = build("hybrid", &[Doc::new("a", "猫")], &WriteOptions::default());
    for name in ["notes.txt", "my.segment", "zici-notes.segment"] {
        fs::write(dir.path().join(name), "mine").unwrap();
    }
    let before = file_names(dir.path());
    fs::write(
        dir.path().join("zici-0123456789abcdef.segment"),
        "half written",
    )
    .unwrap();
    drop(IndexWriter::open(&dir, &WriteOptions::default()).unwrap());
    assert_eq!(file_names(dir.path()), before);
}

#[test]
fn an_abandoned_first_build_leaves_no_directory() {
    let parent = tempfile::tempdir().unwrap();
    let analyzer = zici_analyzers::analyzer("hybrid").unwrap();
    let mut writer =
        IndexWriter::create(parent.path().join("new"), analyzer, &layout(1, 1, 1)).unwrap();
    writer.add(&Document::new("a", "猫")).unwrap();
    drop(writer);
    assert_eq!(file_names(parent.path()), [""; 0]);
}

#[test]
fn a_cancelled_commit_leaves_the_index_as_it_was() {
    let (_, dir) = build("hybrid", &[Doc::new("a", "猫")], &WriteOptions::default());
    let before = file_names(dir.path());
    let options = layout(1, 1, 1);
    let mut writer = IndexWriter::open(&dir, &options).unwrap();
    writer.add(&Document::new("b", "猫")).unwrap();
    options.cancel.cancel();
    assert!(matches!(writer.commit(), Err(IndexError::Cancelled)));
    assert_eq!(file_names(dir.path()), before);
    assert_eq!(ids(&Index::open(&dir).unwrap(), "猫", Mode::Exact), ["a"]);
}
