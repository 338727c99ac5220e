//! Every change to the file system goes through here, so that tests can fail each one.

use crate::error::{Blame, Result};
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

fn failpoint() -> io::Result<()> {
    #[cfg(feature = "failpoints")]
    fail::fail_point!("zici-disk", |_| Err(io::ErrorKind::StorageFull.into()));
    Ok(())
}

fn attempt<T>(path: &Path, change: impl FnOnce() -> io::Result<T>) -> Result<T> {
    failpoint().and_then(|()| change()).blame(path)
}

pub(crate) fn create(path: &Path) -> Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    if let Some(dir) = path.parent() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, super::privacy::file_mode(dir));
    }
    attempt(path, || {
        options.write(true).create_new(true).open(path).map(drop)
    })
}

/// Opens the file for this write alone, so that a thousand shards need no thousand descriptors.
pub(crate) fn write_at(path: &Path, offset: u64, bytes: &[u8]) -> Result<()> {
    attempt(path, || {
        let mut file = File::options().write(true).open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    })
}

/// Durably replaces the contents of a newly opened file, which may allow no second writer.
pub(crate) fn rewrite(mut file: &File, path: &Path, bytes: &[u8]) -> Result<()> {
    attempt(path, || {
        file.set_len(0).and_then(|()| file.write_all(bytes))
    })?;
    attempt(path, || file.sync_all())
}

pub(crate) fn sync(path: &Path) -> Result<()> {
    attempt(path, || File::options().write(true).open(path)?.sync_all())
}

/// Makes the directory's entries durable. Only Unix needs, or allows, that.
pub(crate) fn sync_directory(path: &Path) -> Result<()> {
    attempt(path, || {
        if cfg!(unix) {
            File::open(path)?.sync_all()
        } else {
            Ok(())
        }
    })
}

pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    create(path)?;
    write_at(path, 0, bytes)?;
    sync(path)
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    attempt(to, || fs::rename(from, to))
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    attempt(path, || fs::remove_file(path))
}
