//! What can go wrong with a topic. A page that fails is counted in its round and is no error here.

use std::io;
use std::path::{Path, PathBuf};

/// Why a topic could not be stored, run or searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CrawlError {
    /// A name, seed, keyword or other setting that cannot be used.
    #[error("{0}")]
    BadSetting(String),
    /// A comparison matrix that is malformed or contradicts itself.
    #[error("{}: {problem}", .path.display())]
    BadMatrix {
        /// The matrix file.
        path: PathBuf,
        /// What is wrong, on which line, and how to mend it.
        problem: String,
    },
    /// No topic has this name.
    #[error("no topic {name:?} in {}; `zici topic list` shows the topics", .home.display())]
    NoSuchTopic {
        /// The name asked for.
        name: String,
        /// Where it was looked for.
        home: PathBuf,
    },
    /// The topic's first round has not ended, so it has no index.
    #[error(
        "topic {0:?} has no index yet; let its first round end, or start one with `zici topic run`"
    )]
    NotIndexed(String),
    /// Another thread or process is running the topic.
    #[error("topic {0:?} is being run by another process; wait for that round to end")]
    Busy(String),
    /// The database belongs to another program or to a later zici.
    #[error("{}: not a topic database that this zici reads; upgrade zici or choose another home", .0.display())]
    UnknownSchema(PathBuf),
    /// SQLite failed, or a row is damaged.
    #[error("topic database: {0}")]
    Database(Box<dyn std::error::Error + Send + Sync>),
    /// A file could not be read or written.
    #[error("{}: {cause}", .path.display())]
    Io {
        /// The file or directory.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The comparison matrix could not be read.
    #[error(transparent)]
    Read(#[from] zici_corpora::ReadError),
    /// The topic's analyzer could not be built.
    #[error(transparent)]
    Analyzer(#[from] zici_analyzers::AnalyzerError),
    /// The topic's index could not be written or searched.
    #[error(transparent)]
    Index(#[from] zici_index::IndexError),
}

pub(crate) type Result<T, E = CrawlError> = std::result::Result<T, E>;

impl CrawlError {
    /// For `map_err`: names the file that an I/O error is about.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

#[doc(hidden)]
impl From<rusqlite::Error> for CrawlError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(Box::new(error))
    }
}
