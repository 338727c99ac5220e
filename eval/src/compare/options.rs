//! What a comparison is given.

use std::path::PathBuf;

use zici_pipeline::NamedQuery;

use super::{Inputs, Sample};
use crate::error::{EvalError, Result};
use crate::language::Language;
use crate::progress::Progress;
use crate::retrieval::TestCollection;
use crate::segmentation::Gold;
use crate::sources::{Qrels, Sources};

/// What a comparison does beyond its defaults.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// A query log. Every query is run, and those that occur in the text replace the ones that
    /// findability would draw from it.
    pub queries: Option<Vec<NamedQuery>>,
    /// Adds segmentation scores.
    pub gold: Option<Gold>,
    /// Add ranking scores, which then decide the verdict.
    pub collections: Vec<TestCollection>,
    /// A text to show each analyzer's tokens for, before the clauses from the corpus.
    pub text: Option<String>,
    /// Suggests dictionary words even if no contender is jieba.
    pub suggest_words: bool,
    /// The language of the report.
    pub language: Language,
    /// What the report names as its inputs.
    pub inputs: Inputs,
}

impl CompareOptions {
    /// Offers the corpus of `sources` to `sample`, and takes its log and judgments and the judged
    /// sets in `beir`. Without a corpus, the judgments replace those of the one set.
    pub fn read(
        &mut self,
        sources: Sources,
        beir: &[PathBuf],
        sample: &mut Sample,
        progress: &mut Progress,
    ) -> Result<()> {
        let name = |path: &PathBuf| path.display().to_string();
        let corpus = if sources.has_corpus() {
            &sources.paths
        } else {
            beir
        };
        self.inputs.corpus.extend(corpus.iter().map(name));
        self.inputs.labels.extend(beir.iter().map(name));
        self.inputs
            .labels
            .extend(sources.qrels.iter().filter_map(|qrels| match qrels {
                Qrels::File(path) => Some(name(path)),
                Qrels::Grades(_) => None,
            }));
        self.queries.clone_from(&sources.queries);

        let mut sets: Vec<Sources> = beir.iter().map(Sources::at).collect();
        for set in &mut sets {
            (set.split, set.allow_missing) = (sources.split.clone(), sources.allow_missing);
        }
        match &mut sets[..] {
            _ if sources.qrels.is_empty() => sample.read(&sources, progress)?,
            _ if sources.has_corpus() => {
                let collection = Sources {
                    split: None,
                    ..sources
                }
                .read_collection(progress)?;
                sample.extend(collection.documents.iter().cloned());
                self.collections.push(collection);
            }
            [set] => (set.qrels, set.queries) = (sources.qrels, sources.queries),
            _ => {
                return Err(EvalError::Input(
                    "--qrels needs the corpus that was judged; give its paths".into(),
                ));
            }
        }
        for set in sets {
            self.collections.push(set.read_collection(progress)?);
        }
        Ok(())
    }
}
