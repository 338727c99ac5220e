//! May a build on a cluster cut this file at a line? Not a stable interface.

use std::io::Cursor;

use crate::buffer::{CHUNK_BYTES, Pool};
use crate::formats::{Settings, Splitter, office_signature};
use crate::report::Origin;
use crate::stream::Stream;
use crate::{Format, ReadError, ReadOptions};

/// How much of a file [`line_format`] needs.
pub const HEAD_BYTES: usize = CHUNK_BYTES;

/// If the file that starts with `head` may be cut after any line feed byte, the format to read
/// its slices in with [`Corpus::from_reader`](crate::Corpus::from_reader).
pub fn line_format(
    head: &[u8],
    name: &str,
    options: &ReadOptions,
) -> Result<Option<Format>, ReadError> {
    let stream = Stream::open(Box::new(Cursor::new(head.to_vec())), &Pool::default());
    if !head.starts_with(stream.pending()) || stream.error.is_some() {
        return Ok(None); // It is compressed.
    }
    if office_signature(name, head).is_some() {
        return Ok(None);
    }
    let splitter = Splitter::new(
        stream,
        &Origin::new(name, name),
        1,
        &Settings::new(options)?,
    );
    Ok(splitter.ok().and_then(|splitter| splitter.line_format()))
}
