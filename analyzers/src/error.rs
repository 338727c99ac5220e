//! What can be wrong with an analyzer's definition.

use crate::NAMES;

/// Why an analyzer could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalyzerError {
    /// No built-in analyzer has this name.
    #[error("unknown analyzer {0:?}; use one of {names}", names = NAMES.join(", "))]
    UnknownName(String),
}
