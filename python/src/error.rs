//! Which exception stands for each of the libraries' errors? The message is always theirs.

use std::fmt::Display;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyException, PyValueError};
use zici_analyzers::{AnalyzerError, LoadError};
use zici_corpora::{PageError, ReadError};
use zici_eval::EvalError;
use zici_index::IndexError;
use zici_pipeline::{IngestError, QueryFileError};
use zici_stats::StatsError;

pyo3::create_exception!(
    zici,
    Error,
    PyException,
    "A file, an index or an evaluation's data cannot be used. The message says why and what to do."
);

/// An exception that any thread can make, and that `?` makes from a library's error.
pub struct Failure(PyErr);

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn bad_value(message: impl Display) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }

    pub fn other(message: impl Display) -> Self {
        Self(Error::new_err(message.to_string()))
    }

    /// The subclass of `OSError` that suits `cause`.
    pub fn os(cause: &io::Error, message: &impl Display) -> Self {
        Self(io::Error::new(cause.kind(), message.to_string()).into())
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::bad_value(error)
    }
}

impl From<AnalyzerError> for Failure {
    fn from(error: AnalyzerError) -> Self {
        Self::bad_value(error)
    }
}

impl From<PageError> for Failure {
    fn from(error: PageError) -> Self {
        Self::other(error)
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        match &error {
            ReadError::Io { cause, .. } => Self::os(cause, &error),
            ReadError::UnknownEncoding(_) | ReadError::UnknownFormat(_) | ReadError::BadGlob(_) => {
                Self::bad_value(error)
            }
            _ => Self::other(error),
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Read(error) => ReadError::from(error).into(),
            LoadError::Unknown(_) | LoadError::NoDictionary => Self::bad_value(error),
            _ => Self::other(error),
        }
    }
}

impl From<IndexError> for Failure {
    fn from(error: IndexError) -> Self {
        match &error {
            IndexError::Io { cause, .. } => Self::os(cause, &error),
            IndexError::Stopped(zici_base::Cancelled::Deadline) => {
                Self(pyo3::exceptions::PyTimeoutError::new_err(error.to_string()))
            }
            IndexError::BadOption(_) | IndexError::Field(_) | IndexError::BadDocument { .. } => {
                Self::bad_value(error)
            }
            _ => Self::other(error),
        }
    }
}

impl From<IngestError> for Failure {
    fn from(error: IngestError) -> Self {
        match error {
            IngestError::Read(error) => error.into(),
            IngestError::Index(error) => error.into(),
            _ => Self::other(error),
        }
    }
}

impl From<EvalError> for Failure {
    fn from(error: EvalError) -> Self {
        match error {
            EvalError::Read(error) => error.into(),
            EvalError::Queries(error) => error.into(),
            EvalError::Index(error) => error.into(),
            EvalError::Scratch { ref cause, .. } => Self::os(cause, &error),
            _ => Self::other(error),
        }
    }
}

impl From<StatsError> for Failure {
    fn from(error: StatsError) -> Self {
        match error {
            StatsError::Index(error) => error.into(),
            StatsError::BadOption(_) | StatsError::Analyzer(_) => Self::bad_value(error),
            StatsError::Temporary(ref cause) => Self::os(cause, &error),
            _ => Self::other(error),
        }
    }
}

impl From<QueryFileError> for Failure {
    fn from(error: QueryFileError) -> Self {
        match error {
            QueryFileError::Read(error) => error.into(),
            _ => Self::other(error),
        }
    }
}
