//! The searches that evaluations make.

use zici_index::{Index, Mode, Rescorer, SearchOptions, Weights};

use crate::error::Result;

/// The ranking constants that the index stores, or else the usual ones.
pub(crate) fn weights(index: &Index) -> Weights {
    index.search_options().weights
}

/// The ids and scores of the best documents for a query of plain words.
pub(crate) fn rank(
    index: &Index,
    query: &str,
    depth: usize,
    weights: Weights,
) -> Result<impl Iterator<Item = (String, f32)> + use<>> {
    let hits = index
        .search(query, &plain(index, depth, weights))?
        .hits
        .into_iter();
    Ok(hits.map(|hit| (hit.id, hit.score)))
}

/// The same hits, kept to be scored under other weights.
pub(crate) fn rescorer(index: &Index, query: &str, depth: usize) -> Result<Rescorer> {
    Ok(index.rescorer(query, &plain(index, depth, weights(index)))?)
}

fn plain(index: &Index, depth: usize, weights: Weights) -> SearchOptions {
    let mut options = index.search_options();
    (options.weights, options.suggest) = (weights, false);
    (options.mode, options.limit, options.snippets) = (Mode::Words, depth, false);
    options
}

/// The ids of all documents that hold the query's tokens one after another.
pub(crate) fn find_phrase(
    index: &Index,
    query: &str,
) -> Result<impl Iterator<Item = String> + use<>> {
    let mut options = SearchOptions::default();
    (options.mode, options.limit, options.snippets) = (Mode::Phrase, 0, false);
    options.suggest = false;
    let hits = index.search(query, &options)?.hits.into_iter();
    Ok(hits.map(|hit| hit.id))
}
