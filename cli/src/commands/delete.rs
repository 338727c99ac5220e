//! `zici delete`: removes documents by id.

use std::path::PathBuf;

use zici_index::IndexWriter;

use crate::outcome::Outcome;
use crate::output;
use crate::writing::{self, ResourceArgs, counted};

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
    #[command(flatten)]
    resources: ResourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let writer = IndexWriter::open(&args.dir, &args.resources.options())?;
    let deletion = zici_pipeline::delete(writer, &args.ids)?;
    for id in &deletion.missing {
        output::warn(format_args!("no document has the id {id:?}"));
    }
    for id in &deletion.twins {
        output::warn(format_args!(
            "{id:?} had the same id in its source, and stays"
        ));
    }
    let plain = format!(
        "{} deleted; the index has {}",
        deletion.summary.deleted,
        counted(deletion.summary.documents, "document")
    );
    writing::print_result(args.json, &deletion, plain)
}
