//! One text through every analyzer, for the playground and `/api/analyze`.

use std::sync::{Arc, LazyLock};

use serde::Serialize;
use zici_analyzers::{Analyzer, NAMES, OwnedToken, Purpose};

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
    /// Whether this is the analyzer of the index, less its dictionaries.
    pub without_dictionary: bool,
    pub tokens: Vec<OwnedToken>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Own,
    OwnWithoutDictionary,
    BuiltIn,
}

/// The index's own analyzer comes first, and then the same without its dictionaries.
/// `analyzer` in `params` narrows them to a list of names.
pub(crate) fn analyze(
    source: &Source,
    params: &Params,
    text: &str,
) -> Result<Vec<Analysis>, Problem> {
    let mut analyzers = Vec::new();
    if let Some(own) = source.analyzer(params)? {
        let config = own.config().filter(|config| config.has_dictionary());
        // `maxmatch` cannot do without.
        let bare = config.and_then(|config| config.without_dictionary().build().ok());
        analyzers.push((own, Role::Own));
        analyzers.extend(bare.map(|bare| (bare, Role::OwnWithoutDictionary)));
    }
    for other in &*BUILT_IN {
        if analyzers
            .iter()
            .all(|(shown, _)| shown.config() != other.config())
        {
            analyzers.push((Arc::clone(other), Role::BuiltIn));
        }
    }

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
    let analyses = analyzers.into_iter().map(|(analyzer, role)| Analysis {
        name: analyzer.name().to_owned(),
        indexed: role == Role::Own,
        without_dictionary: role == Role::OwnWithoutDictionary,
        tokens: analyzer.tokens_for(Purpose::Reading, text),
    });
    Ok(analyses.collect())
}
