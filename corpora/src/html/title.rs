//! The page's title, without the names of the site and its sections.

use std::ops::Range;

use super::head::Head;
use super::outline::Outline;

/// Longer than any real title; it bounds the search for parts.
const MAX_TITLE_BYTES: usize = 1000;

pub(super) fn choose(head: &Head, outline: &Outline<'_>) -> String {
    let lines = || (0..outline.lines.len()).map(|line| (line, outline.line_text(line)));
    let tag = |line: usize| outline.blocks[outline.lines[line].block].tag();
    let full = if head.title.is_empty() {
        &head.shared_title
    } else {
        &head.title
    };
    if full.is_empty() {
        let heading = lines().find(|&(line, _)| is_tag!(tag(line), "h1"));
        return heading.map_or("", |(_, text)| text).to_owned();
    }
    let parts = parts(full);
    if parts.len() < 2 || full.len() > MAX_TITLE_BYTES {
        return full.clone();
    }
    // The first part, unless it is as short as a site's name and another is much longer.
    let first = parts[0].clone();
    let longest = parts
        .iter()
        .max_by_key(|part| part.len())
        .unwrap_or(&first)
        .clone();
    let is_short = full[first.clone()].chars().count() <= 8;
    let main = if is_short && longest.len() > 2 * first.len() + 6 {
        longest
    } else {
        first
    };
    // A heading that repeats several parts shows that their separator is within the title.
    let headings = lines()
        .filter(|&(line, _)| outline.lines[line].link_bytes == 0 || is_tag!(tag(line), "h1" "h2"));
    let repeated = headings
        .map(|(line, text)| (text, is_tag!(tag(line), "h1" "h2")))
        .chain([(head.shared_title.as_str(), false)])
        .filter(|&(text, is_heading)| {
            let end = main.start + text.len();
            full[main.start..].starts_with(text)
                && parts.iter().any(|part| part.end == end)
                && (is_heading || end < full.len())
        })
        .map(|(text, is_heading)| (is_heading, text.len()))
        .max();
    full[main.start..main.start + repeated.map_or(main.len(), |(_, len)| len)].to_owned()
}

/// The trimmed stretches between separators.
fn parts(title: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut brackets) = (Vec::new(), 0, 0_usize);
    let mut push = |range: Range<usize>| {
        let text = &title[range.clone()];
        let start = range.end - text.trim_start().len();
        if !text.trim().is_empty() {
            parts.push(start..start + text.trim().len());
        }
    };
    for (at, c) in title.char_indices() {
        let end = at + c.len_utf8();
        let (before, after) = (title[..at].chars().next_back(), title[end..].chars().next());
        let both = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
        brackets += usize::from("《「“（【(".contains(c));
        brackets = brackets.saturating_sub(usize::from("》」”）】)".contains(c)));
        let separates = match c {
            '|' | '｜' | '»' => true,
            '_' => !both(|c| c.is_ascii_alphanumeric()),
            // Not in `COVID-19`, `歼-20` or `3-5岁`.
            '-' | '–' | '－' => {
                !both(|c| c.is_ascii_alphanumeric())
                    && (before == Some(' ') || !after.is_some_and(|c| c.is_ascii_digit()))
            }
            // Two of them are the Chinese dash, which brings in a subtitle.
            '—' => before != Some(c) && after != Some(c) && !both(|c| c.is_ascii_digit()),
            '·' | '•' | '/' => both(|c| c == ' '),
            _ => false,
        };
        if separates && brackets == 0 {
            push(start..at);
            start = end;
        }
    }
    push(start..title.len());
    parts
}
