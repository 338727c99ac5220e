//! The search options that an index keeps, for every search that does not set them itself.

use super::{Parameter, SearchOptions};
use crate::error::{IndexError, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Each stored option's name and value. Together they are always fit to search with.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct SearchDefaults(BTreeMap<String, String>);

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
        let Some(value) = value else {
            self.0.remove(name);
            return Ok(());
        };
        let mut options = SearchOptions::default();
        parameter.set(&mut options, value)?;
        options.weights.validate()?;
        self.0.insert(name.into(), value.trim().into());
        Ok(())
    }

    /// By name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Whether no option is stored.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn options(&self) -> SearchOptions {
        let mut options = SearchOptions::default();
        for (name, value) in self.iter() {
            let set = Parameter::named(name).map(|parameter| parameter.set(&mut options, value));
            debug_assert!(matches!(set, Some(Ok(()))), "only `set` stores an option");
        }
        options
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
