//! Which analyzer suits a Chinese corpus? Comparison reports, and the field's accuracy metrics.
//!
//! [`compare`] needs no labels: it draws queries from the corpus and checks what each analyzer
//! finds against a literal scan. With labels, [`Gold`] scores word segmentation and
//! [`TestCollection`] scores ranking. A [`Contender`] is any analyzer, or an external program.
//! Results serialize to JSON and print as tables.
//!
//! ```
//! use zici_eval::{CompareOptions, Contender, Document, Progress, Sample, compare};
//!
//! let mut sample = Sample::default();
//! sample.add(Document::new("a", "我家的小猫睡着了"));
//! sample.add(Document::new("b", "猫，是一种动物"));
//! let contenders: [Contender; 2] =
//!     [zici_analyzers::analyzer("hybrid")?.into(), zici_analyzers::analyzer("cjk")?.into()];
//! let mut options = CompareOptions::default();
//! options.queries = Some(vec!["猫".into()]);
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
mod lines;
mod program;
mod progress;
mod render;
mod retrieval;
mod scratch_index;
mod searching;
mod segmentation;
mod significance;
mod transcript;
mod words;

pub use compare::{
    Advice, Agreement, Alignment, AnalyzerReport, AnalyzerTokens, CompareOptions, Cost,
    DEFAULT_ANALYZERS, Disagreement, Example, Excerpt, Findability, FindabilityScores, KindScores,
    QueryKind, QuerySummary, Report, Sample, SampleSummary, Significance, SuggestedWord, compare,
};
pub use contender::Contender;
pub use error::EvalError;
pub use extraction::{ExtractionScores, score_extraction};
pub use progress::{Progress, Step};
pub use retrieval::{Judgments, RetrievalScores, Run, TestCollection};
pub use segmentation::{
    Gold, SegmentationError, SegmentationScores, SegmentedText, TrainingReport, train,
};
pub use significance::Difference;
pub use zici_base::Document;
