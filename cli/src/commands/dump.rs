//! `zici dump`: the whole inverted index as text.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde_json::json;
use zici_index::Index;

use crate::outcome::Outcome;
use crate::output::{Stdout, printable};

#[derive(clap::Args)]
#[command(after_help = r"Example:
  zici dump notes.index | grep '^产权'

Each line is TERM<tab>ID:COUNT;ID:COUNT; with terms and ids in byte order. In an id, \ ; and :
are written \\ \; and \:. Tabs, line breaks and other control characters are written as \t, \n
or \u{1b}.")]
pub struct Args {
    /// The index
    dir: PathBuf,
    /// Print a JSON object for each term
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (mut out, mut written) = (Stdout::new(), Ok(()));
    Index::open(&args.dir)?.for_each_term(|term, postings| {
        written = if args.json {
            let postings: Vec<_> = postings
                .iter()
                .map(|(id, count)| json!({"id": id, "count": count}))
                .collect();
            out.json(&json!({"term": term, "postings": postings}))
        } else {
            print_plain(&mut out, term, postings)
        };
        if written.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    written?;
    out.flush()?;
    Ok(Outcome::Success)
}

fn print_plain(out: &mut Stdout, term: &str, postings: &[(&str, u32)]) -> io::Result<()> {
    write_escaped(out, term, &['\\'])?;
    out.write_all(b"\t")?;
    for (id, count) in postings {
        write_escaped(out, id, &['\\', ';', ':'])?;
        write!(out, ":{count};")?;
    }
    out.write_all(b"\n")
}

fn write_escaped(out: &mut Stdout, text: &str, special: &[char]) -> io::Result<()> {
    let mut start = 0;
    for (at, _) in text.match_indices(special) {
        write!(out, "{}\\", printable(&text[start..at]))?;
        start = at;
    }
    out.write_all(printable(&text[start..]).as_bytes())
}
