//! One row of CSV or TSV.
//!
//! The `csv` crate accepts any quoting, so that one stray quote silently joins the rows after it
//! into a cell. Here such a row is known for what it is, and the next starts on the next line.

use std::borrow::Cow;
use std::ops::Range;

use crate::decode;

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    None,
    /// A quote inside is doubled, as the standard says.
    Doubled,
    /// A quote inside has a backslash before it, as MySQL and Spark write it.
    Backslash,
}

pub(super) struct Cell {
    bytes: Range<usize>,
    quoting: Quoting,
}

impl Cell {
    /// Where the cell is in `row`, the text that it was found in, without spaces around it.
    pub fn bytes(&self, row: &str) -> Range<usize> {
        let raw = row[self.bytes.clone()].trim_ascii_start();
        let start = self.bytes.end - raw.len();
        start..start + raw.trim_ascii_end().len()
    }

    /// Borrowed if it is just the cell's [`bytes`](Self::bytes).
    pub fn text<'a>(&self, row: &'a str) -> Cow<'a, str> {
        let raw = &row[self.bytes(row)];
        decode::unix_lines(match self.quoting {
            Quoting::Doubled if raw.contains('"') => raw.replace("\"\"", "\"").into(),
            Quoting::Backslash => {
                let pieces = raw.split(r"\\").map(|piece| piece.replace("\\\"", "\""));
                pieces.collect::<Vec<_>>().join("\\").into()
            }
            _ => raw.into(),
        })
    }
}

pub(super) struct Row {
    /// Without the line ending.
    pub len: usize,
    /// Whether a quote opens a cell and does not close it. That cell is then read as plain text.
    pub stray_quote: bool,
    /// Whether more bytes could change the reading.
    pub unfinished: bool,
}

/// Reads the row at the start of `bytes` into `cells`. An empty line is a row of one empty cell.
pub(super) fn scan(bytes: &[u8], delimiter: u8, cells: &mut Vec<Cell>) -> Row {
    // Far more than a spreadsheet has; it bounds the memory for a line of nothing but commas.
    const MAX_CELLS: usize = 1 << 16;
    cells.clear();
    let (mut start, mut stray_quote, mut unfinished) = (0, false, false);
    let is_end = |byte: &u8| [delimiter, b'\r', b'\n'].contains(byte);
    let past_spaces = |at: usize| at + bytes[at..].iter().take_while(|&&byte| byte == b' ').count();
    loop {
        let mut quoted = None;
        let opening = past_spaces(start);
        if bytes.get(opening) == Some(&b'"') {
            let mut close = |closing: Option<usize>, quoting| {
                // In TSV that was written without quoting, two stray quotes may be rows apart.
                let inside = &bytes[opening..closing.unwrap_or(bytes.len())];
                let spans_rows = delimiter == b'\t' && has_tab_after_line_break(inside);
                unfinished |= closing.is_none() && !spans_rows;
                closing
                    .filter(|_| !spans_rows)
                    .map(|closing| (opening + 1..closing, quoting, past_spaces(closing + 1)))
                    .filter(|(.., end)| bytes.get(*end).is_none_or(is_end))
            };
            quoted = close(closing_quote(bytes, opening + 1), Quoting::Doubled).or_else(|| {
                let first = opening + 1 + memchr::memchr(b'"', &bytes[opening + 1..])?;
                (bytes[first - 1] == b'\\').then_some(())?;
                close(unescaped_quote(bytes, opening + 1), Quoting::Backslash)
            });
            stray_quote |= quoted.is_none();
        }
        let (cell, end) = match quoted {
            Some((bytes, quoting, end)) => (Cell { bytes, quoting }, end),
            None => {
                let len = memchr::memchr3(delimiter, b'\r', b'\n', &bytes[start..]);
                let end = len.map_or(bytes.len(), |len| start + len);
                (
                    Cell {
                        bytes: start..end,
                        quoting: Quoting::None,
                    },
                    end,
                )
            }
        };
        if cells.len() < MAX_CELLS {
            cells.push(cell);
        }
        match bytes.get(end) {
            Some(b'\r' | b'\n') => {
                return Row {
                    len: end,
                    stray_quote,
                    unfinished,
                };
            }
            Some(_) => start = end + 1,
            None => {
                return Row {
                    len: end,
                    stray_quote,
                    unfinished: true,
                };
            }
        }
    }
}

fn has_tab_after_line_break(bytes: &[u8]) -> bool {
    memchr::memchr(b'\n', bytes).is_some_and(|at| bytes[at..].contains(&b'\t'))
}

/// The first quote that is not doubled.
fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// The first quote that no backslash escapes.
fn unescaped_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

/// Each row that is not an empty line, with where it starts.
pub(super) fn rows(bytes: &[u8], delimiter: u8) -> impl Iterator<Item = (usize, Row)> {
    let (mut end, mut cells) = (0, Vec::new());
    std::iter::from_fn(move || {
        let start = end
            + bytes[end..]
                .iter()
                .position(|byte| !b"\r\n\x1A".contains(byte))?;
        let row = scan(&bytes[start..], delimiter, &mut cells);
        end = start + row.len;
        Some((start, row))
    })
}
