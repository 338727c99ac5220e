//! Does a search for a string find the documents that contain it, and only those?

use serde::Serialize;

use super::example::Example;
use super::queries::QueryKind;
use super::truth::Truth;
use crate::document::Document;
use crate::error::Result;
use crate::progress::Progress;
use crate::scratch_index::ScratchIndex;
use crate::significance::Share;

/// How an analyzer does when each query is searched as a phrase of its tokens.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findability {
    /// Over all queries.
    #[serde(flatten)]
    pub overall: FindabilityScores,
    /// For each kind of query that there is.
    pub by_kind: Vec<KindScores>,
    /// Documents that hold the query and were not found: one for each kind of query.
    pub missed: Vec<Example>,
    /// Documents that were found and do not hold the query: one for each kind.
    pub false_hits: Vec<Example>,
    #[serde(skip)]
    pub(super) f1_by_query: Vec<Share>,
}

/// Means over queries. A string weighs more if a log has it more often, but not if the text does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FindabilityScores {
    /// Queries scored.
    pub queries: usize,
    /// The share of the documents holding a query that are found.
    pub recall: f64,
    /// The share of hits that hold the query, over the queries that have any.
    pub precision: Option<f64>,
    /// Each query's harmonic mean of the two; 0 for one with no right hit.
    pub f1: f64,
    /// Hits that hold the query only in another case, width, script or spacing. They count as
    /// neither right nor wrong.
    pub variant_hits: usize,
}

/// Findability for one kind of query.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KindScores {
    /// The kind.
    pub kind: QueryKind,
    /// Its figures.
    #[serde(flatten)]
    pub scores: FindabilityScores,
}

struct Outcome<'a> {
    truth: &'a Truth,
    right: usize,
    wrong: usize,
    variants: usize,
    first_missed: Option<usize>,
    first_wrong: Option<usize>,
}

impl<'a> Outcome<'a> {
    fn new(truth: &'a Truth, mut hits: Vec<usize>) -> Self {
        hits.sort_unstable();
        let holds =
            |documents: &[usize], document: usize| documents.binary_search(&document).is_ok();
        let (right, others): (Vec<usize>, Vec<usize>) =
            hits.iter().partition(|&&hit| holds(&truth.literal, hit));
        let (variants, wrong): (Vec<usize>, Vec<usize>) =
            others.iter().partition(|&&hit| holds(&truth.folded, hit));
        Self {
            truth,
            right: right.len(),
            wrong: wrong.len(),
            variants: variants.len(),
            first_missed: truth
                .literal
                .iter()
                .copied()
                .find(|&document| !holds(&right, document)),
            first_wrong: wrong.first().copied(),
        }
    }

    fn recall(&self) -> f64 {
        self.right as f64 / self.truth.literal.len() as f64
    }

    fn precision(&self) -> Option<f64> {
        let judged = self.right + self.wrong;
        (judged > 0).then(|| self.right as f64 / judged as f64)
    }

    fn f1(&self) -> f64 {
        2.0 * self.right as f64 / (self.truth.literal.len() + self.right + self.wrong) as f64
    }
}

impl FindabilityScores {
    fn of<'a>(outcomes: impl Iterator<Item = &'a Outcome<'a>> + Clone) -> Option<Self> {
        let mean = |figure: &dyn Fn(&Outcome) -> Option<f64>| {
            let share =
                |outcome: &Outcome| Some(Share::weighted(figure(outcome)?, outcome.truth.weight));
            let shares: Vec<Share> = outcomes.clone().filter_map(share).collect();
            (!shares.is_empty()).then(|| Share::total(&shares).ratio())
        };
        Some(Self {
            recall: mean(&|outcome| Some(outcome.recall()))?,
            precision: mean(&|outcome| outcome.precision()),
            f1: mean(&|outcome| Some(outcome.f1()))?,
            queries: outcomes.clone().count(),
            variant_hits: outcomes.map(|outcome| outcome.variants).sum(),
        })
    }
}

impl Findability {
    /// `None` if there is no query. Every one of `truths` must occur in some document.
    pub(super) fn measure(
        name: &str,
        index: &ScratchIndex,
        documents: &[Document],
        truths: &[Truth],
        progress: &mut Progress,
    ) -> Result<Option<Self>> {
        let analyzer = &**index.analyzer();
        let outcomes = progress.map(&format!("{name}: searching"), truths, |truth| {
            Ok(Outcome::new(truth, index.find_phrase(&truth.query)?))
        })?;
        let of_kind = |kind| {
            outcomes
                .iter()
                .filter(move |outcome| outcome.truth.kind == kind)
        };
        let examples = |explain: &dyn Fn(&Outcome) -> Option<Example>| {
            QueryKind::ALL
                .into_iter()
                .filter_map(|kind| of_kind(kind).find_map(explain))
                .collect()
        };
        Ok(FindabilityScores::of(outcomes.iter()).map(|overall| Self {
            overall,
            by_kind: QueryKind::ALL
                .into_iter()
                .filter_map(|kind| {
                    Some(KindScores {
                        kind,
                        scores: FindabilityScores::of(of_kind(kind))?,
                    })
                })
                .collect(),
            missed: examples(&|outcome| {
                Example::missed(analyzer, outcome.truth, &documents[outcome.first_missed?])
            }),
            false_hits: examples(&|outcome| {
                Example::false_hit(analyzer, outcome.truth, &documents[outcome.first_wrong?])
            }),
            f1_by_query: outcomes
                .iter()
                .map(|outcome| Share::weighted(outcome.f1(), outcome.truth.weight))
                .collect(),
        }))
    }

    pub(crate) fn of_kind(&self, kind: QueryKind) -> Option<&FindabilityScores> {
        self.by_kind
            .iter()
            .find(|scores| scores.kind == kind)
            .map(|scores| &scores.scores)
    }
}
