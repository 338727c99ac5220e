//! An index is the same on every processor. `tests/platforms` runs this on each in turn.

use crate::forge::{is_sound, read_everything, with_every_part};
use crate::support::*;
use fastrand::Rng;
use std::fs;
use std::path::{Path, PathBuf};
use zici_analyzers::{AnalyzerConfig, NAMES};
use zici_index::{Index, IndexWriter, Mode, WriteOptions};

/// Enough for lists of every layout.
const DOCUMENTS: usize = 3000;

fn write(dir: &Path, name: &str, has_words: bool) {
    let mut config = AnalyzerConfig::named(name).unwrap();
    if has_words {
        config
            .add_dictionary("的中\n国人大 50\n北京 0\n𠮷の")
            .unwrap();
    }
    let (random, mut options) = (&mut Rng::with_seed(1), WriteOptions::default());
    options.threads = 1;
    let mut writer = IndexWriter::create(dir, config.build().unwrap(), &options).unwrap();
    for id in 0..DOCUMENTS {
        writer.add(&doc(random, id).as_document()).unwrap();
    }
    writer.add(&with_every_part("d1")).unwrap();
    writer.commit().unwrap();
}

/// Hits with their scores and snippets.
fn answers(dir: &Path) -> String {
    let (index, random) = (Index::open(dir).unwrap(), &mut Rng::with_seed(2));
    let mut answers = format!("{:?}", read_everything(dir));
    for mode in [Mode::Syntax, Mode::Phrase, Mode::Exact].repeat(20) {
        let mut options = asking(mode, 10);
        options.snippets = true;
        let results = index.search(&text(random, 4), &options);
        answers += &format!("\n{:?}", results.map(|results| results.hits));
    }
    answers
}

/// The contents of the files, but for the manifest, which holds their random names.
fn contents(dir: &Path) -> Vec<Vec<u8>> {
    let mut names = file_names(dir);
    names.retain(|name| name.starts_with("zici-"));
    let mut contents = Vec::from_iter(names.iter().map(|name| fs::read(dir.join(name)).unwrap()));
    contents.sort();
    contents
}

#[test]
#[ignore = "needs a folder that another processor shares, in ZICI_EXCHANGE"]
fn every_processor_writes_the_same_bytes_and_reads_the_same_answers() {
    let shared = PathBuf::from(std::env::var_os("ZICI_EXCHANGE").unwrap());
    let plain = NAMES.iter().filter(|&&name| name != "maxmatch");
    let listed = ["hybrid", "jieba", "maxmatch", "words"].map(|name| (name, true));
    for (name, has_words) in plain.map(|&name| (name, false)).chain(listed) {
        let folder = shared.join(format!("{name}-{has_words}"));
        let own = folder.join(std::env::consts::ARCH);
        write(&own, name, has_words);
        fs::write(own.join("answers"), answers(&own)).unwrap();
        for writer in file_names(&folder) {
            let dir = folder.join(&writer);
            let theirs = fs::read_to_string(dir.join("answers")).unwrap();
            assert!(is_sound(&dir) && theirs.contains("score"));
            for (ours, theirs) in answers(&dir).lines().zip(theirs.lines()) {
                assert_eq!(ours, theirs, "{dir:?}");
            }
            assert!(contents(&dir) == contents(&own), "{dir:?}");
            println!("{name}: the index of {writer} is read alike");
        }
    }
}
