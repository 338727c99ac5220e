//! An index to count in, with the words to count by and the threads and memory to do it with.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use zici_analyzers::Analyzer;
use zici_base::Cancel;
use zici_index::{Grouping, Index, Scanned, Selection};

use crate::error::Result;
use crate::{Options, Statistic, Table, collocates, concordance, frequencies, keywords, new_words};

/// About what a thread needs to be of use. The first few are allowed whatever the memory.
const THREAD_MEMORY: usize = 16 << 20;
const FREE_THREADS: usize = 4;
const BYTES_PER_REPORT: usize = 1 << 20;

/// Is told a task, how much of it is done, and how much there is. Any thread may call it.
pub type Observer<'a> = &'a (dyn Fn(&str, u64, u64) + Sync);

/// Where and how statistics are counted.
#[derive(Clone)]
#[non_exhaustive]
pub struct Study<'a> {
    /// The corpus.
    pub index: &'a Index,
    /// The keywords' reference, if it is not in `index`.
    pub against: Option<&'a Index>,
    /// What the words are: `jieba` by default, whatever the index was built with. Its stop words
    /// are left out of lists, and still count in totals and windows.
    pub analyzer: Arc<dyn Analyzer>,
    /// Bytes to fill before counts go to a temporary file.
    pub memory: usize,
    /// 0 means one for each core.
    pub threads: usize,
    /// Stops the count from another thread, or at a deadline.
    pub cancel: Cancel,
    /// Watches a long count.
    pub observer: Observer<'a>,
}

impl<'a> Study<'a> {
    /// The name of the analyzer that gives the words unless another is chosen.
    pub const DEFAULT_ANALYZER: &'static str = "jieba";

    /// With all cores and 512 MiB.
    pub fn new(index: &'a Index) -> Result<Self> {
        Ok(Self {
            index,
            against: None,
            analyzer: zici_analyzers::analyzer(Self::DEFAULT_ANALYZER)?,
            memory: 512 << 20,
            threads: 0,
            cancel: Cancel::default(),
            observer: &|_, _, _| {},
        })
    }

    /// Counts, and returns the rows in their order.
    pub fn run(&self, statistic: Statistic, options: &Options) -> Result<Table> {
        options.validate()?;
        let selection = self.index.select(&options.filters)?;
        match statistic {
            Statistic::Concordance => concordance::run(self, selection, options),
            Statistic::Frequencies => frequencies::run(self, &selection, options),
            Statistic::Collocates => collocates::run(self, &selection, options),
            Statistic::Keywords => keywords::run(self, &selection, options),
            Statistic::NewWords => new_words::run(self, &selection, options),
        }
    }

    fn thread_count(&self) -> usize {
        let wanted = match self.threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        wanted.min(FREE_THREADS.max(self.memory / THREAD_MEMORY))
    }

    /// What one thread's table, waiting records or sorter may take. It has at most four at a time.
    pub(crate) fn memory_for_each(&self) -> usize {
        self.memory / self.thread_count() / 4
    }

    /// One state for each thread.
    pub(crate) fn workers<W>(&self, new: impl FnMut() -> W) -> Vec<W> {
        std::iter::repeat_with(new)
            .take(self.thread_count())
            .collect()
    }

    /// Gives each selected document to one of the workers.
    pub(crate) fn scan<W: Send>(
        &self,
        task: &str,
        (selection, grouping): (&Selection<'_>, Option<&Grouping<'_>>),
        workers: &mut [W],
        visit: impl Fn(&mut W, &Scanned<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (scan, total) = (selection.scan(grouping), selection.documents());
        let done = AtomicU64::new(0);
        in_parallel(workers, |worker| {
            let (mut documents, mut bytes) = (0, 0);
            scan.read(|document| {
                self.cancel.check()?;
                visit(worker, document)?;
                documents += 1;
                bytes += document.title.len() + document.text.len();
                if bytes >= BYTES_PER_REPORT {
                    (self.observer)(task, done.fetch_add(documents, Relaxed) + documents, total);
                    (documents, bytes) = (0, 0);
                }
                Ok(())
            })
        })
    }
}

/// Runs `work` for each worker at once, the first on this thread.
pub(crate) fn in_parallel<W: Send>(
    workers: &mut [W],
    work: impl Fn(&mut W) -> Result<()> + Sync,
) -> Result<()> {
    let Some((first, others)) = workers.split_first_mut() else {
        return Ok(());
    };
    thread::scope(|scope| {
        let others = others.iter_mut().map(|worker| scope.spawn(|| work(worker)));
        let others: Vec<_> = others.collect();
        let own = work(first);
        let joined = others.into_iter().map(|other| other.join());
        joined
            .map(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .fold(own, Result::and)
    })
}
