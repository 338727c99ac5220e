//! Where documents come from: files, which a job reads itself, or a Python iterator, which only
//! the caller's thread may advance.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyIterator;
use zici_base::Cancel;
use zici_corpora::ReadOptions;
use zici_pipeline::Input;

use crate::error::Result;
use crate::records::{Feed, RecordReader, send_all};
use crate::threads::Job;

#[pyclass(frozen, module = "zici._native")]
pub struct Source(Origin);

enum Origin {
    Files(Box<Input>),
    Records(Py<PyIterator>, Py<RecordReader>),
}

#[pymethods]
impl Source {
    /// `options` is [`ReadOptions`] as JSON, without its format.
    #[staticmethod]
    fn files(
        paths: Vec<PathBuf>,
        format: Option<&str>,
        options: &str,
        strict: bool,
    ) -> Result<Self> {
        let mut input = Input::new(paths);
        input.read = serde_json::from_str::<ReadOptions>(options)?;
        input.read.format = format.map(str::parse).transpose()?;
        let given: serde_json::Map<_, _> = serde_json::from_str(options)?;
        input.explicit = given.into_iter().map(|(name, _)| name).collect();
        input.strict = strict;
        Ok(Self(Origin::Files(Box::new(input))))
    }

    #[staticmethod]
    fn records(records: Py<PyIterator>, reader: Py<RecordReader>) -> Self {
        Self(Origin::Records(records, reader))
    }
}

/// A [`Source`] as its job sees it.
pub enum Documents {
    Files(Box<Input>),
    Records(Box<Feed>),
}

impl Source {
    /// Runs `work` as a [`Job`], and meanwhile feeds it the records.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Documents, &Cancel) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let job = match &self.0 {
            Origin::Files(input) => {
                let documents = Documents::Files(input.clone());
                Job::start(|stop| work(documents, stop))?
            }
            Origin::Records(records, reader) => {
                let (sender, feed) = Feed::new(reader.get().0.clone());
                let job = Job::start(|stop| work(Documents::Records(Box::new(feed)), stop))?;
                if let Err(error) = send_all(records.bind(py), sender) {
                    return Err(job.cancel(py, error).into());
                }
                job
            }
        };
        job.finish(py)
    }

    pub fn input(&self) -> Option<&Input> {
        match &self.0 {
            Origin::Files(input) => Some(input),
            Origin::Records(..) => None,
        }
    }
}
