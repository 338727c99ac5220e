//! `zici serve`: the search page and JSON API.

use std::io::Write;
use std::path::PathBuf;

use zici_crawl::{ControlCentre, Event};
use zici_web::{Server, Source};

use super::Outcome;
use super::topic::print::counts;
use crate::home::HomeArgs;
use crate::output::{self, Stdout, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici serve news.idx                  search an index at http://127.0.0.1:8080/
  zici serve news.idx --port 0         on any free port; the address is printed
  zici serve news.idx --host 0.0.0.0   for everyone on the network
  zici serve --topics                  search the topics, and keep them fresh")]
pub struct Args {
    /// The index to serve
    #[arg(required_unless_present = "topics", conflicts_with_all = ["topics", "home"])]
    dir: Option<PathBuf>,
    /// Serve every topic instead, and crawl each again when it is due
    #[arg(long)]
    topics: bool,
    #[command(flatten)]
    home: HomeArgs,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (source, home) = match &args.dir {
        Some(dir) => (Source::index(dir)?, None),
        None => {
            let home = args.home.open()?;
            (Source::topics(home.clone()), Some(home))
        }
    };
    let server = Server::bind(source, &args.host, args.port)?;
    // Only now, so that a server that cannot listen has crawled nothing.
    let _centre = home
        .map(|home| ControlCentre::start(home, report))
        .transpose()?;
    if !server.is_loopback() {
        output::warn("there is no login: whoever can reach this address can read every document");
    }
    let mut out = Stdout::new();
    writeln!(out, "http://{}/", server.address())?;
    out.flush()?;
    output::note("Serving; press Ctrl+C to stop.");
    server.run()
}

fn report(event: Event) {
    match event {
        Event::Finished { topic, round } => {
            output::note(format_args!("{}: {}", printable(&topic), counts(&round)));
        }
        Event::Failed { topic, error } => {
            let topic = topic.as_deref().unwrap_or("topics");
            output::warn(format_args!("{}: {error}", printable(topic)));
        }
        _ => {}
    }
}
