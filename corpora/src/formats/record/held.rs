//! Records that a program holds, such as Python's dicts, read by the same rules as a file's.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use zici_base::Schema;

use super::{Assembler, Nesting, Position, Role, Span, Values};
use crate::formats::output::Output;
use crate::formats::{Request, Settings};
use crate::report::Origin;
use crate::{Columns, Item, ReadError, ReadOptions};

/// Some records, each a list of named texts. A name inside an object is dotted.
#[derive(Default)]
pub struct HeldRecords {
    names: Vec<String>,
    columns: HashMap<String, usize>,
    /// Each with its number, which messages give as its line.
    records: Vec<(u64, Values)>,
}

impl HeldRecords {
    /// Adds a record, of under 4 GiB. Each value has a name, and is or is not part of an array.
    pub fn push<'a>(
        &mut self,
        number: u64,
        values: impl Iterator<Item = (&'a str, &'a str, bool)>,
    ) {
        let mut own = Values::default();
        for (name, text, is_element) in values {
            let column = self.columns.get(name).copied().unwrap_or_else(|| {
                self.columns.insert(name.to_owned(), self.names.len());
                self.names.push(name.to_owned());
                self.names.len() - 1
            });
            let start = own.decoded.len();
            own.decoded += text;
            let nesting = if is_element {
                Nesting::Element
            } else {
                Nesting::Alone
            };
            own.push(column, Span::Decoded(start..own.decoded.len()), nesting);
        }
        self.records.push((number, own));
    }
}

/// Makes documents of [`HeldRecords`].
#[derive(Clone)]
pub struct RecordReader {
    settings: Settings,
    origin: Arc<Origin>,
}

impl RecordReader {
    /// Messages call the records `name`. The fields of `schema` are kept, and those of the options.
    pub fn new(name: &str, options: &ReadOptions, mut schema: Schema) -> Result<Self, ReadError> {
        (options.fields.iter()).try_for_each(|field| schema.declare(field))?;
        let mut settings = Settings::new(options)?;
        settings.schema = schema;
        let origin = Origin::new(name, "");
        Ok(Self { settings, origin })
    }

    /// The options that it reads by.
    pub fn options(&self) -> &ReadOptions {
        &self.settings.options
    }

    /// The fields that it keeps.
    pub fn schema(&self) -> &Schema {
        &self.settings.schema
    }

    /// Which of the names could give the id, the title, the URL and the text, each best first.
    pub fn roles<'n>(&self, names: &[&'n str]) -> [Vec<&'n str>; 4] {
        let known = request(&self.settings).names();
        Role::ALL.map(|role| {
            let ranked = names
                .iter()
                .filter_map(|&name| Some((known.rank(role, name)?, name)));
            let mut ranked: Vec<_> = ranked.collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            ranked.into_iter().map(|(_, name)| name).collect()
        })
    }

    /// Whether the value with this name, or anything inside it, is of any use.
    pub fn wants(&self, name: &str) -> bool {
        let assembler = Assembler::new(request(&self.settings), "");
        self.options().all_fields || assembler.takes_all() || assembler.asks_for(name)
    }

    /// Keeps a field for each name that has no other use, of the kind that its values suggest.
    pub fn keep_all_fields<'a>(
        &mut self,
        batches: impl Iterator<Item = &'a HeldRecords>,
    ) -> Result<(), ReadError> {
        let (mut sampler, mut columns) = (self.clone(), Columns::default());
        for batch in batches {
            sampler.settings.settled = Some(HashSet::from_iter(columns.settled().map(Into::into)));
            sampler.read(batch, &mut |item| {
                if let Item::Columns(later) = item {
                    columns.append(later);
                }
            });
        }
        Ok(columns.declare_in(&mut self.settings.schema)?)
    }

    /// Visits each document, whose `line` is its record's number, and whatever was wrong with it.
    pub fn read(&self, batch: &HeldRecords, visit: &mut dyn FnMut(Item<'_>)) {
        let mut assembler = Assembler::new(request(&self.settings), "");
        for name in &batch.names {
            assembler.add_column(name);
        }
        let origin = &self.origin;
        let mut output = Output {
            origin,
            options: &self.settings.options,
            visit,
        };
        for &(number, ref values) in &batch.records {
            let at = Position {
                line: number,
                number,
                encoding: "",
            };
            assembler.read(values.of(""), at, &mut output);
        }
        assembler.finish(&mut output);
    }
}

fn request(settings: &Settings) -> Request<'_> {
    Request {
        settings,
        is_opening: false,
    }
}
