//! CSV that survives a spreadsheet: Chinese stays legible, and text stays text.
//!
//! A spreadsheet runs a cell such as `=1+1`, and rewrites `007`, `3-1` or a long number. Such
//! text is written after an apostrophe, which [`unguarded`] takes off again.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::{Date, Value};

/// Excel shows a whole number with more digits as `1.23457E+11`, and saves what it shows.
const MOST_DIGITS_KEPT: usize = 11;

/// One value of a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Shown as it is written.
    Text(Cow<'a, str>),
    /// A figure to calculate with.
    Number(f64),
    /// A date, in ISO 8601.
    Date(Date),
    /// No value.
    Empty,
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&Value<'_>> for Cell<'_> {
    fn from(value: &Value<'_>) -> Self {
        match value {
            Value::Number(number) => Self::Number(*number),
            Value::Date(date) => Self::Date(*date),
            Value::Keyword(_) | Value::Keywords(_) => value.to_string().into(),
        }
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// Writes rows of [`Cell`]s.
///
/// ```
/// let mut sheet = zici_base::CsvWriter::for_excel(Vec::new())?;
/// sheet.row(["猫", "=1+1", "007", "7"])?;
/// assert_eq!(sheet.finish()?, "\u{feff}\"猫\",\"'=1+1\",\"'007\",7\n".as_bytes());
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Starts with a byte order mark, without which Excel takes UTF-8 for the system's encoding.
    pub fn for_excel(mut out: W) -> io::Result<Self> {
        out.write_all("\u{feff}".as_bytes())?;
        Ok(Self::new(out))
    }

    /// As [`for_excel`](Self::for_excel), with tabs in place of commas.
    pub fn tab_separated(mut out: W) -> io::Result<Self> {
        out.write_all("\u{feff}".as_bytes())?;
        let mut builder = csv::WriterBuilder::new();
        Ok(Self(
            builder.delimiter(b'\t').flexible(true).from_writer(out),
        ))
    }

    /// Plain UTF-8, for programs.
    pub fn new(out: W) -> Self {
        let mut builder = csv::WriterBuilder::new();
        // Text is always quoted, in case the spreadsheet also splits at semicolons.
        builder.quote_style(csv::QuoteStyle::NonNumeric);
        Self(builder.flexible(true).from_writer(out))
    }

    /// Writes one row. Control characters other than tabs and line breaks become U+FFFD.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item: Into<Cell<'a>>>) -> io::Result<()> {
        let written = cells.into_iter().map(|cell| match cell.into() {
            Cell::Text(text) => guarded(&text),
            Cell::Number(number) => number.to_string(),
            Cell::Date(date) => date.to_string(),
            Cell::Empty => String::new(),
        });
        // The kind of a failed write is kept, so that a closed pipe is still known as one.
        self.0
            .write_record(written)
            .map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
    }

    /// Flushes, and gives the destination back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(|error| error.into_error())
    }
}

fn guarded(text: &str) -> String {
    let guard = if needs_guard(text) { "'" } else { "" };
    let is_harmless = |c: char| !c.is_control() || matches!(c, '\t' | '\n' | '\r');
    let shown = |c| if is_harmless(c) { c } else { '\u{fffd}' };
    guard.chars().chain(text.chars().map(shown)).collect()
}

/// The text that [`CsvWriter`] wrote as `cell`.
pub fn unguarded(cell: &str) -> &str {
    let text = cell.strip_prefix('\'');
    text.filter(|text| needs_guard(text)).unwrap_or(cell)
}

fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim();
    let is_plain_number = text.bytes().all(|byte| byte.is_ascii_digit())
        && text.len() <= MOST_DIGITS_KEPT
        && (text == "0" || !text.starts_with('0'));
    let is_numeral = |c: char| c.is_ascii_digit() || ('０'..='９').contains(&c);
    let is_number_or_date = text.contains(is_numeral)
        && (text.chars()).all(|c| is_numeral(c) || " .,:/-+%()$¥￥eE年月日时分秒".contains(c));
    text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || is_number_or_date && !is_plain_number
        || is_month_and_day(text)
        || ["true", "false"].contains(&&*text.to_lowercase())
}

/// `MARCH1` or `2-Sep`.
fn is_month_and_day(text: &str) -> bool {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let name = text.trim_matches(|c: char| c.is_ascii_digit() || " -/".contains(c));
    (3..text.len().min(10)).contains(&name.len())
        && (MONTHS.split(' ')).any(|month| month.starts_with(&name.to_lowercase()))
}

/// A row of a table that was read.
#[derive(Clone, Debug, PartialEq)]
pub struct CsvRow {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// Trimmed, and without the empty ones at the end. There is at least one.
    pub cells: Vec<String>,
}

/// The rows of `text` that hold anything. Unless `quoted`, a quotation mark is only text.
pub fn csv_rows(text: &str, delimiter: u8, quoted: bool) -> impl Iterator<Item = CsvRow> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true);
    let reader = (builder.delimiter(delimiter).quoting(quoted)).from_reader(text.as_bytes());
    // Text in memory, in rows of any length, gives no error.
    reader.into_records().flatten().filter_map(|record| {
        let start = record.position()?;
        let rest = text.bytes().skip(start.byte() as usize);
        let blank_lines = rest.take_while(|&byte| byte == b'\n').count();
        let trimmed = |cell: &str| cell.trim_start_matches('\u{feff}').trim().to_owned();
        let mut cells: Vec<String> = record.iter().map(trimmed).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        let line = start.line() as usize + blank_lines;
        Some(CsvRow { line, cells })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_change_is_guarded_and_reads_back() {
        let changed = "=A1|＠猫|007|123456789012|3-1|1e5|1.10|3月1日|TRUE|MARCH1|'007";
        let kept = "0|53308|猫|a.txt:3|x12|'tis|may|第3条|";
        for (texts, is_guarded) in [(changed, true), (kept, false)] {
            for text in texts.split('|') {
                assert_eq!(guarded(text) != text, is_guarded, "{text}");
                assert_eq!(unguarded(&guarded(text)), text);
            }
        }
    }

    #[test]
    fn rows_know_their_lines() {
        let rows = csv_rows("a,\"b\nc\"\n\n,,\n\n d ,,\n", b',', true);
        let rows: Vec<_> = rows.map(|row| (row.line, row.cells.join("|"))).collect();
        assert_eq!(rows, [(1, "a|b\nc".into()), (6, "d".into())]);
    }
}
