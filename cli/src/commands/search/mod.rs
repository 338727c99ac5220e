//! `zici search`: one query, or a file of them.

mod batch;
pub mod print;
mod topic;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use tempfile::TempDir;
use zici_index::{Index, IndexWriter, Mode, Scoring, SearchOptions, WriteOptions};

use super::Outcome;
use crate::analyzer::AnalyzerArgs;
use crate::output::{self, Stdout};
use crate::writing::{self, IngestArgs};

#[derive(clap::Args)]
#[command(
    override_usage = "zici search [OPTIONS] DIR QUERY
       zici search [OPTIONS] PATH... QUERY
       zici search [OPTIONS] DIR --queries FILE
       zici search [OPTIONS] --topic NAME QUERY",
    after_help = r#"Examples:
  zici search notes.index 知识产权保护                 the ten best hits
  zici search notes.index '专利 "实用新型" -外观'      quoted text must occur, a -word must not
  zici search notes.index --exact 'C++' -k 0           everything that Ctrl+F would find
  zici search notes/ 专利                              files: builds a temporary index
  zici search big --queries queries.jsonl -k 100 --trec > run.txt"#
)]
pub struct Args {
    /// An index, or files and directories to search without one; then the query
    #[arg(required = true, value_name = "DIR QUERY")]
    operands: Vec<OsString>,
    /// Find the whole query literally, whatever its letter case, width or script
    #[arg(long)]
    exact: bool,
    /// Require every word
    #[arg(long)]
    all: bool,
    /// The most hits to show; 0 shows every hit
    #[arg(short, value_name = "N", default_value_t = 10)]
    k: usize,
    /// Show only ids and scores
    #[arg(long)]
    no_snippets: bool,
    /// Show how the query was analysed, and each term's share of each score
    #[arg(long)]
    explain: bool,
    /// Say why the document with this id does or does not match
    #[arg(long, value_name = "ID", conflicts_with = "queries")]
    explain_id: Option<String>,
    /// The ranking formula
    #[arg(long, value_enum, default_value = "bm25")]
    scoring: Formula,
    /// BM25: how slowly repeats of a term stop counting [default: 0.9]
    #[arg(long)]
    k1: Option<f32>,
    /// BM25: how much long documents are marked down, from 0 to 1 [default: 0.8]
    #[arg(long)]
    b: Option<f32>,
    /// Run every query of a file: one a line, or BEIR's queries.jsonl
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Threads to search with [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Print a TREC run
    #[arg(long, requires = "queries", conflicts_with = "json")]
    trec: bool,
    /// Print a JSON object for each query
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    analyzer: AnalyzerArgs,
    #[command(flatten)]
    ingest: IngestArgs,
    #[command(flatten)]
    topic: topic::TopicArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Formula {
    Bm25,
    Tfidf,
}

impl Args {
    fn options(&self) -> SearchOptions {
        let mut options = SearchOptions::default();
        options.mode = if self.exact {
            Mode::Exact
        } else {
            Mode::Syntax
        };
        options.all = self.all;
        options.limit = self.k;
        options.snippets = !self.no_snippets && !self.trec;
        options.explain = self.explain;
        options.scoring = match self.scoring {
            Formula::Bm25 => Scoring::Bm25,
            Formula::Tfidf => Scoring::TfIdf,
        };
        options.weights.k1 = self.k1.unwrap_or(options.weights.k1);
        options.weights.b = self.b.unwrap_or(options.weights.b);
        options
    }

    /// The index, and the directory to keep until the search ends if it is a temporary one.
    fn open(&self, paths: &[OsString]) -> anyhow::Result<(Index, Option<TempDir>)> {
        match paths {
            [dir] if Index::exists(dir) && self.analyzer.is_given() => {
                Ok((Index::open_with(dir, self.analyzer.load()?)?, None))
            }
            [dir] if Index::exists(dir) => Ok((Index::open(dir)?, None)),
            _ => {
                let dir = TempDir::with_prefix("zici-").context("cannot make a temporary index")?;
                let writer =
                    IndexWriter::create(&dir, self.analyzer.load()?, &WriteOptions::default())?;
                let paths: Vec<PathBuf> = paths.iter().map(PathBuf::from).collect();
                writing::ingest(writer, &self.ingest.input(&paths))?;
                Ok((Index::open(&dir)?, Some(dir)))
            }
        }
    }
}

/// Words that the shell split are one query again.
fn join_query(words: &[OsString]) -> anyhow::Result<String> {
    let words: Option<Vec<&str>> = words.iter().map(|word| word.to_str()).collect();
    Ok(words
        .context("the query is not UTF-8; set the terminal to UTF-8, or use --queries FILE")?
        .join(" "))
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    if let Some(threads) = args.threads {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.min(1024))
            .build_global()?;
    }
    if let Some(name) = args.topic.name()? {
        return topic::run(name, &args);
    }
    let options = args.options();
    if let Some(file) = &args.queries {
        let queries = zici_pipeline::QueryFile::read(file)?;
        let (index, _temporary) = args.open(&args.operands)?;
        return batch::run(&index, &queries, options, &args);
    }
    let path_count = match args.operands.len() {
        1 => bail!("give an index or files, and then a query: zici search DIR QUERY"),
        _ if Index::exists(&args.operands[0]) => 1,
        count => count - 1,
    };
    let (paths, words) = args.operands.split_at(path_count);
    let query = join_query(words)?;
    let (index, _temporary) = args.open(paths)?;
    let mut out = Stdout::new();
    let is_found = if let Some(id) = &args.explain_id {
        let verdict = index.explain_id(&query, &options, id)?;
        if args.json {
            out.json(&verdict)
        } else {
            print::verdict(&mut out, &verdict)
        }?;
        verdict.matched
    } else {
        let results = index.search(&query, &options)?;
        if args.json {
            out.json(&results)
        } else {
            print::results(&mut out, &results)
        }?;
        if results.hits.is_empty() && !args.json {
            output::note(if args.exact {
                "no hits"
            } else {
                "no hits; --exact also finds punctuation and parts of words"
            });
        }
        !results.hits.is_empty()
    };
    out.flush()?;
    Ok(if is_found {
        Outcome::Success
    } else {
        Outcome::Negative
    })
}
