//! The concordance.

use std::collections::BTreeSet;
use std::ops::Range;

use zici_stats::Row;
use zici_stats::Statistic::Concordance;

use crate::corpus::{Corpus, SEEDS, folded, sentences};

type Place = (String, String, Range<usize>);

fn place(row: &Row) -> Place {
    let range = row.number("start") as usize..row.number("end") as usize;
    (row.text("id").into(), row.text("field").into(), range)
}

fn check(corpus: &Corpus, settings: &[(&str, &str)], find: impl Fn(&str) -> Vec<Range<usize>>) {
    let (rows, summary) = corpus.run(Concordance, &[settings, &[("width", "3")]].concat());
    let mut rows = rows.iter();
    let (mut total, mut documents) = (0, BTreeSet::new());
    for (id, record) in corpus.selected() {
        for (field, text) in [("title", &record.title), ("text", &record.text)] {
            for found in find(text) {
                let row = rows.next().expect("a line for each occurrence");
                assert_eq!(
                    place(row),
                    (id.clone(), field.into(), found.clone()),
                    "{settings:?}"
                );
                let before: Vec<char> = text[..found.start].chars().collect();
                assert_eq!(
                    row.text("left"),
                    String::from_iter(&before[before.len().saturating_sub(3)..])
                );
                assert_eq!(
                    row.text("right"),
                    String::from_iter(text[found.end..].chars().take(3))
                );
                assert_eq!(row.text("match"), &text[found]);
                total += 1;
                documents.insert(id);
            }
        }
    }
    assert!(rows.next().is_none() && total > 0, "{settings:?}");
    assert_eq!(
        (summary.total, summary.documents),
        (total, documents.len() as u64)
    );
}

/// From left to right, the shortest stretches of a few characters that fold to the query.
fn folded_places(text: &str, query: &str) -> Vec<Range<usize>> {
    let edges: Vec<usize> = text
        .char_indices()
        .map(|(at, _)| at)
        .chain([text.len()])
        .collect();
    let (mut places, query): (Vec<Range<usize>>, _) = (Vec::new(), folded(query));
    for (at, &start) in edges.iter().enumerate() {
        let is_free = places.last().is_none_or(|last| last.end <= start);
        if is_free && !text[start..].starts_with(char::is_whitespace) {
            let mut ranges = edges[at..].iter().take(9).map(|&end| start..end);
            places.extend(ranges.find(|range| folded(&text[range.clone()]) == query));
        }
    }
    places
}

fn verbatim_places(text: &str, query: &str) -> Vec<Range<usize>> {
    text.match_indices(query)
        .map(|(at, _)| at..at + query.len())
        .collect()
}

#[test]
fn every_occurrence_is_a_line() {
    for corpus in SEEDS.map(Corpus::random) {
        for query in ["頭发", "哈哈", "国的", "𠮷", "Gpu", "，"] {
            check(&corpus, &[("q", query)], |text| folded_places(text, query));
        }
        for query in ["髮", "ＧＰＵ", "的 "] {
            check(&corpus, &[("q", query), ("verbatim", "1")], |text| {
                verbatim_places(text, query)
            });
        }
        check(&corpus, &[("q", "(山|水)?"), ("regex", "1")], |text| {
            text.match_indices(['山', '水'])
                .map(|(at, _)| at..at + 3)
                .collect()
        });
    }
}

#[test]
fn whole_words_are_the_segmenters() {
    for corpus in SEEDS.map(Corpus::random) {
        let words = |text: &str| sentences(text).into_iter().flatten();
        for query in ["哈哈", "頭髮", "GPU"] {
            check(&corpus, &[("q", query), ("word", "1")], |text| {
                words(text)
                    .filter(|word| word.term == folded(query))
                    .map(|word| word.place)
                    .collect()
            });
        }
        check(
            &corpus,
            &[("q", "中国"), ("word", "1"), ("verbatim", "1")],
            |text| {
                let (starts, ends): (Vec<_>, Vec<_>) = words(text)
                    .map(|word| (word.place.start, word.place.end))
                    .unzip();
                let places = verbatim_places(text, "中国").into_iter();
                places
                    .filter(|place| starts.contains(&place.start) && ends.contains(&place.end))
                    .collect()
            },
        );
        check(
            &corpus,
            &[("q", "经济"), ("near", "的"), ("left", "1"), ("right", "3")],
            |text| {
                let mut places = Vec::new();
                for sentence in sentences(text) {
                    for (at, word) in sentence
                        .iter()
                        .enumerate()
                        .filter(|(_, word)| word.term == "经济")
                    {
                        let window = &sentence[at.saturating_sub(1)..sentence.len().min(at + 4)];
                        places.extend(
                            window
                                .iter()
                                .any(|other| other.term == "的")
                                .then(|| word.place.clone()),
                        );
                    }
                }
                places
            },
        );
    }
}

#[test]
fn sorting_limiting_and_sampling_choose_among_the_same_lines() {
    for corpus in SEEDS.map(Corpus::random) {
        let run = |settings: &[(&str, &str)]| {
            corpus.run(Concordance, &[&[("q", "的")], settings].concat())
        };
        let (mut all, summary) = run(&[]);
        let (sample, sampled) = run(&[("sample", "30"), ("seed", "1")]);
        assert_eq!((sample.len(), sampled), (30, summary.clone()));
        assert_eq!(
            Vec::from_iter(all.iter().filter(|row| sample.contains(row)).cloned()),
            sample
        );
        assert_ne!(run(&[("sample", "30"), ("seed", "2")]).0, sample);

        let mut by_left = all.clone();
        by_left.sort_by_key(|row| String::from_iter(row.text("left").chars().rev()));
        assert_eq!(run(&[("sort", "left")]).0, by_left);
        all.sort_by_key(|row| row.text("right").to_owned());
        assert_eq!(
            run(&[("sort", "right"), ("k", "7")]),
            (all[..7].to_vec(), summary)
        );
    }
}
