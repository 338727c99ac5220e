//! A snapshot of one commit, for reading.

use crate::Document;
use crate::directory::{self, Commit, Manifest, RecordedAnalyzer};
use crate::error::{Blame, IndexError, Result};
use crate::segment::{IndexSegment, Part, StoreReader, Totals, merged_terms};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use zici_analyzers::Analyzer;
use zici_base::Schema;

/// An open index. It keeps the commit that it was opened at, whatever a writer does meanwhile,
/// and any number of threads may search it.
pub struct Index {
    pub(crate) dir: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) analyzer: Arc<dyn Analyzer>,
    /// Shard after shard, as in the manifest.
    pub(crate) segments: Vec<IndexSegment>,
}

impl Index {
    /// Opens the latest commit. This reads a few pages of each segment, however large it is.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        Self::load(dir.as_ref(), None)
    }

    /// Opens an index that was built with an analyzer of your own, whose name and version must match.
    pub fn open_with(dir: impl AsRef<Path>, analyzer: Arc<dyn Analyzer>) -> Result<Self> {
        Self::load(dir.as_ref(), Some(&analyzer))
    }

    /// Opens the latest commit of the same directory. An unchanged analyzer is not built again.
    pub fn reopen(&self) -> Result<Self> {
        let analyzer = |manifest: &Manifest| match manifest.has_analyzer_of(&self.manifest) {
            true => Ok(RecordedAnalyzer::of(Arc::clone(&self.analyzer))),
            false => RecordedAnalyzer::read(&self.dir, manifest),
        };
        Self::at(&self.dir, Commit::open(&self.dir, analyzer)?)
    }

    fn load(dir: &Path, analyzer: Option<&Arc<dyn Analyzer>>) -> Result<Self> {
        let mut commit = Commit::latest(dir)?;
        commit.analyzer.confirm(analyzer)?;
        Self::at(dir, commit)
    }

    fn at(dir: &Path, commit: Commit) -> Result<Self> {
        Ok(Self {
            dir: dir.to_owned(),
            analyzer: Arc::clone(commit.analyzer.get()?),
            manifest: commit.manifest,
            segments: commit.segments,
        })
    }

    /// Whether the directory is an index's, even a damaged or unfinished one.
    pub fn exists(dir: impl AsRef<Path>) -> bool {
        directory::is_index(dir.as_ref())
    }

    /// False once there is a newer commit; [`reopen`](Self::reopen) to see that.
    pub fn is_current(&self) -> bool {
        Manifest::read(&self.dir).is_ok_and(|latest| latest == self.manifest)
    }

    /// The analyzer of the documents, and so of queries.
    pub fn analyzer(&self) -> &Arc<dyn Analyzer> {
        &self.analyzer
    }

    pub(crate) fn has_rests(&self) -> bool {
        self.segments.iter().any(IndexSegment::has_rests)
    }

    pub(crate) fn totals(&self) -> Totals {
        self.segments.iter().map(IndexSegment::totals).sum()
    }

    /// The index's fields.
    pub fn schema(&self) -> &Schema {
        &self.manifest.fields
    }

    /// The segment, by index, and the number there of the live document with this id.
    pub(crate) fn locate(&self, id: &str) -> Result<Option<(usize, u32)>> {
        let shards = &self.manifest.shards;
        let shard = self.manifest.shard_of(id);
        let first: usize = shards[..shard].iter().map(Vec::len).sum();
        for (number, segment) in self
            .segments
            .iter()
            .enumerate()
            .skip(first)
            .take(shards[shard].len())
        {
            if let Some(doc) = segment.find(id.as_bytes()).blame(&segment.path)? {
                return Ok(Some((number, doc)));
            }
        }
        Ok(None)
    }

    /// Whether a live document has this id.
    pub fn contains(&self, id: &str) -> Result<bool> {
        Ok(self.locate(id)?.is_some())
    }

    pub(crate) fn require_store(&self, purpose: impl FnOnce() -> String) -> Result<()> {
        if self.manifest.stored {
            Ok(())
        } else {
            Err(IndexError::NotStored(purpose()))
        }
    }

    /// The stored document with this id.
    pub fn document(&self, id: &str) -> Result<Option<Document<'static>>> {
        self.require_store(|| "reading a document".into())?;
        let Some((segment, doc)) = self.locate(id)? else {
            return Ok(None);
        };
        let segment = &self.segments[segment];
        let mut reader = StoreReader::new(segment);
        let document = reader.document(doc).blame(&segment.path)?;
        Ok(Some(document.into_owned()))
    }

    /// Every stored document, in batches that suit [`IndexWriter::add_batches`](crate::IndexWriter::add_batches).
    pub fn stored_batches(&self) -> Result<impl Iterator<Item = StoredBatch<'_>> + Send> {
        self.require_store(|| "reading an index's documents".into())?;
        Ok(self.segments.iter().flat_map(|segment| {
            let mut next = 0;
            std::iter::from_fn(move || {
                let (start, mut text_bytes) = (next, 0);
                while next < segment.documents() && text_bytes < BATCH_BYTES {
                    // A damaged table ends the batch here, and reading the batch reports it.
                    let block = segment.store_block_of(next).map(|(block, _)| block);
                    next = block.map_or(segment.documents(), |block| block.docs().end);
                    text_bytes += block.map_or(0, |block| u64::from(block.plain_bytes));
                }
                segment.release();
                (start < next).then_some(StoredBatch {
                    segment,
                    docs: start..next,
                    text_bytes,
                })
            })
        }))
    }

    /// Visits each term in byte order with its documents' ids, in byte order, and its count in
    /// each, title and text together.
    pub fn for_each_term(
        &self,
        mut visit: impl FnMut(&str, &[(&str, u32)]) -> ControlFlow<()>,
    ) -> Result<()> {
        let segments: Vec<&IndexSegment> = self.segments.iter().collect();
        let (mut postings, mut docs) = (Vec::new(), Vec::new());
        merged_terms(
            &segments,
            Part::Main,
            |term| term.to_string(),
            |term, holders| {
                postings.clear();
                for &(number, extent) in holders {
                    let segment = segments[number];
                    let list = segment.list_at(extent).blame(&segment.path)?;
                    list.for_each(|doc, frequency| docs.push((doc, frequency.total())))
                        .blame(&segment.path)?;
                    for (doc, count) in docs
                        .drain(..)
                        .filter(|&(doc, _)| !segment.deleted.contains(doc))
                    {
                        postings.push((segment.id_text(doc).blame(&segment.path)?, count));
                    }
                }
                postings.sort_unstable();
                Ok(if postings.is_empty() {
                    ControlFlow::Continue(())
                } else {
                    visit(&term.to_string(), &postings)
                })
            },
        )
    }
}

const BATCH_BYTES: u64 = 1 << 20;

/// Some of an index's stored documents, from [`Index::stored_batches`].
pub struct StoredBatch<'a> {
    segment: &'a IndexSegment,
    docs: std::ops::Range<u32>,
    text_bytes: u64,
}

impl StoredBatch<'_> {
    /// About how much text the batch holds, for progress.
    pub fn text_bytes(&self) -> u64 {
        self.text_bytes
    }

    /// Decompresses the documents and visits each.
    pub fn read<E: From<IndexError>>(
        self,
        mut visit: impl FnMut(&Document<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { segment, docs, .. } = self;
        let mut reader = StoreReader::new(segment);
        for doc in docs.filter(|&doc| !segment.deleted.contains(doc)) {
            visit(&reader.document(doc).blame(&segment.path)?)?;
        }
        Ok(())
    }
}
