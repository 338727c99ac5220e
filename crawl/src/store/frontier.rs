//! The URLs of a round: those still to fetch, and what became of the others.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Store, TopicId, stored_as_word};
use crate::error::Result;
use crate::net::urls;

/// The depth of a kept page that is checked although no link has led to it: past every depth limit.
pub(crate) const UNREACHED: u32 = 1_000_000;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Queued,
    Kept,
    Filtered,
    /// Redirects for now.
    Redirected,
    /// Redirects for good.
    Moved,
    /// Not found, or forbidden by robots.txt.
    Gone,
    Failed,
    /// Not asked for, as its host is unavailable or its URL space looks endless.
    Skipped,
}
stored_as_word!(State);

#[derive(Clone)]
pub(crate) struct Entry {
    pub url: Url,
    pub state: State,
    /// The fewest links from a seed found so far.
    pub depth: u32,
    /// Redirects and sitemaps passed through at this depth.
    pub hops: u32,
    /// Higher goes first.
    pub priority: f64,
    /// Only off-topic pages of its own shape link here, as with the months of a calendar.
    pub echo: bool,
    pub attempts: u32,
}

impl Entry {
    pub fn new(url: Url, depth: u32, priority: f64) -> Self {
        Self {
            url,
            state: State::Queued,
            depth,
            hops: 0,
            priority,
            echo: false,
            attempts: 0,
        }
    }

    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            url: row.get("url")?,
            state: row.get("state")?,
            depth: row.get("depth")?,
            hops: row.get("hops")?,
            priority: row.get("priority")?,
            echo: row.get("echo")?,
            attempts: row.get("attempts")?,
        })
    }
}

impl Store {
    pub fn entry(&self, topic: TopicId, url: &Url) -> Result<Option<Entry>> {
        self.first(
            "SELECT * FROM frontier WHERE topic = ? AND url = ?",
            params![topic, url],
            Entry::read,
        )
    }

    pub fn known_entry(&self, topic: TopicId, url: &Url) -> Result<Entry> {
        Ok(self
            .entry(topic, url)?
            .ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    pub fn put_entry(&self, topic: TopicId, entry: &Entry) -> Result<()> {
        let Entry {
            url,
            state,
            depth,
            hops,
            priority,
            echo,
            attempts,
        } = entry;
        self.execute(
            "INSERT INTO frontier VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE
             SET state = ?5, depth = ?6, hops = ?7, priority = ?8, echo = ?9, attempts = ?10",
            params![topic, url, urls::host(url), urls::shape(url), state, depth, hops, priority, echo, attempts],
        )?;
        Ok(())
    }

    /// Of equally promising entries, the one that was found first.
    pub fn best_entry(&self, topic: TopicId, host: &str) -> Result<Option<Entry>> {
        let sql = "SELECT * FROM frontier WHERE topic = ? AND host = ? AND state = 'queued' ORDER BY priority DESC, rowid LIMIT 1";
        self.first(sql, params![topic, host], Entry::read)
    }

    /// The best entry that is not a kept page.
    pub fn best_unkept_entry(&self, topic: TopicId, host: &str) -> Result<Option<Entry>> {
        let sql = "SELECT * FROM frontier WHERE topic = ?1 AND host = ?2 AND state = 'queued'
                   AND NOT EXISTS (SELECT 1 FROM articles WHERE topic = ?1 AND url = frontier.url)
                   ORDER BY priority DESC, rowid LIMIT 1";
        self.first(sql, params![topic, host], Entry::read)
    }

    pub fn count_queued(&self, topic: TopicId) -> Result<u64> {
        let sql = "SELECT count(*) FROM frontier WHERE topic = ? AND state = 'queued'";
        self.one(sql, [topic], |row| row.get(0))
    }

    /// Each host that has queued entries, with the priority of its best.
    pub fn queued_hosts(&self, topic: TopicId) -> Result<Vec<(String, f64)>> {
        let sql = "SELECT host, max(priority) FROM frontier WHERE topic = ? AND state = 'queued' GROUP BY host";
        self.all(sql, [topic], |row| row.try_into())
    }

    /// Counts the entries shaped like `url` that are in `state`, but no further than `most`.
    pub fn count_alike(&self, topic: TopicId, url: &Url, state: State, most: u32) -> Result<u32> {
        let sql = "SELECT count(*) FROM (SELECT 1 FROM frontier WHERE topic = ? AND shape = ? AND state = ? LIMIT ?)";
        self.one(sql, params![topic, urls::shape(url), state, most], |row| {
            row.get(0)
        })
    }

    /// The kept pages whose entries are in `state`.
    pub fn articles_in(&self, topic: TopicId, state: State) -> Result<Vec<Url>> {
        let sql = "SELECT url FROM frontier JOIN articles USING (topic, url) WHERE topic = ? AND state = ? ORDER BY host";
        self.all(sql, params![topic, state], |row| row.get(0))
    }

    pub fn clear_frontier(&self, topic: TopicId) -> Result<()> {
        self.execute("DELETE FROM frontier WHERE topic = ?", [topic])
            .map(drop)
    }
}
