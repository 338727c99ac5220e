//! A file of queries: one a line, or BEIR's `queries.jsonl`.

use std::path::{Path, PathBuf};
use zici_corpora::{Corpus, Format, Item, ReadError, ReadOptions, Skip};

/// A query, and the name that a TREC run knows it by.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedQuery {
    /// Its BEIR id, or else its line number.
    pub id: String,
    /// The query.
    pub text: String,
}

/// The queries of one file, without its blank lines.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct QueryFile {
    /// In the file's order.
    pub queries: Vec<NamedQuery>,
    /// Whether the file is JSON Lines, whose queries are plain words with no syntax.
    pub is_beir: bool,
}

impl QueryFile {
    /// Reads a file in any encoding. A bad record is an error: a run with a query missing would
    /// be scored as if it had found nothing.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, QueryFileError> {
        let path = path.as_ref();
        let text = zici_corpora::read_text(path)?.text.to_string();
        let is_record = |line: &str| {
            line.trim_start()
                .strip_prefix('{')
                .is_some_and(|rest| rest.trim_start().starts_with('"'))
        };
        let is_beir = text
            .lines()
            .find(|line| !line.trim().is_empty())
            .is_some_and(is_record);
        let queries = if is_beir {
            records(path, text)?
        } else {
            lines(&text)
        };
        if queries.is_empty() {
            return Err(QueryFileError::Empty(path.to_owned()));
        }
        Ok(Self { queries, is_beir })
    }
}

/// Why a file of queries cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QueryFileError {
    /// The file cannot be read as text.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A line of JSON Lines is not a query.
    #[error(transparent)]
    BadRecord(Skip),
    /// There is no query.
    #[error("{} has no queries; write one a line", .0.display())]
    Empty(PathBuf),
}

fn lines(text: &str) -> Vec<NamedQuery> {
    let lines = text
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::trim);
    let query = |(number, line): (u64, &str)| NamedQuery {
        id: number.to_string(),
        text: line.into(),
    };
    (1..)
        .zip(lines)
        .filter(|(_, line)| !line.is_empty())
        .map(query)
        .collect()
}

fn records(path: &Path, text: String) -> Result<Vec<NamedQuery>, QueryFileError> {
    let mut options = ReadOptions::default();
    options.format = Some(Format::Json);
    let (mut queries, mut bad) = (Vec::new(), None);
    for batch in Corpus::from_reader(
        std::io::Cursor::new(text),
        &path.display().to_string(),
        "",
        1,
        &options,
    )? {
        batch.read(&mut |item| match item {
            Item::Document(record) => queries.push(NamedQuery {
                id: record.id.into(),
                text: record.text.into(),
            }),
            Item::Skipped(skip) if skip.is_error() && bad.is_none() => bad = Some(skip),
            _ => {}
        });
    }
    bad.map_or(Ok(queries), |skip| Err(QueryFileError::BadRecord(skip)))
}
