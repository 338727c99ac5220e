//! How input is to be read, where the defaults would not do.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use zici_base::Declaration;

use crate::ReadError;

/// Settings for a [`Corpus`](crate::Corpus). The default works out everything from the files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format of every file, whatever its name or content suggests.
    pub format: Option<Format>,
    /// The encoding of every file, whatever it declares: a label such as `gbk` or `cp950`.
    pub encoding: Option<String>,
    /// The field or column that holds a record's id.
    pub id_field: Option<String>,
    /// The field or column that holds a record's title.
    pub title_field: Option<String>,
    /// The field or column that holds a record's URL.
    pub url_field: Option<String>,
    /// The fields or columns that, joined by blank lines, are a record's text.
    pub text_field: Vec<String>,
    /// The fields or columns that hold HTML, which is de-noised as a page is.
    pub html_field: Vec<String>,
    /// The fields or columns to keep as typed fields.
    pub fields: Vec<Declaration>,
    /// Keeps every other field too, as the kind that its first values show.
    pub all_fields: bool,
    /// Keeps no [`rest`](crate::Document::rest).
    pub no_rest: bool,
    /// Keeps the rest where it otherwise would not be: with `text_field`, or `no_rest`.
    pub rest: bool,
    /// Cuts each document into passages of at most this many characters.
    pub passages: Option<usize>,
    /// How many characters of a passage's end the next may repeat.
    pub overlap: usize,
    /// Makes each line of a text file a document.
    pub lines: bool,
    /// Patterns that files found in directories must match. One that starts with `!` excludes.
    pub glob: Vec<String>,
    /// Reads through links that lead out of the given paths.
    pub follow: bool,
    /// What an index does with records whose ids clash; by default it keeps them all.
    pub duplicates: Option<Duplicates>,
    /// Keeps the marks of Markdown in its text, as the documents of a format 1 index have them.
    pub markdown_source: bool,
    /// Keeps all the visible text of a web page, not only its main text.
    pub all_text: bool,
}

impl ReadOptions {
    pub(crate) fn keeps_rest(&self) -> bool {
        self.rest || !self.no_rest
    }

    /// Whoever names the text means to leave the other columns out.
    pub(crate) fn keeps_record_rest(&self) -> bool {
        self.rest || (!self.no_rest && self.text_field.is_empty())
    }
}

/// What becomes of a record whose id belongs to a document that it is not an update of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Duplicates {
    /// Both are kept, the later under a qualified id.
    #[default]
    Keep,
    /// The later replaces the earlier.
    Replace,
    /// Nothing is committed.
    Error,
}

impl FromStr for Duplicates {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "keep" => Ok(Self::Keep),
            "replace" => Ok(Self::Replace),
            "error" => Ok(Self::Error),
            _ => Err("use keep, replace or error"),
        }
    }
}

/// How a file holds its documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The file is one document, taken as it is.
    Text,
    /// Its text as it is shown, with the opening heading as its title.
    Markdown,
    /// SubRip or WebVTT subtitles.
    Subtitles,
    /// A web page.
    Html,
    /// The file's text content is one document.
    Xml,
    /// JSON records: one a line, in an array, or one after another.
    Json,
    /// A table with a header row, separated by commas, semicolons or tabs.
    Csv,
    /// A table with a header row, separated by tabs.
    Tsv,
    /// A web archive, WARC or WET.
    Warc,
}

impl FromStr for Format {
    type Err = ReadError;

    /// Takes a format's name or one of its file name extensions, in any letter case.
    fn from_str(name: &str) -> Result<Self, ReadError> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "text" | "txt" => Self::Text,
            "markdown" | "md" => Self::Markdown,
            "subtitles" | "srt" | "vtt" => Self::Subtitles,
            "html" | "htm" | "shtml" | "shtm" | "xhtml" => Self::Html,
            "xml" | "rss" | "atom" => Self::Xml,
            "json" | "jsonl" | "ndjson" | "jsonlines" => Self::Json,
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "warc" | "wet" => Self::Warc,
            _ => return Err(ReadError::UnknownFormat(name.to_owned())),
        })
    }
}
