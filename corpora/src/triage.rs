//! What becomes of a bad record or an unreadable file, whoever is reading.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::report::{Cause, Origin};
use crate::{Batch, Columns, Document, Item, MAX_ID_BYTES, ReadError, ReadOptions, Skip};

/// More would only bury the summary.
const MAX_WARNINGS: usize = 1000;
const EXAMPLES: usize = 3;

/// Lets documents through, counts what was skipped, and words the warnings. Under `strict`, a bad
/// record or an unreadable file is an error instead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Triage {
    strict: bool,
    documents: u64,
    skipped: u64,
    /// A few skips, errors first, to explain a run that read nothing.
    examples: Vec<(bool, String)>,
    warned: usize,
    untold: Vec<String>,
    /// By the part that they have no field for. One wrong name is one warning.
    lacking: BTreeMap<String, Lacking>,
    columns: Columns,
    /// How many files of each kind were left out.
    kinds: BTreeMap<String, u64>,
}

/// Records or tables that were skipped for want of one field.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Lacking {
    first: String,
    /// Where the first few are.
    places: Vec<String>,
    count: u64,
}

impl Lacking {
    fn append(&mut self, later: Self) {
        if self.count == 0 {
            self.first = later.first;
        }
        let room = EXAMPLES + 1 - self.places.len();
        self.places.extend(later.places.into_iter().take(room));
        self.count += later.count;
    }

    fn warning(&self) -> String {
        let (first, others) = (&self.first, self.places[1..].join(", "));
        match self.count - self.places.len() as u64 {
            0 if others.is_empty() => format!("skipped {first}"),
            0 => format!("skipped {first} (likewise {others})"),
            more => format!("skipped {first} (likewise {others} and {more} more)"),
        }
    }
}

/// What [`Triage::sort`] made of an item.
pub enum Sorted<'a> {
    /// It is to be used.
    Document(Document<'a>),
    /// It was left out, and has been counted.
    Skipped(Skip),
    /// It was only a remark.
    Noted,
}

impl Triage {
    /// Nothing has been read yet.
    pub fn new(strict: bool) -> Self {
        Self {
            strict,
            ..Self::default()
        }
    }

    /// Takes the next item of the input.
    pub fn sort<'a>(&mut self, item: Item<'a>) -> Result<Sorted<'a>, ReadError> {
        let skip = match item {
            Item::Document(document) if document.id.len() <= MAX_ID_BYTES => {
                self.documents += 1;
                return Ok(Sorted::Document(document));
            }
            Item::Document(document) => {
                let origin = Origin::new(document.source_name, document.source);
                Skip::new(&origin, document.line, Cause::LongId)
            }
            Item::Skipped(skip) => skip,
            Item::Warning(warning) => {
                self.warn(warning);
                return Ok(Sorted::Noted);
            }
            Item::Columns(columns) => {
                self.columns.append(columns);
                return Ok(Sorted::Noted);
            }
        };
        if self.strict && skip.is_error() {
            return Err(ReadError::Strict(skip));
        }
        self.skipped += 1;
        if let Some(kind) = skip.file_kind() {
            *self.kinds.entry(kind).or_default() += 1;
        }
        self.add_example((skip.is_error(), skip.to_string()));
        if let Some(part) = skip.lacking() {
            self.lacking
                .entry(part.to_owned())
                .or_default()
                .append(Lacking {
                    first: skip.to_string(),
                    places: vec![skip.location().to_string()],
                    count: 1,
                });
        } else if skip.is_surprising() {
            self.warn(format_args!("skipped {skip}"));
        }
        Ok(Sorted::Skipped(skip))
    }

    /// Reads a batch, and passes its documents to `visit` until the first error.
    pub fn read<E: From<ReadError>>(
        &mut self,
        batch: Batch,
        mut visit: impl FnMut(Document<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut outcome = Ok(());
        batch.read(&mut |item| {
            if outcome.is_ok() {
                outcome = match self.sort(item) {
                    Ok(Sorted::Document(document)) => visit(document),
                    other => other.map(drop).map_err(E::from),
                };
            }
        });
        outcome
    }

    fn add_example(&mut self, example: (bool, String)) {
        self.examples.push(example);
        self.examples.sort_by_key(|(is_error, _)| !is_error);
        self.examples.truncate(EXAMPLES);
    }

    /// Adds a warning about the input, unless there have been too many.
    pub fn warn(&mut self, message: impl Display) {
        match self.warned {
            ..MAX_WARNINGS => self.untold.push(message.to_string()),
            MAX_WARNINGS => {
                (self.untold).push("further warnings about the input are not shown".into())
            }
            _ => {}
        }
        self.warned += 1;
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.untold)
    }

    /// Adds what another reader found in a later part of the input.
    pub fn append(&mut self, later: Self) {
        self.documents += later.documents;
        self.skipped += later.skipped;
        (later.examples.into_iter()).for_each(|example| self.add_example(example));
        (later.untold.into_iter()).for_each(|warning| self.warn(warning));
        for (part, lacking) in later.lacking {
            self.lacking.entry(part).or_default().append(lacking);
        }
        self.columns.append(later.columns);
        for (kind, count) in later.kinds {
            *self.kinds.entry(kind).or_default() += count;
        }
    }

    /// At the end of the input: warns of fields that records lacked, and of any that `options`
    /// name and no record had.
    pub fn conclude(&mut self, options: &ReadOptions) {
        let lacking = std::mem::take(&mut self.lacking);
        // These are never among the warnings that are too many to show.
        self.untold.extend(lacking.values().map(Lacking::warning));
        for (flag, warning) in self.columns.unknown_names(options) {
            if !lacking.keys().any(|part| flag == format!("--{part}-field")) {
                self.untold.push(warning);
            }
        }
    }

    /// At the end of the input: what became of the records' other columns.
    pub fn notes(&self) -> Vec<String> {
        self.columns.notes()
    }

    /// How many documents were let through.
    pub fn documents(&self) -> u64 {
        self.documents
    }

    /// How many files and records were left out.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// How many of those were files of each kind, such as `.doc` or `scanned .pdf`.
    pub fn skipped_kinds(&self) -> &BTreeMap<String, u64> {
        &self.kinds
    }

    /// Whether a record was bad or a file unreadable.
    pub fn has_errors(&self) -> bool {
        self.examples.iter().any(|(is_error, _)| *is_error)
    }

    /// At the end of the input: reading no document is an error that names what was found instead.
    pub fn require_documents(&self) -> Result<(), ReadError> {
        if self.documents > 0 {
            return Ok(());
        }
        let mut lines = vec![match self.skipped {
            0 => "no files or records were found".to_owned(),
            count => format!("{count} skipped"),
        }];
        lines.extend(self.examples.iter().map(|(_, skip)| skip.clone()));
        if let more @ 1.. = self.skipped - self.examples.len() as u64 {
            lines.push(format!("and {more} more"));
        }
        Err(ReadError::NothingRead(lines.join("\n  ")))
    }
}
