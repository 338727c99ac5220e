//! Files that are one document.

use super::output::Output;
use super::{Portion, Settings, xml};
use crate::report::Cause;
use crate::{Document, Format, decode, html};

pub(super) fn read(
    portion: &Portion,
    format: Format,
    settings: &Settings,
    output: &mut Output<'_>,
) {
    let is_markup = matches!(format, Format::Html | Format::Xml);
    let labels = if is_markup {
        decode::labels(None, &portion.bytes)
    } else {
        Vec::new()
    };
    let decoded = portion.coding.decode(&portion.bytes, &labels);
    output.check_decoding(1, &decoded);
    match content(&decoded.text, format, settings) {
        Ok(document) => output.document(document, None, decoded.encoding.name()),
        Err(cause) => output.skip(None, cause),
    }
}

/// The title, text and rest of a file or an archived page.
pub(super) fn content<'a>(
    content: &'a str,
    format: Format,
    settings: &Settings,
) -> Result<Document<'a>, Cause> {
    // DOS ended files with Ctrl+Z.
    let content = content.trim_end_matches('\x1A');
    let document = match format {
        Format::Html => {
            let page = html::extract(content, settings.html_mode())
                .map_err(|error| Cause::Malformed(error.to_string()))?;
            Document::new("", page.text)
                .title(page.title)
                .rest(page.rest)
        }
        Format::Xml => {
            let (title, text) = xml::read(content)?;
            Document::new("", text).title(title)
        }
        Format::Markdown => {
            let text = decode::unix_lines(content.into());
            let title = markdown_title(&text).to_owned();
            Document::new("", text).title(title)
        }
        _ => Document::new("", decode::unix_lines(content.into())),
    };
    Ok(match settings.options.keeps_rest() {
        true => document,
        false => document.rest(""),
    })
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
