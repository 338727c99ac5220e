//! A record's named values to a document, whether they come from JSON, a table or a sheet.

mod column;
mod fields;
mod held;
mod names;
mod values;

use std::borrow::Cow;

use super::Request;
use super::output::Output;
use crate::columns::Columns;
use crate::report::Cause;
use crate::{Document, Item, html};
use column::{Column, EXPORTED_OBJECTS, Exported};
pub use held::{HeldRecords, RecordReader};
pub(crate) use names::{Names, Role, is_inside, is_named};
pub(crate) use values::{Nesting, Record, Span, Values, append, is_blank};

/// Where a record stands in its file.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub line: u64,
    /// What it is known by if it has no id.
    pub number: u64,
    pub encoding: &'static str,
}

/// Knows the columns that one portion has shown so far.
pub(super) struct Assembler<'a> {
    request: Request<'a>,
    /// The dotted path of the array that holds the records, with a dot after it, or nothing.
    envelope: &'a str,
    columns: Vec<Column<'a>>,
    /// A table with no text column gives all its columns as the text.
    pub all_is_text: bool,
    /// The columns that the current record's id, title, URL and text came from.
    used: Vec<usize>,
}

impl<'a> Assembler<'a> {
    pub fn new(request: Request<'a>, envelope: &'a str) -> Self {
        Self {
            request,
            envelope,
            columns: Vec::new(),
            all_is_text: false,
            used: Vec::new(),
        }
    }

    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    /// Returns its number.
    pub fn add_column(&mut self, name: &str) -> usize {
        let full_name = format!("{}{name}", self.envelope);
        self.columns
            .push(Column::new(name, &full_name, self.request));
        self.columns.len() - 1
    }

    pub fn suits(&self, role: Role, name: &str) -> bool {
        self.request.names().rank(role, name).is_some()
    }

    /// Whether every value is of use, and not only those that are [asked for](Self::asks_for).
    pub fn takes_all(&self) -> bool {
        self.request.options().keeps_record_rest() || self.request.samples_any()
    }

    /// Whether a role or a field is in this member, or inside it.
    pub fn asks_for(&self, name: &str) -> bool {
        let (names, full_name) = (self.request.names(), format!("{}{name}", self.envelope));
        let roles = Role::ALL.into_iter().flat_map(|role| names.of(role));
        let fields = self
            .request
            .settings
            .schema
            .iter()
            .map(|field| &*field.name);
        let mut wanted = roles
            .chain(fields)
            .chain(names.asked().map(|(_, name)| name));
        let top = name.split('.').next().unwrap_or_default();
        EXPORTED_OBJECTS.contains(&top)
            || wanted.any(|wanted| {
                [name, &full_name]
                    .iter()
                    .any(|name| is_named(name, wanted) || is_inside(name, wanted))
            })
    }

    /// The column that suits the role best, never a blank one before another. With a `choice`,
    /// only that one of the role's names will do.
    fn pick(&self, record: Record<'_>, role: Role, choice: Option<usize>) -> Option<usize> {
        let candidates = record.iter().filter_map(|(value, text)| {
            let rank = self.columns[value.column()].rank(role)?;
            let is_chosen = choice.is_none_or(|choice| choice == rank.choice);
            is_chosen.then(|| (is_blank(text), rank, value.column()))
        });
        candidates.min().map(|(.., column)| column)
    }

    /// The role that a record of JSON must have and lacks.
    pub fn lacks(&self, record: Record<'_>) -> Option<Role> {
        let is_needed =
            |&role: &Role| role == Role::Text || self.request.options().id_field.is_some();
        let mut needed = [Role::Id, Role::Text].into_iter().filter(is_needed);
        let has = |role| {
            (record.iter()).any(|(value, _)| self.columns[value.column()].rank(role).is_some())
        };
        needed.find(|&role| !has(role))
    }

    fn take<'r>(&mut self, record: Record<'r>, role: Role) -> Cow<'r, str> {
        let column = self.pick(record, role, None);
        self.used.extend(column);
        column.map_or(Cow::from(""), |column| record.column(column))
    }

    pub fn read(&mut self, record: Record<'_>, at: Position, output: &mut Output<'_>) {
        if let Some(document) = self.plain(record) {
            return output.document(document, Some(at.number), at.encoding);
        }
        self.used.clear();
        let mut document = Document::new(self.take(record, Role::Id), "")
            .title(self.take(record, Role::Title))
            .url(self.take(record, Role::Url));
        if let Err(error) = self.read_content(record, &mut document) {
            return output.skip(Some(at.line), Cause::Malformed(error.to_string()));
        }
        self.sample(record);
        self.read_fields(record, &mut document, at.line, output);
        output.document(document, Some(at.number), at.encoding);
    }

    /// The usual record, read in one pass: it has a text, and each value is the only one for its role.
    #[inline]
    fn plain<'r>(&self, record: Record<'r>) -> Option<Document<'r>> {
        let (mut document, mut is_filled) = (Document::default(), [false; Role::ALL.len()]);
        for (value, text) in record.iter() {
            let role = self.columns[value.column()].sole_role?;
            if std::mem::replace(&mut is_filled[role as usize], true) {
                return None;
            }
            *match role {
                Role::Id => &mut document.id,
                Role::Title => &mut document.title,
                Role::Url => &mut document.url,
                Role::Text => &mut document.text,
            } = text.into();
        }
        is_filled[Role::Text as usize].then_some(document)
    }

    /// Fills in the text and the rest.
    fn read_content<'r>(
        &mut self,
        record: Record<'r>,
        document: &mut Document<'r>,
    ) -> Result<(), html::PageError> {
        let options = self.request.options();
        for choice in 0..options.text_field.len().max(1) {
            let choice = (options.text_field.len() > 1).then_some(choice);
            let Some(column) = self.pick(record, Role::Text, choice) else {
                continue;
            };
            self.used.push(column);
            let mut text = record.column(column);
            if self.columns[column].is_html {
                let page = html::extract(&text, self.request.settings.html_mode())?;
                if is_blank(&document.title) {
                    document.title = page.title.into();
                }
                if options.keeps_rest() {
                    append(&mut document.rest, "\n\n", page.rest.into());
                }
                text = page.text.into();
            }
            match choice {
                None => document.text = text,
                Some(_) => append(&mut document.text, "\n\n", text),
            }
        }
        self.pass_over_bookkeeping(record);
        if !self.all_is_text && !options.keeps_record_rest() {
            return Ok(());
        }
        for (value, text) in record.iter().filter(|(_, text)| !is_blank(text)) {
            let column = &mut self.columns[value.column()];
            let (part, mark) = match self.all_is_text {
                true => (&mut document.text, &mut column.summary.in_text),
                false if self.used.contains(&value.column()) => continue,
                false => (&mut document.rest, &mut column.summary.in_rest),
            };
            *mark = true;
            let text = match column.is_html {
                true => html::extract(text, html::HtmlMode::AllText)?.text.into(),
                false => text.into(),
            };
            append(part, "\t", text);
        }
        Ok(())
    }

    /// Whether the record has only what zici's own JSON has.
    fn is_exported(&self, record: Record<'_>) -> bool {
        (record.iter()).all(|(value, _)| self.columns[value.column()].exported.is_some())
    }

    /// So that zici's own JSON reads back unchanged.
    fn pass_over_bookkeeping(&mut self, record: Record<'_>) {
        if record.iter().count() == self.used.len() || !self.is_exported(record) {
            return;
        }
        let has_kinds = self.exported_kinds(record).next().is_some();
        for (value, text) in record.iter() {
            let is_bookkeeping = match self.columns[value.column()].exported {
                Some(Exported::Encoding) => encoding_rs::Encoding::for_label(text.as_bytes())
                    .is_some_and(|own| own.name() == text),
                Some(Exported::Field | Exported::Kind) => has_kinds,
                _ => false,
            };
            if is_bookkeeping && self.used.last() != Some(&value.column()) {
                self.used.push(value.column());
            }
        }
    }

    /// Reports the columns that were seen.
    pub fn finish(self, output: &mut Output<'_>) {
        let summaries = self.columns.into_iter().map(|column| column.summary);
        (output.visit)(Item::Columns(Columns::of(summaries)));
    }
}
