//! Is every file of an index whole?

use crate::directory::{self, Manifest, RecordedAnalyzer, SegmentEntry, files};
use crate::error::{IndexError, Result};
use crate::segment::IndexSegment;
use rayon::prelude::*;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// What [`check`] found.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether nothing is damaged.
    pub ok: bool,
    /// Files examined.
    pub files: usize,
    /// Live documents in the sound segments.
    pub documents: u64,
    /// One entry for each damaged or missing file.
    pub damaged: Vec<DamagedFile>,
}

/// A file that cannot be trusted.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DamagedFile {
    /// Its path.
    pub file: String,
    /// What is wrong with it.
    pub problem: String,
}

/// Verifies every checksum and structure of the latest commit. Damage is in the report; an error
/// means that the directory is no index, has a newer format or could not be read.
pub fn check(dir: impl AsRef<Path>) -> Result<CheckReport> {
    let dir = dir.as_ref();
    let is_stale = |(_, _, errors): &Findings| errors.iter().any(files::is_missing);
    let (files, documents, mut errors) =
        match directory::with_snapshot(dir, |manifest| examine(dir, manifest), is_stale) {
            Ok(findings) => findings,
            Err(error) => (2, 0, vec![error]),
        };
    errors.extend(directory::check_marker(dir).err());
    let damaged = errors.into_iter().map(|error| {
        let (path, problem): (PathBuf, _) = match error {
            IndexError::Damaged { path, cause } => (path, cause),
            IndexError::Uncommitted(path) => {
                (path, "the file is missing, or no build has finished")
            }
            other => return Err(other),
        };
        Ok(DamagedFile {
            file: path.display().to_string(),
            problem: problem.into(),
        })
    });
    let damaged = damaged.collect::<Result<Vec<_>>>()?;
    Ok(CheckReport {
        ok: damaged.is_empty(),
        files,
        documents,
        damaged,
    })
}

/// Files, live documents and errors.
type Findings = (usize, u64, Vec<IndexError>);

fn examine(dir: &Path, manifest: &Manifest) -> Findings {
    let (layout, compiled_error) = RecordedAnalyzer::check(dir, manifest);
    let shards = manifest.shards.iter().enumerate();
    let entries: Vec<_> = shards
        .flat_map(|(shard, entries)| entries.iter().map(move |entry| (shard, entry)))
        .collect();
    let examine_segment = |&(shard, entry): &(usize, &SegmentEntry)| {
        // Without its deletions if they are damaged, so that both files get their own finding.
        let unreadable = entry.deleted.as_ref().and_then(|file| file.read(dir).err());
        let deleted = entry.deleted.clone().filter(|_| unreadable.is_none());
        let finding = IndexSegment::open(
            dir,
            SegmentEntry {
                deleted,
                ..entry.clone()
            },
        )
        .and_then(|segment| {
            match (&layout, &unreadable) {
                (Ok(layout), None) => segment.verify(manifest, shard, *layout)?,
                _ => segment.verify_checksums()?,
            }
            Ok(u64::from(segment.live_documents()))
        });
        [Some(finding), unreadable.map(Err)]
    };
    let findings: Vec<_> = entries
        .par_iter()
        .flat_map_iter(examine_segment)
        .flatten()
        .collect();
    let documents = findings.iter().flatten().sum();
    let errors = findings
        .into_iter()
        .filter_map(Result::err)
        .chain(layout.err())
        .chain(compiled_error)
        .chain((manifest.inputs.iter()).filter_map(|file| file.read(dir).err()));
    (manifest.files().count() + 2, documents, errors.collect())
}
