//! Which files make up the current commit? One line of JSON, then its checksum.

use super::files::{self, FileEntry, MANIFEST, MARKER};
use crate::Move;
use crate::SearchDefaults;
use crate::error::{Blame, Damage, IndexError, Result, ensure};
use crate::qualified::unqualified;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;
use zici_base::Schema;

/// The format of the manifests and segments that this code writes.
pub(crate) const FORMAT: u32 = 2;
pub(crate) const MAX_SHARDS: usize = 4096;
/// Room for millions of segments.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u32,
    /// The format that the index was built in, which settles where ids go.
    #[serde(default = "format_1", skip_serializing_if = "is_format_1")]
    pub first_format: u32,
    pub analyzer: FileEntry,
    /// The same analyzer, with its dictionary ready to use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiled: Option<FileEntry>,
    /// The caller's record of what it read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<FileEntry>,
    pub stored: bool,
    #[serde(default, skip_serializing_if = "SearchDefaults::is_empty")]
    pub defaults: SearchDefaults,
    pub shards: Vec<Vec<SegmentEntry>>,
    #[serde(default, skip_serializing_if = "Schema::is_empty")]
    pub fields: Schema,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SegmentEntry {
    pub file: FileEntry,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deleted: Option<FileEntry>,
    /// Where its sources have gone since it was written, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
}

fn format_1() -> u32 {
    1
}

fn is_format_1(format: &u32) -> bool {
    *format == 1
}

pub(crate) fn shard_of(first_format: u32, id: &str, shards: usize) -> usize {
    let key = if first_format == 1 {
        id
    } else {
        unqualified(id)
    };
    (xxh3_64(key.as_bytes()) % shards.max(1) as u64) as usize
}

fn checksum_line(json: &[u8]) -> String {
    format!("\n{:08x}\n", crc32fast::hash(json))
}

impl Manifest {
    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join(MANIFEST);
        match files::read_plain(&path, MAX_BYTES) {
            Ok(bytes) => Self::decode(&bytes, &path),
            Err(_) if !super::is_index(dir) => Err(IndexError::NotAnIndex(dir.to_owned())),
            Err(error) if files::is_missing(&error) && dir.join(MARKER).exists() => {
                Err(IndexError::Uncommitted(path))
            }
            Err(error) => Err(error),
        }
    }

    pub fn decode(bytes: &[u8], path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct AnyFormat {
            format: u32,
        }
        let unreadable = |_| Damage("it is not a manifest");
        let (json, checksum) = bytes.split_at(bytes.len().saturating_sub(checksum_line(b"").len()));
        ensure(
            checksum == checksum_line(json).as_bytes(),
            "its checksum is wrong",
        )
        .blame(path)?;
        let AnyFormat { format } = serde_json::from_slice(json)
            .map_err(unreadable)
            .blame(path)?;
        if format > FORMAT {
            return Err(IndexError::NewerFormat {
                path: path.to_owned(),
                found: format,
            });
        }
        let manifest: Self = serde_json::from_slice(json)
            .map_err(unreadable)
            .blame(path)?;
        ensure(
            (1..=MAX_SHARDS).contains(&manifest.shards.len()),
            "it has an impossible number of shards",
        )
        .blame(path)?;
        let mut names = std::collections::HashSet::new();
        let names_are_ours = manifest
            .files()
            .all(|file| files::is_ours(&file.name) && names.insert(&file.name));
        ensure(
            names_are_ours,
            "it names a file that is not the index's own",
        )
        .blame(path)?;
        Ok(manifest)
    }

    pub fn encode(&self) -> Vec<u8> {
        let json =
            serde_json::to_string(self).expect("a manifest has only strings, numbers and lists");
        let checksum = checksum_line(json.as_bytes());
        (json + &checksum).into_bytes()
    }

    pub fn files(&self) -> impl Iterator<Item = &FileEntry> {
        let segments = self.shards.iter().flatten();
        segments
            .flat_map(|segment| [Some(&segment.file), segment.deleted.as_ref()])
            .flatten()
            .chain([&self.analyzer])
            .chain(&self.compiled)
            .chain(&self.inputs)
    }

    /// Whether the two record one analyzer, even under different file names.
    pub fn has_analyzer_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.analyzer, &other.analyzer);
        (ours.bytes, ours.checksum) == (theirs.bytes, theirs.checksum)
    }

    pub fn shard_of(&self, id: &str) -> usize {
        shard_of(self.first_format, id, self.shards.len())
    }

    /// Where the twins of an id may be.
    pub fn shards_of_twins(&self, claimed: &str) -> Range<usize> {
        match self.first_format {
            1 => 0..self.shards.len(),
            _ => self.shard_of(claimed)..self.shard_of(claimed) + 1,
        }
    }
}
