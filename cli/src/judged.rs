//! The flags of `compare`, `eval`, `pool` and `tune` that name queries, judgments and baselines.

use std::path::PathBuf;

use zici_eval::{Baseline, Gate, Qrels, Sources};

use crate::input::InputArgs;
use crate::outcome::Outcome;
use crate::output;

#[derive(clap::Args)]
pub struct SourceArgs {
    /// A query log: a query a line, a table with ids or counts, or JSON
    #[arg(long, value_name = "FILE")]
    pub queries: Option<PathBuf>,
    /// Judgments: a graded sheet from `zici pool`, or BEIR's or TREC's qrels. May be repeated
    #[arg(long, value_name = "FILE")]
    qrels: Vec<PathBuf>,
    /// Stop at the first bad record or unreadable file, instead of skipping it
    #[arg(long, help_heading = "Input")]
    strict: bool,
    #[command(flatten)]
    input: InputArgs,
}

impl SourceArgs {
    pub fn sources(&self, paths: &[PathBuf]) -> anyhow::Result<Sources> {
        let mut sources = Sources::default();
        (sources.paths, sources.read, sources.strict) =
            (paths.to_vec(), self.input.options(), self.strict);
        sources.qrels = self.qrels.iter().cloned().map(Qrels::File).collect();
        if let Some(path) = &self.queries {
            sources.read_log(path)?;
        }
        Ok(sources)
    }
}

// As `SourceArgs`, for the commands that score against the judgments.
#[derive(clap::Args)]
pub struct JudgedArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// The judgments of a BEIR folder to use, qrels/NAME.tsv [default: test]
    #[arg(long, value_name = "NAME")]
    split: Option<String>,
    /// Go on although many judged documents or queries are absent, and count them as missed
    #[arg(long)]
    allow_missing: bool,
}

impl JudgedArgs {
    pub fn sources(&self, paths: &[PathBuf]) -> anyhow::Result<Sources> {
        let mut sources = self.source.sources(paths)?;
        (sources.split, sources.allow_missing) = (self.split.clone(), self.allow_missing);
        Ok(sources)
    }
}

#[derive(clap::Args)]
pub struct GateArgs {
    /// Exit with 1 if the main score is below that in this file, the output of an earlier --json
    #[arg(long, value_name = "FILE", help_heading = "Gate")]
    pub baseline: Option<PathBuf>,
    /// How far the main score may fall
    #[arg(long, value_name = "X", requires = "baseline", help_heading = "Gate")]
    #[arg(default_value_t = Baseline::MAX_DROP)]
    max_drop: f64,
}

impl GateArgs {
    pub fn read(&self) -> anyhow::Result<Option<Baseline>> {
        let baseline = self
            .baseline
            .as_ref()
            .map(|path| Baseline::read(path, self.max_drop));
        Ok(baseline.transpose()?)
    }
}

/// Says how each gate went. A failed one decides the exit status even if the scores were `printed`
/// to a closed pipe.
pub fn conclude<'a>(
    printed: anyhow::Result<Outcome>,
    gates: impl IntoIterator<Item = &'a Gate>,
) -> anyhow::Result<Outcome> {
    let mut passed = true;
    for gate in gates {
        output::note(gate);
        passed &= gate.passed;
    }
    if passed {
        printed
    } else {
        Ok(Outcome::Negative)
    }
}
