//! `zici segment`: the words of a text as they were written.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Serialize;
use zici_analyzers::{AnalyzerError, Segmenter};

use crate::analyzer::AnalyzerArgs;
use crate::input::{self, InputArgs};
use crate::outcome::Outcome;
use crate::output::{self, Stdout, printable};

#[derive(clap::Args)]
#[command(
    override_usage = "zici segment [OPTIONS] TEXT
       zici segment [OPTIONS] --input PATH...    (- is standard input)",
    mut_arg("analyzer", |arg| arg.help("words, jieba, maxmatch, a model, or a TOML file [default: words]")),
    mut_arg("stop_words", |arg| arg.hide(true)),
    after_help = "Examples:
  zici segment 他說：「乾隆的頭髮白了。」
  zici segment --pos --input raw.txt > tagged.txt    line for line, as word/TAG
  zici segment -a mine.model --user-dict my.dict --json --input news.jsonl"
)]
pub struct Args {
    /// The text to cut
    #[arg(required_unless_present = "paths", conflicts_with = "paths")]
    text: Option<String>,
    /// Cut files, directories, or - for standard input
    #[arg(long = "input", value_name = "PATH", num_args = 1..)]
    paths: Vec<PathBuf>,
    /// Give each word its part of speech
    #[arg(long)]
    pos: bool,
    /// Print a JSON object for each document, with each word's byte range
    #[arg(long)]
    json: bool,
    /// Stop at the first bad record or unreadable file
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    analyzer: AnalyzerArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct Word<'a> {
    text: &'a str,
    start: usize,
    end: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pos: Option<&'a str>,
}

#[derive(Serialize)]
struct Segmented<'a> {
    id: &'a str,
    words: Vec<Word<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    title_words: Vec<Word<'a>>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    ensure!(
        args.analyzer.stop_words.is_empty(),
        "segment keeps every word; to leave stop words out, use `zici analyze --terms`"
    );
    let analyzer = args.analyzer.load_or("words")?;
    let segmenter = Segmenter::new(
        analyzer
            .config()
            .context("the analyzer has no definition")?,
    )?;
    let (mut out, is_terminal) = (Stdout::new(), io::stdout().is_terminal());
    let mut print = |id: &str, title: &str, text: &str| -> anyhow::Result<()> {
        if args.json {
            return Ok(out.json(&Segmented {
                id,
                words: words(&segmenter, text, args.pos)?,
                title_words: words(&segmenter, title, args.pos)?,
            })?);
        }
        // A heading that gave the title is still the text's first line.
        let is_repeated = text.trim_start().lines().next().map(str::trim) == Some(title);
        let title = if is_repeated { "" } else { title };
        // A document with nothing in it still has its line.
        for line in title
            .lines()
            .chain(text.lines())
            .chain(text.is_empty().then_some(""))
        {
            let line = spaced(&words(&segmenter, line, args.pos)?);
            // A file gets every character as it was, and a terminal none that would steer it.
            let line = if is_terminal {
                printable(&line)
            } else {
                line.as_str().into()
            };
            writeln!(out, "{line}")?;
        }
        Ok(())
    };
    match &args.text {
        Some(text) => {
            if Path::new(text).is_file() {
                output::warn(format_args!(
                    "cutting the name itself; for the file's contents, use --input {text}"
                ));
            }
            print("", "", text)?;
        }
        None => input::for_each_document(&args.paths, &args.input, args.strict, |document| {
            print(&document.id, &document.title, &document.text)
        })?,
    }
    out.flush()?;
    Ok(Outcome::Success)
}

fn words<'a>(
    segmenter: &'a Segmenter,
    text: &'a str,
    tagged: bool,
) -> Result<Vec<Word<'a>>, AnalyzerError> {
    let ranges = segmenter.words(text);
    let tags = if tagged {
        segmenter.tags(text, &ranges)?
    } else {
        Vec::new()
    };
    let word = |(i, Range { start, end })| Word {
        text: &text[start..end],
        start,
        end,
        pos: tags.get::<usize>(i).copied(),
    };
    Ok(ranges.into_iter().enumerate().map(word).collect())
}

fn spaced(words: &[Word<'_>]) -> String {
    let mut line = String::new();
    for word in words {
        line.extend([if line.is_empty() { "" } else { " " }, word.text]);
        line.extend(word.pos.into_iter().flat_map(|tag| ["/", tag]));
    }
    line
}
