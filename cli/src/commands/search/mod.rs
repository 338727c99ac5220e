//! `zici search`: one query, or a file of them.

mod batch;
pub mod print;
mod topic;

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use serde::ser::{Error, Serialize, SerializeSeq, Serializer};
use zici_base::TemporaryDir;
use zici_index::{Hits, Index, IndexWriter, Mode, SearchOptions, WriteOptions};

use super::Outcome;
use crate::analyzer::AnalyzerArgs;
use crate::output::{self, Stdout};
use crate::request::RequestArgs;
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
  zici search notes.index --regex '第\d+条'            a regular expression
  zici search news.index 电池 --filter date=2024 --sort date:desc --facet source --total
  zici search notes/ 专利                              files: builds a temporary index
  zici search big --queries queries.jsonl -k 100 --trec > run.txt"#
)]
pub struct Args {
    /// An index, or files and directories to search without one; then the query
    #[arg(required = true, value_name = "DIR QUERY")]
    operands: Vec<OsString>,
    #[command(flatten)]
    request: RequestArgs,
    /// Say why the document with this id does or does not match
    #[arg(long, value_name = "ID", conflicts_with = "queries")]
    explain_id: Option<String>,
    /// Run every query of a file: one a line, or BEIR's queries.jsonl
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Threads to search with [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Print a TREC run
    #[arg(long, requires = "queries", conflicts_with_all = ["json", "sort", "facet", "total"])]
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

impl Args {
    fn options(&self, index: &Index) -> anyhow::Result<SearchOptions> {
        let mut options = self.request.0.over(index.search_options())?;
        options.snippets &= !self.trec;
        Ok(options)
    }

    /// The index, and the directory to keep until the search ends if it is a temporary one.
    fn open(&self, paths: &[OsString]) -> anyhow::Result<(Index, Option<TemporaryDir>)> {
        match paths {
            [dir] if Index::exists(dir) && self.analyzer.is_given() => {
                Ok((Index::open_with(dir, self.analyzer.load()?)?, None))
            }
            [dir] if Index::exists(dir) => Ok((Index::open(dir)?, None)),
            _ => {
                let dir = zici_base::temporary_dir().context("cannot make a temporary index")?;
                let writer =
                    IndexWriter::create(&dir, self.analyzer.load()?, &WriteOptions::default())?;
                let paths: Vec<PathBuf> = paths.iter().map(PathBuf::from).collect();
                writing::ingest(writer, &self.ingest.input(&paths))?;
                Ok((Index::open(&dir)?, Some(dir)))
            }
        }
    }
}

/// Hits that are serialized as they are described.
struct Streamed<'a>(RefCell<Hits<'a>>);

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut list = to.serialize_seq(None)?;
        for hit in &mut *self.0.borrow_mut() {
            list.serialize_element(&hit.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

fn no_hits(query: &str, options: &SearchOptions, removed_by: Option<&str>) -> String {
    let plain = if let Some(condition) = removed_by {
        let is_filter = options
            .filters
            .iter()
            .any(|filter| condition.starts_with(&filter.to_string()));
        let advice = if is_filter {
            "; --facet NAME lists a field's values"
        } else {
            ""
        };
        return format!(
            "no hits; none is left after the condition {}{advice}",
            output::printable(condition)
        );
    } else if options.offset > 0 {
        "no hits after --offset"
    } else if !matches!(options.mode, Mode::Syntax | Mode::Words) || options.browses(query) {
        "no hits"
    } else {
        "no hits; --exact also finds punctuation and parts of words"
    };
    plain.into()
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
    if let Some(file) = &args.queries {
        let queries = zici_pipeline::QueryFile::read(file)?;
        let (index, _temporary) = args.open(&args.operands)?;
        return batch::run(&index, &queries, args.options(&index)?, &args);
    }
    let path_count = match args.operands.len() {
        1 => bail!("give an index or files, and then a query: zici search DIR QUERY"),
        _ if Index::exists(&args.operands[0]) => 1,
        count => count - 1,
    };
    let (paths, words) = args.operands.split_at(path_count);
    let query = join_query(words)?;
    let (index, _temporary) = args.open(paths)?;
    let (options, mut out) = (args.options(&index)?, Stdout::new());
    let is_found = if let Some(id) = &args.explain_id {
        let explanation = index.explain_id(&query, &options, id)?;
        if args.json {
            out.json(&explanation)
        } else {
            print::document_explanation(&mut out, &explanation)
        }?;
        explanation.matched
    } else {
        index.stream(&query, &options, |results| {
            let (is_found, removed_by) = (results.hits.len() > 0, results.removed_by.clone());
            if args.json {
                out.json(&results.map_hits(|hits| Streamed(RefCell::new(hits))))?;
            } else {
                print::results(&mut out, results, |out, hit| Ok(print::hit(out, &hit?)?))?;
            }
            if !is_found && !args.json {
                output::note(no_hits(&query, &options, removed_by.as_deref()));
            }
            anyhow::Ok(is_found)
        })?
    };
    out.flush()?;
    Ok(if is_found {
        Outcome::Success
    } else {
        Outcome::Negative
    })
}
