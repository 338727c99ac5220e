//! What a walk asks of a file system: this machine's, or a cluster's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A regular file of this size.
    File(u64),
    /// A directory.
    Directory,
    /// A pipe, a socket or a device.
    Special,
}

/// An entry of a directory.
pub struct Child {
    /// Its name there.
    pub name: OsString,
    /// What it is or leads to.
    pub kind: io::Result<FileKind>,
    /// Whether it is a symbolic link.
    pub is_link: bool,
}

/// A tree of files to list.
pub trait FileSystem {
    /// What is at a path, after links.
    fn kind(&self, path: &Path) -> io::Result<FileKind>;
    /// The entries of a directory, in any order.
    fn children(&self, directory: &Path) -> io::Result<Vec<Child>>;
    /// The path without links.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;
    /// Whether the error is the whole file system's, and must not pass for one unreadable directory.
    fn is_outage(&self, _directory: &Path, _error: &io::Error) -> bool {
        false
    }
}

/// This machine's files.
pub struct LocalDisk;

impl FileSystem for LocalDisk {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Ok(match fs::metadata(path)? {
            found if found.is_file() => FileKind::File(found.len()),
            found if found.is_dir() => FileKind::Directory,
            _ => FileKind::Special,
        })
    }

    fn children(&self, directory: &Path) -> io::Result<Vec<Child>> {
        let child = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            Ok(Child {
                name: entry.file_name(),
                kind: self.kind(&entry.path()),
                is_link: entry.file_type()?.is_symlink(),
            })
        };
        fs::read_dir(directory)?.map(child).collect()
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }
}
