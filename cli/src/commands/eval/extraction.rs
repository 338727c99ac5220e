//! `zici eval extraction`: the main text of web pages against a gold standard.

use std::path::PathBuf;

use zici_corpora::HtmlMode;

use crate::judged::{self, GateArgs};
use crate::outcome::Outcome;
use crate::reporting;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici eval extraction gold.jsonl
  zici eval extraction gold.jsonl --all-text   the baseline that removes nothing")]
pub struct Args {
    /// Lines of {"file": …, "text": …}, each naming a saved page and its main text
    #[arg(value_name = "GOLD_JSONL")]
    gold: PathBuf,
    /// Score all the visible text instead of the main text
    #[arg(long)]
    all_text: bool,
    /// Print the scores as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: GateArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mode = if args.all_text {
        HtmlMode::AllText
    } else {
        HtmlMode::MainText
    };
    let baseline = args.gate.read()?;
    let mut scores = zici_eval::score_extraction(&args.gold, mode)?;
    scores.gate = baseline
        .map(|baseline| baseline.check(&scores))
        .transpose()?;
    judged::conclude(reporting::print(&scores, args.json), &scores.gate)
}
