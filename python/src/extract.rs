//! Files and web pages to documents.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use zici_corpora::{Corpus, HtmlMode, ReadOptions, Triage, parse_page};

use crate::error::{Failure, Result};
use crate::source::Source;
use crate::text::utf8;
use crate::threads::read_only;

/// Id, title, URL, text, encoding, rest, and the fields as JSON if there are any.
type Fields = (
    String,
    String,
    String,
    String,
    &'static str,
    String,
    Option<String>,
);

#[pyclass(frozen, module = "zici._native")]
pub struct Reader(Arc<Mutex<Reading>>);

struct Reading {
    corpus: Corpus,
    triage: Triage,
    /// Taken when the input has ended.
    options: Option<ReadOptions>,
}

impl Reading {
    fn next_batch(&mut self) -> Result<Option<(Vec<Fields>, Vec<String>)>> {
        let Some(batch) = self.corpus.next() else {
            self.triage.require_documents()?;
            return Ok(self.options.take().map(|options| {
                self.triage.conclude(&options);
                (Vec::new(), self.triage.take_warnings())
            }));
        };
        let mut documents = Vec::new();
        self.triage.read(batch, |read| {
            let mut fields = Vec::new();
            if !read.fields.is_empty() {
                (read.fields).serialize_plain(&mut serde_json::Serializer::new(&mut fields))?;
            }
            let fields = String::from_utf8(fields)
                .ok()
                .filter(|json| !json.is_empty());
            let [id, title, url, text, rest] =
                [read.id, read.title, read.url, read.text, read.rest].map(String::from);
            documents.push((id, title, url, text, read.encoding, rest, fields));
            Ok::<(), Failure>(())
        })?;
        Ok(Some((documents, self.triage.take_warnings())))
    }
}

#[pymethods]
impl Reader {
    #[new]
    fn new(py: Python<'_>, source: &Source) -> Result<Self> {
        let not_files = || PyTypeError::new_err("extract() reads files; give it paths, not dicts");
        let input = source.input().ok_or_else(not_files)?.clone();
        let (triage, options) = (Triage::new(input.strict), Some(input.read.clone()));
        let corpus = read_only(py, move || Ok(Corpus::open(&input.paths, &input.read)?))?;
        Ok(Self(Arc::new(Mutex::new(Reading {
            corpus,
            triage,
            options,
        }))))
    }

    /// Some documents and the warnings about them, or `None` at the end.
    fn next_batch(&self, py: Python<'_>) -> Result<Option<(Vec<Fields>, Vec<String>)>> {
        let reading = Arc::clone(&self.0);
        read_only(py, move || {
            let mut reading = reading.lock().unwrap_or_else(PoisonError::into_inner);
            reading.next_batch()
        })
    }
}

/// Title, text and encoding.
#[pyfunction]
pub fn extract_html(
    html: &Bound<'_, PyAny>,
    charset: Option<String>,
    all_text: bool,
) -> Result<(String, String, &'static str)> {
    let bytes = match html.cast::<PyBytes>() {
        Ok(bytes) => bytes.as_bytes().to_vec(),
        // A byte order mark outranks whatever the page declares.
        Err(_) => {
            let text = utf8(html, "the page")?;
            format!("\u{FEFF}{}", text.trim_start_matches('\u{FEFF}')).into_bytes()
        }
    };
    let mode = match all_text {
        true => HtmlMode::AllText,
        false => HtmlMode::MainText,
    };
    read_only(html.py(), move || {
        let page = parse_page(&bytes, charset.as_deref(), mode)?;
        Ok((page.title, page.text, page.encoding))
    })
}
