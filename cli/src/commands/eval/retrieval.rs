//! `zici eval retrieval`: ranking against relevance judgments.

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;
use zici_eval::{Convention, Evaluation, Experiment, Measure};

use crate::contenders::ContenderArgs;
use crate::judged::{self, GateArgs, JudgedArgs};
use crate::outcome::Outcome;
use crate::output::{self, Stdout};
use crate::reporting;

#[derive(clap::Args)]
#[command(
    after_help = "Without -a, --index or --run, scores hybrid. Each system is tested against the first.

Examples:
  zici eval retrieval beir/ -a hybrid,cjk,jieba
  zici eval retrieval corpus/ --qrels sheet.csv -k 3,5 --per-query
  zici eval retrieval beir/ -a cjk --k1 1.2 --b 0.75 --save-run cjk.run
  zici eval retrieval beir/ --run other.run                another system's TREC run
  zici eval retrieval beir/ --index my.index --baseline scores.json"
)]
pub struct Args {
    /// A folder in BEIR's or MTEB's layout; or, with --qrels, a corpus. --index and --run need
    /// only judgments
    #[arg(value_name = "PATH", required_unless_present = "qrels")]
    paths: Vec<PathBuf>,
    /// Score this built index. May be repeated
    #[arg(long, value_name = "INDEX")]
    index: Vec<PathBuf>,
    /// Score this TREC run. May be repeated
    #[arg(long, value_name = "FILE")]
    run: Vec<PathBuf>,
    /// Add nDCG, MRR, MAP, precision, recall and the judged share at these cut-offs
    #[arg(
        short,
        value_name = "N,…",
        value_delimiter = ',',
        help_heading = "Scores"
    )]
    k: Vec<usize>,
    /// The main measure, which is tested and gated
    #[arg(long, default_value_t = Measure::NDCG, help_heading = "Scores")]
    measure: Measure,
    /// Take means as zici, trec_eval, ir_measures or beir does
    #[arg(
        long,
        value_name = "TOOL",
        default_value = "zici",
        help_heading = "Scores"
    )]
    convention: Convention,
    /// Give each query's scores too
    #[arg(long, help_heading = "Scores")]
    per_query: bool,
    /// Write the hits as a TREC run
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    save_run: Option<PathBuf>,
    /// Print a JSON object for each system
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    judged: JudgedArgs,
    #[command(flatten)]
    gate: GateArgs,
    #[command(flatten)]
    contenders: ContenderArgs,
    #[command(flatten)]
    constants: ConstantArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ranking (by default, as in `zici search`)")]
struct ConstantArgs {
    /// BM25's k1: how slowly repeats of a term stop counting
    #[arg(long, value_name = "X")]
    k1: Option<f32>,
    /// BM25's b: how much a long field is marked down, from 0 to 1
    #[arg(long, value_name = "X")]
    b: Option<f32>,
    /// An occurrence in the title, against one in the text
    #[arg(long, value_name = "X")]
    title_weight: Option<f32>,
    /// hybrid: a pair of characters, against a single one
    #[arg(long, value_name = "X")]
    pair_weight: Option<f32>,
    /// hybrid and unigram: a Latin word or a number, against a single character
    #[arg(long, value_name = "X")]
    word_weight: Option<f32>,
    /// hybrid and unigram: the factor for question words such as 什么
    #[arg(long, value_name = "X")]
    question_weight: Option<f32>,
}

impl ConstantArgs {
    fn given(&self) -> Vec<(String, f32)> {
        let named = [
            ("k1", self.k1),
            ("b", self.b),
            ("title_weight", self.title_weight),
            ("pair_weight", self.pair_weight),
            ("word_weight", self.word_weight),
            ("question_weight", self.question_weight),
        ];
        named
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect()
    }
}

impl Args {
    fn experiment(&self) -> anyhow::Result<Experiment> {
        let mut experiment = Experiment::default();
        let has_others = !self.index.is_empty() || !self.run.is_empty();
        experiment.analyzers = self
            .contenders
            .load(if has_others { &[] } else { &["hybrid"] })?;
        (experiment.indexes, experiment.constants) = (self.index.clone(), self.constants.given());
        experiment.read_runs(&self.run)?;
        experiment.baseline = self.gate.read()?;
        let scoring = &mut experiment.scoring;
        (scoring.measure, scoring.cutoffs) = (self.measure, self.k.clone());
        (scoring.convention, scoring.per_query) = (self.convention, self.per_query);
        Ok(experiment)
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (experiment, sources) = (args.experiment()?, args.judged.sources(&args.paths)?);
    let mut inputs = [
        sources.files(),
        args.contenders.files(),
        args.index,
        args.run,
    ]
    .concat();
    inputs.extend(args.gate.baseline);
    if let Some(path) = &args.save_run {
        let searched = experiment.analyzers.len() + experiment.indexes.len();
        ensure!(
            searched == 1,
            "--save-run holds the hits of one analyzer or index; name one"
        );
        reporting::check_destination(path, &inputs)?;
    }
    let evaluation = reporting::with_progress_noting(&mut inputs, |progress| {
        experiment.evaluate(sources, progress)
    })?;
    if let Some(path) = &args.save_run {
        reporting::save(path, &inputs, evaluation.runs[0].to_trec()?)?;
    }
    let printed = print(&evaluation, args.json);
    evaluation.remarks().iter().for_each(output::note);
    judged::conclude(
        printed,
        evaluation.scores.iter().flat_map(|scores| &scores.gate),
    )
}

fn print(evaluation: &Evaluation, as_json: bool) -> anyhow::Result<Outcome> {
    let mut out = Stdout::new();
    if as_json {
        evaluation
            .scores
            .iter()
            .try_for_each(|scores| out.json(scores))?;
    } else {
        write!(out, "{evaluation}")?;
    }
    out.flush()?;
    Ok(Outcome::Success)
}
