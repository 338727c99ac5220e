//! What does an index remember of its sources: how each path was read, and which files it has?

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use zici_corpora::{ReadOptions, Reading, Readings, source_of};
use zici_index::{Move, Provenance, QualifiedId};

use crate::ids::place_in;
use crate::{IngestError, moves};

/// A copy's original may stay where it was, so a move is not always seen by the next command.
const KEPT_LOCATIONS: usize = 4;

/// What an index stores about its input.
#[derive(Default, Serialize, Deserialize)]
pub struct InputRecord {
    pub(crate) readings: Readings,
    /// Where the index has been, latest first.
    pub(crate) locations: Vec<String>,
}

impl InputRecord {
    /// For a new index that was read so.
    pub fn of(reading: Reading) -> Self {
        let mut record = Self::default();
        record.readings.record(reading);
        record
    }

    fn load(provenance: &Provenance) -> Result<Self, IngestError> {
        if let Some(json) = provenance.inputs() {
            return serde_json::from_slice(json).map_err(|_| IngestError::UnknownRecord);
        }
        let mut options = ReadOptions::default();
        // Or every document that is read again would count as changed.
        options.no_rest = provenance.first_format() == 1;
        options.markdown_source = options.no_rest;
        Ok(Self {
            readings: Readings::with_defaults(&options),
            locations: Vec::new(),
        })
    }

    /// The bytes to store in the index at `dir`, if it is on this machine.
    pub fn encode(mut self, dir: Option<&Path>) -> Vec<u8> {
        if let Some(here) = dir.map(source_of) {
            self.locations.retain(|location| *location != here);
            self.locations.insert(0, here);
            self.locations.truncate(KEPT_LOCATIONS);
        }
        serde_json::to_vec(&self).expect("the record has only strings, lists and maps")
    }
}

/// A file that an index has documents from.
pub(crate) struct KnownFile {
    /// As it was first typed, if the index shows that.
    pub name: Option<String>,
    /// Whether its documents' ids are its name and their lines.
    pub is_by_line: bool,
    /// Whether its rows' numbers have clashed with another file's.
    pub has_numbered_twins: bool,
}

/// An index's record, with its sources where they are now.
pub(crate) struct History {
    pub provenance: Provenance,
    pub record: InputRecord,
    pub moves: Vec<Move>,
}

impl History {
    /// `given` is the current command's reading, which shows where folders have gone.
    pub fn load(dir: &Path, given: &Reading) -> Result<Self, IngestError> {
        let provenance = Provenance::open(dir)?;
        let mut record = InputRecord::load(&provenance)?;
        let mut moves = moves::with_the_index(&record, &source_of(dir), given);
        (record.readings).relocate(|source| Move::apply(&moves, source).into_owned());
        let alone = moves::alone(&provenance, &record.readings, &moves, given)?;
        (record.readings).relocate(|source| Move::apply(&alone, source).into_owned());
        moves.extend(alone);
        Ok(Self {
            provenance,
            record,
            moves,
        })
    }

    /// The files at or below the given paths, by source.
    pub fn files(&self, given: &Reading) -> Result<BTreeMap<String, KnownFile>, IngestError> {
        let mut files = BTreeMap::new();
        if given.sources().next().is_none() {
            return Ok(files);
        }
        self.provenance.for_each_source(|document| {
            let source = Move::apply(&self.moves, &document.source);
            if !given.covers(&source) {
                return;
            }
            let place = place_in(document.id, &source);
            let name = Some(document.source_name).filter(|name| !name.is_empty());
            let twin = QualifiedId::parse(document.id);
            let file = files.entry(source.to_string()).or_insert(KnownFile {
                name: name.or(place.map(|(name, _)| name)).map(str::to_owned),
                is_by_line: place.is_some_and(|(_, line)| line.is_some()),
                has_numbered_twins: false,
            });
            file.has_numbered_twins |= twin.is_some_and(|twin| matches!(twin.claimed, "0" | "1"));
        })?;
        Ok(files)
    }
}
