//! Corpus statistics, of an index or of documents that have none.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyList;
use pythonize::pythonize;
use zici_index::WriteOptions;
use zici_stats::{Datum, Options, Row, Statistic, Study, TemporaryIndex};

use crate::analyzer::Analyzer;
use crate::error::{Failure, Result};
use crate::index::Index;
use crate::source::Source;
use crate::text::CharOffsets;
use crate::threads::Job;
use crate::write::{Addition, fill};

/// What is counted. A temporary index lasts as long as this does.
#[pyclass(frozen, from_py_object, module = "zici._native")]
#[derive(Clone)]
pub struct Corpus(Held);

#[derive(Clone)]
enum Held {
    Index(Arc<zici_index::Index>),
    Temporary(Arc<TemporaryIndex>),
}

#[pymethods]
impl Corpus {
    #[staticmethod]
    fn of_index(index: &Index) -> Self {
        Self(Held::Index(Arc::clone(&index.0)))
    }

    /// Returns the corpus and the warnings.
    #[staticmethod]
    fn read(py: Python<'_>, source: &Source, resources: Resources) -> Result<(Self, Vec<String>)> {
        source.run(py, move |documents, stop| {
            let (mut options, mut warnings) = (WriteOptions::default(), Vec::new());
            options.threads = resources.0.unwrap_or(options.threads);
            options.memory = resources.1.unwrap_or(options.memory);
            options.cancel = stop.clone();
            let index = TemporaryIndex::build(&options, |writer| {
                fill(|| Ok(writer), documents, &Addition::default()).map(|(_, own)| warnings = own)
            })?;
            Ok((Self(Held::Temporary(Arc::new(index))), warnings))
        })
    }
}

impl Corpus {
    fn index(&self) -> &zici_index::Index {
        match &self.0 {
            Held::Index(index) => index,
            Held::Temporary(index) => index,
        }
    }
}

/// Threads, and memory in bytes.
type Resources = (Option<usize>, Option<usize>);

fn named(name: &str) -> Result<Statistic> {
    Statistic::named(name)
        .ok_or_else(|| Failure::bad_value(format_args!("no statistic is named {name}")))
}

/// The names of a statistic's options.
#[pyfunction]
pub fn statistic_options(name: &str) -> Result<Vec<&'static str>> {
    Ok(named(name)?.options().collect())
}

/// Returns the rows as dicts, their columns, and the summary.
#[pyfunction]
pub fn statistic<'py>(
    name: &str,
    corpora: (Corpus, Option<Corpus>),
    analyzer: PyRef<'py, Analyzer>,
    request: Vec<(String, String)>,
    resources: Resources,
) -> Result<(Bound<'py, PyList>, Vec<&'static str>, String)> {
    let (py, statistic, mut options) = (analyzer.py(), named(name)?, Options::default());
    for (name, value) in &request {
        options.set(statistic, name, value)?;
    }
    let (analyzer, (corpus, against)) = (Arc::clone(&analyzer.0), corpora);
    let job = Job::start(move |stop| {
        let mut study = Study::new(corpus.index())?;
        (study.against, study.analyzer) = (against.as_ref().map(Corpus::index), analyzer);
        study.threads = resources.0.unwrap_or(study.threads);
        study.memory = resources.1.unwrap_or(study.memory);
        study.cancel = stop.clone();
        let mut table = study.run(statistic, &options)?;
        let rows = table.by_ref().take_while(|_| !stop.is_cancelled());
        let mut rows = rows.collect::<Result<Vec<Row>, _>>()?;
        if statistic == Statistic::Concordance {
            count_characters(corpus.index(), &mut rows)?;
        }
        Ok((rows, table.columns, serde_json::to_string(&table.summary)?))
    });
    let (rows, columns, summary) = job?.finish(py)?;
    let dicts = PyList::empty(py);
    for row in rows {
        dicts.append(pythonize(py, &row).map_err(PyErr::from)?)?;
        py.check_signals()?;
    }
    Ok((dicts, columns.into(), summary))
}

/// Turns each line's offsets into characters. However the lines are sorted, a text is walked once.
fn count_characters(index: &zici_index::Index, rows: &mut [Row]) -> Result<()> {
    let mut rows: Vec<&mut Row> = rows.iter_mut().collect();
    let range = |row: &Row| (row.number("start") as usize, row.number("end") as usize);
    rows.sort_by(|a, b| (a.text("id").cmp(b.text("id"))).then_with(|| range(a).cmp(&range(b))));
    for rows in rows.chunk_by_mut(|a, b| a.text("id") == b.text("id")) {
        let document = index.document(rows[0].text("id"))?.unwrap_or_default();
        let [mut title, mut text] =
            [&document.title, &document.text].map(|own| CharOffsets::new(own));
        for row in rows {
            let offsets = if row.text("field") == "title" {
                &mut title
            } else {
                &mut text
            };
            let (start, end) = offsets.range(range(row));
            for (column, offset) in [("start", start), ("end", end)] {
                row.get_mut(column)
                    .into_iter()
                    .for_each(|own| *own = Datum::Count(offset as u64));
            }
        }
    }
    Ok(())
}
