//! Documents cross the shuffle in blocks, so that the JVM never handles them one by one.
//!
//! ```text
//! block    = DOCUMENTS document+ | NOTES json
//! document = id title url text source    each a length:u32, little-endian, then UTF-8
//! ```

use zici_index::Document;

use crate::error::{Result, SparkError};

pub(super) const DOCUMENTS: u8 = 0;
pub(super) const NOTES: u8 = 1;

/// Keeps a task's number within its bits of a key.
pub(super) const MAX_TASKS: usize = 1 << 20;

/// Sorts by partition and then in input order. `Cluster.java` reads the top 16 bits.
pub(super) fn key(partition: usize, task: usize, sequence: u64) -> u64 {
    (partition as u64) << 48 | (task as u64) << 28 | sequence
}

pub(super) fn push(block: &mut Vec<u8>, document: &zici_corpora::Document<'_>) {
    if block.is_empty() {
        block.push(DOCUMENTS);
    }
    let zici_corpora::Document {
        id,
        title,
        url,
        text,
        source,
        ..
    } = document;
    for field in [id, title, url, text, source] {
        block.extend((field.len() as u32).to_le_bytes());
        block.extend(field.as_bytes());
    }
}

/// Takes the first document off the rest of a block.
pub(super) fn pop<'a>(rest: &mut &'a [u8]) -> Result<Document<'a>> {
    let mut field = || {
        let (len, after) = rest.split_first_chunk()?;
        let bytes;
        (bytes, *rest) = after.split_at_checked(u32::from_le_bytes(*len) as usize)?;
        simdutf8::basic::from_utf8(bytes).ok()
    };
    match std::array::from_fn(|_| field()) {
        [Some(id), Some(title), Some(url), Some(text), Some(source)] => {
            Ok(Document::new(id, text).title(title).url(url).source(source))
        }
        _ => Err(SparkError::Failed(
            "a block was damaged in Spark's shuffle".into(),
        )),
    }
}
