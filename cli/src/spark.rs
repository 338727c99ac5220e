//! The flags that move `zici index` to a Spark cluster.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use zici_analyzers::Analyzer;
use zici_index::WriteOptions;
use zici_pipeline::{Input, Report};
use zici_spark::{Job, Notice, Submission};

use crate::output::{self, Stdout};
use crate::progress::Progress;
use crate::writing;

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct SparkArgs {
    /// Build on Spark: yarn, spark://HOST:7077 or local[4]. PATH and DIR may then be URIs, as hdfs://
    #[arg(long, value_name = "MASTER")]
    spark: Option<String>,
    /// An argument for spark-submit, such as --executor-memory=4g. May be repeated
    #[arg(
        long,
        value_name = "ARG",
        requires = "spark",
        allow_hyphen_values = true
    )]
    spark_option: Vec<String>,
    /// A Spark setting, as for spark-submit. May be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "spark")]
    conf: Vec<String>,
    /// A build of this zici for the executors' platform [default: this binary]
    #[arg(long, value_name = "FILE", requires = "spark")]
    executor_binary: Option<PathBuf>,
    /// How much input one task reads [default: 64M]
    #[arg(long, value_name = "SIZE", requires = "spark", value_parser = writing::parse_memory)]
    split_size: Option<usize>,
    /// Keep Spark's own log in this file
    #[arg(long, value_name = "FILE", requires = "spark")]
    spark_log: Option<PathBuf>,
    /// Run nothing: write the job to this directory and print its spark-submit line
    #[arg(long, value_name = "DIR", requires = "spark", conflicts_with_all = ["spark_log", "json"])]
    spark_prepare: Option<PathBuf>,
}

impl SparkArgs {
    pub fn is_given(&self) -> bool {
        self.spark.is_some()
    }

    /// Builds the index on the cluster. There is no report if the job was only prepared.
    pub fn build(
        &self,
        input: Input,
        output: &Path,
        analyzer: &dyn Analyzer,
        options: &WriteOptions,
    ) -> anyhow::Result<Option<Report>> {
        let config = analyzer
            .config()
            .context("this analyzer cannot be sent to a cluster")?;
        let mut job = Job::new(&input.paths, output, config.clone())?;
        job.read = input.read;
        job.strict = input.strict;
        job.force = input.force;
        job.wait = options.wait;
        job.shards = options.shards;
        job.store = options.store;
        job.threads = options.threads;
        job.memory = options.memory;
        job.split_bytes = self
            .split_size
            .map_or(job.split_bytes, |bytes| bytes as u64);

        let submission = self.submission()?;
        let Some(directory) = &self.spark_prepare else {
            return run(&submission, &job).map(Some);
        };
        let words: Vec<_> = submission
            .prepare(&job, directory)?
            .iter()
            .map(quote)
            .collect();
        let mut out = Stdout::new();
        writeln!(out, "{}", words.join(" "))?;
        out.flush()?;
        Ok(None)
    }

    fn submission(&self) -> anyhow::Result<Submission> {
        let binary = std::env::current_exe().context("cannot find zici's own binary")?;
        let mut submission = Submission::new(self.spark.clone().unwrap_or_default(), binary);
        submission.executor_binary = self.executor_binary.clone();
        submission.log = self.spark_log.clone();
        submission.options = self.spark_option.clone();
        for setting in &self.conf {
            submission
                .options
                .extend(["--conf".to_owned(), setting.clone()]);
        }
        Ok(submission)
    }
}

fn run(submission: &Submission, job: &Job) -> anyhow::Result<Report> {
    let (started, mut progress) = (Instant::now(), None);
    let mut report = submission.run(job, &mut |notice| match notice {
        Notice::Started(bytes) => progress = Some(Progress::bytes("indexing", Some(bytes))),
        Notice::Advanced(bytes) => progress.iter().for_each(|bar| bar.advance(bytes)),
        Notice::Input(warning) => output::warn(warning),
        Notice::Waiting(reason) => output::warn(reason),
        _ => {}
    })?;
    report.seconds = started.elapsed().as_secs_f64();
    Ok(report)
}

/// As one word of a POSIX shell.
fn quote(word: &OsString) -> String {
    let word = word.to_string_lossy();
    let is_plain = |c: char| c.is_alphanumeric() || "-_=+:,./@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
