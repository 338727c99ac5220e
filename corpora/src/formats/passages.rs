//! Cuts a text into passages: at every heading and page, and then at the largest boundary that fits.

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

/// What a document's format says of its text.
#[derive(Clone, Copy)]
pub(super) struct Marks<'a> {
    /// The lines that are headings, in order. Without any, Markdown's `#` and the 第一章 of books
    /// and statutes show them.
    pub headings: &'a [Heading],
    /// Where each page starts.
    pub pages: &'a [usize],
}

impl<'a> Marks<'a> {
    pub fn of(headings: &'a [Heading]) -> Self {
        let pages = &[];
        Self { headings, pages }
    }
}

/// Visits each passage with the headings above it and the page that it starts on. A blank text has
/// one passage, which is empty.
pub(super) fn cut(
    text: &str,
    marks: Marks<'_>,
    size: Size,
    mut visit: impl FnMut(&str, &str, Option<usize>),
) {
    let page_of = |passage: &str| {
        let at = passage.as_ptr().addr() - text.as_ptr().addr();
        Some(marks.pages.partition_point(|&start| start <= at)).filter(|&page| page > 0)
    };
    let (mut path, mut start, mut has_body) = (Vec::<(u8, &str)>::new(), 0, false);
    let mut section = |bytes: Range<usize>, path: &[(u8, &str)]| {
        let path = path
            .iter()
            .map(|(_, name)| *name)
            .collect::<Vec<_>>()
            .join(" > ");
        for piece in by_page(text, bytes, marks.pages) {
            cut_section(piece, size, |passage| {
                visit(passage, &path, page_of(passage))
            });
        }
    };
    for (at, line, heading) in lines(text, marks.headings) {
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

/// A section's part on each page. A sentence that runs on stays with the page that it began on.
fn by_page<'a>(text: &'a str, section: Range<usize>, pages: &[usize]) -> Vec<&'a str> {
    let later = &pages[pages.partition_point(|&page| page <= section.start)..];
    let inside = &later[..later.partition_point(|&page| page < section.end)];
    let (mut pieces, mut start) = (Vec::new(), section.start);
    for (&page, &end) in inside
        .iter()
        .zip(inside.iter().skip(1).chain([&section.end]))
    {
        let (before, own) = (text[..page].trim_end_matches(CLOSERS), &text[page..end]);
        let is_end = |c: char| c == '\n' || SENTENCE_ENDS.contains(&c);
        let stop = [own.find(is_end), own.find(". ")]
            .into_iter()
            .flatten()
            .min();
        let cut = match stop {
            _ if before.ends_with(is_end) || before.ends_with(". ") => page,
            Some(at) => {
                let is_closing = |c| c == '.' || is_end(c) || CLOSERS.contains(&c);
                end - own[at..].trim_start_matches(is_closing).len()
            }
            None => continue,
        };
        pieces.push(&text[std::mem::replace(&mut start, cut)..cut]);
    }
    pieces.push(&text[start..section.end]);
    pieces.retain(|piece| !piece.trim_start().is_empty());
    if pieces.is_empty() {
        pieces.push(&text[section]);
    }
    pieces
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
            _ if marked.is_empty() => typed_heading(name).filter(|_| !in_code),
            [next, later @ ..] if next.text == name => {
                ahead = later;
                Some((next.level, name))
            }
            _ => None,
        };
        let heading = heading.filter(|_| name.len() <= MAX_HEADING_BYTES);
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
