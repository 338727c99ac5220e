//! How well are documents ranked? A test collection, searched and scored.

mod judgments;
mod metrics;
mod run;

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use zici_corpora::{Corpus, Item, ReadOptions};
use zici_index::Weights;

pub use self::judgments::Judgments;
pub use self::metrics::RetrievalScores;
pub use self::run::Run;
use crate::contender::Contender;
use crate::document::{Document, compared_part, texts};
use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::scratch_index::{ScratchIndex, Text};
use crate::transcript::Punctuation;

/// Documents, queries and judgments, as in a BEIR folder. All are held in memory.
#[derive(Clone, Debug)]
pub struct TestCollection {
    pub(crate) documents: Vec<Document>,
    /// Id and text of the queries that have a relevant document.
    queries: Vec<(String, String)>,
    judgments: Judgments,
    warnings: Vec<String>,
}

impl TestCollection {
    /// Takes queries as `(id, text)`. Judgments that name none of the queries, or none of the
    /// documents, are refused.
    pub fn new(
        mut documents: Vec<Document>,
        queries: impl IntoIterator<Item = (String, String)>,
        judgments: Judgments,
    ) -> Result<Self> {
        // The index then breaks ties as trec_eval does.
        documents.sort_by(|a, b| b.id.cmp(&a.id));
        let grades = &judgments.grades;
        let queries: HashMap<_, _> = queries
            .into_iter()
            .filter(|(id, _)| grades.contains_key(id))
            .collect();
        let ids: HashSet<&str> = documents.iter().map(|document| &*document.id).collect();
        let relevant: HashSet<&str> = grades
            .values()
            .flat_map(|of_query| of_query.keys())
            .map(String::as_str)
            .collect();
        let lost_queries: Vec<&str> = grades
            .keys()
            .map(String::as_str)
            .filter(|id| !queries.contains_key(*id))
            .collect();
        let lost_documents: Vec<&str> = relevant.difference(&ids).copied().collect();

        let mut warnings = Vec::new();
        for (lost, all, what, place) in [
            (lost_queries, grades.len(), "judged queries", "the queries"),
            (
                lost_documents,
                relevant.len(),
                "relevant documents",
                "the corpus",
            ),
        ] {
            let Some(example) = lost.iter().min() else {
                continue;
            };
            let problem = format!(
                "{} of {all} {what} are not in {place}, such as {example:?}",
                lost.len()
            );
            if lost.len() == all {
                return Err(EvalError::Input(format!(
                    "{problem}; the judgments must use the same ids"
                )));
            }
            warnings.push(format!("{problem}; they count as missed"));
        }
        Ok(Self {
            documents,
            queries: queries.into_iter().collect(),
            judgments,
            warnings,
        })
    }

    /// Reads `corpus.jsonl`, `queries.jsonl` (either may be compressed) and the judgments that
    /// [`Judgments::read`] finds. A bad record is an error, since skipping it would change scores.
    pub fn read(
        folder: impl AsRef<Path>,
        split: Option<&str>,
        progress: &mut Progress,
    ) -> Result<Self> {
        let folder = folder.as_ref();
        if !folder.is_dir() {
            return Err(EvalError::Input(format!(
                "{} is not a folder; give the BEIR folder that holds corpus.jsonl",
                folder.display()
            )));
        }
        let judgments = Judgments::read(folder, split)?;
        let mut warnings = Vec::new();
        let queries = records(&find(folder, "queries"), &mut warnings, progress)?;
        let documents = records(&find(folder, "corpus"), &mut warnings, progress)?;
        let mut collection = Self::new(
            documents,
            queries
                .into_iter()
                .map(|query| (query.id.into(), query.text.into())),
            judgments,
        )?;
        collection.warnings.extend(warnings);
        Ok(collection)
    }

    /// What is amiss with the collection without stopping an evaluation.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The judgments, which score a [`Run`].
    pub fn judgments(&self) -> &Judgments {
        &self.judgments
    }

    /// Indexes the documents and keeps the top 100 for each query, read as plain words.
    pub fn run(
        &self,
        contender: &Contender,
        weights: Weights,
        progress: &mut Progress,
    ) -> Result<Run> {
        // The index analyzes a query word by word.
        let words = self
            .queries
            .iter()
            .flat_map(|(_, text)| text.split_whitespace());
        let texts = texts(&self.documents).chain(words);
        let analyzer = contender
            .prepare(texts, Punctuation::Drop, progress)?
            .analyzer;
        let index = ScratchIndex::build(
            contender.name(),
            &analyzer,
            &self.documents,
            Text::Omitted,
            progress,
        )?;
        let task = format!("{}: ranking", contender.name());
        let hits = progress.map(&task, &self.queries, |(_, text)| {
            index.rank(text, metrics::DEPTH, weights)
        })?;
        let mut run = Run::default();
        for ((query, _), hits) in self.queries.iter().zip(hits) {
            for (place, score) in hits {
                run.insert(query, &self.documents[place].id, score.into());
            }
        }
        Ok(run)
    }
}

/// The plain name is the fallback, so that it is the one reported missing.
fn find(folder: &Path, stem: &str) -> PathBuf {
    let files =
        ["", ".gz", ".zst"].map(|compression| folder.join(format!("{stem}.jsonl{compression}")));
    files
        .iter()
        .find(|file| file.exists())
        .unwrap_or(&files[0])
        .clone()
}

fn records(
    file: &PathBuf,
    warnings: &mut Vec<String>,
    progress: &mut Progress,
) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    let mut first_skip = None;
    for batch in Corpus::open(std::slice::from_ref(file), &ReadOptions::default())? {
        progress.step("reading", documents.len(), 0)?;
        batch.read(&mut |item| match item {
            Item::Document(document) => documents.push(compared_part(document)),
            Item::Skipped(skip) => _ = first_skip.get_or_insert_with(|| skip.to_string()),
            Item::Columns(_) => {}
            Item::Warning(warning) => warnings.push(warning.to_string()),
        });
        if let Some(skip) = first_skip {
            return Err(EvalError::Input(skip));
        }
    }
    Ok(documents)
}
