//! Why a file gave nothing.

use std::fmt::Display;
use std::io;

/// It prints as `cause; remedy`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It takes a password, or a key to its DRM.
    #[error("encrypted; save a copy without the password or the protection")]
    Encrypted,
    /// Its pages are pictures.
    #[error("scanned: its pages are images with no text; run it through OCR")]
    Scanned,
    /// Its fonts give shapes, and no characters.
    #[error("its fonts do not say which characters they draw; run it through OCR")]
    Unmapped,
    /// It breaks the rules of its format.
    #[error("damaged ({0}); restore it, or open it and save it again")]
    Damaged(String),
    /// It is another program's, in a container that is known.
    #[error("not a kind of file that zici reads")]
    OtherKind,
    /// A member of an archive is compressed by a method that is not read.
    #[error("compressed with {0}; unpack the archive")]
    Compression(String),
    /// The file, or its text, is past a limit.
    #[error("{0}; split it")]
    TooLarge(&'static str),
    /// It unpacks to more than a file of its size may.
    #[error("it unpacks to more than the limit for a file of its size; unpack it, or split it")]
    Expands,
    /// The parser was given up on.
    #[error("it was not parsed within the limit of {0} seconds; open it and save it again")]
    TooSlow(u64),
    /// The system failed to read it, or to make room for it.
    #[error("cannot read: {0}")]
    Io(String),
}

impl Error {
    pub(crate) fn damaged(what: impl Display) -> Self {
        // A parser may quote the file.
        let what = what.to_string();
        let shown = what.chars().filter(|c| !c.is_control());
        Self::Damaged(shown.take(120).collect())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error
            .downcast()
            .unwrap_or_else(|error| Self::Io(error.to_string()))
    }
}
