//! Building and updating an index. Each call is one commit, or none if it is interrupted.
//!
//! A writer lives only on its job's thread. Were it a Python object, a forked child could drop it
//! and so remove the files that its parent is writing.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use pyo3::prelude::*;
use zici_base::Cancel;
use zici_corpora::Triage;
use zici_index::{IndexWriter, WriteOptions};
use zici_pipeline::{Observer, Report, ingest, ingest_documents, inherited_analyzer};

use crate::analyzer::Analyzer;
use crate::error::{Failure, Result};
use crate::source::{Documents, Source};
use crate::threads::Job;

/// An index to update or to build.
#[pyclass(frozen, from_py_object, module = "zici._native")]
#[derive(Clone)]
pub struct Target {
    dir: PathBuf,
    /// For a build, its analyzer.
    analyzer: Option<Arc<dyn zici_analyzers::Analyzer>>,
    options: WriteOptions,
}

#[pymethods]
impl Target {
    #[new]
    #[pyo3(signature = (dir, threads, memory, wait, build = None))]
    fn new(
        dir: PathBuf,
        threads: Option<usize>,
        memory: Option<usize>,
        wait: bool,
        build: Option<(PyRef<'_, Analyzer>, u32, bool)>,
    ) -> Self {
        let mut options = WriteOptions::default();
        options.threads = threads.unwrap_or(options.threads);
        options.memory = memory.unwrap_or(options.memory);
        options.wait = wait;
        let analyzer = build.map(|(analyzer, shards, store)| {
            (options.shards, options.store) = (shards, store);
            Arc::clone(&analyzer.0)
        });
        Self {
            dir,
            analyzer,
            options,
        }
    }
}

impl Target {
    fn writer(mut self, stop: &Cancel) -> Result<IndexWriter> {
        self.options.cancel = stop.clone();
        Ok(match self.analyzer {
            Some(analyzer) => IndexWriter::create(&self.dir, analyzer, &self.options)?,
            None => IndexWriter::open(&self.dir, &self.options)?,
        })
    }
}

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Observer for Warnings {
    fn warning(&self, message: &dyn Display) {
        let mut warnings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push(message.to_string());
    }
}

/// The flags of `zici add` that are not about reading.
#[derive(Default, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Addition {
    sync: bool,
    force: bool,
    dry_run: bool,
    duplicates: Option<String>,
}

/// The analyzer of the indexes among a source's paths, if there are any.
#[pyfunction]
pub fn analyzer_of(py: Python<'_>, source: &Source) -> Result<Option<Analyzer>> {
    let paths = source.input().map_or(&[][..], |input| &input.paths);
    Ok(py.detach(|| inherited_analyzer(paths))?.map(Analyzer))
}

/// Returns the summary and the warnings.
#[pyfunction]
pub fn add(
    py: Python<'_>,
    target: Target,
    source: &Source,
    addition: Addition,
) -> Result<(String, Vec<String>)> {
    source.run(py, move |documents, stop| {
        let (report, warnings) = fill(|| target.writer(stop), documents, &addition)?;
        Ok((serde_json::to_string(&report)?, warnings))
    })
}

/// Adds the documents and commits. `writer` is not called if the flags are wrong.
pub fn fill(
    writer: impl FnOnce() -> Result<IndexWriter>,
    documents: Documents,
    addition: &Addition,
) -> Result<(Report, Vec<String>)> {
    let duplicates = addition.duplicates.as_deref().map(str::parse).transpose();
    let duplicates = duplicates
        .map_err(|remedy| Failure::bad_value(format_args!("for duplicates, {remedy}")))?;
    Ok(match documents {
        Documents::Files(mut input) => {
            input.read.duplicates = duplicates;
            (input.sync, input.force) = (addition.sync, addition.force);
            input.dry_run = addition.dry_run;
            let warnings = Warnings::default();
            let report = ingest(writer()?, &input, &warnings)?;
            (report, warnings.0.into_inner().unwrap_or_default())
        }
        Documents::Records(_) if addition.sync => {
            let remedy = "sync=True compares the index with files; for dicts, use delete()";
            return Err(Failure::bad_value(remedy));
        }
        Documents::Records(mut feed) => {
            let (started, mut writer) = (Instant::now(), writer()?);
            if addition.dry_run {
                writer.rehearse();
            }
            feed.declare_fields(&mut writer)?;
            let (duplicates, mut triage) = (duplicates.unwrap_or_default(), Triage::new(true));
            let (summary, outcomes) =
                ingest_documents(writer, feed.batches(&mut triage), |batch| batch, duplicates)?;
            let mut report = Report::new(summary, &mut triage, &outcomes);
            report.seconds = started.elapsed().as_secs_f64();
            (report, triage.take_warnings())
        }
    })
}

#[pyfunction]
pub fn delete(py: Python<'_>, target: Target, ids: Vec<String>) -> Result<String> {
    let job = Job::start(move |stop| {
        let deletion = zici_pipeline::delete(target.writer(stop)?, &ids)?;
        Ok(serde_json::to_string(&deletion)?)
    });
    job?.finish(py)
}

#[pyfunction]
pub fn merge(py: Python<'_>, target: Target) -> Result<String> {
    let job = Job::start(|stop| {
        let (started, mut writer) = (Instant::now(), target.writer(stop)?);
        writer.merge_all();
        let mut report = Report::default();
        report.summary = writer.commit()?;
        report.seconds = started.elapsed().as_secs_f64();
        Ok(serde_json::to_string(&report)?)
    });
    job?.finish(py)
}

#[pyfunction]
pub fn configure(
    py: Python<'_>,
    target: Target,
    options: Vec<(String, Option<String>)>,
) -> Result<()> {
    let job = Job::start(move |stop| {
        let mut writer = target.writer(stop)?;
        for (name, value) in &options {
            writer.configure().set(name, value.as_deref())?;
        }
        Ok(writer.commit().map(drop)?)
    });
    job?.finish(py)
}
