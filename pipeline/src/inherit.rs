//! An index that is built from another keeps that one's analyzer, unless it is given one.

use std::path::PathBuf;
use std::sync::Arc;

use zici_analyzers::Analyzer;
use zici_index::Index;

use crate::IngestError;

/// The analyzer, dictionaries and all, of the indexes among the paths. They must agree.
pub fn inherited_analyzer(paths: &[PathBuf]) -> Result<Option<Arc<dyn Analyzer>>, IngestError> {
    let mut dirs = paths.iter().filter(|path| Index::exists(path));
    let Some(first) = dirs.next() else {
        return Ok(None);
    };
    let analyzer = Arc::clone(Index::open(first)?.analyzer());
    for other in dirs {
        if Index::open(other)?.analyzer().config() != analyzer.config() {
            return Err(IngestError::SeveralAnalyzers(first.clone(), other.clone()));
        }
    }
    Ok(Some(analyzer))
}
