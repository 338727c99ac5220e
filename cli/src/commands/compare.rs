//! `zici compare`: which analyzer suits a corpus.

use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;
use zici_eval::{
    Alignment, CompareOptions, DEFAULT_ANALYZERS, Gold, Language, Report, Sample, Sources,
};

use crate::contenders::ContenderArgs;
use crate::judged::JudgedArgs;
use crate::outcome::Outcome;
use crate::reporting::{self, check_destination, save, with_progress, with_progress_noting};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").args(["paths", "text", "gold", "beir"]).multiple(true).required(true))]
#[command(group = clap::ArgGroup::new("corpus").args(["paths", "gold", "beir"]).multiple(true))]
#[command(group = clap::ArgGroup::new("about_corpus").args(["queries", "qrels"]).multiple(true).requires("corpus"))]
#[command(group = clap::ArgGroup::new("about_beir").arg("split").requires("beir"))]
#[command(
    after_help = "Without -a, compares hybrid, cjk, jieba and whitespace. Separate others by commas.

Examples:
  zici compare --text 南京市长江大桥               tokens, aligned under the text
  zici compare corpus/ --html report.html          a verdict with evidence; needs no labels
  zici compare corpus/ --queries log.txt           what each makes of a query log
  zici compare corpus/ --qrels sheet.csv           which ranks best, and why the others lose
  zici compare corpus/ --suggest-dict words.txt    words that jieba's dictionary lacks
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
    /// Also score word segmentation against this gold file
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,
    /// The known words, one a line, for recall in and out of vocabulary on --gold
    #[arg(long, value_name = "FILE", requires = "gold")]
    words: Option<PathBuf>,
    /// Also score ranking on this folder in BEIR's or MTEB's layout. May be repeated
    #[arg(long, value_name = "DIR")]
    beir: Vec<PathBuf>,
    /// Compare on a random sample of this much text, or on all [default: 20M]
    #[arg(long, value_name = "SIZE", value_parser = parse_sample)]
    sample: Option<usize>,
    /// Draw another sample and other queries
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also write the report as one web page, with charts
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Write the sample's new words, as `zici new-words` finds them, as a user dictionary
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
    /// The report's language: en or zh
    #[arg(
        long,
        value_name = "LANG",
        default_value = "en",
        help_heading = "Output"
    )]
    lang: Language,
    #[command(flatten)]
    judged: JudgedArgs,
    #[command(flatten)]
    contenders: ContenderArgs,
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
    let sources = args.judged.sources(&args.paths)?;
    let of_sets = args
        .beir
        .iter()
        .flat_map(|folder| Sources::at(folder).files())
        .collect();
    let mut inputs = [sources.files(), of_sets, args.contenders.files()].concat();
    inputs.extend(args.gold.iter().chain(&args.words).cloned());
    for path in args.html.iter().chain(&args.suggest_dict) {
        check_destination(path, &inputs)?;
    }
    if let Some(text) = &args.text
        && args.paths.is_empty()
        && args.gold.is_none()
        && args.beir.is_empty()
    {
        let alignment = with_progress(|progress| Alignment::new(text, &contenders, progress))?;
        return args.deliver(
            &alignment,
            &inputs,
            |it| it.to_html(args.lang),
            Alignment::to_csv,
        );
    }
    let mut options = args.options()?;
    let report = with_progress_noting(&mut inputs, |progress| {
        let mut sample = Sample::new(args.sample.unwrap_or(Sample::DEFAULT_BYTES), args.seed);
        options.read(sources, &args.beir, &mut sample, progress)?;
        zici_eval::compare(sample, &contenders, &options, progress)
    })?;
    if let Some(path) = &args.suggest_dict {
        let lines = report
            .suggested_words
            .iter()
            .flat_map(|word| [&word.word, "\n"]);
        save(path, &inputs, lines.collect::<String>())?;
    }
    args.deliver(&report, &inputs, Report::to_html, Report::to_csv)
}

/// The command as a shell would take it again.
fn command_line() -> String {
    let quoted = std::env::args_os().skip(1).map(|argument| {
        let argument = argument.to_string_lossy();
        let is_plain = |c: char| c.is_alphanumeric() || "-_./,:=@+".contains(c);
        if !argument.is_empty() && argument.chars().all(is_plain) {
            format!(" {argument}")
        } else {
            format!(" '{}'", argument.replace('\'', r"'\''"))
        }
    });
    format!("zici{}", quoted.collect::<String>())
}

impl Args {
    fn options(&self) -> anyhow::Result<CompareOptions> {
        let mut options = CompareOptions::default();
        (options.text, options.language) = (self.text.clone(), self.lang);
        options.suggest_words = self.suggest_dict.is_some();
        options.gold = self.gold.as_ref().map(Gold::read).transpose()?;
        if let Some(words) = &self.words {
            options.gold = options
                .gold
                .take()
                .map(|gold| gold.read_vocabulary(words))
                .transpose()?;
        }
        let name = |path: &PathBuf| path.display().to_string();
        options
            .inputs
            .queries
            .extend(self.judged.source.queries.iter().map(name));
        options
            .inputs
            .labels
            .extend(self.gold.iter().chain(&self.words).map(name));
        options.inputs.command = command_line();
        Ok(options)
    }

    fn deliver<T: Serialize + Display>(
        &self,
        result: &T,
        inputs: &[PathBuf],
        html: impl Fn(&T) -> String,
        csv: fn(&T) -> String,
    ) -> anyhow::Result<Outcome> {
        // Files come first, so that a closed pipe cannot cost them.
        if let Some(path) = &self.html {
            save(path, inputs, html(result))?;
        }
        if self.csv {
            reporting::print(&csv(result), false)
        } else {
            reporting::print(result, self.json)
        }
    }
}
