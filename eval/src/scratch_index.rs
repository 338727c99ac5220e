//! A real index in a temporary folder, removed on drop.

use std::sync::Arc;
use std::time::Instant;

use tempfile::TempDir;
use zici_analyzers::Analyzer;
use zici_index::{Hit, Index, IndexWriter, SearchOptions, WriteOptions};

use crate::document::Document;
use crate::error::{EvalError, Result};
use crate::progress::Progress;

/// Enough to keep every core busy between two reports of progress.
const DOCUMENTS_PER_STEP: usize = 4096;

/// Whether the index holds the documents' text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Text {
    /// As by default. Some phrases, such as T恤 under `hybrid`, are settled by the text.
    Stored,
    /// For sizes, to which the text would add the same bytes under every analyzer.
    Omitted,
}

pub(crate) struct ScratchIndex {
    // Declared before its folder, so that the files are unmapped before they are removed.
    index: Index,
    _folder: TempDir,
    pub build_seconds: f64,
}

impl ScratchIndex {
    pub fn build(
        name: &str,
        analyzer: &Arc<dyn Analyzer>,
        documents: &[Document],
        text: Text,
        progress: &mut Progress,
    ) -> Result<Self> {
        let folder = TempDir::with_prefix("zici-eval-").map_err(|cause| EvalError::Scratch {
            folder: std::env::temp_dir(),
            cause,
        })?;
        let mut options = WriteOptions::default();
        options.store = text == Text::Stored;
        let task = format!("{name}: indexing");
        let started = Instant::now();
        let mut writer = IndexWriter::create(folder.path(), Arc::clone(analyzer), &options)?;
        for (step, chunk) in documents.chunks(DOCUMENTS_PER_STEP).enumerate() {
            progress.step(&task, step * DOCUMENTS_PER_STEP, documents.len())?;
            let borrowed: Vec<_> = chunk
                .iter()
                .map(|d| zici_index::Document::new(&d.id, &d.text).title(&d.title))
                .collect();
            writer.add_all(&borrowed)?;
        }
        writer.commit()?;
        let build_seconds = started.elapsed().as_secs_f64();
        let index = Index::open_with(folder.path(), Arc::clone(analyzer))?;
        Ok(Self {
            index,
            _folder: folder,
            build_seconds,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.index.stats().bytes
    }

    pub fn search(&self, query: &str, options: &SearchOptions) -> Result<Vec<Hit>> {
        Ok(self.index.search(query, options)?.hits)
    }
}
