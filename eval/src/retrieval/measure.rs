//! The measures of one ranking, as trec_eval and ir_measures define them.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Ndcg,
    Mrr,
    Map,
    Precision,
    Recall,
    Judged,
}

/// Each kind with its name in JSON, its name for people, and the name that ir_measures gives it.
const KINDS: [(Kind, &str, &str, &str); 6] = [
    (Kind::Ndcg, "ndcg", "nDCG", "ndcg"),
    (Kind::Mrr, "mrr", "MRR", "rr"),
    (Kind::Map, "map", "MAP", "ap"),
    (Kind::Precision, "precision", "precision", "p"),
    (Kind::Recall, "recall", "recall", "r"),
    (Kind::Judged, "judged", "judged", "judged"),
];

/// A measure at a cut-off. It parses from and prints as `ndcg@10`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    kind: Kind,
    cutoff: usize,
}

impl Measure {
    /// Normalized discounted cumulative gain of the top 10, with the grade as the gain.
    pub const NDCG: Self = Self::new(Kind::Ndcg, 10);
    /// The reciprocal rank of the first relevant document in the top 10.
    pub const MRR: Self = Self::new(Kind::Mrr, 10);
    /// The share of relevant documents that are in the top 100.
    pub const RECALL: Self = Self::new(Kind::Recall, 100);
    /// The share of the top 10 that has a grade, even one of 0.
    pub const JUDGED: Self = Self::new(Kind::Judged, 10);
    /// With less of the top 10 judged than this, a reader is told that scores lean on few labels.
    pub(crate) const WELL_JUDGED: f64 = 0.5;
    /// Those that are always given.
    pub(crate) const USUAL: [Self; 4] = [Self::NDCG, Self::MRR, Self::RECALL, Self::JUDGED];

    const fn new(kind: Kind, cutoff: usize) -> Self {
        Self { kind, cutoff }
    }

    pub(crate) fn all_at(cutoff: usize) -> [Self; KINDS.len()] {
        KINDS.map(|(kind, ..)| Self::new(kind, cutoff))
    }

    pub(crate) fn cutoff(self) -> usize {
        self.cutoff
    }

    pub(crate) fn label(self) -> String {
        format!("{}@{}", KINDS[self.kind as usize].2, self.cutoff)
    }

    /// `hits` has the grade of each hit that was judged, and `ideal` all grades above 0, highest first.
    pub(crate) fn of(self, hits: &[Option<u32>], ideal: &[u32]) -> f64 {
        let hits = &hits[..hits.len().min(self.cutoff)];
        let gains = hits.iter().map(|grade| grade.unwrap_or(0));
        let mut relevant_ranks = (1..)
            .zip(gains.clone())
            .filter(|(_, gain)| *gain > 0)
            .map(|(rank, _)| f64::from(rank));
        let (part, whole) = match self.kind {
            Kind::Ndcg => (
                discounted(gains),
                discounted(ideal.iter().copied().take(self.cutoff)),
            ),
            Kind::Mrr => (1.0, relevant_ranks.next().unwrap_or(0.0)),
            Kind::Map => {
                let precisions = (1..)
                    .zip(relevant_ranks)
                    .map(|(found, rank)| f64::from(found) / rank);
                (precisions.sum(), ideal.len() as f64)
            }
            Kind::Precision => (relevant_ranks.count() as f64, self.cutoff as f64),
            Kind::Recall => (relevant_ranks.count() as f64, ideal.len() as f64),
            Kind::Judged => (hits.iter().flatten().count() as f64, hits.len() as f64),
        };
        if part > 0.0 && whole > 0.0 {
            part / whole
        } else {
            0.0
        }
    }
}

/// What a gain counts for at a place in a ranking, from 0.
pub(crate) fn discount(place: usize) -> f64 {
    1.0 / (place as f64 + 2.0).log2()
}

fn discounted(gains: impl Iterator<Item = u32>) -> f64 {
    let gains = gains.enumerate().filter(|(_, gain)| *gain > 0);
    gains
        .map(|(place, gain)| f64::from(gain) * discount(place))
        .sum()
}

impl FromStr for Measure {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let parsed = text.split_once('@').and_then(|(name, cutoff)| {
            let (kind, ..) = KINDS.iter().find(|kind| name == kind.1 || name == kind.3)?;
            Some(Self::new(
                *kind,
                cutoff.parse().ok().filter(|&cutoff| cutoff > 0)?,
            ))
        });
        parsed.ok_or(
            "a measure is ndcg, mrr, map, precision, recall or judged with a cut-off, as in ndcg@5",
        )
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", KINDS[self.kind as usize].1, self.cutoff)
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
