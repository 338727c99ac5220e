//! Web archives (ISO 28500): fetched pages in WARC, and their extracted text in WET.

use std::borrow::Cow;

use memchr::memmem;

use super::http::{self, Headers};
use super::output::Output;
use super::passages::Marks;
use super::{Portion, Settings, whole};
use crate::report::Cause;
use crate::{Format, decode};

pub(super) fn is_warc(bytes: &[u8]) -> bool {
    matches!(bytes.strip_prefix(b"WARC/"), Some([b'0' | b'1', b'.', ..]))
}

/// The headers of the record that `bytes` begin, and the record's length as they declare it.
fn open_record(bytes: &[u8]) -> Option<(Headers<'_>, usize)> {
    let headers = Headers::parse(bytes).filter(|_| is_warc(bytes))?;
    let len = headers
        .len()
        .checked_add(headers.get("Content-Length")?.parse().ok()?)?;
    Some((headers, len))
}

pub(super) fn declared_len(bytes: &[u8]) -> Option<usize> {
    open_record(bytes).map(|(_, len)| len)
}

/// Where each record starts and ends. What is not a record runs up to the next one.
fn spans(bytes: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end
            + bytes[end..]
                .iter()
                .position(|byte| !byte.is_ascii_whitespace())?;
        let rest = &bytes[start..];
        let len = declared_len(rest).or_else(|| Some(memmem::find(rest, b"\nWARC/1.")? + 1));
        end = start + len.unwrap_or(rest.len()).min(rest.len());
        Some((start, end))
    })
}

/// The length of the complete records at the start of `bytes`.
pub(super) fn whole_records(bytes: &[u8]) -> usize {
    spans(bytes)
        .map(|(_, end)| end)
        .take_while(|&end| end < bytes.len())
        .last()
        .unwrap_or(0)
}

pub(super) fn read(portion: &Portion, settings: &Settings, output: &mut Output<'_>) {
    let mut lines = portion.line_counter();
    for (start, end) in spans(&portion.bytes) {
        let line = lines.line_at(start);
        if let Err(cause) = read_record(&portion.bytes[start..end], line, portion, settings, output)
        {
            output.skip(Some(line), cause);
        }
    }
}

fn read_record(
    bytes: &[u8],
    line: u64,
    portion: &Portion,
    settings: &Settings,
    output: &mut Output<'_>,
) -> Result<(), Cause> {
    let malformed = |what: &str| Cause::Malformed(format!("{what}; the archive is damaged here"));
    let (headers, len) =
        open_record(bytes).ok_or_else(|| malformed("no WARC header with a Content-Length"))?;
    let block = bytes
        .get(headers.len()..len)
        .ok_or_else(|| malformed("the record is cut short"))?;
    let is_http = block.starts_with(b"HTTP/");
    let (body, content_type) = match headers.get("WARC-Type").unwrap_or_default() {
        // Browsers ask for parts of what they also fetch whole.
        "response" if block.split(u8::is_ascii_whitespace).nth(1) == Some(b"206") => {
            return Err(Cause::NotAPage);
        }
        "response" if is_http => {
            let response = http::Response::parse(block)?;
            if response.is_cut_short {
                output.warn(
                    Some(line),
                    "the page is cut short; its start was read".to_owned(),
                );
            }
            (response.body, response.content_type)
        }
        "resource" | "conversion" => (Cow::Borrowed(block), headers.get("Content-Type")),
        // Requests, revisits and the crawler's notes hold no document.
        _ => return Ok(()),
    };
    let target = String::from_utf8_lossy(headers.get_bytes("WARC-Target-URI").unwrap_or_default());
    let url = target.trim_matches(['<', '>']);
    if url.starts_with("metadata:") || url.splitn(4, '/').nth(3) == Some("robots.txt") {
        return Ok(());
    }
    let format = format_of(content_type)
        .filter(|_| !decode::is_binary(&body))
        .ok_or(Cause::Binary)?;
    let charset = content_type.and_then(|value| decode::parameter(value, "charset"));
    let decoded = portion
        .coding
        .decode(&body, &decode::labels(charset, &body));
    output.check_decoding(line, &decoded);
    let (mut document, headings) = whole::content(&decoded.text, format, settings)?;
    (document.id, document.url) = (url.into(), url.into());
    output.marked(
        document,
        Marks::of(&headings),
        Some(line),
        decoded.encoding.name(),
    );
    Ok(())
}

fn format_of(content_type: Option<&str>) -> Option<Format> {
    let media_type = content_type
        .and_then(|value| value.split(';').next())
        .unwrap_or_default();
    match media_type.trim().to_ascii_lowercase().as_str() {
        "" | "text/html" | "application/xhtml+xml" => Some(Format::Html),
        "text/plain" => Some(Format::Text),
        "text/markdown" => Some(Format::Markdown),
        "text/xml" | "application/xml" | "application/rss+xml" | "application/atom+xml" => {
            Some(Format::Xml)
        }
        _ => None,
    }
}
