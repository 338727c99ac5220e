//! Would other ranking constants do better on these judgments, or only seem to?
//!
//! The search changes one constant at a time, to whichever value scores best, for two rounds. It
//! is made five times with a fifth of the queries held out, and only those queries measure the
//! gain. A sixth search, on all queries, gives the constants.
//!
//! A setting is tried by scoring the defaults' top 100 again, at a fraction of the cost of a search.
//! The scores that are reported come from real searches.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zici_index::{Rescorer, Weights};

use super::constants::CONSTANTS;
use super::{Measure, TestCollection};
use crate::contender::Contender;
use crate::error::{EvalError, Result};
use crate::figures::Figures;
use crate::progress::Progress;
use crate::scratch_index::ScratchIndex;
use crate::significance::{Difference, ROUNDING, Share};

const FOLDS: usize = 5;
const ROUNDS: usize = 2;
const HITS_RESCORED: usize = 100;

/// A value for each of [`CONSTANTS`].
type Setting = [f32; CONSTANTS.len()];

/// The best ranking constants that were found, and what they gain. It prints as advice.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// The analyzer's name.
    pub analyzer: String,
    /// The best on all the queries.
    pub constants: Figures<&'static str, f32>,
    /// nDCG@10 with the defaults.
    pub before: f64,
    /// nDCG@10 with tuned constants, on queries that the search for them did not see.
    pub after: f64,
    /// The p-value of the difference, from a paired randomization test.
    pub p: f64,
    /// Whether there is a gain, and it is beyond noise.
    pub significant: bool,
    /// The 95% confidence interval of `after` less `before`.
    pub ci95: [f64; 2],
    /// The command that stores the constants in an index.
    pub command: String,
    /// The queries that have a relevant document.
    pub queries: usize,
    /// The constants that tuning started from.
    pub defaults: Figures<&'static str, f32>,
    /// Every setting that was scored.
    pub tried: Vec<Figures<&'static str, f32>>,
}

/// Searches the ranking constants for `contender`. `seed` deals the queries into folds.
pub fn tune(
    collection: &TestCollection,
    contender: &Contender,
    seed: u64,
    progress: &mut Progress,
) -> Result<Tuning> {
    let queries = deal(collection, seed)?;
    let index = collection.index(contender, progress)?;
    let mut search = Search::new(&index, &queries, progress)?;
    let defaults = CONSTANTS.map(|constant| *(constant.slot)(&mut Weights::default()));
    let by_fold =
        (0..FOLDS).map(|fold| search.climb(defaults, |query| query.fold != fold, progress));
    let by_fold = by_fold.collect::<Result<Vec<Setting>>>()?;
    let best = search.climb(defaults, |_| true, progress)?;
    let mut measure = |setting_for: &(dyn Fn(&Query) -> Setting + Sync)| {
        progress.map("measuring the gain", &queries, |query| {
            let weights = weights(setting_for(query));
            let hits = index.rank(query.text, Measure::NDCG.cutoff(), weights)?;
            Ok(Share::of_mean(
                query.ndcg(hits.iter().map(|(place, _)| *place)),
            ))
        })
    };
    let (before, after) = (
        measure(&|_| defaults)?,
        measure(&|query| by_fold[query.fold])?,
    );
    let gain = Difference::test(&after, "the defaults", &before);
    let named = |setting: Setting| {
        CONSTANTS
            .map(|constant| constant.name)
            .into_iter()
            .zip(setting)
    };
    let flags = named(best).map(|(name, value)| format!(" --{} {value}", name.replace('_', "-")));
    Ok(Tuning {
        analyzer: contender.name().to_owned(),
        constants: named(best).collect(),
        before: Share::total(&before).ratio(),
        after: Share::total(&after).ratio(),
        p: gain.p_value,
        significant: gain.difference > 0.0 && gain.is_significant(),
        ci95: gain.ci95,
        command: format!("zici configure INDEX{}", flags.collect::<String>()),
        queries: queries.len(),
        defaults: named(defaults).collect(),
        tried: search
            .tried
            .iter()
            .map(|(setting, _)| named(*setting).collect())
            .collect(),
    })
}

fn weights(setting: Setting) -> Weights {
    let mut weights = Weights::default();
    for (constant, value) in CONSTANTS.iter().zip(setting) {
        *(constant.slot)(&mut weights) = value;
    }
    weights
}

struct Query<'a> {
    text: &'a str,
    /// By the document's place in the collection.
    grades: HashMap<usize, u32>,
    ideal: Vec<u32>,
    fold: usize,
}

impl Query<'_> {
    /// Of a ranking of places.
    fn ndcg(&self, hits: impl Iterator<Item = usize>) -> f64 {
        let grades: Vec<_> = hits.map(|place| self.grades.get(&place).copied()).collect();
        Measure::NDCG.of(&grades, &self.ideal)
    }
}

/// Queries with the same text go to the same fold, or one would be seen through the other.
fn deal(collection: &TestCollection, seed: u64) -> Result<Vec<Query<'_>>> {
    let queries = collection.judgments.queries.values().map(|judged| {
        let grades = judged.grades.iter();
        Query {
            text: judged.text.as_deref().unwrap_or_default(),
            grades: grades
                .filter_map(|(id, &grade)| Some((collection.place_of(id)?, grade)))
                .collect(),
            ideal: judged.ideal(),
            fold: 0,
        }
    });
    let mut queries: Vec<Query> = queries.filter(|query| !query.ideal.is_empty()).collect();
    queries.sort_by_cached_key(|query| xxh3_64_with_seed(query.text.as_bytes(), seed));
    let mut distinct = 0;
    for same in queries.chunk_by_mut(|a, b| a.text == b.text) {
        same.iter_mut()
            .for_each(|query| query.fold = distinct % FOLDS);
        distinct += 1;
    }
    if distinct < FOLDS {
        return Err(EvalError::Input(format!(
            "tuning needs at least {FOLDS} different queries with a relevant document, and has {distinct}; judge more"
        )));
    }
    Ok(queries)
}

struct Search<'a> {
    /// The queries with a relevant hit, with the places of their hits. No setting helps the others.
    queries: Vec<(&'a Query<'a>, Vec<usize>, Rescorer)>,
    /// Each setting with their scores.
    tried: Vec<(Setting, Vec<f64>)>,
}

impl<'a> Search<'a> {
    fn new(
        index: &ScratchIndex,
        queries: &'a [Query<'a>],
        progress: &mut Progress,
    ) -> Result<Self> {
        let queries = progress.map("ranking", queries, |query| {
            let (hits, rescorer) = index.rescorer(query.text, HITS_RESCORED)?;
            let has_relevant = hits.iter().any(|hit| query.grades.get(hit) > Some(&0));
            Ok(has_relevant.then_some((query, hits, rescorer)))
        })?;
        Ok(Self {
            queries: queries.into_iter().flatten().collect(),
            tried: Vec::new(),
        })
    }

    fn scores(&mut self, setting: Setting, progress: &mut Progress) -> Result<&[f64]> {
        if let Some(place) = self.tried.iter().position(|(tried, _)| *tried == setting) {
            return Ok(&self.tried[place].1);
        }
        let (task, weights) = (
            format!("trying setting {}", self.tried.len() + 1),
            weights(setting),
        );
        let scores = progress.map(&task, &self.queries, |(query, hits, rescorer)| {
            // The bits of a positive number sort as it does.
            let scores = rescorer
                .scores(weights)
                .into_iter()
                .map(|score| Reverse(score.max(0.0).to_bits()));
            let mut ranking: Vec<_> = scores.zip(hits).collect();
            let top = Measure::NDCG.cutoff().min(ranking.len());
            ranking.select_nth_unstable(top - 1);
            ranking[..top].sort_unstable();
            Ok(query.ndcg(ranking[..top].iter().map(|(_, place)| **place)))
        })?;
        self.tried.push((setting, scores));
        Ok(&self.tried[self.tried.len() - 1].1)
    }

    /// The best setting that is reached from `best` on the queries that `is_seen` passes.
    fn climb(
        &mut self,
        mut best: Setting,
        is_seen: impl Fn(&Query) -> bool,
        progress: &mut Progress,
    ) -> Result<Setting> {
        let seen: Vec<bool> = self
            .queries
            .iter()
            .map(|(query, ..)| is_seen(query))
            .collect();
        let mut total = |setting| -> Result<f64> {
            let scores = seen.iter().zip(self.scores(setting, progress)?);
            Ok(scores
                .filter(|(is_seen, _)| **is_seen)
                .map(|(_, score)| score)
                .sum())
        };
        let mut highest = total(best)?;
        for _ in 0..ROUNDS {
            for (place, constant) in CONSTANTS.iter().enumerate() {
                for &value in constant.values {
                    let mut setting = best;
                    setting[place] = value;
                    let total = total(setting)?;
                    if total > highest + ROUNDING {
                        (best, highest) = (setting, total);
                    }
                }
            }
        }
        Ok(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;
    use crate::scratch_index::Text;

    #[test]
    fn scoring_hits_again_gives_the_scores_of_a_search() {
        let documents = [
            Document::new("", "什么是人民法院？法院审理案件，也用Linux。").title("法院"),
            Document::new("", "去医院的办法").title("人民"),
            Document::new("", "法院"),
        ];
        let hybrid = zici_analyzers::analyzer("hybrid").unwrap();
        let progress = &mut Progress::default();
        let index = ScratchIndex::build("", &hybrid, &documents, Text::Stored, progress).unwrap();
        let other = weights([1.6, 0.3, 3.0, 1.0, 0.5, 1.0]);
        for query in ["法院", "人民法院为什么用linux法院"] {
            let (places, rescorer) = index.rescorer(query, 10).unwrap();
            let (again, searched) = (
                rescorer.scores(other),
                index.rank(query, 10, other).unwrap(),
            );
            assert_eq!(places, [0, 1, 2]);
            for (place, score) in searched {
                assert!(
                    (again[place] - score).abs() < 1e-4,
                    "{query}: {again:?} {score}"
                );
            }
        }
    }
}
