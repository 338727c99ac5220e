//! The text content of an XML file.
//!
//! Without a schema, nothing says which elements are inline. One that stands among its parent's
//! own text, or in a paragraph, is taken to be; any other starts a new paragraph.

use quick_xml::Reader;
use quick_xml::events::{BytesRef, Event};

use crate::report::Cause;
use crate::{HtmlMode, html};

/// Elements that part their text from its neighbours even in the midst of a paragraph.
const BREAKING: [&str; 10] = [
    "br", "p", "div", "li", "td", "th", "item", "para", "title", "l",
];
/// Elements that hold running text in TEI, DocBook and HTML.
const PARAGRAPHS: [&str; 5] = ["p", "para", "l", "s", "ab"];
/// TEI marks where a line, a column or a page of the printed book ended, even inside a word.
const MILESTONES: [&str; 3] = ["lb", "cb", "pb"];
const NOTES: [&str; 2] = ["note", "footnote"];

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
            Event::Start(tag) => {
                let is_in_word = tag
                    .try_get_attribute("break")
                    .is_ok_and(|stated| stated.is_some_and(|stated| stated.value == "no"));
                content.start(tag.local_name().as_ref(), is_in_word);
            }
            Event::End(tag) => content.end(tag.local_name().as_ref()),
            Event::Text(text) => content.text(&text.xml10_content()),
            Event::CData(text) => content.text(&text.xml10_content()),
            Event::GeneralRef(reference) => content.text(&resolve(&reference)),
            Event::Eof => break,
            _ => {}
        }
    }
    content.end_note();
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
    /// For each open element, whether what starts inside it now is inline.
    has_text: Vec<bool>,
    /// A milestone has just been passed, and whether it said that it is inside a word.
    milestone: Option<bool>,
    /// The paragraph that a note interrupts, and how deep that note is. Notes follow it.
    interrupted: Option<(String, usize)>,
    notes: String,
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|own| name.eq_ignore_ascii_case(own))
}

impl Content {
    fn start(&mut self, name: &str, is_in_word: bool) {
        let is_inline = self.has_text.last() == Some(&true);
        if is_among(name, &MILESTONES) {
            self.milestone = Some(is_in_word || self.milestone == Some(true));
        } else if is_inline && is_among(name, &NOTES) && self.interrupted.is_none() {
            self.interrupted = Some((std::mem::take(&mut self.paragraph), self.has_text.len()));
        } else if is_among(name, &BREAKING) || !is_inline {
            self.end_paragraph();
        }
        self.has_text
            .push(is_among(name, &PARAGRAPHS) || (is_inline && !is_among(name, &BREAKING)));
    }

    fn end(&mut self, name: &str) {
        self.has_text.pop();
        if name.eq_ignore_ascii_case("title") && self.title.is_none() {
            self.title = Some(self.paragraph.trim().to_owned());
        }
        if self
            .interrupted
            .as_ref()
            .is_some_and(|(_, depth)| *depth == self.has_text.len())
        {
            self.end_note();
        } else if is_among(name, &BREAKING) {
            self.end_paragraph();
        }
    }

    fn end_note(&mut self) {
        self.end_paragraph();
        self.paragraph = self.interrupted.take().unwrap_or_default().0;
    }

    fn text(&mut self, mut text: &str) {
        let is_blank = text.trim_start().is_empty();
        if let Some(has_text) = self.has_text.last_mut() {
            *has_text |= !is_blank;
        }
        if let Some(is_in_word) = self.milestone.take_if(|_| !is_blank) {
            self.paragraph.truncate(self.paragraph.trim_end().len());
            text = text.trim_start();
            let is_latin = |c: char| c < '\u{2000}';
            if !is_in_word && self.paragraph.ends_with(is_latin) && text.starts_with(is_latin) {
                self.paragraph.push(' ');
            }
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
        let paragraph = std::mem::take(&mut self.paragraph);
        if self.interrupted.is_some() {
            return push_paragraph(&mut self.notes, &paragraph);
        }
        push_paragraph(&mut self.text, &paragraph);
        push_paragraph(&mut self.text, &std::mem::take(&mut self.notes));
    }
}

fn push_paragraph(text: &mut String, paragraph: &str) {
    let paragraph = paragraph.trim();
    if !paragraph.is_empty() && !text.is_empty() {
        *text += "\n\n";
    }
    *text += paragraph;
}
