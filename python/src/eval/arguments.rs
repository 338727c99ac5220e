//! What the evaluations take from Python: files, or what they would hold.

use std::collections::HashMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use pyo3::prelude::*;
use zici_corpora::Triage;
use zici_eval::{Baseline, Contender, Experiment, Gold, Qrels, Run, SegmentedText, Sources};
use zici_pipeline::NamedQuery;

use crate::analyzer::Analyzer;
use crate::error::{Failure, Result};
use crate::source::Documents;

/// A file, or what it would hold.
#[derive(FromPyObject)]
pub enum Data<T> {
    File(PathBuf),
    Memory(T),
}

impl<T> Data<T> {
    pub fn path(&self) -> Option<PathBuf> {
        match self {
            Self::File(path) => Some(path.clone()),
            Self::Memory(_) => None,
        }
    }

    pub fn name(&self) -> Option<String> {
        self.path().map(|path| path.display().to_string())
    }
}

pub type Sentences = Data<Vec<Vec<String>>>;

pub fn segmented(name: &str, sentences: Sentences) -> Result<SegmentedText> {
    Ok(match sentences {
        Data::File(path) => SegmentedText::read(path)?,
        Data::Memory(words) => SegmentedText::from_words(name, &words)?,
    })
}

pub fn read_gold(sentences: Sentences, words: Option<Data<Vec<String>>>) -> Result<Gold> {
    let gold = Gold::new(segmented("gold", sentences)?)?;
    Ok(match words {
        Some(Data::File(path)) => gold.read_vocabulary(path)?,
        Some(Data::Memory(words)) => gold.vocabulary(words),
        None => gold,
    })
}

/// Whose words are scored: an analyzer's, or another tool's.
#[derive(FromPyObject)]
pub enum Subject {
    Analyzer(#[pyo3(from_py_with = contender)] Contender),
    Output(Sentences),
}

fn contender(analyzer: &Bound<'_, PyAny>) -> PyResult<Contender> {
    Ok(Arc::clone(&analyzer.cast::<Analyzer>()?.get().0).into())
}

/// An analyzer after its name.
#[derive(FromPyObject)]
pub struct Named(String, #[pyo3(from_py_with = contender)] Contender);

impl From<Named> for Contender {
    fn from(Named(name, contender): Named) -> Self {
        contender.named(name)
    }
}

pub fn contenders(analyzers: Vec<Named>) -> Vec<Contender> {
    analyzers.into_iter().map(Contender::from).collect()
}

pub fn parsed<T: FromStr<Err = &'static str>>(text: &str) -> Result<T> {
    text.parse().map_err(Failure::bad_value)
}

/// Queries as id, text and count, and judgments as query id, document id and grade.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Labels {
    pub queries: Option<Data<Vec<(String, String, u64)>>>,
    pub qrels: Vec<Data<Vec<(String, String, i32)>>>,
    split: Option<String>,
    allow_missing: bool,
}

impl Labels {
    pub fn sources(self, documents: Option<Documents>) -> Result<Sources> {
        let mut sources = Sources::default();
        match documents {
            Some(Documents::Files(input)) => {
                (sources.paths, sources.read, sources.strict) =
                    (input.paths, input.read, input.strict);
            }
            Some(Documents::Records(feed)) => {
                for batch in feed.batches(&mut Triage::new(true)) {
                    sources.documents.extend(batch?);
                }
            }
            None => {}
        }
        match self.queries {
            Some(Data::File(path)) => sources.read_log(&path)?,
            Some(Data::Memory(rows)) => {
                let query = |(id, text, count)| NamedQuery::new(id, text, count);
                sources.queries = Some(rows.into_iter().map(query).collect());
            }
            None => {}
        }
        let qrels = self.qrels.into_iter().map(|qrels| match qrels {
            Data::File(path) => Qrels::File(path),
            Data::Memory(grades) => Qrels::Grades(grades),
        });
        (sources.qrels, sources.split, sources.allow_missing) =
            (qrels.collect(), self.split, self.allow_missing);
        Ok(sources)
    }
}

/// A run: each query's hits and their scores.
pub type Ranked = Data<HashMap<String, HashMap<String, f64>>>;

/// Keeps their order. Those from memory go by their place.
pub fn add_runs(experiment: &mut Experiment, runs: Vec<Ranked>) -> Result<()> {
    let is_alone = runs.len() + experiment.analyzers.len() + experiment.indexes.len() == 1;
    for (number, run) in runs.into_iter().enumerate() {
        experiment.runs.push(match run {
            Data::File(path) if is_alone => Run::read(path)?,
            Data::File(path) => Run::read(&path)?.named(path.display()),
            Data::Memory(hits) => Run::new(&format!("run[{number}]"), hits),
        });
    }
    Ok(())
}

/// A file or, in a tuple, JSON; and how far the main score may fall.
pub type BaselineArgument = Option<(Data<(String,)>, f64)>;

pub fn baseline(argument: BaselineArgument) -> Result<Option<Baseline>> {
    let baseline = argument.map(|(scores, max_drop)| match scores {
        Data::File(path) => Baseline::read(path, max_drop),
        Data::Memory((json,)) => Baseline::parse("the baseline", &json, max_drop),
    });
    Ok(baseline.transpose()?)
}
