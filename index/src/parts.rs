//! Joins shards that were built apart, for a build on a cluster. Not a stable interface.
//!
//! Each part is an ordinary index with the full number of shards, of which it fills its own.
//! File names are unique across machines, so joining is copying files and writing one manifest.

use crate::WriteOptions;
pub use crate::directory::files::{MANIFEST, MARKER, MARKER_TEXT};
use crate::directory::{LockedDirectory, Manifest, files};
use crate::error::{IndexError, Result};
use std::path::Path;

fn decode(manifest: &[u8]) -> Result<Manifest> {
    Manifest::decode(manifest, Path::new(MANIFEST))
}

/// The names of the files that a manifest needs beside it.
pub fn file_names(manifest: &[u8]) -> Result<Vec<String>> {
    Ok(decode(manifest)?
        .files()
        .map(|file| file.name.clone())
        .collect())
}

/// Whether zici could have written a file of this name, other than the marker and the manifest.
pub fn is_data_file(name: &str) -> bool {
    files::is_ours(name)
}

/// One manifest for all the parts, no two of which may fill the same shard.
pub fn join<'a>(manifests: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<u8>> {
    let mismatch = || IndexError::BadOption("the parts of the index do not fit together".into());
    let mut parts = manifests.into_iter().map(decode);
    let mut whole = parts.next().ok_or_else(mismatch)??;
    for part in parts {
        let part = part?;
        let shape = |manifest: &Manifest| {
            (
                manifest.shards.len(),
                manifest.stored,
                manifest.analyzer.checksum,
            )
        };
        if shape(&part) != shape(&whole) {
            return Err(mismatch());
        }
        for field in part.fields.iter() {
            whole.fields.declare(&field.clone().into())?;
        }
        for (shard, segments) in whole
            .shards
            .iter_mut()
            .zip(part.shards)
            .filter(|(_, segments)| !segments.is_empty())
        {
            if !std::mem::replace(shard, segments).is_empty() {
                return Err(mismatch());
            }
        }
    }
    Ok(whole.encode())
}

/// The writer's hold on a local directory while the parts are copied into it. Dropping it
/// removes whatever the current commit does not name.
pub struct Destination(LockedDirectory);

impl Destination {
    /// Takes an index, an empty directory or a path that is free.
    pub fn acquire(dir: &Path) -> Result<Self> {
        LockedDirectory::acquire(dir).map(Self)
    }

    /// Commits a manifest from [`join`], whose files are in place and synced.
    pub fn publish(&self, manifest: &[u8]) -> Result<()> {
        self.0.publish(&decode(manifest)?)
    }
}

/// A name to write a manifest under before it is renamed, on another file system.
pub fn draft_name() -> String {
    files::fresh_name(files::FileKind::Manifest)
}

/// Refuses options that no part could be built with.
pub fn check_options(options: &WriteOptions) -> Result<()> {
    options.checked_shards().map(drop)
}

/// The shard, from `0..shards`, that holds the document with this id.
pub fn shard_of(id: &str, shards: usize) -> usize {
    (xxhash_rust::xxh3::xxh3_64(id.as_bytes()) % shards.max(1) as u64) as usize
}
