//! Where documents, queries and judgments come from: a BEIR folder, or a corpus, a log and sheets.

use std::path::{Path, PathBuf};

use zici_corpora::ReadOptions;
use zici_pipeline::{NamedQuery, QueryFile};

use crate::document::{self, Document};
use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::retrieval::{self, Judgment, Judgments, TestCollection, layout};

/// Relevance judgments that are yet to be read.
#[derive(Clone, Debug)]
pub enum Qrels {
    /// A graded sheet, or judgments in BEIR's, MTEB's or TREC's form.
    File(PathBuf),
    /// Query id, document id and grade.
    Grades(Vec<(String, String, i32)>),
}

/// The inputs of a job. Whatever is not given is taken from the BEIR folder, if there is one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sources {
    /// A corpus, or one folder in BEIR's or MTEB's layout.
    pub paths: Vec<PathBuf>,
    /// How to read a corpus.
    pub read: ReadOptions,
    /// Whether a bad record is an error. In a BEIR folder it always is.
    pub strict: bool,
    /// Documents that are in no file.
    pub documents: Vec<zici_base::Document<'static>>,
    /// The queries, or a log of them.
    pub queries: Option<Vec<NamedQuery>>,
    pub(crate) query_file: Option<PathBuf>,
    /// Of two grades for one query and document, the later counts.
    pub qrels: Vec<Qrels>,
    /// Which of the folder's judgments to use.
    pub split: Option<String>,
    /// Accepts judgments although many of their documents or queries are absent.
    pub allow_missing: bool,
}

impl Sources {
    /// A folder in BEIR's layout, or a corpus.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            paths: vec![path.into()],
            ..Self::default()
        }
    }

    /// Takes the queries from this file.
    pub fn read_log(&mut self, path: &Path) -> Result<()> {
        self.queries = Some(QueryFile::read(path)?.queries);
        self.query_file = Some(path.into());
        Ok(())
    }

    /// The files that are named or that the BEIR folder holds, which no output may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        let qrels = self.qrels.iter().filter_map(|qrels| match qrels {
            Qrels::File(path) => Some(path.clone()),
            Qrels::Grades(_) => None,
        });
        let of_folder = self.beir_folder().into_iter().flat_map(|folder| {
            let judged = layout::qrels(folder, self.split.as_deref());
            let records = ["corpus", "queries"].map(|part| layout::records(folder, part));
            records.into_iter().flatten().flatten().chain(judged)
        });
        self.paths
            .iter()
            .cloned()
            .chain(self.query_file.clone())
            .chain(qrels)
            .chain(of_folder)
            .collect()
    }

    pub(crate) fn has_corpus(&self) -> bool {
        !self.paths.is_empty() || !self.documents.is_empty()
    }

    fn only_folder(&self) -> Option<&Path> {
        match &self.paths[..] {
            [folder] if folder.is_dir() => Some(folder),
            _ => None,
        }
    }

    fn beir_folder(&self) -> Option<&Path> {
        self.only_folder().filter(|folder| layout::is_beir(folder))
    }

    /// Passes each document to `visit`, and returns how many files and records were skipped.
    pub(crate) fn visit_documents(
        &self,
        progress: &mut Progress,
        mut visit: impl FnMut(zici_base::Document<'_>),
    ) -> Result<usize> {
        self.documents.iter().cloned().for_each(&mut visit);
        match self.beir_folder() {
            // Skipping a record of a published set would change its scores.
            Some(folder) => {
                let files = layout::records(folder, "corpus")?;
                document::read(&files, &self.read, true, progress, visit)
            }
            None if self.paths.is_empty() => Ok(0),
            None => document::read(&self.paths, &self.read, self.strict, progress, visit),
        }
    }

    /// All the documents, each under an id of its own, in the order that settles ties in a ranking.
    pub(crate) fn read_documents(&self, progress: &mut Progress) -> Result<Vec<Document>> {
        let mut documents = document::Distinct::default();
        self.visit_documents(progress, |document| documents.add(document))?;
        documents.finish(progress)
    }

    pub(crate) fn read_queries(&self) -> Result<Vec<NamedQuery>> {
        let mut queries = self.queries.clone().unwrap_or_default();
        if let (None, Some(folder)) = (&self.queries, self.beir_folder()) {
            for file in layout::records(folder, "queries")? {
                queries.extend(QueryFile::read(file)?.queries);
            }
        }
        Ok(queries)
    }

    /// The judgments that were given, without the folder's.
    pub(crate) fn read_qrels(&self) -> Result<Vec<Judgment>> {
        let mut judgments = Vec::new();
        for qrels in &self.qrels {
            match qrels {
                Qrels::File(path) => judgments.extend(retrieval::read_qrels(path)?),
                Qrels::Grades(grades) => {
                    let judgment = |(query, id, grade): &(String, String, i32)| {
                        Judgment::new(query, id, *grade)
                    };
                    judgments.extend(grades.iter().map(judgment));
                }
            }
        }
        Ok(judgments)
    }

    pub(crate) fn read_judgments(&self) -> Result<Judgments> {
        let judgments = match self.only_folder() {
            Some(folder) if self.qrels.is_empty() => {
                retrieval::read_qrels(&layout::qrels(folder, self.split.as_deref())?)?
            }
            _ if self.qrels.is_empty() => {
                let remedy =
                    "give the BEIR folder that holds corpus.jsonl, or judgments with --qrels";
                return Err(EvalError::Input(match &self.paths[..] {
                    [path] => format!("{} is not a folder; {remedy}", path.display()),
                    _ => format!("there are no judgments; {remedy}"),
                }));
            }
            _ if self.split.is_some() => {
                let problem = "--split chooses among a folder's judgments, and --qrels replaces them; give one";
                return Err(EvalError::Input(problem.into()));
            }
            _ => self.read_qrels()?,
        };
        let judgments = Judgments::of(judgments, &self.read_queries()?);
        judgments.require_relevant()?;
        Ok(judgments)
    }

    /// Reads everything, and checks that the judgments are about these documents and queries.
    pub fn read_collection(&self, progress: &mut Progress) -> Result<TestCollection> {
        let judgments = self.read_judgments()?;
        if let (Some(folder), true) = (self.only_folder(), self.qrels.is_empty()) {
            // Name what a BEIR folder lacks, rather than read it as a corpus.
            layout::records(folder, "corpus").and(layout::records(folder, "queries"))?;
        }
        let documents = self.read_documents(progress)?;
        let names: Vec<_> = self
            .paths
            .iter()
            .map(|path| path.to_string_lossy())
            .collect();
        let collection = TestCollection {
            name: if names.is_empty() {
                "documents".into()
            } else {
                names.join(", ")
            },
            documents,
            judgments,
        };
        let is_present = |id: &str| Ok(collection.place_of(id).is_some());
        (collection.judgments).check_presence(is_present, self.allow_missing, progress)?;
        Ok(collection)
    }
}
