//! nDCG@10, MRR@10 and recall@100, as trec_eval defines them.

use serde::Serialize;

use super::{Judgments, Run};
use crate::significance::Share;

const TOP: usize = 10;
/// The deepest rank that any metric reads.
pub(super) const DEPTH: usize = 100;

/// Means over every query that has a relevant document; one with no results scores 0.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RetrievalScores {
    /// Normalized discounted cumulative gain of the top 10, with the grade as the gain.
    #[serde(rename = "ndcg@10")]
    pub ndcg_at_10: f64,
    /// The reciprocal rank of the first relevant document in the top 10.
    #[serde(rename = "mrr@10")]
    pub mrr_at_10: f64,
    /// The share of relevant documents in the top 100.
    #[serde(rename = "recall@100")]
    pub recall_at_100: f64,
    /// Queries scored.
    pub queries: usize,
    /// How many of them the run has no result for.
    pub unanswered: usize,
    #[serde(skip)]
    pub(crate) ndcg_by_query: Vec<Share>,
}

impl Judgments {
    /// Scores a run.
    ///
    /// ```
    /// use zici_eval::{Judgments, Run};
    ///
    /// let judgments = Judgments::new([("q".into(), "right".into(), 1)])?;
    /// let mut run = Run::default();
    /// run.insert("q", "wrong", 2.0);
    /// run.insert("q", "right", 1.0);
    /// assert_eq!(judgments.score(&run).mrr_at_10, 0.5);
    /// # Ok::<(), zici_eval::EvalError>(())
    /// ```
    pub fn score(&self, run: &Run) -> RetrievalScores {
        let mut ndcg_by_query = Vec::with_capacity(self.grades.len());
        let (mut reciprocal_ranks, mut recalls, mut unanswered) = (0.0, 0.0, 0);
        for (query, relevant) in &self.grades {
            let ranking = run.ranking(query);
            let gains: Vec<u32> = ranking
                .iter()
                .take(DEPTH)
                .map(|(id, _)| relevant.get(*id).copied().unwrap_or(0))
                .collect();
            let mut ideal: Vec<u32> = relevant.values().copied().collect();
            ideal.sort_by(|a, b| b.cmp(a));
            ndcg_by_query.push(Share::of_mean(discounted(&gains) / discounted(&ideal)));
            let first = gains.iter().take(TOP).position(|&gain| gain > 0);
            reciprocal_ranks += first.map_or(0.0, |index| 1.0 / (index + 1) as f64);
            recalls +=
                gains.iter().filter(|&&gain| gain > 0).count() as f64 / relevant.len() as f64;
            unanswered += usize::from(gains.is_empty());
        }
        let queries = self.grades.len();
        RetrievalScores {
            ndcg_at_10: Share::total(&ndcg_by_query).ratio(),
            mrr_at_10: reciprocal_ranks / queries as f64,
            recall_at_100: recalls / queries as f64,
            queries,
            unanswered,
            ndcg_by_query,
        }
    }
}

fn discounted(gains: &[u32]) -> f64 {
    gains
        .iter()
        .take(TOP)
        .zip(2..)
        .map(|(&gain, after)| f64::from(gain) / f64::from(after).log2())
        .sum()
}
