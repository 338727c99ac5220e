//! One round of a topic: under its lock, the crawler and then the indexer.

use std::time::Duration;

use zici_base::Cancel;

use crate::crawler::{self, Ending};
use crate::error::{CrawlError, Result};
use crate::rank::indexer;
use crate::store::{Store, TopicRow};
use crate::{Home, Round};

/// Long enough to outlast a status check, which holds the lock for an instant.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

/// Called with the counts so far, at least five times a second.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(&Round);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum When {
    Now,
    IfDue,
}

impl Home {
    /// Crawls the topic now, or finishes a crawl that was interrupted, and then indexes it if
    /// anything changed. `progress` sees the counts as they grow.
    ///
    /// Pages that fail are counted in the [`Round`]; they are not errors.
    pub fn run(&self, name: &str, mut progress: impl FnMut(&Round)) -> Result<Round> {
        Ok(self
            .run_round(name, When::Now, &Cancel::default(), &mut progress)?
            .unwrap_or_default())
    }

    /// `None` if it was cancelled.
    pub(crate) fn run_round(
        &self,
        name: &str,
        when: When,
        cancel: &Cancel,
        observer: Observer,
    ) -> Result<Option<Round>> {
        let (store, topic) = self.find(name)?;
        let lock = self.directory(topic.id).lock(LOCK_PATIENCE)?;
        let _lock = lock.ok_or_else(|| CrawlError::Busy(name.to_owned()))?;
        store.set_failure(topic.id, None)?;
        let outcome = self.crawl_and_index(&store, &topic, when, cancel, observer);
        match &outcome {
            Ok(_) => {}
            Err(_) if !store.is_current() => return Err(self.no_such_topic(name)),
            // If the database is what failed, the caller still has the error.
            Err(error) => drop(store.set_failure(topic.id, Some(&error.to_string()))),
        }
        outcome
    }

    fn crawl_and_index(
        &self,
        store: &Store,
        locked: &TopicRow,
        when: When,
        cancel: &Cancel,
        observer: Observer,
    ) -> Result<Option<Round>> {
        let directory = self.directory(locked.id);
        let current = || {
            let topic = store
                .topic(&locked.name)?
                .filter(|topic| topic.id == locked.id && store.is_current());
            topic.ok_or_else(|| self.no_such_topic(&locked.name))
        };
        // Another process may have done the round while this one waited for the lock.
        if when == When::Now || current()?.crawl_is_due() {
            loop {
                match crawler::crawl(store, &current, &directory, cancel, observer)? {
                    Ending::Finished => break,
                    Ending::Cancelled => return Ok(None),
                    Ending::Redefined => {}
                }
            }
        }
        indexer::refresh(store, &current, &directory)?;
        Ok(Some(current()?.round))
    }
}
