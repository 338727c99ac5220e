//! Searching one commit of an index.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use zici_index::{Hit, Mode, SearchOptions};

use crate::analyzer::Analyzer;
use crate::error::Result;
use crate::text::{CharOffsets, list, utf8};
use crate::threads::{on_texts, read_only};

/// After Ctrl+C, the queries of one chunk still run to their end.
const QUERIES_PER_CHUNK: usize = 256;

#[pyclass(frozen, module = "zici._native")]
pub struct Index(Arc<zici_index::Index>);

/// Whether to search exactly, whether to require all words, how many hits, and whether with snippets.
#[derive(FromPyObject)]
struct Options(bool, bool, usize, bool);

impl Index {
    fn searcher(
        &self,
        Options(exact, all, limit, snippets): Options,
    ) -> impl Fn(&str) -> Result<Vec<Hit>> + Clone + Send + Sync + 'static {
        let mut options = SearchOptions::default();
        options.mode = if exact { Mode::Exact } else { Mode::Syntax };
        (options.all, options.limit, options.snippets) = (all, limit, snippets);
        let index = Arc::clone(&self.0);
        move |query| {
            let mut hits = index.search(query, &options)?.hits;
            for hit in &mut hits {
                count_characters(&index, hit)?;
            }
            Ok(hits)
        }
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

    fn stats(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.0.stats())?)
    }

    /// Title, URL and text.
    fn document(&self, py: Python<'_>, id: &str) -> Result<Option<(String, String, String)>> {
        let document = py.detach(|| self.0.document(id))?;
        Ok(document.map(|document| {
            (
                document.title.into(),
                document.url.into(),
                document.text.into(),
            )
        }))
    }

    fn search<'py>(
        &self,
        query: &Bound<'py, PyAny>,
        options: Options,
    ) -> Result<Bound<'py, PyList>> {
        let (py, search) = (query.py(), self.searcher(options));
        let query = utf8(query, "the query")?.to_string();
        Ok(dicts(py, read_only(py, move || search(&query))?)?)
    }

    fn search_batch<'py>(
        &self,
        queries: &Bound<'py, PyAny>,
        options: Options,
    ) -> Result<Bound<'py, PyList>> {
        let (search, convert) = (self.searcher(options), |hits| dicts(queries.py(), hits));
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
        if !details.matches.is_empty()
            && let Some(document) = index.document(&hit.id)?
        {
            convert(&document.text, &mut details.matches);
        }
    }
    Ok(())
}

struct HitDict(Hit);

impl<'py> IntoPyObject<'py> for HitDict {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let (Self(hit), dict) = (self, PyDict::new(py));
        dict.set_item(intern!(py, "id"), hit.id)?;
        dict.set_item(intern!(py, "score"), hit.score)?;
        if let Some(details) = hit.details {
            dict.set_item(intern!(py, "title"), details.title)?;
            dict.set_item(intern!(py, "url"), details.url)?;
            dict.set_item(intern!(py, "snippet"), details.snippet)?;
            dict.set_item(intern!(py, "snippet_matches"), details.snippet_matches)?;
            dict.set_item(intern!(py, "matches"), details.matches)?;
            dict.set_item(intern!(py, "title_matches"), details.title_matches)?;
        }
        Ok(dict)
    }
}

fn dicts(py: Python<'_>, hits: Vec<Hit>) -> PyResult<Bound<'_, PyList>> {
    list(py, hits.into_iter().map(HitDict))
}
