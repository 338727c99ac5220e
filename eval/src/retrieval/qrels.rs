//! Reads relevance judgments: graded sheets, and the files of BEIR, MTEB and TREC.

use std::path::Path;

use serde_json::{Map, Value};

use super::Judgment;
use super::sheet::{Columns, Sheet};
use crate::error::{EvalError, Result, excerpt};
use crate::lines;

const LAYOUT: &str = "write query-id, corpus-id and score, separated by tabs";

pub(crate) fn read_qrels(path: &Path) -> Result<Vec<Judgment>> {
    refuse_workbook(path)?;
    let (name, text) = lines::read(path)?;
    parse(&name, &text)
}

pub(crate) fn refuse_workbook(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ["xlsx", "xlsm", "xlsb", "xls", "ods"]
        .iter()
        .any(|known| extension == *known)
    {
        let remedy = "a sheet of grades is a CSV file, which Excel writes with File, Save As";
        return Err(EvalError::Input(format!(
            "{} names a workbook; {remedy}",
            path.display()
        )));
    }
    Ok(())
}

fn parse(file: &str, text: &str) -> Result<Vec<Judgment>> {
    if text.trim_start().starts_with('{') {
        return parse_json(file, text);
    }
    match Sheet::parse(file, text) {
        Some(sheet) => sheet.judgments(),
        None => parse_by_position(file, text),
    }
}

fn parse_json(file: &str, text: &str) -> Result<Vec<Judgment>> {
    let judgment = |line: &str| {
        let record: Map<String, Value> = serde_json::from_str(line).ok()?;
        let columns = Columns::named(&record.keys().cloned().collect::<Vec<_>>())?;
        let field = |place: usize| match record.values().nth(place)? {
            Value::String(text) => Some(text.clone()),
            value => value.as_number().map(ToString::to_string),
        };
        let grade = columns
            .grade
            .map_or(Some(1), |place| parse_grade(&field(place)?))?;
        Some(Judgment::new(
            &field(columns.query_id)?,
            &field(columns.document)?,
            grade,
        ))
    };
    let form = r#"write each line like {"query-id": "1", "corpus-id": "a", "score": 1}"#;
    let judgments = lines::numbered(text).map(|(number, line)| {
        let problem = || format!("{} is not a judgment; {form}", excerpt(line));
        judgment(line).ok_or_else(|| EvalError::line(file, number, problem()))
    });
    judgments.collect()
}

/// Query, document and grade; TREC's four columns; or two, which list the relevant documents.
fn parse_by_position(file: &str, text: &str) -> Result<Vec<Judgment>> {
    let lines = lines::numbered(text).filter(|(_, line)| !line.starts_with('#'));
    let rows = lines.map(|(number, line)| (number, line, fields(line)));
    let mut rows = rows.filter(|(.., fields)| !fields.is_empty()).peekable();
    // A header in words that are not known.
    rows.next_if(|(.., fields)| fields.len() >= 3 && !fields.concat().contains(char::is_numeric));
    let is_list = rows.peek().is_some_and(|(.., fields)| fields.len() == 2);
    let judgments = rows.map(|(number, line, fields)| {
        let wrong = |problem: &str| {
            EvalError::line(
                file,
                number,
                format!("{problem} in {}; {LAYOUT}", excerpt(line)),
            )
        };
        let (query, document, grade) = match fields[..] {
            [query, document] if is_list => (query, document, "1"),
            [query, document, grade] if !is_list => (query, document, grade),
            [query, unused, document, grade] if unused == "Q0" || unused.parse::<f32>().is_ok() => {
                (query, document, grade)
            }
            _ => return Err(wrong("the wrong number of fields")),
        };
        if query.is_empty() || document.is_empty() {
            return Err(wrong("an empty id"));
        }
        let grade = parse_grade(grade).ok_or_else(|| wrong("the score is not a whole number"))?;
        Ok(Judgment::new(query, document, grade))
    });
    judgments.collect()
}

/// `2`, `2.0`, or `２` as a Chinese keyboard types it.
pub(super) fn parse_grade(text: &str) -> Option<i32> {
    let mut folded = String::new();
    zici_analyzers::Folds::default().fold(text, &mut folded);
    let grade = folded.replace(',', ".").parse::<f64>().ok()?;
    (grade.fract() == 0.0).then_some(grade as i32)
}

/// Splits at tabs, which lets ids hold spaces; failing that at spaces, or as a spreadsheet saves.
fn fields(line: &str) -> Vec<&str> {
    let by_spaces: Vec<&str> = line.split_whitespace().collect();
    let spaces_fit = !by_spaces.iter().any(|field| field.ends_with([',', ';']));
    let ways = [
        line.split('\t').collect(),
        if spaces_fit { by_spaces } else { Vec::new() },
        line.split(',').collect(),
        line.split(';').collect(),
    ];
    let way = |least| ways.iter().find(|fields| fields.len() >= least);
    // With tabs, whatever else a line holds belongs to its ids.
    let fields = way(if line.contains('\t') { 2 } else { 3 })
        .or(way(2))
        .unwrap_or(&ways[0]);
    let mut fields: Vec<&str> = fields
        .iter()
        .map(|field| field.trim().trim_matches('"'))
        .collect();
    while fields.last().is_some_and(|field| field.is_empty()) {
        fields.pop();
    }
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_gives_the_same_judgment() {
        for text in [
            "query-id\tcorpus-id\tscore\r\nq1\td1\t1\r\n\t\t\r\n",
            "q1\td1\t1.0",
            "q1 0 d1 1",
            "Judged in 2024\n\nqid\tdocid\trel\nq1\td1\t1",
            "docid qid  rel\nd1 q1  1",
            "q1\tQ0\td1\t1",
            "Score,Corpus-ID,Query-ID\n1,\"d1\",q1\n,,",
            "查询;文档;分数\nq1; d1; １",
            "q1\td1",
            "q1,d1",
            "qid\tpid\nq1\td1",
            r#"{"query-id": "q1", "corpus-id": "d1", "score": "1"}"#,
        ] {
            assert_eq!(
                parse("qrels", text).unwrap(),
                [Judgment::new("q1", "d1", 1)],
                "{text}"
            );
        }
    }

    #[test]
    fn a_bad_row_is_named() {
        for first in ["q1\td1\t1", "qid\tdocid\tscore"] {
            for row in [
                "q2\td2",
                "q2\td2\thigh",
                "q2\td2\t0.5",
                "q2\t\t1",
                "q2 Q0 d2 1 9.5 run",
            ] {
                let error = parse("qrels", &format!("{first}\n{row}"))
                    .unwrap_err()
                    .to_string();
                assert!(error.starts_with("qrels:2: "), "{error}");
            }
        }
    }
}
