//! Settings of a writer, and its report.

use crate::directory::MAX_SHARDS;
use crate::error::{IndexError, Result};
use serde::{Deserialize, Serialize};
use zici_base::Cancel;

/// How to build or update an index. None of these changes any search result.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct WriteOptions {
    /// How many parts a new index has, from 1 to 4096. One is fastest on one machine.
    pub shards: u32,
    /// Worker threads; 0 means one for each core. A small `memory` allows fewer.
    pub threads: usize,
    /// Bytes to fill before a segment is written out.
    pub memory: usize,
    /// Whether a new index keeps each title, URL and text, for snippets and exact search.
    pub store: bool,
    /// Whether to wait for another writer to finish, rather than fail.
    pub wait: bool,
    /// Once this is cancelled, the writer gives up at its next step and publishes nothing.
    pub cancel: Cancel,
}

impl Default for WriteOptions {
    fn default() -> Self {
        Self {
            shards: 1,
            threads: 0,
            memory: 512 << 20,
            store: true,
            wait: false,
            cancel: Cancel::default(),
        }
    }
}

/// What each thread holds apart from sealed chunks: its input, builders and scratch space.
const THREAD_MEMORY: usize = 24 << 20;
/// Threads whose memory comes out of the fixed allowance above the budget.
const FREE_THREADS: usize = 2;
/// Keeps a segment's tables and token counts within 32 bits.
const MAX_BUFFER: usize = 2 << 30;

impl WriteOptions {
    pub(crate) fn checked_shards(&self) -> Result<usize> {
        let shards = self.shards as usize;
        if !(1..=MAX_SHARDS).contains(&shards) {
            return Err(IndexError::BadOption(format!(
                "an index has 1 to {MAX_SHARDS} shards, not {shards}"
            )));
        }
        Ok(shards)
    }

    pub(crate) fn check_cancel(&self) -> Result<()> {
        self.cancel.check().map_err(|_| IndexError::Cancelled)
    }

    /// The threads to start, and the memory that this leaves for sealed chunks.
    pub(super) fn threads_and_buffer(&self) -> (usize, usize) {
        let wanted = match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let threads = wanted.min(FREE_THREADS + self.memory / 2 / THREAD_MEMORY);
        let buffer = self.memory - threads.saturating_sub(FREE_THREADS) * THREAD_MEMORY;
        (threads, buffer.clamp(1, MAX_BUFFER))
    }
}

/// What one commit did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Documents now in the index.
    pub documents: u64,
    /// Documents whose id was not in the index before.
    pub added: u64,
    /// Documents that gave way to a later one with the same id.
    pub replaced: u64,
    /// Documents passed over because the index already had them.
    pub unchanged: u64,
    /// Documents of the previous commit that were removed.
    pub deleted: u64,
    /// Bytes of title, URL, text and rest that the writer was given.
    pub bytes: u64,
}
