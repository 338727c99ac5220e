//! Searches a topic: the index's hits, reranked by the topic's terms and collapsed by story.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use serde::Serialize;
use zici_index::{Hit, Index, Results, SearchOptions};

use super::latest::{Latest, Snapshot};
use super::score;
use crate::error::Result;
use crate::store::{Signals, Store};
use crate::{Home, Terms};

/// What a topic search adds to the index's options.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TopicSearchOptions {
    /// Show a story once, by its highest-scoring copy. On by default.
    pub collapse: bool,
}

impl Default for TopicSearchOptions {
    fn default() -> Self {
        Self { collapse: true }
    }
}

/// The answer to a query. Its `total` is always there, and counts a collapsed story once. Its
/// facets count every matching page.
pub type TopicResults = Results<Vec<TopicHit>>;

/// A page that matches.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TopicHit {
    /// The page. Its id is its URL, and its score includes the topic's terms.
    #[serde(flatten)]
    pub hit: Hit,
    /// How many other sites carry the same story.
    pub also_on_sites: usize,
    /// How many pages carry it, this one included.
    pub copies: usize,
    /// The ids of the others.
    pub also_at: Vec<String>,
    /// The parts of the score, if the options ask for an explanation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking: Option<Ranking>,
}

/// The four parts that a hit's score is the sum of.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The index's own score.
    pub text: f32,
    /// What the topic adds.
    #[serde(flatten)]
    pub terms: Terms,
}

/// Searches one topic from any number of threads. Each search sees the latest index and weights.
pub struct TopicSearcher(Mutex<Latest>);

struct Candidate {
    hit: Hit,
    signals: Option<Signals>,
    lift: Terms,
}

impl Candidate {
    fn score(&self) -> f32 {
        self.hit.score * (1.0 + self.lift.sum())
    }
}

impl TopicSearcher {
    pub(crate) fn new(home: Home, store: Store, name: String) -> Self {
        Self(Mutex::new(Latest::new(home, store, name)))
    }

    /// Ranks every matching page, so that paging and collapsing are exact.
    ///
    /// Fails with [`NotIndexed`](crate::CrawlError::NotIndexed) until the topic's first round has ended.
    pub fn search(
        &self,
        query: &str,
        options: &SearchOptions,
        topic_options: &TopicSearchOptions,
    ) -> Result<TopicResults> {
        let (snapshot, weights) = self.snapshot()?;
        let started = Instant::now();
        let mut results = snapshot.rank(query, options, weights)?;
        let mut candidates = std::mem::take(&mut results.hits);
        if topic_options.collapse {
            let mut seen = HashSet::new();
            candidates.retain(|candidate| {
                candidate
                    .signals
                    .is_none_or(|signals| seen.insert(signals.story))
            });
        }
        let total = candidates.len();
        let limit = if options.limit == 0 {
            total
        } else {
            options.limit
        };
        let shown: Vec<Candidate> = candidates
            .into_iter()
            .skip(options.offset)
            .take(limit)
            .collect();

        let mut hits: Vec<Hit> = shown
            .iter()
            .map(|candidate| candidate.hit.clone())
            .collect();
        snapshot.index.describe(query, options, &mut hits)?;
        let finish = |(mut hit, candidate): (Hit, Candidate)| {
            let ranking = Ranking {
                text: hit.score,
                terms: candidate.lift.times(hit.score),
            };
            hit.score = candidate.score();
            TopicHit {
                also_at: snapshot.copies_of(&hit.id),
                hit,
                also_on_sites: candidate
                    .signals
                    .map_or(0, |signals| signals.sites.saturating_sub(1)),
                copies: candidate.signals.map_or(1, |signals| signals.copies),
                ranking: options.explain.then_some(ranking),
            }
        };
        let hits = hits.into_iter().zip(shown).map(finish).collect();
        if options.explain {
            let mut one_hit = options.clone();
            (one_hit.limit, one_hit.snippets) = (1, false);
            results.explanation = snapshot.index.search(query, &one_hit)?.explanation;
        }
        results.total = Some(total as u64);
        results.micros = started.elapsed().as_nanos() as f64 / 1e3;
        Ok(results.map_hits(|_| hits))
    }

    /// The topic's latest index, for its stored pages, analyzer and statistics.
    pub fn index(&self) -> Result<Arc<Index>> {
        Ok(Arc::clone(&self.snapshot()?.0.index))
    }

    fn snapshot(&self) -> Result<(Arc<Snapshot>, Terms)> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        latest.snapshot()
    }
}

impl Snapshot {
    fn rank(
        &self,
        query: &str,
        options: &SearchOptions,
        weights: Terms,
    ) -> Result<Results<Vec<Candidate>>> {
        let mut every_hit = options.clone();
        (every_hit.limit, every_hit.offset) = (0, 0);
        (every_hit.snippets, every_hit.explain) = (false, false);
        let candidate = |hit: Hit| {
            // A page has no signals in the instant between the index's commit and theirs.
            let signals = self.signals.get(&hit.id).copied();
            let lift = signals
                .map(|signals| score::lift(weights, &signals))
                .unwrap_or_default();
            Candidate { hit, signals, lift }
        };
        let results = self.index.search(query, &every_hit)?;
        let mut results = results.map_hits(|hits| Vec::from_iter(hits.into_iter().map(candidate)));
        // A sort by a field leaves only its ties to the score.
        let ties = |a: &Candidate, b: &Candidate| {
            (options.sort.as_ref())
                .is_none_or(|sort| sort.ties(self.index.schema(), &a.hit, &b.hit))
        };
        for tied in results.hits.chunk_by_mut(ties) {
            // An exact match inside a word has a text score of 0; the lift then still orders the hits.
            tied.sort_unstable_by(|a, b| {
                let by_lift = || b.lift.sum().total_cmp(&a.lift.sum());
                b.score()
                    .total_cmp(&a.score())
                    .then_with(by_lift)
                    .then_with(|| a.hit.id.cmp(&b.hit.id))
            });
        }
        Ok(results)
    }
}
