//! Where documents come from: files, which a job reads itself, or a Python iterator, which only
//! the caller's thread may advance.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use pyo3::prelude::*;
use pyo3::types::PyIterator;
use zici_base::{Cancel, Document};
use zici_corpora::ReadOptions;
use zici_index::IndexError;
use zici_pipeline::Input;

use crate::error::Result;
use crate::text::{BYTES_PER_TEXT, CHUNK_BYTES, utf8};
use crate::threads::Job;

#[pyclass(frozen, module = "zici._native")]
pub struct Source(Origin);

enum Origin {
    Files(Box<Input>),
    Records(Py<PyIterator>),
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

    /// Each record is a tuple of id, title, URL, text and rest.
    #[staticmethod]
    fn records(records: Py<PyIterator>) -> Self {
        Self(Origin::Records(records))
    }
}

/// A [`Source`] as its job sees it.
pub enum Documents {
    Files(Box<Input>),
    Records(Feed),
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
            Origin::Records(records) => {
                let (sender, receiver) = sync_channel(1);
                let job = Job::start(|stop| work(Documents::Records(Feed(receiver)), stop))?;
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
            Origin::Records(_) => None,
        }
    }
}

/// The document at this place in the iterable.
fn document(fields: &Bound<'_, PyAny>, number: u64) -> PyResult<Document<'static>> {
    let [id, title, url, text, rest]: [Bound<'_, PyAny>; 5] = fields.extract()?;
    let id = utf8(&id, "a document's id")?.to_string();
    let field = |value, name: &str| {
        utf8(value, format_args!("the {name} of document {id:?}")).map(|text| text.to_string())
    };
    let mut document = Document::new(id.clone(), field(&text, "text")?)
        .title(field(&title, "title")?)
        .url(field(&url, "url")?)
        .rest(field(&rest, "rest")?);
    (document.source_name, document.line) = ("documents".into(), Some(number));
    Ok(document)
}

/// Batches of records. An empty one marks the end, so a feed that broke off never passes for whole.
pub struct Feed(Receiver<Vec<Document<'static>>>);

impl Feed {
    pub fn batches(self) -> impl Iterator<Item = Result<Vec<Document<'static>>>> + Send {
        std::iter::from_fn(move || match self.0.recv() {
            Ok(batch) => (!batch.is_empty()).then_some(Ok(batch)),
            Err(_) => Some(Err(IndexError::Cancelled.into())),
        })
    }
}

fn send_all(
    records: &Bound<'_, PyIterator>,
    sender: SyncSender<Vec<Document<'static>>>,
) -> PyResult<()> {
    let py = records.py();
    let mut records = records.clone().zip(0..).fuse();
    loop {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < CHUNK_BYTES / 4
            && let Some((fields, number)) = records.next()
        {
            let record = document(&fields?, number)?;
            bytes += record.content_bytes() + BYTES_PER_TEXT;
            batch.push(record);
        }
        py.check_signals()?;
        let is_last = batch.is_empty();
        // If nobody receives, the job has failed and will say why.
        if py.detach(|| sender.send(batch)).is_err() || is_last {
            return Ok(());
        }
    }
}
