//! What can go wrong, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

/// An error from building, opening or searching an index.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum IndexError {
    #[error("{}: {cause}", .path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is not an index; build one with `zici index PATH -o DIR`", .0.display())]
    NotAnIndex(PathBuf),
    #[error("{} exists and is not an index, so it was left alone; choose a new or empty directory", .0.display())]
    Occupied(PathBuf),
    #[error("{}: the manifest is missing, so no build of this index has finished or the file was lost; build the index again", .0.display())]
    Uncommitted(PathBuf),
    #[error("another process is writing to {}; try again when it has finished, or use --wait", .0.display())]
    Locked(PathBuf),
    #[error("an earlier write to {} failed, so nothing was committed; start again with a new writer", .0.display())]
    Interrupted(PathBuf),
    #[error("cancelled; nothing was committed")]
    Cancelled,
    #[error("the search was {0}")]
    Stopped(zici_base::Cancelled),
    #[error("{} is damaged: {cause}; restore it from a backup or build the index again", .path.display())]
    Damaged { path: PathBuf, cause: &'static str },
    #[error("{} has format {found}, newer than this program reads; upgrade zici or build the index again", .path.display())]
    NewerFormat { path: PathBuf, found: u32 },
    #[error(
        "the index was built with a program's own analyzer, {name:?} version {version:?}; open it from that program, with `Index::open_with`"
    )]
    CustomAnalyzer { name: String, version: String },
    #[error(
        "the index was built with the analyzer {recorded:?}, and the one given ({given:?}) differs from it; to change analyzer or dictionary, run `zici index OLD_INDEX -o NEW_INDEX -a ANALYZER`"
    )]
    AnalyzerMismatch { recorded: String, given: String },
    #[error(transparent)]
    Analyzer(#[from] zici_analyzers::AnalyzerError),
    #[error(
        "{0} needs the stored text, and this index was built with --no-store; build it again without that flag"
    )]
    NotStored(String),
    #[error("document {id:?} cannot be indexed: {cause}")]
    BadDocument { id: String, cause: &'static str },
    #[error(transparent)]
    Field(#[from] zici_base::FieldError),
    #[error("{0}")]
    BadOption(String),
}

pub(crate) type Result<T, E = IndexError> = std::result::Result<T, E>;

/// Bytes that do not follow the format. Decoders do not know their file: [`Blame`] adds it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Damage(pub &'static str);

pub(crate) type Decoded<T> = Result<T, Damage>;

pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Decoded<()> {
    if holds {
        Ok(())
    } else {
        Err(Damage(otherwise))
    }
}

/// Names the file that a low-level error is about.
pub(crate) trait Blame<T> {
    fn blame(self, path: &Path) -> Result<T>;
}

impl<T> Blame<T> for Decoded<T> {
    #[inline]
    fn blame(self, path: &Path) -> Result<T> {
        self.map_err(|Damage(cause)| IndexError::Damaged {
            path: path.to_owned(),
            cause,
        })
    }
}

impl<T> Blame<T> for io::Result<T> {
    fn blame(self, path: &Path) -> Result<T> {
        self.map_err(|cause| IndexError::Io {
            path: path.to_owned(),
            cause,
        })
    }
}
