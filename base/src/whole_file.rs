//! Output files are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::privacy::{Audience, mode, set_mode};
use crate::temporary::Listing;

/// Replaces or makes the file, which is no more open than the `sources` of its text. After an error,
/// such as a full disk, what was there is untouched.
pub fn write_whole<E: From<io::Error>>(
    path: &Path,
    sources: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        Ok::<(), E>(out.flush()?)
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device, such as /dev/stdout, cannot be replaced.
        return fill(&File::create(path)?);
    }
    // A link stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".zici-");
    #[cfg(unix)]
    if old.is_none() {
        // As for any new file, the umask decides.
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let (file, _listing) = Listing::of(|| builder.tempfile_in(path.parent().unwrap_or(&path)))?;
    let new = file.as_file().metadata()?;
    let mut audience = Audience::of(path.clone(), &new);
    let shut = (sources.iter()).fold(0, |shut, source| shut | audience.to_shut_out(source));
    let allowed = mode(old.as_ref().unwrap_or(&new)) & !shut;
    // Some file systems refuse any change.
    if allowed != mode(&new) {
        set_mode(file.path(), allowed)?;
    }
    fill(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(|refused| refused.error)?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::{PermissionsExt, symlink};

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("run.txt");
        fs::write(&path, "旧").unwrap();
        let failed = write_whole(&path, &[], |out| {
            out.write_all(&[0; 100_000])?;
            Err(io::Error::from(io::ErrorKind::StorageFull))
        });
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&path).unwrap(), "旧");
        assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
    }

    #[test]
    fn a_replaced_file_keeps_its_link_and_permissions() {
        let dir = tempfile::tempdir().unwrap();
        let (path, link) = (dir.path().join("a"), dir.path().join("link"));
        fs::write(&path, "旧").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&path, &link).unwrap();
        write_whole(&link, &[], |out| write!(out, "新")).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "新");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
