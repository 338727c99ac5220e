//! `zici train`: makes a model of `words` from segmented text.

use std::path::PathBuf;

use zici_analyzers::{Trainer, load_dictionary};
use zici_eval::Gold;

use super::Outcome;
use crate::{output, reporting};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici train gold.txt -o mine.model                  on top of the built-in model
  zici train corpus.conllu --alone -o mine.model     from this text only
  zici train gold.txt --words lexicon.txt -o mine.model
  zici segment -a mine.model --input raw.txt")]
pub struct Args {
    /// A sentence a line with spaces between words (perhaps as word/tag), or CoNLL-U
    #[arg(required = true)]
    gold: Vec<PathBuf>,
    /// The model to write, which -a then takes
    #[arg(short, long, value_name = "FILE.model")]
    output: PathBuf,
    /// More words of the same standard, one on each line, as evidence. May be repeated
    #[arg(long, value_name = "FILE")]
    words: Vec<PathBuf>,
    /// Start from nothing instead of from the built-in model, whose licence then does not apply
    #[arg(long)]
    alone: bool,
    /// Print the counts and the held-out scores as a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let inputs = [&args.gold[..], &args.words].concat();
    reporting::check_destination(&args.output, &inputs)?;
    let golds = args
        .gold
        .iter()
        .map(Gold::read)
        .collect::<Result<Vec<_>, _>>()?;
    let mut trainer = if args.alone {
        Trainer::default()
    } else {
        Trainer::on_top_of_built_in()?
    };
    for path in &args.words {
        let dictionary = load_dictionary(path)?;
        dictionary.warnings.iter().for_each(output::warn);
        let words = dictionary
            .words
            .into_iter()
            .filter(|entry| entry.frequency != Some(0));
        trainer.add_words(words.map(|entry| entry.word));
    }
    let (model, report) =
        reporting::with_progress(|progress| zici_eval::train(&golds, &trainer, progress))?;
    reporting::save(&args.output, &inputs, model.as_bytes())?;
    reporting::print(&report, args.json)
}
