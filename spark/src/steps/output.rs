//! The driver's hold on the output: claim it, publish the manifest last, and sweep up.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use zici_base::privacy::is_public;
use zici_corpora::{Listed, Reading};
use zici_index::parts::{self, Destination, MANIFEST, MARKER, MARKER_TEXT};
use zici_index::{IndexError, Privacy};
use zici_pipeline::{Hazard, Outcomes};

use super::files::uri;
use super::host::Host;
use crate::Job;
use crate::error::{At, Result, SparkError};
use crate::location::{Location, child};

/// Dropping it removes every file of ours that the current commit does not name.
pub(super) enum Output<'a> {
    /// Under the same lock as any other writer.
    Local(&'a Path, Destination),
    Remote(RemoteDirectory<'a>),
}

impl<'a> Output<'a> {
    pub fn claim(host: &'a Host, job: &'a Job) -> Result<Self> {
        Ok(match Location::of(&job.output) {
            Location::Local(path) => {
                Self::Local(path, Destination::acquire(path, &job.write_options())?)
            }
            Location::Remote(uri) => Self::Remote(RemoteDirectory::claim(host, uri)?),
        })
    }

    pub fn local_path(&self) -> Option<&'a Path> {
        match self {
            Self::Local(path, _) => Some(path),
            Self::Remote(_) => None,
        }
    }

    /// Makes the output no more open than the files, before any of their text is in it.
    pub fn cover(&self, listing: &[Listed], has_private_remote: bool) -> Result<()> {
        let files = listing.iter().filter_map(|listed| Some(listed.file()?.0));
        let mut local = files.filter(|path| uri(path).is_none());
        match self {
            Self::Local(dir, _) => {
                let mut privacy = Privacy::of(dir)?;
                if has_private_remote {
                    privacy.close()?;
                }
                Ok(local.try_for_each(|path| privacy.cover(path))?)
            }
            Self::Remote(directory) if has_private_remote || !local.all(is_public) => {
                directory.host.make_private(directory.uri)
            }
            Self::Remote(_) => Ok(()),
        }
    }

    /// What the index that is there, if any, stands to lose.
    pub fn hazard(&self, given: &Reading, outcomes: &Outcomes) -> Result<Option<Hazard>> {
        Ok(match self {
            Self::Local(dir, _) => Hazard::of_rebuild(dir, given, outcomes),
            Self::Remote(directory) if directory.names()?.contains(MANIFEST) => {
                Hazard::of_blind_rebuild(given, outcomes)
            }
            Self::Remote(_) => None,
        })
    }

    pub fn publish(&mut self, manifest: &[u8]) -> Result<()> {
        let mut needed = parts::file_names(manifest)?;
        match self {
            Self::Local(path, _) => needed.retain(|name| !path.join(name).is_file()),
            Self::Remote(directory) => {
                let names = directory.names()?;
                needed.retain(|name| !names.contains(name));
            }
        }
        if let Some(name) = needed.first() {
            return Err(SparkError::Failed(format!(
                "an executor wrote {name}, but it is not in the output, so nothing was committed; \
                 check that all machines share the output and that no other job writes to it"
            )));
        }
        match self {
            Self::Local(_, destination) => Ok(destination.publish(manifest)?),
            Self::Remote(directory) => directory.publish(manifest),
        }
    }
}

/// Hadoop's file systems have no lock that ends with its holder, so there is none here.
pub(super) struct RemoteDirectory<'a> {
    host: &'a Host,
    uri: &'a str,
    made_directory: bool,
    made_marker: bool,
    /// A rename that failed half way may have left no manifest, and then no file is ours to remove.
    is_in_doubt: bool,
}

impl<'a> RemoteDirectory<'a> {
    fn claim(host: &'a Host, uri: &'a str) -> Result<Self> {
        let occupied = || IndexError::Occupied(uri.into()).into();
        let children = match host.size(uri) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Ok(Some(_)) => return Err(occupied()),
            found => Some(found.and_then(|_| host.list(uri)).at(uri)?),
        };
        let names = || children.iter().flatten().map(|(name, _)| name);
        let is_index = names().any(|name| name == MARKER || name == MANIFEST);
        if !is_index && names().next().is_some() {
            return Err(occupied());
        }
        if names().all(|name| name != MARKER) {
            host.write(&child(uri, MARKER), MARKER_TEXT.as_bytes())?;
        }
        let directory = Self {
            host,
            uri,
            made_directory: children.is_none(),
            made_marker: !is_index,
            is_in_doubt: false,
        };
        directory.sweep()?;
        Ok(directory)
    }

    fn names(&self) -> Result<HashSet<String>> {
        let children = self.host.list(self.uri).at(self.uri)?;
        Ok(children.into_iter().map(|(name, _)| name).collect())
    }

    fn publish(&mut self, manifest: &[u8]) -> Result<()> {
        let draft = child(self.uri, &parts::draft_name());
        self.host.write(&draft, manifest)?;
        self.is_in_doubt = true;
        self.host.replace(&draft, &child(self.uri, MANIFEST))?;
        self.is_in_doubt = false;
        Ok(())
    }

    /// Returns whether there is a commit.
    fn sweep(&self) -> Result<bool> {
        let mut names = self.names()?;
        let has_commit = names.contains(MANIFEST);
        if has_commit {
            let uri = child(self.uri, MANIFEST);
            let bytes = self.host.size(&uri).at(&uri)?.unwrap_or_default();
            let manifest = self.host.read(&uri, 0..bytes).at(&uri)?;
            // What a damaged manifest named may still be worth recovering.
            let Ok(live) = parts::file_names(&manifest) else {
                return Ok(true);
            };
            for name in &live {
                names.remove(name);
            }
        }
        for name in names.iter().filter(|name| parts::is_data_file(name)) {
            self.host.delete(&child(self.uri, name))?;
        }
        Ok(has_commit)
    }
}

impl Drop for RemoteDirectory<'_> {
    fn drop(&mut self) {
        // Errors are left for the next job, which sweeps again.
        if !self.is_in_doubt
            && self.sweep().is_ok_and(|has_commit| !has_commit)
            && self.made_marker
            && self.host.delete(&child(self.uri, MARKER)).is_ok()
            && self.made_directory
        {
            let _ = self.host.delete(self.uri);
        }
    }
}
