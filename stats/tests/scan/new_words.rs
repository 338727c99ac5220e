//! New words.

use zici_stats::Statistic::NewWords;

use crate::corpus::{Corpus, SEEDS, folded};

#[test]
fn new_words_are_counted_as_their_concordance_is() {
    for corpus in SEEDS.map(Corpus::random) {
        let (rows, _) = corpus.run(NewWords, &[("min_cohesion", "0.6")]);
        assert!(
            rows.iter().any(|row| row.text("term") == "一带一路"),
            "{rows:?}"
        );
        for row in corpus.run(NewWords, &[("min_cohesion", "0")]).0 {
            let term = folded(row.text("term"));
            let counts = corpus.selected().map(|(_, own)| {
                [&own.title, &own.text].map(|text| folded(text).matches(&term).count())
            });
            let counts: Vec<usize> = counts
                .map(|[title, text]| title + text)
                .filter(|&count| count > 0)
                .collect();
            assert_eq!(
                [row.number("count"), row.number("documents")],
                [counts.iter().sum::<usize>() as f64, counts.len() as f64]
            );
            assert_eq!(zici_analyzers::word_frequency(&term), None, "{term}");
        }
    }
}
