//! Documents with judged queries, all in memory.

use std::sync::Arc;

use zici_analyzers::Analyzer;
use zici_index::Weights;

use super::{Judgments, Run};
use crate::contender::Contender;
use crate::document::Document;
use crate::error::Result;
use crate::progress::Progress;
use crate::scratch_index::ScratchIndex;

/// Documents, queries and judgments, from [`Sources`](crate::Sources).
#[derive(Clone, Debug)]
pub struct TestCollection {
    pub(crate) name: String,
    /// By descending id.
    pub(crate) documents: Vec<Document>,
    pub(crate) judgments: Judgments,
}

/// What an analyzer made of a collection.
pub(crate) struct Ranked {
    pub analyzer: Arc<dyn Analyzer>,
    pub run: Run,
}

impl TestCollection {
    pub(crate) fn place_of(&self, id: &str) -> Option<usize> {
        self.documents
            .binary_search_by(|document| id.cmp(&document.id))
            .ok()
    }

    pub(crate) fn index(
        &self,
        contender: &Contender,
        progress: &mut Progress,
    ) -> Result<ScratchIndex> {
        let queries = self.judgments.texts().into_iter().map(|(_, text)| text);
        ScratchIndex::for_queries(contender, &self.documents, queries, progress)
    }

    /// Indexes the documents and keeps the best hits of each query, read as plain words.
    pub(crate) fn rank(
        &self,
        contender: &Contender,
        depth: usize,
        weights: Weights,
        progress: &mut Progress,
    ) -> Result<Ranked> {
        let index = self.index(contender, progress)?;
        let run = search_all(contender.name(), &self.judgments, progress, |query| {
            let hits = index.rank(query, depth, weights)?.into_iter();
            Ok(hits
                .map(|(place, score)| (self.documents[place].id.to_string(), score))
                .collect())
        })?;
        let analyzer = Arc::clone(index.analyzer());
        Ok(Ranked { analyzer, run })
    }
}

/// The run that `search` makes of the judged queries.
pub(super) fn search_all(
    name: &str,
    judgments: &Judgments,
    progress: &mut Progress,
    search: impl Fn(&str) -> Result<Vec<(String, f32)>> + Sync,
) -> Result<Run> {
    let queries = judgments.texts();
    let hits = progress.map(&format!("{name}: ranking"), &queries, |(id, text)| {
        let hits = search(text)?.into_iter();
        Ok((
            (*id).to_owned(),
            hits.map(|(id, score)| (id, f64::from(score))),
        ))
    })?;
    Ok(Run::new(name, hits))
}
