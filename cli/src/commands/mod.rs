//! One module for each command: its arguments, a call into the libraries, and its printing.

mod add;
mod analyze;
mod check;
mod compare;
mod completions;
mod configure;
mod delete;
mod dump;
mod eval;
mod export;
mod extract;
mod index;
mod man;
mod merge;
mod pool;
mod search;
mod segment;
mod serve;
mod spark_step;
mod statistics;
mod stats;
mod topic;
mod train;
mod tune;

use crate::outcome::Outcome;

// Only the chosen command's flags are built, as building all takes a tenth of a short search.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Show the tokens that an analyzer makes of a text
    Analyze(analyze::Args),
    /// Cut text into words as they are written, line for line, and tag them
    Segment(segment::Args),
    /// Teach the segmenter your own standard of words
    Train(train::Args),
    /// Find out which analyzer suits a corpus, with evidence
    Compare(compare::Args),
    /// Measure accuracy against labelled data
    Eval(eval::Args),
    /// Gather every analyzer's top hits for people to grade
    Pool(pool::Args),
    /// Search for better ranking constants, and test the gain
    Tune(tune::Args),
    /// Build an index from files, records and web pages
    Index(index::Args),
    /// Search an index, or files that have none
    Search(search::Args),
    #[command(flatten)]
    Statistics(statistics::Command),
    /// Store an index's default search options
    Configure(configure::Args),
    /// Serve a search page, an analyzer playground and a JSON API
    Serve(serve::Args),
    /// Add documents to an index, replacing those with the same id
    Add(add::Args),
    /// Remove documents from an index
    Delete(delete::Args),
    /// Join an index's segments and reclaim the space of removed documents
    Merge(merge::Args),
    /// Verify every checksum and structure of an index
    Check(check::Args),
    /// Show the size and shape of an index
    Stats(stats::Args),
    /// Print every term of an index with its documents and counts
    Dump(dump::Args),
    /// Print an index's documents as JSON Lines, which `index` reads back
    Export(export::Args),
    /// Show the documents that zici reads from files, records and web pages
    Extract(extract::Args),
    /// Describe a subject once, and crawl the web for it
    Topic(topic::Args),
    #[command(hide = true)]
    SparkStep(spark_step::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Print the manual page
    Man(man::Args),
}

impl Command {
    /// `program` describes the whole command line, for the commands that document it.
    pub fn run(self, program: fn() -> clap::Command) -> anyhow::Result<Outcome> {
        match self {
            Self::Analyze(args) => analyze::run(args),
            Self::Segment(args) => segment::run(args),
            Self::Train(args) => train::run(args),
            Self::Compare(args) => compare::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Pool(args) => pool::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Index(args) => index::run(args),
            Self::Search(args) => search::run(args),
            Self::Statistics(command) => statistics::run(command),
            Self::Configure(args) => configure::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Add(args) => add::run(args),
            Self::Delete(args) => delete::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Check(args) => check::run(args),
            Self::Stats(args) => stats::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Export(args) => export::run(args),
            Self::Extract(args) => extract::run(args),
            Self::Topic(args) => topic::run(args),
            Self::SparkStep(args) => spark_step::run(args),
            Self::Completions(args) => completions::run(args, program()),
            Self::Man(args) => man::run(args, program()),
        }
    }
}
