//! What is served. Routes search an index and a topic in the same way.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use zici_analyzers::Analyzer;
use zici_crawl::{Home, TopicHit, TopicResults, TopicSearchOptions, TopicSearcher, TopicStatus};
use zici_index::{Hit, Index, Overview, Results};

use crate::ServeError;
use crate::live::LiveIndex;
use crate::params::Params;
use crate::problem::Problem;
use crate::search::Search;
use crate::topics::Topics;

/// What a [`Server`](crate::Server) searches.
pub struct Source(Kind);

enum Kind {
    Index(LiveIndex),
    Topics(Topics),
}

/// What one request searches.
pub(crate) enum Collection {
    Index(Arc<Index>),
    Topic(Arc<TopicSearcher>),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Found {
    Index(Results),
    Topic(TopicResults),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Status {
    Index {
        #[serde(flatten)]
        overview: Overview,
        /// Why an older commit is being served.
        stale: Option<String>,
    },
    Topics {
        topics: Vec<TopicStatus>,
    },
}

impl Source {
    /// The index in this directory, at whichever commit is the latest.
    pub fn index(dir: impl AsRef<Path>) -> Result<Self, ServeError> {
        Ok(Self(Kind::Index(LiveIndex::open(dir.as_ref())?)))
    }

    /// Every topic of a home, those added later included. Serving crawls nothing: a
    /// [`ControlCentre`](zici_crawl::ControlCentre), in this process or another, does that.
    pub fn topics(home: Home) -> Self {
        Self(Kind::Topics(Topics::new(home)))
    }

    /// The index; or the topic that `topic` in `params` names, by default the first.
    pub(crate) fn collection(&self, params: &Params) -> Result<Collection, Problem> {
        Ok(match &self.0 {
            Kind::Index(live) => Collection::Index(live.snapshot().index),
            Kind::Topics(topics) => Collection::Topic(topics.searcher(params.get("topic"))?),
        })
    }

    /// The analyzer of the collection's index, if it has one yet.
    pub(crate) fn analyzer(&self, params: &Params) -> Result<Option<Arc<dyn Analyzer>>, Problem> {
        match self
            .collection(params)
            .and_then(|collection| collection.index())
        {
            Ok(index) => Ok(Some(Arc::clone(index.analyzer()))),
            Err(problem) if problem.is_too_early() => Ok(None),
            Err(problem) => Err(problem),
        }
    }

    /// In order; empty for a plain index.
    pub(crate) fn topic_names(&self) -> Result<Vec<String>, Problem> {
        Ok(match &self.0 {
            Kind::Index(_) => Vec::new(),
            Kind::Topics(topics) => topics.names()?,
        })
    }

    pub(crate) fn status(&self) -> Result<Status, Problem> {
        Ok(match &self.0 {
            Kind::Index(live) => {
                let snapshot = live.snapshot();
                Status::Index {
                    overview: live.overview(&snapshot.index)?,
                    stale: snapshot.stale.map(|error| error.to_string()),
                }
            }
            Kind::Topics(topics) => Status::Topics {
                topics: topics.statuses()?,
            },
        })
    }
}

impl Collection {
    pub fn index(&self) -> Result<Arc<Index>, Problem> {
        match self {
            Self::Index(index) => Ok(Arc::clone(index)),
            Self::Topic(searcher) => Ok(searcher.index()?),
        }
    }

    pub fn search(&self, search: &Search<'_>) -> Result<Found, Problem> {
        Ok(match self {
            Self::Index(index) => Found::Index(index.search(search.query, &search.options)?),
            Self::Topic(searcher) => {
                let mut topic_options = TopicSearchOptions::default();
                topic_options.collapse = search.collapse;
                Found::Topic(searcher.search(search.query, &search.options, &topic_options)?)
            }
        })
    }

    /// How many hits there are, up to `limit`.
    pub fn count(&self, search: &Search<'_>, limit: usize) -> Result<usize, Problem> {
        Ok(self.search(&search.bare(limit))?.listed().hits.len())
    }
}

/// The answer of an index or a topic, as a page lists it.
pub(crate) type Listed = Results<Vec<ListedHit>>;

pub(crate) struct ListedHit {
    pub hit: Hit,
    /// The other pages that carry its story, and how many other sites they are on.
    pub also_at: Vec<String>,
    pub also_on_sites: usize,
}

impl Found {
    pub fn listed(self) -> Listed {
        let document = |hit| ListedHit {
            hit,
            also_at: Vec::new(),
            also_on_sites: 0,
        };
        let page = |page: TopicHit| ListedHit {
            hit: page.hit,
            also_at: page.also_at,
            also_on_sites: page.also_on_sites,
        };
        match self {
            Self::Index(results) => {
                results.map_hits(|hits| hits.into_iter().map(document).collect())
            }
            Self::Topic(results) => results.map_hits(|hits| hits.into_iter().map(page).collect()),
        }
    }
}
