//! The directory that holds topics, and adding, listing and removing them.

use std::path::{self, Path, PathBuf};
use std::time::Duration;

use zici_analyzers::Analyzer;

use crate::directory::{self, TopicDirectory};
use crate::error::{CrawlError, Result};
use crate::store::{Stage, Store, TopicId, TopicRow};
use crate::topic::settings::check_name;
use crate::{PartState, Settings, TopicSearcher, TopicStatus, time};

const DEFAULT_ANALYZER: &str = "hybrid";
/// A crawler stops at once when its topic is removed, but an indexer finishes first.
const REMOVAL_PATIENCE: Duration = Duration::from_secs(60);

/// A directory of topics. Any number of threads and processes may use it at once.
#[derive(Clone, Debug)]
pub struct Home(PathBuf);

impl Home {
    /// Checks that any database in `dir` can be read. Nothing is created until a topic is added.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let home = Self(path::absolute(dir).map_err(CrawlError::at(dir))?);
        home.store()?;
        Ok(home)
    }

    /// The directory, as an absolute path.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Adds a topic, or changes the one of that name; returns whether it is new.
    ///
    /// `edit` gets the topic's settings, or the defaults for a new one. With no `analyzer` the
    /// topic keeps the one it has, at first `hybrid`. A round in progress takes up the change.
    pub fn add(
        &self,
        name: &str,
        analyzer: Option<&dyn Analyzer>,
        edit: impl FnOnce(&mut Settings),
    ) -> Result<bool> {
        check_name(name)?;
        let edited = |mut settings: Settings| {
            edit(&mut settings);
            settings.checked()
        };
        let Some(store) = self.store()? else {
            // A refused topic leaves no directory behind.
            let settings = edited(Settings::default())?;
            directory::create_private(&self.0)?;
            return save(&Store::open(&self.database())?, name, analyzer, |_| {
                Ok(settings)
            });
        };
        save(&store, name, analyzer, edited)
    }

    /// Every topic, in order of name.
    pub fn topics(&self) -> Result<Vec<TopicStatus>> {
        let Some(store) = self.store()? else {
            return Ok(Vec::new());
        };
        store.read(|| {
            store
                .topics()?
                .into_iter()
                .map(|topic| self.status(&store, topic))
                .collect()
        })
    }

    /// The topics' names, in order. Cheaper than [`topics`](Self::topics), which counts pages.
    pub fn names(&self) -> Result<Vec<String>> {
        Ok(self.rows()?.into_iter().map(|topic| topic.name).collect())
    }

    /// One topic.
    pub fn topic(&self, name: &str) -> Result<TopicStatus> {
        let (store, _) = self.find(name)?;
        store.read(|| {
            let topic = store.topic(name)?.ok_or_else(|| self.no_such_topic(name))?;
            self.status(&store, topic)
        })
    }

    /// A searcher for the topic, which sees each new index without being reopened.
    pub fn searcher(&self, name: &str) -> Result<TopicSearcher> {
        let (store, topic) = self.find(name)?;
        Ok(TopicSearcher::new(self.clone(), store, topic.name))
    }

    /// Stops any round of the topic, and deletes it with its index and WARC files.
    pub fn remove(&self, name: &str) -> Result<()> {
        let store = self.store()?.ok_or_else(|| self.no_such_topic(name))?;
        let found = store.mark_removed(name)?;
        // This also finishes any removal that was interrupted.
        for topic in store.marked_removed()? {
            let directory = self.directory(topic);
            // No run starts once the name is gone, so the lock need only have been free.
            directory
                .lock(REMOVAL_PATIENCE)?
                .ok_or_else(|| CrawlError::Busy(name.to_owned()))?;
            directory.remove()?;
            store.delete_topic(topic)?;
        }
        found.then_some(()).ok_or_else(|| self.no_such_topic(name))
    }

    fn status(&self, store: &Store, topic: TopicRow) -> Result<TopicStatus> {
        let directory = self.directory(topic.id);
        // After a kill the stage still says what was being done; the lock says whether anyone is.
        let running = topic.stage != Stage::Idle && directory.is_locked();
        let state = |stage| {
            if running && topic.stage == stage {
                PartState::Running
            } else {
                PartState::Idle
            }
        };
        Ok(TopicStatus {
            crawler: state(Stage::Crawling),
            indexer: state(Stage::Indexing),
            started: topic.started.map(time::rfc3339),
            last_run: topic.ended.map(time::rfc3339),
            next_run: (!running).then(|| time::rfc3339(topic.next_crawl().max(time::now()))),
            documents: store.count_indexed(topic.id)?,
            queued: store.count_queued(topic.id)?,
            aside: store.count_aside(topic.id)?,
            name: topic.name,
            round: topic.round,
            failure: topic.failure,
            analyzer: topic.analyzer,
            settings: topic.settings,
            index: directory.index(),
            warc: directory.warc(),
        })
    }

    fn database(&self) -> PathBuf {
        self.0.join("topics.db")
    }

    /// A new connection, unless no topic was ever added.
    fn store(&self) -> Result<Option<Store>> {
        let path = self.database();
        path.try_exists()
            .map_err(CrawlError::at(&path))?
            .then(|| Store::open(&path))
            .transpose()
    }

    pub(crate) fn rows(&self) -> Result<Vec<TopicRow>> {
        self.store()?.map_or(Ok(Vec::new()), |store| store.topics())
    }

    pub(crate) fn find(&self, name: &str) -> Result<(Store, TopicRow)> {
        let store = self.store()?.ok_or_else(|| self.no_such_topic(name))?;
        let topic = store.topic(name)?.ok_or_else(|| self.no_such_topic(name))?;
        Ok((store, topic))
    }

    pub(crate) fn directory(&self, topic: TopicId) -> TopicDirectory {
        TopicDirectory::new(&self.0, topic)
    }

    pub(crate) fn no_such_topic(&self, name: &str) -> CrawlError {
        CrawlError::NoSuchTopic {
            name: name.to_owned(),
            home: self.0.clone(),
        }
    }
}

fn save(
    store: &Store,
    name: &str,
    analyzer: Option<&dyn Analyzer>,
    edited: impl FnOnce(Settings) -> Result<Settings>,
) -> Result<bool> {
    let config_of = |analyzer: &dyn Analyzer| {
        let problem = || {
            format!(
                "a topic cannot store the analyzer {:?}; use a built-in or TOML one",
                analyzer.name()
            )
        };
        analyzer
            .config()
            .cloned()
            .ok_or_else(|| CrawlError::BadSetting(problem()))
    };
    store.write(|| {
        let Some(old) = store.topic(name)? else {
            let topic = store.insert_topic(name, &edited(Settings::default())?)?;
            let default = zici_analyzers::analyzer(DEFAULT_ANALYZER)?;
            let analyzer = analyzer.unwrap_or(&*default);
            store.set_analyzer(topic, analyzer.name(), &config_of(analyzer)?)?;
            return Ok(true);
        };
        let settings = edited(old.settings.clone())?;
        if settings != old.settings {
            store.update_settings(&old, &settings)?;
        }
        if let Some(analyzer) = analyzer {
            let config = config_of(analyzer)?;
            if config != store.analyzer(old.id)? {
                store.set_analyzer(old.id, analyzer.name(), &config)?;
            }
        }
        Ok(false)
    })
}
