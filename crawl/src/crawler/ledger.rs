//! Records what became of each URL, in one transaction a page, and opens and closes the round.

use url::Url;

use super::discovery::Discovery;
use super::outage;
use super::redirects::Redirects;
use super::warc::WarcWriter;
use super::worker::{Answer, Redirect, Reply};
use crate::directory::TopicDirectory;
use crate::error::Result;
use crate::net::content::{Article, Content};
use crate::net::http::{Response, Validators};
use crate::net::urls;
use crate::store::{Entry, Stage, State, Store, TopicRow};
use crate::topic::keywords::Matcher;
use crate::{Round, time};

pub(super) enum Disposition {
    Read(Box<Response>, Content),
    NotModified,
    Redirect(Redirect),
    NotFound(String),
    Failed(String),
    /// By robots.txt.
    Blocked,
    Skipped,
}

impl Disposition {
    pub fn of(sent: &Validators, reply: Reply) -> Self {
        let Answer {
            response,
            content,
            redirect,
        } = match reply {
            Ok(answer) => answer,
            Err(failure) => return Self::Failed(failure.message),
        };
        match (response.status.as_u16(), content, redirect) {
            (.., Some(redirect)) => Self::Redirect(redirect),
            (_, Some(Ok(content)), _) => Self::Read(Box::new(response), content),
            (_, Some(Err(problem)), _) => Self::Failed(problem),
            (304, ..) if *sent != Validators::default() => Self::NotModified,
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
    redirects: Redirects<'a>,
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
            redirects: Redirects::new(store, &topic)?,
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

    /// Sets aside the kept pages that the topic's scope and keywords no longer cover, and brings
    /// back those that they cover again.
    fn apply_new_definition(&mut self) -> Result<()> {
        let (store, topic) = (self.store, self.topic.id);
        // A round that was cut short cannot tell an outage from a change.
        for answer in store.answers_in_doubt(topic)? {
            if answer.has_former {
                store.undo_answer(topic, &answer.url)?;
            }
        }
        store.clear_answers(topic)?;
        let keywords = Matcher::new(&self.topic.settings.keywords);
        let is_covered = |url: &Url, article: &Article| {
            self.discovery.scope.contains(url) && keywords.score(&article.text) > 0.0
        };
        for url in store.article_urls(topic)? {
            if store
                .article(topic, &url)?
                .is_some_and(|article| !is_covered(&url, &article))
            {
                store.set_aside(topic, &url)?;
                self.topic.round.dropped += 1;
            }
        }
        for url in store.urls_aside(topic)? {
            if let Some(article) = store.article_aside(topic, &url)?
                && is_covered(&url, &article)
                && store.article(topic, &url)?.is_none()
            {
                store.restore(topic, &url, &article)?;
                self.topic.round.restored += 1;
            }
        }
        store.forget_filtered_validators(topic)
    }

    /// Puts back the pages that one answer stood in for.
    fn undo_outages(&mut self) -> Result<()> {
        let (store, topic, round) = (self.store, self.topic.id, &mut self.topic.round);
        let answers = store.answers_in_doubt(topic)?;
        let hosts = answers.chunk_by(|a, b| urls::host(&a.url) == urls::host(&b.url));
        for group in hosts.flat_map(outage::stand_ins) {
            for answer in &group {
                store.undo_answer(topic, &answer.url)?;
                round.held += u64::from(answer.has_former);
                if answer.is_kept {
                    round.kept = round.kept.saturating_sub(1);
                    round.changed = round.changed.saturating_sub(1);
                    round.filtered += 1;
                } else if answer.has_former {
                    round.dropped = round.dropped.saturating_sub(1);
                }
            }
            let message = format!(
                "{} pages of this host answered alike, as challenge and login pages do; those kept \
                 before stay as they were",
                group.len()
            );
            round.add_error(&group[0].url, message);
        }
        store.clear_answers(topic)
    }

    /// Whether the kept pages as they stand are fit to be indexed before the crawl has ended.
    pub fn is_free_of_outages(&self) -> Result<bool> {
        let answers = self.store.answers_in_doubt(self.topic.id)?;
        let mut hosts = answers.chunk_by(|a, b| urls::host(&a.url) == urls::host(&b.url));
        Ok(hosts.all(|answers| outage::stand_ins(answers).is_empty()))
    }

    /// Ends the crawl.
    pub fn close(mut self) -> Result<()> {
        let (store, topic) = (self.store, self.topic.id);
        store.write(|| {
            self.undo_outages()?;
            // Only now is it known whether a move led anywhere: a broken redirect is an outage.
            for url in self.redirects.departed_articles()? {
                self.drop_article(&url)?;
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

    pub fn record(&mut self, url: &Url, disposition: Disposition) -> Result<()> {
        let store = self.store;
        store.write(|| {
            let is_fetched = !matches!(disposition, Disposition::Blocked | Disposition::Skipped);
            let revisit = match &disposition {
                Disposition::Redirect(redirect) if redirect.has_session => {
                    Some(redirect.target.clone())
                }
                _ => None,
            };
            let state = self.apply(url, disposition)?;
            if is_fetched {
                self.topic.round.count_fetch(state);
            }
            // Read again, since a shorter path to it may have turned up while it was being fetched.
            let entry = Entry {
                state,
                ..store.known_entry(self.topic.id, url)?
            };
            store.put_entry(self.topic.id, &entry)?;
            if let Some(target) = revisit {
                self.discovery.ask_again(&target)?;
            }
            if let Some(problem) = self.redirects.dead_end(&entry, &self.discovery.scope)? {
                self.topic.round.add_error(url, problem);
            }
            self.discovery.follow_links(entry)?;
            self.save_round()
        })
    }

    fn apply(&mut self, url: &Url, disposition: Disposition) -> Result<State> {
        let (store, topic) = (self.store, self.topic.id);
        match disposition {
            Disposition::Read(response, content) => self.read(url, &response, content),
            Disposition::NotModified => {
                store.mark_checked(topic, url)?;
                let is_kept = store.article(topic, url)?.is_some();
                store.put_answer(topic, url, None, is_kept, None)?;
                Ok(if is_kept {
                    State::Kept
                } else {
                    State::Filtered
                })
            }
            Disposition::Redirect(redirect) => self.redirects.record(url, redirect),
            Disposition::NotFound(status) => {
                if !self.drop_article(url)? {
                    self.topic.round.add_error(url, status);
                }
                store.delete_page(topic, url).map(|()| State::Gone)
            }
            Disposition::Blocked => {
                self.topic.round.blocked += 1;
                self.drop_article(url)?;
                store.delete_page(topic, url).map(|()| State::Gone)
            }
            Disposition::Failed(problem) => {
                self.topic.round.add_error(url, problem);
                // Or it would be first in line for a check in every round.
                store.mark_checked(topic, url).map(|()| State::Failed)
            }
            Disposition::Skipped => {
                self.topic.round.skipped += 1;
                Ok(State::Skipped)
            }
        }
    }

    fn read(&mut self, url: &Url, response: &Response, content: Content) -> Result<State> {
        let (store, topic) = (self.store, self.topic.id);
        let (old, gist) = (
            store.article(topic, url)?,
            outage::gist(&content.article.text),
        );
        let is_edit =
            (old.as_ref()).is_some_and(|old| outage::is_edit(&outage::gist(&old.text), &gist));
        let former = old.as_ref().filter(|_| !is_edit);
        let doubt = match former {
            Some(_) if content.article.text.trim().is_empty() => Some("has no visible text"),
            Some(_) if outage::is_gate(&gist) => Some("is a challenge or a login page"),
            _ => None,
        };
        if let Some(doubt) = doubt {
            self.topic.round.held += 1;
            let problem = format!("the answer {doubt}; the page stays as it was");
            return self.apply(url, Disposition::Failed(problem));
        }
        store.put_answer(
            topic,
            url,
            (!is_edit).then_some(&*gist),
            content.is_kept,
            former,
        )?;
        store.put_page(topic, url, &response.validators(), &content.links)?;
        match content.is_kept {
            true => self
                .keep(url, response, content.article, old)
                .map(|()| State::Kept),
            false => self.drop_article(url).map(|_| State::Filtered),
        }
    }

    /// A page counts as changed only if its title or main text did.
    fn keep(
        &mut self,
        url: &Url,
        response: &Response,
        mut article: Article,
        old: Option<Article>,
    ) -> Result<()> {
        if (old.as_ref()).is_some_and(|old| old.title == article.title && old.text == article.text)
        {
            return Ok(());
        }
        article.changed = Some(time::now());
        article.first_seen = old.map_or(article.changed, |old| old.first_seen);
        self.topic.round.changed += 1;
        self.warc.append(url, response)?;
        self.store
            .set_warc(self.topic.id, self.warc.number, self.warc.length)?;
        self.store.put_article(self.topic.id, url, &article)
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
