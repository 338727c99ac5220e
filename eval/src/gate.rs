//! Has a score fallen since an earlier evaluation?
//!
//! Scores are compared as the JSON that they print as, so one gate serves every evaluation.

use std::path::Path;

use foldhash::HashMap;
use serde::Serialize;
use serde_json::Value;

use crate::error::{EvalError, Result};
use crate::significance::ROUNDING;

/// The count that only one kind of evaluation has, and that says how much it scored.
const SIZES: [&str; 3] = ["queries", "gold_words", "pages"];
const FIGURES: [&str; 6] = [
    "f1",
    "precision",
    "recall",
    "coverage",
    "oov_recall",
    "iv_recall",
];

/// Earlier scores, and how far below them the main one may fall.
#[derive(Clone, Debug)]
pub struct Baseline {
    name: String,
    scores: Vec<Value>,
    max_drop: f64,
}

/// How scores stand against their [`Baseline`]. It prints as a list of what got worse.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Gate {
    /// Whether the main score fell by no more than `max_drop`.
    pub passed: bool,
    /// The main score's name.
    pub measure: String,
    /// Its earlier value.
    pub before: f64,
    /// Its value now.
    pub after: f64,
    /// How far it may fall.
    pub max_drop: f64,
    /// The figures that fell, and then the queries, pages or errors, the worst first.
    pub worse: Vec<Setback>,
    /// What limits the comparison.
    pub remarks: Vec<String>,
}

/// One thing that got worse.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Setback {
    /// `figure`, `query`, `page` or `error`.
    pub kind: &'static str,
    /// Which one.
    pub name: String,
    /// Its earlier score; for an error, how often it was made.
    pub before: f64,
    /// The same now.
    pub after: f64,
}

impl Baseline {
    /// How far the main score may fall unless the user says.
    pub const MAX_DROP: f64 = 0.005;

    /// Reads what an earlier `--json` printed.
    pub fn read(path: impl AsRef<Path>, max_drop: f64) -> Result<Self> {
        let (name, text) = crate::lines::read(path.as_ref())?;
        Self::parse(&name, &text, max_drop)
    }

    /// Takes JSON objects, one after another or in an array. `name` stands for them in messages.
    pub fn parse(name: &str, json: &str, max_drop: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&max_drop) {
            return Err(EvalError::Input("--max-drop must be from 0 to 1".into()));
        }
        let mut scores = Vec::new();
        for value in serde_json::Deserializer::from_str(json).into_iter() {
            match value {
                Ok(Value::Array(values)) => scores.extend(values),
                Ok(value) => scores.push(value),
                Err(error) => {
                    let problem = "this is not JSON; save a baseline with --json";
                    return Err(EvalError::line(name, error.line(), problem));
                }
            }
        }
        let name = name.to_owned();
        Ok(Self {
            name,
            scores,
            max_drop,
        })
    }

    /// Compares with the earlier scores of the same analyzer, or with the only ones there are.
    pub fn check(&self, scores: &impl Serialize) -> Result<Gate> {
        let refuse = |problem: String| EvalError::Input(format!("{} {problem}", self.name));
        let now = serde_json::to_value(scores).map_err(|error| refuse(error.to_string()))?;
        let then = match &self.scores[..] {
            [only] => only,
            all => {
                (all.iter().find(|then| then["analyzer"] == now["analyzer"])).ok_or_else(|| {
                    refuse(format!(
                        "has no scores for {}; save a new baseline with --json",
                        now["analyzer"]
                    ))
                })?
            }
        };
        let words = if now["f1"].is_null() {
            "coverage"
        } else {
            "f1"
        };
        let measure = now["measure"].as_str().unwrap_or(words);
        let size = SIZES
            .into_iter()
            .find(|size| now[size].is_u64())
            .unwrap_or_default();
        let (true, Some(before), Some(after)) = (
            then[size].is_u64(),
            then[measure].as_f64(),
            now[measure].as_f64(),
        ) else {
            return Err(refuse(format!(
                "has no {measure} of this evaluation; save a baseline with the same command and --json"
            )));
        };
        if then["convention"].is_string() && then["convention"] != now["convention"] {
            return Err(refuse(format!(
                "has means by another convention; add --convention {}",
                then["convention"]
            )));
        }
        let mut remarks = Vec::new();
        if then[size] != now[size] {
            remarks.push(format!(
                "the baseline scored {} {} and this scores {}, so the labels differ too",
                then[size],
                size.replace('_', " "),
                now[size]
            ));
        }
        let passed = before - after <= self.max_drop + ROUNDING;
        if !passed && size == "queries" && then["per_query"].is_null() {
            remarks.push(
                "a baseline saved with --per-query would also show which queries fell".into(),
            );
        }
        Ok(Gate {
            passed,
            measure: measure.to_owned(),
            before,
            after,
            max_drop: self.max_drop,
            worse: setbacks(then, &now, measure),
            remarks,
        })
    }
}

fn setbacks(then: &Value, now: &Value, measure: &str) -> Vec<Setback> {
    let fall = |kind, name: String, before: &Value, after: &Value| {
        let (before, after) = (before.as_f64()?, after.as_f64()?);
        (after < before - ROUNDING).then_some(Setback {
            kind,
            name,
            before,
            after,
        })
    };
    let names = now.as_object().into_iter().flat_map(|scores| scores.keys());
    let figures = names.filter(|name| name.contains('@') || FIGURES.contains(&name.as_str()));
    let figures = figures.filter_map(|name| fall("figure", name.clone(), &then[name], &now[name]));

    let mut items = Vec::new();
    for (kind, list, key) in [
        ("query", "per_query", "query_id"),
        ("page", "per_page", "file"),
    ] {
        let earlier: HashMap<_, _> = rows(then, list).map(|row| (text(row, key), row)).collect();
        items.extend(rows(now, list).filter_map(|row| {
            let name = format!("{} {}", text(row, key), text(row, "query"))
                .trim()
                .to_owned();
            fall(
                kind,
                name,
                &earlier.get(text(row, key))?[measure],
                &row[measure],
            )
        }));
    }
    // Only the commonest errors are listed, so one that is not was made at most as often as the last.
    let listed: Vec<&Value> = rows(then, "errors").collect();
    let last = listed.get(crate::segmentation::ERRORS_LISTED - 1);
    let error = |row: &Value| format!("{} → {}", text(row, "gold"), text(row, "predicted"));
    for row in rows(now, "errors") {
        let earlier = listed
            .iter()
            .find(|earlier| error(earlier) == error(row))
            .or(last);
        let [before, after] = [earlier, Some(&row)]
            .map(|row| row.and_then(|row| row["count"].as_f64()).unwrap_or(0.0));
        let (kind, name) = ("error", error(row));
        items.extend((after > before).then_some(Setback {
            kind,
            name,
            before,
            after,
        }));
    }
    let change = |item: &Setback| (item.after - item.before).abs();
    items.sort_by(|a, b| change(b).total_cmp(&change(a)));
    figures.chain(items).collect()
}

fn rows<'v>(scores: &'v Value, list: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    scores[list].as_array().into_iter().flatten()
}

fn text<'v>(row: &'v Value, key: &str) -> &'v str {
    row[key].as_str().unwrap_or_default()
}
