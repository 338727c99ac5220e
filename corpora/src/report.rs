//! What was left out or lost, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use zici_office::Error as OfficeError;

use crate::{MAX_DOCUMENT_BYTES, MAX_ID_BYTES};

/// The two names of a file.
#[derive(Debug)]
pub(crate) struct Origin {
    /// As the user would type it; used in ids and messages.
    pub name: String,
    /// See [`Document::source`](crate::Document::source).
    pub source: String,
    /// How much of the name is the file's. What follows names a sheet, or a member of an archive.
    file_name_len: usize,
}

impl Origin {
    pub fn new(name: impl Into<String>, source: impl Into<String>) -> Arc<Self> {
        let name = name.into();
        Arc::new(Self {
            file_name_len: name.len(),
            name,
            source: source.into(),
        })
    }

    /// Something inside it, which is named as if this were a directory.
    pub fn inner(&self, name: &str) -> Arc<Self> {
        Arc::new(Self {
            name: format!("{}/{name}", self.name),
            source: self.source.clone(),
            file_name_len: self.file_name_len,
        })
    }

    /// The name of the file at the source.
    pub fn source_name(&self) -> &str {
        &self.name[..self.file_name_len]
    }

    fn is_inner(&self) -> bool {
        self.file_name_len < self.name.len()
    }
}

/// A file, or a line of one.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub origin: Arc<Origin>,
    pub line: Option<u64>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin.name)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("hidden; name it as a path to read it")]
    Hidden,
    #[error("not text, nor a document that zici reads")]
    Binary,
    #[error(
        "not a kind of file that zici reads; save it as .docx, .xlsx, .pptx, PDF or text, or unpack it"
    )]
    UnreadKind,
    #[error("a hidden sheet; unhide it to have it read")]
    HiddenSheet,
    #[error("{0}")]
    Office(OfficeError),
    #[error("an empty file")]
    Empty,
    #[error("not a regular file")]
    Special,
    #[error("a link to something that is read under its own name")]
    Revisited,
    #[error("a link that leads out of the given paths; to read through it, use --follow")]
    LeadsOut,
    #[error("left out by a --glob pattern, which lasts until the index is built again")]
    Excluded,
    #[error("its id is longer than {} KiB; name the right field with --id-field", MAX_ID_BYTES >> 10)]
    LongId,
    #[error("an index, not input")]
    Index,
    #[error("this is an index, not input; name the files it was built from")]
    IndexGiven,
    #[error("a redirect, an error or a partial response")]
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
    /// A record or a table has nothing for the part of this name, such as `text`.
    #[error("{1}")]
    Lacks(&'static str, String),
}

impl From<OfficeError> for Cause {
    fn from(error: OfficeError) -> Self {
        match error {
            OfficeError::OtherKind => Self::UnreadKind,
            OfficeError::Io(message) => Self::Unreadable(message),
            other => Self::Office(other),
        }
    }
}

impl Cause {
    pub fn unreadable(error: &std::io::Error) -> Self {
        let inner = error.get_ref().and_then(|inner| inner.downcast_ref());
        (inner.cloned()).map_or_else(|| Self::Unreadable(error.to_string()), Self::Office)
    }

    pub fn damaged() -> Self {
        Self::Malformed("binary data stands in place of records; restore the file".to_owned())
    }

    pub fn not_as_named() -> Self {
        Self::Unreadable("binary data, not what its name says; restore or rename it".to_owned())
    }
}

/// A file or record that was left out. It prints as `file:line: cause; remedy`.
#[derive(Clone, Debug)]
pub struct Skip {
    location: Location,
    cause: Cause,
}

impl Skip {
    pub(crate) fn new(origin: &Arc<Origin>, line: Option<u64>, cause: Cause) -> Self {
        let origin = Arc::clone(origin);
        Self {
            location: Location { origin, line },
            cause,
        }
    }

    /// The path of the file or directory, in the form of [`Document::source`](crate::Document).
    pub fn source(&self) -> &str {
        &self.location.origin.source
    }

    /// That file's or directory's path as it was typed.
    pub fn name(&self) -> &str {
        self.location.origin.source_name()
    }

    /// True for a bad record or an unreadable file. False for what is passed over by design:
    /// hidden, binary and empty files, archived error responses, and indexes in a directory.
    pub fn is_error(&self) -> bool {
        matches!(
            self.cause,
            Cause::IndexGiven
                | Cause::LongId
                | Cause::TooLarge { .. }
                | Cause::Unreadable(_)
                | Cause::Office(_)
                | Cause::Malformed(_)
                | Cause::Lacks(..)
        )
    }

    /// If this is for want of a field or column, the part that it should have held.
    pub(crate) fn lacking(&self) -> Option<&'static str> {
        match self.cause {
            Cause::Lacks(part, _) => Some(part),
            _ => None,
        }
    }

    /// If a whole file was left out for what it holds, its kind: `.doc`, or `scanned .pdf`.
    pub(crate) fn file_kind(&self) -> Option<String> {
        let state = match self.cause {
            _ if self.location.line.is_some() => return None,
            Cause::Binary | Cause::UnreadKind => "",
            Cause::Office(OfficeError::Encrypted) => "encrypted",
            Cause::Office(OfficeError::Scanned) => "scanned",
            Cause::Office(OfficeError::Damaged(_)) => "damaged",
            Cause::Office(OfficeError::TooLarge(_) | OfficeError::Expands) => "oversized",
            Cause::Office(_) => "unreadable",
            _ => return None,
        };
        let extension = Path::new(&self.location.origin.name).extension();
        let extension = extension.and_then(|own| own.to_str().filter(|own| own.len() <= 7));
        let extension = extension.map(|own| format!(".{}", own.to_lowercase()));
        let kind = format!("{state} {}", extension.unwrap_or_default());
        Some(kind.trim().to_owned()).filter(|kind| !kind.is_empty())
    }

    pub(crate) fn location(&self) -> &Location {
        &self.location
    }

    /// Whether the user should be told of it, and not only see it counted.
    pub(crate) fn is_surprising(&self) -> bool {
        self.is_error()
            || matches!(
                self.cause,
                Cause::LeadsOut | Cause::Excluded | Cause::UnreadKind | Cause::HiddenSheet
            )
    }

    /// What it shows about the documents that its source held before.
    pub fn evidence(&self) -> Evidence {
        match self.cause {
            Cause::Hidden | Cause::HiddenSheet | Cause::Excluded | Cause::NotAPage => {
                Evidence::None
            }
            Cause::Empty | Cause::Special | Cause::Revisited | Cause::LeadsOut | Cause::Index => {
                Evidence::Gone
            }
            Cause::Binary if self.location.line.is_some() => Evidence::None,
            // An archive's pictures must not keep what has left it in the index.
            Cause::Binary | Cause::UnreadKind | Cause::Office(OfficeError::Scanned)
                if self.location.origin.is_inner() =>
            {
                Evidence::None
            }
            Cause::Unreadable(_) | Cause::TooLarge { ends_file: true } => Evidence::Unread,
            _ => Evidence::Doubt,
        }
    }
}

/// What a [`Skip`] shows about the documents that a file or directory held before, from the least
/// cause for worry to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Evidence {
    /// Nothing: it was not looked at.
    #[default]
    None,
    /// It has none to give now.
    Gone,
    /// What could not be made out may be one of them.
    Doubt,
    /// It could not be read to its end.
    Unread,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.cause)
    }
}

impl std::error::Error for Skip {}

/// A loss within a document that was read all the same, such as a few broken bytes.
#[derive(Clone, Debug)]
pub struct Warning {
    location: Location,
    message: String,
}

impl Warning {
    pub(crate) fn new(origin: &Arc<Origin>, line: Option<u64>, message: String) -> Self {
        let origin = Arc::clone(origin);
        Self {
            location: Location { origin, line },
            message,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}
