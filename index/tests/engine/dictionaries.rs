//! A user dictionary is stored compiled, and built only when there is text to cut.

use crate::forge::{edit_manifest, is_sound, read_everything};
use crate::support::*;
use fastrand::Rng;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempDir;
use zici_analyzers::{Analyzer, AnalyzerConfig, Segmenter};
use zici_index::{Document, Index, IndexWriter, Overview, WriteOptions, check};

const TOKENIZERS: [&str; 5] = ["hybrid", "jieba", "jieba-search", "maxmatch", "words"];
const WORDS: &str = "的中 nz\n国人大 50\n中国 0\n北京 0\n學生城 7 n\n𠮷の\n猫，猫\nrust的 2000";

fn with_words(name: &str) -> Arc<dyn Analyzer> {
    let mut config = AnalyzerConfig::named(name).unwrap();
    config.add_dictionary(WORDS).unwrap().build().unwrap()
}

fn create(dir: &Path, analyzer: Arc<dyn Analyzer>) {
    let random = &mut Rng::with_seed(1);
    let mut writer = IndexWriter::create(dir, analyzer, &WriteOptions::default()).unwrap();
    (0..20).for_each(|id| writer.add(&doc(random, id).as_document()).unwrap());
    writer.commit().unwrap();
}

fn sample(name: &str) -> TempDir {
    let dir = TempDir::new().unwrap();
    create(dir.path(), with_words(name));
    dir
}

fn add(dir: &Path) -> Result<(), zici_index::IndexError> {
    let mut writer = IndexWriter::open(dir, &WriteOptions::default())?;
    writer.add(&Document::new("new", "国人大"))?;
    writer.commit().map(drop)
}

fn file(dir: &Path, extension: &str) -> Option<PathBuf> {
    let mut names = file_names(dir).into_iter();
    Some(dir.join(names.find(|name| name.ends_with(extension))?))
}

/// Changes one of the manifest's files, and its checksum to match.
fn forge(dir: &Path, kind: &str, edit: impl FnOnce(&mut Vec<u8>)) {
    edit_manifest(dir, |manifest| {
        let entry = &mut manifest[kind];
        let path = dir.join(entry["name"].as_str().unwrap());
        let mut bytes = fs::read(&path).unwrap();
        edit(&mut bytes);
        (entry["bytes"], entry["checksum"]) = (bytes.len().into(), crc32fast::hash(&bytes).into());
        replace(&path, &bytes);
    });
}

fn replace(path: &Path, bytes: &[u8]) {
    fs::remove_file(path).unwrap();
    fs::write(path, bytes).unwrap();
}

fn cut_samples(analyzer: &dyn Analyzer) -> String {
    let random = &mut Rng::with_seed(2);
    let texts = (0..40).map(|_| text(random, 40)).chain([WORDS.to_owned()]);
    format!("{:?}", Vec::from_iter(texts.map(|it| analyzer.tokens(&it))))
}

#[test]
fn a_compiled_dictionary_gives_the_tokens_and_the_definition_that_it_was_made_from() {
    for name in TOKENIZERS {
        let (dir, given) = (sample(name), with_words(name));
        assert!(file(dir.path(), ".compiled").is_some() && is_sound(dir.path()));
        let stored = Index::open(&dir).unwrap().analyzer().clone();
        let bare = zici_analyzers::analyzer(name).unwrap();
        assert_eq!(cut_samples(&*stored), cut_samples(&*given), "{name}");
        assert_ne!(cut_samples(&*stored), cut_samples(&*bare), "{name}");
        assert!(Index::open_with(&dir, given.clone()).is_ok());
        assert!(Index::open_with(&dir, bare.clone()).is_err());

        // The entries outlive their file, and pass on to another index.
        create(dir.path(), bare);
        assert!(file(dir.path(), ".compiled").is_none());
        assert_eq!(stored.config(), given.config());
        create(dir.path(), stored);
        let passed_on = Index::open(&dir).unwrap().analyzer().clone();
        assert_eq!(cut_samples(&*passed_on), cut_samples(&*given), "{name}");
    }
}

#[test]
fn a_flipped_bit_in_either_file_is_reported_and_never_misread() {
    let dir = sample("jieba");
    let read = || {
        let index = Index::open(&dir).map_err(|error| error.to_string())?;
        let tokens = cut_samples(&**index.analyzer());
        let segmenter = Segmenter::new(index.analyzer().config().unwrap());
        segmenter.map(|_| tokens).map_err(|error| error.to_string())
    };
    read().unwrap();
    for extension in [".compiled", ".analyzer"] {
        let path = file(dir.path(), extension).unwrap();
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut bytes = whole.clone();
            bytes[at] ^= 1 << (at % 8);
            replace(&path, &bytes);
            assert!(read().unwrap_err().contains(extension));
            let damaged = check(&dir).unwrap().damaged;
            assert!(matches!(&damaged[..], [only] if only.file.ends_with(extension)));
        }
        replace(&path, &whole);
    }
}

#[test]
fn wrong_tries_under_a_right_checksum_never_panic() {
    let (random, mut opened) = (&mut Rng::with_seed(3), 0);
    for name in TOKENIZERS {
        let original = sample(name);
        for _ in 0..100 {
            let dir = copy_index(original.path());
            forge(dir.path(), "compiled", |bytes| {
                let tries = bytes.iter().position(|&byte| byte == b'\n').unwrap();
                for _ in 0..random.usize(1..3) {
                    let at = random.usize(tries..bytes.len());
                    bytes[at] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
                }
            });
            let index = Index::open(&dir);
            assert_eq!(index.is_ok(), is_sound(dir.path()));
            if let Ok(index) = index {
                opened += 1;
                index.analyzer().tokens(WORDS);
                read_everything(dir.path());
            }
        }
    }
    assert!(opened > 100);
}

#[test]
fn a_record_with_no_compiled_form_gains_one_when_documents_are_added() {
    let dir = sample("jieba");
    fs::remove_file(file(dir.path(), ".compiled").unwrap()).unwrap();
    edit_manifest(dir.path(), |manifest| manifest["compiled"] = Value::Null);
    let tokens = || cut_samples(&**Index::open(&dir).unwrap().analyzer());
    let before = tokens();
    add(dir.path()).unwrap();
    assert!(file(dir.path(), ".compiled").is_some());
    assert_eq!(tokens(), before);
}

#[test]
fn counting_and_deleting_build_no_analyzer() {
    let dir = TempDir::new().unwrap();
    create(dir.path(), zici_analyzers::analyzer("jieba").unwrap());
    forge(dir.path(), "analyzer", |bytes| {
        let mut record: Value = serde_json::from_slice(bytes).unwrap();
        record["built_in"]["keep"] = vec!["(cannot be built"].into();
        *bytes = record.to_string().into();
    });
    assert!(Index::open(&dir).is_err() && add(dir.path()).is_err());
    let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
    assert!(writer.delete("d1").unwrap());
    writer.commit().unwrap();
    let stats = Overview::read(&dir).unwrap().stats;
    assert_eq!((stats.documents, &*stats.analyzer), (19, "jieba"));
}

#[test]
fn reopening_keeps_an_analyzer_until_it_changes() {
    let dir = sample("jieba");
    let first = Index::open(&dir).unwrap();
    add(dir.path()).unwrap();
    let second = first.reopen().unwrap();
    assert!(second.contains("new").unwrap() && Arc::ptr_eq(first.analyzer(), second.analyzer()));
    create(dir.path(), with_words("jieba"));
    let rebuilt = second.reopen().unwrap();
    assert!(!rebuilt.contains("new").unwrap() && Arc::ptr_eq(first.analyzer(), rebuilt.analyzer()));
    create(dir.path(), with_words("hybrid"));
    assert_eq!(rebuilt.reopen().unwrap().analyzer().name(), "hybrid");
}
