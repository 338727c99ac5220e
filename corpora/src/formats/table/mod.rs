//! CSV and TSV as spreadsheets save them: any delimiter, and perhaps a title above the header.

mod header;
mod reader;
mod row;

use std::cmp::Reverse;

use super::layout::Opening;
use super::output::Output;
use super::record::{Names, Position, Role};
use super::{Coding, Portion, Request, has_damage, is_damage};
use crate::report::Cause;
use crate::{Format, decode};
pub(super) use header::{SAMPLE_ROWS, Sample};
pub(super) use reader::{Header, RowReader};

const SAMPLE_BYTES: usize = 64 << 10;

/// A delimiter that never splits a row, for a table of one column.
const NO_DELIMITER: u8 = b'\n';

pub(super) struct Table {
    /// The bytes up to the first row that is read.
    pub header_bytes: usize,
    delimiter: u8,
    header: Header,
}

/// The start of a table as one delimiter splits it.
struct Split {
    delimiter: u8,
    sample: Sample,
    /// Where each row of the sample ends.
    ends: Vec<usize>,
}

impl Split {
    fn new(bytes: &[u8], delimiter: u8, coding: Coding) -> Self {
        let (mut rows, mut ends, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for (start, row) in row::rows(bytes, delimiter).take(SAMPLE_ROWS) {
            let raw = &bytes[start..start + row.len];
            if !is_damaged(raw) {
                let text = coding.decode(raw, &[]).text;
                row::scan(text.as_bytes(), delimiter, &mut cells);
                rows.push(
                    cells
                        .iter()
                        .map(|cell| cell.text(&text).into_owned())
                        .collect(),
                );
                ends.push(start + row.len);
            }
        }
        Self {
            delimiter,
            sample: Sample::new(rows),
            ends,
        }
    }

    /// How many rows it splits alike.
    fn regularity(&self) -> usize {
        usize::from(self.sample.width > 1) * self.sample.rows_of_width
    }
}

impl Table {
    pub fn find(opening: Opening<'_>, format: Format, names: Names<'_>) -> Result<Self, Cause> {
        let bytes = &opening.bytes[..opening.bytes.len().min(SAMPLE_BYTES)];
        let coding = opening.coding.settled_by(bytes);
        let (start, mut delimiters) = match stated_delimiter(bytes) {
            Some((len, delimiter)) => (len, vec![delimiter]),
            None if format == Format::Tsv => (0, b"\t,;|".to_vec()),
            None => (0, b",\t;|".to_vec()),
        };
        // The second byte of a GBK or Big5 character can be a `|`.
        if start == 0 && decode::detect(bytes, &[]) != encoding_rs::UTF_8 {
            delimiters.pop();
        }
        let split = |delimiter| Split::new(&bytes[start..], delimiter, coding);
        let splits: Vec<_> = delimiters.into_iter().map(split).collect();
        let (split, row) = choose(&splits, names).ok_or(Cause::Empty)?;
        let row = split.sample.or_first(row, names);
        let header = Header::new(row.map_or(&[], |row| split.sample.row(row)), names)?;
        let end = row
            .filter(|_| !header.names.is_empty())
            .map(|row| start + split.ends[row]);
        let is_one_column = match (&header.names[..], header.text_column) {
            ([], None) => split.sample.width == 1,
            // Excel pads a row with delimiters to the width of the sheet.
            ([_], _) => end.is_some_and(|end| bytes[end - 1] != split.delimiter),
            _ => false,
        };
        Ok(Self {
            // Damage above the header is reported as the rows are read.
            header_bytes: end
                .filter(|&end| !is_damaged(&bytes[..end]))
                .unwrap_or(start),
            delimiter: if is_one_column {
                NO_DELIMITER
            } else {
                split.delimiter
            },
            header,
        })
    }

    /// Whether the header alone shows that a file of another name is a table.
    pub fn is_unmistakable(&self, names: Names<'_>) -> bool {
        let is_named = |role| {
            self.header
                .names
                .iter()
                .any(|name| names.rank(role, name).is_some())
        };
        is_named(Role::Text) && [Role::Id, Role::Title, Role::Url].into_iter().any(is_named)
    }

    /// Why a row cannot be read, if it cannot. `filled` counts up to its last cell with a value.
    fn fault(&self, filled: usize, width: usize, stray_quote: bool) -> Option<String> {
        let columns = self.header.names.len();
        // Programs that write TSV do not quote, so there a stray quote is just text.
        if stray_quote && ![b'\t', NO_DELIMITER].contains(&self.delimiter) {
            Some("a quoted cell is not closed; close it, and double any quote inside it".to_owned())
        } else if filled > columns && columns > 0 {
            Some(format!(
                "{filled} cells, but the header has {columns}; put quotes around text that holds {:?}",
                char::from(self.delimiter)
            ))
        } else if self.header.text_column.is_some_and(|text| text >= width) {
            Some(
                "the row ends before the text column; put quotes around text with line breaks"
                    .to_owned(),
            )
        } else {
            None
        }
    }

    /// The length of the complete rows at the start of `bytes`.
    pub fn whole_rows(&self, bytes: &[u8]) -> usize {
        let complete = row::rows(bytes, self.delimiter).take_while(|(_, row)| !row.unfinished);
        complete.last().map_or(0, |(start, row)| start + row.len)
    }

    pub fn read(&self, portion: &Portion, request: Request<'_>, output: &mut Output<'_>) {
        let mut reader = RowReader::new(&self.header, request);
        let (mut lines, mut cells) = (portion.line_counter(), Vec::new());
        let has_damage = has_damage(&portion.bytes);
        for (start, row) in row::rows(&portion.bytes, self.delimiter) {
            let (line, raw) = (lines.line_at(start), &portion.bytes[start..start + row.len]);
            if has_damage && is_damaged(raw) {
                output.skip(Some(line), Cause::damaged());
                continue;
            }
            let decoded = portion.coding.decode(raw, &[]);
            output.check_decoding(line, &decoded);
            let text = decoded.text.trim_start_matches('\u{FEFF}');
            row::scan(text.as_bytes(), self.delimiter, &mut cells);
            let filled = reader.load(
                text,
                cells.iter().map(|cell| (cell.text(text), cell.bytes(text))),
            );
            if filled == 0 {
                continue;
            }
            if let Some(fault) = self.fault(filled, cells.len(), row.stray_quote) {
                output.skip(Some(line), Cause::Malformed(fault));
                continue;
            }
            let at = Position {
                line,
                number: line,
                encoding: decoded.encoding.name(),
            };
            reader.read(text, at, output);
        }
        reader.finish(output);
    }
}

/// The first header that names columns decides the delimiter, or else the rows' regularity does.
fn choose<'s>(splits: &'s [Split], names: Names<'_>) -> Option<(&'s Split, Option<usize>)> {
    // Of equals, the last is the greatest.
    let regular = splits.iter().rev().max_by_key(|split| split.regularity())?;
    let plain = regular.sample.plain_header();
    // A line of a quoted cell can look like a header, if the wrong delimiter is tried.
    let is_in_time = |split: &Split, row: usize| {
        split.delimiter == regular.delimiter
            || plain.is_none_or(|plain| split.ends[row] <= regular.ends[plain])
    };
    let named = splits.iter().rev().filter_map(|split| {
        let row = split.sample.named_header(names)?;
        is_in_time(split, row).then_some((split, row))
    });
    let best = named
        .max_by_key(|&(split, row)| (split.sample.row(row).len() > 1, Reverse(split.ends[row])));
    Some(best.map_or((regular, plain), |(split, row)| (split, Some(row))))
}

/// Excel's first line, `sep=;`: its length and the delimiter.
fn stated_delimiter(bytes: &[u8]) -> Option<(usize, u8)> {
    let line = bytes.split(|byte| b"\r\n".contains(byte)).next()?;
    let (key, value) = line
        .strip_prefix(b"\"")
        .unwrap_or(line)
        .split_at_checked(4)?;
    let delimiter = *value
        .first()
        .filter(|byte| !byte.is_ascii_alphanumeric() && byte.is_ascii())?;
    let is_all = value.iter().all(|&byte| byte == delimiter || byte == b'"');
    (key.eq_ignore_ascii_case(b"sep=") && is_all).then_some((line.len(), delimiter))
}

/// A stray control character is not damage.
fn is_damaged(row: &[u8]) -> bool {
    let count = row.iter().filter(|byte| is_damage(byte)).count();
    count > 2 && (25 * count > row.len() || count > 16)
}
