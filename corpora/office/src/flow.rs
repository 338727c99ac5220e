//! The paragraphs and tables of Word and PowerPoint, whose two vocabularies agree on these.
//!
//! A paragraph is gathered from all its runs, since any change of format, language or revision
//! starts a new one, even inside a word.

use std::ops::Range;

use crate::limits::Budget;
use crate::package::Package;
use crate::xml::{Attributes, Node};
use crate::{Result, Text};

/// What is not shown: a second form of a drawing, text that was deleted or moved away, former
/// formats, ruby readings, and tab stops.
const UNSEEN: [&str; 8] = [
    "Fallback",
    "del",
    "moveFrom",
    "pPrChange",
    "rPrChange",
    "rt",
    "tabs",
    "tabLst",
];

/// A longer paragraph is no heading, whatever its style.
const MAX_HEADING_BYTES: usize = 200;

/// What a part says of its headings.
#[derive(Default)]
pub(crate) struct Outline {
    /// It is left out of the text, since it may stand anywhere.
    pub slide_title: String,
    /// Word's short paragraphs that may be headings, and where they are in the text.
    pub styled: Vec<(Rank, Range<usize>)>,
}

pub(crate) enum Rank {
    Level(u8),
    /// That of the style with this id, if it has one.
    Style(String),
}

#[derive(Default)]
struct Paragraph {
    text: String,
    rank: Option<Rank>,
}

#[derive(Default)]
struct Run {
    is_hidden: bool,
    is_raised: bool,
}

/// What a slide's shape is for.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Body,
    Title,
    /// The slide's number, or the date.
    Furniture,
}

struct Flow<'a> {
    out: &'a mut Text,
    /// A text box's paragraphs stand inside another, and are written before it.
    open: Vec<Paragraph>,
    run: Run,
    is_in_text: bool,
    open_cells: usize,
    separator: &'static str,
    shape: Shape,
    outline: Outline,
}

/// Adds a part's text to `out`.
pub(crate) fn read(
    package: &Package,
    part: &str,
    budget: &Budget,
    out: &mut Text,
) -> Result<Outline> {
    let mut flow = Flow {
        out,
        open: Vec::new(),
        run: Run::default(),
        is_in_text: false,
        open_cells: 0,
        separator: "\n\n",
        shape: Shape::Body,
        outline: Outline::default(),
    };
    package.walk(part, budget, &UNSEEN, |node| {
        match node {
            Node::Start(name, attributes) => flow.start(name, attributes),
            Node::End(name) => flow.end(name)?,
            Node::Text(text) if flow.is_in_text => flow.write(text),
            Node::Text(_) => {}
        }
        Ok(())
    })?;
    Ok(flow.outline)
}

/// The text of a part, if it is there, with no regard to headings.
pub(crate) fn plain(package: &Package, part: &str, budget: &Budget) -> Result<String> {
    let mut out = Text::default();
    if package.has(part) {
        read(package, part, budget, &mut out)?;
    }
    Ok(out.text)
}

/// Word counts from 0, and has 9 for the body.
pub(crate) fn outline_level(attributes: Attributes<'_>) -> Option<u8> {
    let level = attributes.number::<u8>("val").filter(|&level| level < 9);
    level.map(|level| level + 1)
}

impl Flow<'_> {
    fn start(&mut self, name: &str, attributes: Attributes<'_>) {
        let value = || attributes.get("val").unwrap_or_default();
        match (name, self.open.last_mut()) {
            // PowerPoint's older comments have a `text`, and no paragraphs.
            ("p" | "text", _) => {
                self.open.push(Paragraph::default());
                (self.run, self.is_in_text) = (Run::default(), name == "text");
            }
            ("r", _) => self.run = Run::default(),
            ("t", _) => self.is_in_text = true,
            ("tab" | "ptab", _) => self.write("\t"),
            ("br" | "cr", _) => self.write("\n"),
            ("noBreakHyphen", _) => self.write("-"),
            ("vanish", _) => self.run.is_hidden = !["0", "false", "off"].contains(&&*value()),
            ("vertAlign", _) => self.run.is_raised = value() == "superscript",
            ("rPr", _) => self.run.is_raised = attributes.number("baseline") > Some(0_i32),
            ("pStyle", Some(paragraph)) => paragraph.rank = Some(Rank::Style(value().into())),
            ("outlineLvl", Some(paragraph)) => {
                paragraph.rank = outline_level(attributes).map(Rank::Level)
            }
            ("tc", _) => self.open_cells += 1,
            ("ph", _) => {
                self.shape = match attributes.get("type").as_deref() {
                    Some("title" | "ctrTitle") => Shape::Title,
                    Some("sldNum" | "dt") => Shape::Furniture,
                    _ => Shape::Body,
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) -> Result<()> {
        match name {
            "t" => self.is_in_text = false,
            "p" | "text" => self.end_paragraph()?,
            "tc" => {
                self.open_cells -= 1;
                if self.separator == "\n" {
                    self.separator = "\t";
                }
            }
            "tr" => self.separator = "\n\n",
            "sp" => self.shape = Shape::Body,
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str) {
        let Some(paragraph) = self.open.last_mut().filter(|_| !self.run.is_hidden) else {
            return;
        };
        // Ten cubed is not 103.
        let is_digit = |c: char| c.is_ascii_digit();
        if self.run.is_raised && text.starts_with(is_digit) && paragraph.text.ends_with(is_digit) {
            paragraph.text.push('^');
        }
        paragraph.text += text;
    }

    fn end_paragraph(&mut self) -> Result<()> {
        let Paragraph { text, rank } = self.open.pop().unwrap_or_default();
        let is_in_cell = self.open_cells > 0;
        self.is_in_text = false;
        match self.shape {
            Shape::Furniture => {}
            Shape::Title => self.outline.slide_title.extend([&*text, " "]),
            Shape::Body if self.out.push(self.separator, &text)? => {
                let (len, end) = (text.trim().len(), self.out.text.len());
                let is_line =
                    !is_in_cell && len <= MAX_HEADING_BYTES && !text.trim().contains('\n');
                let rank = rank.filter(|_| is_line);
                (self.outline.styled).extend(rank.map(|rank| (rank, end - len..end)));
                self.separator = if is_in_cell { "\n" } else { "\n\n" };
            }
            Shape::Body => {}
        }
        Ok(())
    }
}
