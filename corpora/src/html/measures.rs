//! The measurements of a page's lines and blocks that choosing its main text rests on.

use std::ops::Range;

use super::hints::{Hint, hint};
use super::line_kind::{Kind, classify};
use super::outline::{Block, Outline};

/// Text without punctuation is as likely a label as content.
const FRAGMENT_WEIGHT: f32 = 0.25;

/// Some sites put the whole page in a form.
const MAX_POLL_LINES: usize = 30;

/// Sizes are in bytes of UTF-8, in which a Han character counts as three Latin letters.
pub(super) struct Measures<'a> {
    pub outline: &'a Outline<'a>,
    /// For each line.
    pub kinds: Vec<Kind>,
    /// For each block.
    pub hints: Vec<Hint>,
    /// For each block, the innermost aside that it is, or is in.
    pub asides: Vec<Option<usize>>,
    /// The line that repeats the page's title.
    pub headline: Option<usize>,
    /// For each line, the prose before it; and at the end, the page's.
    prose_before: Vec<f64>,
}

impl<'a> Measures<'a> {
    pub fn new(outline: &'a Outline<'a>, title: &str) -> Self {
        let lines = 0..outline.lines.len();
        let kind = |line| match outline.line_text(line) {
            // Scripts keep templates of markup in these.
            text if is_tag!(outline.line_tag(line), "textarea") && text.contains("</") => {
                Kind::Furniture
            }
            text => classify(text, outline.lines[line].link_bytes),
        };
        let mut kinds: Vec<_> = lines.clone().map(kind).collect();
        let headline = find_headline(outline, &kinds, title);
        let linked = headline.map_or(0..0, |headline| linked_article(outline, &kinds, headline));
        kinds[linked.clone()].fill(Kind::Prose);
        let mut prose_before = vec![0.0];
        for (line, kind) in kinds.iter().enumerate() {
            let link_bytes = if linked.contains(&line) {
                0
            } else {
                outline.lines[line].link_bytes
            };
            let plain = (outline.line_text(line).len() - link_bytes) as f32;
            let prose = match kind {
                Kind::Prose => plain,
                Kind::Fragment => plain * FRAGMENT_WEIGHT,
                Kind::Links | Kind::Furniture | Kind::Sequel => 0.0,
            };
            prose_before.push(prose_before[line] + f64::from(prose));
        }
        let hint = |block: &Block<'_>| match block.element {
            // A poll, or a form to log in with.
            Some(_)
                if is_tag!(block.tag(), "form")
                    && block.has_choice
                    && block.lines.len() <= MAX_POLL_LINES =>
            {
                Hint::Noise
            }
            element => element.map_or(Hint::None, hint),
        };
        let hints = outline.blocks.iter().map(hint).collect();
        let mut measures = Self {
            outline,
            kinds,
            hints,
            asides: vec![None],
            headline,
            prose_before,
        };
        for (index, block) in outline.blocks.iter().enumerate().skip(1) {
            let is_aside = matches!(measures.hints[index], Hint::Noise | Hint::Comments)
                && !measures.wraps_article(index);
            measures.asides.push(if is_aside {
                Some(index)
            } else {
                measures.asides[block.parent]
            });
        }
        measures
    }

    /// A wrapper with a name like `has-sidebar` is no sidebar: it holds the headline and prose
    /// under it, or nearly all the prose there is.
    fn wraps_article(&self, block: usize) -> bool {
        const SENTENCE_BYTES: f32 = 90.0;
        let (lines, page) = (self.lines_of(block), self.prose(0..self.kinds.len()));
        match self.headline.filter(|line| lines.contains(line)) {
            Some(headline) => {
                self.prose(headline + 1..lines.end) > (0.3 * page).min(2.0 * SENTENCE_BYTES)
            }
            None if lines.len() == self.kinds.len() => true,
            None => {
                self.hints[block] == Hint::Noise
                    && self.prose(lines) > (0.8 * page).max(10.0 * SENTENCE_BYTES)
            }
        }
    }

    pub fn bytes(&self, line: usize) -> f32 {
        self.outline.line_text(line).len() as f32
    }

    /// Whether the block's name sets it apart from the article.
    pub fn is_aside(&self, block: usize) -> bool {
        self.asides[block] == Some(block)
    }

    pub fn lines_of(&self, block: usize) -> Range<usize> {
        self.outline.blocks[block].lines.clone()
    }

    /// How much of these lines reads as content.
    pub fn prose(&self, lines: Range<usize>) -> f32 {
        (self.prose_before[lines.end] - self.prose_before[lines.start]) as f32
    }
}

/// The sentences right below the headline, if a link has been put around them.
fn linked_article(outline: &Outline<'_>, kinds: &[Kind], headline: usize) -> Range<usize> {
    let is_linked_sentence = |&line: &usize| {
        let text = outline.line_text(line);
        kinds[line] == Kind::Links && text.contains('，') && text.ends_with(['。', '！', '”'])
    };
    let below = (headline + 1..kinds.len())
        .take(4)
        .take_while(|&line| kinds[line] != Kind::Prose);
    let Some(start) = below.into_iter().find(is_linked_sentence) else {
        return 0..0;
    };
    start..start + (start..kinds.len()).take_while(is_linked_sentence).count()
}

/// The line that says the title, or most of it; failing that, the only top heading.
fn find_headline(outline: &Outline<'_>, kinds: &[Kind], title: &str) -> Option<usize> {
    let is_top = |line: usize| is_tag!(outline.line_tag(line), "h1");
    let is_heading = |line: usize| is_tag!(outline.line_tag(line), "h1" "h2" "h3");
    let repeats = (0..kinds.len()).filter(|&line| {
        let text = outline.line_text(line);
        let (short, long) = if text.len() < title.len() {
            (text, title)
        } else {
            (title, text)
        };
        text == title || (is_heading(line) && 2 * short.len() > long.len() && long.contains(short))
    });
    let is_link = |line: usize| kinds[line] == Kind::Links;
    repeats
        .filter(|&line| is_heading(line) || !is_link(line))
        .min_by_key(|&line| (!is_top(line), !is_heading(line)))
        .or_else(|| {
            let mut tops = (0..kinds.len()).filter(|&line| is_top(line) && !is_link(line));
            tops.next().filter(|_| tops.next().is_none())
        })
}
