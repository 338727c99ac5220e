//! A directory with all that `spark-submit` needs. `IndexJob.java` knows the same names.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::Job;
use crate::error::{At, Result};
use crate::toolchain::Spark;

/// Fills `directory`, and returns the path of the jar in it.
pub(crate) fn write(
    directory: &Path,
    job: &Job,
    spark: &Spark,
    [driver, executor]: [&Path; 2],
) -> Result<PathBuf> {
    fs::create_dir_all(directory).at(directory)?;
    for (binary, name) in [(driver, "zici-driver"), (executor, "zici-executor")] {
        // Read first, so that a bundle can be made again from its own binaries.
        let bytes = fs::read(binary).at(binary)?;
        let copy = directory.join(name);
        write_program(&copy, &bytes).at(&copy)?;
    }
    let path = directory.join("zici-job.json");
    fs::write(&path, serde_json::to_vec(job).at(&path)?).at(&path)?;
    let jar = directory.join("zici-spark.jar");
    spark.write_job(&jar)?;
    Ok(jar)
}

fn write_program(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // A program that is running cannot be overwritten, only replaced.
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => fs::write(path, bytes)?,
    }
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
