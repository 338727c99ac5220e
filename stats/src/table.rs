//! What every statistic gives: named columns, rows that are read one by one, and totals.

use std::io;

use serde::ser::{Serialize, Serializer};
use zici_base::{Cell, CsvWriter, Value};

use crate::error::{Result, StatsError};

/// One value of a [`Row`].
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// The corpus's own text, or an id.
    Text(String),
    /// A count, or an offset in bytes.
    Count(u64),
    /// A rate or a score. It is finite.
    Figure(f64),
    /// A value of the field that was counted by; none for the documents that lack one.
    Value(Option<Value<'static>>),
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => to.serialize_str(text),
            Self::Count(count) => to.serialize_u64(*count),
            Self::Figure(figure) => to.serialize_f64(*figure),
            Self::Value(value) => value.as_ref().map(Value::plain).serialize(to),
        }
    }
}

impl<'a> From<&'a Datum> for Cell<'a> {
    fn from(datum: &'a Datum) -> Self {
        match datum {
            Datum::Text(text) => text.as_str().into(),
            Datum::Count(count) => Self::Number(*count as f64),
            Datum::Figure(figure) => Self::Number(*figure),
            Datum::Value(value) => value.as_ref().into(),
        }
    }
}

/// A line of a concordance, or a term with its figures. It serializes as an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub(crate) columns: &'static [&'static str],
    pub(crate) data: Vec<Datum>,
}

impl Row {
    /// A value for each of the [columns](Table::columns).
    pub fn data(&self) -> &[Datum] {
        &self.data
    }

    /// The value in a column.
    pub fn get(&self, column: &str) -> Option<&Datum> {
        self.data
            .get(self.columns.iter().position(|own| *own == column)?)
    }

    /// The value in a column, to change.
    pub fn get_mut(&mut self, column: &str) -> Option<&mut Datum> {
        self.data
            .get_mut(self.columns.iter().position(|own| *own == column)?)
    }

    /// The text in a column; empty if it has none.
    pub fn text(&self, column: &str) -> &str {
        match self.get(column) {
            Some(Datum::Text(text)) => text,
            _ => "",
        }
    }

    /// The count or figure in a column; NaN if it has none.
    pub fn number(&self, column: &str) -> f64 {
        match self.get(column) {
            Some(Datum::Count(count)) => *count as f64,
            Some(Datum::Figure(figure)) => *figure,
            _ => f64::NAN,
        }
    }

    /// Writes the columns' names and the rows as CSV that Excel opens, and in which text stays text.
    pub fn write_csv<E: From<io::Error> + From<StatsError>>(
        columns: &[&str],
        rows: impl Iterator<Item = Result<Self>>,
        out: impl io::Write,
    ) -> Result<(), E> {
        let mut sheet = CsvWriter::for_excel(out)?;
        sheet.row(columns.iter().copied())?;
        for row in rows {
            sheet.row(&row?.data)?;
        }
        Ok(sheet.finish().map(drop)?)
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.columns.iter().zip(&self.data))
    }
}

/// What holds for the whole table, however few of its rows were asked for.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// A concordance's occurrences, or a list's terms.
    pub total: u64,
    /// The documents that were counted, or for a concordance those with an occurrence.
    pub documents: u64,
    /// The words, characters or n-grams in those documents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u64>,
    /// The same for the keywords' reference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_tokens: Option<u64>,
    /// How often the word occurs whose collocates these are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occurrences: Option<u64>,
}

/// The result of [`Study::run`](crate::Study::run). It yields its rows in order, from a temporary
/// file if they are many.
pub struct Table {
    /// The name of each column.
    pub columns: &'static [&'static str],
    /// The totals.
    pub summary: Summary,
    rows: Box<dyn Iterator<Item = Result<Vec<Datum>>> + Send>,
}

impl Table {
    pub(crate) fn new(
        columns: &'static [&'static str],
        summary: Summary,
        rows: impl Iterator<Item = Result<Vec<Datum>>> + Send + 'static,
    ) -> Self {
        Self {
            columns,
            summary,
            rows: Box::new(rows),
        }
    }
}

impl Iterator for Table {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        let columns = self.columns;
        Some(self.rows.next()?.map(|data| Row { columns, data }))
    }
}
