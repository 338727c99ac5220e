//! What holds the text of some files is no more open than they are.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

pub use system::{mode, set_mode};

const READ: u32 = 4;
const ENTER: u32 = 1;
/// The permission bits of the group and the world.
pub const ALL_OTHERS: u32 = 0o077;

/// Those who might read an output, which is a file or a directory.
pub struct Audience {
    output: PathBuf,
    group: Option<u32>,
    /// Files of one directory come together.
    last_parent: PathBuf,
}

impl Audience {
    /// Of the output that has this canonical path.
    pub fn of(output: PathBuf, metadata: &Metadata) -> Self {
        Self {
            output,
            group: system::group(metadata),
            last_parent: PathBuf::new(),
        }
    }

    /// The permission bits that the output must lose to hold the text of `source`, if it has lost
    /// those of the earlier sources. `-` is standard input.
    pub fn to_shut_out(&mut self, source: &Path) -> u32 {
        // `< notes.txt` is as private as `notes.txt`.
        let source = match source == Path::new("-") {
            true => Path::new("/dev/stdin"),
            false => source,
        };
        if (source.metadata()).is_ok_and(|pipe| !pipe.is_file() && !pipe.is_dir()) {
            return 0;
        }
        let target = source.is_symlink().then(|| source.canonicalize().ok());
        let source = target.as_ref().and_then(Option::as_deref).unwrap_or(source);
        let mut shut = lacking(source, READ, self.group);
        let parent = source.parent().map(|parent| parent.join("."));
        if let Some(parent) = parent.filter(|parent| *parent != self.last_parent) {
            let real = parent.canonicalize().unwrap_or_else(|_| parent.clone());
            // A directory that also holds the output guards both alike.
            let above = (real.ancestors()).take_while(|above| !self.output.starts_with(above));
            shut = above.fold(shut, |shut, above| shut | lacking(above, ENTER, self.group));
            self.last_parent = parent;
        }
        shut
    }
}

/// Whether every user of this machine can read the file.
pub fn is_public(file: &Path) -> bool {
    file.canonicalize().is_ok_and(|file| {
        let mut above = file.ancestors().skip(1);
        lacking(&file, READ, None) == 0 && above.all(|above| lacking(above, ENTER, None) == 0)
    })
}

/// The permission bits of those, in `group` and in the world, who lack a right to the path.
fn lacking(path: &Path, right: u32, group: Option<u32>) -> u32 {
    // What has vanished since it was read may have been private.
    let Ok(found) = path.metadata() else {
        return ALL_OTHERS;
    };
    let lacks = |shift: u32| u32::from(mode(&found) & (right << shift) == 0);
    lacks(3 * u32::from(system::group(&found) == group)) * 0o070 + lacks(0) * 0o007
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    /// The permission bits.
    pub fn mode(metadata: &std::fs::Metadata) -> u32 {
        metadata.mode()
    }

    pub fn group(metadata: &std::fs::Metadata) -> Option<u32> {
        Some(metadata.gid())
    }

    /// Sets the permission bits.
    pub fn set_mode(path: &std::path::Path, mode: u32) -> std::io::Result<()> {
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode))
    }
}

/// There are no such bits: a new file inherits its access rules.
#[cfg(not(unix))]
mod system {
    /// All the permission bits.
    pub fn mode(_: &std::fs::Metadata) -> u32 {
        0o777
    }

    pub fn group(_: &std::fs::Metadata) -> Option<u32> {
        None
    }

    /// Does nothing.
    pub fn set_mode(_: &std::path::Path, _: u32) -> std::io::Result<()> {
        Ok(())
    }
}
