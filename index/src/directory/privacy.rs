//! An index holds its sources' text, so it is no more open than they are.
//!
//! The directory's permissions are the rule, and each new file takes its own from them.

use crate::error::{Blame, Result};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use system::{group, mode, set_mode};

const READ: u32 = 4;
const ENTER: u32 = 1;
const ALL_OTHERS: u32 = 0o077;

/// Takes permissions away from an index as its sources come by. It never gives any.
pub struct Privacy {
    dir: PathBuf,
    metadata: Metadata,
    /// Files of one directory come together.
    last_parent: PathBuf,
}

impl Privacy {
    /// For the index in this directory, which the caller is writing.
    pub fn of(dir: &Path) -> Result<Self> {
        Ok(Self {
            dir: dir.canonicalize().blame(dir)?,
            metadata: dir.metadata().blame(dir)?,
            last_parent: PathBuf::new(),
        })
    }

    /// Shuts out those who cannot read this file. Call it before any of its text is written.
    pub fn cover(&mut self, file: &Path) -> Result<()> {
        if mode(&self.metadata) & ALL_OTHERS == 0 {
            return Ok(());
        }
        let target = file.is_symlink().then(|| file.canonicalize().ok());
        let file = target.as_ref().and_then(Option::as_deref).unwrap_or(file);
        let group = group(&self.metadata);
        let mut shut = lacking(file, READ, group);
        let parent = file.parent().map(|parent| parent.join("."));
        if let Some(parent) = parent.filter(|parent| *parent != self.last_parent) {
            let real = parent.canonicalize().unwrap_or_else(|_| parent.clone());
            // A directory that also holds the index guards both alike.
            let above = (real.ancestors()).take_while(|above| !self.dir.starts_with(above));
            shut = above.fold(shut, |shut, above| shut | lacking(above, ENTER, group));
            self.last_parent = parent;
        }
        self.shut_out(shut)
    }

    /// Shuts out all but the owner.
    pub fn close(&mut self) -> Result<()> {
        self.shut_out(ALL_OTHERS)
    }

    /// Whether every user of this machine can read the file.
    pub fn is_public(file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| {
            let mut above = file.ancestors().skip(1);
            lacking(&file, READ, None) == 0 && above.all(|above| lacking(above, ENTER, None) == 0)
        })
    }

    fn shut_out(&mut self, bits: u32) -> Result<()> {
        let now = mode(&self.metadata);
        if now & bits != 0 {
            set_mode(&self.dir, now & !bits).blame(&self.dir)?;
            self.metadata = self.dir.metadata().blame(&self.dir)?;
            narrow_files(&self.dir);
        }
        Ok(())
    }
}

/// The permission bits of those, in `index_group` and in the world, who lack a right to the path.
fn lacking(path: &Path, right: u32, index_group: Option<u32>) -> u32 {
    // What has vanished since it was read may have been private.
    let Ok(found) = path.metadata() else {
        return ALL_OTHERS;
    };
    let lacks = |shift: u32| u32::from(mode(&found) & (right << shift) == 0);
    lacks(3 * u32::from(group(&found) == index_group)) * 0o070 + lacks(0) * 0o007
}

/// Makes each file no more open than the directory, for the day that it is copied out of it. The
/// directory guards those that belong to someone else.
pub(crate) fn narrow_files(dir: &Path) {
    let most = file_mode(dir);
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        if let Ok(file) = entry.metadata()
            && file.is_file()
        {
            _ = set_mode(&entry.path(), mode(&file) & most);
        }
    }
}

/// The most that a file in this directory may allow.
pub(super) fn file_mode(dir: &Path) -> u32 {
    dir.metadata().map_or(0, |dir| mode(&dir) & 0o066) | 0o600
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    pub fn mode(metadata: &std::fs::Metadata) -> u32 {
        metadata.mode()
    }

    pub fn group(metadata: &std::fs::Metadata) -> Option<u32> {
        Some(metadata.gid())
    }

    pub fn set_mode(path: &std::path::Path, mode: u32) -> std::io::Result<()> {
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode))
    }
}

/// There are no such bits: a new directory inherits its access rules.
#[cfg(not(unix))]
mod system {
    pub fn mode(_: &std::fs::Metadata) -> u32 {
        0o777
    }

    pub fn group(_: &std::fs::Metadata) -> Option<u32> {
        None
    }

    pub fn set_mode(_: &std::path::Path, _: u32) -> std::io::Result<()> {
        Ok(())
    }
}
