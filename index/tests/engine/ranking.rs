//! Pruned top-k equals exhaustive scoring, however the index is laid out.

use crate::support::*;
use fastrand::Rng;
use std::collections::HashMap;
use zici_analyzers::{Analyzer, Purpose, is_cjk};
use zici_index::{Mode, Scoring, WriteOptions};

struct Field {
    counts: HashMap<String, f64>,
    length: f64,
}

fn field(analyzer: &dyn Analyzer, text: &str) -> Field {
    let tokens = analyzer.tokens(text);
    let mut counts = HashMap::new();
    tokens
        .iter()
        .for_each(|token| *counts.entry(token.text.clone()).or_default() += 1.0);
    Field {
        counts,
        length: tokens.chunk_by(|a, b| a.position == b.position).count() as f64,
    }
}

/// Each document's score, by the formulas in `docs/search.md`, and the query's whole weight.
fn score_all(
    fields: &[[Field; 2]],
    terms: &[String],
    is_hybrid: bool,
    scoring: Scoring,
) -> (Vec<f64>, f64) {
    let all = fields.len() as f64;
    let total = |which: usize| fields.iter().map(|doc| doc[which].length).sum::<f64>();
    let mean = [
        total(0)
            / fields
                .iter()
                .filter(|doc| doc[0].length > 0.0)
                .count()
                .max(1) as f64,
        total(1) / all,
    ];
    let (mut scores, mut whole) = (vec![0.0; fields.len()], 0.0);
    for term in terms {
        let counts = |doc: &[Field; 2]| {
            [0, 1].map(|which| doc[which].counts.get(term).copied().unwrap_or(0.0))
        };
        let having = fields.iter().filter(|doc| counts(doc) != [0.0; 2]).count() as f64;
        let kind = match term.chars().count() {
            _ if !is_hybrid => 1.0,
            _ if !term.chars().all(is_cjk) => 1.5,
            characters => {
                (if term.contains(['什', '么']) {
                    0.25
                } else {
                    1.0
                }) / characters as f64
            }
        };
        let weight = kind * (1.0 + (all - having + 0.5) / (having + 0.5)).ln() * 1.9;
        whole += weight;
        for (score, doc) in scores
            .iter_mut()
            .zip(fields)
            .filter(|(_, doc)| counts(doc) != [0.0; 2])
        {
            let counts = counts(doc);
            let normed = |which: usize| {
                counts[which] / (0.2 + 0.8 * doc[which].length / mean[which].max(1e-9))
            };
            let x = 1.5 * normed(0) + normed(1);
            *score += match scoring {
                Scoring::Bm25 => weight * x / (x + 0.9),
                _ => {
                    (1.0 + ((all + 1.0) / (having + 1.0)).ln()).powi(2)
                        * ((counts[0] + counts[1]) / (doc[0].length + doc[1].length)).sqrt()
                }
            };
        }
    }
    (scores, whole)
}

#[test]
fn scores_follow_the_formula_and_pruning_loses_nothing() {
    for (seed, name, scoring) in [
        (1, "hybrid", Scoring::Bm25),
        (2, "cjk", Scoring::Bm25),
        (3, "hybrid", Scoring::TfIdf),
    ] {
        let random = &mut Rng::with_seed(seed);
        let docs = latest(&docs(random, 2500));
        let (index, _dir) = build(name, &docs, &WriteOptions::default());
        let analyzer = &**index.analyzer();
        let fields: Vec<_> = docs
            .iter()
            .map(|doc| [field(analyzer, &doc.title), field(analyzer, &doc.text)])
            .collect();
        for _ in 0..25 {
            let query = substring(random, &docs, 14);
            let mut terms: Vec<String> = Vec::new();
            for word in query.split_whitespace() {
                analyzer.analyze_for(Purpose::Query, word, &mut |token| {
                    terms.push(token.term.into())
                });
            }
            let (scores, whole) = score_all(&fields, &terms, name == "hybrid", scoring);
            let expected: HashMap<&str, f64> = docs
                .iter()
                .map(|doc| &*doc.id)
                .zip(scores)
                .filter(|hit| hit.1 > 0.0)
                .collect();
            let mut options = asking(Mode::Words, 0);
            options.scoring = scoring;
            let every = hits(&index, &query, &options);
            assert_eq!(every.len(), expected.len(), "{query:?}");
            for (id, score) in &every {
                // A known item gains the whole weight once or twice.
                let gains = if scoring == Scoring::Bm25 { 0..3 } else { 0..1 };
                let is_right = |gain| {
                    (f64::from(*score) / (expected[&**id] + f64::from(gain) * whole) - 1.0).abs()
                        < 1e-5
                };
                assert!(gains.into_iter().any(is_right), "{query:?} {id}");
            }
            assert!(every.is_sorted_by(|a, b| a.1 > b.1 || a.1 == b.1 && a.0 < b.0));
            for limit in [1, 10, 100] {
                options.limit = limit;
                assert_eq!(
                    hits(&index, &query, &options),
                    every[..limit.min(every.len())],
                    "{query:?}"
                );
            }
        }
    }
}

#[test]
fn a_segment_of_several_windows_ranks_as_small_ones_do() {
    let random = &mut Rng::with_seed(4);
    let docs: Vec<Doc> = (0..70_000)
        .map(|id| Doc::new(&format!("d{id}"), &text(random, 3)))
        .collect();
    let (whole, _dir) = build("hybrid", &docs, &WriteOptions::default());
    let (split, _dir) = build("hybrid", &docs, &layout(3, 2, 1 << 30));
    for _ in 0..10 {
        let query = text(random, 5);
        let mut every = hits(&split, &query, &asking(Mode::Words, 0));
        assert_eq!(hits(&whole, &query, &asking(Mode::Words, 0)), every);
        every.truncate(10);
        assert_eq!(hits(&whole, &query, &asking(Mode::Words, 10)), every);
    }
}

#[test]
fn results_do_not_depend_on_shards_threads_or_memory() {
    for (seed, analyzer) in [(5, "hybrid"), (6, "jieba-search")] {
        let random = &mut Rng::with_seed(seed);
        let docs = docs(random, 600);
        let queries: Vec<String> = (0..20).map(|_| substring(random, &docs, 6)).collect();
        let answers = |index: &zici_index::Index| {
            let modes = [Mode::Syntax, Mode::Exact, Mode::Phrase];
            let all = queries
                .iter()
                .flat_map(|query| modes.map(|mode| hits(index, query, &asking(mode, 7))));
            (all.collect::<Vec<_>>(), contents(index).unwrap())
        };
        let expected = answers(&build(analyzer, &latest(&docs), &layout(1, 1, 1 << 30)).0);
        for (shards, threads, memory) in [
            (1, 2, 1 << 30),
            (7, 1, 1 << 30),
            (1, 1, 8 << 10),
            (7, 2, 16 << 10),
        ] {
            let (index, dir) = build(analyzer, &docs, &layout(shards, threads, memory));
            assert_eq!(index.stats().segments > shards as usize, memory < 1 << 30);
            assert_eq!(
                answers(&index),
                expected,
                "{analyzer}, {shards} shards, {threads} threads, {memory} bytes"
            );
            assert!(zici_index::check(&dir).unwrap().ok);
        }
    }
}

#[test]
fn explained_shares_add_up_to_the_score() {
    let random = &mut Rng::with_seed(7);
    let (index, _dir) = build("hybrid", &docs(random, 300), &layout(2, 2, 1 << 30));
    let mut options = asking(Mode::Syntax, 10);
    options.explain = true;
    let hits = index.search("北京大学的 Rust", &options).unwrap().hits;
    assert_eq!(hits.len(), 10);
    for hit in hits {
        assert_eq!(
            hit.explanation
                .unwrap()
                .iter()
                .map(|term| term.score)
                .sum::<f32>(),
            hit.score
        );
    }
}
