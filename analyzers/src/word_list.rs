//! The entries of an analyzer's user dictionaries, as they were written. Tokens come from the
//! tries made of them, so an index that has those reads the entries only if they are asked for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::AnalyzerError;
use crate::dictionary::Entry;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entries {
    pub words: Vec<Entry>,
    /// The tags of listed words. They change no token.
    pub tags: BTreeMap<String, String>,
}

type Loaded = Result<Arc<Entries>, String>;

#[derive(Clone)]
pub(crate) enum WordList {
    Read(Arc<Entries>),
    /// Never empty.
    Deferred(Arc<LazyLock<Loaded, Box<dyn FnOnce() -> Loaded + Send>>>),
}

impl WordList {
    pub fn deferred(load: impl FnOnce() -> Loaded + Send + 'static) -> Self {
        Self::Deferred(Arc::new(LazyLock::new(Box::new(load))))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Read(entries) if entries.words.is_empty())
    }

    pub fn entries(&self) -> Result<&Arc<Entries>, AnalyzerError> {
        match self {
            Self::Read(entries) => Ok(entries),
            Self::Deferred(loaded) => (LazyLock::force(loaded).as_ref())
                .map_err(|cause| AnalyzerError::UnreadableDictionary(cause.clone())),
        }
    }

    pub fn entries_mut(&mut self) -> Result<&mut Entries, AnalyzerError> {
        match self {
            Self::Read(entries) => Ok(Arc::make_mut(entries)),
            Self::Deferred(_) => {
                *self = Self::Read(Arc::clone(self.entries()?));
                self.entries_mut()
            }
        }
    }

    /// Whether the two give the same tokens.
    pub fn has_words_of(&self, other: &Self) -> bool {
        self.agrees_with(other, |ours, theirs| ours.words == theirs.words)
    }

    /// A list that cannot be read agrees only with itself.
    fn agrees_with(&self, other: &Self, agree: fn(&Entries, &Entries) -> bool) -> bool {
        match (self, other) {
            (Self::Deferred(ours), Self::Deferred(theirs)) if Arc::ptr_eq(ours, theirs) => true,
            _ if self.is_empty() != other.is_empty() => false,
            _ => matches!(
                (self.entries(), other.entries()),
                (Ok(ours), Ok(theirs)) if Arc::ptr_eq(ours, theirs) || agree(ours, theirs)
            ),
        }
    }
}

impl Default for WordList {
    fn default() -> Self {
        Self::Read(Arc::default())
    }
}

impl PartialEq for WordList {
    fn eq(&self, other: &Self) -> bool {
        self.agrees_with(other, Entries::eq)
    }
}

impl fmt::Debug for WordList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries().fmt(out)
    }
}
