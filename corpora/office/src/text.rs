//! What a document says.

use crate::{Result, limits};

/// Titles that programs give a file when its author has not.
const STOCK_TITLES: [&str; 14] = [
    "untitled",
    "(anonymous)",
    "unknown",
    "document",
    "word document",
    "powerpoint presentation",
    "powerpoint 演示文稿",
    "powerpoint 簡報",
    "演示文稿",
    "slide",
    "幻灯片",
    "投影片",
    "无标题",
    "未命名",
];
const FILE_ENDINGS: [&str; 10] = [
    ".doc", ".docx", ".wps", ".ppt", ".pptx", ".xls", ".xlsx", ".pdf", ".dvi", ".indd",
];

/// A document's text, and what stands around it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Text {
    /// That of its properties, or else the heading that it opens with.
    pub title: String,
    /// Paragraphs are separated by a blank line, and table cells by a tab.
    pub text: String,
    /// Running heads and comments.
    pub rest: String,
    /// The lines of the text that open sections, in order.
    pub headings: Vec<Heading>,
    /// Where each page or slide starts in the text, in bytes. Empty if it has none.
    pub pages: Vec<usize>,
    /// More of the text, which follows it, as web pages.
    pub html: Vec<Html>,
    /// Whether it is a page saved from the web, with a site's menus around its text.
    pub is_from_web: bool,
    /// What could not be read of it, each as `loss; remedy`.
    pub losses: Vec<String>,
}

/// A line that opens a section.
#[derive(Debug)]
pub struct Heading {
    /// From 1 for the outermost.
    pub level: u8,
    /// The whole line.
    pub text: String,
}

/// A web page that is not yet decoded.
#[derive(Debug)]
pub struct Html {
    /// The page.
    pub bytes: Vec<u8>,
    /// What its container says that it is in.
    pub charset: Option<String>,
}

impl Text {
    /// Adds a paragraph or a cell unless it is blank, and says whether it did.
    pub(crate) fn push(&mut self, separator: &str, piece: &str) -> Result<bool> {
        limits::check_text(self.text.len() + piece.len())?;
        Ok(append(&mut self.text, separator, piece))
    }

    pub(crate) fn push_heading(&mut self, level: u8, line: &str) -> Result<()> {
        let text = line.trim().replace('\n', " ");
        if self.push("\n\n", &text)? {
            self.headings.push(Heading { level, text });
        }
        Ok(())
    }

    pub(crate) fn push_rest(&mut self, piece: &str) -> Result<()> {
        append(&mut self.rest, "\n\n", piece);
        limits::check_text(self.rest.len())
    }

    /// Once the text is whole. `stated` is the title among the file's properties.
    pub(crate) fn choose_title(&mut self, stated: &str) {
        let stated = stated.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        let lower = stated.to_lowercase();
        let unnumbered = lower.trim_end_matches(|c: char| c.is_ascii_digit() || " -".contains(c));
        let is_stock = unnumbered.is_empty()
            || STOCK_TITLES.contains(&unnumbered)
            || lower.starts_with("microsoft word - ")
            || FILE_ENDINGS.iter().any(|ending| lower.ends_with(ending));
        let opening = (self.headings.first()).filter(|first| self.text.starts_with(&first.text));
        self.title = match opening {
            _ if !is_stock => stated.to_owned(),
            Some(heading) => heading.text.clone(),
            None => String::new(),
        };
    }
}

fn append(whole: &mut String, separator: &str, piece: &str) -> bool {
    let piece = piece.trim();
    if !piece.is_empty() {
        whole.extend([if whole.is_empty() { "" } else { separator }, piece]);
    }
    !piece.is_empty()
}
