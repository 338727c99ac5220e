//! One crawl of a topic.
//!
//! One thread owns the database and the WARC file. Its `scheduler` picks the next request, a
//! `worker` thread makes it and reads the answer, the `ledger` records what came of it, and
//! `discovery` queues the page's links.

mod discovery;
mod host;
mod ledger;
mod outage;
mod redirects;
mod scheduler;
mod warc;
mod worker;

use zici_base::Cancel;

use crate::directory::TopicDirectory;
use crate::error::Result;
use crate::rank::indexer;
use crate::run::Observer;
use crate::store::{Store, TopicRow};

pub(crate) enum Ending {
    Finished,
    Cancelled,
    /// The topic was changed or removed meanwhile.
    Redefined,
}

/// Begins or resumes a crawl. The caller holds the topic's lock; `current` reads its row.
pub(crate) fn crawl(
    store: &Store,
    current: &dyn Fn() -> Result<TopicRow>,
    directory: &TopicDirectory,
    cancel: &Cancel,
    observer: Observer,
) -> Result<Ending> {
    // In one transaction, so that a change to the topic is either used here or noticed later.
    let ledger = store.write(|| ledger::Ledger::open(store, current()?, directory))?;
    let index = || indexer::refresh(store, current, directory);
    scheduler::Scheduler::new(store, ledger)?.run(cancel, observer, &index)
}
