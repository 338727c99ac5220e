//! What was left out or lost, and where.

use std::fmt;
use std::sync::Arc;

use crate::{MAX_DOCUMENT_BYTES, ReadError};

/// The two names of a file.
#[derive(Debug)]
pub(crate) struct Origin {
    /// As the user would type it; used in ids and messages.
    pub name: String,
    /// See [`Document::source`](crate::Document::source).
    pub source: String,
}

/// A file, or a line of one.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub origin: Arc<Origin>,
    pub line: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin.name)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("hidden; name it as a path to read it")]
    Hidden,
    #[error("not text; unpack archives, and save other documents as text")]
    Binary,
    #[error("an empty file")]
    Empty,
    #[error("not a regular file")]
    Special,
    #[error("a link to a directory that is already being read")]
    Revisited,
    #[error("an index, not input")]
    Index,
    #[error("this is an index, not input; name the files it was built from")]
    IndexGiven,
    #[error("a redirect or an error response")]
    NotAPage,
    #[error(
        "larger than the limit of {} MiB for one document{}; split it, or use --lines if it has a \
         document on each line",
        MAX_DOCUMENT_BYTES >> 20,
        if *ends_file { ", so the rest of the file was not read" } else { "" }
    )]
    TooLarge { ends_file: bool },
    #[error("cannot read: {0}")]
    Unreadable(String),
    #[error("{0}")]
    Malformed(String),
}

impl Cause {
    pub fn unreadable(error: &std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// A file or record that was left out. It prints as `file:line: cause; remedy`.
#[derive(Clone, Debug)]
pub struct Skip {
    place: Place,
    cause: Cause,
}

impl Skip {
    pub(crate) fn new(origin: &Arc<Origin>, line: Option<u64>, cause: Cause) -> Self {
        let origin = Arc::clone(origin);
        Self {
            place: Place { origin, line },
            cause,
        }
    }

    /// The path of the file or directory, in the form of [`Document::source`](crate::Document).
    pub fn source(&self) -> &str {
        &self.place.origin.source
    }

    /// True for a bad record or an unreadable file. False for what is passed over by design:
    /// hidden, binary and empty files, archived error responses, and indexes in a directory.
    pub fn is_error(&self) -> bool {
        matches!(
            self.cause,
            Cause::IndexGiven | Cause::TooLarge { .. } | Cause::Unreadable(_) | Cause::Malformed(_)
        )
    }
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}

impl std::error::Error for Skip {}

/// A loss within a document that was read all the same, such as a few broken bytes.
#[derive(Clone, Debug)]
pub struct Warning {
    place: Place,
    message: String,
}

impl Warning {
    pub(crate) fn new(origin: &Arc<Origin>, line: Option<u64>, message: String) -> Self {
        let origin = Arc::clone(origin);
        Self {
            place: Place { origin, line },
            message,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

/// Counts skips, and keeps a few to explain a run that read nothing.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    skipped: u64,
    examples: Vec<Skip>,
}

impl Tally {
    const EXAMPLES: usize = 3;

    /// Counts one skip.
    pub fn add(&mut self, skip: &Skip) {
        self.skipped += 1;
        if self.examples.len() < Self::EXAMPLES {
            self.examples.push(skip.clone());
        } else if skip.is_error() && !self.examples.iter().any(Skip::is_error) {
            self.examples[0] = skip.clone();
        }
    }

    /// How many files and records were skipped.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// The error for a run that ended without a document, naming what was found instead.
    pub fn nothing_read(&self) -> ReadError {
        let mut found: String = self
            .examples
            .iter()
            .map(|skip| format!("\n  {skip}"))
            .collect();
        match self.skipped - self.examples.len() as u64 {
            0 => {}
            more => found += &format!("\n  and {more} more"),
        }
        ReadError::NothingRead(match self.skipped {
            0 => "no files or records were found".to_owned(),
            count => format!("{count} skipped{found}"),
        })
    }
}
