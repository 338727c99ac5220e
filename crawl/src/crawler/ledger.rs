//! Records what became of each URL, in one transaction a page, and opens and closes the round.

use url::Url;

use super::discovery::{Destination, Discovery};
use super::warc::WarcWriter;
use super::worker::{Answer, Reply};
use crate::Round;
use crate::directory::TopicDirectory;
use crate::error::Result;
use crate::net::content::{Article, Content, LinkKind, Links};
use crate::net::http::{Response, Validators};
use crate::net::urls;
use crate::store::{Entry, Stage, State, Store, TopicRow};
use crate::topic::keywords::Matcher;

pub(super) enum Verdict {
    Read(Box<Response>, Content),
    NotModified,
    Redirect {
        target: Url,
        permanent: bool,
    },
    NotFound(String),
    Failed(String),
    /// By robots.txt.
    Blocked,
    Skipped,
}

impl Verdict {
    pub fn of(url: &Url, sent: &Validators, reply: Reply) -> Self {
        let Answer { response, content } = match reply {
            Ok(answer) => answer,
            Err(failure) => return Self::Failed(failure.message),
        };
        match (response.status.as_u16(), content, response.location(url)) {
            (_, Some(Ok(content)), _) => Self::Read(Box::new(response), content),
            (_, Some(Err(problem)), _) => Self::Failed(problem),
            (304, ..) if *sent != Validators::default() => Self::NotModified,
            (301 | 308, _, Some(target)) => Self::Redirect {
                target,
                permanent: true,
            },
            (302 | 303 | 307, _, Some(target)) => Self::Redirect {
                target,
                permanent: false,
            },
            (404 | 410, ..) => Self::NotFound(format!("HTTP {}", response.status)),
            _ => Self::Failed(format!("HTTP {}", response.status)),
        }
    }
}

pub(super) struct Ledger<'a> {
    store: &'a Store,
    /// As it was when the crawl began, but for `round`, which is kept up to date.
    pub topic: TopicRow,
    pub discovery: Discovery<'a>,
    warc: WarcWriter,
}

impl<'a> Ledger<'a> {
    /// Resumes the topic's unfinished crawl, or begins one. Runs inside a transaction.
    pub fn open(store: &'a Store, topic: TopicRow, directory: &TopicDirectory) -> Result<Self> {
        let warc = WarcWriter::recover(directory.warc(), topic.warc_number, topic.warc_length)?;
        store.set_warc(topic.id, warc.number, warc.length)?;
        store.forget_past_pauses()?;
        let mut ledger = Self {
            store,
            discovery: Discovery::new(store, &topic)?,
            topic,
            warc,
        };
        if ledger.topic.restart || ledger.topic.stage != Stage::Crawling {
            ledger.topic.round = Round::default();
            if ledger.topic.restart {
                ledger.apply_new_definition()?;
            }
            ledger.discovery.begin(ledger.topic.settings.seed_urls()?)?;
            store.start_crawl(ledger.topic.id)?;
            ledger.save_round()?;
        }
        Ok(ledger)
    }

    /// Drops the kept pages that the topic's scope and keywords no longer cover.
    fn apply_new_definition(&mut self) -> Result<()> {
        let keywords = Matcher::new(&self.topic.settings.keywords);
        for url in self.store.article_urls(self.topic.id)? {
            let article = self.store.article(self.topic.id, &url)?;
            if !self.discovery.scope.contains(&url)
                || article.is_some_and(|article| keywords.score(&article.text) == 0.0)
            {
                self.drop_article(&url)?;
            }
        }
        self.store.forget_filtered_validators(self.topic.id)
    }

    /// Ends the crawl.
    pub fn close(mut self) -> Result<()> {
        let (store, topic) = (self.store, self.topic.id);
        store.write(|| {
            // Only now is it known whether a move led anywhere: a broken redirect is an outage.
            for url in store.moved_articles(topic)? {
                if self.discovery.destination(&url)? == Destination::Settled {
                    self.drop_article(&url)?;
                }
            }
            self.topic.round.limit_reached = !store.queued_hosts(topic)?.is_empty();
            self.save_round()?;
            store.forget_unlinked_pages(topic)?;
            store.clear_frontier(topic)?;
            store.end_crawl(topic)
        })
    }

    /// Counts an error that is a host's and not a page's.
    pub fn report(&mut self, url: &Url, message: String) -> Result<()> {
        self.topic.round.add_error(url, message);
        self.save_round()
    }

    /// Notes a failed attempt at a URL that stays queued, and returns how many there have been.
    pub fn count_attempt(&self, url: &Url) -> Result<u32> {
        let mut entry = self.store.known_entry(self.topic.id, url)?;
        entry.attempts += 1;
        self.store.put_entry(self.topic.id, &entry)?;
        Ok(entry.attempts)
    }

    pub fn record(&mut self, url: &Url, verdict: Verdict) -> Result<()> {
        let store = self.store;
        store.write(|| {
            self.topic.round.fetched +=
                u64::from(!matches!(verdict, Verdict::Blocked | Verdict::Skipped));
            let state = self.apply(url, verdict)?;
            self.topic.round.kept += u64::from(state == State::Kept);
            self.topic.round.filtered += u64::from(state == State::Filtered);
            // Read again, since a shorter path to it may have turned up while it was being fetched.
            let entry = Entry {
                state,
                ..store.known_entry(self.topic.id, url)?
            };
            store.put_entry(self.topic.id, &entry)?;
            if let Some(problem) = self.discovery.dead_end(&entry)? {
                self.topic.round.add_error(url, problem);
            }
            self.discovery.follow_links(entry)?;
            self.save_round()
        })
    }

    fn apply(&mut self, url: &Url, verdict: Verdict) -> Result<State> {
        let (store, topic) = (self.store, self.topic.id);
        match verdict {
            Verdict::Read(response, Content { article, links }) => {
                store.put_page(topic, url, &response.validators(), &links)?;
                match article {
                    Some(article) => self.keep(url, &response, &article).map(|()| State::Kept),
                    None => self.drop_article(url).map(|_| State::Filtered),
                }
            }
            Verdict::NotModified => {
                store.mark_checked(topic, url)?;
                Ok(if store.article(topic, url)?.is_some() {
                    State::Kept
                } else {
                    State::Filtered
                })
            }
            Verdict::Redirect { target, permanent } => {
                let targets = urls::may_be_page(&target)
                    .then_some((target, 0.0))
                    .into_iter()
                    .collect();
                store.put_page(
                    topic,
                    url,
                    &Validators::default(),
                    &Links {
                        kind: LinkKind::Redirect,
                        targets,
                    },
                )?;
                Ok(if permanent {
                    State::Moved
                } else {
                    State::Redirected
                })
            }
            Verdict::NotFound(status) => {
                if !self.drop_article(url)? {
                    self.topic.round.add_error(url, status);
                }
                store.delete_page(topic, url).map(|()| State::Gone)
            }
            Verdict::Blocked => {
                self.topic.round.blocked += 1;
                self.drop_article(url)?;
                store.delete_page(topic, url).map(|()| State::Gone)
            }
            Verdict::Failed(problem) => {
                self.topic.round.add_error(url, problem);
                // Or it would be first in line for a check in every round.
                store.mark_checked(topic, url).map(|()| State::Failed)
            }
            Verdict::Skipped => {
                self.topic.round.skipped += 1;
                Ok(State::Skipped)
            }
        }
    }

    /// A page counts as changed only if its title or main text did.
    fn keep(&mut self, url: &Url, response: &Response, article: &Article) -> Result<()> {
        if self.store.article(self.topic.id, url)?.as_ref() == Some(article) {
            return Ok(());
        }
        self.topic.round.changed += 1;
        self.warc.append(url, response)?;
        self.store
            .set_warc(self.topic.id, self.warc.number, self.warc.length)?;
        self.store.put_article(self.topic.id, url, article)
    }

    fn drop_article(&mut self, url: &Url) -> Result<bool> {
        let dropped = self.store.delete_article(self.topic.id, url)?;
        self.topic.round.dropped += u64::from(dropped);
        Ok(dropped)
    }

    fn save_round(&self) -> Result<()> {
        self.store.set_round(self.topic.id, &self.topic.round)
    }
}
