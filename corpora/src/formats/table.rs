//! CSV and TSV as spreadsheets save them: any delimiter, and perhaps a title above the header.

use std::borrow::Cow;

use super::Chunk;
use super::fields::{FieldNames, Role};
use super::layout::Opening;
use super::output::{Output, Record};
use super::row::{self, Cell};
use crate::report::Cause;
use crate::{Format, decode};

/// How many rows may stand above the header.
const MAX_TITLE_ROWS: usize = 30;
const HEADER_SEARCH_BYTES: usize = 64 << 10;

/// A delimiter that never splits a row, for a table of one column.
const NO_DELIMITER: u8 = b'\n';

pub(super) struct Header {
    /// The bytes up to the end of the header row.
    pub len: usize,
    delimiter: u8,
    /// Empty if the table has no header, and its columns were chosen by number.
    names: Vec<String>,
    columns: [Option<usize>; 4],
}

impl Header {
    /// Takes the delimiter and the row that name the most of the id, title, URL and text.
    pub fn find(opening: Opening<'_>, format: Format, fields: &FieldNames) -> Result<Self, Cause> {
        let bytes = &opening.bytes[..opening.bytes.len().min(HEADER_SEARCH_BYTES)];
        let coding = opening.coding.settled_by(bytes);
        // The second byte of a GBK or Big5 character can be a `|`.
        let is_utf8 = || decode::detect(bytes, &[]) == encoding_rs::UTF_8;
        let mut delimiters = if format == Format::Tsv {
            *b"\t,;|"
        } else {
            *b",\t;|"
        }
        .to_vec();
        delimiters.retain(|&delimiter| delimiter != b'|' || is_utf8());
        let (mut best, mut cells) = (None::<Self>, Vec::new());
        for delimiter in delimiters {
            for (start, row) in row::rows(bytes, delimiter).take(MAX_TITLE_ROWS) {
                let len = start + row.len;
                let text = coding.decode(&bytes[start..len], &[]).text;
                row::scan(text.as_bytes(), delimiter, &mut cells);
                let names: Vec<_> = cells
                    .iter()
                    .map(|cell| cell.text(&text).into_owned())
                    .collect();
                let columns = Role::ALL.map(|role| {
                    let ranked =
                        |(column, name): (usize, &String)| Some((fields.rank(role, name)?, column));
                    names
                        .iter()
                        .enumerate()
                        .filter_map(ranked)
                        .min()
                        .map(|(_, column)| column)
                });
                let header = Self {
                    len,
                    delimiter,
                    names,
                    columns,
                };
                if best.as_ref().is_none_or(|best| header.beats(best)) {
                    best = Some(header);
                }
            }
        }
        best.ok_or(Cause::Empty)?.complete(fields)
    }

    fn roles(&self) -> usize {
        self.columns.iter().flatten().count()
    }

    fn beats(&self, other: &Self) -> bool {
        let merit = |header: &Self| {
            (
                header.roles(),
                header.names.iter().filter(|name| !name.is_empty()).count() > 1,
            )
        };
        merit(self) > merit(other)
    }

    /// Checks that the text column, and any that the user named, exist.
    fn complete(mut self, fields: &FieldNames) -> Result<Self, Cause> {
        let number = |role| fields.chosen(role)?.parse::<usize>().ok()?.checked_sub(1);
        if self.columns[Role::Text as usize].is_none() && number(Role::Text).is_some() {
            (self.len, self.columns) = (0, Role::ALL.map(number));
            self.names.clear();
            return Ok(self);
        }
        let is_needed = |role| role == Role::Text || fields.chosen(role).is_some();
        let is_missing = |&role: &Role| is_needed(role) && self.columns[role as usize].is_none();
        if let Some(role) = Role::ALL.into_iter().rfind(is_missing) {
            return Err(Cause::Malformed(fields.missing(
                role,
                "column",
                &self.names,
            )));
        }
        if self.names.len() == 1 {
            self.delimiter = NO_DELIMITER;
        }
        Ok(self)
    }

    /// Whether the header alone shows that a file of another name is a table.
    pub fn is_unmistakable(&self) -> bool {
        self.roles() > 1 && !self.names.is_empty()
    }

    /// Why a row cannot be read, if it cannot. `cells` have no empty ones at their end.
    fn fault(&self, cells: usize, width: usize, stray_quote: bool) -> Option<String> {
        let columns = self.names.len();
        // Programs that write TSV do not quote, so there a stray quote is just text.
        if stray_quote && ![b'\t', NO_DELIMITER].contains(&self.delimiter) {
            Some("a quoted cell is not closed; close it, and double any quote inside it".to_owned())
        } else if cells > columns && columns > 0 {
            Some(format!(
                "{cells} cells, but the header has {columns}; put quotes around text that holds {:?}",
                char::from(self.delimiter)
            ))
        } else if self.columns[Role::Text as usize].is_some_and(|text| text >= width) {
            Some(
                "the row ends before the text column; put quotes around text with line breaks"
                    .to_owned(),
            )
        } else {
            None
        }
    }
}

/// The length of the complete rows at the start of `bytes`.
pub(super) fn whole_rows(bytes: &[u8], header: &Header) -> usize {
    let complete = row::rows(bytes, header.delimiter).take_while(|(_, row)| !row.unfinished);
    complete.last().map_or(0, |(start, row)| start + row.len)
}

pub(super) fn read(chunk: &Chunk, header: &Header, output: &mut Output<'_>) {
    let (mut lines, mut cells) = (chunk.line_counter(), Vec::<Cell>::new());
    for (start, row) in row::rows(&chunk.bytes, header.delimiter) {
        let line = lines.line_at(start);
        let decoded = chunk
            .coding
            .decode(&chunk.bytes[start..start + row.len], &[]);
        output.check_decoding(line, &decoded);
        let text = decoded.text.trim_start_matches('\u{FEFF}');
        row::scan(text.as_bytes(), header.delimiter, &mut cells);
        let values: Vec<Cow<'_, str>> = cells.iter().map(|cell| cell.text(text)).collect();
        let filled = values
            .iter()
            .rposition(|value| !value.trim().is_empty())
            .map_or(0, |last| last + 1);
        // Joined files repeat their header.
        if filled == 0 || values == header.names {
            continue;
        }
        if let Some(fault) = header.fault(filled, values.len(), row.stray_quote) {
            output.skip(Some(line), Cause::Malformed(fault));
            continue;
        }
        let [id, title, url, text] = header.columns.map(|column| {
            column
                .and_then(|at| values.get(at))
                .map_or("", |value| value)
        });
        if id.contains("E+") && id.parse::<f64>().is_ok() {
            let advice = "a spreadsheet has rounded it; save the column as text";
            output.warn(
                Some(line),
                format!("the id {id} may not be unique, as {advice}"),
            );
        }
        output.document(
            Record {
                id,
                title,
                url,
                text,
            },
            Some(line),
            decoded.encoding.name(),
        );
    }
}
