//! `zici add`: inserts and replaces documents.

use std::path::PathBuf;

use zici_index::IndexWriter;

use super::Outcome;
use crate::analyzer::AnalyzerArgs;
use crate::writing::{self, IngestArgs, ResourceArgs, counted, remarks};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici add notes.index notes/today.md    one new or changed file
  zici add notes.index notes/ --sync     make the index match the folder

The index keeps its own analyzer. To change that, run `zici index OLD -o NEW -a ANALYZER`.")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Files, directories, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also drop documents that came from these paths and are no longer there
    #[arg(long)]
    sync: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceArgs,
    #[command(flatten)]
    analyzer: AnalyzerArgs,
    #[command(flatten)]
    ingest: IngestArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let options = args.resources.options();
    let writer = match args.analyzer.is_given() {
        true => IndexWriter::open_with(&args.dir, args.analyzer.load()?, &options)?,
        false => IndexWriter::open(&args.dir, &options)?,
    };
    let mut input = args.ingest.input(&args.paths);
    input.sync = args.sync;
    let report = writing::ingest(writer, &input)?;
    let summary = report.summary;
    let counts = [
        (summary.replaced, "replaced"),
        (summary.unchanged, "unchanged"),
        (summary.deleted, "deleted"),
        (report.skipped, "skipped"),
    ];
    let plain = format!(
        "{} added{}; the index has {}",
        summary.added,
        remarks(&counts),
        counted(summary.documents, "document")
    );
    writing::print_result(args.json, &report, plain)
}
