//! The topics of a home, which other processes add and remove while they are served.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use zici_crawl::{Home, TopicSearcher, TopicStatus};

use crate::problem::Problem;

pub(crate) struct Topics {
    home: Home,
    searchers: Mutex<HashMap<String, Arc<TopicSearcher>>>,
}

impl Topics {
    pub fn new(home: Home) -> Self {
        Self {
            home,
            searchers: Mutex::default(),
        }
    }

    fn searchers(&self) -> MutexGuard<'_, HashMap<String, Arc<TopicSearcher>>> {
        self.searchers
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn statuses(&self) -> Result<Vec<TopicStatus>, Problem> {
        Ok(self
            .home
            .topics()?
            .into_iter()
            .map(TopicStatus::for_visitors)
            .collect())
    }

    /// Also lets go of the indexes of removed topics, whose disk space is held until then.
    pub fn names(&self) -> Result<Vec<String>, Problem> {
        let names = self.home.names()?;
        self.searchers().retain(|name, _| names.contains(name));
        Ok(names)
    }

    /// The searcher of the topic with this name, or else of the first.
    pub fn searcher(&self, name: Option<&str>) -> Result<Arc<TopicSearcher>, Problem> {
        let name = match name {
            Some(name) => name.to_owned(),
            None => self.names()?.into_iter().next().ok_or(Problem::NoTopics)?,
        };
        if let Some(searcher) = self.searchers().get(&name) {
            return Ok(Arc::clone(searcher));
        }
        // Only names as they are listed get in, so requests cannot make the cache grow.
        if !self.names()?.contains(&name) {
            return Err(Problem::NoSuchTopic(name));
        }
        let searcher = Arc::new(self.home.searcher(&name)?);
        Ok(Arc::clone(self.searchers().entry(name).or_insert(searcher)))
    }
}
