//! Building and updating an index. Each call is one commit, or none if it is interrupted.
//!
//! A writer lives only on its job's thread. Were it a Python object, a forked child could drop it
//! and so remove the files that its parent is writing.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use pyo3::prelude::*;
use zici_corpora::Skip;
use zici_index::{Document, IndexWriter, WriteOptions};
use zici_pipeline::{Observer, Report, ingest};

use crate::analyzer::Analyzer;
use crate::error::{Failure, Result};
use crate::source::{Documents, Source, Warnings};
use crate::threads::Job;

/// An index to update, or with an analyzer, one to build.
#[pyclass(frozen, from_py_object, module = "zici._native")]
#[derive(Clone)]
pub struct Target {
    dir: PathBuf,
    analyzer: Option<Arc<dyn zici_analyzers::Analyzer>>,
    options: WriteOptions,
}

#[pymethods]
impl Target {
    #[new]
    #[pyo3(signature = (dir, threads, memory, build = None))]
    fn new(
        dir: PathBuf,
        threads: Option<usize>,
        memory: Option<usize>,
        build: Option<(PyRef<'_, Analyzer>, u32, bool)>,
    ) -> Self {
        let mut options = WriteOptions::default();
        options.threads = threads.unwrap_or(options.threads);
        options.memory = memory.unwrap_or(options.memory);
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
    fn writer(self, stop: &Arc<AtomicBool>) -> Result<IndexWriter> {
        let mut writer = match self.analyzer {
            Some(analyzer) => IndexWriter::create(&self.dir, analyzer, &self.options)?,
            None => IndexWriter::open(&self.dir, &self.options)?,
        };
        writer.cancel_on(Arc::clone(stop));
        Ok(writer)
    }

    /// Commits what `change` does, and returns the summary as JSON.
    fn commit(
        self,
        stop: &Arc<AtomicBool>,
        change: impl FnOnce(&mut IndexWriter) -> Result<()>,
    ) -> Result<String> {
        let started = Instant::now();
        let mut writer = self.writer(stop)?;
        change(&mut writer)?;
        let mut report = Report::default();
        report.summary = writer.commit()?;
        report.seconds = started.elapsed().as_secs_f64();
        Ok(serde_json::to_string(&report)?)
    }
}

struct Watcher<'a> {
    stop: &'a AtomicBool,
    warnings: Mutex<Warnings>,
}

impl Watcher<'_> {
    fn warnings(&self) -> MutexGuard<'_, Warnings> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Watcher<'_> {
    fn skipped(&self, skip: &Skip) {
        self.warnings().add_skip(skip);
    }

    fn warning(&self, message: &dyn Display) {
        self.warnings().add(message);
    }

    fn is_cancelled(&self) -> bool {
        self.stop.load(Relaxed)
    }
}

/// Returns the summary and the warnings.
#[pyfunction]
pub fn add(
    py: Python<'_>,
    target: Target,
    source: &Source,
    sync: bool,
) -> Result<(String, Vec<String>)> {
    source.run(py, move |documents, stop| match documents {
        Documents::Files(mut input) => {
            input.sync = sync;
            let warnings = Mutex::default();
            let watcher = Watcher { stop, warnings };
            let report = ingest(target.writer(stop)?, &input, &watcher)?;
            Ok((serde_json::to_string(&report)?, watcher.warnings().take()))
        }
        Documents::Records(_) if sync => Err(Failure::bad_value(
            "sync=True compares the index with files; for dicts, use delete()",
        )),
        Documents::Records(feed) => {
            let summary = target.commit(stop, |writer| {
                writer.add_batches(feed.batches(), |batch, intake| {
                    batch?.iter().try_for_each(|record| {
                        let document = Document::new(&record.id, &record.text);
                        Ok(intake.add(&document.title(&record.title).url(&record.url))?)
                    })
                })
            })?;
            Ok((summary, Vec::new()))
        }
    })
}

#[pyfunction]
pub fn delete(py: Python<'_>, target: Target, ids: Vec<String>) -> Result<String> {
    let job = Job::start(move |stop| {
        target.commit(stop, |writer| {
            for id in ids.iter().take_while(|_| !stop.load(Relaxed)) {
                writer.delete(id)?;
            }
            Ok(())
        })
    });
    job?.finish(py)
}

#[pyfunction]
pub fn merge(py: Python<'_>, target: Target) -> Result<String> {
    let job = Job::start(|stop| {
        target.commit(stop, |writer| {
            writer.merge_all();
            Ok(())
        })
    });
    job?.finish(py)
}
