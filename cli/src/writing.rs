//! What the commands that write an index share: resource flags, progress and the summary.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

use serde::Serialize;
use zici_corpora::{Duplicates, ReadOptions};
use zici_index::{IndexWriter, WriteOptions};
use zici_pipeline::{Input, Observer, Report};

use crate::input::InputArgs;
use crate::outcome::Outcome;
use crate::output::{self, Stdout, printable};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct ResourceArgs {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Memory to use, such as 256M or 2G; the process stays within 150 MB more
    #[arg(long, value_name = "SIZE", default_value = "512M", value_parser = parse_memory)]
    memory: usize,
    /// If another command is writing to the index, wait for it to finish
    #[arg(long)]
    wait: bool,
}

pub fn parse_memory(text: &str) -> Result<usize, String> {
    let bytes = parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .ok();
    match bytes.and_then(|bytes| usize::try_from(bytes).ok()) {
        // A bare 512 was surely meant as megabytes.
        Some(..=4095) if text.trim().parse::<u64>().is_ok() => {
            Err(format!("give a unit, as in {text}M"))
        }
        Some(bytes @ 1..) => Ok(bytes),
        _ => Err("write a size like 512M or 2G".into()),
    }
}

impl ResourceArgs {
    pub fn options(&self) -> WriteOptions {
        let mut options = WriteOptions::default();
        options.threads = self.threads.unwrap_or(0);
        options.memory = self.memory;
        options.wait = self.wait;
        options
    }
}

#[derive(clap::Args)]
pub struct IngestArgs {
    /// Stop at the first bad record or unreadable file, and commit nothing
    #[arg(long, help_heading = "Input")]
    strict: bool,
    /// When different records have one id: keep (all of them), replace (the earlier) or error [default: keep]
    #[arg(long, value_name = "WHAT", help_heading = "Input")]
    duplicates: Option<Duplicates>,
    #[command(flatten)]
    input: InputArgs,
}

impl IngestArgs {
    pub fn is_given(&self) -> bool {
        self.strict || self.duplicates.is_some() || self.input.options() != ReadOptions::default()
    }

    pub fn input(&self, paths: &[PathBuf]) -> Input {
        let mut input = Input::new(paths);
        input.read = self.input.options();
        input.read.duplicates = self.duplicates;
        input.strict = self.strict;
        input
    }
}

/// Runs the pipeline with a progress bar and warnings.
pub fn ingest(writer: IndexWriter, input: &Input) -> anyhow::Result<Report> {
    Ok(zici_pipeline::ingest(writer, input, &Terminal::default())?)
}

#[derive(Default)]
struct Terminal(OnceLock<Progress>);

impl Observer for Terminal {
    fn start(&self, total_bytes: Option<u64>) {
        self.0
            .get_or_init(|| Progress::bytes("indexing", total_bytes));
    }

    fn advance(&self, bytes: u64) {
        self.0.get().inspect(|progress| progress.advance(bytes));
    }

    fn warning(&self, message: &dyn Display) {
        output::warn(message);
    }
}

/// Prints what a build or an addition did, after its notes on the input.
pub fn print_report(json: bool, report: &Report, plain: impl Display) -> anyhow::Result<Outcome> {
    for note in &report.notes {
        output::note(format_args!("note: {note}"));
    }
    print_result(json, report, plain)
}

/// Prints a command's one result, as JSON or as a sentence.
pub fn print_result(
    json: bool,
    value: &impl Serialize,
    plain: impl Display,
) -> anyhow::Result<Outcome> {
    let mut out = Stdout::new();
    if json {
        out.json(value)
    } else {
        writeln!(out, "{plain}")
    }?;
    out.flush()?;
    Ok(Outcome::Success)
}

/// `1 document`, `2 documents`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// `, 3 skipped` for each count that is not zero.
pub fn remarks(counts: &[(u64, &str)]) -> String {
    counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!(", {count} {what}"))
        .collect()
}

/// What a summary says of the input: `, 1 skipped, 2 kept under a qualified id such as 1@b.csv:2`.
pub fn input_remarks(report: &Report) -> String {
    let example = report.clashes.first().map_or("", |clash| &clash.kept_as);
    let mut kinds: Vec<_> = report.skipped_kinds.iter().collect();
    kinds.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let kinds = kinds
        .iter()
        .take(8)
        .map(|(kind, count)| format!("{count} {}", printable(kind)));
    let skipped = match kinds.collect::<Vec<_>>().join(", ") {
        kinds if kinds.is_empty() => "skipped".to_owned(),
        kinds => format!("skipped ({kinds})"),
    };
    remarks(&[
        (report.skipped, &skipped),
        (report.repeated, "repeated"),
        (
            report.qualified,
            &format!("kept under a qualified id such as {}", printable(example)),
        ),
    ])
}
