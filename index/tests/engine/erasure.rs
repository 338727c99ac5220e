//! What a deleted document held is not shown, and a merge takes it off the disk.

use crate::support::*;
use std::path::Path;
use zici_index::{Document, Index, IndexWriter, SearchOptions, WriteOptions};

const SECRETS: [&str; 6] = [
    "secretid",
    "secrettitle",
    "secreturl",
    "secrettext",
    "secretrest",
    "secretpath",
];

fn update(dir: &Path, change: impl FnOnce(&mut IndexWriter)) -> Index {
    let mut writer = IndexWriter::open(dir, &WriteOptions::default()).unwrap();
    change(&mut writer);
    writer.commit().unwrap();
    Index::open(dir).unwrap()
}

/// Enough other documents that the deletion alone causes no merge.
fn with_a_deleted_secret() -> (Index, tempfile::TempDir) {
    let (_, dir) = build("hybrid", &[], &WriteOptions::default());
    update(dir.path(), |writer| {
        let [id, title, url, text, rest, path] = SECRETS;
        let secret = Document::new(id, format!("{text} 机密 公开"))
            .title(title)
            .url(url)
            .rest(rest);
        writer.add(&secret.source(path)).unwrap();
        for id in 0..50 {
            writer.add(&Document::new(id.to_string(), "公开")).unwrap();
        }
    });
    let index = update(dir.path(), |writer| {
        assert!(writer.delete(SECRETS[0]).unwrap())
    });
    assert_eq!(index.stats().deleted, 1);
    (index, dir)
}

#[test]
fn pinyin_is_not_read_as_a_word_that_only_a_deleted_document_had() {
    let (index, _dir) = with_a_deleted_secret();
    let mut options = SearchOptions::default();
    (options.explain, options.pinyin) = (true, true);
    let results = index.search("jimi gongkai", &options).unwrap();
    let explained = format!("{:?}", results.explanation);
    assert!(
        explained.contains("公开") && !explained.contains('密'),
        "{explained}"
    );
}

#[test]
fn an_explanation_cannot_tell_a_deleted_term_from_one_that_never_was() {
    let (index, _dir) = with_a_deleted_secret();
    let mut options = SearchOptions::default();
    options.explain = true;
    let explain = |query| {
        let terms = index
            .search(query, &options)
            .unwrap()
            .explanation
            .unwrap()
            .terms;
        terms
            .iter()
            .map(|term| (term.documents, term.rest_documents, term.weight))
            .collect::<Vec<_>>()
    };
    assert_eq!(explain("secrettext 机密"), explain("neverthere 从未"));
    assert_eq!(explain("secretrest"), explain("neverthere"));
    assert_eq!(explain("公")[0].0, 50);
}

/// Every file's bytes, and the contents of each Zstandard frame among them.
fn secrets_on_disk(dir: &Path) -> Vec<&'static str> {
    let mut plain = Vec::new();
    for name in file_names(dir) {
        let bytes = std::fs::read(dir.join(name)).unwrap();
        for start in memchr::memmem::find_iter(&bytes, &[0x28, 0xb5, 0x2f, 0xfd]) {
            let mut frame = zstd::Decoder::new(&bytes[start..]).unwrap().single_frame();
            let _ = std::io::copy(&mut frame, &mut plain);
        }
        plain.extend(bytes);
    }
    // Chinese is stored in the short codes of `docs/format.md`.
    let spellings = SECRETS
        .map(|secret| (secret, secret.as_bytes()))
        .into_iter();
    let spellings = spellings.chain([("机密", &b" \xe0\x34\xe2\x91 "[..])]);
    let there = spellings.filter(|(_, bytes)| memchr::memmem::find(&plain, bytes).is_some());
    there.map(|(secret, _)| secret).collect()
}

#[test]
fn a_merge_erases_a_deleted_document_from_the_disk() {
    let (_, dir) = with_a_deleted_secret();
    assert_eq!(secrets_on_disk(dir.path()).len(), SECRETS.len() + 1);
    update(dir.path(), IndexWriter::merge_all);
    assert_eq!(secrets_on_disk(dir.path()), [""; 0]);
}
