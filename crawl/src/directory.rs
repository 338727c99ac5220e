//! A topic's own files, and the lock that lets one process at a time write them.
//!
//! The lock is the operating system's, so it ends with its process however that ends.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::error::{CrawlError, Result};
use crate::store::TopicId;

/// Makes a directory that only its owner can open, and any above it.
pub(crate) fn create_private(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(path)
        .map_err(CrawlError::at(path))
}

/// Closes the database and the topics beside it to other users, and their directory too unless it
/// holds something else.
pub(crate) fn make_private(database: &Path) -> Result<()> {
    let home = database.parent().unwrap_or(database);
    let entries = fs::read_dir(home).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let (own, others): (Vec<_>, Vec<_>) = entries
        .map_err(CrawlError::at(home))?
        .into_iter()
        .partition(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            let number = name.strip_prefix("topic-").map(str::parse::<TopicId>);
            name.starts_with("topics.db") || matches!(number, Some(Ok(_)))
        });
    let home = others.is_empty().then(|| home.to_owned());
    for path in own.iter().map(fs::DirEntry::path).chain(home) {
        match close_to_others(&path) {
            // SQLite's own files come and go, and a directory may be another user's.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::PermissionDenied
                ) => {}
            outcome => outcome.map_err(CrawlError::at(&path))?,
        }
    }
    Ok(())
}

fn close_to_others(path: &Path) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        fs::Permissions::from_mode(permissions.mode() & !0o077)
    };
    fs::set_permissions(path, permissions)
}

/// Named by the topic's number, so that no name can be a path.
pub(crate) struct TopicDirectory(PathBuf);

impl TopicDirectory {
    pub fn new(home: &Path, topic: TopicId) -> Self {
        Self(home.join(format!("topic-{topic}")))
    }

    pub fn index(&self) -> PathBuf {
        self.0.join("index")
    }

    pub fn warc(&self) -> PathBuf {
        self.0.join("warc")
    }

    fn lock_file(&self) -> PathBuf {
        self.0.join("lock")
    }

    /// The lock lasts as long as the file. `None` if another holds it for longer than `patience`.
    pub fn lock(&self, patience: Duration) -> Result<Option<File>> {
        let path = self.lock_file();
        create_private(&self.0)?;
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(CrawlError::at(&path))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(file)),
                Err(TryLockError::WouldBlock) if started.elapsed() > patience => return Ok(None),
                Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(cause)) => return Err(CrawlError::Io { path, cause }),
            }
        }
    }

    /// Finds out by taking the lock for an instant, which is why `lock` has patience.
    pub fn is_locked(&self) -> bool {
        File::open(self.lock_file())
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// A quick look, which does not find damage inside the index.
    pub fn has_index(&self) -> bool {
        self.index().join(zici_corpora::INDEX_MARKER).exists()
    }

    pub fn remove_index(&self) -> Result<()> {
        remove(&self.index())
    }

    pub fn remove(&self) -> Result<()> {
        remove(&self.0)
    }
}

fn remove(directory: &Path) -> Result<()> {
    match fs::remove_dir_all(directory) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(CrawlError::at(directory)(error)),
        _ => Ok(()),
    }
}
