//! Which analyzer suits this corpus? Cost, findability and disagreement, none of which needs labels.

mod advice;
mod agreement;
mod alignment;
mod cost;
mod example;
mod findability;
mod queries;
mod report;
mod sample;
mod suggestions;
mod truth;

use foldhash::HashSet;
use zici_analyzers::{Analyzer, Tokenizer};
use zici_index::Weights;

pub use self::advice::Advice;
pub use self::agreement::{Agreement, Disagreement};
pub use self::alignment::{Alignment, AnalyzerTokens};
pub use self::cost::Cost;
pub use self::example::{Example, Excerpt};
pub use self::findability::{Findability, FindabilityScores, KindScores};
pub use self::queries::QueryKind;
pub(crate) use self::report::Quality;
pub use self::report::{AnalyzerReport, QuerySummary, Report, Significance};
pub use self::sample::{Sample, SampleSummary};
pub use self::suggestions::SuggestedWord;
use self::truth::Truth;
use crate::contender::{Contender, tokenizer_of};
use crate::document::{Document, texts};
use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::retrieval::TestCollection;
use crate::segmentation::Gold;
use crate::transcript::Punctuation;

/// The analyzers to compare when the user names none.
pub const DEFAULT_ANALYZERS: [&str; 4] = ["hybrid", "cjk", "jieba", "whitespace"];

const SAMPLING: &str = "Queries are drawn from random places in the text, with no analyzer or dictionary. One is kept only if the corpus uses it as a unit: no single character comes before it, or after it, more than half the time.";
const SCORING: &str = "Each is searched as a phrase of the analyzer's tokens, and the right answer is every document that literally contains it. Hits that differ only in case, width, script or spacing count neither way. Figures are means over queries.";

/// What a comparison does beyond its defaults.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// Findability's queries, instead of ones drawn from the corpus.
    pub queries: Option<Vec<String>>,
    /// Adds segmentation scores.
    pub gold: Option<Gold>,
    /// Adds ranking scores, which then decide the verdict.
    pub collection: Option<TestCollection>,
    /// A text to show each analyzer's tokens for, before the clauses from the corpus.
    pub text: Option<String>,
    /// Suggests dictionary words even if no contender is jieba.
    pub suggest_words: bool,
}

/// Compares `contenders` on `sample`, building a temporary index for each in turn. An empty sample
/// is filled from the test collection or else the gold standard.
pub fn compare(
    mut sample: Sample,
    contenders: &[Contender],
    options: &CompareOptions,
    progress: &mut Progress,
) -> Result<Report> {
    check_names(contenders)?;
    if sample.is_empty() {
        if let Some(collection) = &options.collection {
            sample.extend(collection.documents.iter().cloned());
        } else if let Some(gold) = &options.gold {
            sample.extend(gold.documents());
        }
    }
    let (sample, documents) = sample.finish();
    if sample.bytes == 0 {
        return Err(EvalError::Input(
            "there is no text to compare on; give at least one document that has some".into(),
        ));
    }
    let given_text = options
        .text
        .as_deref()
        .map(|text| Alignment::new(text, contenders, progress))
        .transpose()?;
    let (truths, queries) = choose_queries(options, &documents, sample.seed, progress)?;
    let clauses = alignment::clauses(&documents);

    let mut reports = Vec::new();
    let mut ready = Vec::new();
    for contender in contenders {
        let name = contender.name();
        progress.step(&format!("{name}: loading"), 0, 0)?;
        let texts = texts(&documents)
            .chain(truths.iter().map(|truth| &*truth.query))
            .chain(clauses.iter().copied());
        let prepared = contender.prepare(texts, Punctuation::Drop, progress)?;
        let rank = |collection: &TestCollection, progress: &mut Progress| {
            collection
                .run(contender, Weights::default(), progress)
                .map(|run| collection.judgments().score(&run))
        };
        reports.push(AnalyzerReport {
            name: name.to_owned(),
            cost: Cost::measure(name, &prepared, &documents, progress)?,
            findability: Findability::measure(
                name,
                &prepared.analyzer,
                &documents,
                &truths,
                progress,
            )?,
            segmentation: options
                .gold
                .as_ref()
                .map(|gold| gold.score(contender, progress))
                .transpose()?,
            retrieval: options
                .collection
                .as_ref()
                .map(|collection| rank(collection, progress))
                .transpose()?,
            significance: Significance::default(),
        });
        ready.push((name, prepared.analyzer));
    }
    let tests = progress.map("testing significance", &reports, |report| {
        Ok(Significance::of(report, &reports))
    })?;
    reports
        .iter_mut()
        .zip(tests)
        .for_each(|(report, tests)| report.significance = tests);

    let analyzers: Vec<(&str, &dyn Analyzer)> = ready
        .iter()
        .map(|(name, analyzer)| (*name, &**analyzer))
        .collect();
    let jieba = analyzers
        .iter()
        .find(|(_, analyzer)| tokenizer_of(*analyzer) == Some(Tokenizer::Jieba));
    let suggested_words = match jieba {
        Some((_, jieba)) => suggestions::find(*jieba, &documents, progress)?,
        None if options.suggest_words => {
            suggestions::find(&*zici_analyzers::analyzer("jieba")?, &documents, progress)?
        }
        None => Vec::new(),
    };
    Ok(Report {
        verdict: Advice::new(&reports, &sample),
        sample,
        queries,
        analyzers: reports,
        agreement: agreement::measure(&ready, &documents, progress)?,
        suggested_words,
        alignments: given_text
            .into_iter()
            .chain(
                clauses
                    .iter()
                    .map(|clause| Alignment::of(clause, &analyzers)),
            )
            .collect(),
    })
}

fn check_names(contenders: &[Contender]) -> Result<()> {
    let mut names = HashSet::default();
    match contenders
        .iter()
        .map(Contender::name)
        .find(|name| !names.insert(*name))
    {
        Some(name) => Err(EvalError::Input(format!(
            "two analyzers are named {name:?}; list each once, under a name of its own"
        ))),
        None if contenders.is_empty() => Err(EvalError::Input(
            "there is no analyzer to compare; give at least one".into(),
        )),
        None => Ok(()),
    }
}

fn choose_queries(
    options: &CompareOptions,
    documents: &[Document],
    seed: u64,
    progress: &mut Progress,
) -> Result<(Vec<Truth>, QuerySummary)> {
    let (queries, source) = match &options.queries {
        Some(queries) => (queries.clone(), "The queries are the ones given."),
        None => (queries::draw(documents, seed, progress)?, SAMPLING),
    };
    let (truths, absent): (Vec<_>, Vec<_>) = truth::establish(&queries, documents, progress)?
        .into_iter()
        .partition(|truth| !truth.literal.is_empty());
    let sampled = options.queries.is_none();
    if !sampled && truths.is_empty() {
        return Err(EvalError::Input(format!(
            "none of the {} queries occurs literally in the documents compared; give strings that do, or use --beir for questions with judged answers",
            absent.len()
        )));
    }
    let summary = QuerySummary {
        sampled,
        method: format!("{source} {SCORING}"),
        scored: truths.len(),
        absent: absent.len(),
    };
    Ok((truths, summary))
}
