//! Reads a file that is not a corpus: a dictionary, a stop list, a gold or query file.

use std::fs::File;
use std::path::Path;

use crate::buffer::Pool;
use crate::decode::{self, Decoded};
use crate::stream::Stream;
use crate::{MAX_DOCUMENT_BYTES, ReadError};

/// Reads a whole text file in whatever encoding it has, decompressing it if need be.
///
/// The text has no byte order mark, and its lines end in `\n` however the file ended them.
pub fn read_text(path: &Path) -> Result<Decoded, ReadError> {
    let failed = |cause| ReadError::Io {
        path: path.to_owned(),
        cause,
    };
    let mut stream = Stream::open(
        Box::new(File::open(path).map_err(failed)?),
        &Pool::default(),
    );
    if decode::is_binary(stream.pending()) {
        return Err(ReadError::Binary(path.to_owned()));
    }
    if !stream.fill_to_end(MAX_DOCUMENT_BYTES) {
        return Err(ReadError::TooLarge(path.to_owned()));
    }
    if let Some(error) = stream.error.take() {
        return Err(failed(error));
    }
    let mut decoded = decode::decode(stream.pending(), None);
    decoded.text = decode::unix_lines(decoded.text.into()).into_owned();
    Ok(decoded)
}
