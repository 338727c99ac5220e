//! The `zici` binary: arguments, progress and printing over the zici libraries.

mod analyzer;
mod commands;
mod contenders;
mod home;
mod input;
mod judged;
mod outcome;
mod output;
mod progress;
mod reporting;
mod request;
#[cfg(unix)]
mod signals;
mod spark;
mod writing;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use commands::Command;
use outcome::Outcome;

/// Analyze, index and search Chinese text.
#[derive(Parser)]
#[command(
    name = "zici",
    version,
    after_help = "Run `zici COMMAND --help` for examples."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    #[cfg(unix)]
    zici_base::before_first_temporary_file(signals::tidy_up_when_stopped);
    match command.run(Cli::command) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        // The reader has what it wanted, as with `zici dump DIR | head`.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Flags are built late, and a doc comment on a struct of them would then replace the summary.
    #[test]
    fn a_command_is_summed_up_alike_in_the_list_and_in_its_own_help() {
        let (listed, mut built) = (Cli::command(), Cli::command());
        built.build();
        for command in listed.get_subcommands() {
            let own = built.find_subcommand(command.get_name()).unwrap();
            assert_eq!(own.get_about(), command.get_about());
        }
    }
}
