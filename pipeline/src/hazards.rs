//! What a sync or a rebuild does only under `--force`: it may be an accident, and cannot be undone.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::time::SystemTime;

use zici_corpora::{Evidence, Reading, path_of};

use crate::history::{History, KnownFile};
use crate::outcomes::Outcomes;
use crate::sync::{has_gone, is_missing};

const SHOWN: usize = 20;

/// Why a command stopped short of its commit, or would have without `--force`.
#[derive(Debug)]
pub struct Hazard {
    cause: &'static str,
    files: Vec<String>,
    remedy: &'static str,
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:", self.cause)?;
        for file in self.files.iter().take(SHOWN) {
            writeln!(f, "  {file}")?;
        }
        if let more @ 1.. = self.files.len().saturating_sub(SHOWN) {
            writeln!(f, "  and {more} more")?;
        }
        f.write_str(self.remedy)
    }
}

impl Hazard {
    fn of(cause: &'static str, files: Vec<String>, remedy: &'static str) -> Option<Self> {
        (!files.is_empty()).then_some(Self {
            cause,
            files,
            remedy,
        })
    }

    /// Given paths that now hold nothing, as an unmounted drive does, although they had the `lost`
    /// sources.
    pub(crate) fn of_vanished_paths<'a>(
        given: &Reading,
        outcomes: &Outcomes,
        lost: impl Iterator<Item = &'a String>,
    ) -> Option<Self> {
        let paths: BTreeSet<_> = lost.filter_map(|source| given.path_above(source)).collect();
        let empty = (paths.into_iter()).filter(|path| !outcomes.has_documents_within(path));
        let describe = |path| match is_missing(path) {
            true => format!("{path} is missing"),
            false => format!("{path} is empty"),
        };
        Self::of(
            "the index would lose every document of",
            empty.map(describe).collect(),
            "If a drive is not mounted, mount it. To drop the documents, use --force",
        )
    }

    /// What the index at `dir`, if there is one, would lose to a rebuild that ended with `outcomes`.
    pub fn of_rebuild(dir: &Path, given: &Reading, outcomes: &Outcomes) -> Option<Self> {
        // The old index is opened only if something is amiss.
        Self::of_blind_rebuild(given, outcomes)?;
        // A damaged index has nothing left to lose.
        let files = History::load(dir, given).ok()?.files(given).ok()?;
        let is_lost =
            |source: &&String| outcomes.evidence(source) == Evidence::Gone || has_gone(source);
        Self::of(
            "the index has documents from files that cannot be read now",
            files
                .keys()
                .filter(|source| outcomes.is_unread(source))
                .cloned()
                .collect(),
            "Mend them, or use --force to build without them",
        )
        .or_else(|| Self::of_vanished_paths(given, outcomes, files.keys().filter(is_lost)))
    }

    /// What an index that cannot be opened from here might lose to such a rebuild.
    pub fn of_blind_rebuild(given: &Reading, outcomes: &Outcomes) -> Option<Self> {
        let read = outcomes.iter().map(|(source, _)| source);
        let empty = (given.sources()).filter(|path| !outcomes.has_documents_within(path));
        let amiss: BTreeSet<_> = (read
            .filter(|source| outcomes.is_unread(source))
            .chain(empty))
        .collect();
        Self::of(
            "the index may have documents from paths that are empty or cannot be read now",
            amiss.into_iter().map(str::to_owned).collect(),
            "Mend them, leave them out with --glob, or use --force to build without them",
        )
    }

    /// What a sync would change although the files have not, where the index does not record how
    /// they were read. The flags of that time may have been `--lines` or an exclusion.
    pub(crate) fn of_unrecorded_flags(
        unrecorded: &BTreeMap<&str, &KnownFile>,
        (given, is_recorded): (&Reading, &dyn Fn(&str) -> bool),
        (outcomes, dropped): (&Outcomes, &BTreeMap<String, u64>),
        committed_at: SystemTime,
    ) -> Option<Self> {
        let paths: BTreeSet<_> = (unrecorded.keys())
            .filter_map(|source| given.path_above(source))
            .collect();
        let is_older =
            |time: std::io::Result<SystemTime>| time.is_ok_and(|time| time < committed_at);
        let mut changes = Vec::new();
        for (source, outcome) in outcomes.iter().filter(|_| !given.chooses_files()) {
            let is_unknown =
                outcome.added > 0 && !unrecorded.contains_key(source) && !is_recorded(source);
            if is_unknown
                && given
                    .path_above(source)
                    .is_some_and(|path| paths.contains(path))
                && (path_of(source).metadata())
                    .is_ok_and(|file| is_older(file.modified()) || is_older(file.created()))
            {
                changes.push(format!("{} was left out, and would be read", outcome.name));
            }
        }
        for (source, file) in unrecorded.iter().filter(|_| !given.has_flags()) {
            let outcome = outcomes.get(source);
            let differs = dropped.contains_key(*source)
                || outcome.is_some_and(|outcome| outcome.added + outcome.replaced > 0);
            let name = file.name.as_deref().unwrap_or(source);
            if file.is_by_line && outcome.is_some_and(|outcome| outcome.is_one_document) {
                changes.push(format!(
                    "{name} has a document for each line, and would be one document"
                ));
            } else if differs
                && is_older(path_of(source).metadata().and_then(|file| file.modified()))
            {
                changes.push(format!("{name} has not changed, but its documents would"));
            }
        }
        Self::of(
            "this index does not record how it was read, and the sync would read it differently",
            changes,
            "Give the flags that it was built with, such as --lines or --glob, or use --force to accept this; either is needed only once",
        )
    }
}
