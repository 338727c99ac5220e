//! Ranked results for many queries, and their TREC file format.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use foldhash::HashMap;

use crate::error::{EvalError, Result, excerpt};

/// The scored documents that a system returned for each query.
#[derive(Clone, Debug, Default)]
pub struct Run {
    scores: BTreeMap<String, HashMap<String, f64>>,
}

impl Run {
    /// Reads TREC lines, `query Q0 document rank score tag`. As in trec_eval, the rank is ignored.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (file, text) = crate::lines::read(path.as_ref())?;
        let mut run = Self::default();
        for (number, line) in
            crate::lines::numbered(&text).filter(|(_, line)| !line.starts_with('#'))
        {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let [query, _, document, _, score, _] = fields[..] else {
                let problem = format!(
                    "{} has {} fields; write `query Q0 document rank score tag`",
                    excerpt(line),
                    fields.len()
                );
                return Err(EvalError::line(&file, number, problem));
            };
            let Some(score) = score.parse::<f64>().ok().filter(|score| !score.is_nan()) else {
                return Err(EvalError::line(
                    &file,
                    number,
                    format!(
                        "the score {} is not a number; it is the fifth field",
                        excerpt(score)
                    ),
                ));
            };
            if run.insert(query, document, score).is_some() {
                let problem =
                    format!("document {document:?} is listed twice for query {query:?}; keep one");
                return Err(EvalError::line(&file, number, problem));
            }
        }
        Ok(run)
    }

    /// Records a result, and returns the score that it replaces, if any.
    pub fn insert(&mut self, query: &str, document: &str, score: f64) -> Option<f64> {
        // Adding zero turns -0.0 into 0.0, so that the two tie.
        self.scores
            .entry(query.to_owned())
            .or_default()
            .insert(document.to_owned(), score + 0.0)
    }

    /// The run as a TREC file, which cannot hold an id with whitespace.
    pub fn to_trec(&self) -> Result<String> {
        let mut trec = String::new();
        for query in self.scores.keys() {
            for (rank, (document, score)) in (1..).zip(self.ranking(query)) {
                if let Some(id) = [query, document]
                    .into_iter()
                    .find(|id| id.contains(char::is_whitespace))
                {
                    return Err(EvalError::Input(format!(
                        "a TREC run cannot hold the id {id:?}; use ids without spaces"
                    )));
                }
                // Writing to a string cannot fail.
                let _ = writeln!(trec, "{query} Q0 {document} {rank} {score} zici");
            }
        }
        Ok(trec)
    }

    /// In trec_eval's order: by score, ties by id, both descending.
    pub(super) fn ranking(&self, query: &str) -> Vec<(&str, f64)> {
        let scored = self.scores.get(query).into_iter().flatten();
        let mut ranking: Vec<_> = scored
            .map(|(document, &score)| (document.as_str(), score))
            .collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(a.0)));
        ranking
    }
}
