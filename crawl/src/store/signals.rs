//! What ranking knows of each indexed page, whatever the query.

use rusqlite::params;

use super::{Store, TopicId};
use crate::error::Result;

#[derive(Clone, Copy)]
pub(crate) struct Signals {
    /// The keyword score, from 0 to 1.
    pub keywords: f32,
    /// The same for all pages that carry one story.
    pub story: usize,
    /// The pages and the sites that carry it, this page and its site included.
    pub copies: usize,
    pub sites: usize,
}

impl Store {
    pub fn signals(&self, topic: TopicId) -> Result<Vec<(String, Signals)>> {
        self.all(
            "SELECT url, keywords, story, copies, sites FROM signals WHERE topic = ?",
            [topic],
            |row| {
                let (url, keywords, story, copies, sites) = row.try_into()?;
                Ok((
                    url,
                    Signals {
                        keywords,
                        story,
                        copies,
                        sites,
                    },
                ))
            },
        )
    }

    pub fn count_indexed(&self, topic: TopicId) -> Result<u64> {
        self.one(
            "SELECT count(*) FROM signals WHERE topic = ?",
            [topic],
            |row| row.get(0),
        )
    }

    pub fn replace_signals(
        &self,
        topic: TopicId,
        pages: impl Iterator<Item = (String, Signals)>,
    ) -> Result<()> {
        self.execute("DELETE FROM signals WHERE topic = ?", [topic])?;
        for (
            url,
            Signals {
                keywords,
                story,
                copies,
                sites,
            },
        ) in pages
        {
            self.execute(
                "INSERT INTO signals VALUES (?, ?, ?, ?, ?, ?)",
                params![topic, url, keywords, story, copies, sites],
            )?;
        }
        Ok(())
    }
}
