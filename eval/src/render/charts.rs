//! The page's charts, as inline SVG coloured by its style sheet.

use maud::{Markup, html};

use super::{score, size, visible};
use crate::compare::Report;
use crate::significance::interval;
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
    /// From 0 to 1.
    fn shares(title: &'static str) -> Self {
        Self {
            title,
            high: 1.0,
            labels: ["0", "0.25", "0.5", "0.75", "1"].map(str::to_owned).into(),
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

/// A row for each analyzer: its deciding figure with the 95% interval, and beside it its index's size.
pub(super) fn quality_and_size(report: &Report) -> Option<Markup> {
    const SIZES: f64 = 215.0;
    const SCORE_WIDTH: f64 = 160.0;
    const SIZE_WIDTH: f64 = 65.0;
    let (quality, language) = (report.verdict.basis?, report.language);
    let largest = report
        .analyzers
        .iter()
        .map(|it| it.cost.index_bytes)
        .max()?
        .max(1) as f64;
    let pitch = ((HEIGHT - 26.0) / report.analyzers.len() as f64)
        .floor()
        .clamp(31.0, 52.0);
    let height = 26.0 + pitch * report.analyzers.len() as f64;
    let caption = language.pick("Quality and size", "效果与索引大小");
    let length = |figure: f64| (figure * SCORE_WIDTH).round();
    Some(html! {
        figure {
            figcaption { (caption) }
            svg viewBox={ "0 0 " (WIDTH) " " (height) } role="img" aria-label=(caption) {
                text x="0" y="16" { (quality.label(language)) (language.pick(", 95% interval", "，95% 区间")) }
                text x=(SIZES) y="16" { (language.pick("index size", "索引大小")) }
                @for (number, analyzer) in report.analyzers.iter().enumerate() {
                    @let bytes = analyzer.cost.index_bytes as f64;
                    @let bar = (bytes / largest * SIZE_WIDTH).round().max(1.0);
                    g class=(colour(number)) transform={ "translate(0 " (26.0 + pitch * number as f64) ")" } {
                        text.name x="0" y="11" { (shortened(&visible(&analyzer.name), 28)) }
                        @if let Some(figure) = quality.of(analyzer) {
                            @let [low, high] = interval(quality.shares(analyzer)).map(length);
                            rect x="0" y="16" width=(length(figure).max(1.0)) height="11" {}
                            line.interval x1=(low) x2=(high) y1="21.5" y2="21.5" {}
                            text.value x=(high + 5.0) y="26" { (score(figure)) }
                        } @else {
                            text x="0" y="26" { (language.pick("none: its tokens overlap", "无：词元互相重叠")) }
                        }
                        rect.size x=(SIZES) y="16" width=(bar) height="11" {}
                        text.value x=(SIZES + bar + 5.0) y="26" { (size(bytes)) }
                    }
                }
            }
        }
    })
}

pub(super) fn recall_by_kind(report: &Report) -> Option<Markup> {
    let kinds = &report.analyzers.first()?.findability.as_ref()?.by_kind;
    let labels = kinds
        .iter()
        .map(|kind| kind.kind.label(report.language).replace("-character", ""));
    // A group of bars stands on each labelled tick, with an empty tick on both sides.
    let labels: Vec<String> = labels
        .flat_map(|label| [String::new(), label])
        .chain([String::new()])
        .collect();
    let plot = Plot {
        across: Axis {
            title: report
                .language
                .pick("characters in the query", "查询的类型"),
            high: kinds.len() as f64,
            labels,
        },
        up: Axis::shares(report.language.pick("recall", "召回率")),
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
    Some(
        plot.draw(
            report
                .language
                .pick("Recall by kind of query", "各类查询的召回率"),
            html! { @for bar in bars { (bar) } },
        ),
    )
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
            report.language.pick("rank of the term", "词项的频次排名"),
            points().map(|point| point.0).max()? as f64,
        ),
        up: Axis::logarithmic(
            report.language.pick("occurrences", "出现次数"),
            points().map(|point| point.1).max()? as f64,
        ),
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
    Some(plot.draw(
        report.language.pick("Term frequency curve", "词频曲线"),
        curves,
    ))
}
