//! `zici delete`: removes documents by id.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;
use zici_index::{IndexWriter, WriteOptions};

use super::Outcome;
use crate::output;
use crate::writing::{self, counted};

#[derive(clap::Args)]
#[command(after_help = "Example:
  zici delete notes.index notes/old.md 1024")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Ids, as search prints them
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut writer = IndexWriter::open(&args.dir, &WriteOptions::default())?;
    let mut missing = Vec::new();
    for id in args.ids.iter().collect::<BTreeSet<_>>() {
        if !writer.delete(id)? {
            output::warn(format_args!("no document has the id {id:?}"));
            missing.push(id);
        }
    }
    let summary = writer.commit()?;
    let result =
        json!({"documents": summary.documents, "deleted": summary.deleted, "missing": missing});
    let plain = format!(
        "{} deleted; the index has {}",
        summary.deleted,
        counted(summary.documents, "document")
    );
    writing::print_result(args.json, &result, plain)
}
