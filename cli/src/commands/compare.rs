//! `zici compare`: which analyzer suits a corpus.

use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;
use zici_eval::{
    Alignment, CompareOptions, Contender, DEFAULT_ANALYZERS, Gold, Report, Sample, TestCollection,
};
use zici_pipeline::QueryFile;

use crate::contenders::ContenderArgs;
use crate::input::InputArgs;
use crate::outcome::Outcome;
use crate::output;
use crate::reporting::{self, check_destination, save};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").args(["paths", "text", "gold", "beir"]).multiple(true).required(true))]
#[command(group = clap::ArgGroup::new("corpus").args(["paths", "gold", "beir"]).multiple(true))]
#[command(
    after_help = "Without -a, compares hybrid, cjk, jieba and whitespace. Separate others by commas.

Examples:
  zici compare --text 南京市长江大桥               tokens, aligned under the text
  zici compare corpus/ --html report.html          a verdict with evidence; needs no labels
  zici compare corpus/ --suggest-dict words.txt    strings that jieba should keep whole
  zici compare --gold gold.txt -a jieba,mine.toml  one dictionary against another
  zici compare corpus/ -a jieba -a \"exec:python3 -m jieba -q -d ' '\""
)]
pub struct Args {
    /// Files, directories, or - for standard input [default: the text of --beir or --gold]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show each analyzer's tokens for this text
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Strings to search for, one a line, instead of ones drawn from the corpus
    #[arg(long, value_name = "FILE", requires = "corpus")]
    queries: Option<PathBuf>,
    /// Also score word segmentation against this gold file
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// Also score ranking on this BEIR folder
    #[arg(long, value_name = "DIR")]
    beir: Option<PathBuf>,
    /// The judgments of --beir to use, qrels/NAME.tsv [default: test]
    #[arg(long, value_name = "NAME", requires = "beir")]
    split: Option<String>,
    /// Compare on a random sample of this much text, or on all [default: 20M]
    #[arg(long, value_name = "SIZE", value_parser = parse_sample)]
    sample: Option<usize>,
    /// Draw another sample and other queries
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also write the report as one web page, with charts
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Write frequent strings that jieba cuts apart, as a user dictionary
    #[arg(
        long,
        value_name = "FILE",
        requires = "corpus",
        help_heading = "Output"
    )]
    suggest_dict: Option<PathBuf>,
    /// Print the report as a JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print a row of figures for each analyzer
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    csv: bool,
    #[command(flatten)]
    contenders: ContenderArgs,
    #[command(flatten)]
    input: InputArgs,
}

fn parse_sample(text: &str) -> Result<usize, String> {
    match parse_size::parse_size(text) {
        _ if text == "all" => Ok(usize::MAX),
        // A bare number could mean documents as well as bytes.
        Ok(bytes @ 1..) if text.trim().parse::<f64>().is_err() => {
            Ok(bytes.try_into().unwrap_or(usize::MAX))
        }
        _ => Err("write a size like 500K or 50M, or all".into()),
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let contenders = args.contenders.load(&DEFAULT_ANALYZERS)?;
    let inputs = args
        .paths
        .iter()
        .chain(&args.queries)
        .chain(&args.gold)
        .chain(args.contenders.files());
    for path in args.html.iter().chain(&args.suggest_dict) {
        check_destination(path, inputs.clone())?;
    }
    if let Some(text) = &args.text
        && args.paths.is_empty()
        && args.gold.is_none()
        && args.beir.is_none()
    {
        let alignment = Alignment::new(text, &contenders, &mut reporting::progress())?;
        return args.deliver(&alignment, Alignment::to_html, Alignment::to_csv);
    }
    let report = args.report(&contenders)?;
    if let Some(path) = &args.suggest_dict {
        save(
            path,
            &report
                .suggested_words
                .iter()
                .flat_map(|word| [&word.word, "\n"])
                .collect::<String>(),
        )?;
    }
    args.deliver(&report, Report::to_html, Report::to_csv)
}

impl Args {
    fn report(&self, contenders: &[Contender]) -> anyhow::Result<Report> {
        let mut progress = reporting::progress();
        let mut options = CompareOptions::default();
        options.text = self.text.clone();
        options.suggest_words = self.suggest_dict.is_some();
        options.gold = self.gold.as_ref().map(Gold::read).transpose()?;
        if let Some(path) = &self.queries {
            options.queries = Some(
                QueryFile::read(path)?
                    .queries
                    .into_iter()
                    .map(|query| query.text)
                    .collect(),
            );
        }
        if let Some(folder) = &self.beir {
            let collection = TestCollection::read(folder, self.split.as_deref(), &mut progress)?;
            collection.warnings().iter().for_each(output::warn);
            options.collection = Some(collection);
        }
        let mut sample = Sample::new(self.sample.unwrap_or(Sample::DEFAULT_BYTES), self.seed);
        if !self.paths.is_empty() {
            sample.read(&self.paths, &self.input.options(), &mut progress)?;
            sample.warnings().iter().for_each(output::warn);
        }
        Ok(zici_eval::compare(
            sample,
            contenders,
            &options,
            &mut progress,
        )?)
    }

    fn deliver<T: Serialize + Display>(
        &self,
        result: &T,
        html: fn(&T) -> String,
        csv: fn(&T) -> String,
    ) -> anyhow::Result<Outcome> {
        // Files come first, so that a closed pipe cannot cost them.
        if let Some(path) = &self.html {
            save(path, &html(result))?;
        }
        if self.csv {
            reporting::print(&csv(result), false)
        } else {
            reporting::print(result, self.json)
        }
    }
}
