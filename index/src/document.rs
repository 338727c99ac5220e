//! What goes into an index, and what comes back out.

use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A document to index. Title, URL and source are empty unless set.
#[derive(Debug, Clone, Copy)]
pub struct Document<'a> {
    pub(crate) id: &'a str,
    pub(crate) title: &'a str,
    pub(crate) url: &'a str,
    pub(crate) text: &'a str,
    pub(crate) source: &'a str,
}

impl<'a> Document<'a> {
    /// A document that replaces any earlier one with the same id.
    pub fn new(id: &'a str, text: &'a str) -> Self {
        Self {
            id,
            title: "",
            url: "",
            text,
            source: "",
        }
    }

    /// Sets the title, where a match counts more than in the text.
    #[must_use]
    pub fn title(self, title: &'a str) -> Self {
        Self { title, ..self }
    }

    /// Sets the URL, which is stored but not searched.
    #[must_use]
    pub fn url(self, url: &'a str) -> Self {
        Self { url, ..self }
    }

    /// Records where the document came from, for [`IndexWriter::delete_unseen`](crate::IndexWriter::delete_unseen).
    #[must_use]
    pub fn source(self, source: &'a str) -> Self {
        Self { source, ..self }
    }

    pub(crate) fn content_bytes(&self) -> usize {
        self.title.len() + self.url.len() + self.text.len()
    }

    /// Tells an unchanged document from a changed or moved one.
    pub(crate) fn content_hash(&self) -> u64 {
        [self.title, self.url, self.text, self.source]
            .iter()
            .fold(0, |seed, part| xxh3_64_with_seed(part.as_bytes(), seed))
    }
}

/// A document as an index stores it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StoredDocument {
    /// Unique in the index.
    pub id: String,
    /// Empty if there is none.
    pub title: String,
    /// Empty if there is none.
    pub url: String,
    /// Exactly the text that was indexed.
    pub text: String,
}

/// The shard, from `0..shards`, that holds the document with this id.
#[doc(hidden)]
pub fn shard_of(id: &str, shards: usize) -> usize {
    (xxh3_64(id.as_bytes()) % shards.max(1) as u64) as usize
}
