//! A table of judgments whose header names its columns, as a spreadsheet saves it.

use zici_base::{CsvRow, csv_rows, unguarded};

use super::Judgment;
use super::qrels::parse_grade;
use crate::error::{EvalError, Result, excerpt};

/// How many rows may stand above the header.
const MOST_TITLE_ROWS: usize = 10;

/// Which column holds what.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub query_id: usize,
    /// A sheet from `pool` also has the query's text.
    pub query: Option<usize>,
    pub document: usize,
    /// Without it, every row is relevant.
    pub grade: Option<usize>,
}

impl Columns {
    pub fn named(header: &[String]) -> Option<Self> {
        let names: Vec<String> = header.iter().map(|name| plain_name(name)).collect();
        // An exact name wins over one that only starts like a known one.
        let find = |known: &str| {
            let place = |test: &dyn Fn(&str, &str) -> bool| {
                (known.split(' ')).find_map(|known| names.iter().position(|name| test(name, known)))
            };
            place(&|name, known| name == known)
                .or_else(|| place(&|name, known| name.starts_with(known)))
        };
        let query_id = find("queryid qid topic query 查询编号 查询")?;
        let query = names
            .iter()
            .position(|name| ["query", "查询"].contains(&&**name));
        let columns = Self {
            query_id,
            query: query.filter(|&query| query != query_id),
            document: find("docid corpusid pid doc corpus passage 文档")?,
            grade: find("grade score rel label rating 等级 评分 分数 相关"),
        };
        let is_data = header.iter().any(|name| name.parse::<f64>().is_ok())
            || [query_id, columns.document]
                .iter()
                .any(|&at| names[at].contains(char::is_numeric));
        (!is_data && (columns.grade.is_some() || header.len() == 2)).then_some(columns)
    }
}

fn plain_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-', '#'], "")
}

pub(crate) struct Sheet {
    file: String,
    pub header: Vec<String>,
    columns: Columns,
    rows: Vec<CsvRow>,
}

impl Sheet {
    /// `None` if no header names the columns of judgments.
    pub fn parse(file: &str, text: &str) -> Option<Self> {
        b"\t,;| ".iter().find_map(|&delimiter| {
            let rows = csv_rows(text, delimiter, true).map(|mut row| {
                row.cells
                    .retain(|cell| delimiter != b' ' || !cell.is_empty());
                row
            });
            Self::of_rows(file, rows)
        })
    }

    fn of_rows(file: &str, mut rows: impl Iterator<Item = CsvRow>) -> Option<Self> {
        let (columns, header) = (rows.by_ref().take(MOST_TITLE_ROWS))
            .find_map(|row| Some((Columns::named(&row.cells)?, row.cells)))?;
        let is_comment = |row: &CsvRow| row.cells.len() == 1 && row.cells[0].starts_with('#');
        // Joined files repeat their header.
        let rows = rows
            .filter(|row| row.cells != header && !is_comment(row))
            .collect();
        Some(Self {
            file: file.to_owned(),
            header,
            columns,
            rows,
        })
    }

    pub fn judgments(&self) -> Result<Vec<Judgment>> {
        let judgments = self.rows.iter().map(|row| self.judgment(row));
        judgments.filter_map(Result::transpose).collect()
    }

    /// The rows that someone has written in: a grade, or anything after the first `filled` columns.
    pub fn worked_rows(
        &self,
        filled: usize,
    ) -> impl Iterator<Item = Result<(&CsvRow, Option<Judgment>)>> {
        let rows = self.rows.iter().filter(move |row| row.cells.len() > filled);
        rows.map(|row| Ok((row, self.judgment(row)?)))
    }

    /// `None` for a row that is not graded yet.
    fn judgment(&self, row: &CsvRow) -> Result<Option<Judgment>> {
        let wrong = |problem: String| EvalError::line(&self.file, row.line, problem);
        let cell = |column: usize| row.cells.get(column).map_or("", |cell| unguarded(cell));
        let Columns {
            query_id,
            query,
            document,
            grade,
        } = self.columns;
        if cell(query_id).is_empty() || cell(document).is_empty() {
            return Err(wrong(
                "an id is missing; give each row a query id and a document id".into(),
            ));
        }
        let is_for_people =
            query.is_some() || grade.is_some_and(|at| plain_name(&self.header[at]) == "grade");
        let grade = match grade.map_or("1", cell) {
            "" if is_for_people => return Ok(None),
            text => parse_grade(text).ok_or_else(|| {
                let remedy = "write 0 for not relevant, and 1 or more for relevant";
                wrong(format!(
                    "the grade {} is not a whole number; {remedy}",
                    excerpt(text)
                ))
            })?,
        };
        let mut judgment = Judgment::new(cell(query_id), cell(document), grade);
        judgment.query = query
            .map(cell)
            .filter(|text| !text.is_empty())
            .map(str::to_owned);
        Ok(Some(judgment))
    }
}
