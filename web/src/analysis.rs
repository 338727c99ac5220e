//! One text through every analyzer, for the playground and `/api/analyze`.

use std::sync::{Arc, LazyLock};

use serde::Serialize;
use zici_analyzers::{Analyzer, NAMES, OwnedToken};

use crate::Source;
use crate::params::Params;
use crate::problem::Problem;

pub(crate) const MAX_TEXT_CHARS: usize = 5000;

/// All but `maxmatch`, which means nothing without a dictionary.
static BUILT_IN: LazyLock<Vec<Arc<dyn Analyzer>>> = LazyLock::new(|| {
    let names = NAMES.iter().filter(|name| **name != "maxmatch");
    names
        .filter_map(|name| zici_analyzers::analyzer(name).ok())
        .collect()
});

#[derive(Serialize)]
pub(crate) struct Analysis {
    pub name: String,
    /// Whether this is the analyzer of the index, dictionaries and all.
    pub indexed: bool,
    pub tokens: Vec<OwnedToken>,
}

/// The index's own analyzer comes first. `analyzer` in `params` narrows them to a list of names.
pub(crate) fn analyze(
    source: &Source,
    params: &Params,
    text: &str,
) -> Result<Vec<Analysis>, Problem> {
    let own = source.analyzer(params)?;
    let others = BUILT_IN.iter().filter(|other| {
        own.as_ref()
            .is_none_or(|own| own.config() != other.config())
    });
    let own = own.iter().map(|analyzer| (analyzer, true));
    let mut analyzers: Vec<_> = own
        .chain(others.map(|analyzer| (analyzer, false)))
        .collect();

    if let Some(wanted) = params.get("analyzer") {
        let known: Vec<&str> = analyzers
            .iter()
            .map(|(analyzer, _)| analyzer.name())
            .collect();
        if let Some(given) = wanted.split(',').find(|name| !known.contains(name)) {
            return Err(Problem::NoSuchAnalyzer {
                given: given.to_owned(),
                known: known.join(", "),
            });
        }
        analyzers.retain(|(analyzer, _)| wanted.split(',').any(|name| name == analyzer.name()));
    }
    let analyses = analyzers.into_iter().map(|(analyzer, indexed)| Analysis {
        name: analyzer.name().to_owned(),
        indexed,
        tokens: analyzer.tokens(text),
    });
    Ok(analyses.collect())
}
