//! The rows of a table or a sheet to documents.

use std::borrow::Cow;
use std::ops::Range;

use crate::formats::Request;
use crate::formats::output::Output;
use crate::formats::record::{
    Assembler, Names, Nesting, Position, Role, Span, Values, is_blank, is_named,
};
use crate::report::Cause;

/// What a table's columns are called.
pub(crate) struct Header {
    /// Empty if the table has no header. Columns without a name are known by their numbers.
    pub names: Vec<String>,
    /// `None` if all the columns are the text.
    pub text_column: Option<usize>,
}

impl Header {
    /// Checks that the columns that the user gave a role to exist.
    pub fn new(mut row: &[String], names: Names<'_>) -> Result<Self, Cause> {
        let ranked =
            |(column, name): (usize, &String)| Some((names.rank(Role::Text, name)?, column));
        let best = row.iter().enumerate().filter_map(ranked).min();
        let mut text_column = best.map(|(_, column)| column);
        let number = |name: &String| name.parse::<usize>().ok()?.checked_sub(1);
        if let (None, Some(column)) = (
            text_column,
            names.chosen(Role::Text).first().and_then(number),
        ) {
            (row, text_column) = (&[], Some(column));
        }
        for role in Role::ALL.into_iter().rev() {
            let exists = |wanted: &&String| match row {
                [] => number(wanted).is_some(),
                _ => row.iter().any(|name| is_named(name, wanted)),
            };
            if let Some(wanted) = names.chosen(role).iter().find(|wanted| !exists(wanted)) {
                let message = Names::missing(Some(wanted), role, "column", row);
                return Err(Cause::Lacks(role.word(), message));
            }
        }
        Ok(Self {
            names: row.to_vec(),
            text_column,
        })
    }
}

pub(crate) struct RowReader<'a> {
    header: &'a Header,
    assembler: Assembler<'a>,
    values: Values,
    id_columns: Vec<usize>,
}

impl<'a> RowReader<'a> {
    pub fn new(header: &'a Header, request: Request<'a>) -> Self {
        let mut assembler = Assembler::new(request, "");
        assembler.all_is_text = header.text_column.is_none();
        let mut reader = Self {
            header,
            assembler,
            values: Values::default(),
            id_columns: Vec::new(),
        };
        reader.widen(header.names.len());
        reader
    }

    fn widen(&mut self, width: usize) {
        for column in self.assembler.columns()..width {
            let name = match self.header.names.get(column) {
                Some(name) if !name.is_empty() => name.clone(),
                _ => (column + 1).to_string(),
            };
            self.id_columns
                .extend(self.assembler.suits(Role::Id, &name).then_some(column));
            self.assembler.add_column(&name);
        }
    }

    /// Takes a row's cells, each with its place in `source` unless it is owned. Returns how many
    /// there are up to the last that is filled: none for an empty row or a repeated header.
    pub fn load<'c>(
        &mut self,
        source: &str,
        cells: impl Iterator<Item = (Cow<'c, str>, Range<usize>)>,
    ) -> usize {
        self.values.clear();
        let mut filled = 0;
        for (column, (text, bytes)) in cells.enumerate() {
            filled = if is_blank(&text) { filled } else { column + 1 };
            match text {
                Cow::Borrowed(_) => self
                    .values
                    .push(column, Span::Source(bytes), Nesting::Alone),
                Cow::Owned(text) => self.values.push_text(column, &text),
            }
        }
        self.values.truncate(filled);
        let is_header = self
            .values
            .of(source)
            .texts()
            .map(str::trim)
            .eq(&self.header.names);
        if is_header { 0 } else { filled }
    }

    /// Reads the row that was loaded.
    pub fn read(&mut self, source: &str, at: Position, output: &mut Output<'_>) {
        self.widen(self.values.len());
        let record = self.values.of(source);
        let mut ids = self
            .id_columns
            .iter()
            .filter_map(|&column| record.texts().nth(column));
        if let Some(id) = ids.find(|id| id.contains("E+") && id.parse::<f64>().is_ok()) {
            let advice = "a spreadsheet has rounded it; save the column as text";
            output.warn(
                Some(at.line),
                format!("the id {id} may not be unique, as {advice}"),
            );
        }
        self.assembler.read(record, at, output);
    }

    pub fn finish(self, output: &mut Output<'_>) {
        self.assembler.finish(output);
    }
}
