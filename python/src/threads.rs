//! Where does work run, so that Ctrl+C is heard and `fork` does no harm?
//!
//! Python runs signal handlers only on its main thread, between calls. Work therefore goes to
//! other threads while the caller waits and looks for signals. Threads do not survive a fork, and
//! rayon's global pool cannot be started again, so nothing here ever runs outside a pool of ours.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use zici_base::Cancel;

use crate::error::Result;
use crate::text::{BYTES_PER_TEXT, CHUNK_BYTES, utf8};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
/// For less text than this, getting the GIL back can take far longer than the work.
const DETACH_BYTES: usize = 16 << 10;

fn new_pool() -> PyResult<ThreadPool> {
    // The waiting caller reports a panic; rayon's default is to abort the interpreter.
    let pool = ThreadPoolBuilder::new().panic_handler(drop).build();
    pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))
}

/// This process's pool for short work. Only a holder of the GIL takes the lock, so it is free at
/// every fork. A parent's pool is leaked: dropping it would signal threads that are not there.
fn shared_pool(_: Python<'_>) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    match *slot {
        Some((owner, pool)) if owner == process => Ok(pool),
        _ => Ok(slot.insert((process, Box::leak(Box::new(new_pool()?)))).1),
    }
}

/// Work under way on another thread.
pub struct Job<T> {
    outcome: Receiver<Result<T>>,
    stop: Cancel,
}

impl<T: Send + 'static> Job<T> {
    /// Starts long work on threads of its own. It should end soon after it is cancelled.
    pub fn start(work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static) -> PyResult<Self> {
        // A pool that is dropped first finishes its work.
        Ok(Self::on(&new_pool()?, work))
    }

    fn on(pool: &ThreadPool, work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static) -> Self {
        let (sender, outcome) = channel();
        let stop = Cancel::default();
        let heeded = stop.clone();
        pool.spawn(move || _ = sender.send(work(&heeded)));
        Self { outcome, stop }
    }

    /// The work's outcome, or the exception of a signal handler.
    pub fn finish(mut self, py: Python<'_>) -> Result<T> {
        self.wait(py)
            .unwrap_or_else(|signal| Err(self.cancel(py, signal).into()))
    }

    /// Stops the work and waits until it has removed its files and released its locks, or until
    /// a further signal. Returns `reason`.
    pub fn cancel(mut self, py: Python<'_>, reason: PyErr) -> PyErr {
        self.stop.cancel();
        _ = self.wait(py);
        reason
    }

    fn wait(&mut self, py: Python<'_>) -> PyResult<Result<T>> {
        loop {
            let outcome = &mut self.outcome;
            match py.detach(move || outcome.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => {
                    let message = "a thread panicked, which is a bug in zici; see standard error";
                    return Ok(Err(PyRuntimeError::new_err(message).into()));
                }
            }
        }
    }
}

/// Runs work that only reads and is usually short. After a signal it is left to end by itself.
pub fn read_only<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    Job::on(shared_pool(py)?, |_| work()).wait(py)?
}

/// Runs `work` on one text: at once if that is short, or else as [`read_only`] does.
pub fn on_text<T: Send + 'static>(
    py: Python<'_>,
    text: &PyBackedStr,
    work: impl FnOnce(&str) -> T + Send + 'static,
) -> Result<T> {
    if text.len() < DETACH_BYTES {
        return Ok(work(text));
    }
    let text = text.clone_ref(py);
    read_only(py, move || Ok(work(&text)))
}

/// Runs `work` on each of an iterable's texts, on all cores, and lists what `convert` makes of the
/// results. `name` stands for the iterable in exceptions.
pub fn on_texts<'py, T: Send + 'static, R: pyo3::PyTypeInfo>(
    texts: &Bound<'py, PyAny>,
    name: &str,
    texts_per_chunk: usize,
    work: impl Fn(&str) -> Result<T> + Clone + Send + Sync + 'static,
    convert: impl Fn(T) -> PyResult<Bound<'py, R>>,
) -> Result<Bound<'py, PyList>> {
    let py = texts.py();
    let mut texts = texts.try_iter()?.enumerate().fuse();
    let lists = PyList::empty(py);
    loop {
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        while bytes < CHUNK_BYTES
            && chunk.len() < texts_per_chunk
            && let Some((number, text)) = texts.next()
        {
            let text = utf8(&text?, format_args!("{name}[{number}]"))?;
            bytes += text.len() + BYTES_PER_TEXT;
            chunk.push(text);
        }
        if chunk.is_empty() {
            return Ok(lists);
        }
        let work = work.clone();
        let results: Vec<T> = read_only(py, move || {
            chunk.par_iter().map(|text| work(text)).collect()
        })?;
        for result in results {
            lists.append(convert(result)?)?;
            py.check_signals()?;
        }
    }
}
