//! A real index in a temporary folder, removed on drop. With `searching`, this is all that the
//! crate asks of `zici-index`.
//!
//! A document is indexed under its place in the list. So documents may share an id, no figure
//! depends on a path, and of two with one score the earlier ranks first.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use zici_analyzers::Analyzer;
use zici_base::{TemporaryDir, temporary_dir};
use zici_index::{Index, IndexWriter, Rescorer, Weights, WriteOptions};

use crate::contender::Contender;
use crate::document::{Document, texts};
use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::transcript::Punctuation;
use crate::{query_log, searching};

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
    _folder: TemporaryDir,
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
        let folder = temporary_dir().map_err(|cause| EvalError::Scratch {
            folder: std::env::temp_dir(),
            cause,
        })?;
        let started = Instant::now();
        write(name, folder.path(), analyzer, documents, text, progress)?;
        Ok(Self {
            build_seconds: started.elapsed().as_secs_f64(),
            index: Index::open_with(folder.path(), Arc::clone(analyzer))?,
            _folder: folder,
        })
    }

    /// An index as a user would build it, in which `contender` can answer `queries`.
    pub fn for_queries<'t>(
        contender: &Contender,
        documents: &'t [Document],
        queries: impl Iterator<Item = &'t str>,
        progress: &mut Progress,
    ) -> Result<Self> {
        let texts = texts(documents).chain(queries.flat_map(query_log::pieces));
        let analyzer = contender
            .prepare(texts, Punctuation::Drop, progress)?
            .analyzer;
        Self::build(
            contender.name(),
            &analyzer,
            documents,
            Text::Stored,
            progress,
        )
    }

    pub fn analyzer(&self) -> &Arc<dyn Analyzer> {
        self.index.analyzer()
    }

    /// What the documents add to an empty index, which already holds the analyzer's dictionary.
    pub fn bytes(&self, progress: &mut Progress) -> Result<u64> {
        let empty = Self::build("", self.index.analyzer(), &[], Text::Omitted, progress)?;
        Ok((self.index.stats().bytes).saturating_sub(empty.index.stats().bytes))
    }

    /// The places and scores of the best documents for plain words.
    pub fn rank(&self, query: &str, depth: usize, weights: Weights) -> Result<Vec<(usize, f32)>> {
        let hits = searching::rank(&self.index, query, depth, weights)?;
        Ok(hits.map(|(id, score)| (place(&id), score)).collect())
    }

    /// The places of the best documents, ascending, and what scores them again in that order.
    pub fn rescorer(&self, query: &str, depth: usize) -> Result<(Vec<usize>, Rescorer)> {
        let rescorer = searching::rescorer(&self.index, query, depth)?;
        Ok((rescorer.ids().map(place).collect(), rescorer))
    }

    /// The places of all documents that hold the query's tokens one after another.
    pub fn find_phrase(&self, query: &str) -> Result<Vec<usize>> {
        let ids = searching::find_phrase(&self.index, query)?;
        Ok(ids.map(|id| place(&id)).collect())
    }
}

fn place(id: &str) -> usize {
    id.parse().expect("every id is a number")
}

fn write(
    name: &str,
    folder: &Path,
    analyzer: &Arc<dyn Analyzer>,
    documents: &[Document],
    text: Text,
    progress: &mut Progress,
) -> Result<()> {
    let mut options = WriteOptions::default();
    options.store = text == Text::Stored;
    let mut writer = IndexWriter::create(folder, Arc::clone(analyzer), &options)?;
    let (task, digits) = (
        format!("{name}: indexing"),
        documents.len().to_string().len(),
    );
    for (step, chunk) in documents.chunks(DOCUMENTS_PER_STEP).enumerate() {
        let first = step * DOCUMENTS_PER_STEP;
        progress.step(&task, first, documents.len())?;
        let numbered = (first..).zip(chunk).map(|(place, document)| {
            zici_base::Document::new(format!("{place:0digits$}"), &*document.text)
                .title(&*document.title)
        });
        writer.add_all(&numbered.collect::<Vec<_>>())?;
    }
    writer.commit()?;
    Ok(())
}
