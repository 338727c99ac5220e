//! How large is an index? Footers and dictionaries tell, so no analyzer is needed.

use crate::Index;
use crate::directory::{Commit, Manifest, files};
use crate::error::Result;
use crate::segment::{IndexSegment, Part, Totals, merged_terms};
use serde::Serialize;
use std::ops::ControlFlow;
use std::path::Path;
use zici_base::Schema;

/// The size and shape of an index.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Live documents.
    pub documents: u64,
    /// Removed documents that still take space, until a merge.
    pub deleted: u64,
    /// The analyzer's name.
    pub analyzer: String,
    /// How many parts documents are spread over.
    pub shards: usize,
    /// Segment files in all shards.
    pub segments: usize,
    /// Positions that hold a token, in titles and texts.
    pub tokens: u64,
    /// Size on disk.
    pub bytes: u64,
    /// Whether titles, URLs and texts are kept.
    pub stored: bool,
    /// The version of the file format.
    pub format: u32,
    /// What its documents can be filtered, sorted and counted by.
    pub fields: Schema,
}

/// What `zici stats` prints: [`Stats`], and what only reading the dictionaries can tell.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// What the footers tell.
    #[serde(flatten)]
    pub stats: Stats,
    /// Distinct terms in titles and texts, those of deleted documents included until a merge.
    pub terms: u64,
}

impl Stats {
    fn of(manifest: &Manifest, analyzer: &str, segments: &[IndexSegment]) -> Self {
        let totals: Totals = segments.iter().map(IndexSegment::totals).sum();
        let documents = live_documents(segments);
        let fixed_bytes = manifest.encode().len() + files::MARKER_TEXT.len();
        Self {
            documents,
            deleted: totals.documents - documents,
            analyzer: analyzer.to_owned(),
            shards: manifest.shards.len(),
            segments: segments.len(),
            tokens: totals.text_tokens.saturating_add(totals.title_tokens),
            bytes: manifest.files().map(|file| file.bytes).sum::<u64>() + fixed_bytes as u64,
            stored: manifest.stored,
            format: manifest.format,
            fields: manifest.fields.clone(),
        }
    }
}

impl Overview {
    /// As [`Index::overview`], of the latest commit in a directory. It builds no analyzer.
    pub fn read(dir: impl AsRef<Path>) -> Result<Self> {
        let commit = Commit::latest(dir.as_ref())?;
        let stats = Stats::of(&commit.manifest, commit.analyzer.name(), &commit.segments);
        Self::of(stats, &commit.segments)
    }

    fn of(stats: Stats, segments: &[IndexSegment]) -> Result<Self> {
        let mut terms = 0;
        if let [only] = segments {
            terms = only.term_count();
        } else {
            let segments: Vec<&IndexSegment> = segments.iter().collect();
            let count = |_, _: &[_]| {
                terms += 1;
                Ok(ControlFlow::Continue(()))
            };
            merged_terms(&segments, Part::Main, |term| term, count)?;
        }
        Ok(Self { stats, terms })
    }
}

impl Index {
    /// Counts and sizes, read from the segments' footers.
    pub fn stats(&self) -> Stats {
        Stats::of(&self.manifest, self.analyzer.name(), &self.segments)
    }

    /// As [`stats`](Self::stats), with the terms. Of several segments it reads every dictionary.
    pub fn overview(&self) -> Result<Overview> {
        Overview::of(self.stats(), &self.segments)
    }
}

pub(crate) fn live_documents(segments: &[IndexSegment]) -> u64 {
    let counts = segments.iter().map(IndexSegment::live_documents);
    counts.map(u64::from).sum()
}
