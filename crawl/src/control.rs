//! Runs each topic when it is due. All its state is in the database, so it can end at any time.

use std::collections::HashMap;
use std::io;
use std::thread::{self, JoinHandle, ScopedJoinHandle};
use std::time::{Duration, Instant};

use zici_base::Cancel;

use crate::error::{CrawlError, Result};
use crate::run::When;
use crate::store::{TopicId, TopicRow};
use crate::{Home, Round};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A full disk or a damaged database is not mended by trying again at once.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(60);
const MAX_RUNNING_TOPICS: usize = 8;

/// What a [`ControlCentre`] reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A round ended, and searches see its result.
    Finished {
        /// The topic's name.
        topic: String,
        /// What the round did.
        round: Round,
    },
    /// A round could not finish, or the topics could not be read. It is tried again within a minute.
    Failed {
        /// The topic's name, if the error is one topic's.
        topic: Option<String>,
        /// What went wrong.
        error: CrawlError,
    },
}

/// Keeps every topic of a [`Home`] fresh, those added or changed later included, until dropped.
///
/// Dropping it stops the crawlers, which resume next time, and waits for any indexer.
pub struct ControlCentre {
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl ControlCentre {
    /// Starts in the background. `on_event` is called from its threads.
    pub fn start(home: Home, on_event: impl Fn(Event) + Send + Sync + 'static) -> io::Result<Self> {
        let cancel = Cancel::default();
        let scheduler = Scheduler {
            home,
            on_event,
            cancel: cancel.clone(),
        };
        let thread = thread::Builder::new()
            .name("control centre".to_owned())
            .spawn(move || scheduler.supervise())?;
        Ok(Self {
            cancel,
            thread: Some(thread),
        })
    }
}

impl Drop for ControlCentre {
    fn drop(&mut self) {
        self.cancel.cancel();
        if let Some(thread) = self.thread.take() {
            // A panic has been printed already, and another inside `drop` could abort.
            let _ = thread.join();
        }
    }
}

struct Scheduler<F> {
    home: Home,
    on_event: F,
    cancel: Cancel,
}

impl<F: Fn(Event) + Sync> Scheduler<F> {
    fn supervise(&self) {
        thread::scope(|scope| {
            let mut running: HashMap<TopicId, ScopedJoinHandle<bool>> = HashMap::new();
            let mut failed: HashMap<TopicId, Instant> = HashMap::new();
            let mut unreadable: Option<Instant> = None;
            while !self.cancel.is_cancelled() {
                for (topic, round) in running.extract_if(|_, round| round.is_finished()) {
                    if !round.join().unwrap_or(false) {
                        failed.insert(topic, Instant::now());
                    }
                }
                failed.retain(|_, when| when.elapsed() < PAUSE_AFTER_FAILURE);
                let due = self.due_topics().unwrap_or_else(|error| {
                    // Reading is tried again at once: the home may be half removed, or half copied.
                    if unreadable.is_none_or(|said| said.elapsed() > PAUSE_AFTER_FAILURE) {
                        unreadable = Some(Instant::now());
                        (self.on_event)(Event::Failed { topic: None, error });
                    }
                    Vec::new()
                });
                for topic in due
                    .into_iter()
                    .filter(|topic| !failed.contains_key(&topic.id))
                {
                    if running.len() < MAX_RUNNING_TOPICS {
                        running
                            .entry(topic.id)
                            .or_insert_with(|| scope.spawn(|| self.run(topic.name)));
                    }
                }
                thread::sleep(POLL_INTERVAL);
            }
        });
    }

    /// Those that no process is running, the one that has waited longest first.
    fn due_topics(&self) -> Result<Vec<TopicRow>> {
        let mut topics = self.home.rows()?;
        topics.retain(|topic| {
            topic.crawl_is_due()
                || topic.index_is_stale()
                || !self.home.directory(topic.id).has_index()
        });
        topics.retain(|topic| !self.home.directory(topic.id).is_locked());
        topics.sort_by_key(|topic| topic.ended);
        Ok(topics)
    }

    /// Returns false if it failed.
    fn run(&self, topic: String) -> bool {
        match self
            .home
            .run_round(&topic, When::IfDue, &self.cancel, &mut |_| {})
        {
            Ok(Some(round)) => (self.on_event)(Event::Finished { topic, round }),
            Ok(None) | Err(CrawlError::Busy(_) | CrawlError::NoSuchTopic { .. }) => {}
            Err(error) => {
                (self.on_event)(Event::Failed {
                    topic: Some(topic),
                    error,
                });
                return false;
            }
        }
        true
    }
}
