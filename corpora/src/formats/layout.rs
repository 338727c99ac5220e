//! How does this file hold its documents? Told from the options, its name and its first chunk.

use std::sync::Arc;

use super::table::Header;
use super::{Coding, Settings, json_record, warc};
use crate::Format;
use crate::report::Cause;

#[derive(Clone)]
pub(super) enum Layout {
    /// The file is one document.
    Whole(Format),
    TextLines,
    JsonLines,
    /// An array of objects, or indented objects one after another.
    JsonValues,
    Table(Arc<Header>),
    Warc,
}

/// The start of a file, decompressed, in UTF-8 or another encoding that agrees with ASCII.
#[derive(Clone, Copy)]
pub(super) struct Opening<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub coding: Coding,
    /// Whether this is not the file's real start, but that of a slice of its lines.
    pub is_slice: bool,
}

impl Layout {
    pub fn choose(opening: Opening<'_>, settings: &Settings) -> Result<Self, Cause> {
        let lines = settings.options.lines;
        let format = match (settings.options.format, format_of_name(opening.name)) {
            (Some(format), _) => format,
            (None, Some(format)) if format != Format::Text => format,
            // Records and Excel's "Unicode Text" are often saved as `.txt`.
            (None, Some(_)) if opens_with_record(opening, settings) => Format::Json,
            (None, named) => match named.or_else(|| format_of_content(opening.bytes)) {
                Some(Format::Text) | None if !lines && opens_with_header(opening, settings) => {
                    Format::Csv
                }
                format => format.unwrap_or(Format::Text),
            },
        };
        Ok(match format {
            Format::Json if opening.is_slice || is_json_lines(opening.bytes) => Self::JsonLines,
            Format::Json => Self::JsonValues,
            Format::Warc => Self::Warc,
            Format::Html | Format::Xml => Self::Whole(format),
            _ if lines => Self::TextLines,
            Format::Csv | Format::Tsv => {
                Self::Table(Header::find(opening, format, &settings.fields)?.into())
            }
            Format::Text | Format::Markdown => Self::Whole(format),
        })
    }
}

fn format_of_name(name: &str) -> Option<Format> {
    let (stem, extension) = name.rsplit_once('.')?;
    match extension.to_ascii_lowercase().as_str() {
        "gz" | "zst" | "zstd" => format_of_name(stem),
        extension => extension.parse().ok(),
    }
}

fn format_of_content(bytes: &[u8]) -> Option<Format> {
    let bytes = bytes.trim_ascii_start();
    let mut solid = bytes
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .copied();
    match [solid.next()?, solid.next()?, solid.next()?] {
        [b'{', b'"', _] | [b'[', b'{', b'"'] => Some(Format::Json),
        [b'<', ..] => {
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]).to_lowercase();
            let tags = [
                "<!doctype html",
                "<html",
                "<head>",
                "<body",
                "<meta ",
                "<div",
                "<p>",
            ];
            if start.starts_with("<?xml") && !start.contains("<html") {
                Some(Format::Xml)
            } else {
                tags.iter()
                    .any(|tag| start.contains(tag))
                    .then_some(Format::Html)
            }
        }
        _ => warc::is_warc(bytes).then_some(Format::Warc),
    }
}

fn filled_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.split(|&byte| byte == b'\n' || byte == b'\r');
    lines
        .map(<[u8]>::trim_ascii_end)
        .filter(|line| !line.is_empty())
}

fn opens_with_record(opening: Opening<'_>, settings: &Settings) -> bool {
    opening.bytes.trim_ascii_start().starts_with(b"{")
        && filled_lines(opening.bytes).next().is_some_and(|line| {
            json_record::is_record(&opening.coding.decode(line, &[]).text, &settings.fields)
        })
}

fn opens_with_header(opening: Opening<'_>, settings: &Settings) -> bool {
    const MAX_HEADER_BYTES: usize = 1024;
    let start = &opening.bytes[..opening.bytes.len().min(MAX_HEADER_BYTES)];
    let bytes = filled_lines(start).next().unwrap_or_default();
    memchr::memchr3(b',', b'\t', b';', bytes).is_some()
        && Header::find(Opening { bytes, ..opening }, Format::Csv, &settings.fields)
            .is_ok_and(|header| header.is_unmistakable())
}

/// The second line tells JSON Lines whose first record is broken from an indented object.
fn is_json_lines(bytes: &[u8]) -> bool {
    let mut lines = filled_lines(bytes);
    match (
        lines.next().unwrap_or_default().trim_ascii_start(),
        lines.next(),
    ) {
        ([b'[', ..], _) => false,
        ([b'{', .., b'}'], _) => true,
        ([b'{', ..], Some(second)) => second.starts_with(b"{"),
        _ => true,
    }
}
