//! Queries in columns. A header says which is which; without one, the values must leave no doubt.

use zici_base::{CsvRow, csv_rows, unguarded};

use super::{Fault, NamedQuery, Placed, Role, bad_count, parse_count};

/// How many rows may stand above the header.
const MOST_TITLE_ROWS: usize = 10;
const DELIMITERS: [u8; 4] = *b"\t,;|";
const ADD_HEADER: &str = "add a header that names the columns query, and perhaps id and count";

#[derive(Clone, Copy)]
struct Columns {
    id: Option<usize>,
    query: usize,
    count: Option<usize>,
    width: usize,
}

/// `None` if the text is no table, but a query a line.
pub(super) fn parse(text: &str, is_csv: bool) -> Option<Result<Vec<Placed>, Fault>> {
    // Programs do not quote TSV, so there a quoted query is a phrase. Spreadsheets do.
    let is_quoted = text.contains("\"\"") || text.contains("\"\t\"");
    let rows = |delimiter: u8| csv_rows(text, delimiter, delimiter != b'\t' || is_quoted);
    for delimiter in DELIMITERS {
        let mut rows = rows(delimiter).peekable();
        for _ in 0..MOST_TITLE_ROWS {
            let Some(header) = rows.next() else { break };
            let is_table = rows.peek().is_none_or(|row| row.cells.len() > 1);
            if let Some(columns) = Columns::named(&header.cells)
                && columns.width > 1
                && (is_table || is_csv || columns.id.or(columns.count).is_some())
            {
                // Joined files repeat their header.
                return Some(columns.read(rows.filter(|row| row.cells != header.cells)));
            }
        }
    }
    for delimiter in DELIMITERS {
        let rows: Vec<CsvRow> = rows(delimiter).collect();
        let divided = || rows.iter().filter(|row| row.cells.len() > 1);
        // A query may hold a comma, so only a tab or the file's name makes a table of anything.
        let is_meant = delimiter == b'\t' || is_csv;
        if divided().count() * 2 < rows.len() || !is_meant && divided().count() < 2 {
            continue;
        }
        match Columns::guessed(&divided().collect::<Vec<_>>()) {
            Some(columns) => return Some(columns.read(rows.into_iter())),
            None if is_meant => {
                let problem = format!("it is not clear which column holds the query; {ADD_HEADER}");
                return Some(Err((divided().next()?.line, problem)));
            }
            None => {}
        }
    }
    is_csv.then(|| one_column(text))
}

/// A spreadsheet of one column quotes some of its rows, and other programs none.
fn one_column(text: &str) -> Result<Vec<Placed>, Fault> {
    let mut rows: Vec<CsvRow> = csv_rows(text, b',', true).collect();
    let lines: Vec<&str> = text.lines().collect();
    for row in rows.iter_mut().filter(|row| row.cells.len() > 1) {
        row.cells = vec![lines[row.line - 1].trim().to_owned()];
    }
    let is_header = |row: &CsvRow| Columns::named(&row.cells).is_some();
    let header = rows.iter().take(MOST_TITLE_ROWS).position(is_header);
    // Further down, 问题 is more likely a query than a header under a title.
    let header = header.filter(|&at| at == 0 || rows[at].cells[0].is_ascii());
    let columns = Columns {
        id: None,
        query: 0,
        count: None,
        width: 1,
    };
    columns.read(rows.into_iter().skip(header.map_or(0, |at| at + 1)))
}

impl Columns {
    fn named(header: &[String]) -> Option<Self> {
        let is_data = header.iter().any(|name| parse_count(name).is_some());
        let find = |role: Role| role.find(header.iter());
        Some(Self {
            id: find(Role::Id),
            query: find(Role::Query).filter(|_| !is_data)?,
            count: find(Role::Count),
            width: header.len(),
        })
    }

    /// One of `query count`, `id query` and `id query count`.
    fn guessed(rows: &[&CsvRow]) -> Option<Self> {
        let width = rows.first()?.cells.len();
        let mostly = |column: usize, test: &dyn Fn(&str) -> bool| {
            let passes = |row: &&&CsvRow| row.cells.get(column).is_some_and(|cell| test(cell));
            rows.iter().filter(passes).count() * 2 > rows.len()
        };
        let is_count = |column| mostly(column, &|cell| parse_count(cell).is_some());
        let is_id = mostly(0, &|cell| {
            cell.bytes().all(|byte| byte.is_ascii_graphic()) && cell.contains(char::is_numeric)
        });
        let (id, query, count) = match width {
            2 if is_count(1) && !is_count(0) => (None, 0, Some(1)),
            2 if is_id && !is_count(1) => (Some(0), 1, None),
            3 if is_id && !is_count(1) && is_count(2) => (Some(0), 1, Some(2)),
            _ => return None,
        };
        Some(Self {
            id,
            query,
            count,
            width,
        })
    }

    fn read(self, rows: impl Iterator<Item = CsvRow>) -> Result<Vec<Placed>, Fault> {
        rows.map(|row| self.query(&row)).collect()
    }

    fn query(self, row: &CsvRow) -> Result<Placed, Fault> {
        let (line, cells, width) = (row.line, row.cells.len(), self.width);
        let cell = |column: usize| row.cells.get(column).map_or("", |cell| unguarded(cell));
        let text = cell(self.query);
        if cells > width || cells == 1 && self.query > 0 && parse_count(cell(0)).is_none() {
            let remedy = "give every row the same columns, and quote a query that holds a comma";
            return Err((
                line,
                format!("{cells} cells where other rows have {width}; {remedy}"),
            ));
        }
        if text.contains('\n') {
            return Err((
                line,
                "a quoted query runs over its line; close the quote".into(),
            ));
        }
        let count = match self.count.map(cell) {
            Some(count) => parse_count(count).ok_or_else(|| bad_count(line, count))?,
            None => 1,
        };
        let id = match self.id.map(cell) {
            Some("") => return Err((line, "the id is empty; give every query one".into())),
            Some(id) => id.to_owned(),
            None => line.to_string(),
        };
        Ok((line, NamedQuery::new(id, text, count)))
    }
}
