//! A run's measures, query by query and as means.

use std::str::FromStr;

use serde::Serialize;

use super::judgments::{Judged, Judgments};
use super::{Measure, Run};
use crate::figures::Figures;
use crate::gate::Gate;
use crate::significance::{Difference, ROUNDING, Share, interval};

/// Which queries and hits a mean is taken over. Tools differ in this, and in nothing else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Convention {
    /// Queries that have a relevant document. One with no result scores 0.
    #[default]
    Zici,
    /// Judged queries that have a result. One with no relevant document scores 0.
    TrecEval,
    /// All judged queries, as also with `trec_eval -c`.
    IrMeasures,
    /// All judged queries, without any hit whose id is the query's.
    Beir,
}

impl Convention {
    const ALL: [Self; 4] = [Self::Zici, Self::TrecEval, Self::IrMeasures, Self::Beir];

    pub(crate) fn name(self) -> &'static str {
        ["zici", "trec_eval", "ir_measures", "beir"][self as usize]
    }

    /// The grades of the query's hits, or `None` if it does not count.
    fn grades(self, id: &str, judged: &Judged, run: &Run) -> Option<Vec<Option<u32>>> {
        let hits = run
            .ranking(id)
            .iter()
            .filter(|(hit, _)| self != Self::Beir || hit != id);
        let grades: Vec<_> = hits
            .map(|(hit, _)| judged.grades.get(hit).copied())
            .collect();
        let counts = match self {
            Self::Zici => judged.grades.values().any(|&grade| grade > 0),
            Self::TrecEval => !grades.is_empty(),
            Self::IrMeasures | Self::Beir => true,
        };
        counts.then_some(grades)
    }
}

impl FromStr for Convention {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let name = name.to_lowercase().replace('-', "_");
        let found = Self::ALL.into_iter().find(|known| known.name() == name);
        found.ok_or("the convention must be zici, trec_eval, ir_measures or beir")
    }
}

/// What to measure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scoring {
    /// The main measure, which systems are tested and gated by.
    pub measure: Measure,
    /// Adds every measure at each of these cut-offs.
    pub cutoffs: Vec<usize>,
    /// Which queries the means are over.
    pub convention: Convention,
    /// Whether to give each query's scores too.
    pub per_query: bool,
}

impl Default for Scoring {
    fn default() -> Self {
        Self {
            measure: Measure::NDCG,
            cutoffs: Vec::new(),
            convention: Convention::default(),
            per_query: false,
        }
    }
}

impl Scoring {
    /// The main one first.
    fn measures(&self) -> Vec<Measure> {
        let mut measures = vec![self.measure];
        let more = self
            .cutoffs
            .iter()
            .flat_map(|&cutoff| Measure::all_at(cutoff));
        for measure in Measure::USUAL.into_iter().chain(more) {
            measures.extend((!measures.contains(&measure)).then_some(measure));
        }
        measures
    }

    /// How many hits each query needs.
    pub(crate) fn depth(&self) -> usize {
        let deepest = self.measures().into_iter().map(Measure::cutoff).max();
        (deepest.unwrap_or(0)).saturating_add(usize::from(self.convention == Convention::Beir))
    }
}

/// How well one system ranks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RetrievalScores {
    /// The name of the analyzer, index or run.
    pub analyzer: String,
    /// The mean of each measure, the main one first.
    #[serde(flatten)]
    pub means: Figures<Measure, f64>,
    /// Queries scored.
    pub queries: usize,
    /// How many of them have no result.
    pub unanswered: usize,
    /// The main measure.
    pub measure: Measure,
    /// The 95% confidence interval of each mean.
    pub ci95: Figures<Measure, [f64; 2]>,
    /// Which queries the means are over.
    pub convention: Convention,
    /// The main measure by each convention that gives another mean.
    pub other_conventions: Figures<Convention, f64>,
    /// The main measure against that of the first system.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub significance: Option<Difference>,
    /// By query id, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_query: Option<Vec<QueryScores>>,
    /// How the scores stand against a baseline, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// For each measure, a share for every judged query.
    #[serde(skip)]
    shares: Vec<Vec<Share>>,
}

/// The measures of one query.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct QueryScores {
    /// Its id.
    pub query_id: String,
    /// Its text, if that is known.
    pub query: Option<String>,
    /// Each measure.
    #[serde(flatten)]
    pub scores: Figures<Measure, f64>,
}

impl RetrievalScores {
    pub(crate) fn new(name: &str, run: &Run, judgments: &Judgments, scoring: &Scoring) -> Self {
        let measures = scoring.measures();
        let mut shares = vec![Vec::new(); measures.len()];
        let mut by_convention = Convention::ALL.map(|convention| (convention, Share::default()));
        let (mut per_query, mut unanswered) = (Vec::new(), 0);
        for (id, judged) in &judgments.queries {
            let ideal = judged.ideal();
            let share = |measure: Measure, grades: &Option<Vec<_>>| match grades {
                Some(grades) => Share::of_mean(measure.of(grades, &ideal)),
                None => Share::default(),
            };
            for (convention, total) in &mut by_convention {
                *total = total.plus(
                    share(scoring.measure, &convention.grades(id, judged, run)),
                    1.0,
                );
            }
            let grades = scoring.convention.grades(id, judged, run);
            for (&measure, shares) in measures.iter().zip(&mut shares) {
                shares.push(share(measure, &grades));
            }
            unanswered += usize::from(grades.as_ref().is_some_and(Vec::is_empty));
            if scoring.per_query && grades.is_some() {
                per_query.push(QueryScores {
                    query_id: id.clone(),
                    query: judged.text.clone(),
                    scores: measures
                        .iter()
                        .map(|&it| (it, share(it, &grades).ratio()))
                        .collect(),
                });
            }
        }
        let mut scores = Self::of_shares(name, scoring, shares, unanswered);
        let others = by_convention
            .into_iter()
            .map(|(convention, total)| (convention, total.ratio()));
        let main = scores.mean(scoring.measure);
        scores.other_conventions = others
            .filter(|(_, mean)| (mean - main).abs() > ROUNDING)
            .collect();
        scores.per_query = scoring.per_query.then_some(per_query);
        scores
    }

    /// One system's usual scores over several sets, each of which weighs the same.
    pub(crate) fn over_sets(sets: &[&Self]) -> Option<Self> {
        let [first, _, ..] = sets else {
            return sets.first().map(|&only| only.clone());
        };
        let shares = (0..first.shares.len()).map(|measure| {
            let weighted = sets.iter().flat_map(|set| {
                let weight = 1.0 / set.queries as f64;
                set.shares[measure]
                    .iter()
                    .map(move |&share| Share::default().plus(share, weight))
            });
            weighted.collect()
        });
        let unanswered = sets.iter().map(|set| set.unanswered).sum();
        Some(Self::of_shares(
            &first.analyzer,
            &Scoring::default(),
            shares.collect(),
            unanswered,
        ))
    }

    fn of_shares(
        name: &str,
        scoring: &Scoring,
        shares: Vec<Vec<Share>>,
        unanswered: usize,
    ) -> Self {
        let measured = || scoring.measures().into_iter().zip(&shares);
        Self {
            analyzer: name.to_owned(),
            means: measured()
                .map(|(measure, shares)| (measure, Share::total(shares).ratio()))
                .collect(),
            queries: shares[0].iter().filter(|share| share.counts()).count(),
            unanswered,
            measure: scoring.measure,
            ci95: measured()
                .map(|(measure, shares)| (measure, interval(shares)))
                .collect(),
            convention: scoring.convention,
            other_conventions: Figures::default(),
            significance: None,
            per_query: None,
            gate: None,
            shares,
        }
    }

    /// The mean of a measure; 0 for one that was not taken.
    pub fn mean(&self, measure: Measure) -> f64 {
        self.means.get(&measure).unwrap_or(0.0)
    }

    /// The main measure of every judged query, in the order of their ids.
    pub(crate) fn by_query(&self) -> &[Share] {
        &self.shares[0]
    }

    /// Tests each system against the first.
    pub(crate) fn test_all(systems: &mut [Self]) {
        let figures: Vec<_> = systems
            .iter()
            .map(|it| (&*it.analyzer, it.by_query()))
            .collect();
        let tests = Difference::against_first(&figures);
        systems
            .iter_mut()
            .zip(tests)
            .for_each(|(system, test)| system.significance = test);
    }
}
