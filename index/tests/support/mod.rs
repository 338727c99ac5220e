//! Seeded documents, and indexes of them.
#![allow(dead_code, reason = "each test binary uses its own part")]

use fastrand::Rng;
use std::collections::BTreeMap;
use std::path::Path;
use tempfile::TempDir;
use zici_index::{
    Document, Index, IndexError, IndexWriter, Mode, SearchOptions, Summary, WriteOptions,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Doc {
    pub id: String,
    pub title: String,
    pub text: String,
    pub rest: String,
}

impl Doc {
    pub fn new(id: &str, text: &str) -> Self {
        Self {
            id: id.into(),
            title: String::new(),
            text: text.into(),
            rest: String::new(),
        }
    }

    pub fn as_document(&self) -> Document<'_> {
        Document::new(&self.id, &self.text)
            .title(&self.title)
            .rest(&self.rest)
    }
}

/// Commonest first. Few enough that phrases recur, with something for every fold.
const PIECES: &[&str] = &[
    "的",
    "中",
    "国",
    "人",
    "，",
    "大",
    "学",
    "生",
    " ",
    "北",
    "京",
    "城",
    "。",
    "國",
    "學",
    "发",
    "髮",
    "猫",
    "𠮷",
    "の",
    "한",
    "\n",
    "a",
    "T",
    "Rust",
    "ＧＰＵ",
    "KX4800B",
    "48",
    "C++",
    "e-mail",
    "3.14",
    "\t",
    "\n\n",
    "\u{200b}",
    "㎏",
    "😀",
    "什么",
];

pub fn text(random: &mut Rng, pieces: usize) -> String {
    (0..pieces)
        .map(|_| PIECES[(random.f32().powi(3) * PIECES.len() as f32) as usize])
        .collect()
}

pub fn doc(random: &mut Rng, id: usize) -> Doc {
    let title_pieces = if random.bool() { random.usize(..6) } else { 0 };
    let pieces = if random.u8(..40) == 0 {
        random.usize(..900)
    } else {
        random.usize(..25)
    };
    Doc {
        id: format!("d{id}"),
        title: text(random, title_pieces),
        text: text(random, pieces),
        rest: String::new(),
    }
}

/// Gives about half of the documents a rest.
pub fn add_rests(random: &mut Rng, docs: &mut [Doc]) {
    for doc in docs {
        let pieces = if random.bool() { random.usize(..20) } else { 0 };
        doc.rest = text(random, pieces);
    }
}

/// Some ids come twice.
pub fn docs(random: &mut Rng, count: usize) -> Vec<Doc> {
    (0..count)
        .map(|_| {
            let id = random.usize(..8 * count);
            doc(random, id)
        })
        .collect()
}

/// The last document of each id.
pub fn latest(docs: &[Doc]) -> Vec<Doc> {
    docs.iter()
        .map(|doc| (&doc.id, doc.clone()))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

/// Up to `most` characters of some document.
pub fn substring(random: &mut Rng, docs: &[Doc], most: usize) -> String {
    loop {
        let characters: Vec<char> = docs[random.usize(..docs.len())].text.chars().collect();
        let found: String = characters
            .iter()
            .skip(random.usize(..=characters.len()))
            .take(random.usize(1..=most))
            .collect();
        if !found.trim().is_empty() {
            return found;
        }
    }
}

pub fn layout(shards: u32, threads: usize, memory: usize) -> WriteOptions {
    let mut options = WriteOptions::default();
    (options.shards, options.threads, options.memory) = (shards, threads, memory);
    options
}

pub fn build_at(
    dir: &Path,
    analyzer: &str,
    docs: &[Doc],
    options: &WriteOptions,
) -> Result<Summary, IndexError> {
    let mut writer = IndexWriter::create(dir, zici_analyzers::analyzer(analyzer)?, options)?;
    writer.add_batches(docs.chunks(20), |batch, intake| {
        batch
            .iter()
            .try_for_each(|doc| intake.add(&doc.as_document()))
    })?;
    writer.commit()
}

pub fn build(analyzer: &str, docs: &[Doc], options: &WriteOptions) -> (Index, TempDir) {
    let dir = TempDir::new().unwrap();
    build_at(dir.path(), analyzer, docs, options).unwrap();
    (Index::open(&dir).unwrap(), dir)
}

/// An index of the texts, whose ids count from 0.
pub fn small(analyzer: &str, texts: &[&str]) -> (Index, TempDir) {
    let numbered = |(id, text): (u32, &&str)| Doc::new(&id.to_string(), text);
    let docs: Vec<Doc> = (0..).zip(texts).map(numbered).collect();
    build(analyzer, &docs, &WriteOptions::default())
}

pub fn asking(mode: Mode, limit: usize) -> SearchOptions {
    let mut options = SearchOptions::default();
    (options.mode, options.limit, options.snippets) = (mode, limit, false);
    options
}

pub fn hits(index: &Index, query: &str, options: &SearchOptions) -> Vec<(String, f32)> {
    index
        .search(query, options)
        .unwrap()
        .hits
        .into_iter()
        .map(|hit| (hit.id, hit.score))
        .collect()
}

/// A hit's score without what a known item gains.
pub fn sum_of_terms(hit: &zici_index::Hit) -> f32 {
    let parts = hit.explanation.iter().flatten();
    parts
        .filter(|part| part.note.is_none())
        .fold(0.0, |sum, part| sum + part.score)
}

/// Every hit's id, sorted.
pub fn ids(index: &Index, query: &str, mode: Mode) -> Vec<String> {
    let mut ids: Vec<String> = hits(index, query, &asking(mode, 0))
        .into_iter()
        .map(|hit| hit.0)
        .collect();
    ids.sort();
    ids
}

/// Everything that is stored, by id.
pub fn stored(index: &Index) -> Vec<Document<'static>> {
    let mut documents = Vec::new();
    for batch in index.stored_batches().unwrap() {
        let keep = |document: &Document<'_>| {
            documents.push(document.clone().into_owned());
            Ok::<_, IndexError>(())
        };
        batch.read(keep).unwrap();
    }
    documents.sort_by(|a, b| a.id.cmp(&b.id));
    documents
}

/// Every term with its postings.
pub fn contents(index: &Index) -> Result<Vec<String>, IndexError> {
    let mut lines = Vec::new();
    index.for_each_term(|term, postings| {
        lines.push(format!("{term} {postings:?}"));
        std::ops::ControlFlow::Continue(())
    })?;
    Ok(lines)
}

pub fn file_names(dir: &Path) -> Vec<String> {
    let mut names: Vec<String> = dir
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

pub fn copy_index(from: &Path) -> TempDir {
    let copy = TempDir::new().unwrap();
    for name in file_names(from) {
        std::fs::copy(from.join(&name), copy.path().join(&name)).unwrap();
    }
    copy
}
