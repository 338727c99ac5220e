//! A page as a reader sees it: lines of text, and the nested blocks that hold them.

use std::ops::Range;

use html5ever::{LocalName, local_name};

use super::Heading;
use super::tree::{Element, Tree, Visitor};

/// Whether to take the text that attributes and styles hide.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visibility {
    Shown,
    HiddenToo,
}

/// Text between two block boundaries or line breaks.
pub(super) struct Line {
    bytes: Range<usize>,
    /// Whether only the edge of a table cell parts it from the line before.
    pub continues_row: bool,
    /// The innermost block that holds it.
    pub block: usize,
    /// How many of its bytes are inside links.
    pub link_bytes: usize,
}

/// A block element that holds text. Blocks are in document order, so parents come first.
pub(super) struct Block<'t> {
    /// `None` for the first block, which is the whole page and its own parent.
    pub element: Option<&'t Element>,
    pub parent: usize,
    pub lines: Range<usize>,
    /// Whether it holds a radio button or a check box.
    pub has_choice: bool,
}

impl Block<'_> {
    pub fn tag(&self) -> &LocalName {
        static PAGE: LocalName = local_name!("html");
        self.element.map_or(&PAGE, Element::tag)
    }
}

pub(super) struct Outline<'t> {
    text: String,
    pub lines: Vec<Line>,
    pub blocks: Vec<Block<'t>>,
}

impl<'t> Outline<'t> {
    pub fn new(tree: &'t Tree, visibility: Visibility) -> Self {
        let page = Block {
            element: None,
            parent: 0,
            lines: 0..0,
            has_choice: false,
        };
        let mut builder = Builder {
            outline: Self {
                text: String::new(),
                lines: Vec::new(),
                blocks: vec![page],
            },
            visibility,
            block: 0,
            line_start: 0,
            link_bytes: 0,
            continues_row: false,
            space_pending: false,
            links_open: 0,
            preformatted_open: 0,
            script_mark: None,
        };
        tree.walk(&mut builder);
        builder.end_line(false);
        let mut outline = builder.outline;
        outline.blocks[0].lines.end = outline.lines.len();
        outline
    }

    pub fn line_text(&self, line: usize) -> &str {
        &self.text[self.lines[line].bytes.clone()]
    }

    pub fn line_tag(&self, line: usize) -> &LocalName {
        self.blocks[self.lines[line].block].tag()
    }

    /// Joins the chosen lines. A `<br>` gives a blank line too, since analyzers read a single
    /// line break between Han characters as wrapping and would make a word across it.
    pub fn text_of(&self, chosen: impl Fn(usize) -> bool) -> String {
        let (mut text, mut same_row) = (String::new(), true);
        for (index, line) in self.lines.iter().enumerate() {
            same_row &= line.continues_row;
            if chosen(index) {
                if !text.is_empty() {
                    text += if same_row { "\t" } else { "\n\n" };
                }
                text += self.line_text(index);
                same_row = true;
            }
        }
        text
    }

    /// Those of the chosen lines that are a whole line of their [text](Self::text_of).
    pub fn headings(&self, chosen: impl Fn(usize) -> bool) -> Vec<Heading> {
        let is_in_row = |line: usize| self.lines.get(line).is_some_and(|line| line.continues_row);
        let heading = |line: usize| match self.line_tag(line).as_bytes() {
            [b'h', level @ b'1'..=b'6']
                if chosen(line) && !is_in_row(line) && !is_in_row(line + 1) =>
            {
                Some(Heading {
                    level: level - b'0',
                    text: self.line_text(line).to_owned(),
                })
            }
            _ => None,
        };
        (0..self.lines.len()).filter_map(heading).collect()
    }

    pub fn bytes_of(&self, chosen: &[bool]) -> usize {
        let lines = self.lines.iter().zip(chosen).filter(|(_, chosen)| **chosen);
        lines.map(|(line, _)| line.bytes.len()).sum()
    }

    /// The text that is neither taken nor the title. A table's row is given whole if any of it is
    /// left, so that what reads as one line can be found as one.
    pub fn rows_without(&self, taken: &[bool], title: &str) -> String {
        let mut left = Vec::with_capacity(self.lines.len());
        for row in self.lines.chunk_by(|_, next| next.continues_row) {
            let lines = left.len()..left.len() + row.len();
            let is_title = row.len() == 1 && self.line_text(lines.start) == title;
            left.resize(lines.end, !is_title && taken[lines].contains(&false));
        }
        self.text_of(|line| left[line])
    }
}

struct Builder<'t> {
    outline: Outline<'t>,
    visibility: Visibility,
    block: usize,
    line_start: usize,
    link_bytes: usize,
    continues_row: bool,
    space_pending: bool,
    links_open: usize,
    preformatted_open: usize,
    /// Inside a superscript or a subscript that has no text yet, what stands for it.
    script_mark: Option<char>,
}

impl Builder<'_> {
    fn end_line(&mut self, at_cell_edge: bool) {
        let Outline { text, lines, .. } = &mut self.outline;
        text.truncate(self.line_start + text[self.line_start..].trim_end().len());
        let bytes = self.line_start..text.len();
        if !bytes.is_empty() {
            let link_bytes = self.link_bytes.min(bytes.len());
            lines.push(Line {
                bytes,
                continues_row: self.continues_row,
                block: self.block,
                link_bytes,
            });
            self.continues_row = true;
        }
        self.continues_row &= at_cell_edge;
        (self.line_start, self.link_bytes, self.space_pending) = (text.len(), 0, false);
    }
}

impl<'t> Visitor<'t> for Builder<'t> {
    fn enter(&mut self, element: &'t Element) -> bool {
        if is_never_text(element) || (self.visibility == Visibility::Shown && is_hidden(element)) {
            return false;
        }
        let tag = element.tag();
        self.links_open += usize::from(is_link(element));
        self.preformatted_open += usize::from(is_preformatted(tag));
        match *tag {
            local_name!("sup") => self.script_mark = Some('^'),
            local_name!("sub") => self.script_mark = Some('_'),
            local_name!("input") => {
                let kind = element.attribute(local_name!("type")).unwrap_or_default();
                self.outline.blocks[self.block].has_choice |= ["radio", "checkbox"]
                    .iter()
                    .any(|own| kind.eq_ignore_ascii_case(own));
            }
            _ => {}
        }
        if is_block(tag) {
            self.end_line(is_tag!(tag, "td" "th"));
            let lines = self.outline.lines.len()..self.outline.lines.len();
            self.outline.blocks.push(Block {
                element: Some(element),
                parent: self.block,
                lines,
                has_choice: false,
            });
            self.block = self.outline.blocks.len() - 1;
        }
        true
    }

    fn leave(&mut self, element: &'t Element) {
        let tag = element.tag();
        self.script_mark = self.script_mark.filter(|_| !is_tag!(tag, "sup" "sub"));
        self.links_open -= usize::from(is_link(element));
        self.preformatted_open -= usize::from(is_preformatted(tag));
        if is_block(tag) {
            self.end_line(is_tag!(tag, "td" "th"));
            let block = &mut self.outline.blocks[self.block];
            block.lines.end = self.outline.lines.len();
            self.block = block.parent;
            let has_choice = block.has_choice;
            if block.lines.is_empty() {
                self.outline.blocks.pop();
            }
            self.outline.blocks[self.block].has_choice |= has_choice;
        }
    }

    fn text(&mut self, text: &str) {
        let out = &mut self.outline.text;
        let before = out.len();
        // 10<sup>3</sup> is not 103.
        let joins_digits = out[self.line_start..].ends_with(|c: char| c.is_ascii_digit())
            && !self.space_pending
            && text
                .trim_start_matches(['-', '−', '+'])
                .starts_with(|c: char| c.is_ascii_digit());
        out.extend(self.script_mark.take().filter(|_| joins_digits));
        if self.preformatted_open > 0 {
            *out += if before == self.line_start {
                text.trim_start_matches('\n')
            } else {
                text
            };
        } else {
            // Pages indent with ideographic and no-break spaces; they collapse like the others.
            for (index, word) in text.split(char::is_whitespace).enumerate() {
                self.space_pending |= index > 0;
                if !word.is_empty() {
                    if std::mem::take(&mut self.space_pending) && out.len() > self.line_start {
                        out.push(' ');
                    }
                    out.extend(word.split(is_invisible));
                }
            }
        }
        if self.links_open > 0 {
            self.link_bytes += out.len() - before;
        }
    }
}

/// A stray byte order mark, or an icon font's private character.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{FEFF}' | '\u{E600}'..='\u{E7FF}' | '\u{F000}'..='\u{F2FF}')
}

pub(super) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn is_block(tag: &LocalName) -> bool {
    is_tag!(tag,
        "address" "article" "aside" "blockquote" "body" "br" "button" "caption" "center" "dd"
        "details" "dialog" "dir" "div" "dl" "dt" "fieldset" "figcaption" "figure" "footer" "form"
        "h1" "h2" "h3" "h4" "h5" "h6" "header" "hgroup" "hr" "legend" "li" "listing" "main"
        "marquee" "menu" "nav" "ol" "option" "p" "pre" "section" "select" "summary" "table" "td"
        "textarea" "th" "tr" "ul" "xmp")
}

fn is_preformatted(tag: &LocalName) -> bool {
    is_tag!(tag, "pre" "listing" "xmp" "textarea" "plaintext")
}

fn is_link(element: &Element) -> bool {
    is_tag!(element.tag(), "a") && element.attribute(local_name!("href")).is_some()
}

/// Code, ruby readings, and what stands in for media that did not load.
pub(super) fn is_never_text(element: &Element) -> bool {
    is_tag!(element.tag(),
        "script" "style" "template" "title" "rt" "rp" "rtc" "iframe" "noembed" "noframes" "audio"
        "video" "canvas" "datalist" "annotation" "annotation-xml" "desc" "metadata")
}

fn is_hidden(element: &Element) -> bool {
    let tag = element.tag();
    is_tag!(tag, "noscript")
        || (is_tag!(tag, "dialog") && element.attribute(local_name!("open")).is_none())
        || element.attribute(local_name!("hidden")).is_some()
        // Discuz ends each line of a post with noise in the colour of the page.
        || element.attribute(local_name!("class")) == Some("jammer")
        || element
            .attribute(local_name!("style"))
            .is_some_and(style_hides)
}

fn style_hides(style: &str) -> bool {
    style
        .split(';')
        .filter_map(|rule| rule.split_once(':'))
        .any(|(property, value)| {
            let value = value.split('!').next().unwrap_or_default().trim();
            let is = |name, hiding| {
                property.trim().eq_ignore_ascii_case(name) && value.eq_ignore_ascii_case(hiding)
            };
            is("display", "none") || is("visibility", "hidden")
        })
}
