//! Reads a file that is not a corpus: a dictionary, a stop list, a gold or query file.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use crate::{Decoded, decode, is_binary, unix_lines};

/// The largest text that is read whole: 256 MiB, after decompression.
pub const MAX_TEXT_BYTES: usize = 256 << 20;

/// `corpus.jsonl.gz.gz` happens; an archive that unpacks to itself must still end.
pub const MAX_COMPRESSION_LAYERS: usize = 3;

/// Any source of bytes.
pub type Reader = Box<dyn Read + Send>;

/// Why a file gave no text.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// It is missing or cannot be read.
    #[error("cannot read {}: {cause}", .path.display())]
    Io {
        /// The path as it was given.
        path: PathBuf,
        /// What the operating system or the decompressor said.
        cause: io::Error,
    },
    /// It is not text.
    #[error("{} is a binary file; save it as plain text", .0.display())]
    Binary(PathBuf),
    /// It is larger than [`MAX_TEXT_BYTES`].
    #[error("{} is larger than the limit of {} MiB", .0.display(), MAX_TEXT_BYTES >> 20)]
    TooLarge(PathBuf),
}

/// What `zstd --long=31` writes: 2 GiB, which is filled only as far as the file goes.
const MAX_ZSTD_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

/// What decompresses a file that starts with `head`. Content tells, since names mislead.
pub fn decompressor(head: &[u8]) -> Option<fn(Reader) -> io::Result<Reader>> {
    match head {
        [0x1F, 0x8B, 0x08, ..] => Some(|raw| Ok(Box::new(flate2::read::MultiGzDecoder::new(raw)))),
        // A frame, or the skippable frame that pzstd writes first.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(|raw| {
            let mut decoder = zstd::Decoder::new(raw)?;
            decoder.window_log_max(MAX_ZSTD_WINDOW_LOG)?;
            Ok(Box::new(decoder))
        }),
        _ => None,
    }
}

/// Reads a whole text file in whatever encoding it has, decompressing it if need be.
///
/// The text has no byte order mark, and its lines end in `\n` however the file ended them.
pub fn read_text(path: &Path) -> Result<Decoded, FileError> {
    let read = |reader: io::Result<Reader>| {
        let mut bytes = Vec::new();
        match reader.and_then(|reader| {
            reader
                .take(MAX_TEXT_BYTES as u64 + 1)
                .read_to_end(&mut bytes)
        }) {
            Ok(..=MAX_TEXT_BYTES) => Ok(bytes),
            Ok(_) => Err(FileError::TooLarge(path.to_owned())),
            Err(cause) => Err(FileError::Io {
                path: path.to_owned(),
                cause,
            }),
        }
    };
    let mut bytes = read(File::open(path).map(|file| Box::new(file) as Reader))?;
    for _ in 0..MAX_COMPRESSION_LAYERS {
        if let Some(decompress) = decompressor(&bytes) {
            bytes = read(decompress(Box::new(Cursor::new(bytes))))?;
        }
    }
    if is_binary(&bytes) {
        return Err(FileError::Binary(path.to_owned()));
    }
    let mut decoded = decode(&bytes, None);
    decoded.text = unix_lines(decoded.text.into()).into_owned();
    Ok(decoded)
}
