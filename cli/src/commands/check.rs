//! `zici check`: names each damaged file.

use std::path::PathBuf;

use crate::outcome::Outcome;
use crate::output::printable;
use crate::writing::{self, counted};

#[derive(clap::Args)]
#[command(after_help = "Example:
  zici check notes.index    exits with 1 if any file is damaged")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let report = zici_index::check(&args.dir)?;
    let mut plain: String = report
        .damaged
        .iter()
        .map(|damaged| format!("{}: {}\n", printable(&damaged.file), damaged.problem))
        .collect();
    plain += &match report.damaged.len() {
        0 => format!(
            "ok: {}, {}",
            counted(report.files, "file"),
            counted(report.documents, "document")
        ),
        damaged => format!(
            "{} damaged; restore from a backup or build the index again",
            counted(damaged, "file")
        ),
    };
    writing::print_result(args.json, &report, plain)?;
    Ok(if report.ok {
        Outcome::Success
    } else {
        Outcome::Negative
    })
}
