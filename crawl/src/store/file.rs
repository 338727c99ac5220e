//! The database as a file, which may be read-only, or be removed and made again while it is open.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rusqlite::{Connection, ErrorCode, OpenFlags};
use url::Url;

/// Which file a connection has open.
pub(super) struct Opened {
    path: PathBuf,
    /// SQLite was told that the file never changes, so any change outdates the connection.
    is_frozen: bool,
    stamp: Option<Stamp>,
}

/// The inode and, for a frozen file, the time of its last change and whether a writer is at work.
type Stamp = (u64, Option<(SystemTime, bool)>);

impl Opened {
    pub fn connect(path: &Path) -> rusqlite::Result<(Connection, Self)> {
        let opened = |is_frozen| Self {
            path: path.to_owned(),
            is_frozen,
            stamp: stamp(path, is_frozen),
        };
        let connection = Connection::open(path)?;
        let probe = connection.execute_batch("PRAGMA schema_version");
        let refusal = probe.err().and_then(|error| error.sqlite_error_code());
        let mut url = match (refusal, Url::from_file_path(path)) {
            // Even a reader must make the log beside the file. With no log, the file is all there is.
            (Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen), Ok(url)) if !has_log(path) => url,
            _ => return Ok((connection, opened(false))),
        };
        url.set_query(Some("immutable=1"));
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let frozen = opened(true);
        Ok((Connection::open_with_flags(url.as_str(), flags)?, frozen))
    }

    pub fn is_current(&self) -> bool {
        stamp(&self.path, self.is_frozen) == self.stamp
    }
}

fn has_log(path: &Path) -> bool {
    fs::metadata(path.with_extension("db-wal")).is_ok_and(|log| log.len() > 0)
}

fn stamp(path: &Path, is_frozen: bool) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    // An inode is not used again while its file is open; elsewhere, an open file cannot be removed.
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    let changed = metadata.modified().ok().filter(|_| is_frozen);
    Some((inode, changed.map(|changed| (changed, has_log(path)))))
}
