//! The report's tables and notes, shared by the terminal and the page.

use super::table::Table;
use super::{grouped, score, size};
use crate::compare::{Agreement, AnalyzerReport, FindabilityScores, QueryKind, Report};
use crate::significance::Difference;

pub(super) struct Section {
    pub heading: String,
    pub note: String,
    pub table: Table,
}

pub(super) fn corpus_line(report: &Report) -> String {
    let sample = &report.sample;
    let documents = |count: usize, bytes: usize| {
        format!(
            "{} document{} ({})",
            grouped(count),
            if count == 1 { "" } else { "s" },
            size(bytes as f64)
        )
    };
    let compared = documents(sample.documents, sample.bytes);
    let mut line = if sample.sampled {
        let corpus = documents(sample.corpus_documents, sample.corpus_bytes);
        format!(
            "A random sample of {compared} from {corpus}, seed {}.",
            sample.seed
        )
    } else {
        format!("The whole corpus: {compared}.")
    };
    if sample.skipped > 0 {
        line += &format!(" Files or records skipped: {}.", grouped(sample.skipped));
    }
    line
}

/// A row for each analyzer, or `None` if they lack the figures.
fn by_analyzer(
    report: &Report,
    header: &[&str],
    cells: impl Fn(&AnalyzerReport) -> Option<Vec<String>>,
) -> Option<Table> {
    let rows = report
        .analyzers
        .iter()
        .map(|analyzer| Some([vec![analyzer.name.clone()], cells(analyzer)?].concat()));
    Some(Table::new(
        1,
        &[&["analyzer"], header].concat(),
        rows.collect::<Option<Vec<_>>>()?,
    ))
}

/// As [`by_analyzer`], with a last column for the test of the figure before it.
fn with_test(
    report: &Report,
    header: &[&str],
    test: fn(&AnalyzerReport) -> &Option<Difference>,
    figures: impl Fn(&AnalyzerReport) -> Option<[Option<f64>; 3]>,
) -> Option<Table> {
    let baseline = report
        .analyzers
        .iter()
        .find_map(|analyzer| test(analyzer).as_ref());
    let versus = baseline.map(|test| format!("vs {}", test.against));
    let header: Vec<&str> = header.iter().copied().chain(versus.as_deref()).collect();
    by_analyzer(report, &header, |analyzer| {
        let tested = baseline.map(|_| match test(analyzer) {
            Some(Difference {
                difference,
                p_value,
                ..
            }) if *p_value < 0.001 => format!("{difference:+.3} (p < 0.001)"),
            Some(Difference {
                difference,
                p_value,
                ..
            }) => format!("{difference:+.3} (p = {p_value:.3})"),
            None => "-".to_owned(),
        });
        Some(
            figures(analyzer)?
                .into_iter()
                .map(score)
                .chain(tested)
                .collect(),
        )
    })
}

pub(super) fn cost(report: &Report) -> Option<Section> {
    let table = by_analyzer(
        report,
        &["tokens", "vocabulary", "MB/s", "index", "build"],
        |AnalyzerReport { cost, .. }| {
            let speed = format!(
                "{:.*}",
                if cost.mb_per_second < 10.0 { 2 } else { 0 },
                cost.mb_per_second
            );
            Some(vec![
                grouped(cost.tokens),
                grouped(cost.vocabulary),
                speed,
                size(cost.index_bytes as f64),
                format!("{:.2} s", cost.build_seconds),
            ])
        },
    )?;
    let note = "Tokenizing is timed on one thread. The index is a real one, built on all cores, without stored text.";
    Some(Section {
        heading: "Cost".into(),
        note: note.into(),
        table,
    })
}

pub(super) fn findability(report: &Report) -> Option<Section> {
    let table = with_test(
        report,
        &["recall", "precision", "F1"],
        |analyzer| &analyzer.significance.findability,
        |analyzer| {
            let FindabilityScores {
                recall,
                precision,
                f1,
                ..
            } = analyzer.findability.as_ref()?.overall;
            Some([Some(recall), precision, Some(f1)])
        },
    )?;
    let mut note = report.queries.method.clone();
    if report.queries.absent > 0 {
        note += &format!(
            " Queries left out because they do not occur: {}.",
            grouped(report.queries.absent)
        );
    }
    Some(Section {
        heading: format!("Findability, {} queries", grouped(report.queries.scored)),
        note,
        table,
    })
}

pub(super) fn findability_by_kind(report: &Report) -> Option<Section> {
    let kinds = &report.analyzers.first()?.findability.as_ref()?.by_kind;
    let header: Vec<&str> = kinds.iter().map(|kind| kind.kind.label()).collect();
    let table = by_analyzer(report, &header, |analyzer| {
        let kinds = analyzer.findability.as_ref()?.by_kind.iter();
        Some(
            kinds
                .map(|kind| {
                    format!(
                        "{} / {:>5}",
                        score(kind.scores.recall),
                        score(kind.scores.precision)
                    )
                })
                .collect(),
        )
    })?;
    let counts: Vec<String> = kinds
        .iter()
        .map(|kind| format!("{} {}", kind.scores.queries, kind.kind.label()))
        .collect();
    let mixed = kinds
        .iter()
        .any(|kind| kind.kind == QueryKind::Mixed)
        .then_some(" (with Latin letters or digits)");
    let note = format!(
        "Queries: {}{}.",
        counts.join(", "),
        mixed.unwrap_or_default()
    );
    Some(Section {
        heading: "Recall / precision by kind of query".into(),
        note,
        table,
    })
}

pub(super) fn segmentation(report: &Report) -> Option<Section> {
    let first = report.analyzers.first()?.segmentation.as_ref()?;
    let table = with_test(
        report,
        &["gold words emitted", "precision", "F1"],
        |analyzer| &analyzer.significance.segmentation,
        |analyzer| {
            analyzer
                .segmentation
                .as_ref()
                .map(|scores| [Some(scores.coverage), scores.precision, scores.f1])
        },
    )?;
    let note = "For a segmenter, the share of gold words emitted is its recall. An analyzer whose tokens overlap has no precision or F1.";
    Some(Section {
        heading: format!("Segmentation, {} gold words", grouped(first.gold_words)),
        note: note.into(),
        table,
    })
}

pub(super) fn retrieval(report: &Report) -> Option<Section> {
    let first = report.analyzers.first()?.retrieval.as_ref()?;
    let table = with_test(
        report,
        &["MRR@10", "recall@100", "nDCG@10"],
        |analyzer| &analyzer.significance.retrieval,
        |analyzer| {
            analyzer
                .retrieval
                .as_ref()
                .map(|scores| [scores.mrr_at_10, scores.recall_at_100, scores.ndcg_at_10].map(Some))
        },
    )?;
    let note = "BM25 over the whole test collection, scored as trec_eval does. p is from a paired randomization test.";
    Some(Section {
        heading: format!("Ranking, {} judged queries", grouped(first.queries)),
        note: note.into(),
        table,
    })
}

pub(super) fn agreement(agreement: &Agreement, most_rows: usize) -> Section {
    let [first, second] = &agreement.analyzers;
    let rows = agreement
        .differences
        .iter()
        .take(most_rows)
        .map(|difference| {
            let ([first, second], excerpt) = (difference.cuts.clone(), &difference.excerpt);
            vec![
                first,
                second,
                format!("{}【{}】{}", excerpt.before, excerpt.text, excerpt.after),
                grouped(difference.count),
            ]
        });
    let mut note = format!(
        "They agree on {:.1}% of the word boundaries that are not beside a space or punctuation, in up to 2 MB of the text.",
        100.0 * agreement.boundary_agreement
    );
    if agreement.analyzers.iter().any(|name| name == "whitespace") {
        note += " whitespace cuts only at spaces: to learn more, compare two segmenters or two dictionaries.";
    }
    Section {
        heading: format!("Where {first} and {second} disagree"),
        note,
        table: Table::new(3, &[first, second, "in context", "times"], rows),
    }
}

pub(super) fn suggestions(report: &Report, most_rows: usize) -> Option<Section> {
    let words = &report.suggested_words;
    let rows = words
        .iter()
        .take(most_rows)
        .map(|word| vec![word.word.clone(), word.cut.clone(), grouped(word.count)]);
    (!words.is_empty()).then(|| Section {
        heading: "Frequent strings that jieba cuts apart".into(),
        note: format!("--suggest-dict FILE writes these as a user dictionary ({} in all). Read it before use: some are phrases.", words.len()),
        table: Table::new(2, &["string", "cut as", "times"], rows),
    })
}
