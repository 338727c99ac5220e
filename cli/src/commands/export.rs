//! `zici export`: an index's documents as JSON Lines.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use zici_base::Document;
use zici_index::Index;

use crate::outcome::Outcome;
use crate::output::Stdout;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici export news.index > news.jsonl      ids, titles, URLs, text, rest and fields
  zici export news.index | zici index - -o copy.index
  zici export news.index --bulk            for _bulk of OpenSearch or Elasticsearch")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Write the bulk format of OpenSearch and Elasticsearch: an action before each document
    #[arg(long)]
    bulk: bool,
    /// Changes nothing: the output is always JSON Lines
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (index, mut out) = (Index::open(&args.dir)?, Stdout::new());
    for batch in index.stored_batches()? {
        batch.read(|document| {
            if args.bulk {
                out.json(&json!({"index": {"_id": bulk_id(&document.id)}}))?;
                out.json(&document.record())?;
            } else {
                out.json(&document.export())?;
            }
            anyhow::Ok(())
        })?;
    }
    out.flush()?;
    Ok(Outcome::Success)
}

/// Those engines refuse a whole request for one `_id` of over 512 bytes, which a URL can be.
fn bulk_id(id: &str) -> String {
    if id.len() <= 512 {
        return id.to_owned();
    }
    let start: String = id.chars().take(100).collect();
    format!("{start}#{:016x}", Document::new("", id).content_hash())
}
