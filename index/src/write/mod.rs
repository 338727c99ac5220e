//! Building and updating an index: everything a writer does becomes one atomic commit.

mod commit;
mod fields;
mod intake;
mod merge;
mod options;
mod policy;
mod register;
mod revision;
mod sources;

pub use intake::{InputPlace, Intake};
pub use options::{Summary, WriteOptions};
pub use register::{Holder, Register};

use crate::build::ShardBuffer;
use crate::directory::{Commit, FORMAT, LockedDirectory, Manifest, RecordedAnalyzer};
use crate::error::{IndexError, Result};
use crate::stats::live_documents;
use crate::{Document, Index};
use commit::Compaction;
use intake::{Shared, Worker};
use policy::Goal;
use rayon::prelude::*;
use register::Reserved;
use revision::Revision;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use zici_analyzers::Analyzer;

/// A document's place in the input is its batch's number, then its own within the batch.
const BATCH_SHIFT: u32 = 28;

/// The one writer of an index. Nothing it does is visible until [`commit`](Self::commit);
/// dropping it instead leaves the index as it was.
pub struct IndexWriter {
    state: State,
    workers: Vec<Worker>,
    pool: Arc<rayon::ThreadPool>,
    /// The place in the input of the last document or deletion.
    sequence: u64,
    /// After a failed write some documents may be lost, so nothing may be committed.
    is_broken: AtomicBool,
    options: WriteOptions,
    /// The caller's record of what it read, if that is to be replaced.
    inputs: Option<Vec<u8>>,
    // Last, so that segments are closed before their files are removed.
    directory: LockedDirectory,
}

struct State {
    analyzer: RecordedAnalyzer,
    /// The commit being replaced, or an empty one for a new index.
    manifest: Manifest,
    goal: Goal,
    is_rehearsal: bool,
    revision: Revision,
    reserved: Mutex<Reserved>,
    buffers: Vec<ShardBuffer>,
    used: AtomicUsize,
    budget: usize,
    threads: usize,
    documents_before: u64,
}

impl State {
    fn shared<'a>(&'a self, dir: &'a Path) -> Shared<'a> {
        let Self {
            revision,
            buffers,
            used,
            ..
        } = self;
        Shared {
            dir,
            analyzer: &self.analyzer,
            manifest: &self.manifest,
            is_rehearsal: self.is_rehearsal,
            reserved: &self.reserved,
            threads: self.threads,
            revision,
            buffers,
            used,
            budget: self.budget,
        }
    }
}

impl IndexWriter {
    /// Starts a new index in a new or empty directory. If the directory holds an index, that one
    /// stays whole and searchable until the commit replaces it, and hands on its search defaults.
    pub fn create(
        dir: impl AsRef<Path>,
        analyzer: Arc<dyn Analyzer>,
        options: &WriteOptions,
    ) -> Result<Self> {
        let shards = options.checked_shards()?;
        let directory = LockedDirectory::acquire(dir.as_ref(), options)?;
        let analyzer = RecordedAnalyzer::of(analyzer);
        let replaced = Manifest::read(&directory.path);
        let manifest = Manifest {
            format: FORMAT,
            first_format: FORMAT,
            defaults: replaced.map(|old| old.defaults).unwrap_or_default(),
            analyzer: analyzer.write(&directory.path)?,
            compiled: None,
            inputs: None,
            stored: options.store,
            shards: vec![Vec::new(); shards],
            fields: Default::default(),
        };
        let empty = Commit {
            manifest,
            analyzer,
            segments: Vec::new(),
        };
        Self::new(directory, empty, Goal::Build, options)
    }

    /// Opens an index for updating. It keeps its own analyzer, `shards` and `store`.
    pub fn open(dir: impl AsRef<Path>, options: &WriteOptions) -> Result<Self> {
        Self::reopen(dir.as_ref(), None, options)
    }

    /// As [`open`](Self::open), given the analyzer that built the index. Any other is refused.
    pub fn open_with(
        dir: impl AsRef<Path>,
        analyzer: Arc<dyn Analyzer>,
        options: &WriteOptions,
    ) -> Result<Self> {
        Self::reopen(dir.as_ref(), Some(analyzer), options)
    }

    fn reopen(
        dir: &Path,
        analyzer: Option<Arc<dyn Analyzer>>,
        options: &WriteOptions,
    ) -> Result<Self> {
        if !Index::exists(dir) {
            return Err(IndexError::NotAnIndex(dir.to_owned()));
        }
        let directory = LockedDirectory::acquire(dir, options)?;
        let mut commit = Commit::latest(dir)?;
        commit.analyzer.confirm(analyzer.as_ref())?;
        Self::new(directory, commit, Goal::Update, options)
    }

    fn new(
        directory: LockedDirectory,
        commit: Commit,
        goal: Goal,
        options: &WriteOptions,
    ) -> Result<Self> {
        let (threads, budget) = options.threads_and_buffer();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| {
            IndexError::BadOption(format!("cannot start {threads} threads: {error}"))
        })?;
        let Commit {
            manifest,
            analyzer,
            segments,
        } = commit;
        let documents_before = live_documents(&segments);
        let mut segments = segments.into_iter();
        let revision = Revision::new(
            manifest
                .shards
                .iter()
                .map(|shard| segments.by_ref().take(shard.len()).collect())
                .collect(),
        );
        let buffers = manifest
            .shards
            .iter()
            .map(|_| ShardBuffer::default())
            .collect();
        Ok(Self {
            workers: (0..threads)
                .map(|_| Worker::new(manifest.shards.len()))
                .collect(),
            state: State {
                analyzer,
                manifest,
                goal,
                is_rehearsal: false,
                reserved: Mutex::default(),
                revision,
                buffers,
                used: AtomicUsize::new(0),
                budget,
                threads,
                documents_before,
            },
            pool: Arc::new(pool),
            sequence: 0,
            is_broken: AtomicBool::new(false),
            options: options.clone(),
            inputs: None,
            directory,
        })
    }

    /// Adds a document, in place of any earlier one with its id. An unchanged one costs only its hash.
    pub fn add(&mut self, document: &Document<'_>) -> Result<()> {
        let shared = self.state.shared(&self.directory.path);
        let mut intake = Intake {
            shared: &shared,
            worker: &mut self.workers[0],
            sequence: self.sequence,
            is_broken: &self.is_broken,
        };
        intake.add(document)?;
        self.sequence = intake.sequence;
        if shared.is_full() {
            self.make_room()
        } else {
            Ok(())
        }
    }

    /// As [`add`](Self::add) for each document in turn, but on all threads.
    pub fn add_all(&mut self, mut documents: &[Document<'_>]) -> Result<()> {
        let batches = std::iter::from_fn(|| {
            let mut bytes = 0;
            let is_enough = |document: &Document<'_>| {
                bytes += document.content_bytes() + 64;
                bytes >= 256 << 10
            };
            let len = documents
                .iter()
                .position(is_enough)
                .map_or(documents.len(), |last| last + 1);
            documents.split_off(..len).filter(|batch| !batch.is_empty())
        });
        self.add_batches(batches, |batch, intake| {
            batch.iter().try_for_each(|document| intake.add(document))
        })
    }

    /// Adds a stream of any size. Threads take batches in turn and `read` each into documents, so
    /// parsing runs in parallel too; about a megabyte makes a good batch. The result is that of
    /// adding the documents in order. The first error stops all threads.
    pub fn add_batches<B, E: From<IndexError> + Send>(
        &mut self,
        batches: impl Iterator<Item = B> + Send,
        read: impl Fn(B, &mut Intake<'_>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let source = Mutex::new((batches.fuse(), self.sequence >> BATCH_SHIFT));
        let (is_done, pool) = (AtomicBool::new(false), self.pool.clone());
        let next_batch = || {
            let (batches, number) = &mut *source.lock().unwrap_or_else(PoisonError::into_inner);
            *number += 1;
            batches.next().map(|batch| (batch, *number << BATCH_SHIFT))
        };
        while !is_done.load(Relaxed) {
            let shared = self.state.shared(&self.directory.path);
            let work = |worker: &mut Worker| {
                while !is_done.load(Relaxed) && !shared.is_full() {
                    let Some((batch, sequence)) = next_batch() else {
                        is_done.store(true, Relaxed);
                        break;
                    };
                    let mut intake = Intake {
                        shared: &shared,
                        worker,
                        sequence,
                        is_broken: &self.is_broken,
                    };
                    (self.options.check_cancel().map_err(E::from))
                        .and_then(|()| read(batch, &mut intake))
                        .inspect_err(|_| is_done.store(true, Relaxed))?;
                }
                Ok::<(), E>(())
            };
            let worked = pool.install(|| {
                self.workers
                    .par_iter_mut()
                    .with_max_len(1)
                    .try_for_each(work)
            });
            self.sequence =
                (source.lock().unwrap_or_else(PoisonError::into_inner).1 + 1) << BATCH_SHIFT;
            worked?;
            if shared.is_full() {
                self.make_room()?;
            }
        }
        Ok(())
    }

    /// Removes the document with this id. Returns whether the last commit had one.
    pub fn delete(&mut self, id: &str) -> Result<bool> {
        self.sequence += 1;
        let shard = self.state.manifest.shard_of(id);
        self.state.revision.delete(shard, id, self.sequence)
    }

    /// The search options that the commit will store, to change. [`Index::search_options`] starts
    /// from them.
    pub fn configure(&mut self) -> &mut crate::SearchDefaults {
        &mut self.state.manifest.defaults
    }

    /// Makes the commit merge each shard into as few segments as `memory` allows, without their
    /// deleted documents. Scores are then those of a fresh build.
    pub fn merge_all(&mut self) {
        self.state.goal = Goal::Full;
    }

    /// From now on nothing is indexed or written, and the commit only counts what would change.
    pub fn rehearse(&mut self) {
        self.state.is_rehearsal = true;
    }

    /// What stops this writer, for the caller's own long steps.
    pub fn cancel(&self) -> &zici_base::Cancel {
        &self.options.cancel
    }

    fn make_room(&mut self) -> Result<()> {
        self.flush()?;
        if !self.state.is_rehearsal {
            let reserved = self.state.reserved.get_mut();
            reserved
                .unwrap_or_else(PoisonError::into_inner)
                .note_flush();
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.options.check_cancel()?;
        let Self {
            state,
            workers,
            directory,
            ..
        } = self;
        let flushed = self.pool.install(|| {
            let shared = state.shared(&directory.path);
            workers
                .par_iter_mut()
                .try_for_each(|worker| worker.seal_all(&shared))?;
            state.revision.settle(
                workers
                    .iter_mut()
                    .flat_map(|worker| std::mem::take(&mut worker.claims))
                    .collect(),
            )?;
            let layout = state.analyzer.layout();
            state.used.store(0, Relaxed);
            state
                .revision
                .flush(&directory.path, &mut state.buffers, layout)
        });
        flushed.inspect_err(|_| self.is_broken.store(true, Relaxed))
    }

    /// Publishes every change at once. When this returns, the commit survives a crash.
    pub fn commit(mut self) -> Result<Summary> {
        if self.is_broken.load(Relaxed) {
            return Err(IndexError::Interrupted(self.directory.path.clone()));
        }
        self.flush()?;
        let added = self.workers.iter().map(|worker| worker.unclaimed).sum();
        let bytes = self.workers.drain(..).map(|worker| worker.bytes).sum();
        if self.state.is_rehearsal {
            let summary = self.state.revision.summary;
            let documents = self.state.documents_before + added - summary.deleted;
            return Ok(Summary {
                documents,
                added,
                bytes,
                ..summary
            });
        }
        self.write_inputs()?;
        let layout = self.state.analyzer.layout();
        let State {
            analyzer,
            revision,
            manifest,
            goal,
            budget,
            ..
        } = &mut self.state;
        fields::declare_carried(&mut manifest.fields, &revision.shards)?;
        revision.drop_repeated_ids()?;
        let compaction = Compaction {
            dir: &self.directory.path,
            goal: *goal,
            memory: *budget,
            stored: manifest.stored,
            layout,
            options: &self.options,
        };
        let (mut shards, mut documents) = (Vec::new(), 0);
        for shard in std::mem::take(&mut revision.shards) {
            let (entries, live) = self.pool.install(|| compaction.finish(shard))?;
            shards.push(entries);
            documents += live;
        }
        let mut next = Manifest {
            shards,
            ..manifest.clone()
        };
        self.options.check_cancel()?;
        // A commit that changes nothing leaves an index of an older format as it is.
        if Manifest::read(&self.directory.path).ok().as_ref() != Some(&next) {
            next.format = FORMAT;
            if next.compiled.is_none() {
                next.compiled = analyzer.write_compiled(&self.directory.path)?;
            }
            self.directory.publish(&next)?;
        }
        let added =
            (documents + revision.summary.deleted).saturating_sub(self.state.documents_before);
        Ok(Summary {
            documents,
            added,
            bytes,
            ..self.state.revision.summary
        })
    }
}
