//! Pages that the topic's definition covered once, and may cover again.

use rusqlite::params;
use url::Url;

use super::{Packed, Store, TopicId};
use crate::error::Result;
use crate::net::content::Article;

impl Store {
    pub fn set_aside(&self, topic: TopicId, url: &Url) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO articles_aside SELECT * FROM articles WHERE topic = ? AND url = ?";
        self.execute(sql, params![topic, url])?;
        self.delete_article(topic, url).map(drop)
    }

    pub fn urls_aside(&self, topic: TopicId) -> Result<Vec<Url>> {
        let sql = "SELECT url FROM articles_aside WHERE topic = ?";
        self.all(sql, [topic], |row| row.get(0))
    }

    pub fn count_aside(&self, topic: TopicId) -> Result<u64> {
        let sql = "SELECT count(*) FROM articles_aside WHERE topic = ?";
        self.one(sql, [topic], |row| row.get(0))
    }

    pub fn article_aside(&self, topic: TopicId, url: &Url) -> Result<Option<Article>> {
        let sql = "SELECT article FROM articles_aside WHERE topic = ? AND url = ?";
        let found = self.first(sql, params![topic, url], |row| row.get(0))?;
        Ok(found.map(|Packed(article)| article))
    }

    /// The page may have changed while it was aside, so it is fetched in full next time.
    pub fn restore(&self, topic: TopicId, url: &Url, article: &Article) -> Result<()> {
        self.put_article(topic, url, article)?;
        self.forget_validators(topic, url)?;
        let sql = "DELETE FROM articles_aside WHERE topic = ? AND url = ?";
        self.execute(sql, params![topic, url]).map(drop)
    }
}
