//! The search options that an index keeps, for every search that does not set them itself.

use super::{Parameter, SearchOptions};
use crate::error::{IndexError, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use zici_analyzers::Synonyms;

/// Each stored option's name and value. Together they are always fit to search with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    try_from = "BTreeMap<String, String>",
    into = "BTreeMap<String, String>"
)]
pub struct SearchDefaults {
    values: BTreeMap<String, String>,
    /// Read once, since a list may be long and every search asks for the options.
    synonyms: Option<Arc<Synonyms>>,
}

const SYNONYMS: &str = "synonyms";

impl SearchDefaults {
    /// Stores an option that [`is_storable`](Parameter::is_storable), or with no value forgets it.
    pub fn set(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        let Some(parameter) = Parameter::named(name).filter(|parameter| parameter.is_storable)
        else {
            let storable = Parameter::ALL
                .iter()
                .filter(|parameter| parameter.is_storable);
            let names: Vec<&str> = storable.map(|parameter| parameter.name).collect();
            return Err(IndexError::BadOption(format!(
                "an index cannot keep a default for {name:?}, only for {}",
                names.join(", ")
            )));
        };
        let mut options = SearchOptions::default();
        if let Some(value) = value {
            parameter.set(&mut options, value)?;
            options.weights.validate()?;
        }
        match value.map(str::trim).filter(|value| !value.is_empty()) {
            Some(value) => self.values.insert(name.into(), value.into()),
            None => self.values.remove(name),
        };
        if name == SYNONYMS {
            self.synonyms = options.synonyms;
        }
        Ok(())
    }

    /// By name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether no option is stored.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn options(&self) -> SearchOptions {
        let mut options = SearchOptions {
            synonyms: self.synonyms.clone(),
            ..SearchOptions::default()
        };
        for (name, value) in self.iter().filter(|&(name, _)| name != SYNONYMS) {
            let set = Parameter::named(name).map(|parameter| parameter.set(&mut options, value));
            debug_assert!(matches!(set, Some(Ok(()))), "only `set` stores an option");
        }
        options
    }
}

impl From<SearchDefaults> for BTreeMap<String, String> {
    fn from(defaults: SearchDefaults) -> Self {
        defaults.values
    }
}

impl TryFrom<BTreeMap<String, String>> for SearchDefaults {
    type Error = IndexError;

    fn try_from(stored: BTreeMap<String, String>) -> Result<Self> {
        let mut defaults = Self::default();
        for (name, value) in &stored {
            defaults.set(name, Some(value))?;
        }
        Ok(defaults)
    }
}
