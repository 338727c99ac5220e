//! How an analyzer is stored: in an index, a topic's database, a pickle or a Spark job.
//!
//! A record names every switch and every version that decides a token, so it gives the same tokens
//! in each later release. Whatever is added here must, when absent, mean what was done before it
//! existed: a new switch is off, and a new version is 1. Defaults for new analyzers are not here.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer, ser};

use crate::dictionary::Entry;
use crate::word_list::{Entries, WordList};
use crate::{AnalyzerConfig, Folds, Tokenizer, WordModel};

/// Which rules an analyzer follows, where they have changed between releases. Code that changes a
/// token raises one of [`LATEST`](Self::LATEST), and keeps the old rule behind a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default = "Versions::first", deny_unknown_fields)]
pub(crate) struct Versions {
    /// How the tokenizers cut folded text. From 2 on there are extra tokens, `jieba` keeps foreign
    /// words and numbers whole and ends a word at a space, and words are spelt right for reading.
    pub tokens: u8,
    /// What the entries of a user dictionary do. From 2 on, a 0 does not remove another
    /// spelling that folds alike and is listed as a word.
    pub dictionary: u8,
}

impl Versions {
    pub const LATEST: Self = Self {
        tokens: 2,
        dictionary: 2,
    };

    fn first() -> Self {
        Self {
            tokens: 1,
            dictionary: 1,
        }
    }

    /// The rules and the fold table that one number stands for. A released line never changes.
    pub fn numbered(version: u8) -> Option<(Self, u8)> {
        match version {
            1 => Some((Self::first(), 1)),
            2 => Some((Self::LATEST, 2)),
            _ => None,
        }
    }

    pub fn are_known(self) -> bool {
        (1..=Self::LATEST.tokens).contains(&self.tokens)
            && (1..=Self::LATEST.dictionary).contains(&self.dictionary)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Record<'a> {
    name: String,
    tokenizer: Tokenizer,
    #[serde(default = "Versions::first")]
    versions: Versions,
    #[serde(with = "FoldsRecord")]
    folds: Folds,
    dictionary: Cow<'a, [Entry]>,
    stop_words: Vec<String>,
    keep: Vec<String>,
    drop: Vec<String>,
    /// Without one, `words` has the first built-in model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    model: Option<WordModel>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tags: Cow<'a, BTreeMap<String, String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Folds", deny_unknown_fields)]
struct FoldsRecord {
    #[serde(default = "first_table")]
    table: u8,
    nfkc: bool,
    lowercase: bool,
    simplify: bool,
    drop_invisible: bool,
    join_han: bool,
    #[serde(default)]
    look_alikes: bool,
    #[serde(default)]
    strip_accents: bool,
}

fn first_table() -> u8 {
    1
}

impl Serialize for AnalyzerConfig {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Taken apart by name, so that a new setting cannot be left out of the record.
        let AnalyzerConfig {
            name,
            tokenizer,
            versions,
            folds,
            dictionary,
            stop_words,
            keep,
            drop,
            model,
            warnings: _,
        } = self.clone();
        let entries = dictionary.entries().map_err(ser::Error::custom)?;
        let record = Record {
            name,
            tokenizer,
            versions,
            folds,
            dictionary: Cow::Borrowed(&entries.words),
            stop_words,
            keep,
            drop,
            model,
            tags: Cow::Borrowed(&entries.tags),
        };
        record.serialize(serializer)
    }
}

impl From<Record<'_>> for AnalyzerConfig {
    fn from(record: Record<'_>) -> Self {
        Self {
            name: record.name,
            tokenizer: record.tokenizer,
            versions: record.versions,
            folds: record.folds,
            dictionary: WordList::Read(Arc::new(Entries {
                words: record.dictionary.into_owned(),
                tags: record.tags.into_owned(),
            })),
            stop_words: record.stop_words,
            keep: record.keep,
            drop: record.drop,
            model: record.model,
            warnings: Default::default(),
        }
    }
}
