//! Markdown as it is shown. What only the source has, such as the targets of links, is its rest.

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::record::append;
use crate::html::{self, Content, Heading, HtmlMode};

/// `markdown` has Unix line ends.
pub(super) fn read(markdown: &str) -> Content {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut writer = Writer::default();
    // The parser may make a node of each mark, and holds them all.
    let is_mark = |byte: &u8| byte.is_ascii_punctuation() || *byte == b'\n';
    if markdown.bytes().filter(is_mark).count() > crate::max_nodes(markdown) {
        writer.write(markdown);
    } else {
        for (event, bytes) in Parser::new_ext(markdown, options).into_offset_iter() {
            writer.take(event, &markdown[bytes]);
        }
    }
    writer.text.truncate(writer.text.trim_end().len());
    Content {
        title: title(markdown, &writer),
        text: writer.text,
        rest: writer.rest.into_owned(),
        headings: writer.headings,
    }
}

/// The `title` of the front matter, or else a heading that opens the text.
fn title(markdown: &str, shown: &Writer<'_>) -> String {
    let front_matter = markdown
        .strip_prefix("---\n")
        .and_then(|rest| rest.split_once("\n---"));
    let stated = front_matter
        .and_then(|(matter, _)| matter.lines().find_map(|line| line.strip_prefix("title:")));
    let first = shown
        .headings
        .first()
        .filter(|heading| shown.text.starts_with(&heading.text));
    // Many write `#标题`, which the standard does not count as a heading.
    let unspaced = shown
        .text
        .lines()
        .next()
        .filter(|line| line.starts_with('#') && markdown.trim_start().starts_with('#'));
    (stated.map(|title| title.trim().trim_matches(['"', '\''])))
        .or(first.map(|heading| &*heading.text))
        .or(unspaced.map(|line| line.trim_start_matches('#').trim()))
        .unwrap_or_default()
        .to_owned()
}

#[derive(Default)]
struct Writer<'a> {
    text: String,
    rest: Cow<'a, str>,
    headings: Vec<Heading>,
    /// What must come before any more text.
    separator: &'static str,
    /// Where the current block's text starts.
    block_start: usize,
    in_front_matter: bool,
}

impl<'a> Writer<'a> {
    fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let separator = std::mem::take(&mut self.separator);
        if !separator.is_empty() && !self.text.is_empty() {
            self.text.truncate(self.text.trim_end().len());
            self.text += separator;
            self.block_start = self.text.len();
        }
        self.text += text;
    }

    fn keep(&mut self, unshown: impl Into<Cow<'a, str>>) {
        append(&mut self.rest, "\n\n", unshown.into());
    }

    fn take(&mut self, event: Event<'a>, source: &'a str) {
        match event {
            Event::Start(Tag::MetadataBlock(_)) => self.in_front_matter = true,
            Event::End(TagEnd::MetadataBlock(_)) => self.in_front_matter = false,
            Event::Text(text) if self.in_front_matter => self.keep(text.trim().to_owned()),
            Event::Text(text) | Event::Code(text) => self.write(&text),
            Event::SoftBreak => self.write("\n"),
            Event::Start(
                Tag::Link {
                    dest_url, title, ..
                }
                | Tag::Image {
                    dest_url, title, ..
                },
            ) => {
                self.keep(dest_url);
                self.keep(title);
            }
            // `__init__` and `2*3*4` are seldom meant as emphasis.
            Event::Start(Tag::Emphasis | Tag::Strong)
                if source.bytes().all(|byte| byte.is_ascii_graphic())
                    && !source.starts_with("**") =>
            {
                self.keep(source);
            }
            Event::Start(Tag::HtmlBlock) => {
                self.separator = "\n\n";
                match html::extract(source, HtmlMode::AllText) {
                    Ok(page) if !page.text.is_empty() => self.write(&page.text),
                    _ => self.keep(source.trim()),
                }
                self.separator = "\n\n";
            }
            Event::InlineHtml(tag) => self.inline_html(&tag, source),
            Event::End(TagEnd::Heading(level)) => {
                let text = self.text[self.block_start..].trim().to_owned();
                if self.separator.is_empty() && !text.contains('\n') {
                    self.headings.push(Heading {
                        level: level as u8,
                        text,
                    });
                }
                self.separator = "\n\n";
            }
            Event::End(TagEnd::TableCell) if self.separator.is_empty() => self.separator = "\t",
            Event::Start(
                Tag::Item
                | Tag::Paragraph
                | Tag::CodeBlock(_)
                | Tag::Heading { .. }
                | Tag::TableHead
                | Tag::TableRow,
            )
            | Event::End(TagEnd::CodeBlock | TagEnd::List(_))
            | Event::HardBreak
            | Event::Rule => self.separator = "\n\n",
            _ => {}
        }
    }

    fn inline_html(&mut self, tag: &str, source: &'a str) {
        const INLINE: [&str; 17] = [
            "a", "b", "big", "code", "del", "em", "font", "i", "img", "kbd", "mark", "small",
            "span", "strong", "sub", "sup", "u",
        ];
        let mut name = tag
            .trim_start_matches(['<', '/'])
            .split(|c: char| !c.is_ascii_alphanumeric());
        match name.next().unwrap_or_default() {
            "br" => self.separator = "\n\n",
            "" => self.keep(source),
            name if INLINE.contains(&name) => {}
            // As in `List<String>`.
            _ => self.write(tag),
        }
    }
}
