//! What each page said in this round, so that its end can tell an outage from a change.

use rusqlite::params;
use url::Url;

use super::{Packed, Store, TopicId};
use crate::error::Result;
use crate::net::content::Article;
use crate::net::urls;

/// A row of `answers`, whose columns `schema_2.sql` explains.
pub(crate) struct Said {
    pub url: Url,
    pub gist: Option<String>,
    pub is_kept: bool,
    pub has_former: bool,
}

impl Store {
    pub fn put_answer(
        &self,
        topic: TopicId,
        url: &Url,
        gist: Option<&str>,
        is_kept: bool,
        former: Option<&Article>,
    ) -> Result<()> {
        let values = params![
            topic,
            url,
            urls::host(url),
            gist,
            is_kept,
            former.map(Packed)
        ];
        self.execute(
            "INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?)",
            values,
        )
        .map(drop)
    }

    /// The answers of each host on which one took an article's place, in the order they came.
    pub fn answers_in_doubt(&self, topic: TopicId) -> Result<Vec<Said>> {
        let sql = "SELECT url, gist, is_kept, former NOT NULL FROM answers WHERE topic = ?1
                   AND host IN (SELECT host FROM answers WHERE topic = ?1 AND former NOT NULL)
                   ORDER BY host, rowid";
        self.all(sql, [topic], |row| {
            let (url, gist, is_kept, has_former) = row.try_into()?;
            Ok(Said {
                url,
                gist,
                is_kept,
                has_former,
            })
        })
    }

    /// Leaves the page as it was before this round's answer, and has it fetched in full next time.
    pub fn undo_answer(&self, topic: TopicId, url: &Url) -> Result<()> {
        self.delete_article(topic, url)?;
        let sql = "INSERT INTO articles SELECT topic, url, former FROM answers
                   WHERE topic = ? AND url = ? AND former NOT NULL";
        self.execute(sql, params![topic, url])?;
        self.forget_validators(topic, url)?;
        self.note_change(topic)
    }

    pub fn clear_answers(&self, topic: TopicId) -> Result<()> {
        self.execute("DELETE FROM answers WHERE topic = ?", [topic])
            .map(drop)
    }
}
