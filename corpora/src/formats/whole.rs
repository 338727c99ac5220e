//! Files that are one document.

use std::borrow::Cow;

use super::output::{Output, Record};
use super::{Chunk, Settings, xml};
use crate::report::Cause;
use crate::{Format, decode, html};

pub(super) fn read(chunk: &Chunk, format: Format, settings: &Settings, output: &mut Output<'_>) {
    let is_markup = matches!(format, Format::Html | Format::Xml);
    let labels = if is_markup {
        decode::labels(None, &chunk.bytes)
    } else {
        Vec::new()
    };
    let decoded = chunk.coding.decode(&chunk.bytes, &labels);
    output.check_decoding(1, &decoded);
    match title_and_text(&decoded.text, format, settings) {
        Ok((title, text)) => {
            let record = Record {
                title: &title,
                text: &text,
                ..Record::default()
            };
            output.document(record, None, decoded.encoding.name());
        }
        Err(cause) => output.skip(None, cause),
    }
}

pub(super) fn title_and_text<'a>(
    content: &'a str,
    format: Format,
    settings: &Settings,
) -> Result<(String, Cow<'a, str>), Cause> {
    // DOS ended files with Ctrl+Z.
    let content = content.trim_end_matches('\x1A');
    let (title, text) = match format {
        Format::Html => html::extract(content, settings.html_mode())
            .map_err(|error| Cause::Malformed(error.to_string()))?,
        Format::Xml => xml::read(content)?,
        _ => {
            let text = decode::unix_lines(content.into());
            let title = if format == Format::Markdown {
                markdown_title(&text)
            } else {
                ""
            };
            return Ok((title.to_owned(), text));
        }
    };
    Ok((title, text.into()))
}

/// The `title` of the front matter, or else a heading that opens the text.
fn markdown_title(text: &str) -> &str {
    let front_matter = text
        .strip_prefix("---\n")
        .and_then(|rest| rest.split_once("\n---"));
    let (front_matter, body) = front_matter.unwrap_or(("", text));
    if let Some(title) = front_matter
        .lines()
        .find_map(|line| line.strip_prefix("title:"))
    {
        return title.trim().trim_matches(['"', '\'']);
    }
    let mut lines = body.trim_start().lines();
    let (first, second) = (
        lines.next().unwrap_or_default(),
        lines.next().unwrap_or_default(),
    );
    if first.starts_with('#') {
        first.trim_start_matches('#').trim()
    } else if second.starts_with("===") {
        first.trim()
    } else {
        ""
    }
}
