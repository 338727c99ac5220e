//! Which documents are no longer at their source? When in doubt, they stay.

use crate::{Input, Observer};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use zici_corpora::Skip;
use zici_index::{IndexError, IndexWriter};

/// What became of each source in one run.
#[derive(Default)]
pub(crate) struct Survey {
    read: HashSet<PathBuf>,
    /// Looked at and found empty, binary or hidden.
    passed: HashSet<PathBuf>,
    /// Files and directories that could not be read whole.
    failed: HashSet<PathBuf>,
}

impl Survey {
    pub fn note_read(&mut self, source: &str) {
        self.read.insert(source.into());
    }

    pub fn note_skipped(&mut self, skip: &Skip) {
        if skip.is_error() {
            &mut self.failed
        } else {
            &mut self.passed
        }
        .insert(skip.source().into());
    }

    pub fn has_failures(&self) -> bool {
        !self.failed.is_empty()
    }

    pub fn drop_missing(
        &self,
        writer: &mut IndexWriter,
        input: &Input,
        observer: &dyn Observer,
    ) -> Result<(), IndexError> {
        let roots: HashSet<PathBuf> = input
            .paths
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let was_walked = |path: &Path| {
            let mut below_root = path.ancestors().take_while(|place| !roots.contains(*place));
            let is_hidden = |place: &Path| {
                place
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
            };
            roots.contains(path)
                || input.read.glob.is_empty() && !below_root.any(is_hidden)
                || self.passed.contains(path) && !is_hidden(path)
        };
        let mut spared = BTreeSet::new();
        writer.delete_unseen(|source| {
            let path = Path::new(source);
            let is_within =
                |places: &HashSet<PathBuf>| path.ancestors().any(|place| places.contains(place));
            if is_within(&self.failed) {
                spared.insert(source.to_owned());
                return false;
            }
            // A file that is there but gave no document has been emptied, unless the walk passed it by.
            let is_gone = || match path.metadata() {
                Ok(file) => !file.is_file() || was_walked(path),
                Err(error) => matches!(
                    error.kind(),
                    std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory
                ),
            };
            self.read.contains(path) || is_within(&roots) && is_gone()
        })?;
        for source in spared {
            observer.warning(&format_args!("{source} could not be read whole, so none of its documents were dropped; mend it and sync again"));
        }
        Ok(())
    }
}
