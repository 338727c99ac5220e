//! `zici eval retrieval`: ranking against relevance judgments.

use std::path::PathBuf;

use zici_eval::{Judgments, RetrievalScores, Run, TestCollection};
use zici_index::Weights;

use crate::contenders::ContenderArgs;
use crate::outcome::Outcome;
use crate::{output, reporting};

#[derive(clap::Args)]
#[command(after_help = "Without -a or --run, scores hybrid.

Examples:
  zici eval retrieval beir/ -a jieba
  zici eval retrieval beir/ -a cjk --k1 1.2 --b 0.75 --save-run cjk.run
  zici eval retrieval beir/ --run other.run      another system's TREC run")]
pub struct Args {
    /// A folder with corpus.jsonl, queries.jsonl, and qrels/test.tsv or qrels.tsv. With --run, a
    /// file of judgments is enough
    #[arg(value_name = "BEIR_DIR")]
    folder: PathBuf,
    /// Score this TREC run instead of searching
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["analyzer", "user_dict", "stop_words", "save_run", "WeightArgs"])]
    run: Option<PathBuf>,
    /// The judgments to use, qrels/NAME.tsv [default: test]
    #[arg(long, value_name = "NAME")]
    split: Option<String>,
    /// Write the top 100 of each query as a TREC run
    #[arg(long, value_name = "FILE")]
    save_run: Option<PathBuf>,
    /// Print the scores as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    contender: ContenderArgs,
    #[command(flatten)]
    weights: WeightArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ranking")]
struct WeightArgs {
    /// BM25's k1: how slowly repeats of a term stop counting
    #[arg(long, value_name = "X", default_value_t = Weights::default().k1)]
    k1: f32,
    /// BM25's b: how much a long field is marked down, from 0 to 1
    #[arg(long, value_name = "X", default_value_t = Weights::default().b)]
    b: f32,
    /// An occurrence in the title, against one in the text
    #[arg(long, value_name = "X", default_value_t = Weights::default().title)]
    title_weight: f32,
    /// hybrid: a pair of characters, against a single one
    #[arg(long, value_name = "X", default_value_t = Weights::default().pair)]
    pair_weight: f32,
    /// hybrid and unigram: a Latin word or a number, against a single character
    #[arg(long, value_name = "X", default_value_t = Weights::default().word)]
    word_weight: f32,
    /// hybrid and unigram: the factor for question words such as 什么
    #[arg(long, value_name = "X", default_value_t = Weights::default().question)]
    question_weight: f32,
}

impl WeightArgs {
    fn weights(&self) -> Weights {
        let mut weights = Weights::default();
        (weights.k1, weights.b, weights.title) = (self.k1, self.b, self.title_weight);
        (weights.pair, weights.word, weights.question) =
            (self.pair_weight, self.word_weight, self.question_weight);
        weights
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let Some(run) = &args.run else {
        return reporting::print(&search(&args)?, args.json);
    };
    let scores = Judgments::read(&args.folder, args.split.as_deref())?.score(&Run::read(run)?);
    if scores.unanswered == scores.queries {
        output::warn(format_args!(
            "{} has no result for any judged query; check that both use the same query ids",
            run.display()
        ));
    }
    reporting::print(&scores, args.json)
}

fn search(args: &Args) -> anyhow::Result<RetrievalScores> {
    let contender = args.contender.load_one("hybrid")?;
    if let Some(path) = &args.save_run {
        reporting::check_destination(path, args.contender.files())?;
    }
    let mut progress = reporting::progress();
    let collection = TestCollection::read(&args.folder, args.split.as_deref(), &mut progress)?;
    collection.warnings().iter().for_each(output::warn);
    let run = collection.run(&contender, args.weights.weights(), &mut progress)?;
    if let Some(path) = &args.save_run {
        reporting::save(path, &run.to_trec()?)?;
    }
    Ok(collection.judgments().score(&run))
}
