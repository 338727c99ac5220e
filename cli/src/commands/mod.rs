//! One module for each command: its arguments, a call into the libraries, and its printing.

mod analyze;
mod extract;

/// How a command that did not fail ended.
pub enum Outcome {
    /// Exit status 0.
    Success,
    /// Exit status 1: a search found nothing, or a check found damage.
    #[allow(dead_code)]
    Negative,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the tokens that an analyzer makes of a text
    Analyze(analyze::Args),
    /// Show the documents that zici reads from files, records and web pages
    Extract(extract::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Analyze(args) => analyze::run(args),
            Self::Extract(args) => extract::run(args),
        }
    }
}
