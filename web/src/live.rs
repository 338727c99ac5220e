//! An index that follows its directory from commit to commit.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use zici_index::{Index, IndexError, Overview};

pub(crate) struct LiveIndex {
    latest: Mutex<Arc<Index>>,
    overview: Mutex<Option<(Weak<Index>, Overview)>>,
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
            latest: Mutex::new(Arc::new(Index::open(dir)?)),
            overview: Mutex::default(),
        })
    }

    /// Counting terms may read every dictionary, so it is done once for each commit.
    pub fn overview(&self, index: &Arc<Index>) -> Result<Overview, IndexError> {
        let mut known = self.overview.lock().unwrap_or_else(PoisonError::into_inner);
        let own = Arc::downgrade(index);
        let current = match known.take().filter(|(of, _)| of.ptr_eq(&own)) {
            Some(current) => current,
            None => (own, index.overview()?),
        };
        Ok(known.insert(current).1.clone())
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
            match latest.reopen() {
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
