//! `zici serve`: the search page and JSON API.

use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use zici_crawl::{ControlCentre, Event};
use zici_web::{Access, Server, Source, Token};

use super::topic::print::counts;
use crate::home::HomeArgs;
use crate::outcome::Outcome;
use crate::output::{self, Stdout, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici serve news.idx                  search an index at http://127.0.0.1:8080/
  zici serve news.idx --port 0         on any free port; the address is printed
  zici serve news.idx --host 0.0.0.0   for those on the network who have the printed token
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
    /// Require a token on loopback too; beyond loopback that is the default. ZICI_TOKEN sets the token
    #[arg(long)]
    token: bool,
    /// Require no token: whoever can connect may read every document
    #[arg(long, conflicts_with = "token")]
    public: bool,
    /// The most time to spend on one request [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = super::topic::duration)]
    timeout: Option<Duration>,
}

impl Args {
    /// A token comes from the environment, since other users can read a process's arguments.
    fn access(&self) -> anyhow::Result<Access> {
        Ok(match env::var_os("ZICI_TOKEN") {
            _ if self.public => Access::Public,
            Some(token) => Access::Token(token.to_string_lossy().parse().context("ZICI_TOKEN")?),
            None if self.token => Access::Token(Token::random()),
            None => Access::Private,
        })
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (source, home) = match &args.dir {
        Some(dir) => (Source::index(dir)?, None),
        None => {
            let home = args.home.open()?;
            (Source::topics(home.clone()), Some(home))
        }
    };
    let mut server = Server::bind(source, &args.host, args.port)?;
    server.set_access(args.access()?);
    if let Some(limit) = args.timeout {
        server.set_time_limit(limit);
    }
    // Only now, so that a server that cannot listen has crawled nothing.
    let _centre = home
        .map(|home| ControlCentre::start(home, report))
        .transpose()?;
    let mut out = Stdout::new();
    writeln!(out, "{}", server.url())?;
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
