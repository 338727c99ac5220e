//! Comparisons and evaluations. Results are the command line's JSON.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use zici_base::Cancel;
use zici_eval::{
    Alignment, CompareOptions, Contender, Gold, Judgments, Progress, Run, Sample, SegmentedText,
    TestCollection,
};
use zici_index::Weights;
use zici_pipeline::QueryFile;

use crate::analyzer::Analyzer;
use crate::error::Result;
use crate::source::{Documents, Source};
use crate::text::CharOffsets;
use crate::threads::Job;

/// A file, or what it would hold.
#[derive(FromPyObject)]
pub enum Data<T> {
    File(PathBuf),
    Memory(T),
}

type Sentences = Data<Vec<Vec<String>>>;

fn segmented(name: &str, sentences: Sentences) -> Result<SegmentedText> {
    Ok(match sentences {
        Data::File(path) => SegmentedText::read(path)?,
        Data::Memory(words) => SegmentedText::from_words(name, &words)?,
    })
}

/// Who is evaluated: an analyzer, or another tool's output.
#[derive(FromPyObject)]
pub enum Subject<T> {
    Analyzer(#[pyo3(from_py_with = contender)] Contender),
    Output(Data<T>),
}

fn contender(analyzer: &Bound<'_, PyAny>) -> PyResult<Contender> {
    Ok(Arc::clone(&analyzer.cast::<Analyzer>()?.get().0).into())
}

fn until(stop: &Cancel) -> Progress<'static> {
    Progress::default().until(stop)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Comparison {
    queries: Option<Data<Vec<String>>>,
    gold: Option<Sentences>,
    beir: Option<PathBuf>,
    split: Option<String>,
    text: Option<String>,
    sample: Option<usize>,
    seed: u64,
}

impl Comparison {
    fn options(self, progress: &mut Progress) -> Result<CompareOptions> {
        let mut options = CompareOptions::default();
        options.text = self.text;
        options.queries = match self.queries {
            Some(Data::File(path)) => {
                let queries = QueryFile::read(path)?.queries;
                Some(queries.into_iter().map(|query| query.text).collect())
            }
            Some(Data::Memory(queries)) => Some(queries),
            None => None,
        };
        if let Some(gold) = self.gold {
            options.gold = Some(Gold::new(segmented("gold", gold)?)?);
        }
        if let Some(folder) = self.beir {
            let collection = TestCollection::read(folder, self.split.as_deref(), progress)?;
            options.collection = Some(collection);
        }
        Ok(options)
    }
}

/// Returns the report as JSON, as text and as HTML, and the warnings.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    source: &Source,
    analyzers: Vec<(String, Bound<'_, PyAny>)>,
    comparison: Comparison,
) -> Result<(String, String, String, Vec<String>)> {
    let contenders = (analyzers.into_iter())
        .map(|(name, analyzer)| Ok(contender(&analyzer)?.named(name)))
        .collect::<Result<Vec<_>>>()?;
    source.run(py, move |documents, stop| {
        let progress = &mut until(stop);
        let mut sample = Sample::new(comparison.sample.unwrap_or(usize::MAX), comparison.seed);
        let options = comparison.options(progress)?;
        match documents {
            Documents::Files(input) => sample.read(&input.paths, &input.read, progress)?,
            Documents::Records(feed) => {
                for batch in feed.batches(&mut zici_corpora::Triage::new(true)) {
                    batch?.into_iter().for_each(|document| sample.add(document));
                }
            }
        }
        let mut warnings = sample.warnings().to_vec();
        warnings.extend_from_slice(options.collection.as_ref().map_or(&[], |c| c.warnings()));
        let mut report = zici_eval::compare(sample, &contenders, &options, progress)?;
        let (text, html) = (report.to_string(), report.to_html());
        report.alignments.iter_mut().for_each(count_characters);
        Ok((serde_json::to_string(&report)?, text, html, warnings))
    })
}

fn count_characters(alignment: &mut Alignment) {
    let mut offsets = CharOffsets::new(&alignment.text);
    for token in (alignment.analyzers.iter_mut()).flat_map(|analyzer| &mut analyzer.tokens) {
        (token.start, token.end) = offsets.range((token.start, token.end));
    }
}

#[pyfunction]
pub fn eval_segmentation(
    py: Python<'_>,
    gold: Sentences,
    subject: Subject<Vec<Vec<String>>>,
    words: Option<Data<Vec<String>>>,
) -> Result<String> {
    let job = Job::start(move |stop| {
        let gold = Gold::new(segmented("gold", gold)?)?;
        let gold = match words {
            Some(Data::File(path)) => gold.read_vocabulary(path)?,
            Some(Data::Memory(words)) => gold.vocabulary(words),
            None => gold,
        };
        let scores = match subject {
            Subject::Analyzer(contender) => gold.score(&contender, &mut until(stop))?,
            Subject::Output(words) => gold.score_predicted(&segmented("predicted", words)?)?,
        };
        Ok(serde_json::to_string(&scores)?)
    });
    job?.finish(py)
}

/// Returns the scores and the warnings.
#[pyfunction]
pub fn eval_retrieval(
    py: Python<'_>,
    folder: PathBuf,
    subject: Subject<HashMap<String, HashMap<String, f64>>>,
    split: Option<String>,
) -> Result<(String, Vec<String>)> {
    let job = Job::start(move |stop| {
        let (split, progress) = (split.as_deref(), &mut until(stop));
        let (scores, warnings) = match subject {
            Subject::Analyzer(contender) => {
                let collection = TestCollection::read(folder, split, progress)?;
                let run = collection.run(&contender, Weights::default(), progress)?;
                let warnings = collection.warnings().to_vec();
                (collection.judgments().score(&run), warnings)
            }
            Subject::Output(run) => {
                let judgments = Judgments::read(folder, split)?;
                (judgments.score(&load_run(run)?), Vec::new())
            }
        };
        Ok((serde_json::to_string(&scores)?, warnings))
    });
    job?.finish(py)
}

fn load_run(run: Data<HashMap<String, HashMap<String, f64>>>) -> Result<Run> {
    match run {
        Data::File(path) => Ok(Run::read(path)?),
        Data::Memory(queries) => {
            let mut run = Run::default();
            for (query, scores) in &queries {
                for (document, &score) in scores {
                    run.insert(query, document, score);
                }
            }
            Ok(run)
        }
    }
}
