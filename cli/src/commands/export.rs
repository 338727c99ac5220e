//! `zici export`: an index's documents as JSON Lines.

use std::io::Write;
use std::path::PathBuf;

use zici_index::Index;

use crate::outcome::Outcome;
use crate::output::Stdout;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici export news.index > news.jsonl      ids, titles, URLs, text, rest and fields
  zici export news.index | zici index - -o copy.index")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Changes nothing: the output is always JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (index, mut out) = (Index::open(&args.dir)?, Stdout::new());
    for batch in index.stored_batches()? {
        batch.read(|document| anyhow::Ok(out.json(&document.export())?))?;
    }
    out.flush()?;
    Ok(Outcome::Success)
}
