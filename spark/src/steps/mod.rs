//! The processes that the Java job starts.

mod block;
mod driver;
mod files;
mod host;
mod input;
mod map;
mod notes;
mod output;
mod plan;
mod reduce;
mod survey;
mod wire;

use std::path::Path;

use crate::Job;
use crate::error::{Result, SparkError};
use host::Host;

/// Runs a step for the Java job on standard input and output, and tells the job how it went.
///
/// A step on an executor exits the process as soon as standard input closes.
pub fn run_step(step: &str, job: &Path, scratch: &Path) -> Result<()> {
    // The driver only ever waits for the host, so it notices a loss itself, and tidies up.
    let doomed = (step != "driver").then(|| scratch.to_owned());
    let host = Host::connect(move || {
        if let Some(scratch) = doomed {
            let _ = std::fs::remove_dir_all(scratch);
            std::process::exit(0);
        }
    })?;
    let outcome = Job::load(job).and_then(|job| match step {
        "driver" => driver::run(&host, &job),
        "survey" => survey::run(&host, &job),
        "map" => map::run(&host, &job),
        "reduce" => reduce::run(&host, &job, scratch),
        _ => Err(SparkError::Failed(format!("there is no step {step:?}"))),
    });
    host.finish(outcome)
}
