//! A query's hits, kept so that they can be scored under other constants without searching again.
//!
//! Tuning tries a hundred settings this way. No document comes in that the first search left out.

use super::{Formula, ScoredTerm, Weighing};
use crate::Index;
use crate::error::{Blame, Result};
use crate::postings::{Columns, Frequency};
use crate::search::{SearchOptions, Weights};
use crate::segment::{Part, Totals};
use crate::term::Term;

/// The counts behind the scores of one query's hits, from [`Index::rescorer`].
pub struct Rescorer {
    weighing: Weighing,
    totals: Totals,
    /// Each term, the documents that have it, and how often the query does.
    terms: Vec<(String, u64, u32)>,
    hits: Vec<CountedHit>,
}

struct CountedHit {
    id: String,
    lengths: [u32; 2],
    /// The terms that it has, by their place among the query's.
    counts: Vec<(usize, Frequency)>,
    /// What its tier and all else add to its terms, as a share of the query's whole weight.
    lift: f32,
}

impl Index {
    /// Searches, and keeps what it takes to score the hits again.
    pub fn rescorer(&self, query: &str, options: &SearchOptions) -> Result<Rescorer> {
        self.prepare(query, options, |scope| {
            let (scorer, mut found) = (&scope.query.scorer, scope.collect(options)?.hits);
            found.sort_unstable_by_key(|hit| (hit.number, hit.doc));
            let (mut hits, mut rows) = (Vec::new(), Columns::default());
            for found in found.chunk_by(|a, b| a.number == b.number) {
                let (segment, first) = (found[0].segment, hits.len());
                for hit in found {
                    let lengths = segment.lengths(hit.doc..hit.doc + 1);
                    hits.push(CountedHit {
                        id: segment.id_text(hit.doc).blame(&segment.path)?.to_owned(),
                        lengths: lengths.blame(&segment.path)?.of(hit.doc),
                        counts: Vec::new(),
                        lift: hit.score,
                    });
                }
                rows.assign(&found.iter().map(|hit| hit.doc).collect::<Vec<_>>());
                for (place, term) in scorer.terms.iter().enumerate() {
                    let Some(list) = scorer.list(term, found[0].number, Part::Main) else {
                        continue;
                    };
                    list.probe(&mut rows).blame(&segment.path)?;
                    for (row, hit) in hits[first..].iter_mut().enumerate() {
                        let frequency = rows.frequency(row);
                        hit.counts
                            .extend((frequency.total() > 0).then_some((place, frequency)));
                    }
                }
            }
            let weights: Vec<f32> = scorer.terms.iter().map(|term| term.weight).collect();
            for hit in &mut hits {
                hit.lift -= hit.sum(&weights, &scorer.formula);
                hit.lift /= scorer.whole_weight.max(f32::MIN_POSITIVE);
            }
            hits.sort_unstable_by(|a, b| a.id.cmp(&b.id));
            let terms = scorer.terms.iter();
            Ok(Rescorer {
                weighing: scorer.weighing,
                totals: self.totals(),
                terms: terms
                    .map(|term| (term.text.to_owned(), term.documents, term.repeats))
                    .collect(),
                hits,
            })
        })
    }
}

impl CountedHit {
    fn sum(&self, weights: &[f32], formula: &Formula) -> f32 {
        let share = |&(term, frequency): &(usize, Frequency)| {
            weights[term] * formula.share(frequency, self.lengths)
        };
        self.counts.iter().map(share).sum()
    }
}

impl Rescorer {
    /// The hits' ids, in ascending order.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.hits.iter().map(|hit| &*hit.id)
    }

    /// The hits' scores under `weights`, in the order of their [`ids`](Self::ids).
    pub fn scores(&self, weights: Weights) -> Vec<f32> {
        let weighing = Weighing {
            weights,
            ..self.weighing
        };
        let formula = Formula::new(weighing.scoring, weights, self.totals);
        let weight = |&(ref text, documents, repeats): &(String, u64, u32)| {
            let term = ScoredTerm {
                text,
                term: Term::new(text),
                documents,
                weight: 0.0,
                repeats,
                slot: 0,
            };
            weighing.weight(&term, documents)
        };
        let weights: Vec<f32> = self.terms.iter().map(weight).collect();
        let whole: f32 = weights.iter().sum();
        self.hits
            .iter()
            .map(|hit| hit.sum(&weights, &formula) + hit.lift * whole)
            .collect()
    }
}
