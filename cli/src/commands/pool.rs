//! `zici pool`: a sheet of hits for people to grade.

use std::path::PathBuf;

use anyhow::ensure;
use zici_eval::{DEFAULT_ANALYZERS, Language, PoolOptions};

use crate::contenders::ContenderArgs;
use crate::judged::SourceArgs;
use crate::outcome::Outcome;
use crate::reporting;

#[derive(clap::Args)]
#[command(
    after_help = "Without -a, pools hybrid, cjk, jieba and whitespace. Grade each row with 0 for not
relevant, and 1 to 3 for relevant. Pooling into the same sheet again keeps its grades and asks only
for the rest, as does giving graded sheets with --qrels.

Examples:
  zici pool corpus/ --queries log.txt --max-queries 50 -o sheet.csv
  zici pool corpus/ --queries log.txt -o sheet.csv --html judge.html
  zici compare corpus/ --queries log.txt --qrels sheet.csv      once it is graded"
)]
pub struct Args {
    /// Files, directories, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The sheet to write, as CSV
    #[arg(
        short,
        long,
        value_name = "SHEET.csv",
        required_unless_present = "html"
    )]
    output: Option<PathBuf>,
    /// Also write a page to judge on by keyboard [default: the sheet's name, with .html]
    #[arg(long, value_name = "FILE")]
    html: Option<Option<PathBuf>>,
    /// The page's language: en or zh
    #[arg(long, value_name = "LANG", default_value = "en")]
    lang: Language,
    /// How many of each analyzer's hits to take
    #[arg(short, value_name = "N", default_value_t = PoolOptions::default().depth)]
    k: usize,
    /// Ask about only this many queries, the most divergent
    #[arg(short = 'n', long, value_name = "N")]
    max_queries: Option<usize>,
    /// Shuffle each query's hits in another way
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the counts as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    contenders: ContenderArgs,
}

impl Args {
    /// Where the sheet and the page go.
    fn destinations(&self) -> (Option<PathBuf>, Option<PathBuf>) {
        let sheet = self.output.clone();
        let beside = sheet
            .as_ref()
            .map_or("sheet.html".into(), |sheet| sheet.with_extension("html"));
        let page = self.html.clone().map(|page| page.unwrap_or(beside));
        (
            sheet.filter(|sheet| Some(sheet) != page.as_ref() || self.html != Some(None)),
            page,
        )
    }
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let contenders = args.contenders.load(&DEFAULT_ANALYZERS)?;
    let sources = args.source.sources(&args.paths)?;
    let (sheet, page) = args.destinations();
    ensure!(sheet != page, "the sheet and the page need a file each");
    let mut inputs = [sources.files(), args.contenders.files()].concat();
    if let Some(path) = &page {
        reporting::check_destination(path, &inputs)?;
    }
    if let Some(path) = &sheet {
        // A sheet may be its own --qrels. Any other file that is there already is refused later.
        reporting::check_destination(path, &[])?;
    }
    let mut options = PoolOptions::default();
    (options.depth, options.seed) = (args.k, args.seed);
    options.max_queries = args.max_queries.unwrap_or(options.max_queries);
    let pool = reporting::with_progress_noting(&mut inputs, |progress| {
        zici_eval::pool(&sources, &contenders, &options, sheet.as_deref(), progress)
    })?;
    if let Some(path) = &sheet {
        reporting::save_with(path, &inputs, |out| pool.write_sheet(out))?;
    }
    if let Some(path) = &page {
        let html = pool.to_html(sheet.as_deref().unwrap_or(path), args.lang);
        reporting::save(path, &inputs, html)?;
    }
    reporting::print(&pool.summary, args.json)
}
