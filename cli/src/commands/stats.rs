//! `zici stats`: the size and shape of an index.

use std::path::PathBuf;

use indicatif::DecimalBytes;
use zici_index::Overview;

use crate::outcome::Outcome;
use crate::output::printable;
use crate::writing;

#[derive(clap::Args)]
#[command(after_help = "Example:
  zici stats notes.index --json")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let overview = Overview::read(&args.dir)?;
    let stats = &overview.stats;
    let fields = match stats.fields.is_empty() {
        true => "none".to_owned(),
        false => printable(&stats.fields.to_string()).into(),
    };
    let rows = [
        ("documents", stats.documents.to_string()),
        ("deleted", stats.deleted.to_string()),
        ("analyzer", printable(&stats.analyzer).into()),
        ("shards", stats.shards.to_string()),
        ("segments", stats.segments.to_string()),
        ("terms", overview.terms.to_string()),
        ("tokens", stats.tokens.to_string()),
        ("size", DecimalBytes(stats.bytes).to_string()),
        (
            "text",
            if stats.stored { "stored" } else { "not stored" }.into(),
        ),
        ("fields", fields),
    ];
    let plain = rows
        .map(|(name, value)| format!("{name:10} {value}"))
        .join("\n");
    writing::print_result(args.json, &overview, plain)
}
