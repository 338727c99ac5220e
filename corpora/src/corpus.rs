//! The sequential half of reading: files to batches of raw portions.

use std::fs::File;
use std::io::Read;
use std::iter::Peekable;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use zici_base::{Cancel, Schema};

use crate::batch::{Batch, Part};
use crate::buffer::{CHUNK_BYTES, Pool};
use crate::formats::{FileParts, Settings};
use crate::report::{Cause, Origin};
use crate::stream::{Counted, Reader, Stream};
use crate::walk::Content;
use crate::{
    Columns, Item, Listed, LocalDisk, ReadError, ReadOptions, Reading, Readings, Rules, Skip,
    keep_fields, list,
};

/// What a part costs beyond its bytes, so that a batch of tiny or skipped files ends too.
const PART_OVERHEAD_BYTES: usize = 256;

/// The documents of some files and directories, as an iterator of [`Batch`]es in input order.
///
/// Iterating only reads and decompresses; memory is bounded by the batches that are kept alive.
pub struct Corpus {
    entries: Peekable<std::vec::IntoIter<Listed>>,
    /// What stands in for standard input, and the line that it starts with.
    stream: Option<(Reader, u64)>,
    current: Option<FileParts>,
    /// Those of the current file.
    settings: Option<Arc<Settings>>,
    /// Whether files that hold no records are passed over.
    wants_only_columns: bool,
    pool: Pool,
    total_bytes: Option<u64>,
    /// How many input bytes have been read or passed over.
    position: Arc<AtomicU64>,
    /// The position once the current file is done, even if it is abandoned half way.
    file_end: u64,
    /// The position when the last batch was made.
    reported: u64,
}

impl Corpus {
    /// Lists the files that `paths` stand for. A path is a file, a directory, or `-` for standard
    /// input; one that does not exist is an error.
    pub fn open(paths: &[PathBuf], options: &ReadOptions) -> Result<Self, ReadError> {
        let rules = Rules::new(
            &Readings::default(),
            &Reading::new(paths, options, &[], &LocalDisk),
        )?;
        let mut listing = list(paths, &rules, &LocalDisk)?;
        keep_fields(&mut listing, &mut Schema::default(), &Cancel::default())?;
        Ok(Self::of(listing))
    }

    /// Reads the bytes of one file from elsewhere, as if it were called `name` and had the
    /// canonical path `source`.
    ///
    /// `first_line` is 1 for a whole file. A larger number says that the bytes are a slice of JSON
    /// Lines, or of text under `lines`, that starts with that line of its file.
    #[doc(hidden)]
    pub fn from_reader(
        reader: impl Read + Send + 'static,
        name: &str,
        source: &str,
        first_line: u64,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let origin = Origin::new(name, source);
        let mut corpus = Self::of(vec![Listed {
            origin,
            settings: Arc::new(Settings::new(options)?),
            content: Content::Stream(None),
        }]);
        corpus.stream = Some((Box::new(reader), first_line));
        Ok(corpus)
    }

    /// Reads what [`list`] found on this machine.
    pub fn of(entries: Vec<Listed>) -> Self {
        Self {
            total_bytes: entries.iter().map(Listed::bytes).sum(),
            entries: entries.into_iter().peekable(),
            stream: None,
            current: None,
            settings: None,
            wants_only_columns: false,
            pool: Pool::default(),
            position: Arc::default(),
            file_end: 0,
            reported: 0,
        }
    }

    /// The size of the input as stored, which [`Batch::input_bytes`] adds up to. `None` if part of
    /// it is a pipe.
    pub fn total_bytes(&self) -> Option<u64> {
        self.total_bytes
    }

    /// The regular files that are yet to be read.
    pub fn files(&self) -> Vec<PathBuf> {
        let files = self.entries.clone();
        files
            .filter_map(|listed| Some(listed.file()?.0.into()))
            .collect()
    }

    /// Reads every record, only to add what it shows to `columns`.
    pub fn survey(mut self, columns: &mut Columns, cancel: &Cancel) -> Result<(), ReadError> {
        self.wants_only_columns = true;
        for mut batch in self {
            cancel.check()?;
            batch.sample_all_but(columns.settled());
            batch.read(&mut |item| {
                if let Item::Columns(later) = item {
                    columns.append(later);
                }
            });
        }
        Ok(())
    }

    /// A batch is read with one set of settings, so only its first part may change them.
    fn next_part(&mut self, is_first: bool) -> Option<Part> {
        loop {
            if let Some(part) = self.current.as_mut().and_then(FileParts::next_part) {
                return Some(part);
            }
            self.current = None;
            let position = self.position.fetch_max(self.file_end, Ordering::Relaxed);
            let is_alike = |next: &Listed| {
                (self.settings.as_ref()).is_some_and(|now| Arc::ptr_eq(now, &next.settings))
            };
            let Listed {
                origin,
                settings,
                content,
            } = self.entries.next_if(|next| is_first || is_alike(next))?;
            let settings = self.settings.insert(settings);
            let open = |path| match File::open(path) {
                Ok(file) => Ok((Box::new(file) as Reader, 1)),
                Err(error) => Err(Cause::unreadable(&error)),
            };
            let opened = match content {
                Content::Skipped(cause) => Err(cause),
                Content::Stream(None) => {
                    Ok((self.stream.take()).unwrap_or_else(|| (Box::new(std::io::stdin()), 1)))
                }
                Content::Stream(Some(pipe)) => open(pipe),
                Content::Spooled(dir) => open(dir.path().join(Content::SPOOLED_NAME)),
                Content::File { path, bytes } => {
                    self.file_end = self.file_end.max(position) + bytes;
                    open(path)
                }
            };
            let parts = opened.and_then(|(reader, first_line)| {
                let counted = Counted {
                    reader,
                    count: Arc::clone(&self.position),
                };
                let stream = Stream::open(Box::new(counted), &self.pool);
                FileParts::open(stream, &origin, first_line, settings)
            });
            match parts {
                Ok(parts) if self.wants_only_columns && !parts.has_columns() => {}
                Ok(parts) => self.current = Some(parts),
                Err(cause) => return Some(Part::Skipped(Skip::new(&origin, None, cause))),
            }
        }
    }
}

impl Iterator for Corpus {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let (mut parts, mut size) = (Vec::new(), 0);
        // Under a whole portion, since a portion that was cut at a line's end is a little short.
        while size < CHUNK_BYTES * 3 / 4
            && let Some(part) = self.next_part(parts.is_empty())
        {
            size += part.len() + PART_OVERHEAD_BYTES;
            parts.push(part);
        }
        let position = self.position.load(Ordering::Relaxed);
        let input_bytes = position - std::mem::replace(&mut self.reported, position);
        let settings = self.settings.clone().filter(|_| !parts.is_empty())?;
        Some(Batch::new(parts, input_bytes, settings))
    }
}
