//! An index that follows its directory from commit to commit.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zici_index::{Index, IndexError};

pub(crate) struct LiveIndex {
    dir: PathBuf,
    latest: Mutex<Arc<Index>>,
}

/// The commit to answer from.
pub(crate) struct Snapshot {
    pub index: Arc<Index>,
    /// Why what is now in the directory could not be opened in its place.
    pub stale: Option<IndexError>,
}

impl LiveIndex {
    pub fn open(dir: &Path) -> Result<Self, IndexError> {
        Ok(Self {
            dir: dir.to_owned(),
            latest: Mutex::new(Arc::new(Index::open(dir)?)),
        })
    }

    /// Costs one read of the manifest, unless there is a new commit. While the directory is
    /// missing or damaged, as in the middle of a copy, the last good commit still serves.
    pub fn snapshot(&self) -> Snapshot {
        let lock = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let index = Arc::clone(&lock());
        if index.is_current() {
            return Snapshot { index, stale: None };
        }
        // One request opens the new commit; the others wait for it rather than open it again.
        let mut latest = lock();
        let mut stale = None;
        if !latest.is_current() {
            match Index::open(&self.dir) {
                Ok(index) => *latest = Arc::new(index),
                Err(error) => stale = Some(error),
            }
        }
        Snapshot {
            index: Arc::clone(&latest),
            stale,
        }
    }
}
