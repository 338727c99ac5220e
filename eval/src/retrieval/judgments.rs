//! Reads relevance judgments: BEIR's `qrels` tables and TREC's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::error::{EvalError, Result, excerpt};

const LAYOUT: &str = "write query-id, corpus-id and score, separated by tabs";

/// Which documents are relevant to each query, and how much.
#[derive(Clone, Debug)]
pub struct Judgments {
    /// Only grades above 0, and only queries that have one.
    pub(super) grades: BTreeMap<String, HashMap<String, u32>>,
}

impl Judgments {
    /// Takes `(query id, document id, grade)`. A grade of 0 or less means not relevant, and of two
    /// for one pair the later wins.
    pub fn new(judgments: impl IntoIterator<Item = (String, String, i32)>) -> Result<Self> {
        let mut grades: BTreeMap<String, HashMap<String, u32>> = BTreeMap::new();
        for (query, document, grade) in judgments {
            let of_query = grades.entry(query).or_default();
            match u32::try_from(grade) {
                Ok(grade @ 1..) => of_query.insert(document, grade),
                _ => of_query.remove(&document),
            };
        }
        grades.retain(|_, relevant| !relevant.is_empty());
        if grades.is_empty() {
            return Err(EvalError::Input(
                "no query has a relevant document; the judgments need a score above 0".into(),
            ));
        }
        Ok(Self { grades })
    }

    /// Reads a judgments file, or a BEIR folder's `qrels/SPLIT.tsv`. With no `split` that is
    /// `qrels/test.tsv` or else `qrels.tsv`.
    pub fn read(path: impl AsRef<Path>, split: Option<&str>) -> Result<Self> {
        let path = path.as_ref();
        let file = if path.is_dir() {
            find(path, split)?
        } else {
            path.to_owned()
        };
        let (name, text) = crate::lines::read(&file)?;
        Self::new(parse(&name, &text)?)
    }
}

fn find(folder: &Path, split: Option<&str>) -> Result<PathBuf> {
    let names = match split {
        Some(split) => vec![format!("qrels/{split}.tsv")],
        None => vec!["qrels/test.tsv".to_owned(), "qrels.tsv".to_owned()],
    };
    names
        .iter()
        .map(|name| folder.join(name))
        .find(|file| file.is_file())
        .ok_or_else(|| {
            let files = folder
                .join("qrels")
                .read_dir()
                .into_iter()
                .flatten()
                .flatten();
            let mut splits: Vec<String> = files
                .filter_map(|file| {
                    Some(file.file_name().to_str()?.strip_suffix(".tsv")?.to_owned())
                })
                .collect();
            splits.sort();
            let remedy = if splits.is_empty() {
                "a BEIR folder holds corpus.jsonl, queries.jsonl and qrels/test.tsv".to_owned()
            } else {
                format!("choose with --split: {}", splits.join(", "))
            };
            EvalError::Input(format!(
                "{} has no {}; {remedy}",
                folder.display(),
                names.join(" or ")
            ))
        })
}

fn parse(file: &str, text: &str) -> Result<Vec<(String, String, i32)>> {
    let mut judgments = Vec::new();
    let mut header: Option<[usize; 3]> = None;
    let mut is_first = true;
    let lines = || crate::lines::numbered(text).filter(|(_, line)| !line.starts_with('#'));
    // Whatever stands above a header that names its columns is a title.
    let is_header = |fields: &[&str]| has_no_digits(fields) && named_columns(fields).is_some();
    let title_rows = lines()
        .take(10)
        .position(|(_, line)| is_header(&fields(line)));
    for (number, line) in lines().skip(title_rows.unwrap_or(0)) {
        let fields = fields(line);
        if fields.is_empty() {
            continue;
        }
        let wrong = |problem: &str| {
            EvalError::line(
                file,
                number,
                format!("{problem} in {}; {LAYOUT}", excerpt(line)),
            )
        };
        if std::mem::take(&mut is_first) && fields.len() >= 3 && has_no_digits(&fields) {
            header = named_columns(&fields);
            continue;
        }
        let columns = match (header, fields.len()) {
            (Some(columns), count) if columns.iter().all(|&column| column < count) => columns,
            (None, 3) => [0, 1, 2],
            // TREC has an unused second column.
            (None, 4) if matches!(fields[1], "0" | "Q0") || fields[1].parse::<f32>().is_ok() => {
                [0, 2, 3]
            }
            _ => return Err(wrong("the wrong number of fields")),
        };
        let [query, document, grade] = columns.map(|column| fields[column]);
        if query.is_empty() || document.is_empty() {
            return Err(wrong("an empty id"));
        }
        let grade = grade
            .parse::<f64>()
            .ok()
            .filter(|grade| grade.fract() == 0.0);
        let grade = grade.ok_or_else(|| wrong("the score is not a whole number"))?;
        judgments.push((query.to_owned(), document.to_owned(), grade as i32));
    }
    Ok(judgments)
}

/// Splits at tabs, which lets ids hold spaces; failing that at spaces, or as a spreadsheet saves.
fn fields(line: &str) -> Vec<&str> {
    let split = |separator| {
        line.split(separator)
            .map(|field: &str| field.trim().trim_matches('"'))
            .collect::<Vec<_>>()
    };
    let by_spaces = line
        .split_whitespace()
        .map(|field| field.trim_matches('"'))
        .collect::<Vec<_>>();
    let spaces_fit = !by_spaces.iter().any(|field| field.ends_with([',', ';']));
    let mut ways = [
        split('\t'),
        if spaces_fit { by_spaces } else { Vec::new() },
        split(','),
        split(';'),
    ]
    .into_iter();
    let mut fields = ways
        .find(|fields| fields.len() >= 3)
        .unwrap_or_else(|| split('\t'));
    while fields.last().is_some_and(|field| field.is_empty()) {
        fields.pop();
    }
    fields
}

fn has_no_digits(fields: &[&str]) -> bool {
    !fields
        .iter()
        .any(|field| field.contains(|c: char| c.is_ascii_digit()))
}

/// The query, document and grade columns, if the header names all three.
fn named_columns(header: &[&str]) -> Option<[usize; 3]> {
    let column = |starts: &[&str]| {
        header.iter().position(|name| {
            starts
                .iter()
                .any(|start| name.to_lowercase().starts_with(start))
        })
    };
    Some([
        column(&["query", "qid", "topic"])?,
        column(&["corpus", "doc", "pid", "passage"])?,
        column(&["score", "rel", "label", "grade"])?,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_gives_the_same_judgment() {
        for text in [
            "query-id\tcorpus-id\tscore\r\nq1\td1\t2\r\n\t\t\r\n",
            "q1\td1\t2.0",
            "q1 0 d1 2",
            "Judged in 2024\n\nqid\tdocid\trel\nq1\td1\t2",
            "q1\tQ0\td1\t2",
            "Score,Corpus-ID,Query-ID\n2,\"d1\",q1\n,,",
            "查询;文档;分数\nq1; d1; 2",
        ] {
            assert_eq!(
                parse("qrels", text).unwrap(),
                [("q1".into(), "d1".into(), 2)],
                "{text}"
            );
        }
    }

    #[test]
    fn a_bad_row_is_named() {
        for row in [
            "q2\td2",
            "q2\td2\thigh",
            "q2\td2\t0.5",
            "q2\t\t1",
            "q2 Q0 d2 1 9.5 run",
        ] {
            let error = parse("qrels", &format!("q1\td1\t1\n{row}"))
                .unwrap_err()
                .to_string();
            assert!(error.starts_with("qrels:2: "), "{error}");
        }
    }
}
