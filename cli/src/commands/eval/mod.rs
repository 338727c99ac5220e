//! `zici eval`: accuracy against labelled data.

mod extraction;
mod retrieval;
mod segmentation;

use crate::outcome::Outcome;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici eval segmentation gold.txt -a jieba   precision, recall and F1 of words
  zici eval retrieval beir/ -a hybrid        nDCG@10, MRR@10 and recall@100
  zici eval extraction gold.jsonl            precision, recall and F1 of main text")]
pub struct Args {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Score word segmentation against a gold standard
    Segmentation(segmentation::Args),
    /// Score ranking against relevance judgments
    Retrieval(Box<retrieval::Args>),
    /// Score the main text taken from web pages against a gold standard
    Extraction(extraction::Args),
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.task {
        Task::Segmentation(args) => segmentation::run(args),
        Task::Retrieval(args) => retrieval::run(*args),
        Task::Extraction(args) => extraction::run(args),
    }
}
