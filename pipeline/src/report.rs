//! What a command did to an index.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use zici_corpora::Triage;
use zici_index::Summary;

use crate::{Clash, Outcomes};

/// More would only bury the counts.
const MAX_CLASHES: usize = 100;

/// What [`ingest`](crate::ingest) did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The commit.
    #[serde(flatten)]
    pub summary: Summary,
    /// Files and records left out.
    pub skipped: u64,
    /// How many of those were files of each kind, such as `.doc` or `scanned .pdf`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub skipped_kinds: BTreeMap<String, u64>,
    /// Records with the id and the content of an earlier one in the same input.
    pub repeated: u64,
    /// Records that were kept under a qualified id, since another document had theirs.
    pub qualified: u64,
    /// The first of those in each file, for the first hundred files.
    pub clashes: Vec<Clash>,
    /// What became of the records' other columns, and which could be fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// From opening the input to the end of the commit.
    pub seconds: f64,
    /// After a dry run, each file whose documents would change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
}

/// What a dry run would have done to one file's documents.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the counts are the summary's")]
pub struct Change {
    pub file: String,
    pub added: u64,
    pub replaced: u64,
    pub deleted: u64,
}

impl Report {
    /// Also adds a warning to `triage` for each file with a clash.
    pub fn new(summary: Summary, triage: &mut Triage, outcomes: &Outcomes) -> Self {
        outcomes.clashes().for_each(|clash| triage.warn(clash));
        Self {
            summary,
            skipped: triage.skipped(),
            skipped_kinds: triage.skipped_kinds().clone(),
            notes: triage.notes(),
            repeated: outcomes.iter().map(|(_, outcome)| outcome.repeated).sum(),
            qualified: outcomes.clashes().map(|clash| clash.records).sum(),
            clashes: outcomes.clashes().take(MAX_CLASHES).cloned().collect(),
            ..Self::default()
        }
    }
}

impl Change {
    /// `dropped` counts by source, and `name_of` names a source that was not read.
    pub(crate) fn list<'a>(
        outcomes: &'a Outcomes,
        dropped: &'a BTreeMap<String, u64>,
        name_of: impl Fn(&'a str) -> &'a str,
    ) -> Vec<Self> {
        let mut changes: BTreeMap<&str, Self> = BTreeMap::new();
        for (source, outcome) in outcomes.iter() {
            if outcome.added + outcome.replaced > 0 {
                let change = changes.entry(source).or_default();
                change.file = outcome.name.clone();
                (change.added, change.replaced) = (outcome.added, outcome.replaced);
            }
        }
        for (source, &deleted) in dropped {
            let change = changes.entry(source).or_default();
            (change.file, change.deleted) = (name_of(source).to_owned(), deleted);
        }
        changes.into_values().collect()
    }
}
