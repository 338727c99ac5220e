//! Paths to one commit: files are read, and indexes re-analysed, on the writer's threads.

use crate::sync::Survey;
use serde::Serialize;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;
use zici_corpora::{Batch, Corpus, Item, ReadError, ReadOptions, Skip, Tally};
use zici_index::{Document, Index, IndexError, IndexWriter, Intake, Summary};

/// What to put in an index.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Input {
    /// Files, directories, `-` for standard input, or indexes, whose stored text is read.
    pub paths: Vec<PathBuf>,
    /// How to read the files.
    pub read: ReadOptions,
    /// Whether a bad record or unreadable file is an error rather than skipped.
    pub strict: bool,
    /// Whether to drop documents that came from these paths and are no longer there.
    pub sync: bool,
}

impl Input {
    /// These paths, with every option at its default.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

/// Watches [`ingest`], from any of its threads. `()` watches nothing.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// Reading begins; the size is unknown for a pipe or an index.
    fn start(&self, total_bytes: Option<u64>) {}
    /// This much more has been read.
    fn advance(&self, bytes: u64) {}
    /// A file or record was left out.
    fn skipped(&self, skip: &Skip) {}
    /// Something the user should know that left no document out.
    fn warning(&self, message: &dyn Display) {}
    /// Asked between batches; true ends the run with nothing committed.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// What [`ingest`] did.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The commit.
    #[serde(flatten)]
    pub summary: Summary,
    /// Files and records left out.
    pub skipped: u64,
    /// From opening the input to the end of the commit.
    pub seconds: f64,
}

/// Why [`ingest`] committed nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IngestError {
    /// The input could not be opened, or held no document.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The index could not be written.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// A bad record or unreadable file, under [`Input::strict`].
    #[error("{0}; nothing was committed")]
    Strict(Skip),
    /// The observer asked to stop.
    #[error("cancelled; nothing was committed")]
    Cancelled,
}

/// Adds the input's documents, in order, and commits.
pub fn ingest(
    mut writer: IndexWriter,
    input: &Input,
    observer: &dyn Observer,
) -> Result<Report, IngestError> {
    let started = Instant::now();
    let mut sources = Vec::new();
    for paths in input
        .paths
        .chunk_by(|a, b| !Index::exists(a) && !Index::exists(b))
    {
        sources.push(match paths {
            [path] if Index::exists(path) => Source::Index(Index::open(path)?),
            _ => Source::Files(Box::new(Corpus::open(paths, &input.read)?)),
        });
    }
    observer.start(sources.iter().map(Source::total_bytes).sum());
    let run = Run {
        input,
        observer,
        documents: AtomicU64::new(0),
        notes: Mutex::default(),
    };
    for source in sources {
        match source {
            Source::Files(corpus) => {
                writer.add_batches(corpus, |batch, intake| run.read(batch, intake))?
            }
            Source::Index(index) => {
                writer.add_batches(index.stored_batches()?, |batch, intake| {
                    run.advance(batch.text_bytes())?;
                    batch.read(|document| run.add(document, intake))
                })?
            }
        }
    }
    let (tally, survey) = run
        .notes
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    // Syncing with a folder that has been emptied is no mistake.
    if run.documents.into_inner() == 0 && (!input.sync || survey.has_failures()) {
        return Err(tally.nothing_read().into());
    }
    if input.sync {
        survey.drop_missing(&mut writer, input, observer)?;
    }
    let summary = writer.commit()?;
    Ok(Report {
        summary,
        skipped: tally.skipped(),
        seconds: started.elapsed().as_secs_f64(),
    })
}

enum Source {
    Files(Box<Corpus>),
    Index(Index),
}

impl Source {
    fn total_bytes(&self) -> Option<u64> {
        match self {
            Self::Files(corpus) => corpus.total_bytes(),
            Self::Index(_) => None,
        }
    }
}

struct Run<'a> {
    input: &'a Input,
    observer: &'a dyn Observer,
    documents: AtomicU64,
    notes: Mutex<(Tally, Survey)>,
}

impl Run<'_> {
    fn advance(&self, bytes: u64) -> Result<(), IngestError> {
        self.observer.advance(bytes);
        if self.observer.is_cancelled() {
            Err(IngestError::Cancelled)
        } else {
            Ok(())
        }
    }

    fn add(&self, document: &Document<'_>, intake: &mut Intake<'_>) -> Result<(), IngestError> {
        self.documents.fetch_add(1, Relaxed);
        Ok(intake.add(document)?)
    }

    fn read(&self, batch: Batch, intake: &mut Intake<'_>) -> Result<(), IngestError> {
        self.advance(batch.input_bytes())?;
        let notes = || self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut outcome, mut last_source) = (Ok(()), String::new());
        batch.read(&mut |item| match item {
            _ if outcome.is_err() => {}
            Item::Document(read) => {
                if self.input.sync && last_source != read.source {
                    last_source = read.source.to_string();
                    notes().1.note_read(&read.source);
                }
                outcome = self.add(&read, intake);
            }
            Item::Skipped(skip) if self.input.strict && skip.is_error() => {
                outcome = Err(IngestError::Strict(skip))
            }
            Item::Skipped(skip) => {
                self.observer.skipped(&skip);
                let (tally, survey) = &mut *notes();
                tally.add(&skip);
                if self.input.sync {
                    survey.note_skipped(&skip);
                }
            }
            Item::Warning(warning) => self.observer.warning(&warning),
        });
        outcome
    }
}
