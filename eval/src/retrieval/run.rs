//! Ranked results for many queries, and their TREC file format.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use foldhash::HashMap;

use crate::error::{EvalError, Result, excerpt};

/// The scored documents that a system returned for each query.
#[derive(Clone, Debug)]
pub struct Run {
    /// The system's name, which a TREC file gives as its tag.
    pub name: String,
    /// In trec_eval's order: by score, ties by id, both descending.
    rankings: BTreeMap<String, Vec<(String, f64)>>,
}

impl Run {
    /// Takes each query's id with the ids and scores of its hits, in any order.
    pub fn new<H: IntoIterator<Item = (String, f64)>>(
        name: &str,
        queries: impl IntoIterator<Item = (String, H)>,
    ) -> Self {
        let ranked = |(query, hits): (String, H)| {
            // Adding zero turns -0.0 into 0.0, so that the two tie.
            let mut hits: Vec<_> = hits
                .into_iter()
                .map(|(id, score)| (id, score + 0.0))
                .collect();
            hits.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| b.0.cmp(&a.0)));
            (query, hits)
        };
        Self {
            name: name.to_owned(),
            rankings: queries.into_iter().map(ranked).collect(),
        }
    }

    /// Reads TREC lines, `query Q0 document rank score tag`. As in trec_eval, the rank is ignored.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (file, text) = crate::lines::read(path.as_ref())?;
        let mut queries: HashMap<String, HashMap<String, f64>> = HashMap::default();
        let mut name = &*file;
        for (number, line) in
            crate::lines::numbered(&text).filter(|(_, line)| !line.starts_with('#'))
        {
            let wrong = |problem: String| Err(EvalError::line(&file, number, problem));
            let fields: Vec<&str> = line.split_whitespace().collect();
            let [query, _, document, _, score, tag] = fields[..] else {
                let (line, count) = (excerpt(line), fields.len());
                return wrong(format!(
                    "{line} has {count} fields; write `query Q0 document rank score tag`"
                ));
            };
            let Some(score) = score.parse::<f64>().ok().filter(|score| !score.is_nan()) else {
                return wrong(format!(
                    "the score {} is not a number; it is the fifth field",
                    excerpt(score)
                ));
            };
            let hits = queries.entry(query.to_owned()).or_default();
            if hits.insert(document.to_owned(), score).is_some() {
                return wrong(format!(
                    "document {document:?} is listed twice for query {query:?}; keep one"
                ));
            }
            name = tag;
        }
        Ok(Self::new(name, queries))
    }

    /// Changes the name.
    #[must_use]
    pub fn named(mut self, name: impl ToString) -> Self {
        self.name = name.to_string();
        self
    }

    /// The run as a TREC file, which cannot hold an id with whitespace.
    pub fn to_trec(&self) -> Result<String> {
        let (mut trec, tag) = (String::new(), self.name.replace(char::is_whitespace, "_"));
        for (query, hits) in &self.rankings {
            for (rank, (document, score)) in (1..).zip(hits) {
                if let Some(id) = [query, document]
                    .iter()
                    .find(|id| id.contains(char::is_whitespace))
                {
                    return Err(EvalError::Input(format!(
                        "a TREC run cannot hold the id {id:?}; use ids without spaces"
                    )));
                }
                // Writing to a string cannot fail.
                let _ = writeln!(trec, "{query} Q0 {document} {rank} {score} {tag}");
            }
        }
        Ok(trec)
    }

    pub(crate) fn ranking(&self, query: &str) -> &[(String, f64)] {
        self.rankings.get(query).map_or(&[], Vec::as_slice)
    }
}
