//! What the driver says, as lines on the standard output of `spark-submit`.

use serde::{Deserialize, Serialize};
use zici_pipeline::Report;

/// News from a running job.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Notice {
    /// Tasks are starting, on this many bytes of input.
    Started(u64),
    /// A task has finished, whose share of those bytes is this.
    Advanced(u64),
    /// Something in the input was skipped or damaged.
    Input(String),
    /// The job is waiting for the cluster.
    Waiting(String),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Summary(Report),
    Error(String),
    #[serde(untagged)]
    Notice(Notice),
}

/// Tells our lines from those of a logger that also writes to standard output.
const PREFIX: &str = "zici: ";

impl Event {
    pub fn to_line(&self) -> String {
        let json = serde_json::to_string(self).expect("an event has only strings and numbers");
        format!("{PREFIX}{json}\n")
    }

    pub fn from_line(line: &str) -> Option<Self> {
        serde_json::from_str(line.strip_prefix(PREFIX)?).ok()
    }
}
