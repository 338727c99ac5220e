//! Temporary files hold users' text, so they are private, and a signal must not leave them behind.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// This process's temporary files and directories. A signal runs no destructor.
static LISTED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

static BEFORE_FIRST: Mutex<Option<fn()>> = Mutex::new(None);

fn listed() -> MutexGuard<'static, Vec<PathBuf>> {
    LISTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a path on the list while it lives.
#[derive(Debug)]
pub(crate) struct Listing(PathBuf);

impl Listing {
    /// The list is locked while `make` runs, so nothing is made after the list has been emptied.
    pub fn of<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<(T, Self)> {
        let mut listed = listed();
        let prepare = BEFORE_FIRST.lock().ok().and_then(|mut slot| slot.take());
        prepare.inspect(|prepare| prepare());
        let made = make()?;
        let path = made.as_ref().to_owned();
        listed.push(path.clone());
        Ok((made, Self(path)))
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        listed().retain(|path| *path != self.0);
    }
}

/// A directory that only its owner can open, and that is removed when this is dropped.
#[derive(Debug)]
pub struct TemporaryDir {
    dir: tempfile::TempDir,
    _listing: Listing,
}

impl TemporaryDir {
    /// Where it is.
    pub fn path(&self) -> &Path {
        self.dir.path()
    }
}

impl AsRef<Path> for TemporaryDir {
    fn as_ref(&self) -> &Path {
        self.path()
    }
}

/// Makes a private directory in the system's place for temporary files.
pub fn temporary_dir() -> io::Result<TemporaryDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("zici-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let (dir, _listing) = Listing::of(|| builder.tempdir())?;
    Ok(TemporaryDir { dir, _listing })
}

/// Has `prepare` called just before the first temporary file is made, which most runs never need.
pub fn before_first_temporary_file(prepare: fn()) {
    *BEFORE_FIRST.lock().unwrap_or_else(PoisonError::into_inner) = Some(prepare);
}

/// For a program that has caught a signal: removes every temporary file and directory, and calls
/// `exit`. Until that returns, a thread that makes or drops one waits.
pub fn remove_temporary_files_and(exit: impl FnOnce()) {
    let listed = listed();
    for path in listed.iter() {
        // Other threads may still be filling a directory, but only under its old name.
        let aside = path.with_extension("removed");
        let path = fs::rename(path, &aside).map_or(path, |()| &aside);
        _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
    }
    exit();
}
