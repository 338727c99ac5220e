//! Which URLs enter the frontier, and how promising is each?
//!
//! Promising links go first, so a page may be fetched before its shortest path is known. When a
//! shorter one turns up, its stored links are followed again. Which pages a whole crawl reaches
//! therefore does not depend on the order.

use std::collections::VecDeque;

use url::Url;

use crate::error::Result;
use crate::net::content::LinkKind;
use crate::net::urls;
use crate::store::{Entry, State, Store, TopicId, TopicRow, UNREACHED};
use crate::topic::scope::Scope;

/// Redirects, or sitemaps within sitemaps, in a row.
pub(super) const MAX_HOPS: u32 = 10;
/// How often a URL that redirects is asked again with the cookies that came since.
const MAX_REVISITS: u32 = 2;
/// After this many pages of one shape, none of them on topic, their links to each other are let go.
const MAX_BARREN_PAGES: u32 = 100;
/// A run queues at most this many links, and more for each page that it may fetch.
const MIN_ROOM: u64 = 100_000;
const ROOM_PER_PAGE: u64 = 100;

// A link's priority lies between these.
const SEED_PRIORITY: f64 = 100.0;
const OVERDUE_PRIORITY: f64 = 50.0;
const UNLINKED_PRIORITY: f64 = -1.0;

pub(super) struct Discovery<'a> {
    store: &'a Store,
    topic: TopicId,
    max_depth: u32,
    max_pages: u64,
    /// How many more URLs may be queued.
    room: u64,
    pub scope: Scope,
    /// The host and priority of each entry queued or promoted, until the scheduler takes them.
    pub queued: Vec<(String, f64)>,
}

impl<'a> Discovery<'a> {
    pub fn new(store: &'a Store, topic: &TopicRow) -> Result<Self> {
        Ok(Self {
            store,
            topic: topic.id,
            max_depth: topic.settings.depth,
            max_pages: topic.settings.max_pages,
            room: MIN_ROOM + ROOM_PER_PAGE * topic.settings.max_pages,
            scope: Scope::new(&topic.settings)?,
            queued: Vec::new(),
        })
    }

    /// Starts a frontier with the seeds and every kept page, since news drops off front pages.
    /// A quarter of the page limit goes to those unchecked longest, so that all get their turn.
    pub fn begin(&mut self, seeds: Vec<Url>) -> Result<()> {
        self.store.clear_frontier(self.topic)?;
        for (url, rank) in self.store.article_urls(self.topic)?.into_iter().zip(0..) {
            let priority = if rank < self.max_pages / 4 {
                OVERDUE_PRIORITY
            } else {
                UNLINKED_PRIORITY
            };
            self.store
                .put_entry(self.topic, &Entry::new(url, UNREACHED, priority))?;
        }
        seeds.into_iter().try_for_each(|url| {
            self.store
                .put_entry(self.topic, &Entry::new(url, 0, SEED_PRIORITY))
        })
    }

    /// Queues the stored links of a settled entry: those of its last answer, if this one failed.
    pub fn follow_links(&mut self, entry: Entry) -> Result<()> {
        let mut pages = VecDeque::from([entry]);
        while let Some(page) = pages.pop_front() {
            let links = self.store.links(self.topic, &page.url)?;
            // What a seed's sitemap or feed lists is as good as a seed.
            let (depth, hops) = match links.kind {
                LinkKind::Redirect => (page.depth, page.hops + 1),
                LinkKind::Listing if page.depth == 0 => (0, page.hops + 1),
                _ if page.depth < self.max_depth => (page.depth + 1, 0),
                _ => continue,
            };
            let shape = urls::shape(&page.url);
            for (url, words) in links.targets {
                if hops > MAX_HOPS || !self.scope.contains(&url) {
                    continue;
                }
                let (priority, echo) = if links.kind == LinkKind::Redirect {
                    // It takes the place of its source, so it needs no room of its own.
                    self.room += 1;
                    (page.priority, page.echo)
                } else {
                    let echo =
                        page.state != State::Kept && words == 0.0 && urls::shape(&url) == shape;
                    (self.promise(&page, &url, words)?, echo)
                };
                pages.extend(self.offer(Entry {
                    hops,
                    echo,
                    ..Entry::new(url, depth, priority)
                })?);
            }
        }
        Ok(())
    }

    /// Keywords in the link's words count most, then nearness to a seed, then an on-topic source
    /// and never having been fetched.
    fn promise(&self, source: &Entry, url: &Url, words: f32) -> Result<f64> {
        let bonus = |earned: bool, bonus: f64| if earned { bonus } else { 0.0 };
        Ok(bonus(words > 0.0, 2.0 + f64::from(words))
            + 1.0 / f64::from(source.depth + 1)
            + bonus(source.state == State::Kept, 0.25)
            + bonus(self.store.validators(self.topic, url)?.is_none(), 0.25))
    }

    /// Adds a URL, or improves its entry. Returns a settled entry that is now nearer to a seed.
    fn offer(&mut self, offered: Entry) -> Result<Option<Entry>> {
        let (entry, nearer) = match self.store.entry(self.topic, &offered.url)? {
            None if self.room == 0 => return Ok(None),
            None => {
                self.room = self.room.saturating_sub(1);
                (offered, false)
            }
            Some(old)
                if offered.depth >= old.depth
                    && offered.priority <= old.priority
                    && offered.echo >= old.echo =>
            {
                return Ok(None);
            }
            Some(old) => {
                let nearer = offered.depth < old.depth;
                let (depth, hops) = (offered.depth, offered.hops).min((old.depth, old.hops));
                let (priority, echo) =
                    (offered.priority.max(old.priority), offered.echo && old.echo);
                // An echo that was passed over gets another chance once a real link leads to it.
                let revived = old.state == State::Skipped && old.echo && !echo;
                let state = if revived { State::Queued } else { old.state };
                (
                    Entry {
                        state,
                        depth,
                        hops,
                        priority,
                        echo,
                        ..old
                    },
                    nearer,
                )
            }
        };
        self.store.put_entry(self.topic, &entry)?;
        if entry.state == State::Queued {
            self.queued
                .push((urls::host(&entry.url).to_owned(), entry.priority));
            return Ok(None);
        }
        Ok(nearer.then_some(entry))
    }

    /// Whether a queued entry belongs to an endless URL space, such as a calendar.
    pub fn looks_endless(&self, entry: &Entry) -> Result<bool> {
        let count = |state| {
            self.store
                .count_alike(self.topic, &entry.url, state, MAX_BARREN_PAGES)
        };
        Ok(entry.echo && count(State::Filtered)? == MAX_BARREN_PAGES && count(State::Kept)? == 0)
    }

    /// Queues a URL again if it has only redirected: many sites do until their cookie is set.
    pub fn ask_again(&mut self, url: &Url) -> Result<()> {
        if let Some(mut entry) = self.store.entry(self.topic, url)?
            && matches!(entry.state, State::Moved | State::Redirected)
            && entry.attempts < MAX_REVISITS
        {
            (entry.state, entry.attempts) = (State::Queued, entry.attempts + 1);
            self.store.put_entry(self.topic, &entry)?;
            self.queued
                .push((urls::host(url).to_owned(), entry.priority));
        }
        Ok(())
    }
}
