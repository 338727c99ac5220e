//! Cuts a text into passages: at every heading, and then at the largest boundary that fits.

use std::ops::Range;

use crate::html::Heading;

const SENTENCE_ENDS: [char; 6] = ['。', '！', '？', '!', '?', '…'];
const CLAUSE_ENDS: [char; 7] = ['；', ';', '，', '、', '：', ',', ' '];
const CLOSERS: [char; 8] = ['”', '’', '」', '』', '）', '》', ')', '"'];
/// A longer line is a sentence that only opens like a heading.
const MAX_HEADING_BYTES: usize = 200;

/// In characters.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub most: usize,
    /// How much of a passage's end the next may repeat.
    pub overlap: usize,
}

/// Visits each passage with the headings above it. A blank text has one passage, which is empty.
///
/// `marked` are the lines that markup made headings, in order. Without any, Markdown's `#` and the
/// 第一章 of books and statutes show them.
pub(super) fn cut(text: &str, marked: &[Heading], size: Size, mut visit: impl FnMut(&str, &str)) {
    let (mut path, mut start, mut has_body) = (Vec::<(u8, &str)>::new(), 0, false);
    let mut section = |bytes: Range<usize>, path: &[(u8, &str)]| {
        let path = path
            .iter()
            .map(|(_, name)| *name)
            .collect::<Vec<_>>()
            .join(" > ");
        cut_section(&text[bytes], size, |passage| visit(passage, &path));
    };
    for (at, line, heading) in lines(text, marked) {
        let Some((level, name)) = heading else {
            has_body |= !line.trim().is_empty();
            continue;
        };
        // A chapter's heading stays with that of its first section.
        if has_body || path.last().is_some_and(|(above, _)| *above >= level) {
            section(start..at, &path);
            (start, has_body) = (at, false);
        }
        path.retain(|(above, _)| *above < level);
        path.push((level, name));
    }
    section(start..text.len(), &path);
}

/// Each line with its offset, and its level and name if it is a heading.
fn lines<'a>(
    text: &'a str,
    marked: &[Heading],
) -> impl Iterator<Item = (usize, &'a str, Option<(u8, &'a str)>)> {
    let (mut end, mut in_code, mut ahead) = (0, false, marked);
    text.split_inclusive('\n').map(move |line| {
        let name = line.trim();
        in_code ^= name.starts_with("```") || name.starts_with("~~~");
        let heading = match ahead {
            _ if name.len() > MAX_HEADING_BYTES => None,
            _ if marked.is_empty() => typed_heading(name).filter(|_| !in_code),
            [next, later @ ..] if next.text == name => {
                ahead = later;
                Some((next.level, name))
            }
            _ => None,
        };
        end += line.len();
        (end - line.len(), line, heading)
    })
}

fn typed_heading(line: &str) -> Option<(u8, &str)> {
    let name = line.trim_start_matches('#');
    if let level @ 1..=6 = line.len() - name.len() {
        return name.starts_with(' ').then(|| (level as u8, name.trim()));
    }
    let numbered = line
        .strip_prefix('第')
        .filter(|_| !line.contains(['。', '，']))?;
    let is_numeral = |c: char| c.is_numeric() || "一二三四五六七八九十百千零〇两".contains(c);
    let unit = numbered
        .strip_prefix(is_numeral)?
        .trim_start_matches(is_numeral);
    // Below any that Markdown can mark.
    let level = match unit.chars().next()? {
        '编' | '編' | '卷' | '篇' => 7,
        '章' | '回' => 8,
        '节' | '節' => 9,
        _ => return None,
    };
    Some((level, line))
}

fn cut_section(section: &str, size: Size, mut visit: impl FnMut(&str)) {
    let section = section.trim();
    // Where the passage starts, and where its new text does.
    let (mut start, mut fresh) = (0, 0);
    while let Some((len, _)) = section[start..].char_indices().nth(size.most) {
        let end = boundary(section, fresh..start + len, size.most);
        let passage = section[start..end].trim_end();
        visit(passage);
        fresh = section.len() - section[end..].trim_start().len();
        start = overlap_start(section, start..fresh, size.overlap);
    }
    visit(&section[start..]);
}

/// The best place to cut after the start of `window`, and no later than its end.
fn boundary(section: &str, window: Range<usize>, most: usize) -> usize {
    let text = &section[window.clone()];
    let follows = &section[window.end..];
    if follows.starts_with("\n\n") {
        return window.end;
    }
    // A short piece is worth cutting off only if that keeps the next paragraph whole.
    let is_worth = |&at: &usize| {
        let mut next = section[window.start + at..]
            .trim_start()
            .chars()
            .take(most + 1);
        4 * at >= text.len() || next.clone().count() <= most || next.any(|c| c == '\n')
    };
    let after = |ends: &[char]| {
        let (at, mark) = text.rmatch_indices(ends).next()?;
        Some(text.len() - text[at + mark.len()..].trim_start_matches(CLOSERS).len())
    };
    let sentence = after(&SENTENCE_ENDS).max(text.rfind(". ").map(|at| at + 1));
    // A lone line break after no full stop may only wrap a sentence.
    let paragraph = text.rfind("\n\n").or_else(|| {
        let mut breaks = text.rmatch_indices('\n').map(|(at, _)| at);
        breaks.find(|&at| {
            text[..at]
                .trim_end_matches(CLOSERS)
                .ends_with(SENTENCE_ENDS)
        })
    });
    let found = (paragraph.filter(is_worth).or(sentence))
        .or_else(|| text.rfind('\n').filter(is_worth))
        .or_else(|| after(&CLAUSE_ENDS));
    found.map_or(window.end, |at| window.start + at)
}

/// Where the next passage starts: at a sentence among the last `overlap` characters, if one does.
fn overlap_start(section: &str, passage: Range<usize>, overlap: usize) -> usize {
    let text = &section[passage.clone()];
    let mut later = text.char_indices().skip(1).map(|(at, _)| at);
    let from = later.nth(text.chars().count().saturating_sub(overlap + 1));
    let Some(from) = from else {
        return passage.end;
    };
    let is_end = |c: char| c == '\n' || SENTENCE_ENDS.contains(&c);
    let tail = &text[from..];
    let sentences = match text[..from].ends_with(is_end) {
        true => tail,
        false => tail.split_once(is_end).map_or(tail, |(_, after)| after),
    };
    let sentences = sentences
        .trim_start_matches(|c: char| is_end(c) || c.is_whitespace() || CLOSERS.contains(&c));
    passage.end
        - if sentences.is_empty() {
            tail.trim_start().len()
        } else {
            sentences.len()
        }
}
