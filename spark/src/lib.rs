//! Builds an index on Apache Spark, with the same readers, analyzers and builder as on one machine.
//!
//! ```no_run
//! use zici_spark::{Job, Submission};
//!
//! let hybrid = zici_analyzers::AnalyzerConfig::named("hybrid")?;
//! let mut job = Job::new(&["hdfs:///corpus".into()], "hdfs:///index".as_ref(), hybrid)?;
//! job.shards = 64;
//! // The job runs a `zici` binary of this version, on the driver and on every executor.
//! let submission = Submission::new("yarn", "/usr/local/bin/zici");
//! let report = submission.run(&job, &mut |notice| eprintln!("{notice:?}"))?;
//! println!("{} documents", report.summary.documents);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The Java in `java/` is compiled on first use, against the user's own Spark. It only lends
//! Hadoop's file systems and Spark's stages to `zici spark-step` processes, which do the work:
//!
//! | Step | Runs | Does |
//! |---|---|---|
//! | `driver` | once | lists the input, plans tasks, holds the output and publishes the manifest |
//! | `survey` | for each range of a large file | finds where lines end, and counts them |
//! | `map` | for each slice or group of files | reads documents into blocks, by shard |
//! | `reduce` | for each shard | builds the shard from its blocks, in input order, and uploads it |

#![forbid(unsafe_code)]

mod bundle;
mod error;
mod event;
mod job;
mod location;
mod steps;
mod submit;
mod toolchain;

pub use error::SparkError;
pub use event::Notice;
pub use job::Job;
#[doc(hidden)]
pub use steps::run_step;
pub use submit::Submission;
pub use zici_pipeline::Report;
