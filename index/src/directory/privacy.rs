//! An index holds its sources' text, so it is no more open than they are.
//!
//! The directory's permissions are the rule, and each new file takes its own from them.

use crate::error::{Blame, Result};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use zici_base::privacy::{ALL_OTHERS, Audience, mode, set_mode};

/// Takes permissions away from an index as its sources come by. It never gives any.
pub struct Privacy {
    dir: PathBuf,
    metadata: Metadata,
    audience: Audience,
}

impl Privacy {
    /// For the index in this directory, which the caller is writing.
    pub fn of(dir: &Path) -> Result<Self> {
        let (real, metadata) = (dir.canonicalize().blame(dir)?, dir.metadata().blame(dir)?);
        Ok(Self {
            audience: Audience::of(real.clone(), &metadata),
            dir: real,
            metadata,
        })
    }

    /// Shuts out those who cannot read this file, or `-`. Call it before any of its text is written.
    pub fn cover(&mut self, file: &Path) -> Result<()> {
        if mode(&self.metadata) & ALL_OTHERS == 0 {
            return Ok(());
        }
        let shut = self.audience.to_shut_out(file);
        self.shut_out(shut)
    }

    /// Shuts out all but the owner.
    pub fn close(&mut self) -> Result<()> {
        self.shut_out(ALL_OTHERS)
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
