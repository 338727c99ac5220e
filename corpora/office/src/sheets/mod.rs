//! Spreadsheets, as rows of text. Only filled cells are held, so a far corner costs nothing.

mod format;
pub(crate) mod xls;
pub(crate) mod xlsx;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::limits::{self, Budget};
use crate::{Error, Result};
use format::Formats;

/// As many as Excel has.
const MAX_COLUMNS: u32 = 1 << 14;

/// The sheets of a file.
#[derive(Default)]
pub struct Workbook {
    /// The text of every cell. Cells may share theirs.
    strings: String,
    sheets: Vec<Sheet>,
}

/// One table.
#[derive(Default)]
pub struct Sheet {
    /// As on its tab.
    pub name: String,
    /// Whether its tab is hidden. Its cells are then left out.
    pub is_hidden: bool,
    /// The notes on each row's cells, by the row's number.
    pub notes: BTreeMap<u32, String>,
    cells: Vec<Cell>,
    /// Where each row starts among the cells.
    rows: Vec<usize>,
}

struct Cell {
    /// From 0, as is the column.
    row: u32,
    column: u32,
    text: Range<u32>,
}

/// A row that has a value.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    strings: &'a str,
    cells: &'a [Cell],
}

impl Workbook {
    /// In the order of their tabs.
    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// A sheet's rows that have a value, after the first `skipped` of them.
    pub fn rows<'a>(&'a self, sheet: &'a Sheet, skipped: usize) -> impl Iterator<Item = Row<'a>> {
        let start = sheet.rows.get(skipped).map_or(sheet.cells.len(), |&at| at);
        let rows = sheet.cells[start..].chunk_by(|a, b| a.row == b.row);
        let strings = &*self.strings;
        rows.map(move |cells| Row { strings, cells })
    }
}

impl<'a> Row<'a> {
    /// As the program shows it, from 1.
    pub fn number(self) -> u32 {
        self.cells[0].row + 1
    }

    /// Each cell's text, from column A to the last that is filled.
    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        let mut next = 0;
        self.cells.iter().flat_map(move |cell| {
            let empty = cell.column - std::mem::replace(&mut next, cell.column + 1);
            let text = &self.strings[cell.text.start as usize..cell.text.end as usize];
            std::iter::repeat_n("", empty as usize).chain([text])
        })
    }
}

/// What a file says that a cell holds.
enum Value<'a> {
    Text(&'a str),
    /// The string with this number.
    Shared(usize),
    Number {
        value: f64,
        style: usize,
    },
    Truth(bool),
}

/// What the two file formats fill in alike.
struct Builder<'a> {
    workbook: Workbook,
    shared: Vec<Range<u32>>,
    formats: Formats,
    /// The sheet being read.
    sheet: Sheet,
    budget: &'a Budget,
}

impl<'a> Builder<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self {
            workbook: Workbook::default(),
            shared: Vec::new(),
            formats: Formats::default(),
            sheet: Sheet::default(),
            budget,
        }
    }

    fn store(&mut self, text: &str) -> Result<Range<u32>> {
        let (strings, text) = (&mut self.workbook.strings, text.trim());
        let start = strings.len();
        limits::check_text(start + text.len())?;
        match text.contains('\r') {
            true => *strings += &text.replace("\r\n", "\n").replace('\r', "\n"),
            false => *strings += text,
        }
        Ok(start as u32..strings.len() as u32)
    }

    fn share(&mut self, text: &str) -> Result<()> {
        let stored = self.store(text)?;
        self.shared.push(stored);
        Ok(())
    }

    fn set(&mut self, row: u32, column: u32, value: Value<'_>) -> Result<()> {
        if column >= MAX_COLUMNS || row == u32::MAX {
            return Err(Error::damaged("a cell lies outside its sheet"));
        }
        let text = match value {
            Value::Text(text) => self.store(text)?,
            Value::Shared(number) => (self.shared.get(number).cloned())
                .ok_or_else(|| Error::damaged("a cell's text is missing"))?,
            Value::Number { value, style } => self.store(&self.formats.show(value, style))?,
            Value::Truth(truth) => self.store(if truth { "TRUE" } else { "FALSE" })?,
        };
        if !text.is_empty() {
            self.budget.spend(text.len() as u64)?;
            self.sheet.cells.push(Cell { row, column, text });
        }
        Ok(())
    }

    fn note(&mut self, row: u32, text: &str) -> Result<()> {
        self.budget.spend(text.len() as u64)?;
        let notes = self.sheet.notes.entry(row.saturating_add(1)).or_default();
        notes.extend([if notes.is_empty() { "" } else { "\n" }, text.trim()]);
        Ok(())
    }

    fn end_sheet(&mut self, name: String, is_hidden: bool) -> Result<()> {
        // With no rows to go with, notes are the rows.
        if self.sheet.cells.is_empty() {
            for (number, note) in std::mem::take(&mut self.sheet.notes) {
                self.set(number - 1, 0, Value::Text(&note))?;
            }
        }
        let mut sheet = std::mem::take(&mut self.sheet);
        (sheet.name, sheet.is_hidden) = (name, is_hidden);
        if is_hidden {
            (sheet.cells, sheet.notes) = Default::default();
        }
        sheet.cells.sort_by_key(|cell| (cell.row, cell.column));
        sheet.cells.dedup_by_key(|cell| (cell.row, cell.column));
        let mut start = 0;
        for row in sheet.cells.chunk_by(|a, b| a.row == b.row) {
            // Whoever reads the row passes its empty cells too.
            self.budget.spend(row[row.len() - 1].column.into())?;
            sheet.rows.push(start);
            start += row.len();
        }
        self.workbook.sheets.push(sheet);
        Ok(())
    }
}
