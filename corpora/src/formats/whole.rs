//! Files that are one document.

use super::output::{Output, Record};
use super::{Chunk, Settings};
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
    let (title, text) = match format {
        Format::Html => match html::extract(&decoded.text, settings.html_mode()) {
            Ok((title, text)) => (title, text.into()),
            Err(error) => return output.skip(None, Cause::Malformed(error.to_string())),
        },
        Format::Markdown => {
            let text = decode::unix_lines(decoded.text);
            (markdown_title(&text).to_owned(), text)
        }
        _ => (String::new(), decode::unix_lines(decoded.text)),
    };
    let record = Record {
        title: &title,
        text: &text,
        ..Record::default()
    };
    output.document(record, None, decoded.encoding.name());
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
