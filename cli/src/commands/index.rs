//! `zici index`: builds an index, or builds one again.

use std::path::PathBuf;

use indicatif::DecimalBytes;
use zici_index::IndexWriter;

use crate::analyzer::AnalyzerArgs;
use crate::outcome::Outcome;
use crate::spark::SparkArgs;
use crate::writing::{self, IngestArgs, ResourceArgs, counted, input_remarks, remarks};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici index notes/ -o notes.index                     a folder of text, HTML, CSV and more
  zici index corpus.jsonl.zst -o big --memory 2G       records with id, title and text
  zici index big -o words -a jieba --user-dict my.dict another analyzer, from the stored text
  zici index hdfs:///web -o hdfs:///web.index --shards 256 --spark yarn")]
pub struct Args {
    /// Files, directories, - for standard input, or an index to analyze again
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where to put the index: a new or empty directory, or an index to replace
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many parts to spread documents over; results are the same for any number
    #[arg(long, value_name = "N", default_value_t = 1)]
    shards: u32,
    /// Keep no text: a smaller index, without snippets and with only some exact searches
    #[arg(long)]
    no_store: bool,
    /// Replace an index even if some of its files cannot be read now, or a path is emptied
    #[arg(long)]
    force: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceArgs,
    #[command(flatten)]
    analyzer: AnalyzerArgs,
    #[command(flatten)]
    ingest: IngestArgs,
    #[command(flatten)]
    cluster: SparkArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut options = args.resources.options();
    options.shards = args.shards;
    options.store = !args.no_store;
    let mut input = args.ingest.input(&args.paths);
    input.force = args.force;
    let analyzer = args.analyzer.load_or_inherit(&args.paths)?;
    let report = if args.cluster.is_given() {
        match args
            .cluster
            .build(input, &args.output, &*analyzer, &options)?
        {
            Some(report) => report,
            None => return Ok(Outcome::Success),
        }
    } else {
        writing::ingest(
            IndexWriter::create(&args.output, analyzer, &options)?,
            &input,
        )?
    };
    let plain = format!(
        "indexed {} ({}) in {:.2} s{}{}",
        counted(report.summary.documents, "document"),
        DecimalBytes(report.summary.bytes),
        report.seconds,
        input_remarks(&report),
        remarks(&[(
            report.summary.replaced,
            "replaced by a later one with the same id"
        )]),
    );
    writing::print_report(args.json, &report, plain)
}
