//! How does this file hold its documents? Told from the options, its name and its first portion.

use std::path::Path;
use std::sync::Arc;

use super::table::Table;
use super::{Coding, Request, Settings, is_damage, json, office, opens_with_damage, warc};
use crate::report::Cause;
use crate::{Format, decode};

#[derive(Clone)]
pub(super) enum Layout {
    /// The file is one document.
    Whole(Format),
    TextLines,
    JsonLines,
    /// An array of objects, or indented objects one after another. If an object wraps the array,
    /// this is the array's dotted path and a dot.
    JsonValues(Arc<str>),
    Table(Arc<Table>),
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
        let request = Request {
            settings,
            is_opening: false,
        };
        let (lines, extension) = (settings.options.lines, extension(opening.name));
        let named = extension.parse::<Format>().ok();
        let is_chosen = settings.options.format.is_some() && !decode::is_binary(opening.bytes);
        if let Some(cause) = office::refusal(opening.name, opening.bytes).filter(|_| !is_chosen) {
            return Err(cause);
        }
        if !opening.is_slice && decode::is_binary(opening.bytes) && !warc::is_warc(opening.bytes) {
            let format = settings
                .options
                .format
                .or(named)
                .filter(|_| !lines || named == Some(Format::Json));
            return (format.and_then(|format| Self::of_damaged(opening, format, request)))
                .ok_or_else(|| named.map_or(Cause::Binary, |_| Cause::not_as_named()));
        }
        let format = match (settings.options.format, named) {
            (Some(format), _) => format,
            (None, Some(format)) if format != Format::Text => format,
            // Records and Excel's "Unicode Text" are often saved as `.txt`.
            (None, Some(_)) if opens_with_record(opening, request) => Format::Json,
            (None, named) => match named.or_else(|| format_of_content(opening.bytes)) {
                Some(Format::Text) | None if !lines && opens_with_header(opening, request) => {
                    Format::Csv
                }
                None if extension == "xls" => Format::Tsv,
                format => format.unwrap_or(Format::Text),
            },
        };
        Ok(match format {
            Format::Json if opening.is_slice => Self::JsonLines,
            Format::Json if opens_with_damage(opening.bytes) => {
                Self::of_damaged(opening, format, request).unwrap_or(Self::JsonLines)
            }
            Format::Json => match json::envelope(opening, request) {
                None if is_json_lines(opening.bytes) => Self::JsonLines,
                envelope => Self::JsonValues(envelope.unwrap_or_default().into()),
            },
            Format::Warc => Self::Warc,
            Format::Html | Format::Xml => Self::Whole(format),
            _ if lines => Self::TextLines,
            Format::Csv | Format::Tsv => {
                Self::Table(Table::find(opening, format, request.names())?.into())
            }
            Format::Text | Format::Markdown | Format::Subtitles => Self::Whole(format),
        })
    }

    /// For a file that opens with binary data, if sound records follow it.
    fn of_damaged(opening: Opening<'_>, format: Format, request: Request<'_>) -> Option<Self> {
        let bytes = opening.bytes;
        let sound = |line| json::after_damage(line).unwrap_or(line);
        let is_object = |line| matches!(sound(line), [b'{', b'"', .., b'}']);
        match format {
            Format::Json if filled_lines(bytes).any(is_object) => Some(Self::JsonLines),
            Format::Json if json::after_damage(bytes).is_some_and(|rest| !rest.is_empty()) => {
                Some(Self::JsonValues("".into()))
            }
            Format::Warc => memchr::memmem::find(bytes, b"\nWARC/1.").map(|_| Self::Warc),
            Format::Csv | Format::Tsv => {
                let (damaged, sound): (Vec<_>, Vec<_>) =
                    filled_lines(bytes).partition(|line| line.iter().any(is_damage));
                let table = Table::find(opening, format, request.names()).ok()?;
                (sound.len() >= damaged.len()).then(|| Self::Table(table.into()))
            }
            _ => None,
        }
    }

    /// Whether its documents have named values.
    pub fn has_columns(&self) -> bool {
        matches!(self, Self::JsonLines | Self::JsonValues(_) | Self::Table(_))
    }
}

/// In lower case, and without those of compression. Empty if there is none.
pub(super) fn extension(name: &str) -> String {
    let path = Path::new(name);
    let own = path.extension().unwrap_or_default().to_string_lossy();
    match own.to_ascii_lowercase().as_str() {
        "gz" | "zst" | "zstd" => extension(&path.with_extension("").to_string_lossy()),
        own => own.to_owned(),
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

fn opens_with_record(opening: Opening<'_>, request: Request<'_>) -> bool {
    opening.bytes.trim_ascii_start().starts_with(b"{")
        && filled_lines(opening.bytes)
            .next()
            .is_some_and(|line| json::is_record(&opening.coding.decode(line, &[]).text, request))
}

fn opens_with_header(opening: Opening<'_>, request: Request<'_>) -> bool {
    const MAX_HEADER_BYTES: usize = 1024;
    let start = &opening.bytes[..opening.bytes.len().min(MAX_HEADER_BYTES)];
    let bytes = filled_lines(start).next().unwrap_or_default();
    memchr::memchr3(b',', b'\t', b';', bytes).is_some()
        && Table::find(Opening { bytes, ..opening }, Format::Csv, request.names())
            .is_ok_and(|table| table.is_unmistakable(request.names()))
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
