//! What a writer knows and changes of where its documents came from.

use super::{Goal, IndexWriter};
use crate::Move;
use crate::directory::files::{FileEntry, FileKind};
use crate::error::Result;
use std::collections::BTreeMap;
use std::path::Path;

impl IndexWriter {
    /// The index's directory.
    pub fn dir(&self) -> &Path {
        &self.directory.path
    }

    /// Whether it makes a new index, rather than updates one.
    pub fn is_building(&self) -> bool {
        matches!(self.state.goal, Goal::Build)
    }

    /// Stores the caller's record of what it read, which [`Provenance`](crate::Provenance) gives back.
    pub fn set_inputs(&mut self, record: Vec<u8>) {
        self.inputs = Some(record);
    }

    pub(super) fn write_inputs(&mut self) -> Result<()> {
        let (dir, entry) = (&self.directory.path, &mut self.state.manifest.inputs);
        if let Some(record) = &self.inputs
            && !(entry.as_ref()).is_some_and(|old| old.read(dir).is_ok_and(|old| old == *record))
        {
            *entry = Some(FileEntry::write(dir, FileKind::Inputs, record)?);
        }
        Ok(())
    }

    /// Notes that committed documents' sources have moved. No segment is rewritten for it.
    pub fn relocate(&mut self, moves: &[Move]) {
        for old in self.state.revision.inherited() {
            old.segment.entry.moves.extend_from_slice(moves);
        }
    }

    /// Removes each committed document that this writer was not given again and whose
    /// [`source`](crate::Document::source) `is_covered`: it has gone from a place that was just
    /// read. Returns how many each source lost.
    pub fn delete_unseen(
        &mut self,
        is_covered: impl FnMut(&str) -> bool,
    ) -> Result<BTreeMap<String, u64>> {
        self.flush()?;
        self.state.revision.delete_unseen(is_covered)
    }

    /// The committed documents that claimed this id and have a [qualified](crate::QualifiedId) one.
    pub fn twins(&self, id: &str) -> Result<Vec<String>> {
        let twins = (self.state.revision).twins(&self.state.manifest, id, "", usize::MAX)?;
        Ok(twins.iter().map(|twin| twin.id.to_owned()).collect())
    }
}
