//! `zici merge`: joins segments and drops deleted documents for good.

use std::path::PathBuf;

use zici_index::{IndexWriter, Overview};

use crate::outcome::Outcome;
use crate::writing::{self, ResourceArgs, counted};

#[derive(clap::Args)]
#[command(after_help = "Example:
  zici merge notes.index    afterwards, scores are those of a fresh build")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Print the result as JSON, as `stats` does
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut writer = IndexWriter::open(&args.dir, &args.resources.options())?;
    writer.merge_all();
    writer.commit()?;
    let overview = Overview::read(&args.dir)?;
    let stats = &overview.stats;
    let plain = format!(
        "{} in {}",
        counted(stats.documents, "document"),
        counted(stats.segments, "segment")
    );
    writing::print_result(args.json, &overview, plain)
}
