//! `zici man`: one manual page for every command.

use std::io::{self, Write};

use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::outcome::Outcome;
use crate::output::Stdout;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici man | man -l -
  zici man > ~/.local/share/man/man1/zici.1")]
pub struct Args {}

pub fn run(_: Args, program: clap::Command) -> anyhow::Result<Outcome> {
    let mut zici = program.disable_help_subcommand(true);
    zici.build();
    let (page, mut out) = (Man::new(zici.clone()), Stdout::new());
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    page.render_synopsis_section(&mut out)?;
    Roff::new()
        .control("SH", ["EXIT STATUS"])
        .text([roman(
            "0 for success, 1 for a search with no hit or a failed check, 2 for an error.",
        )])
        .to_writer(&mut out)?;
    write_commands(&zici, &mut out)?;
    out.flush()?;
    Ok(Outcome::Success)
}

fn write_commands(parent: &clap::Command, out: &mut Stdout) -> io::Result<()> {
    for command in parent
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
    {
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        let about = command
            .get_about()
            .map(ToString::to_string)
            .unwrap_or_default();
        Roff::new()
            .control("SH", [name.as_str()])
            .text([roman(about)])
            .to_writer(out)?;
        let (page, mut sections) = (Man::new(command.clone()), Vec::new());
        page.render_synopsis_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        // What would be a page's sections are subsections here.
        out.write_all(
            String::from_utf8_lossy(&sections)
                .replace("\n.SH ", "\n.SS ")
                .as_bytes(),
        )?;
        if let Some(examples) = command.get_after_help() {
            Roff::new()
                .control("PP", [])
                .control("nf", [])
                .text([roman(examples.to_string())])
                .control("fi", [])
                .to_writer(out)?;
        }
        write_commands(command, out)?;
    }
    Ok(())
}
