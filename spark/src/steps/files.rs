//! The driver's view of the input, for the one walk: local paths, and URIs through Hadoop.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};

use zici_corpora::{Child, FileKind, FileSystem, LocalDisk};

use super::host::{Host, Status};
use crate::location::Location;

pub(super) struct Files<'a> {
    host: &'a Host,
    /// Whether something remote that was listed is closed to other users.
    pub has_private: Cell<bool>,
}

pub(super) fn uri(path: &Path) -> Option<&str> {
    (path.to_str()).filter(|text| matches!(Location::of(text), Location::Remote(_)))
}

impl<'a> Files<'a> {
    pub fn new(host: &'a Host) -> Self {
        let has_private = Cell::new(false);
        Self { host, has_private }
    }

    fn note(&self, status: Status) -> FileKind {
        self.has_private
            .set(self.has_private.get() || !status.is_public);
        status.bytes.map_or(FileKind::Directory, FileKind::File)
    }
}

impl FileSystem for Files<'_> {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match uri(path) {
            Some(uri) => Ok(self.note(self.host.status(uri)?)),
            None => LocalDisk.kind(path),
        }
    }

    fn children(&self, directory: &Path) -> io::Result<Vec<Child>> {
        let Some(uri) = uri(directory) else {
            return LocalDisk.children(directory);
        };
        let child = |(name, status): (String, Status)| Child {
            name: name.into(),
            kind: Ok(self.note(status)),
            is_link: false,
        };
        Ok(self.host.list(uri)?.into_iter().map(child).collect())
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        match uri(path) {
            Some(uri) => Ok(uri.trim_end_matches('/').into()),
            None => LocalDisk.canonical(path),
        }
    }

    fn is_outage(&self, directory: &Path, error: &io::Error) -> bool {
        uri(directory).is_some() && error.kind() != io::ErrorKind::PermissionDenied
    }
}
