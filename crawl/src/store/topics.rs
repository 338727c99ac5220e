//! A topic's definition, and how far its rounds have come.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use zici_analyzers::AnalyzerConfig;

use super::{Json, Packed, Store, stored_as_word};
use crate::error::Result;
use crate::time::{self, Moment};
use crate::{Round, Settings};

pub(crate) type TopicId = i64;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    Idle,
    Crawling,
    Indexing,
}
stored_as_word!(Stage);

/// A row of `topics`, whose columns `schema.sql` explains.
pub(crate) struct TopicRow {
    pub id: TopicId,
    pub name: String,
    pub analyzer: String,
    pub settings: Settings,
    pub revision: u64,
    pub restart: bool,
    pub stage: Stage,
    pub started: Option<Moment>,
    pub ended: Option<Moment>,
    pub round: Round,
    pub failure: Option<String>,
    pub changes: u64,
    pub indexed_changes: u64,
    pub warc_number: u64,
    pub warc_length: u64,
}

const SELECT: &str =
    "SELECT topics.*, analyzers.name AS analyzer FROM topics JOIN analyzers ON topic = id";

impl TopicRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            analyzer: row.get("analyzer")?,
            settings: row.get::<_, Json<_>>("settings")?.0,
            revision: row.get("revision")?,
            restart: row.get("restart")?,
            stage: row.get("stage")?,
            started: row.get("started")?,
            ended: row.get("ended")?,
            round: row.get::<_, Json<_>>("round")?.0,
            failure: row.get("failure")?,
            changes: row.get("changes")?,
            indexed_changes: row.get("indexed_changes")?,
            warc_number: row.get("warc_number")?,
            warc_length: row.get("warc_length")?,
        })
    }

    /// A new, changed or interrupted topic is due at once.
    pub fn next_crawl(&self) -> Moment {
        match self.ended {
            Some(ended) if !self.restart && self.stage != Stage::Crawling => {
                time::after(ended, self.settings.every)
            }
            _ => time::now(),
        }
    }

    pub fn crawl_is_due(&self) -> bool {
        self.next_crawl() <= time::now()
    }

    pub fn index_is_stale(&self) -> bool {
        self.changes != self.indexed_changes
    }
}

impl Store {
    pub fn topics(&self) -> Result<Vec<TopicRow>> {
        self.all(
            &format!("{SELECT} WHERE topics.name NOT NULL ORDER BY topics.name"),
            [],
            TopicRow::read,
        )
    }

    pub fn topic(&self, name: &str) -> Result<Option<TopicRow>> {
        self.first(
            &format!("{SELECT} WHERE topics.name = ?"),
            [name],
            TopicRow::read,
        )
    }

    pub fn revision(&self, topic: TopicId) -> Result<u64> {
        self.one("SELECT revision FROM topics WHERE id = ?", [topic], |row| {
            row.get(0)
        })
    }

    pub fn analyzer(&self, topic: TopicId) -> Result<AnalyzerConfig> {
        let Packed(config) = self.one(
            "SELECT config FROM analyzers WHERE topic = ?",
            [topic],
            |row| row.get(0),
        )?;
        Ok(config)
    }

    pub fn insert_topic(&self, name: &str, settings: &Settings) -> Result<TopicId> {
        let sql = "INSERT INTO topics (name, settings) VALUES (?, ?) RETURNING id";
        self.one(sql, params![name, Json(settings)], |row| row.get(0))
    }

    pub fn update_settings(&self, old: &TopicRow, settings: &Settings) -> Result<()> {
        let restart = !settings.collects_like(&old.settings);
        let reindex = settings.keywords != old.settings.keywords
            || settings.seeds != old.settings.seeds
            || settings.similarity != old.settings.similarity;
        self.execute(
            "UPDATE topics SET settings = ?, revision = revision + 1, restart = restart OR ?, changes = changes + ? WHERE id = ?",
            params![Json(settings), restart, reindex, old.id],
        )?;
        Ok(())
    }

    pub fn set_analyzer(&self, topic: TopicId, name: &str, config: &AnalyzerConfig) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO analyzers VALUES (?, ?, ?)",
            params![topic, name, Packed(config)],
        )?;
        self.note_change(topic)
    }

    /// Hides the topic and tells its crawler to stop. Its rows stay until its files are gone.
    pub fn mark_removed(&self, name: &str) -> Result<bool> {
        Ok(self.execute(
            "UPDATE topics SET name = NULL, revision = revision + 1 WHERE name = ?",
            [name],
        )? > 0)
    }

    pub fn marked_removed(&self) -> Result<Vec<TopicId>> {
        self.all("SELECT id FROM topics WHERE name IS NULL", [], |row| {
            row.get(0)
        })
    }

    pub fn delete_topic(&self, topic: TopicId) -> Result<()> {
        self.execute("DELETE FROM topics WHERE id = ?", [topic])
            .map(drop)
    }

    /// Makes the index stale.
    pub fn note_change(&self, topic: TopicId) -> Result<()> {
        self.execute(
            "UPDATE topics SET changes = changes + 1 WHERE id = ?",
            [topic],
        )
        .map(drop)
    }

    pub fn set_stage(&self, topic: TopicId, stage: Stage) -> Result<()> {
        self.execute(
            "UPDATE topics SET stage = ? WHERE id = ?",
            params![stage, topic],
        )
        .map(drop)
    }

    pub fn set_failure(&self, topic: TopicId, failure: Option<&str>) -> Result<()> {
        self.execute(
            "UPDATE topics SET failure = ? WHERE id = ?",
            params![failure, topic],
        )
        .map(drop)
    }

    pub fn set_round(&self, topic: TopicId, round: &Round) -> Result<()> {
        self.execute(
            "UPDATE topics SET round = ? WHERE id = ?",
            params![Json(round), topic],
        )
        .map(drop)
    }

    pub fn set_warc(&self, topic: TopicId, number: u64, length: u64) -> Result<()> {
        let sql = "UPDATE topics SET warc_number = ?, warc_length = ? WHERE id = ?";
        self.execute(sql, params![number, length, topic]).map(drop)
    }

    pub fn start_crawl(&self, topic: TopicId) -> Result<()> {
        let sql = "UPDATE topics SET stage = 'crawling', restart = 0, started = ? WHERE id = ?";
        self.execute(sql, params![time::now(), topic]).map(drop)
    }

    pub fn end_crawl(&self, topic: TopicId) -> Result<()> {
        self.execute(
            "UPDATE topics SET stage = 'idle', ended = ? WHERE id = ?",
            params![time::now(), topic],
        )
        .map(drop)
    }

    /// `changes` is the count that the indexer read before it began.
    pub fn end_indexing(&self, topic: TopicId, changes: u64) -> Result<()> {
        let sql = "UPDATE topics SET stage = iif(stage = 'crawling', stage, 'idle'), indexed_changes = ? WHERE id = ?";
        self.execute(sql, params![changes, topic]).map(drop)
    }
}
