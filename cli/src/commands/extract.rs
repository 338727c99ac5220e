//! `zici extract`: shows what was read.

use std::io::{self, Write};
use std::path::PathBuf;

use zici_corpora::{Document, write_extracted};

use crate::input::{self, InputArgs};
use crate::outcome::Outcome;
use crate::output::{self, Stdout, Style, printable, printable_lines};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici extract page.html                      the page's title and main text
  zici extract --all-text page.html           all of its visible text
  zici extract --json saved/ > corpus.jsonl   a folder in any encodings, as UTF-8 JSON Lines
  zici extract --text-field 评论 reviews.csv  one column of a spreadsheet")]
pub struct Args {
    /// Files, directories, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a JSON object for each document
    #[arg(long)]
    json: bool,
    /// Stop at the first bad record or unreadable file
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut out = Stdout::new();
    input::for_each_document(&args.paths, &args.input, args.strict, |document| {
        if args.json {
            write_extracted(&document, &mut out)?;
        } else {
            print_plain(&mut out, &document)?;
        }
        Ok(())
    })?;
    out.flush()?;
    Ok(Outcome::Success)
}

fn print_plain(out: &mut Stdout, document: &Document<'_>) -> io::Result<()> {
    let id = printable(&document.id);
    let encoding = format!("({})", document.encoding);
    writeln!(
        out,
        "{} {}",
        output::paint(Style::Id, id),
        output::paint(Style::Dim, encoding)
    )?;
    if !document.title.is_empty() {
        writeln!(
            out,
            "{}",
            output::paint(Style::Bold, printable(&document.title))
        )?;
    }
    writeln!(out, "{}\n", printable_lines(document.text.trim_end()))
}
