//! What people searched for, and how often.

use foldhash::HashMap;
use zici_pipeline::NamedQuery;

use crate::error::{EvalError, Result};

/// Each distinct query once, under its first id and with its counts added up.
pub(crate) fn distinct(log: &[NamedQuery]) -> Result<Vec<NamedQuery>> {
    let (mut places, mut queries) = (HashMap::default(), Vec::<NamedQuery>::new());
    for query in log.iter().filter(|query| !query.text.trim().is_empty()) {
        let place = *places.entry(one_line(&query.text)).or_insert_with(|| {
            queries.push(NamedQuery::new(&query.id, query.text.trim(), 0));
            queries.len() - 1
        });
        queries[place].count = queries[place].count.saturating_add(query.count);
    }
    if queries.iter().all(|query| query.count == 0) {
        let problem =
            "there is no query to run; give a log with --queries, and a count above 0 in it";
        return Err(EvalError::Input(problem.into()));
    }
    Ok(queries)
}

/// `text` with one space for each run of whitespace and control characters.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}

/// What an external segmenter must cut for a query: an index analyzes it whole and word by word.
pub(crate) fn pieces(query: &str) -> impl Iterator<Item = &str> {
    query.split_whitespace().chain([query])
}
