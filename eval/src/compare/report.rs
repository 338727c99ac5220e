//! The result of a comparison.

use serde::Serialize;

use super::{
    Advice, Agreement, Alignment, Cost, Findability, JudgedSet, LogSummary, NoHit, Overlap,
    SampleSummary, SuggestedWord, Usage,
};
use crate::language::Language;
use crate::retrieval::RetrievalScores;
use crate::segmentation::SegmentationScores;
use crate::significance::{Difference, Share};

/// Everything that a comparison found. It prints as tables for a terminal.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Which analyzer to use, and why.
    pub verdict: Advice,
    /// What was compared, and by what command.
    pub inputs: Inputs,
    /// The documents compared on.
    pub sample: SampleSummary,
    /// The queries behind findability.
    pub queries: QuerySummary,
    /// In the order given.
    pub analyzers: Vec<AnalyzerReport>,
    /// Present with a query log.
    pub log: Option<LogSummary>,
    /// With a query log, one entry for each pair of analyzers.
    pub overlap: Vec<Overlap>,
    /// One entry for each set of judged queries.
    pub judged: Vec<JudgedSet>,
    /// One entry for each pair of word segmenters.
    pub agreement: Vec<Agreement>,
    /// Frequent strings that jieba cuts apart.
    pub suggested_words: Vec<SuggestedWord>,
    /// Every analyzer's tokens for a few clauses of the corpus.
    pub alignments: Vec<Alignment>,
    /// How to use the recommended analyzer in each engine. Empty if there is none, or it is not zici's.
    pub usage: Vec<Usage>,
    #[serde(skip)]
    pub(crate) language: Language,
}

/// The names of a report's inputs, as the user gave them.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Inputs {
    /// The corpus's paths.
    pub corpus: Vec<String>,
    /// Each analyzer that has words of the user's, with the files that they came from.
    pub dictionaries: Vec<String>,
    /// The query log.
    pub queries: Vec<String>,
    /// Gold standards and judgments.
    pub labels: Vec<String>,
    /// The command or call that made the report.
    pub command: String,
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
    /// The share of all searches that the scored ones make up.
    pub coverage: f64,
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
    /// Present with a query log.
    pub no_hit: Option<NoHit>,
    /// Present with a gold standard.
    pub segmentation: Option<SegmentationScores>,
    /// Present with judged queries. Of several sets, each weighs the same.
    pub retrieval: Option<RetrievalScores>,
    /// Paired tests against the first analyzer that has each figure.
    pub significance: Significance,
    #[serde(skip)]
    pub(super) has_characters_and_pairs: bool,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Quality {
    /// Findability F1.
    Findability,
    /// Segmentation F1.
    Segmentation,
    /// nDCG@10.
    Retrieval,
}

impl Quality {
    pub(crate) fn label(self, language: Language) -> &'static str {
        match self {
            Self::Findability => language.pick("findability F1", "可查性 F1"),
            Self::Segmentation => language.pick("segmentation F1", "分词 F1"),
            Self::Retrieval => "nDCG@10",
        }
    }

    /// What the figure is measured on.
    pub(super) fn unit(self, language: Language) -> &'static str {
        match self {
            Self::Segmentation => language.pick("sentences", "句子"),
            _ => language.pick("queries", "查询"),
        }
    }

    pub(crate) fn of(self, analyzer: &AnalyzerReport) -> Option<f64> {
        let shares = self.shares(analyzer);
        (!shares.is_empty()).then(|| Share::total(shares).ratio())
    }

    pub(super) fn cases(self, analyzer: &AnalyzerReport) -> usize {
        self.shares(analyzer)
            .iter()
            .filter(|share| share.counts())
            .count()
    }

    pub(super) fn test(
        self,
        analyzer: &AnalyzerReport,
        against: &AnalyzerReport,
    ) -> Option<Difference> {
        let (ours, theirs) = (self.shares(analyzer), self.shares(against));
        (!ours.is_empty() && !theirs.is_empty())
            .then(|| Difference::test(ours, &against.name, theirs))
    }

    /// Empty if the analyzer lacks the figure.
    pub(crate) fn shares(self, analyzer: &AnalyzerReport) -> &[Share] {
        let shares = match self {
            Self::Findability => analyzer.findability.as_ref().map(|it| &*it.f1_by_query),
            Self::Segmentation => analyzer.segmentation.as_ref().map(|it| &*it.f1_by_sentence),
            Self::Retrieval => analyzer.retrieval.as_ref().map(RetrievalScores::by_query),
        };
        shares.unwrap_or_default()
    }
}

impl Significance {
    pub(super) fn test_all(analyzers: &mut [AnalyzerReport]) {
        let [mut findability, mut segmentation, mut retrieval] = [
            Quality::Findability,
            Quality::Segmentation,
            Quality::Retrieval,
        ]
        .map(|quality| {
            let figures: Vec<_> = analyzers
                .iter()
                .map(|it| (&*it.name, quality.shares(it)))
                .collect();
            Difference::against_first(&figures).into_iter()
        });
        for analyzer in analyzers {
            analyzer.significance = Self {
                findability: findability.next().flatten(),
                segmentation: segmentation.next().flatten(),
                retrieval: retrieval.next().flatten(),
            };
        }
    }
}
