//! How `compare`, `eval`, `pool` and `tune` show their progress and hand over their results.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;
use zici_eval::EvalError;

use crate::outcome::Outcome;
use crate::output::{self, Stdout, printable};
use crate::progress::Progress;

/// Runs `work` with its steps on a bar, and then gives its warnings, whether or not it failed.
pub fn with_progress<T>(
    work: impl FnOnce(&mut zici_eval::Progress) -> Result<T, EvalError>,
) -> Result<T, EvalError> {
    let bar = Progress::steps();
    let mut progress =
        zici_eval::Progress::new(|step| bar.step(&printable(step.task), step.done, step.total));
    let outcome = work(&mut progress);
    progress.take_warnings().iter().for_each(output::warn);
    outcome
}

/// As [`with_progress`], and adds the files of the corpus to the `inputs`.
pub fn with_progress_noting<T>(
    inputs: &mut Vec<PathBuf>,
    work: impl FnOnce(&mut zici_eval::Progress) -> Result<T, EvalError>,
) -> Result<T, EvalError> {
    with_progress(|progress| {
        work(progress).inspect(|_| inputs.extend_from_slice(progress.corpus_files()))
    })
}

/// The library's tables are already safe for a terminal.
pub fn print(result: &(impl Serialize + Display), as_json: bool) -> anyhow::Result<Outcome> {
    let mut out = Stdout::new();
    if as_json {
        out.json(result)
    } else {
        write!(out, "{result}")
    }?;
    out.flush()?;
    Ok(Outcome::Success)
}

/// Refuses, before the long work, a file that cannot be written or that is one of `inputs`.
pub fn check_destination(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    let (name, folder) = (
        path.display(),
        path.parent().filter(|folder| *folder != Path::new("")),
    );
    ensure!(
        !path.is_dir(),
        "cannot write {name}: it is a folder; name a file"
    );
    ensure!(
        folder.is_none_or(Path::is_dir),
        "cannot write {name}: its folder does not exist; make it first"
    );
    if let Ok(existing) = path.canonicalize() {
        let is_input = inputs
            .iter()
            .any(|input| input.canonicalize().is_ok_and(|input| input == existing));
        ensure!(
            !is_input,
            "{name} is also an input and would be overwritten; name another file"
        );
    }
    Ok(())
}

pub fn save(path: &Path, inputs: &[PathBuf], contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    save_with(path, inputs, |out| out.write_all(contents.as_ref()))
}

pub fn save_with(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    zici_base::write_whole(path, inputs, write)
        .with_context(|| format!("cannot write {}", path.display()))?;
    output::note(format_args!("wrote {}", path.display()));
    Ok(())
}
