//! A topic's own files, and the lock that lets one process at a time write them.
//!
//! The lock is the operating system's, so it ends with its process however that ends.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::error::{CrawlError, Result};
use crate::store::TopicId;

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
        fs::create_dir_all(&self.0).map_err(CrawlError::at(&self.0))?;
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

    pub fn remove(&self) -> Result<()> {
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(CrawlError::at(&self.0)(error))
            }
            _ => Ok(()),
        }
    }
}
