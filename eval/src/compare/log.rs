//! What do the analyzers make of a query log? Without labels: which finds nothing, and where they differ.

use std::cmp::Reverse;

use serde::Serialize;
use zici_analyzers::Analyzer;
use zici_index::Weights;
use zici_pipeline::NamedQuery;

use super::ranking::{Ranking, ShownHit};
use crate::document::Document;
use crate::error::Result;
use crate::overlap;
use crate::progress::Progress;
use crate::scratch_index::ScratchIndex;

const DEPTH: usize = 10;
const QUERIES_LISTED: usize = 10;

/// Each query's best documents under one analyzer.
pub(super) type Hits = Vec<Vec<usize>>;

/// A log, and the queries that tell the analyzers apart.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LogSummary {
    /// Distinct queries.
    pub queries: usize,
    /// Their counts, added up.
    pub searches: u64,
    /// The most divergent first, and then the commonest.
    pub divergent: Vec<DivergentQuery>,
}

/// A query that the analyzers rank differently.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DivergentQuery {
    /// Its id in the log.
    pub query_id: String,
    /// The query.
    pub query: String,
    /// How often it was asked.
    pub count: u64,
    /// One less the mean rank-biased overlap of all pairs of analyzers.
    pub divergence: f64,
    /// Each analyzer's first hits.
    pub rankings: Vec<Ranking>,
}

/// The queries of a log for which an analyzer finds nothing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NoHit {
    /// Their share of all searches.
    pub share: f64,
    /// How many distinct ones there are.
    pub queries: usize,
    /// The commonest.
    pub commonest: Vec<String>,
}

/// How alike two analyzers rank a log. Both figures are means over searches.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// One analyzer's name.
    pub a: String,
    /// The other's.
    pub b: String,
    /// The hits that both have in their top 10, over those of the longer list.
    #[serde(rename = "overlap@10")]
    pub overlap_at_10: f64,
    /// Their rank-biased overlap, in which the first places weigh most.
    pub rbo: f64,
}

pub(super) fn search(
    name: &str,
    index: &ScratchIndex,
    log: &[NamedQuery],
    progress: &mut Progress,
) -> Result<Hits> {
    progress.map(&format!("{name}: running the log"), log, |query| {
        let hits = index.rank(&query.text, DEPTH, Weights::default())?;
        Ok(hits.into_iter().map(|(place, _)| place).collect())
    })
}

/// The mean of a figure that each query has, weighted by their counts.
fn mean(log: &[NamedQuery], figure: impl Fn(usize) -> f64) -> f64 {
    let weights = log.iter().map(|query| query.count as f64);
    let weighted = weights
        .clone()
        .enumerate()
        .map(|(number, weight)| weight * figure(number));
    weighted.sum::<f64>() / weights.sum::<f64>()
}

impl NoHit {
    pub(super) fn new(log: &[NamedQuery], hits: &Hits) -> Self {
        let unanswered = log.iter().zip(hits).filter(|(_, hits)| hits.is_empty());
        let mut queries: Vec<&NamedQuery> = unanswered.map(|(query, _)| query).collect();
        queries.sort_by_key(|query| Reverse(query.count));
        Self {
            share: mean(log, |number| f64::from(hits[number].is_empty())),
            queries: queries.len(),
            commonest: queries
                .iter()
                .take(QUERIES_LISTED)
                .map(|query| query.text.clone())
                .collect(),
        }
    }
}

pub(super) fn overlaps(
    log: &[NamedQuery],
    analyzers: &[(&str, &dyn Analyzer)],
    hits: &[Hits],
) -> Vec<Overlap> {
    let pairs = overlap::pairs(hits.len()).map(|(a, b)| Overlap {
        a: analyzers[a].0.to_owned(),
        b: analyzers[b].0.to_owned(),
        overlap_at_10: mean(log, |query| {
            overlap::shared(&hits[a][query], &hits[b][query])
        }),
        rbo: mean(log, |query| {
            overlap::rank_biased(&hits[a][query], &hits[b][query])
        }),
    });
    pairs.collect()
}

impl LogSummary {
    pub(super) fn new(
        log: &[NamedQuery],
        analyzers: &[(&str, &dyn Analyzer)],
        hits: &[Hits],
        documents: &[Document],
    ) -> Self {
        let rankings = |number: usize| hits.iter().map(move |hits| &*hits[number]);
        let divergence = |number| {
            (
                overlap::divergence(&rankings(number).collect::<Vec<_>>()),
                number,
            )
        };
        let mut divergent: Vec<_> = (0..log.len())
            .map(divergence)
            .filter(|(gap, _)| *gap > 0.0)
            .collect();
        divergent.sort_by_key(|&(gap, number)| Reverse((gap.to_bits(), log[number].count)));
        let shown = divergent
            .into_iter()
            .take(QUERIES_LISTED)
            .map(|(divergence, number)| {
                let query = &log[number];
                let rankings =
                    analyzers
                        .iter()
                        .zip(rankings(number))
                        .map(|(&(name, analyzer), hits)| {
                            let hits = hits.iter().map(|&hit| ShownHit::new(&documents[hit], None));
                            Ranking::new(name, analyzer, &query.text, hits)
                        });
                DivergentQuery {
                    query_id: query.id.clone(),
                    query: query.text.clone(),
                    count: query.count,
                    divergence,
                    rankings: rankings.collect(),
                }
            });
        Self {
            queries: log.len(),
            searches: log
                .iter()
                .fold(0, |sum, query| query.count.saturating_add(sum)),
            divergent: shown.collect(),
        }
    }
}
