//! Searching one commit of an index.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyList;
use pythonize::pythonize;
use zici_index::{Hit, Parameter, Results, Takes};

use crate::analyzer::Analyzer;
use crate::error::{Failure, Result};
use crate::text::{CharOffsets, list, utf8};
use crate::threads::{on_texts, read_only};

const QUERIES_PER_CHUNK: usize = 256;

#[pyclass(frozen, module = "zici._native")]
pub struct Index(pub Arc<zici_index::Index>);

/// The name and value of each search option that is set.
type Request = Vec<(String, String)>;
/// The hits, and a dict of the rest of the answer.
type Answer<'py> = (Bound<'py, PyList>, Bound<'py, PyAny>);

/// Stops its searches when it ends, as it does early on Ctrl+C.
#[derive(Default)]
struct Call(zici_base::Cancel);

impl Drop for Call {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Index {
    fn searcher(
        &self,
        request: Request,
        call: &Call,
    ) -> Result<impl Fn(&str) -> Result<Results> + Clone + Send + Sync + 'static + use<>> {
        let mut options = self.0.search_options();
        for (name, value) in request {
            let unknown = || Failure::bad_value(format_args!("no search option is named {name}"));
            let parameter = Parameter::named(&name).ok_or_else(unknown)?;
            parameter.set(&mut options, &value)?;
        }
        options.cancel = call.0.clone();
        let index = Arc::clone(&self.0);
        Ok(move |query: &str| {
            let mut results = index.search(query, &options)?;
            for hit in &mut results.hits {
                count_characters(&index, hit)?;
            }
            Ok(results)
        })
    }
}

#[pymethods]
impl Index {
    #[new]
    fn new(py: Python<'_>, dir: PathBuf) -> Result<Self> {
        Ok(Self(Arc::new(py.detach(|| zici_index::Index::open(dir))?)))
    }

    #[staticmethod]
    fn exists(dir: PathBuf) -> bool {
        zici_index::Index::exists(dir)
    }

    fn analyzer(&self) -> Analyzer {
        Analyzer(Arc::clone(self.0.analyzer()))
    }

    /// Each search option's name, and whether it takes a `switch`, `one` value, `many` or `files`.
    #[staticmethod]
    fn parameters() -> Vec<(&'static str, &'static str)> {
        let takes = |parameter: &Parameter| match parameter.takes {
            Takes::Switch | Takes::SwitchOff => "switch",
            Takes::One(_) => "one",
            Takes::Many(_) => "many",
            Takes::Files => "files",
        };
        let all = Parameter::ALL.iter();
        all.map(|parameter| (parameter.name, takes(parameter)))
            .collect()
    }

    /// The text of synonym files, as a search option takes it.
    #[staticmethod]
    fn read_synonyms(files: Vec<PathBuf>) -> Result<String> {
        Ok(zici_analyzers::Synonyms::read(&files)?)
    }

    fn defaults(&self) -> Vec<(&str, &str)> {
        self.0.search_defaults().iter().collect()
    }

    fn documents(&self) -> u64 {
        self.0.stats().documents
    }

    fn stats(&self, py: Python<'_>) -> Result<String> {
        Ok(serde_json::to_string(&py.detach(|| self.0.overview())?)?)
    }

    fn document<'py>(&self, py: Python<'py>, id: &str) -> Result<Bound<'py, PyAny>> {
        let document = py.detach(|| self.0.document(id))?;
        let record = document.as_ref().map(|document| document.record());
        Ok(pythonize(py, &record).map_err(PyErr::from)?)
    }

    fn search<'py>(&self, query: &Bound<'py, PyAny>, request: Request) -> Result<Answer<'py>> {
        let call = Call::default();
        let (py, search) = (query.py(), self.searcher(request, &call)?);
        let query = utf8(query, "the query")?.to_string();
        Ok(answer(py, read_only(py, move || search(&query))?)?)
    }

    fn search_batch<'py>(
        &self,
        queries: &Bound<'py, PyAny>,
        request: Request,
    ) -> Result<Bound<'py, PyList>> {
        let call = Call::default();
        let (search, py) = (self.searcher(request, &call)?, queries.py());
        let convert = |results| answer(py, results)?.into_pyobject(py);
        on_texts(queries, "queries", QUERIES_PER_CHUNK, search, convert)
    }
}

/// Turns a hit's byte ranges into ranges of characters.
fn count_characters(index: &zici_index::Index, hit: &mut Hit) -> Result<()> {
    let convert = |text: &str, ranges: &mut [(usize, usize)]| {
        let mut offsets = CharOffsets::new(text);
        for range in ranges {
            *range = offsets.range(*range);
        }
    };
    if let Some(details) = &mut hit.details {
        convert(&details.title, &mut details.title_matches);
        convert(&details.snippet, &mut details.snippet_matches);
        if !(details.matches.is_empty() && details.rest_matches.is_empty())
            && let Some(document) = index.document(&hit.id)?
        {
            convert(&document.text, &mut details.matches);
            convert(&document.rest, &mut details.rest_matches);
        }
    }
    Ok(())
}

struct HitDict(Hit);

impl<'py> IntoPyObject<'py> for HitDict {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(pythonize(py, &self.0)?)
    }
}

fn answer(py: Python<'_>, mut results: Results) -> PyResult<Answer<'_>> {
    let hits = std::mem::take(&mut results.hits).into_iter().map(HitDict);
    Ok((list(py, hits)?, pythonize(py, &results)?))
}
