//! The one way to stop work that is under way.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Asks work to stop. Clones share one flag: the caller keeps one, and the work checks another
/// between its steps.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

/// Why work stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cancelled {
    /// [`Cancel::cancel`] was called.
    #[error("cancelled")]
    Asked,
    /// The deadline passed.
    #[error("stopped at its time limit")]
    Deadline,
}

impl Cancel {
    /// A clone that also stops its work once `limit` has passed.
    #[must_use]
    pub fn within(&self, limit: Duration) -> Self {
        let deadlines = [self.deadline, Instant::now().checked_add(limit)];
        Self {
            flag: Arc::clone(&self.flag),
            deadline: deadlines.into_iter().flatten().min(),
        }
    }

    /// Stops the work of every clone.
    pub fn cancel(&self) {
        self.flag.store(true, Relaxed);
    }

    /// An error once the work should stop. Without a deadline this is one load.
    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        match self.deadline {
            _ if self.flag.load(Relaxed) => Err(Cancelled::Asked),
            Some(deadline) if Instant::now() >= deadline => Err(Cancelled::Deadline),
            _ => Ok(()),
        }
    }

    /// Whether the work should stop.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.check().is_err()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_binds_one_clone_and_the_flag_binds_all() {
        let cancel = Cancel::default();
        let late = cancel.within(Duration::ZERO).within(Duration::MAX);
        assert_eq!(late.check(), Err(Cancelled::Deadline));
        assert_eq!(cancel.check(), Ok(()));
        late.cancel();
        assert_eq!(cancel.check(), Err(Cancelled::Asked));
    }
}
