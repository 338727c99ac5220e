//! The files of an index directory: their names, and how a manifest refers to them.

use super::disk;
use crate::error::{Blame, Damage, IndexError, Result, ensure};
use memmap2::Mmap;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

/// Makes a directory ours, and carries the writer's lock.
pub const MARKER: &str = "zici.index";
/// What the marker says.
pub const MARKER_TEXT: &str = "This directory is a zici index. Change it only with zici.\n";
/// Names the files of the current commit.
pub const MANIFEST: &str = "zici.manifest";

#[derive(Clone, Copy)]
pub(crate) enum FileKind {
    Segment,
    Deleted,
    Analyzer,
    Manifest,
    Inputs,
    Compiled,
}

const EXTENSIONS: [&str; 6] = [
    "segment", "deleted", "analyzer", "manifest", "inputs", "compiled",
];

/// A name that no commit has used, on this machine or another.
pub(crate) fn fresh_name(kind: FileKind) -> String {
    use std::hash::{BuildHasher, RandomState};
    let unique = RandomState::new().hash_one((std::time::SystemTime::now(), std::process::id()));
    format!("zici-{unique:016x}.{}", EXTENSIONS[kind as usize])
}

/// Whether [`fresh_name`] could have made the name. No other file is ever opened or removed.
pub(crate) fn is_ours(name: &str) -> bool {
    name.strip_prefix("zici-")
        .and_then(|rest| rest.split_once('.'))
        .is_some_and(|(stem, extension)| {
            stem.len() == 16
                && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
                && EXTENSIONS.contains(&extension)
        })
}

/// Opens a file of an index. A pipe in its place would block for ever, so it must be a plain file.
pub(crate) fn open_plain(path: &Path) -> Result<(File, u64)> {
    let opened = path
        .metadata()
        .and_then(|metadata| metadata.is_file().then(|| File::open(path)).transpose());
    match opened {
        Ok(Some(file)) => {
            let bytes = file.metadata().blame(path)?.len();
            Ok((file, bytes))
        }
        Ok(None) => Err(Damage("it is not a plain file")).blame(path),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Err(Damage(MISSING)).blame(path),
        Err(cause) => Err(cause).blame(path),
    }
}

const MISSING: &str = "the file is missing";

pub(crate) fn is_missing(error: &IndexError) -> bool {
    matches!(error, IndexError::Damaged { cause: MISSING, .. })
}

pub(crate) fn read_plain(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let (mut file, len) = open_plain(path)?;
    ensure(len <= most_bytes, "it is longer than it should be").blame(path)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).blame(path)?;
    Ok(bytes)
}

/// A file as the manifest records it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileEntry {
    pub name: String,
    pub bytes: u64,
    pub checksum: u32,
}

impl FileEntry {
    /// For a new file with these contents.
    pub fn of(kind: FileKind, bytes: &[u8]) -> Self {
        Self {
            name: fresh_name(kind),
            bytes: bytes.len() as u64,
            checksum: crc32fast::hash(bytes),
        }
    }

    /// Durably writes a small file.
    pub fn write(dir: &Path, kind: FileKind, bytes: &[u8]) -> Result<Self> {
        let entry = Self::of(kind, bytes);
        disk::write_new(&entry.path(dir), bytes)?;
        Ok(entry)
    }

    pub fn path(&self, dir: &Path) -> PathBuf {
        dir.join(&self.name)
    }

    /// Reads and verifies a file from [`write`](Self::write).
    pub fn read(&self, dir: &Path) -> Result<Vec<u8>> {
        let path = self.path(dir);
        let bytes = read_plain(&path, self.bytes)?;
        self.verify(&bytes, &path)?;
        Ok(bytes)
    }

    /// Maps the file, and verifies only its length.
    pub fn map(&self, path: &Path) -> Result<Mmap> {
        let (file, bytes) = open_plain(path)?;
        ensure(bytes == self.bytes, "it has the wrong length").blame(path)?;
        // SAFETY: zici never changes a file once a manifest can name it, and removing the file
        // leaves the map intact. Other programs must leave an index alone, as its marker says.
        unsafe { Mmap::map(&file) }.blame(path)
    }

    pub fn verify(&self, bytes: &[u8], path: &Path) -> Result<()> {
        let is_whole = bytes.len() as u64 == self.bytes && crc32fast::hash(bytes) == self.checksum;
        ensure(is_whole, "its checksum is wrong").blame(path)
    }
}
