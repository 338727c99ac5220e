//! Lets the disk work while the processors do, so that a file's final sync finds little left.

use crate::error::{Blame, Result};
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};

/// Each sync has a fixed cost too, and a small file gets none.
const STEP_BYTES: u64 = 4 << 20;

/// About so many may run in a process, or a thousand shards could take a thousand descriptors.
const MAX_RUNNING: usize = 4;

/// Each running sync holds a clone.
static RUNNING: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

/// Syncs a growing file on another thread.
#[derive(Default)]
pub(crate) struct EarlySync {
    running: Option<JoinHandle<io::Result<()>>>,
    /// How long the file was when the last sync started.
    covered: u64,
}

impl EarlySync {
    /// Notes that the file has reached this length.
    pub fn advance(&mut self, path: &Path, len: u64) -> Result<()> {
        let is_idle = self.running.as_ref().is_none_or(JoinHandle::is_finished);
        let is_due = len >= self.covered + STEP_BYTES;
        if is_idle && is_due && Arc::strong_count(&RUNNING) <= MAX_RUNNING {
            self.wait(path)?;
            let (path, running) = (path.to_owned(), Arc::clone(&RUNNING));
            let sync = move || {
                let _running = running;
                File::options().write(true).open(path)?.sync_data()
            };
            // Without a thread, the final sync does it all.
            (self.running, self.covered) = (thread::Builder::new().spawn(sync).ok(), len);
        }
        Ok(())
    }

    /// The system reports a failed write once, so the final sync might not see what this one did.
    pub fn wait(&mut self, path: &Path) -> Result<()> {
        let outcome = self.running.take().and_then(|sync| sync.join().ok());
        outcome.unwrap_or(Ok(())).blame(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_sync_is_reported() {
        let dir = tempfile::tempdir().unwrap();
        let (mut sync, missing) = (EarlySync::default(), dir.path().join("missing"));
        sync.advance(&missing, STEP_BYTES - 1).unwrap();
        sync.wait(&missing).unwrap();
        sync.advance(&missing, STEP_BYTES).unwrap();
        assert!(sync.wait(&missing).is_err());
    }
}
