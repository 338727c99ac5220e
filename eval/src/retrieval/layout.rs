//! Which files of a folder hold what, in BEIR's layout and in MTEB's.

use std::path::{Path, PathBuf};

use crate::error::{EvalError, Result};

const LAYOUT: &str = "a BEIR folder holds corpus.jsonl, queries.jsonl and qrels/test.tsv";
const CONVERT: &str = "convert its Parquet files to JSON Lines, as with pandas: \
    read_parquet(f).to_json(name + '.jsonl', orient='records', lines=True)";

pub(crate) fn is_beir(folder: &Path) -> bool {
    ["corpus", "queries"]
        .iter()
        .all(|part| records(folder, part).is_ok())
}

/// The files of the `corpus` or the `queries`: `PART.jsonl`, or shards in `PART/` or `data/`.
pub(crate) fn records(folder: &Path, part: &str) -> Result<Vec<PathBuf>> {
    let named = |folder: &Path| listed(folder, &["jsonl"], |stem| stem == part);
    let places = [
        named(folder).into_iter().take(1).collect(),
        listed(&folder.join(part), &["jsonl"], |_| true),
        named(&folder.join("data")),
    ];
    let files = places.into_iter().find(|files| !files.is_empty());
    files.ok_or_else(|| lacks(folder, &format!("{part}.jsonl"), None))
}

/// The judgments of a split; with none, those of `test` or else the folder's only ones.
pub(crate) fn qrels(folder: &Path, split: Option<&str>) -> Result<PathBuf> {
    const FORMS: &[&str] = &["tsv", "jsonl", "txt"];
    let is_split = |stem: &str| !["corpus", "queries"].contains(&stem);
    let splits = ["qrels", "data"].map(|name| listed(&folder.join(name), FORMS, is_split));
    let (splits, name) = (splits.concat(), split.unwrap_or("test"));
    let unsplit = listed(folder, FORMS, |stem| split.is_none() && stem == "qrels");
    let mut files = splits
        .iter()
        .filter(|file| stem(file) == name)
        .chain(&unsplit);
    files.next().cloned().ok_or_else(|| {
        let names: Vec<&str> = splits.iter().map(|file| stem(file)).collect();
        let choice =
            (!names.is_empty()).then(|| format!("choose with --split: {}", names.join(", ")));
        lacks(folder, &format!("qrels/{name}.tsv"), choice)
    })
}

/// `test` for `test.tsv.gz`, and for the shard `test-00000-of-00002.jsonl`.
fn stem(file: &Path) -> &str {
    let name = file
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default();
    let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.split_once("-000").map_or(stem, |(stem, _)| stem)
}

/// In the order of `extensions`, and then of names. A file may be compressed.
fn listed(folder: &Path, extensions: &[&str], is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let ranked = entries.filter_map(|entry| {
        let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
        let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
        let (_, extension) = name.rsplit_once('.').filter(|_| is_wanted(stem(&path)))?;
        Some((
            extensions.iter().position(|&known| known == extension)?,
            path,
        ))
    });
    let mut files: Vec<_> = ranked.collect();
    files.sort();
    files.into_iter().map(|(_, path)| path).collect()
}

fn lacks(folder: &Path, file: &str, remedy: Option<String>) -> EvalError {
    let is_parquet = ["", "corpus", "qrels", "data"]
        .iter()
        .any(|name| !listed(&folder.join(name), &["parquet"], |_| true).is_empty());
    let remedy = remedy.unwrap_or(if is_parquet { CONVERT } else { LAYOUT }.to_owned());
    EvalError::Input(format!("{} has no {file}; {remedy}", folder.display()))
}
