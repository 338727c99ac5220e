//! Is this file to be read, and how? Both earlier commands and the current one have a say.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_json::Value;

use crate::formats::Settings;
use crate::readings::{Flags, flags_of};
use crate::{ReadError, ReadOptions, Reading, Readings};

/// `--glob`: as in `.gitignore`, a pattern without a slash matches a name at any depth.
struct Filter {
    include: GlobSet,
    exclude: GlobSet,
}

impl Filter {
    fn new(patterns: &[String]) -> Result<Self, ReadError> {
        let bad = |error: globset::Error| ReadError::BadGlob(error.to_string());
        let (mut include, mut exclude) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let (set, pattern) = match pattern.strip_prefix('!') {
                Some(rest) => (&mut exclude, rest),
                None => (&mut include, pattern.as_str()),
            };
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            let anywhere = format!("**/{pattern}");
            let mut glob = GlobBuilder::new(&anywhere);
            set.add(
                glob.literal_separator(true)
                    .case_insensitive(true)
                    .build()
                    .map_err(bad)?,
            );
        }
        Ok(Self {
            include: include.build().map_err(bad)?,
            exclude: exclude.build().map_err(bad)?,
        })
    }
}

/// Some [`Readings`] and the current command's, ready to be asked about any file.
pub struct Rules {
    defaults: Flags,
    /// Of each reading, the current one last.
    readings: Vec<(Filter, Flags)>,
    /// By source: the readings that were given it, and how it was typed.
    paths: HashMap<PathBuf, Vec<(usize, PathBuf)>>,
    /// By the readings whose flags they hold.
    settings: RefCell<HashMap<Vec<usize>, Arc<Settings>>>,
    /// Whether a path that is given now is read although an earlier command excluded it.
    pub overrides_exclusions: bool,
}

/// What one reading's patterns say of a file or directory at or below one of its paths.
#[derive(Clone, Copy)]
struct Opinion {
    reading: usize,
    /// `None` if it has no pattern to include by.
    includes: Option<bool>,
    excludes: bool,
}

impl Rules {
    /// Checks the patterns and options.
    pub fn new(earlier: &Readings, current: &Reading) -> Result<Self, ReadError> {
        let mut rules = Self {
            defaults: flags_of(&ReadOptions::default()),
            readings: Vec::new(),
            paths: HashMap::new(),
            settings: RefCell::default(),
            overrides_exclusions: false,
        };
        rules.defaults.extend(earlier.defaults.clone());
        for (number, reading) in earlier.list.iter().chain([current]).enumerate() {
            let filter = Filter::new(&reading.glob)?;
            rules.readings.push((filter, reading.flags.clone()));
            for (source, typed) in &reading.paths {
                let given = rules.paths.entry(source.into()).or_default();
                given.push((number, typed.into()));
            }
        }
        rules.settings(Path::new(""))?;
        Ok(rules)
    }

    fn current(&self) -> usize {
        self.readings.len() - 1
    }

    /// Oldest first.
    fn opinions(&self, source: &Path) -> Vec<Opinion> {
        let mut opinions = Vec::new();
        for place in source.ancestors() {
            for (reading, typed) in self.paths.get(place).into_iter().flatten() {
                let Filter { include, exclude } = &self.readings[*reading].0;
                // Patterns choose among what a directory holds, not among the given paths.
                let below = source.strip_prefix(place).ok().filter(|_| place != source);
                let subject = below.map(|below| typed.join(below));
                opinions.push(Opinion {
                    reading: *reading,
                    includes: (subject.as_ref().filter(|_| !include.is_empty()))
                        .map(|subject| include.is_match(subject)),
                    excludes: subject.is_some_and(|subject| exclude.is_match(subject)),
                });
            }
        }
        opinions.sort_by_key(|opinion| opinion.reading);
        opinions
    }

    /// Whether a walk that comes to this file or directory takes it.
    pub(crate) fn admits(&self, source: &Path, is_directory: bool) -> bool {
        let opinions = self.opinions(source);
        let is_included = || match (opinions.first(), opinions.last()) {
            (_, Some(last)) if last.reading == self.current() && last.includes.is_some() => {
                last.includes == Some(true)
            }
            // Later patterns add to what the first reading took.
            (Some(first), _) if first.includes.is_some() => {
                (opinions.iter()).any(|opinion| opinion.includes == Some(true))
            }
            _ => true,
        };
        opinions.iter().all(|opinion| !opinion.excludes) && (is_directory || is_included())
    }

    /// Whether a pattern leaves out this source or a directory above it.
    pub fn excludes(&self, source: &Path) -> bool {
        (source.ancestors()).any(|place| !self.admits(place, true))
    }

    /// Whether an earlier command excluded a path that is given now. One that an earlier command
    /// was given by name is exempt.
    pub(crate) fn refuses(&self, source: &Path) -> bool {
        let is_earlier = |reading: usize| reading != self.current();
        let was_given = |place: &Path| {
            let given = self.paths.get(place);
            given.is_some_and(|given| given.iter().any(|(reading, _)| is_earlier(*reading)))
        };
        let was_excluded = |place: &Path| {
            let opinions = self.opinions(place);
            (opinions.iter()).any(|opinion| opinion.excludes && is_earlier(opinion.reading))
        };
        let mut places = source.ancestors().take_while(|place| !was_given(place));
        !self.overrides_exclusions && places.any(was_excluded)
    }

    /// Whether the source is at or below a path that any command was given.
    pub(crate) fn contains(&self, source: &Path) -> bool {
        (source.ancestors()).any(|place| self.paths.contains_key(place))
    }

    /// Whether a walk of the given paths takes this source where it is, without a link.
    pub(crate) fn reaches(&self, source: &Path, is_directory: bool) -> bool {
        let mut below = (source.ancestors()).take_while(|place| !self.paths.contains_key(*place));
        self.contains(source)
            && !below.any(|place| place.file_name().is_some_and(is_hidden))
            && self.admits(source, is_directory)
    }

    /// How to read the source, which is empty for a stream.
    pub(crate) fn settings(&self, source: &Path) -> Result<Arc<Settings>, ReadError> {
        let opinions = self.opinions(source).into_iter();
        let mut readings: Vec<_> = (opinions.filter(|opinion| opinion.includes != Some(false)))
            .map(|opinion| opinion.reading)
            .chain([self.current()])
            .filter(|&reading| !self.readings[reading].1.is_empty())
            .collect();
        readings.dedup();
        if let Some(known) = self.settings.borrow().get(&readings) {
            return Ok(Arc::clone(known));
        }
        let mut flags = self.defaults.clone();
        for &reading in &readings {
            flags.extend(self.readings[reading].1.clone());
        }
        let options = serde_json::from_value(Value::Object(flags));
        let options = options.map_err(|error| ReadError::BadRecordedOption(error.to_string()))?;
        let settings = Arc::new(Settings::new(&options)?);
        (self.settings.borrow_mut()).insert(readings, Arc::clone(&settings));
        Ok(settings)
    }
}

/// A dot file, an office program's lock, or what Spark and Hadoop write beside a job's output.
pub(crate) fn is_hidden(name: &std::ffi::OsStr) -> bool {
    let name = name.as_encoded_bytes();
    matches!(
        name,
        [b'.', ..] | [b'~', b'$', ..] | b"_SUCCESS" | b"_temporary" | b"_spark_metadata"
    )
}
