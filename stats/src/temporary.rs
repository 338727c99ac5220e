//! Files are counted through an index of their text and fields, so they are read by the same rules.

use std::ops::Deref;
use std::sync::Arc;

use zici_analyzers::{Analyzer, Token};
use zici_base::{TemporaryDir, temporary_dir};
use zici_index::{Index, IndexWriter, WriteOptions};

use crate::StatsError;

/// An index with no postings, which is removed when this is dropped.
pub struct TemporaryIndex {
    // Declared before its folder, so that the files are unmapped before they are removed.
    index: Index,
    _folder: TemporaryDir,
}

/// For one question, reading all the text is quicker than inverting it.
struct NoTokens;

impl Analyzer for NoTokens {
    fn name(&self) -> &str {
        "no tokens"
    }

    fn analyze(&self, _: &str, _: &mut dyn FnMut(Token<'_>)) {}
}

impl TemporaryIndex {
    /// `fill` adds the documents and commits.
    pub fn build<E: From<StatsError>>(
        options: &WriteOptions,
        fill: impl FnOnce(IndexWriter) -> Result<(), E>,
    ) -> Result<Self, E> {
        let folder = temporary_dir().map_err(StatsError::Temporary)?;
        let writer = IndexWriter::create(&folder, Arc::new(NoTokens), options);
        fill(writer.map_err(StatsError::Index)?)?;
        Ok(Self {
            index: Index::open_with(&folder, Arc::new(NoTokens)).map_err(StatsError::Index)?,
            _folder: folder,
        })
    }
}

impl Deref for TemporaryIndex {
    type Target = Index;

    fn deref(&self) -> &Index {
        &self.index
    }
}
