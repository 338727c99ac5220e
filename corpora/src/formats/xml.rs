//! The text content of an XML file.
//!
//! Without a schema, nothing says which elements are inline. One that stands among its parent's
//! own text is taken to be; any other starts a new paragraph.

use quick_xml::Reader;
use quick_xml::events::{BytesRef, Event};

use crate::report::Cause;
use crate::{HtmlMode, html};

/// Elements that part their text from its neighbours even in the midst of a paragraph.
const BREAKING: [&str; 12] = [
    "br", "p", "div", "li", "td", "th", "item", "para", "title", "l", "lb", "note",
];

/// The title, which is the text of the first `<title>`, and the text.
pub(super) fn read(xml: &str) -> Result<(String, String), Cause> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    // Corpora that are called XML are seldom well formed.
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
    let mut content = Content::default();
    loop {
        let event = reader.read_event().map_err(|error| {
            let before = &xml.as_bytes()[..xml.len().min(reader.error_position() as usize)];
            let line = bytecount::count(before, b'\n') + 1;
            Cause::Malformed(format!(
                "not valid XML at line {line}: {error}; repair it, or use --format text"
            ))
        })?;
        match event {
            Event::Start(tag) => content.start(tag.local_name().as_ref()),
            Event::End(tag) => content.end(tag.local_name().as_ref()),
            Event::Text(text) => content.text(&text.xml10_content()),
            Event::CData(text) => content.text(&text.xml10_content()),
            Event::GeneralRef(reference) => content.text(&resolve(&reference)),
            Event::Eof => break,
            _ => {}
        }
    }
    content.end_paragraph();
    Ok((content.title.unwrap_or_default(), content.text))
}

/// HTML's named entities are known, since feeds use them undeclared. No other is expanded.
fn resolve(reference: &BytesRef<'_>) -> String {
    if let Ok(Some(c)) = reference.resolve_char_ref() {
        return c.into();
    }
    let name = format!("{};", &**reference);
    match html5ever::data::NAMED_ENTITIES.get(&name) {
        Some(&(first, second)) if first != 0 => [first, second]
            .into_iter()
            .filter(|&code| code != 0)
            .filter_map(char::from_u32)
            .collect(),
        _ => format!("&{name}"),
    }
}

#[derive(Default)]
struct Content {
    title: Option<String>,
    text: String,
    paragraph: String,
    /// For each open element, whether it has text of its own so far.
    has_text: Vec<bool>,
}

impl Content {
    fn is_breaking(name: &str) -> bool {
        BREAKING
            .iter()
            .any(|breaking| name.eq_ignore_ascii_case(breaking))
    }

    fn start(&mut self, name: &str) {
        if Self::is_breaking(name) || self.has_text.last() != Some(&true) {
            self.end_paragraph();
        }
        self.has_text.push(false);
    }

    fn end(&mut self, name: &str) {
        self.has_text.pop();
        if name.eq_ignore_ascii_case("title") && self.title.is_none() {
            self.title = Some(self.paragraph.trim().to_owned());
        }
        if Self::is_breaking(name) {
            self.end_paragraph();
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(has_text) = self.has_text.last_mut() {
            *has_text |= !text.trim_start().is_empty();
        }
        self.paragraph += text;
    }

    fn end_paragraph(&mut self) {
        // Feeds carry whole HTML articles as text.
        let is_html = ["</", "<br", "<BR", "<p>", "<P>", "<img "]
            .iter()
            .any(|tag| self.paragraph.contains(tag));
        if is_html && let Ok(page) = html::extract(&self.paragraph, HtmlMode::AllText) {
            self.paragraph = page.text;
        }
        let paragraph = self.paragraph.trim();
        if !paragraph.is_empty() && !self.text.is_empty() {
            self.text += "\n\n";
        }
        self.text += paragraph;
        self.paragraph.clear();
    }
}
