//! Which analyzer built the index? Recorded whole, so that queries are analysed as documents were.

use super::files::{FileEntry, FileKind};
use crate::error::{Blame, Damage, IndexError, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use zici_analyzers::{Analyzer, AnalyzerConfig};

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AnalyzerRecord {
    BuiltIn(AnalyzerConfig),
    Custom { name: String, version: String },
}

impl AnalyzerRecord {
    pub fn of(analyzer: &dyn Analyzer) -> Self {
        match analyzer.config() {
            Some(config) => Self::BuiltIn(config.clone()),
            None => Self::Custom {
                name: analyzer.name().to_owned(),
                version: analyzer.version().to_owned(),
            },
        }
    }

    pub fn is_plain_hybrid(&self) -> bool {
        matches!(self, Self::BuiltIn(config) if config.is_plain_hybrid())
    }

    pub fn write(&self, dir: &Path) -> Result<FileEntry> {
        let json = serde_json::to_vec(self)
            .map_err(std::io::Error::from)
            .blame(dir)?;
        FileEntry::write(dir, FileKind::Analyzer, &json)
    }

    pub fn read(dir: &Path, entry: &FileEntry) -> Result<Self> {
        let record = serde_json::from_slice(&entry.read(dir)?);
        record
            .map_err(|_| Damage("it does not describe an analyzer"))
            .blame(&entry.path(dir))
    }

    /// The recorded analyzer; `given` must be the same one, or what a later release means by it.
    pub fn resolve(self, given: Option<&Arc<dyn Analyzer>>) -> Result<Arc<dyn Analyzer>> {
        let label = |analyzer: &dyn Analyzer| match analyzer.config() {
            Some(_) => analyzer.name().to_owned(),
            None => format!("{} {}", analyzer.name(), analyzer.version()),
        };
        match (given, self) {
            (None, Self::BuiltIn(config)) => Ok(config.build()?),
            (None, Self::Custom { name, version }) => {
                Err(IndexError::CustomAnalyzer { name, version })
            }
            (Some(given), recorded) if recorded == Self::of(&**given) => Ok(given.clone()),
            (Some(given), Self::BuiltIn(config))
                if (given.config()).is_some_and(|asked| config.is_version_of(asked)) =>
            {
                Ok(config.build()?)
            }
            (Some(given), recorded) => Err(IndexError::AnalyzerMismatch {
                recorded: match recorded {
                    Self::BuiltIn(config) => label(&*config.build()?),
                    Self::Custom { name, version } => format!("{name} {version}"),
                },
                given: label(&**given),
            }),
        }
    }
}
