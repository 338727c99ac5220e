//! A PDF, a Word or PowerPoint file, an EPUB or a saved page is one document.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::UTF_8;
use zici_office::Text;

use crate::formats::output::Output;
use crate::formats::passages::Marks;
use crate::formats::record::{append, is_blank};
use crate::formats::{Coding, Settings, whole};
use crate::html::{self, Heading};
use crate::report::{Cause, Origin};
use crate::{Document, HtmlMode, Item, decode};

pub(crate) struct Unparsed {
    pub origin: Arc<Origin>,
    pub file: zici_office::Unparsed,
}

impl Unparsed {
    pub fn read(self, settings: &Settings, visit: &mut dyn FnMut(Item<'_>)) {
        let mut output = Output {
            origin: &self.origin,
            options: &settings.options,
            visit,
        };
        let text = self.file.read().map_err(Cause::from);
        if let Err(cause) = text.and_then(|text| write(text, settings, &mut output)) {
            output.skip(None, cause);
        }
    }
}

fn write(text: Text, settings: &Settings, output: &mut Output<'_>) -> Result<(), Cause> {
    let mut document = Document::new("", text.text)
        .title(text.title)
        .rest(text.rest);
    let heading = |zici_office::Heading { level, text }| Heading { level, text };
    let mut headings: Vec<_> = text.headings.into_iter().map(heading).collect();
    let (mut encoding, coding) = (
        UTF_8,
        settings.encoding.map_or(Coding::Unknown, Coding::Forced),
    );
    for page in text.html {
        let labels = decode::labels(page.charset.as_deref(), &page.bytes);
        let decoded = coding.decode(&page.bytes, &labels);
        output.check_decoding(1, &decoded);
        // What follows a saved page is its frames, which are mostly advertisements.
        let is_frame = text.is_from_web && !is_blank(&document.text);
        let mode = match text.is_from_web && !is_frame {
            true => settings.html_mode(),
            false => HtmlMode::AllText,
        };
        let content = html::extract(&decoded.text, mode)
            .map_err(|error| Cause::Malformed(error.to_string()))?;
        if is_frame && !settings.options.all_text {
            append(&mut document.rest, "\n\n", content.text.into());
            continue;
        }
        if is_blank(&document.title) {
            document.title = content.title.into();
        }
        append(&mut document.text, "\n\n", content.text.into());
        append(&mut document.rest, "\n\n", content.rest.into());
        headings.extend(content.headings);
        encoding = decoded.encoding;
    }
    append(&mut document.rest, "\n\n", whole::file_name(output.origin));
    if !settings.options.keeps_rest() {
        document.rest = Cow::default();
    }
    if is_blank(&document.text) {
        let advice = "it has no text; if it shows pictures of text, run them through OCR";
        output.warn(None, advice.to_owned());
    }
    (text.losses.into_iter()).for_each(|loss| output.warn(None, loss));
    // Where only the title is marked, lines such as 第一章 say more.
    if headings.len() == 1 && document.text.contains("第一章") {
        headings.clear();
    }
    let marks = Marks {
        headings: &headings,
        pages: &text.pages,
    };
    output.marked(document, marks, None, encoding.name());
    Ok(())
}
