//! A column for each term at each value of a field. Places are percentages, so text keeps its size.

use zici_stats::Row;

use super::table::cell;
use super::trend_link;
use crate::pages::{Frame, show};

/// With more values, no column would be wide enough to see.
const MOST_VALUES: usize = 400;
/// As many as a phone has room for.
const MOST_LABELS: usize = 5;
const LABEL_CHARS: usize = 10;
/// The share of a value's room that its columns fill.
const FILLED: f64 = 0.7;

pub(super) struct Chart {
    pub terms: Vec<String>,
    pub bars: Vec<Bar>,
    /// A place from the top, and the rate there.
    pub levels: Vec<(String, String)>,
    /// A place from the left, and the value there.
    pub labels: Vec<(String, String)>,
}

pub(super) struct Bar {
    /// Its term's place in [`Chart::terms`].
    pub series: usize,
    pub x: String,
    pub y: String,
    pub width: String,
    pub height: String,
    pub title: String,
    pub link: Option<String>,
}

impl Chart {
    /// `rows` have each term at every value.
    pub fn new(frame: &Frame<'_>, by: &str, rows: &[Row]) -> Option<Self> {
        let terms: Vec<&[Row]> = rows
            .chunk_by(|a, b| a.text("term") == b.text("term"))
            .collect();
        let values = Some(terms.first()?.len()).filter(|&values| values <= MOST_VALUES)?;
        let highest = rows
            .iter()
            .map(|row| row.number("per_million"))
            .fold(1.0, f64::max);
        let step = round_step(highest / 4.0);
        let steps = (highest / step).ceil();
        let (room, top) = (1.0 / values as f64, step * steps);
        let width = room * FILLED / terms.len() as f64;
        let value_of = |row: &Row| row.get("value").map(cell).unwrap_or_default();

        let mut bars = Vec::new();
        for (series, rows) in terms.iter().enumerate() {
            for (at, row) in rows.iter().enumerate() {
                let rate = row.number("per_million");
                bars.push(Bar {
                    series,
                    x: percent((at as f64 + (1.0 - FILLED) / 2.0) * room + series as f64 * width),
                    y: percent(1.0 - rate / top),
                    width: percent(width),
                    height: percent(rate / top),
                    title: format!("{} · {} · {rate:.2}", row.text("term"), value_of(row)),
                    link: trend_link(frame, by, row),
                });
            }
        }
        let level = |number: u32| {
            let rate = step * f64::from(number);
            let label = if step < 1.0 {
                format!("{rate:.1}")
            } else {
                show::count(rate)
            };
            (percent(1.0 - rate / top), label)
        };
        let label = |(at, row)| {
            (
                percent((at as f64 + 0.5) * room),
                value_of(row).chars().take(LABEL_CHARS).collect(),
            )
        };
        Some(Self {
            terms: terms
                .iter()
                .map(|rows| rows[0].text("term").into())
                .collect(),
            bars,
            levels: (0..=steps as u32).map(level).collect(),
            labels: terms[0]
                .iter()
                .enumerate()
                .step_by(values.div_ceil(MOST_LABELS))
                .map(label)
                .collect(),
        })
    }
}

/// The least of 1, 2, 5, 10, 20 … or their tenths that is as great.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    steps
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

fn percent(share: f64) -> String {
    format!("{:.3}%", 100.0 * share)
}
