//! Buffers that a thread keeps from one text to the next, so that analysis does not allocate.

use std::cell::Cell;
use std::thread::LocalKey;

/// Buffers grown for a longer text than this are freed, not kept for the life of the thread.
const MAX_KEPT_TEXT_BYTES: usize = 1 << 20;

/// Lends this thread's buffers to `work`. A callback that analyses another text gets fresh ones.
pub(crate) fn with_scratch<T: Default>(
    slot: &'static LocalKey<Cell<T>>,
    text: &str,
    work: impl FnOnce(&mut T),
) {
    let mut scratch = slot.take();
    work(&mut scratch);
    if text.len() <= MAX_KEPT_TEXT_BYTES {
        slot.set(scratch);
    }
}
