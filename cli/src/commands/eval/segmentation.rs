//! `zici eval segmentation`: word spans against a gold standard.

use std::path::PathBuf;

use zici_eval::{Gold, SegmentedText};

use crate::contenders::ContenderArgs;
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
    /// Print the scores as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contender: ContenderArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut gold = Gold::read(&args.gold)?;
    if let Some(words) = &args.words {
        gold = gold.read_vocabulary(words)?;
    }
    let scores = match &args.predicted {
        Some(predicted) => gold.score_predicted(&SegmentedText::read(predicted)?)?,
        None => gold.score(
            &args.contender.load_one("jieba")?,
            &mut reporting::progress(),
        )?,
    };
    reporting::print(&scores, args.json)
}
