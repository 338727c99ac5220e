//! What to build. Every step reads this from one file, dictionaries included.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use zici_analyzers::AnalyzerConfig;
use zici_corpora::{Corpus, ReadError, ReadOptions};
use zici_index::{Index, WriteOptions, parts};

use crate::error::{At, Result, SparkError};
use crate::location::{Location, local_uri, unicode};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// An index to build on a cluster.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    version: String,
    /// What relative paths start from.
    pub(crate) directory: String,
    pub(crate) paths: Vec<String>,
    /// As Hadoop names it, so that it means the same from any working directory.
    pub(crate) output: String,
    pub(crate) analyzer: AnalyzerConfig,
    /// How to read the files.
    pub read: ReadOptions,
    /// Whether a bad record or unreadable file is an error rather than skipped.
    pub strict: bool,
    /// Whether to replace a local index although the input has lost some of its files.
    pub force: bool,
    /// Whether to wait for another writer of a local output to finish.
    pub wait: bool,
    /// How many shards the index has. Each is built by one task.
    pub shards: u32,
    /// Whether the index keeps each title, URL and text.
    pub store: bool,
    /// Threads of each task that builds a shard; 0 means one, which is what Spark allots a task.
    pub threads: usize,
    /// Bytes that each such task fills before it writes a segment. They are outside the JVM's heap.
    pub memory: usize,
    /// About how many bytes of input one task reads.
    pub split_bytes: u64,
}

impl Job {
    /// Each path is a file or directory on this machine, or a URI of a Hadoop file system.
    pub fn new(paths: &[PathBuf], output: &Path, analyzer: AnalyzerConfig) -> Result<Self> {
        let text = |path: &Path| unicode(path).map(str::to_owned);
        let defaults = WriteOptions::default();
        Ok(Self {
            version: VERSION.to_owned(),
            directory: text(&std::env::current_dir().at(".")?)?,
            paths: paths.iter().map(|path| text(path)).collect::<Result<_>>()?,
            output: match Location::of(unicode(output)?) {
                Location::Local(path) => local_uri(path)?,
                Location::Remote(uri) => uri.to_owned(),
            },
            analyzer,
            read: ReadOptions::default(),
            strict: false,
            force: false,
            wait: false,
            shards: defaults.shards,
            store: defaults.store,
            threads: 0,
            memory: defaults.memory,
            split_bytes: 64 << 20,
        })
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        let json = std::fs::read(path).at(path)?;
        #[derive(Deserialize)]
        struct AnyVersion {
            version: String,
        }
        let AnyVersion { version } = serde_json::from_slice(&json).at(path)?;
        if version != VERSION {
            return Err(SparkError::Failed(format!(
                "zici {version} made the job, but --executor-binary is zici {VERSION}; use one version"
            )));
        }
        serde_json::from_slice(&json).at(path)
    }

    pub(crate) fn write_options(&self) -> WriteOptions {
        let mut options = WriteOptions::default();
        options.shards = self.shards;
        options.store = self.store;
        options.threads = self.threads.max(1);
        options.memory = self.memory;
        options.wait = self.wait;
        options
    }

    /// Finds the mistakes that need no JVM to find.
    pub(crate) fn check(&self) -> Result<()> {
        parts::check_options(&self.write_options())?;
        Corpus::open(&[], &self.read)?;
        for text in &self.paths {
            let Location::Local(path) = Location::of(text) else {
                continue;
            };
            if text == "-" {
                return Err(SparkError::Pipe("standard input".into()));
            } else if Index::exists(path) {
                return Err(SparkError::IndexAsInput(text.clone()));
            } else if let Err(cause) = path.metadata() {
                let path = path.to_owned();
                return Err(ReadError::Io { path, cause }.into());
            }
        }
        if let Location::Local(output) = Location::of(&self.output) {
            parts::Destination::acquire(output, &self.write_options())?;
        }
        Ok(())
    }
}
