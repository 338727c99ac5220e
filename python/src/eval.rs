//! Comparisons and evaluations. Results are the command line's JSON.

mod arguments;

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use zici_base::write_whole;
use zici_corpora::Triage;
use zici_eval::{Alignment, CompareOptions, Experiment, Gold, PoolOptions, Progress, Sample};

use self::arguments::{
    BaselineArgument, Data, Labels, Named, Ranked, Sentences, Subject, baseline, contenders,
    parsed, read_gold, segmented,
};
use crate::error::{Failure, Result};
use crate::source::{Documents, Source};
use crate::text::CharOffsets;
use crate::threads::Job;

/// JSON, and the warnings.
type Answer = (String, Vec<String>);

fn save(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>,
) -> Result<()> {
    let failed = |cause| {
        Failure::os(
            &cause,
            &format_args!("cannot write {}: {cause}", path.display()),
        )
    };
    write_whole(path, inputs, write).map_err(failed)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Comparison {
    gold: Option<Sentences>,
    words: Option<Data<Vec<String>>>,
    beir: Vec<PathBuf>,
    text: Option<String>,
    sample: Option<usize>,
    seed: u64,
    lang: String,
    command: String,
}

/// Returns the report as JSON, as text and as HTML, and the warnings.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    source: &Source,
    analyzers: Vec<Named>,
    labels: Labels,
    comparison: Comparison,
) -> Result<(String, String, String, Vec<String>)> {
    source.run(py, move |documents, stop| {
        let progress = &mut Progress::default().until(stop);
        let mut sample = Sample::new(comparison.sample.unwrap_or(usize::MAX), comparison.seed);
        let mut options = CompareOptions::default();
        (options.text, options.language) = (comparison.text, parsed(&comparison.lang)?);
        options.inputs.command = comparison.command;
        options
            .inputs
            .queries
            .extend(labels.queries.as_ref().and_then(Data::name));
        options
            .inputs
            .labels
            .extend(comparison.gold.as_ref().and_then(Data::name));
        options.gold = comparison
            .gold
            .map(|gold| read_gold(gold, comparison.words))
            .transpose()?;
        let documents = match documents {
            // Without judgments, only the sample need be held.
            Documents::Records(feed) if labels.qrels.is_empty() => {
                for batch in feed.batches(&mut Triage::new(true)) {
                    sample.extend(batch?);
                }
                None
            }
            documents => Some(documents),
        };
        options.read(
            labels.sources(documents)?,
            &comparison.beir,
            &mut sample,
            progress,
        )?;
        let mut report = zici_eval::compare(sample, &contenders(analyzers), &options, progress)?;
        let (text, html) = (report.to_string(), report.to_html());
        report.alignments.iter_mut().for_each(count_characters);
        Ok((
            serde_json::to_string(&report)?,
            text,
            html,
            progress.take_warnings(),
        ))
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
    subject: Subject,
    words: Option<Data<Vec<String>>>,
    errors: Option<PathBuf>,
    gate: BaselineArgument,
) -> Result<String> {
    let job = Job::start(move |stop| {
        let mut inputs = Vec::from_iter(gold.path());
        let (gold, baseline): (Gold, _) = (read_gold(gold, words)?, baseline(gate)?);
        let mut scores = match subject {
            Subject::Analyzer(contender) => {
                gold.score(&contender, &mut Progress::default().until(stop))?
            }
            Subject::Output(words) => {
                inputs.extend(words.path());
                gold.score_predicted(&segmented("predicted", words)?)?
            }
        };
        scores.gate = baseline
            .map(|baseline| baseline.check(&scores))
            .transpose()?;
        if let Some(path) = &errors {
            save(path, &inputs, |out| scores.write_errors(path, out))?;
        }
        Ok(serde_json::to_string(&scores)?)
    });
    job?.finish(py)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Trial {
    indexes: Vec<PathBuf>,
    runs: Vec<Ranked>,
    constants: Vec<(String, f32)>,
    k: Vec<usize>,
    measure: String,
    convention: String,
    per_query: bool,
    save_run: Option<PathBuf>,
    gate: BaselineArgument,
}

#[pyfunction]
pub fn eval_retrieval(
    py: Python<'_>,
    source: &Source,
    analyzers: Vec<Named>,
    labels: Labels,
    trial: Trial,
) -> Result<Answer> {
    source.run(py, move |documents, stop| {
        let progress = &mut Progress::default().until(stop);
        let mut experiment = Experiment::default();
        (experiment.analyzers, experiment.indexes) = (contenders(analyzers), trial.indexes);
        (experiment.constants, experiment.baseline) = (trial.constants, baseline(trial.gate)?);
        arguments::add_runs(&mut experiment, trial.runs)?;
        let scoring = &mut experiment.scoring;
        (scoring.measure, scoring.convention) =
            (parsed(&trial.measure)?, parsed(&trial.convention)?);
        (scoring.cutoffs, scoring.per_query) = (trial.k, trial.per_query);
        let sources = labels.sources(Some(documents))?;
        let mut inputs = [sources.files(), experiment.indexes.clone()].concat();
        let evaluation = experiment.evaluate(sources, progress)?;
        inputs.extend_from_slice(progress.corpus_files());
        if let Some(path) = &trial.save_run {
            let trec = evaluation.runs[0].to_trec()?;
            save(path, &inputs, |out| out.write_all(trec.as_bytes()))?;
        }
        Ok((
            serde_json::to_string(&evaluation.scores)?,
            progress.take_warnings(),
        ))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Pooling {
    k: usize,
    max_queries: Option<usize>,
    seed: u64,
    output: Option<PathBuf>,
    html: Option<PathBuf>,
    lang: String,
}

#[pyfunction]
pub fn pool(
    py: Python<'_>,
    source: &Source,
    analyzers: Vec<Named>,
    labels: Labels,
    pooling: Pooling,
) -> Result<Answer> {
    source.run(py, move |documents, stop| {
        let progress = &mut Progress::default().until(stop);
        let (mut options, language) = (PoolOptions::default(), parsed(&pooling.lang)?);
        (options.depth, options.seed) = (pooling.k, pooling.seed);
        options.max_queries = pooling.max_queries.unwrap_or(options.max_queries);
        let (sources, sheet) = (labels.sources(Some(documents))?, pooling.output.as_deref());
        let pool = zici_eval::pool(&sources, &contenders(analyzers), &options, sheet, progress)?;
        let inputs = [&sources.files(), progress.corpus_files()].concat();
        if let Some(path) = &pooling.output {
            save(path, &inputs, |out| pool.write_sheet(out))?;
        }
        if let Some(path) = &pooling.html {
            let page = pool.to_html(sheet.unwrap_or(path), language);
            save(path, &inputs, |out| out.write_all(page.as_bytes()))?;
        }
        Ok((
            serde_json::to_string(&pool.rows().collect::<Vec<_>>())?,
            progress.take_warnings(),
        ))
    })
}

#[pyfunction]
pub fn tune(
    py: Python<'_>,
    source: &Source,
    analyzer: Named,
    labels: Labels,
    seed: u64,
) -> Result<Answer> {
    source.run(py, move |documents, stop| {
        let progress = &mut Progress::default().until(stop);
        let collection = labels.sources(Some(documents))?.read_collection(progress)?;
        let tuning = zici_eval::tune(&collection, &analyzer.into(), seed, progress)?;
        Ok((serde_json::to_string(&tuning)?, progress.take_warnings()))
    })
}
