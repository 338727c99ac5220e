//! One thread's way into a writer.

use super::register::{Register, Reserved};
use super::revision::{Claim, Revision};
use crate::Document;
use crate::build::{ChunkBuilder, ShardBuffer, Workspace};
use crate::directory::{Manifest, RecordedAnalyzer};
use crate::error::{IndexError, Result};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

const MAX_DOCUMENT_BYTES: usize = 1 << 30;
/// The readers allow half of this, which leaves room to qualify an id.
const MAX_ID_BYTES: usize = 128 << 10;
/// What a thread's builders, one for each shard, may hold together.
const MAX_UNSEALED: usize = 12 << 20;

/// What a thread keeps from one batch to the next.
pub(super) struct Worker {
    builders: Vec<ChunkBuilder>,
    workspace: Workspace,
    pub claims: Vec<Claim>,
    pub bytes: u64,
    /// Documents whose id the last commit lacks.
    pub unclaimed: u64,
    /// The memory of all the builders.
    unsealed_bytes: usize,
}

impl Worker {
    pub fn new(shards: usize) -> Self {
        let builders = (0..shards).map(|_| ChunkBuilder::default()).collect();
        Self {
            builders,
            workspace: Workspace::default(),
            claims: Vec::new(),
            bytes: 0,
            unclaimed: 0,
            unsealed_bytes: 0,
        }
    }

    /// Also frees the builders' buffers, of which many shards would keep too many.
    pub fn seal_all(&mut self, shared: &Shared<'_>) -> Result<()> {
        for shard in 0..self.builders.len() {
            self.seal(shard, shared)?;
            self.builders[shard] = ChunkBuilder::default();
        }
        Ok(())
    }

    fn seal(&mut self, shard: usize, shared: &Shared<'_>) -> Result<()> {
        let builder = &mut self.builders[shard];
        if !builder.is_empty() {
            self.unsealed_bytes = self.unsealed_bytes.saturating_sub(builder.memory());
            let memory = shared.buffers[shard].absorb(
                shared.dir,
                builder,
                &mut self.workspace,
                shared.threads,
            )?;
            shared.used.fetch_add(memory, Relaxed);
        }
        Ok(())
    }
}

/// What all threads of a writer see.
pub(super) struct Shared<'a> {
    pub dir: &'a Path,
    pub analyzer: &'a RecordedAnalyzer,
    pub manifest: &'a Manifest,
    pub is_rehearsal: bool,
    pub reserved: &'a Mutex<Reserved>,
    pub threads: usize,
    pub revision: &'a Revision,
    pub buffers: &'a [ShardBuffer],
    pub used: &'a AtomicUsize,
    pub budget: usize,
}

impl Shared<'_> {
    pub fn is_full(&self) -> bool {
        self.used.load(Relaxed) >= self.budget
    }
}

/// Takes the documents of one batch, in [`IndexWriter::add_batches`](crate::IndexWriter::add_batches).
pub struct Intake<'a> {
    pub(super) shared: &'a Shared<'a>,
    pub(super) worker: &'a mut Worker,
    /// The next document's place in the input.
    pub(super) sequence: u64,
    pub(super) is_broken: &'a AtomicBool,
}

/// A batch's place in the input. Of two documents with one id, the later wins.
#[derive(Debug, Clone, Copy)]
pub struct InputPlace(u64);

impl<'a> Intake<'a> {
    /// Locks the writer's ids for this thread.
    pub fn register(&self) -> Register<'a> {
        let shared = self.shared;
        Register {
            manifest: shared.manifest,
            revision: shared.revision,
            reserved: (shared.reserved.lock()).unwrap_or_else(PoisonError::into_inner),
            used: shared.used,
        }
    }

    /// Where the next document goes.
    pub fn place(&self) -> InputPlace {
        InputPlace(self.sequence)
    }

    /// Goes on from the place of a batch that another thread took, to add that batch's documents.
    pub fn go_to(&mut self, place: InputPlace) {
        self.sequence = place.0;
    }

    /// As [`IndexWriter::add`](crate::IndexWriter::add).
    pub fn add(&mut self, document: &Document<'_>) -> Result<()> {
        self.add_hashed(document, document.content_hash())
    }

    /// As [`add`](Self::add), for a caller that has the document's content hash already.
    pub fn add_hashed(&mut self, document: &Document<'_>, hash: u64) -> Result<()> {
        let (shared, worker) = (self.shared, &mut *self.worker);
        let refuse = |cause| IndexError::BadDocument {
            id: document.id.chars().take(200).collect(),
            cause,
        };
        if document.id.len().max(document.source.len()) > MAX_ID_BYTES {
            return Err(refuse("its id or source is longer than 128 KiB"));
        } else if document.content_bytes() > MAX_DOCUMENT_BYTES {
            return Err(refuse("it is larger than 1 GiB; split it"));
        }
        self.sequence += 1;
        let shard = shared.manifest.shard_of(&document.id);
        let claim = shared
            .revision
            .claim(shard, document, hash, self.sequence)?;
        worker.unclaimed += u64::from(claim.is_none());
        if !shared.is_rehearsal && !claim.is_some_and(|claim| claim.is_unchanged) {
            let analyzer = &**shared.analyzer.get()?;
            let (is_stored, workspace) = (shared.manifest.stored, &mut worker.workspace);
            let builder = &mut worker.builders[shard];
            let before = builder.memory();
            let added = builder.add(
                document,
                (self.sequence, hash),
                analyzer,
                is_stored,
                workspace,
            );
            worker.unsealed_bytes =
                (worker.unsealed_bytes + builder.memory()).saturating_sub(before);
            added.map_err(refuse)?;
        }
        worker.bytes += document.content_bytes() as u64;
        if let Some(claim) = claim {
            worker.claims.push(claim);
            shared.used.fetch_add(3 * size_of::<Claim>(), Relaxed);
        }
        let sealed = if worker.unsealed_bytes >= MAX_UNSEALED.min(shared.budget) {
            worker.seal_all(shared)
        } else if worker.builders[shard].is_full() {
            worker.seal(shard, shared)
        } else {
            Ok(())
        };
        sealed.inspect_err(|_| self.is_broken.store(true, Relaxed))
    }
}
