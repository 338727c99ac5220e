//! The result of a comparison.

use serde::Serialize;

use super::{Advice, Agreement, Alignment, Cost, Findability, SampleSummary, SuggestedWord};
use crate::retrieval::RetrievalScores;
use crate::segmentation::SegmentationScores;
use crate::significance::{Difference, Share};

/// Everything that a comparison found. It prints as tables for a terminal.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Which analyzer to use, and why.
    pub verdict: Advice,
    /// The documents compared on.
    pub sample: SampleSummary,
    /// The queries behind findability.
    pub queries: QuerySummary,
    /// In the order given.
    pub analyzers: Vec<AnalyzerReport>,
    /// One entry for each pair of word segmenters.
    pub agreement: Vec<Agreement>,
    /// Frequent strings that jieba cuts apart.
    pub suggested_words: Vec<SuggestedWord>,
    /// Every analyzer's tokens for a few clauses of the corpus.
    pub alignments: Vec<Alignment>,
}

/// Where findability's queries came from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct QuerySummary {
    /// True if they were drawn from the corpus, false if they were given.
    pub sampled: bool,
    /// How they were chosen and scored, in a few sentences.
    pub method: String,
    /// How many were scored.
    pub scored: usize,
    /// How many were left out because no document of the sample contains them.
    pub absent: usize,
}

/// One analyzer's figures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AnalyzerReport {
    /// Unique in its report.
    pub name: String,
    /// Size and speed.
    #[serde(flatten)]
    pub cost: Cost,
    /// `None` if there was no query to score.
    pub findability: Option<Findability>,
    /// Present with a gold standard.
    pub segmentation: Option<SegmentationScores>,
    /// Present with a test collection.
    pub retrieval: Option<RetrievalScores>,
    /// Paired tests against the first analyzer that has each figure.
    pub significance: Significance,
}

/// Each test is `None` without its figure, and for the analyzer that the others are tested against.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Significance {
    /// Findability F1, paired by query.
    pub findability: Option<Difference>,
    /// Segmentation F1, paired by sentence.
    pub segmentation: Option<Difference>,
    /// nDCG@10, paired by query.
    pub retrieval: Option<Difference>,
}

/// A figure that analyzers are ranked and tested by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quality {
    Findability,
    Segmentation,
    Retrieval,
}

impl Quality {
    pub fn label(self) -> &'static str {
        match self {
            Self::Findability => "findability F1",
            Self::Segmentation => "segmentation F1",
            Self::Retrieval => "nDCG@10",
        }
    }

    /// The one that decides a verdict: ranking if it was measured, since it rests on labels.
    pub fn deciding(analyzers: &[AnalyzerReport]) -> Option<Self> {
        let all = [Self::Retrieval, Self::Findability];
        all.into_iter().find(|quality| {
            analyzers
                .iter()
                .any(|analyzer| quality.of(analyzer).is_some())
        })
    }

    pub fn of(self, analyzer: &AnalyzerReport) -> Option<f64> {
        self.shares(analyzer)
            .map(|shares| Share::total(shares).ratio())
    }

    pub fn test(self, analyzer: &AnalyzerReport, against: &AnalyzerReport) -> Option<Difference> {
        Some(Difference::test(
            self.shares(analyzer)?,
            &against.name,
            self.shares(against)?,
        ))
    }

    fn shares(self, analyzer: &AnalyzerReport) -> Option<&[Share]> {
        let shares = match self {
            Self::Findability => &analyzer.findability.as_ref()?.f1_by_query,
            Self::Segmentation => &analyzer.segmentation.as_ref()?.f1_by_sentence,
            Self::Retrieval => &analyzer.retrieval.as_ref()?.ndcg_by_query,
        };
        (!shares.is_empty()).then_some(shares)
    }
}

impl Significance {
    pub(super) fn of(analyzer: &AnalyzerReport, all: &[AnalyzerReport]) -> Self {
        let test = |quality: Quality| {
            let first = all.iter().find(|other| quality.of(other).is_some())?;
            if first.name == analyzer.name {
                None
            } else {
                quality.test(analyzer, first)
            }
        };
        Self {
            findability: test(Quality::Findability),
            segmentation: test(Quality::Segmentation),
            retrieval: test(Quality::Retrieval),
        }
    }
}
