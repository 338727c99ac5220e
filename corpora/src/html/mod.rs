//! A web page to its title, text and links.
//!
//! html5ever builds a [`tree`], which is flattened to an [`outline`] of blocks and lines.
//! [`main_text`] chooses among those lines.

/// Whether a tag's name is one of those listed.
macro_rules! is_tag {
    ($name:expr, $($tag:tt)+) => {
        matches!(*$name, $(html5ever::local_name!($tag))|+)
    };
}

mod attribute_limit;
mod flatten;
mod head;
mod hints;
mod line_kind;
mod links;
mod main_text;
mod measures;
mod outline;
mod parse;
mod thread;
mod title;
mod tree;

use crate::MAX_DOCUMENT_BYTES;
use crate::decode::{self, Text};
use head::Head;
pub use links::Link;
use outline::{Outline, Visibility};

/// Main text of under forty characters may be only what shows while the real one loads.
const SLIGHT_BYTES: usize = 120;

/// Which of a page's text is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HtmlMode {
    /// The article or the forum's posts; all the text if the page has neither.
    #[default]
    MainText,
    /// All that a reader would see.
    AllText,
}

/// A parsed web page.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// The title; in [`HtmlMode::MainText`], without the site's name.
    pub title: String,
    /// Blocks are separated by a blank line, and table cells by a tab.
    pub text: String,
    /// The encoding that the page was read in.
    pub encoding: &'static str,
    /// The `href` of its `<base>`, as written.
    pub base: Option<String>,
    /// Every link and frame, in the page's order, whether or not it is in the main text.
    pub links: Vec<Link>,
    /// Whether a robots `<meta>` asks that the page not be indexed.
    pub noindex: bool,
    /// Whether a robots `<meta>` asks that its links not be followed.
    pub nofollow: bool,
}

/// Why a page was refused. Broken markup never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PageError {
    /// The bytes are not text.
    #[error("binary data, not a web page")]
    Binary,
    /// The page is past the limit on bytes or on nodes.
    #[error(
        "the page has more than {} MiB, or little else than tags; split it, or use --format text",
        MAX_DOCUMENT_BYTES >> 20
    )]
    TooLarge,
    /// One tag is past the limit on attributes.
    #[error(
        "a tag has more than {} attributes; use --format text",
        attribute_limit::MAX_ATTRIBUTES
    )]
    TooManyAttributes,
}

/// Decodes and parses a page. `http_charset` is the charset of its `Content-Type` header.
///
/// ```
/// use zici_corpora::{HtmlMode, parse_page};
///
/// let html = "<title>新桥通车_示例日报</title><nav><a href=/>首页</a></nav>\
///             <p>历时三年建设的青石<b>大桥</b>，今天上午正式通车。</p>";
/// let page = parse_page(html.as_bytes(), None, HtmlMode::MainText)?;
/// assert_eq!(page.title, "新桥通车");
/// assert_eq!(page.text, "历时三年建设的青石大桥，今天上午正式通车。");
/// assert_eq!(page.links[0].href, "/");
/// # Ok::<(), zici_corpora::PageError>(())
/// ```
pub fn parse_page(
    bytes: &[u8],
    http_charset: Option<&str>,
    mode: HtmlMode,
) -> Result<Page, PageError> {
    if bytes.len() > MAX_DOCUMENT_BYTES {
        return Err(PageError::TooLarge);
    }
    if decode::is_binary(bytes) {
        return Err(PageError::Binary);
    }
    let decoded = Text::detected(bytes, &decode::labels(http_charset, bytes));
    let tree = parse::parse(&decoded.text)?;
    let head = Head::read(&tree);
    let Content { title, text, .. } = content(&tree, &head, mode);
    let Head {
        base,
        noindex,
        nofollow,
        ..
    } = head;
    let (encoding, links) = (decoded.encoding.name(), links::collect(&tree));
    Ok(Page {
        title,
        text,
        encoding,
        base,
        links,
        noindex,
        nofollow,
    })
}

/// What a page says.
pub(crate) struct Content {
    pub title: String,
    pub text: String,
    /// What is visible beside the title and the text: menus, bylines, comments.
    pub rest: String,
    /// Those of the text, in its order.
    pub headings: Vec<Heading>,
}

/// A line of a text that opens a section.
pub(crate) struct Heading {
    /// From 1 for the outermost.
    pub level: u8,
    pub text: String,
}

/// Reads a page that is decoded already.
pub(crate) fn extract(html: &str, mode: HtmlMode) -> Result<Content, PageError> {
    let tree = parse::parse(html)?;
    Ok(content(&tree, &Head::read(&tree), mode))
}

fn content(tree: &tree::Tree, head: &Head, mode: HtmlMode) -> Content {
    let visible = Outline::new(tree, Visibility::Shown);
    if mode == HtmlMode::AllText {
        return Content {
            title: head.title.clone(),
            text: visible.text_of(|_| true),
            rest: String::new(),
            headings: visible.headings(|_| true),
        };
    }
    let title = title::choose(head, &visible);
    let site = head.title.replacen(&title, "", 1);
    let is_forum = line_kind::names_forum(if site.is_empty() { &title } else { &site })
        || (0..visible.lines.len()).any(|line| line_kind::is_forum_label(visible.line_text(line)));
    let shown = main_text::choose(&visible, &title, is_forum);
    let shown_bytes = shown.as_ref().map_or(0, |chosen| visible.bytes_of(chosen));
    // Some pages hide their article until a script has run, or give it only to `<noscript>`.
    let hidden = (shown_bytes < SLIGHT_BYTES).then(|| {
        let everything = Outline::new(tree, Visibility::HiddenToo);
        let chosen = main_text::choose(&everything, &title, is_forum)
            .filter(|chosen| everything.bytes_of(chosen) > shown_bytes + 3 * SLIGHT_BYTES);
        (chosen.is_some() || visible.lines.is_empty())
            .then(|| everything.text_of(|line| chosen.as_ref().is_none_or(|chosen| chosen[line])))
    });
    let (text, in_text) = match (hidden.flatten(), shown) {
        (Some(text), _) => (text, vec![false; visible.lines.len()]),
        (None, chosen) => {
            let chosen = chosen.unwrap_or_else(|| vec![true; visible.lines.len()]);
            (visible.text_of(|line| chosen[line]), chosen)
        }
    };
    let mut rest = visible.rows_without(&in_text, &title);
    let site = site.trim_matches(|c: char| c.is_whitespace() || "|｜»_-–－—·•/".contains(c));
    if !site.is_empty() {
        rest.extend([if rest.is_empty() { "" } else { "\n\n" }, site]);
    }
    let headings = visible.headings(|line| in_text[line]);
    Content {
        title,
        text,
        rest,
        headings,
    }
}
