//! Why a job did not start, or did not finish.

use std::io;
use std::path::{Path, PathBuf};

/// An error from preparing or running a job. The previous index, if there is one, still stands.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SparkError {
    #[error(
        "Spark is not installed: {0}; run `pip install pyspark`, or set SPARK_HOME to your cluster's Spark"
    )]
    NoSpark(String),
    #[error(
        "no JDK was found: {0}; install the one that your Spark runs on (such as openjdk-17-jdk), or set JAVA_HOME"
    )]
    NoJdk(String),
    #[error("the job does not compile against the Spark in {}; Spark 4 needs JDK 17 or later:\n{output}", .spark_home.display())]
    Compile { spark_home: PathBuf, output: String },
    #[error("{0} is a pipe, which a cluster cannot read; save it as a file")]
    Pipe(String),
    #[error(
        "{0} is an index, which a cluster cannot analyze again; name the files it was built from, or leave out --spark"
    )]
    IndexAsInput(String),
    #[error(transparent)]
    Ingest(#[from] zici_pipeline::IngestError),
    #[error("{}: Spark needs this path to be valid UTF-8; rename it", .0.display())]
    NotUnicode(PathBuf),
    #[error(
        "zici reads the result from a driver on this machine; for cluster deploy mode, use --spark-prepare and run spark-submit yourself"
    )]
    ClusterMode,
    #[error(
        "an executor cannot see {0}; every machine must reach input and output at the same path, so use a shared disk or a URI such as hdfs://"
    )]
    NotShared(String),
    #[error("{place}: {cause}")]
    Io { place: String, cause: io::Error },
    #[error(transparent)]
    Read(#[from] zici_corpora::ReadError),
    #[error(transparent)]
    Index(#[from] zici_index::IndexError),
    #[error(transparent)]
    Analyzer(#[from] zici_analyzers::AnalyzerError),
    /// What zici said on the driver or an executor, or else what Spark said.
    #[error("{0}")]
    Failed(String),
}

pub(crate) type Result<T, E = SparkError> = std::result::Result<T, E>;

/// Names the file that an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, place: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, place: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| SparkError::Io {
            place: place.as_ref().display().to_string(),
            cause: cause.into(),
        })
    }
}
