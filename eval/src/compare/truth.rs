//! Which documents contain each query, found by scanning the text with no analyzer.

use foldhash::HashSet;
use zici_analyzers::Folds;

use super::queries::{QueryKind, finder};
use crate::document::{Document, title_and_text};
use crate::error::Result;
use crate::progress::Progress;

/// A query and its right answer. Documents are ascending indexes into the sample.
pub(super) struct Truth {
    pub query: String,
    pub kind: QueryKind,
    /// How often it was asked.
    pub weight: f64,
    /// Those that contain the query as it is written.
    pub literal: Vec<usize>,
    /// Those that contain it once both are folded. A hit on 發展 for 发展 is not false, but to
    /// require it would favour the analyzers that fold, so these count neither way.
    pub folded: Vec<usize>,
}

/// Takes queries with their weights, and gives one for each distinct, non-blank query, in order.
pub(super) fn establish<'q>(
    queries: impl Iterator<Item = (&'q str, f64)>,
    documents: &[Document],
    progress: &mut Progress,
) -> Result<Vec<Truth>> {
    let fold = |text: &str| {
        let mut folded = String::new();
        Folds::default().fold(text, &mut folded);
        folded
    };
    let mut seen = HashSet::default();
    let (queries, weights): (Vec<&str>, Vec<f64>) = queries
        .filter(|&(query, weight)| weight > 0.0 && !fold(query).is_empty() && seen.insert(query))
        .unzip();
    let finders = [
        finder(&queries)?,
        finder(&queries.iter().map(|query| fold(query)).collect::<Vec<_>>())?,
    ];
    let found = progress.map("finding the right answers", documents, |document| {
        let mut found: [HashSet<usize>; 2] = Default::default();
        for field in title_and_text(document) {
            for ((finder, text), found) in finders.iter().zip([field, &fold(field)]).zip(&mut found)
            {
                found.extend(
                    finder
                        .find_overlapping_iter(text)
                        .map(|hit| hit.pattern().as_usize()),
                );
            }
        }
        Ok(found)
    })?;
    let mut truths: Vec<Truth> = queries
        .into_iter()
        .zip(weights)
        .map(|(query, weight)| Truth {
            weight,
            query: query.to_owned(),
            kind: QueryKind::of(query),
            literal: Vec::new(),
            folded: Vec::new(),
        })
        .collect();
    for (document, [literal, folded]) in found.into_iter().enumerate() {
        literal
            .into_iter()
            .for_each(|query| truths[query].literal.push(document));
        folded
            .into_iter()
            .for_each(|query| truths[query].folded.push(document));
    }
    Ok(truths)
}
