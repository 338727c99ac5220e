//! From kept pages to ranked hits: stories, the topic's index, and searching it.

mod differences;
pub(crate) mod indexer;
pub(crate) mod latest;
mod minhash;
pub(crate) mod score;
pub(crate) mod searcher;
pub(crate) mod shingles;
pub(crate) mod stories;
pub(crate) mod template;
