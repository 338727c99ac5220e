//! `zici spark-step`: what the Spark job runs on its driver and executors. Not for users.

use std::path::PathBuf;

use crate::outcome::Outcome;

#[derive(clap::Args)]
pub struct Args {
    step: String,
    job: PathBuf,
    scratch: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    zici_spark::run_step(&args.step, &args.job, &args.scratch)?;
    Ok(Outcome::Success)
}
