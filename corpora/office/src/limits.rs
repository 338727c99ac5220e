//! What may one file cost? No size that a file states is allocated: bytes are counted against a
//! [`Budget`] as they are made. A library whose work that does not bound runs on a thread that
//! can be given up on.

use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::{Error, Result};

/// The most that is held in one piece: a file, a stream inside it, or its text.
pub(crate) const MAX_BYTES: usize = 256 << 20;

/// Real files unpack to some ten times their size, and very repetitive ones to a hundred.
const UNPACKED_BYTES: u64 = 64 << 20;
const UNPACKED_RATIO: u64 = 200;

/// Several times what the deepest nesting that the parsers allow takes, unoptimised.
const STACK_BYTES: usize = 32 << 20;
const SECONDS: u64 = 30;
const SECONDS_PER_MIB: u64 = 2;

/// How many more bytes a file may unpack to. What is used twice counts twice, so this bounds time
/// as well as memory. Clones share one count.
#[derive(Clone)]
pub(crate) struct Budget(Arc<AtomicU64>);

impl Budget {
    pub fn for_file(bytes: u64) -> Self {
        Self(Arc::new((UNPACKED_BYTES + UNPACKED_RATIO * bytes).into()))
    }

    pub fn spend(&self, bytes: u64) -> Result<()> {
        let spent = (self.0).fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes));
        spent.map(drop).map_err(|_| Error::Expands)
    }

    /// The most that one piece may now take.
    pub fn room(&self) -> usize {
        self.0.load(Relaxed).min(MAX_BYTES as u64) as usize
    }
}

pub(crate) fn read_whole(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    match bytes.len() {
        ..=MAX_BYTES => Ok(bytes),
        _ => Err(Error::TooLarge("larger than the limit of 256 MiB")),
    }
}

pub(crate) fn check_text(len: usize) -> Result<()> {
    match len {
        ..=MAX_BYTES => Ok(()),
        _ => Err(Error::TooLarge("its text is past the limit of 256 MiB")),
    }
}

/// Runs a parser that neither recurses nor works without spending, so that a panic is an error.
pub(crate) fn caught<T>(parse: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(parse))
        .unwrap_or_else(|_| Err(Error::damaged("the parser failed on it")))
}

/// Runs any parser on a file of this size, so that a loop is an error too.
pub(crate) fn guarded<T: Send + 'static>(
    bytes: u64,
    parse: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
) -> Result<T> {
    let seconds = SECONDS + SECONDS_PER_MIB * (bytes >> 20);
    guarded_for(seconds, Budget::for_file(bytes), parse)
}

fn guarded_for<T: Send + 'static>(
    seconds: u64,
    budget: Budget,
    parse: impl FnOnce(&Budget) -> Result<T> + Send + 'static,
) -> Result<T> {
    let ((sender, receiver), own) = (mpsc::channel(), budget.clone());
    let parser = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || _ = sender.send(caught(|| parse(&own))))?;
    // Counted a second at a time, so that a process that was suspended loses only one.
    for _ in 0..seconds {
        if let Ok(outcome) = receiver.recv_timeout(Duration::from_secs(1)) {
            _ = parser.join();
            return outcome;
        }
    }
    // A thread cannot be killed, but it stops when it next spends.
    budget.0.store(0, Relaxed);
    Err(Error::TooSlow(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_error() {
        let outcome = guarded::<()>(0, |_| panic!("a bug"));
        assert!(matches!(outcome, Err(Error::Damaged(_))));
    }

    #[test]
    fn a_loop_is_given_up_on_and_then_ends() {
        let (ended, ending) = mpsc::channel();
        let outcome = guarded_for::<()>(1, Budget::for_file(0), move |budget| {
            while budget.spend(1).is_ok() {
                thread::sleep(Duration::from_millis(10));
            }
            _ = ended.send(());
            Err(Error::Expands)
        });
        assert_eq!(outcome, Err(Error::TooSlow(1)));
        assert_eq!(ending.recv(), Ok(()));
    }
}
