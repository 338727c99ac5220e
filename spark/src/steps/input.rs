//! A file or a slice of one, as the driver describes it and an executor reads it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::mpsc::{self, Sender};

use serde::{Deserialize, Serialize};
use zici_corpora::{Corpus, Format, ReadOptions};

use super::host::Host;
use crate::error::{Result, SparkError};

/// How much is asked of the host at once.
const READ_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Address {
    Uri(String),
    /// A local path that is not UTF-8, as unzipping GBK names leaves. No JVM can open it.
    Bytes(OsString),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Piece {
    pub name: String,
    pub source: String,
    pub address: Address,
    pub range: Range<u64>,
    pub first_line: u64,
    /// For a slice, what the start of its file showed.
    pub format: Option<Format>,
}

impl Piece {
    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Takes up to a megabyte off the start of the range.
    pub fn pull(&mut self, host: &Host) -> io::Result<Vec<u8>> {
        let range = self.range.start..self.range.end.min(self.range.start + READ_BYTES);
        self.range.start = range.end;
        self.read(host, range)
    }

    pub fn read(&self, host: &Host, range: Range<u64>) -> io::Result<Vec<u8>> {
        match &self.address {
            Address::Uri(uri) => host.read(uri, range),
            Address::Bytes(path) => {
                let mut bytes = vec![0; (range.end - range.start) as usize];
                let mut file = File::open(path)?;
                file.seek(SeekFrom::Start(range.start))?;
                file.read_exact(&mut bytes).map(|()| bytes)
            }
        }
    }

    /// `None` if the file is at fault, and is to be skipped. Any other error fails the attempt,
    /// since a file system that is down for a moment must not cost the index a file.
    pub fn failure(&self, error: &io::Error) -> Option<SparkError> {
        match error.kind() {
            ErrorKind::PermissionDenied => None,
            ErrorKind::NotFound => Some(SparkError::NotShared(self.source.clone())),
            _ => Some(SparkError::Failed(format!(
                "cannot read {}: {error}",
                self.name
            ))),
        }
    }

    /// A corpus takes any read error for a skip, so it comes with a check for any
    /// [`failure`](Self::failure) so far.
    pub fn open(
        self,
        host: &Host,
        options: &ReadOptions,
    ) -> Result<(Corpus, impl Fn() -> Result<()> + use<>)> {
        let mut options = options.clone();
        options.format = self.format.or(options.format);
        let (failures, failed) = mpsc::channel();
        let reader = Reader {
            piece: self.clone(),
            host: host.clone(),
            failures,
            pulled: Cursor::default(),
        };
        let corpus =
            Corpus::from_reader(reader, &self.name, &self.source, self.first_line, &options)?;
        Ok((corpus, move || failed.try_recv().map_or(Ok(()), Err)))
    }
}

struct Reader {
    piece: Piece,
    host: Host,
    failures: Sender<SparkError>,
    pulled: Cursor<Vec<u8>>,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_drained = self.pulled.position() == self.pulled.get_ref().len() as u64;
        if is_drained && !self.piece.range.is_empty() {
            let pulled = self.piece.pull(&self.host).inspect_err(|error| {
                if let Some(failure) = self.piece.failure(error) {
                    // No receiver means that the step has failed already.
                    let _ = self.failures.send(failure);
                }
            });
            self.pulled = Cursor::new(pulled?);
        }
        self.pulled.read(buffer)
    }
}
