//! Which strings act as words, though the dictionary lacks them?
//!
//! Three passes each narrow the field. The first counts runs of [pieces](pieces), and keeps those
//! whose halves belong together. The second keeps those with many different neighbours. The third
//! counts what is left as a concordance would.

mod pieces;

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use zici_index::Selection;

use crate::counting::{Counter, Counting, Counts, Tally, Total};
use crate::error::{Result, StatsError};
use crate::measures::{cohesion, entropy, per_million};
use crate::ranking::{Columns, Order};
use crate::sorter::{Sorted, Sorter};
use crate::spill::put_number;
use crate::words::{Cutter, spelling};
use crate::{Options, Statistic, Study, Summary, Table};
use pieces::{Lexicon, RunReader, SEAM};

const COLUMNS: Columns = &["term", "count", "documents", "cohesion", "freedom", "score"];
const LEAST_COUNT: u64 = 5;
/// Only the commonest runs are weighed, which bounds memory whatever the corpus.
const MOST_RUNS: usize = 1_000_000;
const LEAST_COMPOUND_COUNT: u64 = 15;
const MOST_COMPOUNDS_PER_MILLION: f64 = 20.0;
const LEAST_FREEDOM: f64 = 1.0;
/// The group of a neighbour is its character, with this bit if it is on the right.
const ON_THE_RIGHT: u32 = 1 << 24;

#[derive(Clone)]
struct Candidate {
    /// With seams.
    key: Box<str>,
    /// How often it is a run of whole pieces.
    runs: u64,
    cohesion: f64,
    freedom: f64,
}

struct Search<'a> {
    study: &'a Study<'a>,
    selection: &'a Selection<'a>,
    options: &'a Options,
    lexicon: &'a Lexicon,
    reader: RunReader<'a>,
}

pub(crate) fn run(
    study: &Study<'_>,
    selection: &Selection<'_>,
    options: &Options,
) -> Result<Table> {
    let (order, lexicon) = (
        Order::new(COLUMNS, options, Statistic::NewWords)?,
        Lexicon::of(&*study.analyzer)?,
    );
    let search = Search {
        study,
        selection,
        options,
        lexicon: &lexicon,
        reader: RunReader::new(Cutter::new(study, options)?.in_sequence()?, &lexicon),
    };
    let candidates = search.with_free_neighbours(search.cohesive()?)?;
    search.table(&candidates, order)
}

impl Search<'_> {
    fn cohesive(&self) -> Result<Vec<Candidate>> {
        let (frequent, pieces) = self.frequent_runs()?;
        let count = |run: &str| {
            Some(
                frequent.entries[frequent.find(run.as_bytes())?]
                    .counts
                    .count,
            )
        };
        let weigh = |number: usize| {
            let key = str::from_utf8(frequent.key(number)).ok()?;
            let runs = frequent.entries[number].counts.count;
            let at_seam = |(at, _)| {
                Some(cohesion(
                    runs,
                    [count(&key[..at])?, count(&key[at + 1..])?],
                    pieces,
                ))
            };
            let cohesion = key
                .match_indices(SEAM)
                .filter_map(at_seam)
                .reduce(f64::min)?;
            let least = self
                .options
                .min_cohesion
                .unwrap_or_else(|| least_cohesion(key, runs, pieces));
            (cohesion >= least && !self.lexicon.contains(&key.replace(SEAM, ""))).then(|| {
                Candidate {
                    key: key.into(),
                    runs,
                    cohesion,
                    freedom: 0.0,
                }
            })
        };
        Ok((0..frequent.entries.len()).filter_map(weigh).collect())
    }

    /// The commonest runs, and how many pieces the corpus has.
    fn frequent_runs(&self) -> Result<(Tally, u64)> {
        let (study, counting) = (self.study, Counting::new(self.study));
        let mut workers = study.workers(|| (self.reader.clone(), counting.counter()));
        study.scan(
            "counting strings",
            (self.selection, None),
            &mut workers,
            |(reader, counter), document| {
                for text in [document.title, document.text] {
                    reader.read(text, |run| counter.add(run.key, run.key))?;
                }
                counter.end_document(0, &[])
            },
        )?;
        let pieces = workers.iter().map(|(reader, _)| reader.pieces_read()).sum();
        let least = self.options.min_count.unwrap_or(LEAST_COUNT);

        let sorter = Sorter::maker(study, MOST_RUNS);
        let mut sorters = study.workers(|| (sorter(), Vec::new()));
        let counters = workers.into_iter().map(|(_, counter)| counter);
        counting.totals(counters, &mut sorters, |(sorter, key), total| {
            let count = total.counts.count;
            if count < least {
                return Ok(());
            }
            // The shorter first, so that a run is never kept without its halves.
            key.clear();
            key.extend((!count).to_be_bytes());
            key.push(total.term.len() as u8);
            key.extend_from_slice(total.term);
            sorter.offer(key, |record| put_number(record, count))
        })?;
        let mut frequent = Tally::default();
        let sorted = Sorted::merge(sorters.into_iter().map(|(sorter, _)| sorter).collect())?;
        (sorted.map(|key, mut record| {
            frequent.add(&key[9..], key.len() - 9, Counts::times(record.number()))
        }))
        .try_for_each(|added| added)?;
        Ok((frequent, pieces))
    }

    fn with_free_neighbours(&self, candidates: Vec<Candidate>) -> Result<Vec<Candidate>> {
        let by_key: HashMap<&[u8], &Candidate> = candidates
            .iter()
            .map(|own| (own.key.as_bytes(), own))
            .collect();
        let (study, counting) = (self.study, Counting::new(self.study));
        let mut workers = study.workers(|| (self.reader.clone(), counting.counter()));
        let read = |reader: &mut RunReader<'_>, counter: &mut Counter<'_>, text: &str| {
            reader.read(text, |run| {
                if run.pieces > 1 && by_key.contains_key(run.key.as_bytes()) {
                    for (side, neighbour) in [0, ON_THE_RIGHT].into_iter().zip(run.neighbours()) {
                        neighbour.map_or(Ok(()), |own| {
                            counter.add_to_group(run.key, side | u32::from(own), 1)
                        })?;
                    }
                    // So that it has a total, even with no neighbour.
                    counter.add(run.key, run.key)?;
                }
                Ok(())
            })
        };
        study.scan(
            "counting neighbours",
            (self.selection, None),
            &mut workers,
            |(reader, counter), document| {
                read(reader, counter, document.title)?;
                read(reader, counter, document.text)?;
                counter.end_document(0, &[])
            },
        )?;

        let mut free = study.workers(Vec::new);
        let counters = workers.into_iter().map(|(_, counter)| counter);
        counting.totals(counters, &mut free, |free, total| {
            let freedom = freedom(total);
            let candidate = by_key.get(total.term);
            let candidate =
                candidate.filter(|_| freedom >= self.options.min_freedom.unwrap_or(LEAST_FREEDOM));
            free.extend(candidate.map(|&own| Candidate {
                freedom,
                ..own.clone()
            }));
            Ok(())
        })?;
        Ok(free.concat())
    }

    fn table(&self, candidates: &[Candidate], order: Order) -> Result<Table> {
        // A string that is cut in two ways is judged by the commoner.
        let mut by_term: HashMap<Vec<u8>, &Candidate> = HashMap::default();
        for candidate in candidates {
            let best = by_term
                .entry(candidate.key.replace(SEAM, "").into())
                .or_insert(candidate);
            *best = std::cmp::max_by_key(*best, candidate, |own| (own.runs, &own.key));
        }
        let finder = AhoCorasick::new(by_term.keys()).map_err(|_| {
            StatsError::BadOption("too many strings pass; raise the least count".into())
        })?;
        let (study, counting) = (self.study, Counting::new(self.study));
        let folds = study.analyzer.guarantees().folds;
        let mut workers = study.workers(|| (String::new(), counting.counter()));
        study.scan(
            "counting words",
            (self.selection, None),
            &mut workers,
            |(folded, counter), document| {
                for text in [document.title, document.text] {
                    folds.fold(text, folded);
                    let (mut found, mut ends) = (Vec::new(), HashMap::default());
                    for own in finder.find_overlapping_iter(&**folded) {
                        let end = ends.entry(own.pattern()).or_insert(0);
                        if own.start() >= *end {
                            *end = own.end();
                            found.push(own.range());
                        }
                    }
                    for (place, found) in folds.source_ranges(text, &found).into_iter().zip(found) {
                        let term = &folded[found];
                        counter.add(term, &spelling(&text[place], term))?;
                    }
                }
                counter.end_document(0, &[])
            },
        )?;

        let mut rankings = order.rankings(study);
        let counters = workers.into_iter().map(|(_, counter)| counter);
        counting.totals(counters, &mut rankings, |ranking, total| {
            let Some(candidate) = by_term.get(total.term) else {
                return Ok(());
            };
            let Counts {
                count, documents, ..
            } = total.counts;
            let figures = [
                count as f64,
                documents as f64,
                candidate.cohesion,
                candidate.freedom,
                candidate.cohesion.powi(3) * (candidate.runs as f64).log2(),
            ];
            ranking.offer(total, &figures, false)
        })?;
        let summary = Summary {
            documents: self.selection.documents(),
            ..Summary::default()
        };
        order.table(rankings, summary)
    }
}

/// What is asked of a run depends on its shape. Joining loose characters loses nothing, but joining
/// a known word to another hides it from a search. That takes much evidence, and is not done to the
/// phrases that a corpus is full of unless their halves hardly occur apart.
fn least_cohesion(key: &str, runs: u64, all_pieces: u64) -> f64 {
    let pieces = key.split(SEAM).count();
    let characters = key.chars().count() + 1 - pieces;
    let is_attested_but_rare =
        runs >= LEAST_COMPOUND_COUNT && per_million(runs, all_pieces) <= MOST_COMPOUNDS_PER_MILLION;
    match characters {
        2 => 0.15,
        _ if characters == pieces => 0.6,
        3 if is_attested_but_rare => 0.2,
        3 => 0.8,
        _ if is_attested_but_rare => 0.6,
        _ => 0.95,
    }
}

/// The entropy of the neighbours on the side where it is lower. Each edge of a clause counts as a
/// neighbour unlike any other.
fn freedom(total: &Total<'_>) -> f64 {
    let (left, right) = total
        .groups
        .split_at(total.groups.partition_point(|own| own.0 < ON_THE_RIGHT));
    let [left, right] = [left, right].map(|side| {
        let counts = side.iter().map(|(_, counts)| counts.count);
        entropy(counts.clone(), total.counts.count - counts.sum::<u64>())
    });
    left.min(right)
}
