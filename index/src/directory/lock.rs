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
        let marker = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&marker_path);
        let marker = marker.blame(&marker_path)?;
        match marker.try_lock() {
            // A writer that gave up may have removed the marker between our opening and locking.
            Ok(()) if marker_path.exists() => {}
            Ok(()) | Err(TryLockError::WouldBlock) => {
                return Err(IndexError::Locked(path.to_owned()));
            }
            Err(TryLockError::Error(cause)) => return Err(cause).blame(&marker_path),
        }
        let needs_text = super::check_marker(path).is_err();
        if needs_text {
            marker.set_len(0).blame(&marker_path)?;
        }
        let locked = Self {
            path: path.to_owned(),
            marker,
            made_directory,
            made_marker,
        };
        if needs_text {
            disk::write_at(&marker_path, 0, MARKER_TEXT.as_bytes())?;
            disk::sync(&marker_path)?;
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
        leftovers.iter().try_for_each(|path| disk::remove(path))
    }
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
