//! `zici configure`: the search options that an index keeps.

use std::io::Write;
use std::path::PathBuf;

use zici_index::{Index, IndexWriter, SearchDefaults};

use crate::outcome::Outcome;
use crate::output::{Stdout, printable};
use crate::request::StorableArgs;
use crate::writing::ResourceArgs;

#[derive(clap::Args)]
#[command(
    after_help = "The command line, the server and Python use them unless a search sets its own.

Examples:
  zici configure notes.index --k1 1.2 --match words    change two, and keep the others
  zici configure notes.index --unset k1                go back to zici's default
  zici configure notes.index                           show what is stored"
)]
pub struct Args {
    /// The index
    dir: PathBuf,
    #[command(flatten)]
    request: StorableArgs,
    /// Forget this option. May be repeated
    #[arg(long, value_name = "NAME")]
    unset: Vec<String>,
    /// Forget every option that is not given now
    #[arg(long)]
    reset: bool,
    /// Print the stored options as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let request = args.request.0;
    if args.reset || !args.unset.is_empty() || request.iter().next().is_some() {
        let mut writer = IndexWriter::open(&args.dir, &args.resources.options())?;
        let defaults = writer.configure();
        if args.reset {
            *defaults = SearchDefaults::default();
        }
        for flag in &args.unset {
            defaults.set(&flag.replace('-', "_"), None)?;
        }
        for (parameter, value) in request.iter() {
            defaults.set(parameter.name, Some(value))?;
        }
        writer.commit()?;
    }
    let (index, mut out) = (Index::open(&args.dir)?, Stdout::new());
    let defaults = index.search_defaults();
    if args.json {
        out.json(defaults)?;
    } else if defaults.is_empty() {
        writeln!(out, "no search options are stored")?;
    } else {
        for (name, value) in defaults.iter() {
            let value = &match value.lines().count() {
                ..=1 => value.to_owned(),
                lines => format!("({lines} lines; --json shows them)"),
            };
            writeln!(out, "--{} {}", name.replace('_', "-"), printable(value))?;
        }
    }
    out.flush()?;
    Ok(Outcome::Success)
}
