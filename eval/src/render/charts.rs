//! The page's charts, as inline SVG coloured by its style sheet.

use maud::{Markup, html};

use super::{score, size, visible};
use crate::compare::{AnalyzerReport, Quality, Report};
use crate::words::shortened;

/// As many as the style sheet has.
const COLOURS: usize = 8;
const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 250.0;
/// The plot's edges inside the picture.
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 22.0;
const TOP: f64 = 18.0;
const BOTTOM: f64 = HEIGHT - 40.0;

pub(super) fn colour(analyzer: usize) -> String {
    format!("c{}", analyzer % COLOURS)
}

/// Evenly spaced ticks from zero to `high`.
struct Axis {
    title: &'static str,
    high: f64,
    labels: Vec<String>,
}

impl Axis {
    /// Up to a round number at or above `most`, labelled in multiples of `unit`.
    fn linear(title: &'static str, most: f64, unit: f64) -> Self {
        let power = 10_f64.powf((most / 4.0).log10().floor());
        let step = [1.0, 2.0, 2.5, 5.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|step| step * 4.0 >= most);
        let step = step.unwrap_or(10.0 * power);
        let steps = (most / step).ceil() as u32;
        let labels = (0..=steps).map(|n| ((step * f64::from(n) / unit) as f32).to_string());
        Self {
            title,
            high: step * f64::from(steps),
            labels: labels.collect(),
        }
    }

    /// Powers of ten; values are placed by their logarithm.
    fn logarithmic(title: &'static str, most: f64) -> Self {
        let decades = most.max(10.0).log10().ceil() as usize;
        let label = |power: usize| {
            format!(
                "{}{}",
                10_u32.pow(power as u32 % 3),
                ["", "k", "M", "G", "T"][(power / 3).min(4)]
            )
        };
        Self {
            title,
            high: decades as f64,
            labels: (0..=decades).map(label).collect(),
        }
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, &String)> {
        let step = self.high / (self.labels.len() - 1) as f64;
        self.labels
            .iter()
            .zip(0..)
            .map(move |(label, n)| (step * f64::from(n), label))
    }

    fn between(&self, value: f64, from: f64, to: f64) -> f64 {
        (from + (to - from) * value / self.high).round()
    }
}

struct Plot {
    across: Axis,
    up: Axis,
}

impl Plot {
    fn x(&self, value: f64) -> f64 {
        self.across.between(value, LEFT, RIGHT)
    }

    fn y(&self, value: f64) -> f64 {
        self.up.between(value, BOTTOM, TOP)
    }

    fn draw(&self, caption: &str, marks: Markup) -> Markup {
        html! {
            figure {
                figcaption { (caption) }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(caption) {
                    @for (value, label) in self.up.ticks() {
                        line.grid x1=(LEFT) x2=(RIGHT) y1=(self.y(value)) y2=(self.y(value)) {}
                        text x=(LEFT - 6.0) y=(self.y(value) + 4.0) text-anchor="end" { (label) }
                    }
                    @for (value, label) in self.across.ticks() {
                        text x=(self.x(value)) y=(BOTTOM + 17.0) text-anchor="middle" { (label) }
                    }
                    text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" {
                        (self.across.title)
                    }
                    text transform={ "translate(11 " ((TOP + BOTTOM) / 2.0) ") rotate(-90)" }
                        text-anchor="middle" { (self.up.title) }
                    (marks)
                }
            }
        }
    }
}

pub(super) fn quality_against_size(report: &Report) -> Option<Markup> {
    let quality = Quality::deciding(&report.analyzers)?;
    let largest = report
        .analyzers
        .iter()
        .map(|analyzer| analyzer.cost.index_bytes)
        .max()?
        .max(1) as f64;
    let (unit, title) = if largest >= 1e6 {
        (1e6, "index size, MB")
    } else {
        (1e3, "index size, kB")
    };
    let plot = Plot {
        across: Axis::linear(title, largest, unit),
        up: Axis::linear(quality.label(), 1.0, 1.0),
    };
    // The baselines of what a label must not cover: the points, then the labels so far.
    let baseline = |analyzer: &AnalyzerReport| {
        Some((
            plot.x(analyzer.cost.index_bytes as f64),
            plot.y(quality.of(analyzer)?) + 4.0,
        ))
    };
    let mut taken: Vec<(f64, f64)> = report.analyzers.iter().filter_map(baseline).collect();
    let mut marks = Vec::new();
    for (number, analyzer) in report.analyzers.iter().enumerate() {
        let (bytes, figure) = (analyzer.cost.index_bytes as f64, quality.of(analyzer)?);
        let (x, y) = (plot.x(bytes), plot.y(figure));
        // A label sits under or over its point, away from the nearer edge and clear of the others.
        let away = if y < (TOP + BOTTOM) / 2.0 {
            14.0
        } else {
            -14.0
        };
        let (label_x, mut label_y) = (x.clamp(LEFT + 35.0, WIDTH - 45.0), y + 4.0 + away);
        while taken
            .iter()
            .any(|(x, y)| (x - label_x).abs() < 55.0 && (y - label_y).abs() < 12.0)
        {
            label_y += away;
        }
        taken.push((label_x, label_y));
        let name = visible(&analyzer.name);
        marks.push(html! {
            g class=(colour(number)) {
                title { (name) ": " (score(figure)) ", " (size(bytes)) }
                circle cx=(x) cy=(y) r="5.5" {}
                text.name x=(label_x) y=(label_y) text-anchor="middle" { (shortened(&name, 12)) }
            }
        });
    }
    Some(plot.draw(
        "Quality against size",
        html! { @for mark in marks { (mark) } },
    ))
}

pub(super) fn recall_by_kind(report: &Report) -> Option<Markup> {
    let kinds = &report.analyzers.first()?.findability.as_ref()?.by_kind;
    let labels = kinds
        .iter()
        .map(|kind| kind.kind.label().replace("-character", ""));
    // A group of bars stands on each labelled tick, with an empty tick on both sides.
    let labels: Vec<String> = labels
        .flat_map(|label| [String::new(), label])
        .chain([String::new()])
        .collect();
    let plot = Plot {
        across: Axis {
            title: "characters in the query",
            high: kinds.len() as f64,
            labels,
        },
        up: Axis::linear("recall", 1.0, 1.0),
    };
    let share = 0.8 / report.analyzers.len() as f64;
    let mut bars = Vec::new();
    for (number, analyzer) in report.analyzers.iter().enumerate() {
        for (group, kind) in analyzer.findability.as_ref()?.by_kind.iter().enumerate() {
            let start = group as f64 + 0.1 + share * number as f64;
            let width = (plot.x(start + share) - plot.x(start) - 1.0).max(1.0);
            // Even a recall of zero gets a sliver, to show that it was measured.
            let top = plot.y(kind.scores.recall).min(BOTTOM - 1.0);
            bars.push(html! {
                rect class=(colour(number)) x=(plot.x(start)) y=(top)
                    width=(width) height=(BOTTOM - top) {
                    title { (visible(&analyzer.name)) ": " (score(kind.scores.recall)) }
                }
            });
        }
    }
    Some(plot.draw(
        "Recall by kind of query",
        html! { @for bar in bars { (bar) } },
    ))
}

pub(super) fn term_frequencies(report: &Report) -> Option<Markup> {
    let points = || {
        report
            .analyzers
            .iter()
            .flat_map(|analyzer| &analyzer.cost.frequency_curve)
    };
    let plot = Plot {
        across: Axis::logarithmic(
            "rank of the term",
            points().map(|point| point.0).max()? as f64,
        ),
        up: Axis::logarithmic("occurrences", points().map(|point| point.1).max()? as f64),
    };
    let point = |&(rank, count): &(usize, u64)| {
        format!(
            "{},{} ",
            plot.x((rank as f64).log10()),
            plot.y((count as f64).log10())
        )
    };
    let curves = html! {
        @for (number, analyzer) in report.analyzers.iter().enumerate() {
            @let points = analyzer.cost.frequency_curve.iter().map(point).collect::<String>();
            polyline class=(colour(number)) points=(points) { title { (visible(&analyzer.name)) } }
        }
    };
    Some(plot.draw("Term frequency curve", curves))
}
