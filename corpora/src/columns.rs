//! Which columns do the records have, and what became of them? A build says so once, at its end.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use zici_base::{Declaration, FieldError, KindGuess, Schema};

use crate::ReadOptions;
use crate::formats::{Names, is_named};

/// Records that use their data as keys have no end of columns.
const MAX_COLUMNS: usize = 4096;
const MAX_LISTED: usize = 20;
const MAX_NAME_CHARS: usize = 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// Empty for the values that are past the limits on names.
    pub name: String,
    /// From the top of the file, if that wraps its records in an object.
    full_name: String,
    is_field: bool,
    pub in_rest: bool,
    pub in_text: bool,
    pub guess: KindGuess,
}

impl Summary {
    pub fn new(name: &str, full_name: &str, is_field: bool) -> Self {
        Self {
            name: name.to_owned(),
            full_name: full_name.to_owned(),
            is_field,
            ..Self::default()
        }
    }
}

/// The columns of some records, in the order in which they first appear. Fields inside a JSON
/// object are columns with dotted names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Columns {
    list: Vec<Summary>,
    places: HashMap<String, usize>,
}

impl Columns {
    pub(crate) fn of(summaries: impl Iterator<Item = Summary>) -> Self {
        let mut columns = Self::default();
        summaries.for_each(|summary| columns.add(summary));
        columns
    }

    fn add(&mut self, later: Summary) {
        if let Some(&place) = self.places.get(&later.name) {
            let own = &mut self.list[place];
            own.in_rest |= later.in_rest;
            own.in_text |= later.in_text;
            own.guess.append(&later.guess);
        } else if self.list.len() < MAX_COLUMNS && !later.name.is_empty() {
            self.places.insert(later.name.clone(), self.list.len());
            self.list.push(later);
        }
    }

    /// Adds what a later part of the input showed.
    pub fn append(&mut self, later: Self) {
        later.list.into_iter().for_each(|summary| self.add(summary));
    }

    /// Those whose kind no later value can change.
    pub(crate) fn settled(&self) -> impl Iterator<Item = &str> {
        let settled = self.list.iter().filter(|column| column.guess.is_settled());
        settled.map(|column| &*column.name)
    }

    /// Declares a field for each column that has values and is not one yet.
    pub fn declare_in(&self, schema: &mut Schema) -> Result<(), FieldError> {
        self.declarations()
            .try_for_each(|field| schema.declare(&field))
    }

    fn declarations(&self) -> impl Iterator<Item = Declaration> {
        let free = (self.list.iter()).filter(|column| !column.is_field && !column.guess.is_empty());
        free.map(|column| Declaration {
            name: column.name.clone(),
            kind: Some(column.guess.kind(&column.name)),
        })
    }

    fn names(&self, chosen: impl Fn(&Summary) -> bool) -> Vec<&str> {
        let chosen = self.list.iter().filter(|column| chosen(column));
        chosen.map(|column| &*column.name).collect()
    }

    /// For each name that the options give and no record has, its flag and a warning.
    pub(crate) fn unknown_names(&self, options: &ReadOptions) -> Vec<(String, String)> {
        let exists = |wanted: &str| {
            self.list.iter().any(|column| {
                let exported = column.name.strip_prefix("fields.").unwrap_or_default();
                [&*column.name, &column.full_name, exported]
                    .iter()
                    .any(|name| is_named(name, wanted))
            })
        };
        let found = listing(&self.names(|_| true));
        let unknown = Names(options).asked().filter(|(_, name)| !exists(name));
        let warning = |(flag, name)| {
            let warning = format!("{flag} {name:?}: no record has it (found {found})");
            (flag, warning)
        };
        unknown.map(warning).collect()
    }

    /// What a build has to say about them.
    pub(crate) fn notes(&self) -> Vec<String> {
        let in_text = self.names(|column| column.in_text);
        let in_rest = self.names(|column| column.in_rest && column.name != "rest");
        let free: Vec<_> = (self.declarations())
            .filter_map(|field| Some(format!("{}:{}", shortened(&field.name), field.kind?)))
            .collect();
        let notes = [
            (
                in_text.len(),
                format!(
                    "a table has no text column, so its text is all of {}; --text-field chooses",
                    listing(&in_text)
                ),
            ),
            (
                in_rest.len(),
                format!(
                    "kept {} as the rest, which is searched but ranks below the text; --no-rest leaves it out",
                    listing(&in_rest)
                ),
            ),
            (
                free.len(),
                format!(
                    "{} could be filtered on: keep them with --field NAME:KIND or --all-fields",
                    some_of(free.into_iter())
                ),
            ),
        ];
        notes
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(_, note)| note)
            .collect()
    }
}

fn shortened(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARS).collect()
}

/// Some of the names, in quotes.
pub(crate) fn listing(names: &[impl AsRef<str>]) -> String {
    some_of(
        names
            .iter()
            .map(|name| format!("{:?}", shortened(name.as_ref()))),
    )
}

fn some_of(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = items.by_ref().take(MAX_LISTED).collect();
    shown.extend(items.next().map(|_| "…".to_owned()));
    match shown.is_empty() {
        true => "none".to_owned(),
        false => shown.join(", "),
    }
}
