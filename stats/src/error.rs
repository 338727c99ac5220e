//! What can stop a count.

use std::io;

/// Why a statistic gave no table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StatsError {
    /// The index cannot be read, or lacks what was asked of it.
    #[error(transparent)]
    Index(#[from] zici_index::IndexError),
    /// The analyzer cannot give what was asked of it.
    #[error(transparent)]
    Analyzer(#[from] zici_analyzers::AnalyzerError),
    /// The message says which option is wrong, and what to do.
    #[error("{0}")]
    BadOption(String),
    /// There was no room for temporary files.
    #[error("cannot use temporary files: {0}; set TMPDIR to a folder with room")]
    Temporary(io::Error),
    /// The caller asked to stop, or its deadline passed.
    #[error("the count was {0}")]
    Stopped(#[from] zici_base::Cancelled),
}

pub(crate) type Result<T, E = StatsError> = std::result::Result<T, E>;

pub(crate) fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Result<()> {
    match holds {
        true => Ok(()),
        false => Err(StatsError::BadOption(otherwise())),
    }
}
