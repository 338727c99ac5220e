//! Dicts on their way from the caller's thread to a job, which reads them as it would a file's records.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyIterator;
use zici_base::{Document, IdKind};
use zici_corpora::{HeldRecords, ReadOptions, Sorted, Triage};
use zici_index::{IndexError, IndexWriter};

use crate::error::Result;
use crate::index::Index;
use crate::text::{BYTES_PER_TEXT, CHUNK_BYTES, utf8};

const MAX_RECORD_BYTES: usize = 1 << 30;

#[pyclass(frozen, module = "zici._native")]
pub struct RecordReader(pub zici_corpora::RecordReader);

#[pymethods]
impl RecordReader {
    /// `options` is [`ReadOptions`] as JSON. The fields of `index` are kept too.
    #[new]
    fn new(options: &str, index: Option<&Index>) -> Result<Self> {
        let mut options: ReadOptions = serde_json::from_str(options)?;
        options.no_rest = true;
        let schema = index.map(|index| index.0.schema().clone());
        let reader =
            zici_corpora::RecordReader::new("documents", &options, schema.unwrap_or_default());
        Ok(Self(reader?))
    }

    /// Which of the keys could give the id, the title, the URL and the text, each best first.
    fn roles(&self, keys: Vec<String>) -> Vec<Vec<String>> {
        let roles = self
            .0
            .roles(&keys.iter().map(String::as_str).collect::<Vec<_>>());
        let own = |keys: Vec<&str>| keys.into_iter().map(str::to_owned).collect();
        roles.into_iter().map(own).collect()
    }

    fn wants(&self, key: &str) -> bool {
        self.0.wants(key)
    }
}

#[derive(Default)]
pub struct Batch {
    first_number: u64,
    /// For each record, its id and its rest, which are kept just as they were given.
    verbatim: Vec<(String, String)>,
    records: HeldRecords,
    bytes: usize,
}

impl Batch {
    /// A record is its id, its rest, and for each value its name, itself and whether it is in a list.
    fn push(&mut self, record: &Bound<'_, PyAny>) -> PyResult<()> {
        type Value<'py> = (PyBackedStr, Bound<'py, PyAny>, bool);
        let (id, rest, values): (Bound<'_, PyAny>, Bound<'_, PyAny>, Vec<Value<'_>>) =
            record.extract()?;
        let id = utf8(&id, "a document's id")?.to_string();
        let text_of =
            |value, name: &str| utf8(value, format_args!("the {name} of document {id:?}"));
        let texts = values.iter().map(|(name, value, _)| text_of(value, name));
        let (texts, rest) = (
            texts.collect::<PyResult<Vec<_>>>()?,
            text_of(&rest, "rest")?,
        );
        let bytes: usize = texts.iter().map(|text| text.len()).sum();
        if bytes > MAX_RECORD_BYTES {
            let refusal = format!("document {id:?} is larger than 1 GiB; split it");
            return Err(PyValueError::new_err(refusal));
        }
        let named = values.iter().zip(&texts);
        let named = named.map(|((name, _, is_element), text)| (&**name, &**text, *is_element));
        self.records.push(self.next_number(), named);
        self.bytes += bytes + rest.len() + BYTES_PER_TEXT;
        self.verbatim.push((id, rest.to_string()));
        Ok(())
    }

    fn next_number(&self) -> u64 {
        self.first_number + self.verbatim.len() as u64
    }
}

/// Batches of records. An empty one marks the end, so a feed that broke off never passes for whole.
pub struct Feed {
    receiver: Receiver<Batch>,
    /// Every batch, if they had to be seen before any could be read.
    held: Option<std::vec::IntoIter<Batch>>,
    reader: zici_corpora::RecordReader,
}

impl Feed {
    pub fn new(reader: zici_corpora::RecordReader) -> (SyncSender<Batch>, Self) {
        let ((sender, receiver), held) = (sync_channel(1), None);
        (
            sender,
            Self {
                receiver,
                held,
                reader,
            },
        )
    }

    fn next(&mut self) -> Option<Result<Batch>> {
        if let Some(held) = &mut self.held {
            return held.next().map(Ok);
        }
        match self.receiver.recv() {
            Ok(batch) => (!batch.verbatim.is_empty()).then_some(Ok(batch)),
            Err(_) => Some(Err(IndexError::Cancelled.into())),
        }
    }

    /// Gives the index the fields that the options ask for.
    pub fn declare_fields(&mut self, writer: &mut IndexWriter) -> Result<()> {
        if self.reader.options().all_fields {
            let all: Vec<Batch> = std::iter::from_fn(|| self.next()).collect::<Result<_>>()?;
            (self.reader).keep_all_fields(all.iter().map(|batch| &batch.records))?;
            self.held = Some(all.into_iter());
        }
        let mut fields = self.reader.schema().iter();
        Ok(fields.try_for_each(|field| writer.declare(&field.clone().into()))?)
    }

    pub fn batches(
        mut self,
        triage: &mut Triage,
    ) -> impl Iterator<Item = Result<Vec<Document<'static>>>> + Send {
        std::iter::from_fn(move || {
            let Some(batch) = self.next() else {
                triage.conclude(self.reader.options());
                return None;
            };
            Some(batch.and_then(|batch| self.documents(batch, triage)))
        })
        .fuse()
    }

    fn documents(&self, mut batch: Batch, triage: &mut Triage) -> Result<Vec<Document<'static>>> {
        let (mut items, mut documents) = (Vec::new(), Vec::new());
        (self.reader).read(&batch.records, &mut |item| items.push(item.into_owned()));
        for item in items {
            if let Sorted::Document(mut document) = triage.sort(item)? {
                let at = document.line.unwrap_or_default() - batch.first_number;
                let (id, rest) = std::mem::take(&mut batch.verbatim[at as usize]);
                (document.id, document.id_kind) = (id.into(), IdKind::Given);
                if !self.reader.options().rest {
                    document.rest = rest.into();
                }
                documents.push(document);
            }
        }
        Ok(documents)
    }
}

pub fn send_all(records: &Bound<'_, PyIterator>, sender: SyncSender<Batch>) -> PyResult<()> {
    let py = records.py();
    let (mut records, mut first_number) = (records.clone().fuse(), 0);
    loop {
        let mut batch = Batch {
            first_number,
            ..Batch::default()
        };
        while batch.bytes < CHUNK_BYTES / 4
            && let Some(record) = records.next()
        {
            batch.push(&record?)?;
        }
        py.check_signals()?;
        let is_last = batch.verbatim.is_empty();
        first_number = batch.next_number();
        // If nobody receives, the job has failed and will say why.
        if py.detach(|| sender.send(batch).is_err()) || is_last {
            return Ok(());
        }
    }
}
