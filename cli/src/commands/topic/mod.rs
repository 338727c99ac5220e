//! `zici topic`: add, list, remove and run topics.

mod add;
pub mod print;

use std::env;
use std::io::Write;

use indicatif::ProgressBar;
use zici_crawl::Home;

pub use add::duration;

use crate::home::HomeArgs;
use crate::outcome::Outcome;
use crate::output::{self, Stdout, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici topic add 新能源 --seed https://example.com/news/ --keyword 电池=3 --keyword 充电桩 --every 6h
  zici topic run 新能源                 crawl and index it now
  zici search --topic 新能源 固态电池
  zici serve --topics                   keep every topic fresh, and serve a search page")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    home: HomeArgs,
    /// Print each topic's settings and state as a JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a topic, or change one
    Add(Box<add::Args>),
    /// Show the topics, and what each is doing
    #[command(after_help = "Example:
  zici topic list --json")]
    List,
    /// Delete a topic with its index and WARC files
    #[command(after_help = "Example:
  zici topic remove 新能源")]
    Remove {
        /// The topic's name
        name: String,
    },
    /// Crawl a topic now, or resume its crawl, and then index it
    #[command(after_help = "Example:
  zici topic run 新能源 --home topics/")]
    Run {
        /// The topic's name
        name: String,
    },
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let home = args.home.open()?;
    let mut out = Stdout::new();
    let topics = match &args.action {
        Action::Add(definition) => {
            definition.save(&home)?;
            vec![home.topic(&definition.name)?]
        }
        Action::List => home.topics()?,
        Action::Remove { name } => {
            let topic = home.topic(name);
            home.remove(name)?;
            vec![topic?]
        }
        Action::Run { name } => {
            run_round(&home, name)?;
            vec![home.topic(name)?]
        }
    };
    if topics.is_empty() {
        output::note(format_args!(
            "no topics in {}; add one with `zici topic add`",
            home.path().display()
        ));
    }
    for topic in &topics {
        match args.action {
            _ if args.json => out.json(topic),
            Action::Add(_) => print::definition(&mut out, topic),
            Action::List => print::status(&mut out, topic),
            Action::Remove { .. } => writeln!(out, "removed {}", printable(&topic.name)),
            Action::Run { .. } => writeln!(
                out,
                "{}; {} in the index",
                print::counts(&topic.round),
                topic.documents
            ),
        }?;
    }
    out.flush()?;
    Ok(Outcome::Success)
}

fn run_round(home: &Home, name: &str) -> anyhow::Result<()> {
    let spinner = ProgressBar::new_spinner();
    let round = home.run(name, |round| spinner.set_message(print::counts(round)));
    spinner.finish_and_clear();
    let round = round?;
    for error in &round.recent_errors {
        output::warn(printable(&format!("{}: {}", error.url, error.message)));
    }
    if round.limit_reached {
        output::warn("the page limit ended the crawl; `zici topic add --max-pages` raises it");
    }
    let is_proxy = |name: &str| {
        ["http_proxy", "https_proxy", "all_proxy"]
            .iter()
            .any(|proxy| name.eq_ignore_ascii_case(proxy))
    };
    let is_direct = home.topic(name)?.settings.proxy.is_none();
    if round.fetched == 0
        && is_direct
        && env::vars_os().any(|(name, _)| name.to_str().is_some_and(is_proxy))
    {
        output::warn(
            "a proxy is set in the environment, but the crawler uses only that of `zici topic add --proxy`",
        );
    }
    Ok(())
}
