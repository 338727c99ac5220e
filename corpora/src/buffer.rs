//! Byte buffers that are used again, since a fresh megabyte costs 256 page faults.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex};

/// The size that batches and portions aim for.
pub(crate) const CHUNK_BYTES: usize = 1 << 20;

const MAX_IDLE_BUFFERS: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Pool(Arc<Mutex<Vec<Vec<u8>>>>);

impl Pool {
    /// An empty buffer with room for a portion.
    pub fn take(&self) -> Buffer {
        let idle = self.0.lock().ok().and_then(|mut idle| idle.pop());
        let bytes = idle.unwrap_or_else(|| Vec::with_capacity(CHUNK_BYTES));
        Buffer {
            bytes,
            home: Some(self.clone()),
        }
    }
}

#[derive(Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    home: Option<Pool>,
}

impl From<Vec<u8>> for Buffer {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, home: None }
    }
}

impl Deref for Buffer {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        &self.bytes
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // One that grew to hold a huge document must not stay resident.
        if self.bytes.capacity() <= 2 * CHUNK_BYTES
            && let Some(Ok(mut idle)) = self.home.as_ref().map(|pool| pool.0.lock())
            && idle.len() < MAX_IDLE_BUFFERS
        {
            self.bytes.clear();
            idle.push(std::mem::take(&mut self.bytes));
        }
    }
}
