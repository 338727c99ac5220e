//! Files that are one document.

use std::borrow::Cow;
use std::path::Path;

use super::output::Output;
use super::passages::Marks;
use super::record::append;
use super::{Portion, Settings, markdown, subtitles, xml};
use crate::html::Heading;
use crate::report::{Cause, Origin};
use crate::{Document, Format, decode, html, path_of};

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
        Ok((mut document, headings)) => {
            if settings.options.keeps_rest() {
                append(&mut document.rest, "\n\n", file_name(&portion.origin));
            }
            output.marked(
                document,
                Marks::of(&headings),
                None,
                decoded.encoding.name(),
            );
        }
        Err(cause) => output.skip(None, cause),
    }
}

/// As people read it: unzipping leaves names in GBK or Big5. A stream has none.
pub(super) fn file_name(origin: &Origin) -> Cow<'static, str> {
    let path = path_of(&origin.name);
    let name = Path::file_name(&path).filter(|_| !origin.source.is_empty());
    let bytes = name.unwrap_or_default().as_encoded_bytes();
    str::from_utf8(bytes)
        .map_or_else(|_| decode::decode(bytes, None).text, str::to_owned)
        .into()
}

/// The title, text and rest of a file or an archived page, and its headings.
pub(super) fn content<'a>(
    content: &'a str,
    format: Format,
    settings: &Settings,
) -> Result<(Document<'a>, Vec<Heading>), Cause> {
    // DOS ended files with Ctrl+Z.
    let content = content.trim_end_matches('\x1A');
    let plain = || decode::unix_lines(content.into());
    let unmarked = |document| Ok((document, Vec::new()));
    let marked = match format {
        Format::Html => html::extract(content, settings.html_mode())
            .map_err(|error| Cause::Malformed(error.to_string()))?,
        Format::Xml => {
            let (title, text) = xml::read(content)?;
            return unmarked(Document::new("", text).title(title));
        }
        Format::Subtitles => {
            return unmarked(Document::new(
                "",
                subtitles::read(&plain()).map_or_else(plain, Cow::from),
            ));
        }
        Format::Markdown if settings.options.markdown_source => {
            return unmarked(Document::new("", plain()).title(markdown::read(&plain()).title));
        }
        Format::Markdown => markdown::read(&plain()),
        _ => return unmarked(Document::new("", plain())),
    };
    let rest = Some(marked.rest).filter(|_| settings.options.keeps_rest());
    let document = Document::new("", marked.text).title(marked.title);
    Ok((document.rest(rest.unwrap_or_default()), marked.headings))
}
