//! Where did an index's documents come from?

use crate::directory::{self, Manifest, files};
use crate::error::{Blame, Result};
use crate::segment::IndexSegment;
use crate::write::Holder;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file or directory that is now somewhere else, with all that was below it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    /// Its old source.
    pub from: String,
    /// Its new source.
    pub to: String,
}

impl Move {
    /// Where a source is after the moves, oldest first.
    pub fn apply<'a>(moves: &[Self], source: &'a str) -> Cow<'a, str> {
        moves
            .iter()
            .fold(source.into(), |source, Self { from, to }| {
                match source.strip_prefix(from.as_str()) {
                    Some(below)
                        if below.is_empty() || below.starts_with(std::path::is_separator) =>
                    {
                        format!("{to}{below}").into()
                    }
                    _ => source,
                }
            })
    }
}

/// The sources of one commit. Opening it builds no analyzer.
pub struct Provenance {
    dir: PathBuf,
    manifest: Manifest,
    inputs: Option<Vec<u8>>,
    segments: Vec<IndexSegment>,
}

impl Provenance {
    /// Opens the latest commit.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let open = |manifest: &Manifest| {
            let entries = manifest.shards.iter().flatten();
            let inputs = manifest.inputs.as_ref().map(|file| file.read(dir));
            Ok(Self {
                dir: dir.to_owned(),
                manifest: manifest.clone(),
                inputs: inputs.transpose()?,
                segments: (entries.map(|entry| IndexSegment::open(dir, entry.clone())))
                    .collect::<Result<_>>()?,
            })
        };
        directory::with_snapshot(dir, open, |opened| {
            opened.as_ref().is_err_and(files::is_missing)
        })?
    }

    /// What [`IndexWriter::set_inputs`](crate::IndexWriter::set_inputs) was last given.
    pub fn inputs(&self) -> Option<&[u8]> {
        self.inputs.as_deref()
    }

    /// The format that the index was built in, whatever has been added since.
    pub fn first_format(&self) -> u32 {
        self.manifest.first_format
    }

    /// The file whose permissions and time stand for the commit's.
    pub fn manifest_path(&self) -> PathBuf {
        self.dir.join(files::MANIFEST)
    }

    /// When the commit was made.
    pub fn committed_at(&self) -> Result<SystemTime> {
        let path = self.manifest_path();
        path.metadata()
            .and_then(|file| file.modified())
            .blame(&path)
    }

    /// Visits a live document of each source, or several. This takes time by the number of files,
    /// not of documents.
    pub fn for_each_source(&self, mut visit: impl FnMut(Holder<'_>)) -> Result<()> {
        for segment in &self.segments {
            let mut start = 0;
            while start < segment.documents() {
                let end = segment.end_of_source(start).blame(&segment.path)?;
                if let Some(doc) = (start..end).find(|&doc| !segment.deleted.contains(doc)) {
                    visit(Holder::of(segment, doc, false)?);
                }
                start = end;
            }
            segment.release();
        }
        Ok(())
    }
}
