//! The page's title, without the names of the site and its sections.

use std::ops::Range;

use super::head::Head;
use super::outline::Outline;

/// Longer than any real title; it bounds the search for parts.
const MAX_TITLE_BYTES: usize = 1000;

pub(super) fn choose(head: &Head, outline: &Outline<'_>) -> String {
    let lines = || (0..outline.lines.len()).map(|line| (line, outline.line_text(line)));
    let full = if head.title.is_empty() {
        &head.shared_title
    } else {
        &head.title
    };
    if full.is_empty() {
        let heading = lines().find(|&(line, _)| {
            is_tag!(outline.line_tag(line), "h1") && outline.lines[line].link_bytes == 0
        });
        return heading.map_or("", |(_, text)| text).to_owned();
    }
    let parts = parts(full);
    if parts.len() < 2 || full.len() > MAX_TITLE_BYTES {
        return full.clone();
    }
    let is_heading = |line| is_tag!(outline.line_tag(line), "h1" "h2");
    let said: Vec<_> = lines()
        .filter(|&(line, _)| is_heading(line) || outline.lines[line].link_bytes == 0)
        .map(|(line, text)| (text, is_heading(line)))
        .chain([(head.shared_title.as_str(), false)])
        .filter_map(|(text, is_heading)| Some((span_of(text, full, &parts)?, is_heading)))
        .collect();
    // The first part, unless it is as short as a site's name and another is much longer.
    let first = parts[0].clone();
    let longest = parts
        .iter()
        .max_by_key(|part| part.len())
        .unwrap_or(&first)
        .clone();
    let is_name = full[first.clone()].chars().count() <= 8
        && longest.len() > 2 * first.len() + 6
        && (!said.contains(&(first.clone(), true)) || said.contains(&(longest.clone(), true)));
    let main = if is_name { longest } else { first };
    // A line that repeats several parts shows that their separator is within the title.
    let around_main = said.into_iter().filter(|(span, is_heading)| {
        span.contains(&main.start) && (*is_heading || span.len() < full.len())
    });
    let repeated = around_main.max_by_key(|(span, is_heading)| (*is_heading, span.len()));
    full[repeated.map_or(main.clone(), |(span, _)| span)].to_owned()
}

/// Where `text` stands in the title, if it is one or more whole parts.
fn span_of(text: &str, title: &str, parts: &[Range<usize>]) -> Option<Range<usize>> {
    let start = title.find(text)?;
    let span = start..start + text.len();
    (parts.iter().any(|part| part.start == span.start)
        && parts.iter().any(|part| part.end == span.end))
    .then_some(span)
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
