//! A topic's settings, their defaults and their limits.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::keywords::{self, Keyword};
use super::scope::Scope;
use crate::error::{CrawlError, Result};
use crate::net::{http, urls};

const HOUR: Duration = Duration::from_secs(3600);
const MAX_NAME_CHARS: usize = 100;

/// Everything that defines a topic but its name and analyzer. Only seeds and keywords lack defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Where each round starts: URLs of pages, sitemaps or feeds.
    pub seeds: Vec<String>,
    /// A page is kept if its main text has one of these.
    pub keywords: Vec<Keyword>,
    /// How many links to follow from a seed.
    pub depth: u32,
    /// Where links may lead. Each entry is `sites` (the seeds' registrable domains), `hosts` (the
    /// seeds' hosts), `any`, a domain with its subdomains, or a URL prefix.
    pub scope: Vec<String>,
    /// The most pages that one round requests.
    pub max_pages: u64,
    /// The time from the end of one round to the start of the next.
    #[serde(with = "crate::time::seconds")]
    pub every: Duration,
    /// The least time from a host's answer to the next request to it.
    #[serde(with = "crate::time::seconds")]
    pub delay: Duration,
    /// The most time that one request may take.
    #[serde(with = "crate::time::seconds")]
    pub timeout: Duration,
    /// An HTTP proxy for every request, as `http://[user:password@]host:port`.
    pub proxy: Option<String>,
    /// The share of their text that two pages must have in common to carry the same story.
    pub similarity: f32,
    /// The weights of the ranking terms.
    pub weights: Terms,
}

/// A number for each term that a topic adds to the text score: its weight, or its part of a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Terms {
    /// For the topic's keywords in the page.
    pub keywords: f32,
    /// For the number of pages that carry the story.
    pub repeat: f32,
    /// For the number of sites that carry the story.
    pub spread: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seeds: Vec::new(),
            keywords: Vec::new(),
            depth: 3,
            scope: vec!["sites".to_owned()],
            max_pages: 5000,
            every: 24 * HOUR,
            delay: Duration::from_secs(1),
            timeout: Duration::from_secs(20),
            proxy: None,
            similarity: 0.88,
            weights: Terms {
                keywords: 0.2,
                repeat: 0.1,
                spread: 0.2,
            },
        }
    }
}

impl Settings {
    /// Checks every setting, and puts the seeds in their normal form.
    pub(crate) fn checked(mut self) -> Result<Self> {
        if self.seeds.is_empty() {
            return Err(bad(
                "a topic needs a seed, such as --seed https://example.com/news/",
            ));
        }
        self.seeds = self.seed_urls()?.into_iter().map(String::from).collect();
        keywords::check(&self.keywords)?;
        Scope::new(&self)?;
        self.parsed_proxy()?;
        within("depth", self.depth, 0..=1000)?;
        within("the page limit", self.max_pages, 1..=1_000_000)?;
        within(
            "the interval",
            self.every,
            Duration::from_millis(100)..=HOUR * 24 * 3650,
        )?;
        within("the delay", self.delay, Duration::ZERO..=HOUR)?;
        within(
            "the timeout",
            self.timeout,
            Duration::from_millis(10)..=HOUR,
        )?;
        within("similarity", self.similarity, 0.2..=1.0)?;
        for weight in [
            self.weights.keywords,
            self.weights.repeat,
            self.weights.spread,
        ] {
            within("a ranking weight", weight, 0.0..=1e6)?;
        }
        Ok(self)
    }

    pub(crate) fn seed_urls(&self) -> Result<Vec<Url>> {
        let parse = |seed: &String| {
            urls::parse(seed).map_err(|problem| bad(format!("seed {seed:?}: {problem}")))
        };
        self.seeds.iter().map(parse).collect()
    }

    pub(crate) fn parsed_proxy(&self) -> Result<Option<ureq::Proxy>> {
        self.proxy
            .as_deref()
            .map(http::proxy)
            .transpose()
            .map_err(bad)
    }

    /// Whether a round begun under `other` would fetch and keep the same pages.
    pub(crate) fn collects_like(&self, other: &Self) -> bool {
        self.seeds == other.seeds
            && self.keywords == other.keywords
            && self.depth == other.depth
            && self.scope == other.scope
            && self.max_pages == other.max_pages
            && self.proxy == other.proxy
    }
}

/// A name is only ever a value in the database, never a path, so nearly any text will do.
pub(crate) fn check_name(name: &str) -> Result<()> {
    let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if fits && name.trim() == name && !name.contains(char::is_control) {
        return Ok(());
    }
    Err(bad(format!(
        "a topic's name is 1 to {MAX_NAME_CHARS} printable characters with no space at either end"
    )))
}

pub(super) fn within<T: PartialOrd + Debug>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(bad(format!(
        "{what} is {value:?}; it must be from {least:?} to {most:?}"
    )))
}

pub(super) fn bad(problem: impl Into<String>) -> CrawlError {
    CrawlError::BadSetting(problem.into())
}
