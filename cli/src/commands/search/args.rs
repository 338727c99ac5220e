//! What `zici search` is asked, and of which index.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use zici_base::TemporaryDir;
use zici_index::{Index, IndexWriter, Mode, SearchOptions, WriteOptions};

use crate::analyzer::AnalyzerArgs;
use crate::home::HomeArgs;
use crate::output;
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
    pub operands: Vec<OsString>,
    #[command(flatten)]
    request: RequestArgs,
    /// Say why the document with this id does or does not match
    #[arg(long, value_name = "ID", conflicts_with = "queries")]
    pub explain_id: Option<String>,
    /// Run every query of a file: one a line, a table or JSON; - is standard input
    #[arg(long, value_name = "FILE")]
    pub queries: Option<PathBuf>,
    /// Threads to search with [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Print a TREC run
    #[arg(long, requires = "queries", conflicts_with_all = ["json", "sort", "facet", "total"])]
    pub trec: bool,
    /// Print a JSON object for each query
    #[arg(long)]
    pub json: bool,
    /// Print a table for Excel, with a row for each hit
    #[arg(long, conflicts_with_all = ["json", "trec", "explain", "explain_id"])]
    pub csv: bool,
    #[command(flatten)]
    analyzer: AnalyzerArgs,
    #[command(flatten)]
    ingest: IngestArgs,
    #[command(flatten)]
    pub topic: TopicArgs,
}

impl Args {
    pub fn options(&self, index: &Index) -> anyhow::Result<SearchOptions> {
        let mut options = self.request.0.over(index.search_options())?;
        options.snippets &= !self.trec;
        if !matches!(options.mode, Mode::Syntax | Mode::Words) {
            for (parameter, value) in self.request.0.iter() {
                let name = parameter.name;
                if matches!(name, "synonyms" | "pinyin") && !matches!(value, "" | "0") {
                    output::warn(format_args!(
                        "--{name} has no effect on --exact, --verbatim or --regex"
                    ));
                }
            }
        }
        Ok(options)
    }

    /// For a search that reads no files.
    pub fn warn_of_input_flags(&self) {
        if self.ingest.is_given() {
            output::warn(
                "input flags such as --glob and --field have no effect on an index that is already built; give them to `zici index`",
            );
        }
    }

    /// The index, and the directory to keep until the search ends if it is a temporary one.
    pub fn open(&self, paths: &[OsString]) -> anyhow::Result<(Index, Option<TemporaryDir>)> {
        match paths {
            [dir] if Index::exists(dir) => {
                self.warn_of_input_flags();
                let index = if self.analyzer.is_given() {
                    Index::open_with(dir, self.analyzer.load()?)
                } else {
                    Index::open(dir)
                };
                Ok((index?, None))
            }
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

#[derive(clap::Args)]
#[command(next_help_heading = "Topics")]
pub struct TopicArgs {
    /// Search this topic, instead of an index or files
    #[arg(long, value_name = "NAME", conflicts_with_all = ["queries", "explain_id", "AnalyzerArgs"])]
    pub topic: Option<String>,
    /// Show every copy of a story
    #[arg(long, requires = "topic")]
    pub no_collapse: bool,
    #[command(flatten)]
    pub home: HomeArgs,
}

impl TopicArgs {
    pub fn name(&self) -> anyhow::Result<Option<&str>> {
        ensure!(
            self.topic.is_some() || !self.home.is_given(),
            "--home goes with --topic NAME"
        );
        Ok(self.topic.as_deref())
    }
}

/// Words that the shell split are one query again.
pub fn join_query(words: &[OsString]) -> anyhow::Result<String> {
    let words: Option<Vec<&str>> = words.iter().map(|word| word.to_str()).collect();
    Ok(words
        .context("the query is not UTF-8; set the terminal to UTF-8, or use --queries FILE")?
        .join(" "))
}
