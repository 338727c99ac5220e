//! Which request goes next? The most promising URL among the hosts whose turn has come.
//!
//! A host has one request in flight at a time. Every request waits for its host's turn, those for
//! robots.txt and those that follow a redirect included.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use url::Url;
use zici_base::Cancel;

use super::Ending;
use super::host::{Host, MAX_WAIT};
use super::ledger::{Disposition, Ledger};
use super::worker::{Reply, Request, RobotsRequest, Workers};
use crate::error::Result;
use crate::net::robots::{self, Robots};
use crate::net::urls;
use crate::run::Observer;
use crate::store::{Entry, Store};

const MAX_IN_FLIGHT: u64 = 16;
const TICK: Duration = Duration::from_millis(200);
const MAX_ATTEMPTS: u32 = 3;
/// After this many unanswered or refused requests in a row, a host is left until the next round.
const MAX_FAILURES: u32 = 10;
/// RFC 9309, 2.4.
const ROBOTS_LIFETIME: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Scheduler<'a> {
    store: &'a Store,
    ledger: Ledger<'a>,
    workers: Workers,
    hosts: HashMap<String, Host>,
    /// By the URL of each robots.txt: when it was read, and its rules unless it was unreachable.
    rules: HashMap<Url, (Instant, Option<Robots>)>,
    started: Instant,
}

impl<'a> Scheduler<'a> {
    pub fn new(store: &'a Store, ledger: Ledger<'a>) -> Result<Self> {
        let host = |(name, promise)| {
            (
                name,
                Host {
                    promise: Some(promise),
                    ..Host::default()
                },
            )
        };
        Ok(Self {
            store,
            workers: Workers::new(&ledger.topic.settings)?,
            hosts: store
                .queued_hosts(ledger.topic.id)?
                .into_iter()
                .map(host)
                .collect(),
            rules: HashMap::new(),
            started: Instant::now(),
            ledger,
        })
    }

    /// `index` is called before a long wait, so that a slow host keeps nothing from being found.
    pub fn run(
        mut self,
        cancel: &Cancel,
        observer: Observer,
        index: &dyn Fn() -> Result<()>,
    ) -> Result<Ending> {
        let mut has_news = false;
        loop {
            observer(&self.ledger.topic.round);
            if cancel.is_cancelled() {
                return Ok(Ending::Cancelled);
            } else if self.store.revision(self.ledger.topic.id)? != self.ledger.topic.revision
                || !self.store.is_current()
            {
                return Ok(Ending::Redefined);
            }
            let patience = match self.next_host() {
                Some((name, Duration::ZERO)) => self.serve(&name).map(|()| Duration::ZERO)?,
                Some((_, wait)) if wait > MAX_WAIT && has_news && self.workers.in_flight == 0 => {
                    has_news = false;
                    if self.ledger.is_free_of_outages()? {
                        index()?;
                        self.ledger.topic.round.indexed = true;
                    }
                    TICK
                }
                Some((_, wait)) => wait.min(TICK),
                None if self.workers.in_flight > 0 => TICK,
                None => return self.ledger.close().map(|()| Ending::Finished),
            };
            if let Some((request, reply)) = self.workers.receive(patience) {
                has_news |= matches!(request, Request::Page(..));
                self.receive(request, reply)?;
            }
            for (name, priority) in self.ledger.discovery.queued.drain(..) {
                let promise = &mut self.hosts.entry(name).or_default().promise;
                *promise = Some(promise.map_or(priority, |promise| promise.max(priority)));
            }
        }
    }

    /// The host to serve next, and how long until then.
    fn next_host(&self) -> Option<(String, Duration)> {
        let topic = &self.ledger.topic;
        let in_flight = self.workers.in_flight;
        if in_flight >= MAX_IN_FLIGHT || topic.round.fetched + in_flight >= topic.settings.max_pages
        {
            return None;
        }
        let now = Instant::now();
        let candidates = self
            .hosts
            .iter()
            .filter_map(|(name, host)| Some((name, host.wait(now), host.urgency()?)));
        let (name, wait, _) = candidates.min_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)))?;
        Some((name.clone(), wait))
    }

    fn host(&mut self, name: &str) -> &mut Host {
        self.hosts.entry(name.to_owned()).or_default()
    }

    /// Takes one step for a host: sends a request, or settles a URL that needs none.
    fn serve(&mut self, name: &str) -> Result<()> {
        if let Some(request) = self.host(name).robots_requests.front().cloned() {
            if self.host(name).given_up {
                self.learn_rules(request.rules_of, None);
            } else if !self.try_send(Request::Robots(request))? {
                return Ok(());
            }
            self.host(name).robots_requests.pop_front();
            return Ok(());
        }
        let topic = &self.ledger.topic;
        let host = self.hosts.entry(name.to_owned()).or_default();
        host.given_up |= host.has_had_its_share(&topic.settings, self.started.elapsed());
        let mut entry = None;
        if host.is_due_for_news(&topic.settings) {
            entry = self.store.best_unkept_entry(topic.id, name)?;
        }
        if entry.is_none() {
            entry = self.store.best_entry(topic.id, name)?;
        }
        self.host(name).promise = entry.as_ref().map(|entry| entry.priority);
        entry.map_or(Ok(()), |entry| self.serve_page(name, &entry))
    }

    fn serve_page(&mut self, name: &str, entry: &Entry) -> Result<()> {
        if self.host(name).given_up || self.ledger.discovery.looks_endless(entry)? {
            return self.ledger.record(&entry.url, Disposition::Skipped);
        }
        let url = robots::location(&entry.url);
        match self
            .rules
            .get(&url)
            .filter(|(read, _)| read.elapsed() < ROBOTS_LIFETIME)
        {
            None => {
                let host = self.host(name);
                host.awaits_robots = true;
                host.robots_requests.push_back(RobotsRequest {
                    rules_of: url.clone(),
                    url,
                    redirects: 0,
                    attempts: 0,
                });
                Ok(())
            }
            Some((_, None)) => self.ledger.record(&entry.url, Disposition::Skipped),
            Some((_, Some(rules))) if !rules.allows(&entry.url) => {
                self.ledger.record(&entry.url, Disposition::Blocked)
            }
            Some(_) => {
                let validators = self.store.validators(self.ledger.topic.id, &entry.url)?;
                self.try_send(Request::Page(
                    entry.url.clone(),
                    validators.unwrap_or_default(),
                ))
                .map(drop)
            }
        }
    }

    /// Sends the request if it is its host's turn.
    fn try_send(&mut self, request: Request) -> Result<bool> {
        let name = urls::host(request.url());
        let settings = &self.ledger.topic.settings;
        let host = self.hosts.entry(name.to_owned()).or_default();
        let wait = self.store.take_turn(name, host.delay(settings))?;
        if wait.is_zero() {
            (host.in_flight, host.turns) = (true, host.turns + 1);
            self.workers.send(request);
        } else if wait > host.patience(settings) {
            self.give_up(
                request.url(),
                &format!("asks for a wait of {} s", wait.as_secs()),
            )?;
        } else {
            host.not_before = Some(Instant::now() + wait);
        }
        Ok(wait.is_zero())
    }

    fn give_up(&mut self, url: &Url, reason: &str) -> Result<()> {
        self.host(urls::host(url)).given_up = true;
        self.ledger.report(
            url,
            format!("the host {reason}, and is left for a later round"),
        )
    }

    fn receive(&mut self, request: Request, reply: Reply) -> Result<()> {
        let url = request.url().clone();
        let name = urls::host(&url);
        let asked_wait = reply
            .as_ref()
            .ok()
            .and_then(|answer| answer.response.retry_after());
        let overloaded = reply
            .as_ref()
            .is_ok_and(|answer| answer.response.is_overload());
        let may_retry = overloaded || reply.as_ref().is_err_and(|failure| failure.broke);
        let host = self.host(name);
        host.in_flight = false;
        host.failures = if overloaded || reply.is_err() {
            host.failures + 1
        } else {
            0
        };
        let failures = host.failures;

        // The pause is stored before the page, so that no kill can lose it.
        let delay = self.hosts[name].delay(&self.ledger.topic.settings);
        let backoff = if overloaded {
            delay.saturating_mul(1 << failures.min(3))
        } else {
            delay
        };
        self.store
            .pause_host(name, backoff.max(asked_wait.unwrap_or_default()))?;
        match request {
            Request::Page(..) if may_retry && self.ledger.count_attempt(&url)? < MAX_ATTEMPTS => {}
            Request::Page(_, validators) => self
                .ledger
                .record(&url, Disposition::of(&validators, reply))?,
            Request::Robots(mut request) if may_retry && request.attempts + 1 < MAX_ATTEMPTS => {
                request.attempts += 1;
                self.host(name).robots_requests.push_back(request);
            }
            Request::Robots(request) => self.receive_robots(request, reply)?,
        }
        if failures == MAX_FAILURES {
            self.give_up(&url, &format!("failed {MAX_FAILURES} requests in a row"))?;
        }
        Ok(())
    }

    fn receive_robots(&mut self, request: RobotsRequest, reply: Reply) -> Result<()> {
        let target = reply
            .as_ref()
            .ok()
            .and_then(|answer| answer.response.location(&request.url));
        if let Some(url) = target.filter(|_| request.redirects < robots::MAX_REDIRECTS) {
            let host = self.host(urls::host(&url));
            host.robots_requests.push_back(RobotsRequest {
                url,
                redirects: request.redirects + 1,
                ..request
            });
            return Ok(());
        }
        let rules = reply
            .map_err(|failure| failure.message)
            .and_then(|answer| Robots::from_response(&answer.response));
        match &rules {
            Ok(rules) => {
                let name = urls::host(&request.rules_of);
                let host = self.host(name);
                host.crawl_delay = host.crawl_delay.max(rules.crawl_delay());
                // Were a long delay to start here, every round could be spent on robots.txt.
                if rules.crawl_delay() <= MAX_WAIT {
                    self.store.pause_host(name, rules.crawl_delay())?;
                }
            }
            Err(problem) => {
                self.ledger.report(
                    &request.rules_of,
                    format!("{problem}; without robots.txt, no page of the host is fetched"),
                )?;
            }
        }
        self.learn_rules(request.rules_of, rules.ok());
        Ok(())
    }

    fn learn_rules(&mut self, url: Url, rules: Option<Robots>) {
        self.host(urls::host(&url)).awaits_robots = false;
        self.rules.insert(url, (Instant::now(), rules));
    }
}
