//! `zici completions`: a script for the user's shell.

use std::io::Write;

use crate::outcome::Outcome;
use crate::output::Stdout;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici completions bash > ~/.local/share/bash-completion/completions/zici
  zici completions zsh > ~/.zfunc/_zici
  zici completions fish > ~/.config/fish/completions/zici.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut program: clap::Command) -> anyhow::Result<Outcome> {
    // The generator panics if its writer fails, as a closed pipe would.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "zici", &mut script);
    let mut out = Stdout::new();
    out.write_all(&script)?;
    out.flush()?;
    Ok(Outcome::Success)
}
