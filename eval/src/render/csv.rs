//! Results as CSV. Text that a spreadsheet would run as a formula stays text.

use zici_base::{Cell, CsvWriter};

use super::visible;
use crate::compare::{Alignment, AnalyzerReport, QueryKind, Report};
use crate::language::Language;
use crate::retrieval::Measure;

impl Report {
    /// One row of figures for each analyzer. The columns are always the same; a figure that was
    /// not measured is empty.
    pub fn to_csv(&self) -> String {
        let names = self
            .analyzers
            .first()
            .map(figures)
            .into_iter()
            .flatten()
            .map(|(name, _)| name);
        let rows = self.analyzers.iter().map(|analyzer| {
            let values = figures(analyzer)
                .into_iter()
                .map(|(_, value)| Cell::from(value));
            [visible(&analyzer.name).into()]
                .into_iter()
                .chain(values)
                .collect()
        });
        write(
            ["analyzer".to_owned()].into_iter().chain(names).collect(),
            rows,
        )
    }
}

impl Alignment {
    /// One row for each token.
    pub fn to_csv(&self) -> String {
        let rows = self.analyzers.iter().flat_map(|analyzer| {
            analyzer.tokens.iter().map(|token| {
                vec![
                    visible(&analyzer.name).into(),
                    visible(&token.text).into(),
                    (token.start as f64).into(),
                    (token.end as f64).into(),
                    f64::from(token.position).into(),
                ]
            })
        });
        write(
            ["analyzer", "term", "start", "end", "position"]
                .map(str::to_owned)
                .into(),
            rows,
        )
    }
}

fn figures(analyzer: &AnalyzerReport) -> Vec<(String, Option<f64>)> {
    let AnalyzerReport {
        cost,
        findability,
        segmentation,
        retrieval,
        significance,
        ..
    } = analyzer;
    let (found, words, ranking) = (
        findability.as_ref(),
        segmentation.as_ref(),
        retrieval.as_ref(),
    );
    let p_value = |test: &Option<crate::Difference>| test.as_ref().map(|test| test.p_value);
    let mut figures: Vec<_> = [
        ("tokens", Some(cost.tokens as f64)),
        ("vocabulary", Some(cost.vocabulary as f64)),
        ("mb_per_second", Some(cost.mb_per_second)),
        ("index_bytes", Some(cost.index_bytes as f64)),
        ("build_seconds", Some(cost.build_seconds)),
        ("findability_recall", found.map(|f| f.overall.recall)),
        (
            "findability_precision",
            found.and_then(|f| f.overall.precision),
        ),
        ("findability_f1", found.map(|f| f.overall.f1)),
        ("findability_p_value", p_value(&significance.findability)),
        ("segmentation_coverage", words.map(|w| w.coverage)),
        ("segmentation_precision", words.and_then(|w| w.precision)),
        ("segmentation_f1", words.and_then(|w| w.f1)),
        ("segmentation_p_value", p_value(&significance.segmentation)),
        ("ndcg@10", ranking.map(|r| r.mean(Measure::NDCG))),
        ("mrr@10", ranking.map(|r| r.mean(Measure::MRR))),
        ("recall@100", ranking.map(|r| r.mean(Measure::RECALL))),
        ("retrieval_p_value", p_value(&significance.retrieval)),
    ]
    .map(|(name, value)| (name.to_owned(), value))
    .into();
    for kind in QueryKind::ALL {
        let (name, scores) = (
            kind.label(Language::English).replace('-', "_"),
            found.and_then(|found| found.of_kind(kind)),
        );
        figures.push((format!("{name}_recall"), scores.map(|scores| scores.recall)));
        figures.push((
            format!("{name}_precision"),
            scores.and_then(|scores| scores.precision),
        ));
    }
    figures.push(("judged@10".into(), ranking.map(|r| r.mean(Measure::JUDGED))));
    figures.push((
        "no_hit_share".into(),
        analyzer.no_hit.as_ref().map(|it| it.share),
    ));
    figures
}

fn write<'a>(header: Vec<String>, mut rows: impl Iterator<Item = Vec<Cell<'a>>>) -> String {
    let mut writer = CsvWriter::new(Vec::new());
    let written = (writer.row(header))
        .and_then(|()| rows.try_for_each(|row| writer.row(row)))
        .and_then(|()| writer.finish());
    String::from_utf8_lossy(&written.expect("memory takes every write")).into_owned()
}
