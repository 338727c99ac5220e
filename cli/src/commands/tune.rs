//! `zici tune`: better ranking constants, if there are any.

use std::path::PathBuf;

use crate::contenders::ContenderArgs;
use crate::judged::JudgedArgs;
use crate::outcome::Outcome;
use crate::reporting;

#[derive(clap::Args)]
#[command(
    after_help = "Without -a, tunes hybrid. The gain is measured on queries that the search did not see.

Examples:
  zici tune beir/
  zici tune corpus/ --qrels sheet.csv -a jieba"
)]
pub struct Args {
    /// A folder in BEIR's or MTEB's layout; or, with --qrels, a corpus
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Deal the queries into other folds
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    judged: JudgedArgs,
    #[command(flatten)]
    contender: ContenderArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let contender = args.contender.load_one("hybrid")?;
    let sources = args.judged.sources(&args.paths)?;
    let tuning = reporting::with_progress(|progress| {
        zici_eval::tune(
            &sources.read_collection(progress)?,
            &contender,
            args.seed,
            progress,
        )
    })?;
    reporting::print(&tuning, args.json)
}
