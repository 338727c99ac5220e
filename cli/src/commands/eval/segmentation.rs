//! `zici eval segmentation`: word spans against a gold standard.

use std::path::PathBuf;

use zici_eval::{Gold, SegmentedText};

use crate::contenders::ContenderArgs;
use crate::judged::{self, GateArgs};
use crate::outcome::Outcome;
use crate::reporting;

#[derive(clap::Args)]
#[command(after_help = "Without -a or --predicted, scores jieba.

Examples:
  zici eval segmentation pku_test_gold.utf8 --words pku_training_words.utf8
  zici eval segmentation gold.txt -a maxmatch --user-dict words.txt
  zici eval segmentation test.conllu -a \"exec:python3 -m jieba -q -d ' '\"
  zici eval segmentation gold.txt --predicted output.txt")]
pub struct Args {
    /// A sentence a line with spaces between words (perhaps as word/tag), or CoNLL-U
    gold: PathBuf,
    /// Score this output of another tool, in any of the same formats
    #[arg(long, value_name = "FILE", conflicts_with_all = ["analyzer", "user_dict", "stop_words"])]
    predicted: Option<PathBuf>,
    /// The known words, one a line, for recall in and out of vocabulary
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Write every error with its line and kind, as CSV
    #[arg(long, value_name = "FILE")]
    errors: Option<PathBuf>,
    /// Print the scores as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    contender: ContenderArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut gold = Gold::read(&args.gold)?;
    if let Some(words) = &args.words {
        gold = gold.read_vocabulary(words)?;
    }
    let baseline = args.gate.read()?;
    let mut inputs = [args.contender.files(), vec![args.gold]].concat();
    inputs.extend(
        [&args.predicted, &args.words, &args.gate.baseline]
            .into_iter()
            .flatten()
            .cloned(),
    );
    if let Some(path) = &args.errors {
        reporting::check_destination(path, &inputs)?;
    }
    let mut scores = match &args.predicted {
        Some(predicted) => gold.score_predicted(&SegmentedText::read(predicted)?)?,
        None => {
            let contender = args.contender.load_one("jieba")?;
            reporting::with_progress(|progress| gold.score(&contender, progress))?
        }
    };
    scores.gate = baseline
        .map(|baseline| baseline.check(&scores))
        .transpose()?;
    if let Some(path) = &args.errors {
        reporting::save_with(path, &inputs, |out| scores.write_errors(path, out))?;
    }
    judged::conclude(reporting::print(&scores, args.json), &scores.gate)
}
