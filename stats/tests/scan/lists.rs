//! Frequencies, collocates and keywords.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use zici_stats::Statistic::{Collocates, Frequencies, Keywords};
use zici_stats::{Datum, Row};

use crate::corpus::{Corpus, Record, SEEDS, assert_close, clauses, folded, sentences};

/// Each n-gram of a record, folded and as written.
fn ngrams(record: &Record, n: usize) -> Vec<(String, String)> {
    let mut ngrams = Vec::new();
    for clause in [&record.title, &record.text]
        .into_iter()
        .flat_map(|text| clauses(text))
    {
        ngrams.extend(clause.windows(n).map(|words| {
            let (terms, written): (Vec<&str>, Vec<&str>) = words
                .iter()
                .map(|word| (&*word.term, &*word.written))
                .unzip();
            (terms.join(" "), written.join(" "))
        }));
    }
    ngrams
}

fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    items
        .into_iter()
        .for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

fn term_of(row: &Row) -> String {
    Vec::from_iter(row.text("term").split(' ').map(folded)).join(" ")
}

fn counts(rows: &[Row], column: &str) -> BTreeMap<String, usize> {
    let counted = rows.iter().filter(|row| row.number(column) > 0.0);
    counted
        .map(|row| (term_of(row), row.number(column) as usize))
        .collect()
}

#[test]
fn words_and_ngrams_have_their_counts_range_dispersion_and_commonest_spelling() {
    for (corpus, n) in SEEDS.map(Corpus::random).zip([1, 1, 2, 2, 3, 3]) {
        let documents: Vec<_> = corpus
            .selected()
            .map(|(_, record)| ngrams(record, n))
            .collect();
        let tokens: usize = documents.iter().map(Vec::len).sum();
        // For each term, its count in each document that has it with that one's size, and its spellings.
        let mut terms: BTreeMap<&str, (Vec<[f64; 2]>, Vec<&str>)> = BTreeMap::new();
        for document in &documents {
            for (term, count) in tally(document.iter().map(|ngram| &*ngram.0)) {
                terms
                    .entry(term)
                    .or_default()
                    .0
                    .push([count as f64, document.len() as f64]);
            }
            (document.iter())
                .for_each(|(term, written)| terms.entry(term).or_default().1.push(written));
        }
        let ngram = n.to_string();
        let (rows, summary) = corpus.run(Frequencies, &[("ngram", &ngram)]);
        assert_eq!(
            (rows.len(), summary.total),
            (terms.len(), terms.len() as u64)
        );
        assert_eq!(
            (summary.tokens, summary.documents),
            (Some(tokens as u64), documents.len() as u64)
        );
        for row in &rows {
            let term = term_of(row);
            let (parts, spellings) = &terms[&*term];
            let count = spellings.len() as f64;
            assert_eq!(
                [row.number("count"), row.number("documents")],
                [count, parts.len() as f64]
            );
            assert_close(row.number("per_million"), count / tokens as f64 * 1e6);
            let roots: f64 = parts
                .iter()
                .map(|[count, size]| (count * size / tokens as f64).sqrt())
                .sum();
            assert_close(row.number("dispersion"), roots * roots / count);
            let commonest = (tally(spellings).into_iter())
                .min_by_key(|&(&own, count)| (Reverse(count), own != term, own));
            assert_eq!(row.text("term"), *commonest.unwrap().0);
        }
        assert!(
            rows.is_sorted_by_key(|row| (Reverse(row.number("count") as u64), row.text("term")))
        );
        assert_eq!(
            corpus.run(Frequencies, &[("ngram", &ngram), ("k", "9")]),
            (rows[..9].to_vec(), summary)
        );
    }
}

#[test]
fn characters_and_filtered_words_are_counted_as_a_scan_counts_them() {
    for corpus in SEEDS.map(Corpus::random) {
        let texts = corpus
            .selected()
            .flat_map(|(_, record)| [&record.title, &record.text]);
        let texts: Vec<String> = texts.map(|text| folded(text)).collect();
        let characters = texts
            .iter()
            .flat_map(|text| text.chars())
            .filter(|&own| zici_analyzers::is_cjk(own));
        let (rows, _) = corpus.run(Frequencies, &[("characters", "1")]);
        assert_eq!(counts(&rows, "count"), tally(characters.map(String::from)));

        let pairs = tally(
            corpus
                .selected()
                .flat_map(|(_, record)| ngrams(record, 2))
                .map(|ngram| ngram.0),
        );
        let (rows, summary) = corpus.run(
            Frequencies,
            &[
                ("ngram", "2"),
                ("min_length", "2"),
                ("max_length", "2"),
                ("min_count", "3"),
            ],
        );
        assert_eq!(summary.tokens, Some(pairs.values().sum::<usize>() as u64));
        let kept = pairs.into_iter().filter(|(pair, count)| {
            *count >= 3 && pair.split(' ').all(|word| word.chars().count() == 2)
        });
        assert_eq!(counts(&rows, "count"), kept.collect());
    }
}

#[test]
fn a_table_by_a_field_counts_each_value_apart() {
    type Values = fn(&Record) -> Vec<String>;
    let fields: [(&str, Values); 2] = [
        ("date", |record| {
            record.year.iter().map(u32::to_string).collect()
        }),
        ("tags", |record| {
            record.tags.iter().map(|&tag| tag.into()).collect()
        }),
    ];
    for corpus in SEEDS.map(Corpus::random) {
        for (field, values_of) in fields {
            let (mut cells, mut tokens) =
                (BTreeMap::<_, [f64; 2]>::new(), BTreeMap::<_, f64>::new());
            for (_, record) in corpus.selected() {
                let (words, values) = (ngrams(record, 1), values_of(record));
                for value in values
                    .iter()
                    .cloned()
                    .map(Some)
                    .chain(values.is_empty().then_some(None))
                {
                    *tokens.entry(value.clone()).or_default() += words.len() as f64;
                    for (term, count) in tally(words.iter().map(|word| word.0.clone())) {
                        let cell = cells.entry((term, value.clone())).or_default();
                        *cell = [cell[0] + count as f64, cell[1] + 1.0];
                    }
                }
            }
            let named = [
                ("by", field),
                ("term", "頭髮"),
                ("term", "没有"),
                ("term", "头发"),
            ];
            for (settings, len) in [(&named[..1], cells.len()), (&named[..], 2 * tokens.len())] {
                let (rows, _) = corpus.run(Frequencies, settings);
                let mut seen = BTreeSet::new();
                for row in &rows {
                    let Some(Datum::Value(value)) = row.get("value") else {
                        panic!("{row:?}")
                    };
                    let key = (term_of(row), value.as_ref().map(ToString::to_string));
                    let cell = cells.get(&key).copied().unwrap_or_default();
                    assert_eq!([row.number("count"), row.number("documents")], cell);
                    assert_close(row.number("per_million"), cell[0] / tokens[&key.1] * 1e6);
                    seen.insert(key);
                }
                assert_eq!([rows.len(), seen.len()], [len; 2]);
            }
        }
    }
}

#[test]
fn collocates_are_the_words_in_each_window_of_a_sentence() {
    for (corpus, (left, right)) in
        SEEDS
            .map(Corpus::random)
            .zip([(5, 5), (1, 1), (0, 2), (3, 0), (100, 100), (2, 7)])
    {
        let texts = corpus
            .selected()
            .flat_map(|(_, record)| [&record.title, &record.text]);
        let sentences: Vec<_> = texts.flat_map(|text| sentences(text)).collect();
        let all = tally(sentences.iter().flatten().map(|word| word.term.clone()));
        let mut near = Vec::new();
        for sentence in &sentences {
            for at in (0..sentence.len()).filter(|&at| sentence[at].term == "发展") {
                let window = at.saturating_sub(left)..sentence.len().min(at + right + 1);
                near.extend(
                    window
                        .filter(|&other| other != at)
                        .map(|other| sentence[other].term.clone()),
                );
            }
        }
        let (rows, summary) = corpus.run(
            Collocates,
            &[
                ("q", "發展"),
                ("left", &left.to_string()),
                ("right", &right.to_string()),
            ],
        );
        assert_eq!(counts(&rows, "count"), tally(near));
        assert_eq!(summary.occurrences, Some(all["发展"] as u64));
        assert_eq!(summary.tokens, Some(all.values().sum::<usize>() as u64));
        assert!(
            rows.iter()
                .all(|row| row.number("frequency") == all[&term_of(row)] as f64)
        );
        assert!(rows.iter().all(|row| {
            ["mi", "t", "log_likelihood"]
                .iter()
                .all(|own| row.number(own).is_finite())
        }));
        assert!(rows.is_sorted_by(|a, b| a.number("log_dice") >= b.number("log_dice")));
    }
}

#[test]
fn keywords_count_both_sides_and_put_the_typical_first() {
    for corpus in SEEDS.map(Corpus::random) {
        let words = |passes: &dyn Fn(&Record) -> bool| {
            let records = corpus.records.values().filter(|record| passes(record));
            tally(
                records
                    .flat_map(|record| ngrams(record, 1))
                    .map(|word| word.0),
            )
        };
        let is_studied = |record: &Record| corpus.selects(record) && record.tags.contains(&"甲");
        let (rows, _) = corpus.run(Keywords, &[("filter", "tags=甲")]);
        assert_eq!(counts(&rows, "count"), words(&is_studied));
        assert_eq!(
            counts(&rows, "reference_count"),
            words(&|record| !is_studied(record))
        );
        let signed = |row: &Row| {
            row.number("log_likelihood")
                .copysign(row.number("per_million") - row.number("reference_per_million"))
        };
        assert!(rows.is_sorted_by(|a, b| signed(a) >= signed(b)));

        let (rows, _) = corpus.run(
            Keywords,
            &[("filter", "tags=甲"), ("against_filter", "date=2022")],
        );
        assert_eq!(counts(&rows, "count"), words(&is_studied));
        assert_eq!(
            counts(&rows, "reference_count"),
            words(&|record| record.year == Some(2022))
        );
    }
}
