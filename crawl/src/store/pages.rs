//! What is remembered of pages between rounds.

use rusqlite::params;
use url::Url;

use super::{Packed, Store, TopicId};
use crate::error::Result;
use crate::net::content::{Article, Links};
use crate::net::http::Validators;
use crate::time;

const NOT_KEPT: &str =
    "NOT EXISTS (SELECT 1 FROM articles WHERE topic = pages.topic AND url = pages.url)";

impl Store {
    /// `None` for a URL that no round has fetched.
    pub fn validators(&self, topic: TopicId, url: &Url) -> Result<Option<Validators>> {
        let sql = "SELECT etag, last_modified FROM pages WHERE topic = ? AND url = ?";
        self.first(sql, params![topic, url], |row| {
            Ok(Validators {
                etag: row.get(0)?,
                last_modified: row.get(1)?,
            })
        })
    }

    pub fn links(&self, topic: TopicId, url: &Url) -> Result<Links> {
        let sql = "SELECT links FROM pages WHERE topic = ? AND url = ?";
        let links = self.first(sql, params![topic, url], |row| row.get(0))?;
        Ok(links.map(|Packed(links)| links).unwrap_or_default())
    }

    pub fn put_page(
        &self,
        topic: TopicId,
        url: &Url,
        validators: &Validators,
        links: &Links,
    ) -> Result<()> {
        let values = params![
            topic,
            url,
            time::now(),
            validators.etag,
            validators.last_modified,
            Packed(links)
        ];
        self.execute(
            "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)",
            values,
        )
        .map(drop)
    }

    pub fn mark_checked(&self, topic: TopicId, url: &Url) -> Result<()> {
        let sql = "UPDATE pages SET checked = ? WHERE topic = ? AND url = ?";
        self.execute(sql, params![time::now(), topic, url])
            .map(drop)
    }

    pub fn delete_page(&self, topic: TopicId, url: &Url) -> Result<()> {
        self.execute(
            "DELETE FROM pages WHERE topic = ? AND url = ?",
            params![topic, url],
        )
        .map(drop)
    }

    pub(super) fn forget_validators(&self, topic: TopicId, url: &Url) -> Result<()> {
        let sql = "UPDATE pages SET etag = NULL, last_modified = NULL WHERE topic = ? AND url = ?";
        self.execute(sql, params![topic, url]).map(drop)
    }

    /// Has filtered pages fetched in full again: a 304 would not say whether they are on topic now.
    pub fn forget_filtered_validators(&self, topic: TopicId) -> Result<()> {
        let sql = format!(
            "UPDATE pages SET etag = NULL, last_modified = NULL WHERE topic = ? AND {NOT_KEPT}"
        );
        self.execute(&sql, [topic]).map(drop)
    }

    /// Forgets the filtered pages that this round found no link to.
    pub fn forget_unlinked_pages(&self, topic: TopicId) -> Result<()> {
        let unlinked = "url NOT IN (SELECT url FROM frontier WHERE topic = ?1)";
        self.execute(
            &format!("DELETE FROM pages WHERE topic = ?1 AND {NOT_KEPT} AND {unlinked}"),
            [topic],
        )
        .map(drop)
    }

    /// The kept pages, the one checked longest ago first.
    pub fn article_urls(&self, topic: TopicId) -> Result<Vec<Url>> {
        let sql = "SELECT url FROM articles LEFT JOIN pages USING (topic, url) WHERE topic = ? ORDER BY checked";
        self.all(sql, [topic], |row| row.get(0))
    }

    pub fn article(&self, topic: TopicId, url: &Url) -> Result<Option<Article>> {
        let sql = "SELECT article FROM articles WHERE topic = ? AND url = ?";
        Ok(self
            .first(sql, params![topic, url], |row| row.get(0))?
            .map(|Packed(article)| article))
    }

    pub fn put_article(&self, topic: TopicId, url: &Url, article: &Article) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO articles VALUES (?, ?, ?)",
            params![topic, url, Packed(article)],
        )?;
        self.note_change(topic)
    }

    /// Returns whether there was one.
    pub fn delete_article(&self, topic: TopicId, url: &Url) -> Result<bool> {
        let deleted = self.execute(
            "DELETE FROM articles WHERE topic = ? AND url = ?",
            params![topic, url],
        )? > 0;
        if deleted {
            self.note_change(topic)?;
        }
        Ok(deleted)
    }
}
