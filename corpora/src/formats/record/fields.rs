//! A record's values as typed fields.

use std::collections::HashMap;

use zici_base::{BadValue, FieldKind, Value};

use super::column::{Exported, kind_named};
use super::{Assembler, Nesting, Record, is_blank};
use crate::Document;
use crate::formats::output::Output;

impl<'a> Assembler<'a> {
    /// Shows each value that has no role to its column's guess at a kind.
    pub(super) fn sample(&mut self, record: Record<'_>) {
        if !self.request.samples_any() {
            return;
        }
        for (value, text) in record.iter().filter(|(_, text)| !is_blank(text)) {
            let column = &mut self.columns[value.column()];
            let is_rest = column.exported == Some(Exported::Content);
            if column.is_sampled && !is_rest && !self.used.contains(&value.column()) {
                match value.nesting {
                    Nesting::Alone => column.summary.guess.see(text),
                    _ => column.summary.guess.see_list(),
                }
            }
        }
    }

    /// The kinds that an exported record gives for its fields.
    pub(super) fn exported_kinds(
        &self,
        record: Record<'_>,
    ) -> impl Iterator<Item = (&str, FieldKind)> {
        record.iter().filter_map(|(value, text)| {
            let column = &self.columns[value.column()];
            let kind = (column.exported == Some(Exported::Kind)).then(|| kind_named(text))??;
            Some((column.exported_field(), kind))
        })
    }

    /// A bad value is named, and the document is kept without it.
    pub(super) fn read_fields<'r>(
        &'r self,
        record: Record<'r>,
        document: &mut Document<'r>,
        line: u64,
        output: &mut Output<'_>,
    ) {
        let schema = &self.request.settings.schema;
        let exported: Option<HashMap<_, _>> = (self.exported_kinds(record).next())
            .filter(|_| self.is_exported(record))
            .map(|_| self.exported_kinds(record).collect());
        if schema.is_empty() && exported.is_none() {
            return;
        }
        let field_of = |column: usize| match (&self.columns[column], &exported) {
            (column, Some(kinds)) if column.exported == Some(Exported::Field) => {
                let name = column.exported_field();
                let declared = schema.get(name).map(|field| field.kind);
                Some((name, declared.or(kinds.get(name).copied())?))
            }
            (column, _) => column.field.map(|field| (field.name.as_str(), field.kind)),
        };
        let mut keep = |name: &'r str, parsed: Result<Option<Value<'r>>, BadValue>| match parsed {
            Ok(Some(value)) if document.fields.get(name).is_none() => {
                document.fields.set(name, value)
            }
            Ok(_) => {}
            Err(bad) => output.warn(
                Some(line),
                format!("{name}: {bad}; the document is kept without this value"),
            ),
        };
        let mut listed = Vec::new();
        for (value, text) in record.iter() {
            match (field_of(value.column()), value.nesting) {
                (Some((name, kind)), Nesting::Alone) => keep(name, kind.parse(text)),
                (Some(field), _) => listed.push((field, text)),
                (None, _) => {}
            }
        }
        listed.sort_by_key(|(field, _)| *field);
        for list in listed.chunk_by(|a, b| a.0 == b.0) {
            let (name, kind) = list[0].0;
            keep(name, kind.parse_list(list.iter().map(|(_, text)| text)));
        }
    }
}
