//! The files of one commit, opened: what a reader, a writer and `stats` all start from.

use super::{Manifest, RecordedAnalyzer, files};
use crate::error::Result;
use crate::segment::IndexSegment;
use std::path::Path;

pub(crate) struct Commit {
    pub manifest: Manifest,
    pub analyzer: RecordedAnalyzer,
    /// Shard after shard, as in the manifest.
    pub segments: Vec<IndexSegment>,
}

impl Commit {
    /// The latest one, with the analyzer that `analyzer` finds for its manifest.
    pub fn open(
        dir: &Path,
        analyzer: impl Fn(&Manifest) -> Result<RecordedAnalyzer>,
    ) -> Result<Self> {
        let open = |manifest: &Manifest| {
            super::check_marker(dir)?;
            let entries = manifest.shards.iter().flatten();
            let segments = entries.map(|entry| IndexSegment::open(dir, entry.clone()));
            let segments: Vec<_> = segments.collect::<Result<_>>()?;
            let analyzer = analyzer(manifest)?;
            (segments.iter()).try_for_each(|segment| segment.require_layout(analyzer.layout()))?;
            Ok(Self {
                manifest: manifest.clone(),
                analyzer,
                segments,
            })
        };
        super::with_snapshot(dir, open, |opened| {
            opened.as_ref().is_err_and(files::is_missing)
        })?
    }

    /// The latest one, with its recorded analyzer not yet built.
    pub fn latest(dir: &Path) -> Result<Self> {
        Self::open(dir, |manifest| RecordedAnalyzer::read(dir, manifest))
    }
}
