//! `zici analyze`: shows or counts tokens.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Serialize;
use zici_analyzers::{Analyzer, OwnedToken, Purpose};
use zici_pipeline::TokenCounter;

use crate::analyzer::AnalyzerArgs;
use crate::input::{self, InputArgs};
use crate::outcome::Outcome;
use crate::output::{self, Stdout, Style, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zici analyze 南京市长江大桥                       each token's position, byte range and term
  zici analyze -a jieba --user-dict my.dict 云杉智算盒
  zici analyze -a jieba --terms --input news.jsonl  a line of words for each document
  zici analyze -a cjk --count --input corpus/       how many tokens, and how fast")]
pub struct Args {
    /// The text to analyze
    #[arg(required_unless_present = "paths", conflicts_with = "paths")]
    text: Option<String>,
    /// Analyze files, directories, or - for standard input
    #[arg(long = "input", value_name = "PATH", num_args = 1..)]
    paths: Vec<PathBuf>,
    /// Print a JSON object for each document, or one with --count
    #[arg(long)]
    json: bool,
    /// Print only the terms, separated by spaces, on one line for each document
    #[arg(long, conflicts_with_all = ["json", "count"])]
    terms: bool,
    /// Print only how many tokens the titles and texts give, and the time spent producing them
    #[arg(long)]
    count: bool,
    /// Threads for --count
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    /// Stop at the first bad record or unreadable file
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    analyzer: AnalyzerArgs,
    #[command(flatten)]
    input: InputArgs,
}

struct Text<'a> {
    id: &'a str,
    title: &'a str,
    text: &'a str,
}

#[derive(Serialize)]
struct Analyzed<'a> {
    id: &'a str,
    tokens: Vec<OwnedToken>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    title_tokens: Vec<OwnedToken>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let analyzer = &*args.analyzer.load()?;
    let mut out = Stdout::new();
    if args.count {
        count(&args, analyzer, &mut out)?;
    } else {
        for_each_text(&args, |Text { id, title, text }| {
            if args.json {
                out.json(&Analyzed {
                    id,
                    tokens: analyzer.tokens_for(Purpose::Reading, text),
                    title_tokens: analyzer.tokens_for(Purpose::Reading, title),
                })
            } else if args.terms {
                print_terms(&mut out, analyzer, [title, text])
            } else {
                if !title.is_empty() {
                    print_tokens(&mut out, analyzer, &format!("{id} (title)"), title)?;
                }
                print_tokens(&mut out, analyzer, id, text)
            }
        })?;
    }
    out.flush()?;
    Ok(Outcome::Success)
}

fn for_each_text(
    args: &Args,
    mut visit: impl FnMut(Text<'_>) -> io::Result<()>,
) -> anyhow::Result<()> {
    let Some(text) = &args.text else {
        return input::for_each_document(&args.paths, &args.input, args.strict, |document| {
            Ok(visit(Text {
                id: &document.id,
                title: &document.title,
                text: &document.text,
            })?)
        });
    };
    if Path::new(text).is_file() {
        output::warn(format_args!(
            "analyzing the name itself; for the file's contents, use --input {text}"
        ));
    }
    Ok(visit(Text {
        id: "",
        title: "",
        text,
    })?)
}

fn count(args: &Args, analyzer: &dyn Analyzer, out: &mut Stdout) -> anyhow::Result<()> {
    let mut counter = TokenCounter::new(analyzer, args.threads);
    for_each_text(args, |Text { title, text, .. }| {
        counter.add(title);
        counter.add(text);
        Ok(())
    })?;
    let total = counter.finish();
    if args.json {
        out.json(&total)?;
    } else {
        let rate = total.bytes as f64 / 1e6 / total.seconds.max(1e-9);
        writeln!(
            out,
            "{} tokens from {} bytes in {:.3} s ({rate:.0} MB/s)",
            total.tokens, total.bytes, total.seconds
        )?;
    }
    Ok(())
}

fn print_terms(out: &mut Stdout, analyzer: &dyn Analyzer, fields: [&str; 2]) -> io::Result<()> {
    let mut line = String::new();
    for field in fields {
        analyzer.analyze_for(Purpose::Reading, field, &mut |token| {
            line.extend([token.term, " "])
        });
    }
    writeln!(out, "{}", printable(line.trim_end()))
}

fn print_tokens(
    out: &mut Stdout,
    analyzer: &dyn Analyzer,
    heading: &str,
    text: &str,
) -> io::Result<()> {
    if !heading.is_empty() {
        writeln!(out, "{}", output::paint(Style::Id, printable(heading)))?;
    }
    let mut written = Ok(());
    analyzer.analyze_for(Purpose::Reading, text, &mut |token| {
        if written.is_err() {
            return;
        }
        let place = format!("{}\t{}..{}", token.position, token.start, token.end);
        let source = &text[token.start..token.end];
        let spelling = if source == token.term {
            String::new()
        } else {
            output::paint(Style::Dim, format_args!("\t{}", printable(source)))
        };
        written = writeln!(
            out,
            "{}\t{}{spelling}",
            output::paint(Style::Dim, place),
            printable(token.term)
        );
    });
    written
}
