//! What a build on a cluster must know before it reads: which files there are, and which of them
//! may be cut at a line. Not a stable interface.

use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::buffer::{CHUNK_BYTES, Pool};
use crate::formats::{Settings, Splitter};
use crate::report::{Cause, Origin};
use crate::stream::Stream;
use crate::walk::{self, EntryKind, Filter};
use crate::{Format, INDEX_MARKER, ReadError, ReadOptions, Skip};

/// How much of a file [`line_format`] needs.
pub const HEAD_BYTES: usize = CHUNK_BYTES;

/// Something that a path stands for.
pub enum Listed {
    /// A file to read.
    File {
        /// As it appears in ids and messages.
        name: String,
        /// See [`Document::source`](crate::Document::source).
        source: String,
        /// Where to open it.
        path: PathBuf,
        /// Its size.
        bytes: u64,
    },
    /// Standard input or a pipe, by name: only this process could read it.
    Stream(String),
    /// Something that is left out.
    Skipped(Skip),
}

/// What [`Corpus::open`](crate::Corpus::open) would read for one path, in its order.
pub fn list(path: &Path, options: &ReadOptions) -> Result<Vec<Listed>, ReadError> {
    let entries = walk::list(path, &Filter::new(&options.glob)?)?;
    let listed = entries.into_iter().map(|entry| match entry.kind {
        EntryKind::File {
            path,
            bytes: Some(bytes),
        } => Listed::File {
            name: entry.origin.name.clone(),
            source: entry.origin.source.clone(),
            path,
            bytes,
        },
        EntryKind::Skipped(cause) => Listed::Skipped(Skip::new(&entry.origin, None, cause)),
        _ => Listed::Stream(entry.origin.name.clone()),
    });
    Ok(listed.collect())
}

/// As [`list`], for a directory of a file system without links. `children` gives the names in a
/// directory, each with its size if it is a file.
pub fn list_remote(
    root: &str,
    options: &ReadOptions,
    mut children: impl FnMut(&str) -> io::Result<Vec<(String, Option<u64>)>>,
) -> Result<Vec<Listed>, ReadError> {
    let filter = Filter::new(&options.glob)?;
    let (mut found, mut directories) = (Vec::new(), vec![root.to_owned()]);
    while let Some(directory) = directories.pop() {
        let inside = match children(&directory) {
            Ok(inside) if inside.iter().all(|(name, _)| name != INDEX_MARKER) => inside,
            Ok(_) => {
                let cause = if directory == root {
                    Cause::IndexGiven
                } else {
                    Cause::Index
                };
                found.push((directory, Err(cause)));
                continue;
            }
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                found.push((directory, Err(Cause::unreadable(&error))));
                continue;
            }
            Err(cause) => {
                let path = directory.into();
                return Err(ReadError::Io { path, cause });
            }
        };
        for (name, bytes) in inside {
            let path = format!(
                "{}/{name}",
                directory.strip_suffix('/').unwrap_or(&directory)
            );
            match bytes {
                _ if !filter.admits(Path::new(&path), bytes.is_none()) => {}
                _ if name.starts_with('.') => found.push((path, Err(Cause::Hidden))),
                Some(bytes) => found.push((path, Ok(bytes))),
                None => directories.push(path),
            }
        }
    }
    found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let listed = found.into_iter().map(|(name, size)| match size {
        Ok(bytes) => Listed::File {
            source: name.clone(),
            path: name.clone().into(),
            name,
            bytes,
        },
        Err(cause) => Listed::Skipped(Skip::new(&origin(&name), None, cause)),
    });
    Ok(listed.collect())
}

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
    let splitter = Splitter::new(stream, &origin(name), 1, &Settings::new(options)?);
    Ok(splitter.ok().and_then(|splitter| splitter.line_format()))
}

fn origin(name: &str) -> Arc<Origin> {
    Arc::new(Origin {
        name: name.to_owned(),
        source: name.to_owned(),
    })
}
