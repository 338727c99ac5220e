//! Failures that end a read, as opposed to a [`Skip`](crate::Skip), after which it goes on.

use std::io;
use std::path::PathBuf;

/// Why reading could not start, or gave nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// A path is missing or cannot be read.
    #[error("cannot read {}: {cause}", .path.display())]
    Io {
        /// The path as it was given.
        path: PathBuf,
        /// What the operating system or the decompressor said.
        cause: io::Error,
    },
    /// A file that must be text is not.
    #[error("{} is a binary file; save it as plain text", .0.display())]
    Binary(PathBuf),
    /// A file is larger than [`MAX_DOCUMENT_BYTES`](crate::MAX_DOCUMENT_BYTES).
    #[error("{} is larger than the limit of {} MiB", .0.display(), crate::MAX_DOCUMENT_BYTES >> 20)]
    TooLarge(PathBuf),
    /// The label names no encoding.
    #[error("unknown encoding {0:?}; use utf-8, gbk, gb18030, big5, utf-16le or utf-16be")]
    UnknownEncoding(String),
    /// The name is not that of a [`Format`](crate::Format).
    #[error(
        "unknown format {0:?}; use text, markdown, html, xml, srt, vtt, jsonl, json, csv, tsv or warc"
    )]
    UnknownFormat(String),
    /// A file name pattern is malformed.
    #[error("{0}; write a pattern like '*.txt'")]
    BadGlob(String),
    /// An index records a way of reading that this version does not know.
    #[error(
        "the index records an input option that this zici cannot read ({0}); upgrade zici, or build the index again"
    )]
    BadRecordedOption(String),
    /// A bad record or unreadable file, to a strict [`Triage`](crate::Triage).
    #[error("{0}")]
    Strict(crate::Skip),
    /// The size of passages, or their overlap, cannot be used.
    #[error("--passages must be at least 1, and at least twice --overlap, which needs it")]
    BadPassages,
    /// A field cannot be kept.
    #[error(transparent)]
    Field(#[from] zici_base::FieldError),
    /// The work was asked to stop.
    #[error(transparent)]
    Cancelled(#[from] zici_base::Cancelled),
    /// The input held no document. The text says what was found instead.
    #[error("no documents were read: {0}")]
    NothingRead(String),
}
