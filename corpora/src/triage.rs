//! What becomes of a bad record or an unreadable file, whoever is reading.

use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::report::{Cause, Origin};
use crate::{Batch, Document, Item, MAX_ID_BYTES, ReadError, Skip};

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
                let origin = Arc::new(Origin {
                    name: document.source_name.into_owned(),
                    source: document.source.into_owned(),
                });
                Skip::new(&origin, document.line, Cause::LongId)
            }
            Item::Skipped(skip) => skip,
            Item::Warning(warning) => {
                self.warn(warning);
                return Ok(Sorted::Noted);
            }
        };
        if self.strict && skip.is_error() {
            return Err(ReadError::Strict(skip));
        }
        self.skipped += 1;
        self.add_example((skip.is_error(), skip.to_string()));
        if skip.is_surprising() {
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
    }

    /// How many documents were let through.
    pub fn documents(&self) -> u64 {
        self.documents
    }

    /// How many files and records were left out.
    pub fn skipped(&self) -> u64 {
        self.skipped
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
