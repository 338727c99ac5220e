//! Which analyzer suits a Chinese corpus? Comparison reports, and the field's accuracy metrics.
//!
//! [`compare`] needs no labels: it draws queries from the corpus, or takes a log, and checks what
//! each analyzer finds. [`pool`] gathers hits for people to grade. With labels, [`Gold`] scores word
//! segmentation, an [`Experiment`] scores ranking, [`tune`] searches the ranking constants, and a
//! [`Baseline`] notices a fall. A [`Contender`] is any analyzer, or an external program. Results
//! serialize to JSON and print as tables.
//!
//! ```
//! use zici_eval::{CompareOptions, Contender, Document, NamedQuery, Progress, Sample, compare};
//!
//! let mut sample = Sample::default();
//! sample.add(Document::new("a", "我家的小猫睡着了"));
//! sample.add(Document::new("b", "猫，是一种动物"));
//! let contenders: [Contender; 2] =
//!     [zici_analyzers::analyzer("hybrid")?.into(), zici_analyzers::analyzer("cjk")?.into()];
//! let mut options = CompareOptions::default();
//! options.queries = Some(vec![NamedQuery::new("1", "猫", 1)]);
//!
//! let report = compare(sample, &contenders, &options, &mut Progress::default())?;
//! let recall = |n: usize| report.analyzers[n].findability.as_ref().map(|f| f.overall.recall);
//! // Pairs alone cannot find 猫 inside a sentence.
//! assert_eq!((recall(0), recall(1)), (Some(1.0), Some(0.5)));
//! assert!(report.to_html().contains("<mark>猫</mark>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod compare;
mod contender;
mod document;
mod error;
mod extraction;
mod figures;
mod gate;
mod language;
mod lines;
mod overlap;
mod pool;
mod program;
mod progress;
mod query_log;
mod render;
mod retrieval;
mod scratch_index;
mod searching;
mod segmentation;
mod significance;
mod sources;
mod transcript;
mod words;

pub use compare::{
    Advice, Agreement, Alignment, AnalyzerReport, AnalyzerTokens, Cause, CauseKind, CompareOptions,
    Cost, CostlyWord, DEFAULT_ANALYZERS, Diagnosis, Disagreement, DivergentQuery, Example, Excerpt,
    Findability, FindabilityScores, Inputs, JudgedSet, KindScores, LogSummary, LostQuery, NoHit,
    Overlap, Quality, QueryKind, QuerySummary, Ranking, Report, Sample, SampleSummary, ShownHit,
    Significance, SuggestedWord, compare,
};
pub use contender::Contender;
pub use error::EvalError;
pub use extraction::{ExtractionScores, PageScore, score_extraction};
pub use figures::Figures;
pub use gate::{Baseline, Gate, Setback};
pub use language::Language;
pub use pool::{Pool, PoolOptions, PoolRow, PoolSummary, pool};
pub use progress::{Progress, Step};
pub use retrieval::{
    Convention, Evaluation, Experiment, Measure, QueryScores, RetrievalScores, Run, Scoring,
    TestCollection, Tuning, tune,
};
pub use segmentation::{
    ErrorKind, Gold, SegmentationError, SegmentationScores, SegmentedText, TrainingReport, train,
};
pub use significance::Difference;
pub use sources::{Qrels, Sources};
pub use zici_base::Document;
pub use zici_pipeline::NamedQuery;
