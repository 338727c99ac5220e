//! How a long call reports its advance and learns that it should stop.

use std::path::PathBuf;

use rayon::prelude::*;
use zici_base::Cancel;

use crate::error::Result;

/// How far one task of a long call has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// What is being done, such as `jieba: indexing`.
    pub task: &'a str,
    /// Units finished, in the task's own measure.
    pub done: u64,
    /// Units in all, or 0 if unknown.
    pub total: u64,
}

type Callback<'a> = Box<dyn FnMut(Step<'_>) + 'a>;

/// An observer of a long call, the way to stop it, and the keeper of its warnings and sources.
#[derive(Default)]
pub struct Progress<'a> {
    callback: Option<Callback<'a>>,
    cancel: Cancel,
    warnings: Vec<String>,
    pub(crate) corpus_files: Vec<PathBuf>,
}

impl<'a> Progress<'a> {
    /// Calls `callback` between steps, always on the caller's thread.
    pub fn new(callback: impl FnMut(Step<'_>) + 'a) -> Self {
        Self {
            callback: Some(Box::new(callback)),
            ..Self::default()
        }
    }

    /// Ends the call with [`EvalError::Cancelled`](crate::EvalError::Cancelled) once `cancel` says so.
    #[must_use]
    pub fn until(mut self, cancel: &Cancel) -> Self {
        self.cancel = cancel.clone();
        self
    }

    /// What was amiss with the input without stopping the call, since this was last asked.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The files whose documents were read, and whose text a result may therefore quote.
    pub fn corpus_files(&self) -> &[PathBuf] {
        &self.corpus_files
    }

    pub(crate) fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(crate) fn step(&mut self, task: &str, done: usize, total: usize) -> Result<()> {
        let step = Step {
            task,
            done: done as u64,
            total: total as u64,
        };
        if let Some(callback) = &mut self.callback {
            callback(step);
        }
        Ok(self.cancel.check()?)
    }

    /// Maps `items` on all cores, keeping their order.
    pub(crate) fn map<'i, T: Sync, U: Send>(
        &mut self,
        task: &str,
        items: &'i [T],
        work: impl Fn(&'i T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let mut results = Vec::with_capacity(items.len());
        for chunk in items.chunks(256 * rayon::current_num_threads()) {
            self.step(task, results.len(), items.len())?;
            results.extend(chunk.par_iter().map(&work).collect::<Result<Vec<U>>>()?);
        }
        Ok(results)
    }
}
