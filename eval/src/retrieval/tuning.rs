//! Would other ranking constants do better on these judgments, or only seem to?
//!
//! The search changes one constant at a time, to whichever value scores best, for two rounds. It
//! is made five times with a fifth of the queries held out, and only those queries measure the
//! gain. A sixth search, on all queries, gives the constants. One index serves them all, and they
//! share the scores of each setting.

use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use zici_index::Weights;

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
    let mut search = Search::new(collection.index(contender, progress)?, &queries, progress)?;
    let defaults = CONSTANTS.map(|constant| *(constant.slot)(&mut Weights::default()));
    let before = search.scores(defaults, progress)?.to_vec();
    let mut after = before.clone();
    for fold in 0..FOLDS {
        let best = search.climb(defaults, |query| query.fold != fold, progress)?;
        let scored = queries.iter().zip(search.scores(best, progress)?);
        for ((query, score), after) in scored.zip(&mut after) {
            *after = if query.fold == fold { *score } else { *after };
        }
    }
    let best = search.climb(defaults, |_| true, progress)?;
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

struct Query<'a> {
    text: &'a str,
    /// By the document's place in the collection.
    grades: HashMap<usize, u32>,
    ideal: Vec<u32>,
    fold: usize,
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
    index: ScratchIndex,
    queries: &'a [Query<'a>],
    /// Each setting with every query's score.
    tried: Vec<(Setting, Vec<Share>)>,
}

impl<'a> Search<'a> {
    fn new(index: ScratchIndex, queries: &'a [Query<'a>], _: &mut Progress) -> Result<Self> {
        Ok(Self {
            index,
            queries,
            tried: Vec::new(),
        })
    }

    fn scores(&mut self, setting: Setting, progress: &mut Progress) -> Result<&[Share]> {
        if let Some(place) = self.tried.iter().position(|(tried, _)| *tried == setting) {
            return Ok(&self.tried[place].1);
        }
        let mut weights = Weights::default();
        for (constant, value) in CONSTANTS.iter().zip(setting) {
            *(constant.slot)(&mut weights) = value;
        }
        let task = format!("trying setting {}", self.tried.len() + 1);
        let scores = progress.map(&task, self.queries, |query| {
            let hits = self
                .index
                .rank(query.text, Measure::NDCG.cutoff(), weights)?;
            let grades: Vec<_> = hits
                .iter()
                .map(|(place, _)| query.grades.get(place).copied())
                .collect();
            Ok(Share::of_mean(Measure::NDCG.of(&grades, &query.ideal)))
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
        let queries = self.queries;
        let mut total = |setting| -> Result<f64> {
            let scores = queries.iter().zip(self.scores(setting, progress)?);
            Ok(scores
                .filter(|(query, _)| is_seen(query))
                .map(|(_, score)| score.ratio())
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
