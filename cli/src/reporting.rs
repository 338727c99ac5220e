//! How `compare` and `eval` show their progress and hand over their results.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::outcome::Outcome;
use crate::output::{self, Stdout, printable};
use crate::progress::Progress;

/// Shows each step on a bar, which goes when the result is dropped.
pub fn progress() -> zici_eval::Progress<'static> {
    let bar = Progress::steps();
    zici_eval::Progress::new(move |step| bar.step(&printable(step.task), step.done, step.total))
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
pub fn check_destination<'a>(
    path: &Path,
    mut inputs: impl Iterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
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
        let is_input =
            inputs.any(|input| input.canonicalize().is_ok_and(|input| input == existing));
        ensure!(
            !is_input,
            "{name} is also an input and would be overwritten; name another file"
        );
    }
    Ok(())
}

pub fn save(path: &Path, contents: &(impl AsRef<[u8]> + ?Sized)) -> anyhow::Result<()> {
    zici_base::write_whole(path, contents)
        .with_context(|| format!("cannot write {}", path.display()))?;
    output::note(format_args!("wrote {}", path.display()));
    Ok(())
}
