//! Documents cross the shuffle in blocks, so that the JVM never handles them one by one.
//!
//! ```text
//! block    = DOCUMENTS document+ | NOTES json
//! document = a `Document` in postcard's encoding
//! ```

use zici_base::Document;

use crate::error::{Result, SparkError};

pub(super) const DOCUMENTS: u8 = 0;
pub(super) const NOTES: u8 = 1;

/// Keeps a task's number within its bits of a key.
pub(super) const MAX_TASKS: usize = 1 << 20;

/// Sorts by partition and then in input order. `Cluster.java` reads the top 16 bits.
pub(super) fn key(partition: usize, task: usize, sequence: u64) -> u64 {
    (partition as u64) << 48 | (task as u64) << 28 | sequence
}

pub(super) fn push(block: &mut Vec<u8>, document: &Document<'_>) {
    if block.is_empty() {
        block.push(DOCUMENTS);
    }
    postcard::to_io(document, block).expect("a document serializes, and a Vec takes any bytes");
}

/// Takes the first document off the rest of a block.
pub(super) fn pop<'a>(rest: &mut &'a [u8]) -> Result<Document<'a>> {
    let damaged = |_| SparkError::Failed("a block was damaged in Spark's shuffle".into());
    let document;
    (document, *rest) = postcard::take_from_bytes(rest).map_err(damaged)?;
    Ok(document)
}
