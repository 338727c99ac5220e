//! Where do this round's redirects lead, and what does that say of the pages that made them?

use url::Url;

use super::discovery::MAX_HOPS;
use super::worker::Redirect;
use crate::error::Result;
use crate::net::content::{LinkKind, Links};
use crate::net::http::Validators;
use crate::net::urls;
use crate::store::{Entry, State, Store, TopicId, TopicRow};
use crate::topic::scope::Scope;

/// So many kept pages of a host, with none that answers, are an outage and not deletions.
const OUTAGE_PAGES: usize = 3;

/// Where a chain of redirects ends.
#[derive(PartialEq)]
enum Destination {
    /// At a page that answered, or outside the crawl; and whether by way of a front page or a seed.
    Settled { via_front: bool },
    /// At a page that has not answered.
    Unknown,
    /// Nowhere: it loops or is too long.
    Endless,
}

pub(super) struct Redirects<'a> {
    store: &'a Store,
    topic: TopicId,
    seeds: Vec<Url>,
}

impl<'a> Redirects<'a> {
    pub fn new(store: &'a Store, topic: &TopicRow) -> Result<Self> {
        Ok(Self {
            store,
            topic: topic.id,
            seeds: topic.settings.seed_urls()?,
        })
    }

    /// Stores the redirect as its page's one link.
    pub fn record(&self, url: &Url, redirect: Redirect) -> Result<State> {
        let target = Some((redirect.target, 0.0)).filter(|(target, _)| urls::may_be_page(target));
        let mut links = Links::new(LinkKind::Redirect, target.into_iter().collect());
        let before = self.store.links(self.topic, url)?;
        links.is_repeated = before.kind == links.kind && before.targets == links.targets;
        (self.store).put_page(self.topic, url, &Validators::default(), &links)?;
        Ok(match redirect.is_permanent {
            true => State::Moved,
            false => State::Redirected,
        })
    }

    /// The kept pages that have moved for good, or that lead to the front page for a second round,
    /// which is how many sites say "not found".
    pub fn departed_articles(&self) -> Result<Vec<Url>> {
        let articles = |state| self.store.articles_in(self.topic, state);
        let mut departed = Vec::new();
        for url in articles(State::Moved)? {
            if matches!(self.destination(&url)?, Destination::Settled { .. }) {
                departed.push(url);
            }
        }
        let mut sent_home = Vec::new();
        for url in articles(State::Redirected)? {
            if self.store.links(self.topic, &url)?.is_repeated
                && self.destination(&url)? == (Destination::Settled { via_front: true })
            {
                sent_home.push(url);
            }
        }
        let mut answering = articles(State::Kept)?;
        answering.retain(|url| !self.is_front(url));
        answering.dedup_by(|a, b| urls::host(a) == urls::host(b));
        for pages in sent_home.chunk_by(|a, b| urls::host(a) == urls::host(b)) {
            let is_up = answering
                .iter()
                .any(|url| urls::host(url) == urls::host(&pages[0]));
            if is_up || pages.len() < OUTAGE_PAGES {
                departed.extend_from_slice(pages);
            }
        }
        Ok(departed)
    }

    fn is_front(&self, url: &Url) -> bool {
        urls::is_front_page(url) || self.seeds.contains(url)
    }

    fn destination(&self, url: &Url) -> Result<Destination> {
        let (mut url, mut via_front) = (url.clone(), false);
        for _ in 0..=MAX_HOPS {
            let entry = self.store.entry(self.topic, &url)?;
            match entry.map(|entry| (entry.state, entry.hops)) {
                Some((State::Moved | State::Redirected, MAX_HOPS..)) => break,
                Some((State::Moved | State::Redirected, _)) => {}
                Some((State::Queued | State::Failed | State::Skipped, _)) => {
                    return Ok(Destination::Unknown);
                }
                _ => return Ok(Destination::Settled { via_front }),
            }
            let Some((target, _)) = self.store.links(self.topic, &url)?.targets.pop() else {
                return Ok(Destination::Settled { via_front });
            };
            via_front |= self.is_front(&target);
            url = target;
        }
        Ok(Destination::Endless)
    }

    /// Why an entry that answered leads nowhere, if its topic's owner would want to know.
    pub fn dead_end(&self, entry: &Entry, scope: &Scope) -> Result<Option<String>> {
        let redirects = matches!(entry.state, State::Moved | State::Redirected);
        if redirects && self.destination(&entry.url)? == Destination::Endless {
            return Ok(Some(format!(
                "a redirect loop, or more than {MAX_HOPS} redirects"
            )));
        } else if entry.depth > 0 || !redirects && entry.state != State::Filtered {
            return Ok(None);
        }
        let links = self.store.links(self.topic, &entry.url)?;
        let stays_in = links.kind == LinkKind::Anchor
            || links.targets.iter().any(|(url, _)| scope.contains(url));
        let outside = links.targets.first().filter(|_| !stays_in);
        Ok(outside.map(|(url, _)| {
            format!("leads only out of the topic's scope, to {url}; widen it with --scope")
        }))
    }
}
