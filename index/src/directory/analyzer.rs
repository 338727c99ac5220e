//! Which analyzer built the index? Recorded whole, so that queries are analysed as documents were.
//!
//! One with a user dictionary is also stored compiled: its record without the entries, and the
//! tries made of them, which are used where they lie. Nothing is built until it has text to cut.

use super::Manifest;
use super::files::{FileEntry, FileKind};
use crate::error::{Blame, Damage, IndexError, Result};
use crate::term::TermLayout;
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use zici_analyzers::{Analyzer, AnalyzerConfig, AnalyzerError};

const NO_ANALYZER: Damage = Damage("it does not describe an analyzer");

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    BuiltIn(AnalyzerConfig),
    Custom { name: String, version: String },
}

impl Record {
    fn of(analyzer: &dyn Analyzer) -> Self {
        match analyzer.config() {
            Some(config) => Self::BuiltIn(config.clone()),
            None => Self::Custom {
                name: analyzer.name().to_owned(),
                version: analyzer.version().to_owned(),
            },
        }
    }

    fn label(&self) -> String {
        match self {
            Self::BuiltIn(config) => config.name().to_owned(),
            Self::Custom { name, version } => format!("{name} {version}"),
        }
    }
}

fn parse<T: DeserializeOwned>(json: &[u8], path: &Path) -> Result<T> {
    let parsed = serde_json::from_slice(json);
    parsed.map_err(|_| NO_ANALYZER).blame(path)
}

fn to_json(value: &impl Serialize, dir: &Path) -> Result<Vec<u8>> {
    (serde_json::to_vec(value).map_err(std::io::Error::from)).blame(dir)
}

/// The definition with no entries, and the tries.
fn read_compiled(dir: &Path, file: &FileEntry) -> Result<(AnalyzerConfig, Bytes)> {
    let path = file.path(dir);
    let map = file.map(&path)?;
    file.verify(&map, &path)?;
    let line = memchr::memchr(b'\n', &map)
        .ok_or(NO_ANALYZER)
        .blame(&path)?;
    let config = parse(&map[..line], &path)?;
    Ok((config, Bytes::from_owner(map).slice(line + 1..)))
}

pub(crate) struct RecordedAnalyzer {
    record: Record,
    tries: Option<(Bytes, PathBuf)>,
    built: OnceLock<Arc<dyn Analyzer>>,
    /// Held while it is built, so that threads do that once.
    building: Mutex<()>,
}

impl RecordedAnalyzer {
    fn new(record: Record, tries: Option<(Bytes, PathBuf)>) -> Self {
        Self {
            record,
            tries,
            built: OnceLock::new(),
            building: Mutex::default(),
        }
    }

    pub fn of(analyzer: Arc<dyn Analyzer>) -> Self {
        let mut recorded = Self::new(Record::of(&*analyzer), None);
        recorded.built = analyzer.into();
        recorded
    }

    pub fn read(dir: &Path, manifest: &Manifest) -> Result<Self> {
        let (whole, path) = (manifest.analyzer.clone(), manifest.analyzer.path(dir));
        let Some(compiled) = &manifest.compiled else {
            return Ok(Self::new(parse(&whole.read(dir)?, &path)?, None));
        };
        // Mapped now, since a later commit may remove the file.
        let map = whole.map(&path)?;
        let (mut config, tries) = read_compiled(dir, compiled)?;
        config.defer_dictionary(move || {
            whole.verify(&map, &path)?;
            match parse(&map, &path)? {
                Record::BuiltIn(config) => Ok(config),
                Record::Custom { .. } => Err(NO_ANALYZER).blame(&path),
            }
        });
        let tries = Some((tries, compiled.path(dir)));
        Ok(Self::new(Record::BuiltIn(config), tries))
    }

    /// The layout of terms that the record asks for, and what is wrong with the compiled form.
    pub fn check(dir: &Path, manifest: &Manifest) -> (Result<TermLayout>, Option<IndexError>) {
        let (file, path) = (&manifest.analyzer, manifest.analyzer.path(dir));
        let record = file.read(dir).and_then(|json| parse(&json, &path));
        let compiled = manifest.compiled.as_ref().map(|file| {
            let (config, tries) = read_compiled(dir, file)?;
            if let Ok(Record::BuiltIn(whole)) = &record
                && whole.without_dictionary() != config
            {
                return Err(Damage("it is of another analyzer")).blame(&file.path(dir));
            }
            Self::new(Record::BuiltIn(config), Some((tries, file.path(dir)))).build()
        });
        let layout = record.map(|record| Self::new(record, None).layout());
        (layout, compiled.and_then(Result::err))
    }

    pub fn write(&self, dir: &Path) -> Result<FileEntry> {
        FileEntry::write(dir, FileKind::Analyzer, &to_json(&self.record, dir)?)
    }

    /// Writes nothing unless it has a dictionary, and has been built.
    pub fn write_compiled(&self, dir: &Path) -> Result<Option<FileEntry>> {
        let (Record::BuiltIn(config), Some(built)) = (&self.record, self.built.get()) else {
            return Ok(None);
        };
        if !config.has_dictionary() {
            return Ok(None);
        }
        let mut bytes = to_json(&config.without_dictionary(), dir)?;
        bytes.push(b'\n');
        built.pack_tries(&mut bytes);
        FileEntry::write(dir, FileKind::Compiled, &bytes).map(Some)
    }

    pub fn name(&self) -> &str {
        match &self.record {
            Record::BuiltIn(config) => config.name(),
            Record::Custom { name, .. } => name,
        }
    }

    pub fn layout(&self) -> TermLayout {
        TermLayout::of(matches!(&self.record, Record::BuiltIn(config) if config.is_plain_hybrid()))
    }

    /// `given` must be the recorded analyzer, or what a later release means by it. Only a
    /// program's own analyzer has to be given.
    pub fn confirm(&mut self, given: Option<&Arc<dyn Analyzer>>) -> Result<()> {
        let Some(given) = given else {
            return self.config().map(drop);
        };
        if let Record::BuiltIn(config) = &self.record {
            config.read_dictionary()?;
        }
        match (&self.record, Record::of(&**given)) {
            (recorded, asked) if *recorded == asked => self.built = Arc::clone(given).into(),
            (Record::BuiltIn(config), Record::BuiltIn(asked)) if config.is_version_of(&asked) => {}
            (recorded, asked) => {
                return Err(IndexError::AnalyzerMismatch {
                    recorded: recorded.label(),
                    given: asked.label(),
                });
            }
        }
        Ok(())
    }

    fn config(&self) -> Result<&AnalyzerConfig> {
        match &self.record {
            Record::BuiltIn(config) => Ok(config),
            Record::Custom { name, version } => Err(IndexError::CustomAnalyzer {
                name: name.clone(),
                version: version.clone(),
            }),
        }
    }

    /// Builds it on the first call.
    pub fn get(&self) -> Result<&Arc<dyn Analyzer>> {
        if let Some(built) = self.built.get() {
            return Ok(built);
        }
        let _building = self.building.lock().unwrap_or_else(PoisonError::into_inner);
        let built = (self.built.get().cloned()).map_or_else(|| self.build(), Ok)?;
        Ok(self.built.get_or_init(|| built))
    }

    fn build(&self) -> Result<Arc<dyn Analyzer>> {
        let Some((tries, path)) = &self.tries else {
            return Ok(self.config()?.build()?);
        };
        match self.config()?.build_with_tries(tries.clone()) {
            Err(AnalyzerError::BadTries) => Err(Damage("its tries are wrong")).blame(path),
            built => Ok(built?),
        }
    }
}
