//! Reads a file that is not a corpus, with this crate's errors.

use std::path::Path;

use zici_decode::{Decoded, FileError};

use crate::ReadError;

/// Reads a whole text file in whatever encoding it has, decompressing it if need be.
///
/// The text has no byte order mark, and its lines end in `\n` however the file ended them.
pub fn read_text(path: &Path) -> Result<Decoded, ReadError> {
    Ok(zici_decode::read_text(path)?)
}

impl From<FileError> for ReadError {
    fn from(error: FileError) -> Self {
        match error {
            FileError::Io { path, cause } => Self::Io { path, cause },
            FileError::Binary(path) => Self::Binary(path),
            FileError::TooLarge(path) => Self::TooLarge(path),
        }
    }
}
