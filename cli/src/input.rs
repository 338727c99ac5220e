//! The flags of every command that takes a `PATH`, and how what was skipped is reported.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use zici_corpora::{Corpus, Document, Format, Item, ReadOptions, Skip, Tally};

use crate::output;
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Read every file as text, markdown, html, xml, jsonl, json, csv, tsv or warc
    #[arg(long, help_heading = "Input")]
    format: Option<Format>,
    /// Read every file in this encoding, such as gbk or big5, instead of detecting it
    #[arg(long, value_name = "LABEL", help_heading = "Input")]
    encoding: Option<String>,
    /// Make each line of a text file a document
    #[arg(long, help_heading = "Input")]
    lines: bool,
    /// Keep all the visible text of web pages, not only the main text
    #[arg(long, help_heading = "Input")]
    all_text: bool,
    /// In directories, read only files that match; a leading ! excludes. May be repeated
    #[arg(long, value_name = "PATTERN", help_heading = "Input")]
    glob: Vec<String>,
    /// The field or column with a record's id [default: id, _id]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    id_field: Option<String>,
    /// The field or column with a record's title [default: title, 标题]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    title_field: Option<String>,
    /// The field or column with a record's URL [default: url, 网址]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    url_field: Option<String>,
    /// The field or column with a record's text [default: text, content, body, 正文, 内容]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    text_field: Option<String>,
}

impl InputArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.encoding = self.encoding.clone();
        options.lines = self.lines;
        options.all_text = self.all_text;
        options.glob = self.glob.clone();
        options.id_field = self.id_field.clone();
        options.title_field = self.title_field.clone();
        options.url_field = self.url_field.clone();
        options.text_field = self.text_field.clone();
        options
    }
}

/// Names a bad record or unreadable file. What is skipped by design is only counted.
pub fn warn_skip(skip: &Skip) {
    if skip.is_error() {
        warn_input(format_args!("skipped {skip}"));
    }
}

/// Warns about the input, until so many warnings would only bury the summary.
pub fn warn_input(message: impl std::fmt::Display) {
    const MAX_WARNINGS: usize = 1000;
    static WARNINGS: AtomicUsize = AtomicUsize::new(0);
    match WARNINGS.fetch_add(1, Ordering::Relaxed) {
        ..MAX_WARNINGS => output::warn(message),
        MAX_WARNINGS => output::warn("further warnings about the input are not shown"),
        _ => {}
    }
}

/// Passes each document to `visit`, in order, and reports the rest. Reading nothing is an error.
pub fn for_each_document(
    paths: &[PathBuf],
    args: &InputArgs,
    strict: bool,
    mut visit: impl FnMut(Document<'_>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let corpus = Corpus::open(paths, &args.options())?;
    // Results that scroll by on the terminal are progress enough, and would tear the bar.
    let progress =
        (!io::stdout().is_terminal()).then(|| Progress::bytes("reading", corpus.total_bytes()));
    let (mut documents, mut tally, mut outcome) = (0_u64, Tally::default(), Ok(()));
    for batch in corpus {
        progress
            .iter()
            .for_each(|progress| progress.advance(batch.input_bytes()));
        batch.read(&mut |item| match item {
            _ if outcome.is_err() => {}
            Item::Document(document) => {
                documents += 1;
                outcome = visit(document);
            }
            Item::Skipped(skip) if strict && skip.is_error() => outcome = Err(skip.into()),
            Item::Skipped(skip) => {
                warn_skip(&skip);
                tally.add(&skip);
            }
            Item::Warning(warning) => warn_input(warning),
        });
        std::mem::replace(&mut outcome, Ok(()))?;
    }
    if documents == 0 {
        return Err(tally.nothing_read().into());
    }
    if tally.skipped() > 0 {
        output::note(format_args!(
            "{documents} read, {} skipped",
            tally.skipped()
        ));
    }
    Ok(())
}
