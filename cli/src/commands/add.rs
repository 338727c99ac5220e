//! `zici add`: inserts and replaces documents.

use std::path::PathBuf;

use zici_corpora::ReadOptions;
use zici_index::IndexWriter;
use zici_pipeline::Change;

use crate::analyzer::AnalyzerArgs;
use crate::outcome::Outcome;
use crate::output::printable;
use crate::writing::{self, IngestArgs, ResourceArgs, counted, input_remarks, remarks};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici add notes.index notes/today.md    one new or changed file
  zici add notes.index notes/ --sync     make the index match the folder

A path is read with the flags that it was last read with, unless new ones say otherwise.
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
    /// Go on although a path is missing or emptied, or would be read differently
    #[arg(long)]
    force: bool,
    /// Change nothing, and list the files whose documents would change
    #[arg(long)]
    dry_run: bool,
    /// Read the paths with the given flags alone, not with those that the index remembers; exclusions stay
    #[arg(long, help_heading = "Input")]
    forget_flags: bool,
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
    (input.sync, input.force, input.dry_run) = (args.sync, args.force, args.dry_run);
    if args.forget_flags {
        input.explicit = ReadOptions::names();
    }
    let report = writing::ingest(writer, &input)?;
    let summary = report.summary;
    let counts = [
        (summary.replaced, "replaced"),
        (summary.unchanged, "unchanged"),
        (summary.deleted, "deleted"),
    ];
    let describe = |change: &Change| {
        let counts = [
            (change.added, "added"),
            (change.replaced, "replaced"),
            (change.deleted, "deleted"),
        ];
        format!(
            "{}{}\n",
            printable(&change.file),
            remarks(&counts).replacen(',', ":", 1)
        )
    };
    let plain = format!(
        "{}{} added{}{}; the index {} {}",
        report
            .changes
            .iter()
            .flatten()
            .map(describe)
            .collect::<String>(),
        summary.added,
        remarks(&counts),
        input_remarks(&report),
        if args.dry_run {
            "is unchanged, and would have"
        } else {
            "has"
        },
        counted(summary.documents, "document")
    );
    writing::print_report(args.json, &report, plain)
}
