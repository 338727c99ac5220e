//! A list of terms. Its headings sort the whole list, and its terms lead to their lines.

use zici_stats::{Datum, Row, Statistic};

use super::{lines_link, trend_link};
use crate::pages::{Frame, show};
use crate::statistics::{Count, Counted};

/// A trend has a row for each value of its field. The download has those past these.
const MOST_ROWS: usize = 2000;

pub(super) struct TermTable {
    pub headings: Vec<Heading>,
    pub rows: Vec<TermRow>,
    pub is_cut: bool,
}

pub(super) struct Heading {
    pub column: &'static str,
    pub label: &'static str,
    pub link: Option<String>,
    /// `ascending` or `descending`, if the rows go by it.
    pub order: Option<&'static str>,
}

pub(super) struct TermRow {
    pub term: String,
    pub link: Option<String>,
    pub cells: Vec<String>,
}

impl TermTable {
    pub fn new(frame: &Frame<'_>, count: &Count, counted: &Counted) -> Self {
        let options = &count.options;
        let sort = options
            .sort
            .as_deref()
            .unwrap_or(count.statistic.default_order());
        let (sorted_by, direction) = sort.split_once(':').unwrap_or((sort, ""));
        let heading = |&column: &&'static str| {
            let rises = direction == "asc" || direction.is_empty() && column == "term";
            let is_sorted = column == sorted_by && options.by.is_none();
            let sort = match is_sorted {
                true => format!("{column}:{}", if rises { "desc" } else { "asc" }),
                false => column.into(),
            };
            Heading {
                column,
                label: label(frame, column),
                link: options
                    .by
                    .is_none()
                    .then(|| frame.same_link(&[("sort", &sort), ("offset", "")])),
                order: is_sorted.then_some(if rises { "ascending" } else { "descending" }),
            }
        };
        let link = |row: &Row| {
            let term = row.text("term");
            Some(match (count.statistic, &options.by) {
                (_, Some(by)) => trend_link(frame, by, row)?,
                (Statistic::Collocates, _) => {
                    let window = ["window", "left", "right"]
                        .map(|name| (name, frame.params.get(name).unwrap_or_default()));
                    lines_link(
                        frame,
                        &options.query,
                        &[&[("near", term)], &window[..]].concat(),
                    )
                }
                _ if options.characters => lines_link(frame, term, &[]),
                (Statistic::NewWords, _) => lines_link(frame, term, &[]),
                _ => lines_link(frame, term, &[("word", "1")]),
            })
        };
        let row = |row: &Row| TermRow {
            term: row.text("term").into(),
            link: link(row),
            cells: row.data()[1..].iter().map(cell).collect(),
        };
        Self {
            headings: counted.columns.iter().map(heading).collect(),
            rows: counted.rows.iter().take(MOST_ROWS).map(row).collect(),
            is_cut: counted.rows.len() > MOST_ROWS,
        }
    }
}

pub(super) fn cell(datum: &Datum) -> String {
    match datum {
        Datum::Text(text) => text.clone(),
        Datum::Count(count) => show::count(count),
        Datum::Figure(figure) => format!("{figure:.2}"),
        Datum::Value(value) => value.as_ref().map_or("–".into(), show::value),
    }
}

fn label(frame: &Frame<'_>, column: &'static str) -> &'static str {
    let (chinese, english) = match column {
        "term" => ("词", "Term"),
        "value" => ("分组", "Value"),
        "count" => ("次数", "Count"),
        "documents" => ("文档数", "Documents"),
        "per_million" => ("每百万", "Per million"),
        "dispersion" => ("分布度", "Dispersion"),
        "tokens" => ("总次数", "Tokens"),
        "log_dice" => ("logDice", "logDice"),
        "mi" => ("互信息", "MI"),
        "t" => ("t 值", "t"),
        "log_likelihood" => ("对数似然", "Log-likelihood"),
        "frequency" => ("总频次", "In the corpus"),
        "reference_count" => ("对照次数", "In the reference"),
        "log_ratio" => ("对数比", "Log ratio"),
        "reference_per_million" => ("对照每百万", "Per million there"),
        "cohesion" => ("凝固度", "Cohesion"),
        "freedom" => ("自由度", "Freedom"),
        "score" => ("得分", "Score"),
        other => (other, other),
    };
    frame.say(chinese, english)
}
