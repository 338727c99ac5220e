//! The one writer's hold on a directory: locking, committing and tidying up.

use super::files::{self, FileKind, MANIFEST, MARKER, MARKER_TEXT};
use super::{Manifest, disk};
use crate::WriteOptions;
use crate::error::{Blame, IndexError, Result};
use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

const RETRY_EVERY: Duration = Duration::from_millis(50);

/// Dropping it removes whatever the current commit does not name, and then unlocks.
pub(crate) struct LockedDirectory {
    pub path: PathBuf,
    /// The operating system drops the lock with the process, however that ends.
    marker: File,
    made_directory: bool,
    made_marker: bool,
}

impl LockedDirectory {
    /// Takes an index, an empty directory or a path that is free.
    pub fn acquire(path: &Path, options: &WriteOptions) -> Result<Self> {
        loop {
            // Each try starts afresh, since the other writer may make or remove the directory.
            match Self::try_acquire(path) {
                Err(IndexError::Locked(_)) if options.wait => options.check_cancel()?,
                outcome => return outcome,
            }
            std::thread::sleep(RETRY_EVERY);
        }
    }

    fn try_acquire(path: &Path) -> Result<Self> {
        let made_directory = !path.exists();
        let made_marker = !super::is_index(path);
        if made_directory {
            fs::create_dir_all(path).blame(path)?;
        } else if made_marker
            && !(path.is_dir() && fs::read_dir(path).blame(path)?.next().is_none())
        {
            return Err(IndexError::Occupied(path.to_owned()));
        }
        let marker_path = path.join(MARKER);
        let marker = match open_locked(&marker_path) {
            // A writer that gave up may have removed the marker between our opening and locking.
            Ok(marker) if marker_path.exists() => marker,
            Ok(_) | Err(TryLockError::WouldBlock) => {
                return Err(IndexError::Locked(path.to_owned()));
            }
            Err(TryLockError::Error(cause)) => return Err(cause).blame(&marker_path),
        };
        let locked = Self {
            path: path.to_owned(),
            marker,
            made_directory,
            made_marker,
        };
        if super::check_marker(path).is_err() {
            disk::rewrite(&locked.marker, &marker_path, MARKER_TEXT.as_bytes())?;
        }
        locked.sweep()?;
        Ok(locked)
    }

    /// The commit. Every file that the manifest names has been synced.
    pub fn publish(&self, manifest: &Manifest) -> Result<()> {
        let draft = self.path.join(files::fresh_name(FileKind::Manifest));
        disk::write_new(&draft, &manifest.encode())?;
        disk::sync_directory(&self.path)?;
        disk::rename(&draft, &self.path.join(MANIFEST))?;
        disk::sync_directory(&self.path)?;
        if self.made_directory {
            disk::sync_directory(&self.path.join(".."))?;
        }
        Ok(())
    }

    /// Goes by the manifest on disk, since after an error we cannot know which commit stands.
    fn sweep(&self) -> Result<()> {
        let live: HashSet<String> = match Manifest::read(&self.path) {
            Ok(manifest) => manifest.files().map(|file| file.name.clone()).collect(),
            Err(IndexError::Uncommitted(_)) => HashSet::new(),
            // What a damaged manifest named may still be worth recovering.
            Err(_) => return Ok(()),
        };
        let mut leftovers = Vec::new();
        for entry in fs::read_dir(&self.path).blame(&self.path)? {
            let entry = entry.blame(&self.path)?;
            if entry
                .file_name()
                .to_str()
                .is_some_and(|name| files::is_ours(name) && !live.contains(name))
            {
                leftovers.push(entry.path());
            }
        }
        if !leftovers.is_empty() {
            // The commit that made these obsolete must not be undone by a power cut.
            disk::sync_directory(&self.path)?;
        }
        // Windows may keep a file that a reader has mapped. A later writer removes it.
        let remove = |path: &PathBuf| match disk::remove(path) {
            Err(_) if cfg!(windows) => Ok(()),
            removed => removed,
        };
        leftovers.iter().try_for_each(remove)
    }
}

fn marker_options() -> fs::OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
}

#[cfg(not(windows))]
fn open_locked(path: &Path) -> Result<File, TryLockError> {
    let file = marker_options().open(path).map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

/// A lock here would keep readers from the marker's text, so the file is opened to bar only writers.
#[cfg(windows)]
fn open_locked(path: &Path) -> Result<File, TryLockError> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let opened = (marker_options().share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE)).open(path);
    opened.map_err(|cause| match cause.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => TryLockError::WouldBlock,
        _ => TryLockError::Error(cause),
    })
}

impl Drop for LockedDirectory {
    fn drop(&mut self) {
        // Errors are left for the next writer, which sweeps again.
        let never_committed = self.made_marker && !self.path.join(MANIFEST).exists();
        if self.sweep().is_ok()
            && never_committed
            && disk::remove(&self.path.join(MARKER)).is_ok()
            && self.made_directory
        {
            let _ = fs::remove_dir(&self.path);
        }
        // Closing is not enough: a process forked meanwhile shares the lock until it exits.
        let _ = self.marker.unlock();
    }
}
