//! Why does one analyzer lose to another on judged queries?
//!
//! For each lost query, the relevant document that fell furthest is cut by both analyzers. What
//! only the winner matches there shares the blame for the loss, the rarer strings taking more.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::causes::{self, Cause, Cut};
use super::queries::finder;
use super::ranking::{LONGEST_TERM_SHOWN, Ranking, ShownHit};
use crate::document::{Document, title_and_text};
use crate::error::Result;
use crate::progress::Progress;
use crate::retrieval::{Judged, Measure, Ranked, RetrievalScores, TestCollection, discount};
use crate::significance::ROUNDING;
use crate::words::{shortened, surroundings};

const QUERIES_LISTED: usize = 5;
const WORDS_LISTED: usize = 20;
const CAUSES_LISTED: usize = 3;
const CONTEXT_CHARACTERS: usize = 6;
/// Enough to tell a rare string from a common one.
const DOCUMENTS_COUNTED: usize = 1000;

/// Where and why an analyzer ranks worse than another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The analyzer whose losses these are.
    pub analyzer: String,
    /// The best of the others.
    pub against: String,
    /// Queries on which it has the higher nDCG@10.
    pub wins: usize,
    /// Those on which both have the same.
    pub ties: usize,
    /// Those on which it has the lower.
    pub losses: usize,
    /// The largest losses.
    pub worst: Vec<LostQuery>,
    /// The query terms that cost it most.
    pub costly_words: Vec<CostlyWord>,
}

/// A query that an analyzer lost. In each pair, the loser's part is first.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LostQuery {
    /// Its id.
    pub query_id: String,
    /// The query.
    pub query: String,
    /// Its scores.
    #[serde(rename = "ndcg@10")]
    pub ndcg_at_10: [f64; 2],
    /// Its terms and first hits.
    pub rankings: [Ranking; 2],
    /// The relevant document that fell furthest.
    pub document: ShownHit,
    /// That document's ranks from 1; `None` if it is not in the top 100.
    pub ranks: [Option<usize>; 2],
    /// Its terms around the first cause.
    pub document_terms: [Vec<String>; 2],
    /// The weightiest first. With none, both match the same and only weigh it differently.
    pub causes: Vec<Cause>,
}

/// A query term that fails to match in relevant documents.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CostlyWord {
    /// The term.
    pub word: String,
    /// Its share of the losses, in mean nDCG@10.
    pub cost: f64,
    /// The lost queries that it has a part in.
    pub queries: usize,
    /// What the documents have in its place, the costliest first.
    pub document_has: Vec<String>,
}

/// An analyzer's results and their scores.
pub(super) type Side<'a> = (&'a Ranked, &'a RetrievalScores);

struct Loss<'a> {
    id: &'a str,
    judged: &'a Judged,
    scores: [f64; 2],
    document: &'a Document,
}

impl Loss<'_> {
    fn size(&self) -> f64 {
        self.scores[1] - self.scores[0]
    }

    fn query(&self) -> &str {
        self.judged.text.as_deref().unwrap_or_default()
    }

    fn cuts(&self, sides: [Side; 2]) -> (String, [Cut; 2]) {
        let text = title_and_text(self.document).join("\n");
        let cuts = sides.map(|(ranked, _)| Cut::new(&*ranked.analyzer, self.query(), &text));
        (text, cuts)
    }
}

impl Diagnosis {
    /// Explains the queries on which the first of `sides` does worse than the second.
    pub(super) fn new(
        collection: &TestCollection,
        sides: [Side; 2],
        progress: &mut Progress,
    ) -> Result<Self> {
        let [ours, theirs] = sides.map(|(_, scores)| scores);
        let (mut wins, mut lost) = (0, Vec::new());
        for (number, (id, judged)) in collection.judgments.queries.iter().enumerate() {
            let scores = [ours, theirs].map(|scores| scores.by_query()[number].ratio());
            wins += usize::from(scores[0] > scores[1] + ROUNDING);
            if scores[0] < scores[1] - ROUNDING
                && let Some(document) = fallen(collection, id, judged, sides)
            {
                lost.push(Loss {
                    id,
                    judged,
                    scores,
                    document,
                });
            }
        }
        lost.sort_by(|a, b| b.size().total_cmp(&a.size()));
        let causes = progress.map(
            &format!("{}: explaining losses", ours.analyzer),
            &lost,
            |loss| {
                let (text, [loser, winner]) = loss.cuts(sides);
                let causes = causes::find(loss.query(), &text, &loser, &winner).into_iter();
                Ok(causes
                    .map(|cause| (text[cause.place.clone()].to_owned(), cause))
                    .collect())
            },
        )?;
        let blamed = share_blame(causes, &collection.documents)?;
        let worst = lost.iter().zip(&blamed).take(QUERIES_LISTED);
        Ok(Self {
            analyzer: ours.analyzer.clone(),
            against: theirs.analyzer.clone(),
            wins,
            ties: ours.queries - wins - lost.len(),
            losses: lost.len(),
            worst: worst
                .map(|(loss, blamed)| LostQuery::new(collection, loss, blamed, sides))
                .collect(),
            costly_words: costly_words(&lost, &blamed, ours.queries),
        })
    }
}

fn place_in((ranked, _): Side, query: &str, document: &str) -> Option<usize> {
    ranked
        .run
        .ranking(query)
        .iter()
        .position(|(hit, _)| hit == document)
}

/// The document whose gain differs most between the two rankings.
fn fallen<'a>(
    collection: &'a TestCollection,
    id: &str,
    judged: &Judged,
    sides: [Side; 2],
) -> Option<&'a Document> {
    let top = Measure::NDCG.cutoff();
    let fall = |(place, (hit, _)): (usize, &(String, f64))| {
        let kept = place_in(sides[0], id, hit)
            .filter(|&place| place < top)
            .map_or(0.0, discount);
        Some((
            f64::from(*judged.grades.get(hit)?) * (discount(place) - kept),
            collection.place_of(hit)?,
        ))
    };
    let falls = sides[1]
        .0
        .run
        .ranking(id)
        .iter()
        .take(top)
        .enumerate()
        .filter_map(fall);
    let (_, place) = falls.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(&collection.documents[place])
}

/// Takes each loss's causes with the strings that the winner matched, and gives them shares that
/// add up to 1, the largest first. A string weighs what its inverse document frequency does.
fn share_blame(
    causes: Vec<Vec<(String, Cause)>>,
    documents: &[Document],
) -> Result<Vec<Vec<(f64, Cause)>>> {
    let strings: HashSet<&String> = causes.iter().flatten().map(|(string, _)| string).collect();
    let strings: Vec<&String> = strings.into_iter().collect();
    let finder = finder(&strings)?;
    let counted = documents
        .iter()
        .step_by(documents.len().div_ceil(DOCUMENTS_COUNTED));
    let (all, mut holders) = (counted.len() as f64, vec![(usize::MAX, 0.0); strings.len()]);
    for (number, document) in counted.enumerate() {
        for found in title_and_text(document)
            .into_iter()
            .flat_map(|text| finder.find_overlapping_iter(text))
        {
            let (last, count) = &mut holders[found.pattern()];
            *count += f64::from(std::mem::replace(last, number) != number);
        }
    }
    let rarities = holders
        .into_iter()
        .map(|(_, count)| ((all + 1.0) / (count + 0.5)).ln());
    let rarity: HashMap<&String, f64> = strings.into_iter().zip(rarities).collect();
    let shared = causes.iter().map(|causes| {
        let total: f64 = causes.iter().map(|(string, _)| rarity[string]).sum();
        let mut shares: Vec<_> = causes
            .iter()
            .map(|(string, cause)| (rarity[string] / total, cause.clone()))
            .collect();
        shares.sort_by(|a, b| b.0.total_cmp(&a.0));
        shares
    });
    Ok(shared.collect())
}

fn costly_words(lost: &[Loss], blamed: &[Vec<(f64, Cause)>], queries: usize) -> Vec<CostlyWord> {
    let mut by_word: BTreeMap<&str, (usize, BTreeMap<&str, f64>)> = BTreeMap::new();
    for (loss, blamed) in lost.iter().zip(blamed) {
        for (share, cause) in blamed {
            let (count, forms) = by_word.entry(&cause.query_has).or_default();
            *count += 1;
            *forms.entry(&cause.document_has).or_default() += share * loss.size() / queries as f64;
        }
    }
    let words = by_word.into_iter().map(|(word, (queries, forms))| {
        let mut forms: Vec<_> = forms.into_iter().collect();
        forms.sort_by(|a, b| b.1.total_cmp(&a.1));
        CostlyWord {
            word: word.to_owned(),
            cost: forms.iter().map(|(_, cost)| cost).sum(),
            queries,
            document_has: forms
                .iter()
                .take(CAUSES_LISTED)
                .map(|(form, _)| (*form).to_owned())
                .collect(),
        }
    });
    let mut words: Vec<_> = words.collect();
    words.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    words.truncate(WORDS_LISTED);
    words
}

impl LostQuery {
    fn new(
        collection: &TestCollection,
        loss: &Loss,
        blamed: &[(f64, Cause)],
        sides: [Side; 2],
    ) -> Self {
        let shown = |document: &Document| {
            ShownHit::new(document, loss.judged.grades.get(&*document.id).copied())
        };
        let (text, cuts) = loss.cuts(sides);
        let cause = blamed.first().map(|(_, cause)| cause.place.clone());
        let longest_match = cuts[1]
            .matches()
            .map(|(_, place)| place)
            .max_by_key(|place| place.len());
        let context = surroundings(
            &text,
            cause.or(longest_match).unwrap_or(0..0),
            CONTEXT_CHARACTERS,
        );
        let terms = |cut: &Cut| {
            let tokens = cut.tokens_at(&context);
            tokens
                .map(|token| shortened(&text[token.clone()], LONGEST_TERM_SHOWN))
                .collect()
        };
        let ranking = |(ranked, scores): Side| {
            let places = ranked
                .run
                .ranking(loss.id)
                .iter()
                .filter_map(|(hit, _)| collection.place_of(hit));
            let hits = places.map(|place| shown(&collection.documents[place]));
            Ranking::new(&scores.analyzer, &*ranked.analyzer, loss.query(), hits)
        };
        Self {
            query_id: loss.id.to_owned(),
            query: loss.query().to_owned(),
            ndcg_at_10: loss.scores,
            rankings: sides.map(ranking),
            document: shown(loss.document),
            ranks: sides.map(|side| Some(place_in(side, loss.id, &loss.document.id)? + 1)),
            document_terms: cuts.each_ref().map(terms),
            causes: blamed
                .iter()
                .take(CAUSES_LISTED)
                .map(|(_, cause)| cause.clone())
                .collect(),
        }
    }
}
