//! What can stop an evaluation.

use std::io;
use std::path::PathBuf;

/// Why an evaluation or a comparison gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvalError {
    /// A file could not be opened or decoded.
    #[error(transparent)]
    Read(#[from] zici_corpora::ReadError),
    /// A file of queries cannot be used.
    #[error(transparent)]
    Queries(#[from] zici_pipeline::QueryFileError),
    /// A temporary index could not be built or searched.
    #[error(transparent)]
    Index(#[from] zici_index::IndexError),
    /// A built-in analyzer could not be loaded.
    #[error(transparent)]
    Analyzer(#[from] zici_analyzers::AnalyzerError),
    /// New words could not be looked for.
    #[error(transparent)]
    Stats(#[from] zici_stats::StatsError),
    /// One line of a gold, judgment or run file is wrong.
    #[error("{file}:{line}: {problem}")]
    Line {
        /// The file's path as given.
        file: String,
        /// Counted from 1.
        line: usize,
        /// What is wrong and how to mend it.
        problem: String,
    },
    /// The input as a whole cannot be evaluated; the message says why and what to do.
    #[error("{0}")]
    Input(String),
    /// An external segmenter died, stalled or changed the text.
    #[error("exec:{command}: {problem}")]
    Program {
        /// The command line.
        command: String,
        /// What happened and how to mend it.
        problem: String,
    },
    /// There was no room for a temporary index.
    #[error("cannot make a temporary index in {}: {cause}; set TMPDIR to a writable folder", .folder.display())]
    Scratch {
        /// The system's temporary folder.
        folder: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The caller asked to stop.
    #[error(transparent)]
    Cancelled(#[from] zici_base::Cancelled),
}

impl EvalError {
    pub(crate) fn line(file: &str, line: usize, problem: impl Into<String>) -> Self {
        Self::Line {
            file: file.to_owned(),
            line,
            problem: problem.into(),
        }
    }
}

pub(crate) type Result<T, E = EvalError> = std::result::Result<T, E>;

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    format!("{:?}", crate::words::shortened(text, 20))
}
