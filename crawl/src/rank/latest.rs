//! A topic's latest index with its signals, whatever has become of the home's files meanwhile.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use zici_index::Index;

use super::indexer;
use crate::error::{CrawlError, Result};
use crate::store::{Signals, Store, TopicId, TopicRow};
use crate::{Home, Terms};

pub(super) struct Snapshot {
    /// The topic, and how many of its changes the signals reflect.
    version: (TopicId, u64),
    pub index: Arc<Index>,
    pub signals: HashMap<String, Signals>,
    /// The pages of each story that has more than one, in order.
    copies: HashMap<usize, Vec<String>>,
}

impl Snapshot {
    fn new(topic: &TopicRow, index: Index, signals: Vec<(String, Signals)>) -> Self {
        let mut copies: HashMap<usize, Vec<String>> = HashMap::new();
        for (id, signals) in signals.iter().filter(|(_, signals)| signals.copies > 1) {
            copies.entry(signals.story).or_default().push(id.clone());
        }
        copies.values_mut().for_each(|ids| ids.sort());
        Self {
            version: (topic.id, topic.indexed_changes),
            index: Arc::new(index),
            signals: signals.into_iter().collect(),
            copies,
        }
    }

    /// Every other page that carries this one's story, whether or not it matches any query.
    pub fn copies_of(&self, id: &str) -> Vec<String> {
        let story = self
            .signals
            .get(id)
            .and_then(|page| self.copies.get(&page.story));
        let others = story.into_iter().flatten().filter(|other| *other != id);
        others.cloned().collect()
    }
}

pub(super) struct Latest {
    home: Home,
    name: String,
    store: Store,
    cached: Option<Arc<Snapshot>>,
}

impl Latest {
    pub fn new(home: Home, store: Store, name: String) -> Self {
        Self {
            home,
            name,
            store,
            cached: None,
        }
    }

    /// With the topic's ranking weights.
    pub fn snapshot(&mut self) -> Result<(Arc<Snapshot>, Terms)> {
        if !self.store.is_current() {
            self.cached = None;
            self.store = self.home.find(&self.name)?.0;
        }
        let (snapshot, weights) = match self.read(Self::open) {
            Err(CrawlError::Index(_)) if self.mend().is_ok() => self.read(Self::open),
            Err(CrawlError::Index(_)) => self.read(Self::build_aside),
            outcome => outcome,
        }?;
        self.cached = Some(Arc::clone(&snapshot));
        Ok((snapshot, weights))
    }

    fn topic(&self) -> Result<TopicRow> {
        let topic = self.store.topic(&self.name)?;
        topic.ok_or_else(|| self.home.no_such_topic(&self.name))
    }

    fn read(
        &self,
        load: fn(&Self, &TopicRow) -> Result<Snapshot>,
    ) -> Result<(Arc<Snapshot>, Terms)> {
        self.store.read(|| {
            let topic = self.topic()?;
            if topic.indexed_changes == 0 {
                return Err(CrawlError::NotIndexed(topic.name));
            }
            let snapshot = match &self.cached {
                Some(cached) if cached.version == (topic.id, topic.indexed_changes) => {
                    Arc::clone(cached)
                }
                _ => Arc::new(load(self, &topic)?),
            };
            Ok((snapshot, topic.settings.weights))
        })
    }

    fn open(&self, topic: &TopicRow) -> Result<Snapshot> {
        let earlier = self.cached.as_ref().filter(|it| it.version.0 == topic.id);
        // One that was built aside has no directory to reopen.
        let index = match earlier.and_then(|earlier| earlier.index.reopen().ok()) {
            Some(index) => index,
            None => Index::open(self.home.directory(topic.id).index())?,
        };
        Ok(Snapshot::new(topic, index, self.store.signals(topic.id)?))
    }

    /// Builds a lost index again in its place.
    fn mend(&self) -> Result<()> {
        let directory = self.home.directory(self.topic()?.id);
        let lock = directory.lock(Duration::from_millis(100))?;
        let _lock = lock.ok_or_else(|| CrawlError::Busy(self.name.clone()))?;
        indexer::refresh(&self.store, &|| self.topic(), &directory)
    }

    /// For a home that is read-only, or whose crawl will not reach its indexer for hours. An open
    /// index outlives its directory.
    fn build_aside(&self, topic: &TopicRow) -> Result<Snapshot> {
        let temporary =
            zici_base::temporary_dir().map_err(CrawlError::at(&std::env::temp_dir()))?;
        let signals = indexer::build(&self.store, topic, temporary.path())?;
        Ok(Snapshot::new(
            topic,
            Index::open(temporary.path())?,
            signals,
        ))
    }
}
