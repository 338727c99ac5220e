//! Removing documents by id.

use std::collections::BTreeSet;
use std::time::Instant;

use serde::Serialize;
use zici_index::{IndexError, IndexWriter, Summary};

/// What [`delete`] did.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Deletion {
    /// The commit.
    #[serde(flatten)]
    pub summary: Summary,
    /// Ids that no document had.
    pub missing: Vec<String>,
    /// Documents that claimed one of the ids and stay, under their qualified ids.
    pub twins: Vec<String>,
    /// Nothing is read, so this is 0.
    skipped: u64,
    /// To the end of the commit.
    pub seconds: f64,
}

/// Removes the documents that have these ids, and commits.
pub fn delete(mut writer: IndexWriter, ids: &[String]) -> Result<Deletion, IndexError> {
    let (started, mut deletion) = (Instant::now(), Deletion::default());
    let ids: BTreeSet<_> = ids.iter().collect();
    for &id in &ids {
        writer.cancel().check().map_err(|_| IndexError::Cancelled)?;
        if !writer.delete(id)? {
            deletion.missing.push(id.clone());
        }
    }
    for id in ids {
        deletion.twins.extend(writer.twins(id)?);
    }
    deletion.summary = writer.commit()?;
    deletion.seconds = started.elapsed().as_secs_f64();
    Ok(deletion)
}
