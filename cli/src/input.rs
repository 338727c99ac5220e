//! The flags of every command that takes a `PATH`, and how what was skipped is reported.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use zici_base::Declaration;
use zici_corpora::{Corpus, Document, Format, ReadOptions, Triage};

use crate::output;
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Read every file as text, markdown, html, xml, srt, vtt, jsonl, json, csv, tsv or warc
    #[arg(long, help_heading = "Input")]
    format: Option<Format>,
    /// Read every file in this encoding, such as gbk or big5, instead of detecting it
    #[arg(long, value_name = "LABEL", help_heading = "Input")]
    encoding: Option<String>,
    /// Make each line of a text file a document
    #[arg(long, help_heading = "Input")]
    lines: bool,
    /// Cut each document into passages of at most N characters, with the ids ID#1, ID#2, …
    #[arg(long, value_name = "N", help_heading = "Input")]
    passages: Option<usize>,
    /// Let each passage repeat up to N characters of the one before
    #[arg(long, value_name = "N", requires = "passages", help_heading = "Input")]
    overlap: Option<usize>,
    /// Keep all the visible text of web pages, not only the main text
    #[arg(long, help_heading = "Input")]
    all_text: bool,
    /// In directories, read only files that match; a leading ! excludes. May be repeated
    #[arg(long, value_name = "PATTERN", help_heading = "Input")]
    glob: Vec<String>,
    /// Read through links that lead out of the given paths
    #[arg(long, help_heading = "Input")]
    follow: bool,
    /// The field or column with a record's id [default: id, _id]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    id_field: Option<String>,
    /// The field or column with a record's title [default: title, 标题]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    title_field: Option<String>,
    /// The field or column with a record's URL [default: url, 网址]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    url_field: Option<String>,
    /// The field or column with a record's text; implies --no-rest for records. May be repeated [default: text, content, body, 正文, 内容]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    text_field: Vec<String>,
    /// A field or column that holds HTML, to be de-noised as a page is. May be repeated
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    html_field: Vec<String>,
    /// Keep a field to filter, sort and count by: a keyword (the default), number or date. May be repeated
    #[arg(long, value_name = "NAME[:KIND]", help_heading = "Input")]
    field: Vec<Declaration>,
    /// Keep every other field too, as the kind that its first 1,000 values show
    #[arg(long, help_heading = "Input")]
    all_fields: bool,
    /// Keep only titles and text, not a page's other text or a record's other values
    #[arg(long, help_heading = "Input")]
    no_rest: bool,
    /// Keep those even with --text-field, or in an index that 0.1.0 built
    #[arg(long, conflicts_with = "no_rest", help_heading = "Input")]
    rest: bool,
}

impl InputArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.encoding = self.encoding.clone();
        options.lines = self.lines;
        options.passages = self.passages;
        options.overlap = self.overlap.unwrap_or(0);
        options.follow = self.follow;
        options.all_text = self.all_text;
        options.glob = self.glob.clone();
        options.id_field = self.id_field.clone();
        options.title_field = self.title_field.clone();
        options.url_field = self.url_field.clone();
        options.text_field = self.text_field.clone();
        options.html_field = self.html_field.clone();
        options.fields = self.field.clone();
        options.all_fields = self.all_fields;
        options.no_rest = self.no_rest;
        options.rest = self.rest;
        options
    }
}

/// Passes each document to `visit`, in order, and reports the rest. Reading nothing is an error.
pub fn for_each_document(
    paths: &[PathBuf],
    args: &InputArgs,
    strict: bool,
    mut visit: impl FnMut(Document<'_>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let options = args.options();
    let corpus = Corpus::open(paths, &options)?;
    // Results that scroll by on the terminal are progress enough, and would tear the bar.
    let progress =
        (!io::stdout().is_terminal()).then(|| Progress::bytes("reading", corpus.total_bytes()));
    let mut triage = Triage::new(strict);
    for batch in corpus {
        progress
            .iter()
            .for_each(|progress| progress.advance(batch.input_bytes()));
        let outcome = triage.read(batch, &mut visit);
        triage.take_warnings().iter().for_each(output::warn);
        outcome?;
    }
    triage.require_documents()?;
    triage.conclude(&options);
    triage.take_warnings().iter().for_each(output::warn);
    if triage.skipped() > 0 {
        let (read, skipped) = (triage.documents(), triage.skipped());
        output::note(format_args!("{read} read, {skipped} skipped"));
    }
    Ok(())
}
