//! How was each path read? An index keeps the answer, so that a later command needs no flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::source::{path_text, source_of};
use crate::{FileKind, FileSystem, LocalDisk, ReadOptions};

/// Some of the fields of [`ReadOptions`], by name.
pub(crate) type Flags = Map<String, Value>;

pub(crate) fn flags_of(options: &ReadOptions) -> Flags {
    match serde_json::to_value(options) {
        Ok(Value::Object(flags)) => flags,
        _ => unreachable!("the options are a struct of plain values"),
    }
}

impl ReadOptions {
    /// The names of its fields.
    pub fn names() -> Vec<String> {
        flags_of(&Self::default())
            .into_iter()
            .map(|(name, _)| name)
            .collect()
    }
}

/// What one command said about reading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The source of each path, and the path as it was typed, which patterns are matched against.
    pub(crate) paths: BTreeMap<String, String>,
    pub(crate) glob: Vec<String>,
    pub(crate) flags: Flags,
}

impl Reading {
    /// An option at its default says nothing, unless `explicit` names it.
    pub fn new(
        paths: &[PathBuf],
        options: &ReadOptions,
        explicit: &[String],
        files: &dyn FileSystem,
    ) -> Self {
        let (mut flags, defaults) = (flags_of(options), flags_of(&ReadOptions::default()));
        flags.retain(|name, value| {
            let is_explicit = explicit.contains(name)
                || (name == "rest" && options.no_rest)
                || (name == "overlap" && options.passages.is_some());
            name != "glob" && (defaults.get(name) != Some(value) || is_explicit)
        });
        // Standard input and pipes are never the same twice.
        let is_stream = |path: &&PathBuf| {
            *path == Path::new("-") || matches!(files.kind(path), Ok(FileKind::Special))
        };
        let place = |path: &PathBuf| {
            let source = files.canonical(path).map(|found| path_text(&found));
            (source.unwrap_or_else(|_| source_of(path)), path_text(path))
        };
        Self {
            paths: (paths.iter().filter(|path| !is_stream(path)))
                .map(place)
                .collect(),
            glob: options.glob.clone(),
            flags,
        }
    }

    /// The sources of its paths.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.paths.keys().map(String::as_str)
    }

    /// Whether one of its paths is the source, or a directory above it.
    pub fn covers(&self, source: &str) -> bool {
        self.path_above(source).is_some()
    }

    /// The source of the nearest path that [`covers`](Self::covers) this one.
    pub fn path_above(&self, source: &str) -> Option<&str> {
        let mut places = Path::new(source).ancestors().filter_map(Path::to_str);
        places.find_map(|place| Some(self.paths.get_key_value(place)?.0.as_str()))
    }

    /// Leaves out the paths whose sources `keep` rejects.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.paths.retain(|source, _| keep(source));
    }

    /// Whether it says which files to read.
    pub fn chooses_files(&self) -> bool {
        !self.glob.is_empty()
    }

    /// Whether it says how to read them.
    pub fn has_flags(&self) -> bool {
        !self.flags.is_empty()
    }
}

/// Every [`Reading`] since an index was built, oldest first. Where several cover a file, each
/// one's flags are laid over those before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readings {
    /// What lies under all the flags.
    pub(crate) defaults: Flags,
    pub(crate) list: Vec<Reading>,
}

impl Readings {
    /// None yet, with these options in place of the usual defaults.
    pub fn with_defaults(options: &ReadOptions) -> Self {
        Self {
            defaults: Reading::new(&[], options, &[], &LocalDisk).flags,
            list: Vec::new(),
        }
    }

    /// Whether it is known how the source was read.
    pub fn covers(&self, source: &str) -> bool {
        self.list.iter().any(|reading| reading.covers(source))
    }

    /// The source of every path that was read.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.list.iter().flat_map(Reading::sources)
    }

    /// Adds a reading, less what it only repeats, so that a daily sync leaves the list as it is.
    pub fn record(&mut self, mut reading: Reading) {
        if !reading.chooses_files() && !reading.has_flags() {
            reading.retain(|source| !self.covers(source));
        }
        if reading.paths.is_empty() || self.list.last() == Some(&reading) {
            return;
        }
        // A path's first reading and its last each mean something; copies between them do not.
        let mut copies = 0;
        self.list.retain(|earlier| {
            copies += usize::from(*earlier == reading);
            *earlier != reading || copies == 1
        });
        self.list.push(reading);
    }

    /// Takes on the readings of another index, whose documents are being copied.
    pub fn extend(&mut self, other: Self) {
        self.defaults.extend(other.defaults);
        other
            .list
            .into_iter()
            .for_each(|reading| self.record(reading));
    }

    /// Gives each path the source that `moved` returns for its old one.
    pub fn relocate(&mut self, moved: impl Fn(&str) -> String) {
        for reading in &mut self.list {
            let paths = std::mem::take(&mut reading.paths).into_iter();
            reading.paths = paths
                .map(|(source, typed)| (moved(&source), typed))
                .collect();
        }
    }
}
