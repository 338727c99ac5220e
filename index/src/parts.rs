//! Joins shards that were built apart, for a build on a cluster. Not a stable interface.
//!
//! Each part is an ordinary index with the full number of shards, of which it fills its own.
//! File names are unique across machines, so joining is copying files and writing one manifest.

use crate::WriteOptions;
use crate::directory::files::{self, FileEntry, FileKind};
pub use crate::directory::files::{MANIFEST, MARKER, MARKER_TEXT};
use crate::directory::{FORMAT, LockedDirectory, Manifest, narrow_files};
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

/// One manifest for all the parts, no two of which may fill the same shard, and the name under
/// which it expects a file that holds `inputs`.
pub fn join<'a>(
    manifests: impl IntoIterator<Item = &'a [u8]>,
    inputs: &[u8],
) -> Result<(Vec<u8>, String)> {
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
    let name = whole
        .inputs
        .insert(FileEntry::of(FileKind::Inputs, inputs))
        .name
        .clone();
    Ok((whole.encode(), name))
}

/// The writer's hold on a local directory while the parts are copied into it. Dropping it
/// removes whatever the current commit does not name.
pub struct Destination(LockedDirectory);

impl Destination {
    /// Takes an index, an empty directory or a path that is free.
    pub fn acquire(dir: &Path, options: &WriteOptions) -> Result<Self> {
        LockedDirectory::acquire(dir, options).map(Self)
    }

    /// Commits a manifest from [`join`], whose files are in place and synced.
    pub fn publish(&self, manifest: &[u8]) -> Result<()> {
        narrow_files(&self.0.path);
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

/// The shard of a new index, from `0..shards`, that holds the document with this id and its twins.
pub fn shard_of(id: &str, shards: usize) -> usize {
    crate::directory::shard_of(FORMAT, id, shards)
}
