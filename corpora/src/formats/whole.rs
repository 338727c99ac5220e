//! Files that are one document.

use super::Chunk;
use super::output::{Output, Record};
use crate::{Format, decode};

pub(super) fn read(chunk: &Chunk, format: Format, output: &mut Output<'_>) {
    let decoded = chunk.coding.decode(&chunk.bytes, &[]);
    output.check_decoding(1, &decoded);
    let text = &*decode::unix_lines(decoded.text);
    let title = if format == Format::Markdown {
        markdown_title(text)
    } else {
        ""
    };
    output.document(
        Record {
            title,
            text,
            ..Record::default()
        },
        None,
        decoded.encoding.name(),
    );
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
