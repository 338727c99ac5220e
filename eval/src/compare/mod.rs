//! Which analyzer suits this corpus? Cost, findability and disagreement need no labels; with them,
//! ranking and segmentation are scored too.

mod advice;
mod agreement;
mod alignment;
mod causes;
mod cost;
mod decision;
mod diagnosis;
mod example;
mod findability;
mod judged;
mod log;
mod options;
mod queries;
mod ranking;
mod report;
mod sample;
mod suggestions;
mod truth;
mod usage;

use zici_analyzers::{Analyzer, Tokenizer};
use zici_pipeline::NamedQuery;

pub use self::advice::Advice;
pub use self::agreement::{Agreement, Disagreement};
pub use self::alignment::{Alignment, AnalyzerTokens};
pub use self::causes::{Cause, CauseKind};
pub use self::cost::Cost;
pub use self::diagnosis::{CostlyWord, Diagnosis, LostQuery};
pub use self::example::{Example, Excerpt};
pub use self::findability::{Findability, FindabilityScores, KindScores};
pub use self::judged::JudgedSet;
pub use self::log::{DivergentQuery, LogSummary, NoHit, Overlap};
pub use self::options::CompareOptions;
pub use self::queries::QueryKind;
pub use self::ranking::{Ranking, ShownHit};
pub use self::report::{AnalyzerReport, Inputs, Quality, QuerySummary, Report, Significance};
pub use self::sample::{Sample, SampleSummary};
pub use self::suggestions::SuggestedWord;
use self::truth::Truth;
pub use self::usage::Usage;
use crate::contender::{Contender, check_names, tokenizer_of};
use crate::document::{Document, texts};
use crate::error::{EvalError, Result};
use crate::language::{Language, say};
use crate::progress::Progress;
use crate::query_log;
use crate::retrieval::RetrievalScores;
use crate::scratch_index::{ScratchIndex, Text};
use crate::transcript::Punctuation;

/// The analyzers to compare when the user names none.
pub const DEFAULT_ANALYZERS: [&str; 4] = ["hybrid", "cjk", "jieba", "whitespace"];

/// Compares `contenders` on `sample`, building a temporary index for each in turn. An empty sample
/// is filled from the test collections or else the gold standard.
pub fn compare(
    mut sample: Sample,
    contenders: &[Contender],
    options: &CompareOptions,
    progress: &mut Progress,
) -> Result<Report> {
    check_names(contenders.iter().map(Contender::name))?;
    let has_only_gold = sample.is_empty() && options.collections.is_empty();
    match &options.gold {
        Some(gold) if has_only_gold => sample.extend(gold.documents()),
        _ if sample.is_empty() => sample.extend(
            options
                .collections
                .iter()
                .flat_map(|set| &set.documents)
                .cloned(),
        ),
        _ => {}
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
        .map(|text| Alignment::new(text, contenders, progress));
    let given_text = given_text.transpose()?;
    let log = options
        .queries
        .as_deref()
        .map(query_log::distinct)
        .transpose()?;
    let (truths, queries) = choose_queries(
        log.as_deref(),
        &documents,
        sample.seed,
        options.language,
        progress,
    )?;
    let clauses = alignment::clauses(&documents);
    let judged = options
        .collections
        .iter()
        .map(|set| JudgedSet::new(set, contenders, progress));
    let judged = judged.collect::<Result<Vec<_>>>()?;

    let (mut reports, mut ready, mut log_hits) = (Vec::new(), Vec::new(), Vec::new());
    for (number, contender) in contenders.iter().enumerate() {
        let name = contender.name();
        progress.step(&format!("{name}: loading"), 0, 0)?;
        let texts = texts(&documents)
            .chain(truths.iter().map(|truth| &*truth.query))
            .chain(
                log.iter()
                    .flatten()
                    .flat_map(|query| query_log::pieces(&query.text)),
            )
            .chain(clauses.iter().copied());
        let prepared = contender.prepare(texts, Punctuation::Drop, progress)?;
        let cost = Cost::measure(name, &prepared, &documents, progress)?;
        let index =
            ScratchIndex::build(name, &prepared.analyzer, &documents, Text::Stored, progress)?;
        let hits = log
            .as_ref()
            .map(|log| log::search(name, &index, log, progress))
            .transpose()?;
        let segmentation = options
            .gold
            .as_ref()
            .map(|gold| gold.score(contender, progress));
        let segmentation = segmentation.transpose()?;
        let ranked: Vec<_> = judged.iter().map(|set| &set.scores[number]).collect();
        let guarantees = prepared.analyzer.guarantees();
        reports.push(AnalyzerReport {
            name: name.to_owned(),
            cost,
            findability: Findability::measure(name, &index, &documents, &truths, progress)?,
            no_hit: log
                .as_ref()
                .zip(hits.as_ref())
                .map(|(log, hits)| NoHit::new(log, hits)),
            segmentation,
            retrieval: RetrievalScores::over_sets(&ranked),
            significance: Significance::default(),
            has_characters_and_pairs: guarantees.characters && guarantees.pairs,
        });
        log_hits.extend(hits);
        ready.push((name, prepared.analyzer));
    }
    progress.step("testing significance", 0, 0)?;
    Significance::test_all(&mut reports);

    let analyzers: Vec<(&str, &dyn Analyzer)> = ready
        .iter()
        .map(|(name, analyzer)| (*name, &**analyzer))
        .collect();
    let jieba = ready
        .iter()
        .find(|(_, analyzer)| tokenizer_of(&**analyzer) == Some(Tokenizer::Jieba));
    let suggested_words = match jieba {
        Some((_, jieba)) => suggestions::find(jieba, &documents, progress)?,
        None if options.suggest_words => {
            suggestions::find(&zici_analyzers::analyzer("jieba")?, &documents, progress)?
        }
        None => Vec::new(),
    };
    let alignments = clauses
        .iter()
        .map(|clause| Alignment::of(clause, &analyzers));
    let mut report = Report {
        verdict: Advice::default(),
        inputs: Inputs {
            dictionaries: contenders
                .iter()
                .filter_map(Contender::dictionaries)
                .collect(),
            ..options.inputs.clone()
        },
        sample,
        queries,
        analyzers: reports,
        log: log
            .as_ref()
            .map(|log| LogSummary::new(log, &analyzers, &log_hits, &documents)),
        overlap: log::overlaps(log.as_deref().unwrap_or_default(), &analyzers, &log_hits),
        judged,
        agreement: agreement::measure(&ready, &documents, progress)?,
        suggested_words,
        alignments: given_text.into_iter().chain(alignments).collect(),
        usage: Vec::new(),
        language: options.language,
    };
    report.verdict = Advice::new(&report, has_only_gold && log.is_none());
    let recommended = report.verdict.recommended.as_deref();
    let winner = analyzers
        .iter()
        .find(|(name, _)| Some(*name) == recommended);
    let config = winner.and_then(|(_, analyzer)| analyzer.config());
    report.usage = config.map(Usage::of).unwrap_or_default();
    Ok(report)
}

/// Findability's queries: those of the log that occur in the documents, or else drawn ones.
fn choose_queries(
    log: Option<&[NamedQuery]>,
    documents: &[Document],
    seed: u64,
    language: Language,
    progress: &mut Progress,
) -> Result<(Vec<Truth>, QuerySummary)> {
    let (truths, source) = match log {
        Some(log) => {
            let queries = log.iter().map(|query| (&*query.text, query.count as f64));
            let source = say!(
                language,
                "The queries are the log's, weighted by their counts.",
                "查询来自日志，按次数加权。"
            );
            (truth::establish(queries, documents, progress)?, source)
        }
        None => {
            let drawn = queries::draw(documents, seed, progress)?;
            let source = say!(
                language,
                "Queries are drawn from random places in the text, with no analyzer or dictionary. One is kept only if the corpus uses it as a unit: no single character comes before it, or after it, more than half the time.",
                "查询从文本的随机位置抽取，不借助分析器或词典；只保留语料中成词使用的字符串，即它前面或后面没有哪个字出现过半。"
            );
            (
                truth::establish(
                    drawn.iter().map(|query| (&**query, 1.0)),
                    documents,
                    progress,
                )?,
                source,
            )
        }
    };
    let (truths, absent): (Vec<_>, Vec<_>) = truths
        .into_iter()
        .partition(|truth| !truth.literal.is_empty());
    let [present, missing] =
        [&truths, &absent].map(|truths| truths.iter().fold(0.0, |sum, truth| sum + truth.weight));
    let summary = QuerySummary {
        sampled: log.is_none(),
        method: say!(
            language,
            "{source} Each is searched as a phrase of the analyzer's tokens, and the right answer is every document that literally contains it. Hits that differ only in case, width, script or spacing count neither way. Figures are means over queries.",
            "{source}每条查询按分析器的词元作短语检索，正确答案是原样包含它的所有文档。只在大小写、全半角、繁简或空格上不同的结果不计对错。数字是各查询的平均值。"
        ),
        scored: truths.len(),
        absent: absent.len(),
        coverage: present / (present + missing).max(1.0),
    };
    Ok((truths, summary))
}
