//! Batches are parsed in any order, but ids are given out in the order of the input.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Takes numbered items from many threads, and lets each meet a shared state in its turn. A thread
/// whose item is early leaves it for another, and so waits only when many are.
pub(crate) struct Turns<T, S> {
    line: Mutex<Line<T, S>>,
    moved: Condvar,
}

struct Line<T, S> {
    next: usize,
    early: BTreeMap<usize, T>,
    is_abandoned: bool,
    state: S,
}

impl<T, S> Turns<T, S> {
    pub fn new(state: S) -> Self {
        Self {
            line: Mutex::new(Line {
                next: 0,
                early: BTreeMap::new(),
                is_abandoned: false,
                state,
            }),
            moved: Condvar::new(),
        }
    }

    fn line(&self) -> MutexGuard<'_, Line<T, S>> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Items are numbered from 0. The thread must then [`take`](Self::take) until there is none.
    pub fn hand_in(&self, number: usize, item: T) {
        self.line().early.insert(number, item);
    }

    /// Runs `step` on the next item, if that has been handed in.
    pub fn take<U>(&self, step: impl FnOnce(&mut S, T) -> U) -> Option<U> {
        let is_crowded = |line: &mut Line<T, S>| {
            !line.is_abandoned
                && line.early.len() > rayon::current_num_threads()
                && !line.early.contains_key(&line.next)
        };
        let line = self.moved.wait_while(self.line(), is_crowded);
        let line = &mut *line.unwrap_or_else(PoisonError::into_inner);
        let item = line
            .early
            .remove(&line.next)
            .filter(|_| !line.is_abandoned)?;
        line.next += 1;
        self.moved.notify_all();
        Some(step(&mut line.state, item))
    }

    /// Runs one thread's share. If that fails or panics, no thread waits for what it held.
    pub fn or_abandon<E>(&self, work: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        struct Abandon<'a, T, S>(&'a Turns<T, S>);
        impl<T, S> Drop for Abandon<'_, T, S> {
            fn drop(&mut self) {
                self.0.line().is_abandoned = true;
                self.0.moved.notify_all();
            }
        }
        let abandon = Abandon(self);
        work().map(|()| std::mem::forget(abandon))
    }

    pub fn into_state(self) -> S {
        let line = self.line.into_inner();
        line.unwrap_or_else(PoisonError::into_inner).state
    }
}
