//! The results of `eval` and `tune` as text for a terminal.

use std::fmt::{self, Display, Formatter};

use super::table::Table;
use super::text::paragraph;
use super::{grouped, p_value, tested, visible};
use crate::retrieval::{Evaluation, Measure, RetrievalScores, Tuning};
use crate::words::shortened;
use crate::{ExtractionScores, Gate, PoolSummary, SegmentationScores};

const SETBACKS_SHOWN: usize = 20;

fn figures(f: &mut Formatter<'_>, figures: &[(&str, Option<f64>)]) -> fmt::Result {
    figures.iter().try_for_each(|(name, value)| {
        value.map_or(Ok(()), |value| writeln!(f, "{name:<12}{value:.4}"))
    })
}

impl Display for SegmentationScores {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let overlap = self.f1.is_none();
        figures(
            f,
            &[
                ("precision", self.precision),
                ("recall", self.recall),
                ("F1", self.f1),
                ("coverage", overlap.then_some(self.coverage)),
                ("OOV rate", self.oov_rate),
                ("OOV recall", self.oov_recall),
                ("IV recall", self.iv_recall),
            ],
        )?;
        let [gold, predicted, sentences] =
            [self.gold_words, self.predicted_words, self.sentences].map(grouped);
        writeln!(
            f,
            "words       {gold} gold, {predicted} predicted\nsentences   {sentences}"
        )?;
        let kinds = self
            .error_kinds
            .0
            .iter()
            .map(|(kind, count)| format!("{} {}", grouped(count), kind.name()));
        writeln!(f, "errors      {}", kinds.collect::<Vec<_>>().join(", "))?;
        if overlap {
            writeln!(
                f,
                "\nThe tokens overlap, so there is no F1. Coverage is the share of gold words emitted."
            )?;
        }
        if self.errors.is_empty() {
            return Ok(());
        }
        let rows = self.errors.iter().map(|error| {
            let [gold, predicted] =
                [&error.gold, &error.predicted].map(|words| shortened(words, 24));
            vec![
                gold,
                predicted,
                error.kind.name().into(),
                grouped(error.count),
                error.line.to_string(),
            ]
        });
        let table = Table::new(
            3,
            &["gold", "predicted", "kind", "times", "first line"],
            rows,
        );
        write!(f, "\nCommonest errors\n{table}")
    }
}

impl Display for ExtractionScores {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        figures(
            f,
            &[
                ("precision", Some(self.precision)),
                ("recall", Some(self.recall)),
                ("F1", Some(self.f1)),
            ],
        )?;
        writeln!(f, "pages       {}", grouped(self.pages))
    }
}

impl Display for Evaluation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.scores[..] {
            [only] => only.fmt(f)?,
            several => side_by_side(f, several)?,
        }
        for scores in &self.scores {
            let Some(queries) = &scores.per_query else {
                continue;
            };
            let labels: Vec<String> = scores
                .means
                .0
                .iter()
                .map(|(measure, _)| measure.label())
                .collect();
            let header: Vec<&str> = ["id", "query"]
                .into_iter()
                .chain(labels.iter().map(|it| &**it))
                .collect();
            let rows = queries.iter().map(|query| {
                let text = shortened(query.query.as_deref().unwrap_or_default(), 16);
                let figures = query
                    .scores
                    .0
                    .iter()
                    .map(|(_, score)| format!("{score:.4}"));
                [query.query_id.clone(), text]
                    .into_iter()
                    .chain(figures)
                    .collect()
            });
            write!(
                f,
                "\n{}\n{}",
                visible(&scores.analyzer),
                Table::new(2, &header, rows)
            )?;
        }
        Ok(())
    }
}

impl Display for RetrievalScores {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = self
            .means
            .0
            .iter()
            .map(|(measure, _)| measure.label().len() + 2)
            .fold(12, usize::max);
        for ((measure, mean), (_, [low, high])) in self.means.0.iter().zip(&self.ci95.0) {
            writeln!(
                f,
                "{:<width$}{mean:.4}  (95%: {low:.4} to {high:.4})",
                measure.label()
            )?;
        }
        let [queries, unanswered] = [self.queries, self.unanswered].map(grouped);
        writeln!(
            f,
            "{:<width$}{queries} ({unanswered} with no result)",
            "queries"
        )
    }
}

fn side_by_side(f: &mut Formatter<'_>, systems: &[RetrievalScores]) -> fmt::Result {
    let Some(first) = systems.first() else {
        return Ok(());
    };
    let labels: Vec<String> = first
        .means
        .0
        .iter()
        .map(|(measure, _)| measure.label())
        .collect();
    let header: Vec<&str> = ["analyzer"]
        .into_iter()
        .chain(labels.iter().map(|it| &**it))
        .chain(["queries", "no result"])
        .collect();
    let rows = systems.iter().map(|system| {
        let means = system.means.0.iter().map(|(_, mean)| format!("{mean:.4}"));
        [system.analyzer.clone()]
            .into_iter()
            .chain(means)
            .chain([system.queries, system.unanswered].map(grouped))
            .collect()
    });
    writeln!(f, "{}", Table::new(1, &header, rows))?;
    let (interval, versus) = (
        format!("{} (95%)", labels[0]),
        format!("vs {}", first.analyzer),
    );
    let rows = systems.iter().map(|system| {
        let ([low, high], test) = (system.ci95.0[0].1, system.significance.as_ref());
        let counts = test.map_or("-".into(), |it| {
            format!("{} / {} / {}", it.wins, it.ties, it.losses)
        });
        vec![
            system.analyzer.clone(),
            format!("{low:.4} to {high:.4}"),
            tested(test),
            counts,
        ]
    });
    writeln!(
        f,
        "{}",
        Table::new(
            1,
            &["analyzer", &interval, &versus, "wins / ties / losses"],
            rows
        )
    )?;
    paragraph(
        f,
        "  ",
        "p is from a paired randomization test, corrected by Holm's method.",
    )
}

impl Evaluation {
    /// What a reader should know before quoting these scores.
    pub fn remarks(&self) -> Vec<String> {
        let differing = self
            .scores
            .iter()
            .filter(|scores| !scores.other_conventions.0.is_empty());
        let mut remarks: Vec<String> = differing
            .map(|scores| {
                let others = scores.other_conventions.0.iter();
                let others: Vec<_> = others
                    .map(|(convention, mean)| format!("{mean:.4} by {}", convention.name()))
                    .collect();
                format!(
                    "{}: {} is {}",
                    scores.analyzer,
                    scores.measure.label(),
                    others.join(", ")
                )
            })
            .collect();
        if !remarks.is_empty() {
            remarks.push("tools differ over queries with no result or no relevant document, and over a hit whose id is the query's; --convention chooses one's way".into());
        }
        let judged = self
            .scores
            .iter()
            .map(|scores| scores.mean(Measure::JUDGED))
            .fold(0.0, f64::max);
        if judged < Measure::WELL_JUDGED {
            remarks.push(format!(
                "no more than {judged:.2} of the top 10 is judged, and the rest counts as not relevant; `zici pool` asks for it"
            ));
        }
        remarks
    }
}

impl Display for PoolSummary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "to grade: {} hits for {} queries",
            grouped(self.rows),
            grouped(self.queries)
        )?;
        let counts = [
            ("hits left out as judged", self.judged),
            ("rows kept from the earlier sheet", self.kept),
            ("queries with no hit", self.no_hit),
        ];
        (counts.iter().filter(|(_, count)| *count > 0))
            .try_for_each(|(name, count)| writeln!(f, "{name}: {}", grouped(count)))
    }
}

impl Display for Tuning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows =
            self.constants
                .0
                .iter()
                .zip(&self.defaults.0)
                .map(|((name, tuned), (_, default))| {
                    vec![(*name).to_owned(), default.to_string(), tuned.to_string()]
                });
        writeln!(
            f,
            "{}",
            Table::new(1, &["constant", "default", "tuned"], rows)
        )?;
        let Self {
            before,
            after,
            ci95: [low, high],
            ..
        } = self;
        let (name, queries, settings, p) = (
            &self.analyzer,
            grouped(self.queries),
            self.tried.len(),
            p_value(self.p),
        );
        paragraph(
            f,
            "",
            &format!(
                "{name}: nDCG@10 goes from {before:.4} to {after:.4} on queries that the search did not see ({:+.4}, 95%: {low:+.4} to {high:+.4}, {p}). {settings} settings were tried on {queries} queries.",
                after - before
            ),
        )?;
        let advice = if self.significant {
            "The gain is beyond noise. To apply it:"
        } else {
            "There is no gain beyond noise, so keep the defaults. To try these all the same:"
        };
        writeln!(f, "\n{advice}\n  {}", self.command)
    }
}

impl Display for Gate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self {
            measure,
            before,
            after,
            max_drop,
            ..
        } = self;
        let outcome = if self.passed { "passed" } else { "FAILED" };
        write!(
            f,
            "gate {outcome}: {measure} went from {before:.4} to {after:.4}, and may fall by {max_drop}"
        )?;
        for it in self.worse.iter().take(SETBACKS_SHOWN) {
            let (name, decimals) = (
                shortened(&visible(&it.name), 40),
                if it.kind == "error" { 0 } else { 4 },
            );
            write!(
                f,
                "\n  worse {} {name}: {:.decimals$} to {:.decimals$}",
                it.kind, it.before, it.after
            )?;
        }
        if let Some(more @ 1..) = self.worse.len().checked_sub(SETBACKS_SHOWN) {
            write!(f, "\n  and {more} more, which --json lists")?;
        }
        self.remarks
            .iter()
            .try_for_each(|remark| write!(f, "\n  {remark}"))
    }
}
