//! An index on disk: a marker, a manifest and the immutable files that it names.

mod analyzer;
mod commit;
pub(crate) mod disk;
mod early_sync;
pub(crate) mod files;
mod lock;
mod manifest;
mod privacy;

pub(crate) use analyzer::RecordedAnalyzer;
pub(crate) use commit::Commit;
pub(crate) use early_sync::EarlySync;
pub(crate) use lock::LockedDirectory;
pub(crate) use manifest::{FORMAT, MAX_SHARDS, Manifest, SegmentEntry, shard_of};
pub use privacy::Privacy;
pub(crate) use privacy::narrow_files;

use crate::error::{Blame, Result, ensure};
use files::{MANIFEST, MARKER, MARKER_TEXT};
use std::path::Path;

/// Either file will do: an index that has lost the other is damaged, but still ours.
pub(crate) fn is_index(dir: &Path) -> bool {
    [MARKER, MANIFEST]
        .iter()
        .any(|name| dir.join(name).is_file())
}

pub(crate) fn check_marker(dir: &Path) -> Result<()> {
    let path = dir.join(MARKER);
    let text = files::read_plain(&path, MARKER_TEXT.len() as u64)?;
    ensure(text == MARKER_TEXT.as_bytes(), "its text has changed").blame(&path)
}

/// Runs `open` on the current manifest. A writer may commit and remove files meanwhile, so a
/// result that `is_stale` is tried again for as long as the manifest keeps changing.
pub(crate) fn with_snapshot<T>(
    dir: &Path,
    mut open: impl FnMut(&Manifest) -> T,
    is_stale: impl Fn(&T) -> bool,
) -> Result<T> {
    let mut manifest = Manifest::read(dir)?;
    loop {
        let opened = open(&manifest);
        if !is_stale(&opened) {
            return Ok(opened);
        }
        let latest = Manifest::read(dir)?;
        if latest == manifest {
            return Ok(opened);
        }
        manifest = latest;
    }
}
