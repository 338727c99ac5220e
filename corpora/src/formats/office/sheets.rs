//! Each sheet of a workbook is a table, read by the same rules as CSV.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use zici_office::{Row, Sheet, Workbook};

use crate::batch::Part;
use crate::buffer::CHUNK_BYTES;
use crate::formats::output::Output;
use crate::formats::record::{Names, Position, append};
use crate::formats::table::{Header, RowReader, SAMPLE_ROWS, Sample};
use crate::formats::{Request, Settings, whole};
use crate::report::{Cause, Origin};
use crate::{Item, Skip};

/// What a row costs as a document, beyond its text.
const ROW_BYTES: usize = 32;

/// Cuts a workbook into portions of rows.
pub(crate) struct Sheets {
    workbook: Arc<Workbook>,
    origin: Arc<Origin>,
    settings: Arc<Settings>,
    next_sheet: usize,
    /// How many rows have been passed of the sheet that is being cut.
    current: Option<(usize, Arc<Table>)>,
    has_given: bool,
}

struct Table {
    workbook: Arc<Workbook>,
    sheet: usize,
    origin: Arc<Origin>,
    header: Header,
    /// How many rows stand above the first that is read.
    header_rows: usize,
    /// The names of the file and the sheet, and those rows.
    preamble: String,
}

/// Some rows of one sheet.
pub(crate) struct Rows {
    table: Arc<Table>,
    rows: Range<usize>,
    pub bytes: usize,
}

impl Sheets {
    pub fn new(workbook: Workbook, origin: Arc<Origin>, settings: &Arc<Settings>) -> Self {
        Self {
            workbook: Arc::new(workbook),
            origin,
            settings: Arc::clone(settings),
            next_sheet: 0,
            current: None,
            has_given: false,
        }
    }

    pub fn next_part(&mut self) -> Option<Part> {
        let part = self.next_of_sheets();
        let is_empty = part.is_none() && !self.has_given;
        self.has_given = true;
        part.or_else(|| {
            is_empty.then(|| Part::Skipped(Skip::new(&self.origin, None, Cause::Empty)))
        })
    }

    fn next_of_sheets(&mut self) -> Option<Part> {
        loop {
            if let Some(rows) = self.next_rows() {
                return Some(Part::Rows(rows));
            }
            let (number, sheet) = (
                self.next_sheet,
                self.workbook.sheets().get(self.next_sheet)?,
            );
            (self.next_sheet, self.current) = (number + 1, None);
            let origin = self.origin.inner(&sheet.name);
            match self.table(number, &origin) {
                Ok(table) => self.current = table.map(|own| (own.header_rows, own.into())),
                Err(cause) => return Some(Part::Skipped(Skip::new(&origin, None, cause))),
            }
        }
    }

    fn next_rows(&mut self) -> Option<Rows> {
        let (end, table) = self.current.as_mut()?;
        let (start, mut bytes) = (*end, 0);
        for row in table.rows(start) {
            bytes += ROW_BYTES + row.cells().map(|cell| cell.len() + 1).sum::<usize>();
            *end += 1;
            if bytes >= CHUNK_BYTES {
                break;
            }
        }
        let (table, rows) = (Arc::clone(table), start..*end);
        (bytes > 0).then_some(Rows { table, rows, bytes })
    }

    /// `None` for a sheet with nothing on it.
    fn table(&self, number: usize, origin: &Arc<Origin>) -> Result<Option<Table>, Cause> {
        let (sheet, options) = (&self.workbook.sheets()[number], &self.settings.options);
        let rows: Vec<_> = self.workbook.rows(sheet, 0).take(SAMPLE_ROWS).collect();
        if rows.is_empty() {
            return if sheet.is_hidden {
                Err(Cause::HiddenSheet)
            } else {
                Ok(None)
            };
        }
        let texts = |row: &Row<'_>, skipped| row.cells().skip(skipped).map(str::to_owned).collect();
        // People leave a margin of empty columns.
        let margin = |row: &Row<'_>| row.cells().take_while(|cell| cell.is_empty()).count();
        let margin = rows.iter().map(margin).min().unwrap_or(0);
        let sample = Sample::new(rows.iter().map(|row| texts(row, margin)).collect());
        let names = Names(options);
        let found = sample.named_header(names).or_else(|| sample.plain_header());
        let found = sample.or_first(found, names);
        let found = found.filter(|&row| row + 1 < rows.len() && !options.lines);
        let labels: Vec<_> = found.map_or(Vec::new(), |row| texts(&rows[row], 0));
        let header = Header::new(&labels, names)?;
        let header_rows = found
            .filter(|_| !header.names.is_empty())
            .map_or(0, |row| row + 1);
        let mut preamble = whole::file_name(&self.origin);
        append(&mut preamble, "\n\n", sheet.name.as_str().into());
        for row in &rows[..header_rows] {
            let filled: Vec<_> = row.cells().filter(|cell| !cell.is_empty()).collect();
            append(&mut preamble, "\n\n", filled.join("\t").into());
        }
        Ok(Some(Table {
            workbook: Arc::clone(&self.workbook),
            sheet: number,
            origin: Arc::clone(origin),
            header,
            header_rows,
            preamble: preamble.into_owned(),
        }))
    }
}

impl Table {
    fn sheet(&self) -> &Sheet {
        &self.workbook.sheets()[self.sheet]
    }

    fn rows(&self, skipped: usize) -> impl Iterator<Item = Row<'_>> {
        self.workbook.rows(self.sheet(), skipped)
    }
}

impl Rows {
    /// A row's notes go to its rest, and what stands above the first row to that one's.
    pub fn read(self, settings: &Settings, visit: &mut dyn FnMut(Item<'_>)) {
        let (table, options) = (&*self.table, &settings.options);
        let is_opening = self.rows.start == table.header_rows;
        let aside = Cell::new(Cow::from(if is_opening { &*table.preamble } else { "" }));
        let output = &mut Output {
            origin: &table.origin,
            options,
            visit: &mut |mut item| {
                if let Item::Document(document) = &mut item
                    && let aside = aside.take()
                    && options.keeps_record_rest()
                {
                    append(&mut document.rest, "\n\n", aside.into_owned().into());
                }
                visit(item);
            },
        };
        let request = Request {
            settings,
            is_opening,
        };
        let mut reader = RowReader::new(&table.header, request);
        let numbers = || table.rows(self.rows.start).map(Row::number);
        // A note on an empty row goes with the row above it.
        let ends = numbers().skip(1).chain([u32::MAX]);
        let mut start = if is_opening {
            0
        } else {
            numbers().next().unwrap_or(0)
        };
        for (row, end) in table.rows(self.rows.start).zip(ends).take(self.rows.len()) {
            for (_, note) in table
                .sheet()
                .notes
                .range(std::mem::replace(&mut start, end)..end)
            {
                let mut all = aside.take();
                append(&mut all, "\n\n", note.into());
                aside.set(all);
            }
            let cells = row.cells().map(|cell| (Cow::Owned(cell.to_owned()), 0..0));
            if reader.load("", cells) > 0 {
                let line = row.number().into();
                let at = Position {
                    line,
                    number: line,
                    encoding: encoding_rs::UTF_8.name(),
                };
                reader.read("", at, output);
            }
        }
        reader.finish(output);
    }
}
