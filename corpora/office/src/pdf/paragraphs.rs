//! Which lines only wrap a paragraph? Chinese wraps inside words, so those must be joined with
//! nothing between them. To join too much costs a search less than to join too little.

use std::collections::BTreeSet;

use super::lines::{Line, is_wide, rounded_size};
use crate::{Heading, Result, Text, limits};

const SENTENCE_ENDS: [char; 9] = ['。', '！', '？', '；', '：', '.', '!', '?', ':'];
const CLOSERS: [char; 5] = ['”', '」', '』', '）', ')'];
const BULLETS: &str = "•●○■□◆◇▪·※★–*\u{F06C}\u{F06E}\u{F0A7}\u{F0B7}";
const NUMERALS: &str = "一二三四五六七八九十百零〇";

/// How many lines on either side show where the margin is.
const NEIGHBOURS: usize = 4;
const MAX_HEADING_BYTES: usize = 200;
const MAX_HEADING_LEVEL: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Wrap,
    Cell,
    Paragraph,
}

/// Writes the pages, whose lines are in the order of reading.
pub(super) fn write(
    pages: impl Iterator<Item = Vec<Line>>,
    body_size: f32,
    out: &mut Text,
) -> Result<()> {
    let (mut lines, mut page_starts) = (Vec::new(), Vec::new());
    for page in pages {
        page_starts.push(lines.len());
        lines.extend(page);
    }
    let mut page_starts = page_starts.into_iter().peekable();
    // Where the paragraph starts, and the headings with their sizes.
    let (mut start, mut headings) = (0, Vec::new());
    for (at, line) in lines.iter().enumerate() {
        while page_starts.next_if_eq(&at).is_some() {
            out.pages.push(out.text.len());
        }
        out.text += line.text.trim();
        limits::check_text(out.text.len())?;
        let next = lines.get(at + 1);
        match next.map(|next| (joint(&lines, at), next)) {
            Some((Joint::Wrap, next)) => wrap(&mut out.text, line, next),
            Some((Joint::Cell, _)) => out.text.push('\t'),
            Some((Joint::Paragraph, _)) | None => {
                let paragraph = &out.text[start..];
                if line.size > 1.12 * body_size && is_like_heading(paragraph) {
                    headings.push((rounded_size(line.size), paragraph.to_owned()));
                }
                out.text += next.map_or("", |_| "\n\n");
                start = out.text.len();
            }
        }
    }
    let sizes: BTreeSet<_> = headings.iter().map(|(size, _)| *size).collect();
    let heading = |(size, text)| {
        let level = sizes.range(size..).take(MAX_HEADING_LEVEL).count() as u8;
        Heading { level, text }
    };
    out.headings = headings.into_iter().map(heading).collect();
    Ok(())
}

fn is_like_heading(paragraph: &str) -> bool {
    paragraph.len() <= MAX_HEADING_BYTES
        && paragraph.contains(char::is_alphabetic)
        && !paragraph.ends_with(['。', '，', '；', '.', ','])
}

fn wrap(text: &mut String, line: &Line, next: &Line) {
    let (before, after) = (last_char(line), first_char(next));
    let is_letter = |c: char| c.is_alphabetic() && !is_wide(c);
    if let Some(word) = text
        .strip_suffix('-')
        .filter(|word| word.ends_with(is_letter))
    {
        // A name with other marks in it, such as a path, is likelier to own its hyphen.
        let mut word = word
            .chars()
            .rev()
            .take(64)
            .take_while(|&c| !c.is_whitespace() && !is_wide(c));
        if after.is_lowercase() && word.all(|c| is_letter(c) || "(\"“".contains(c)) {
            text.pop();
        }
    } else if !is_wide(before) || !is_wide(after) {
        // Between Chinese and Latin, only a space that was typed.
        let is_spaced = is_wide(before) == is_wide(after) || line.text.ends_with(' ');
        text.extend(is_spaced.then_some(' '));
    }
}

fn first_char(line: &Line) -> char {
    line.text.trim_start().chars().next().unwrap_or(' ')
}

fn last_char(line: &Line) -> char {
    line.text.trim_end().chars().next_back().unwrap_or(' ')
}

/// What stands between a line and the next.
fn joint(lines: &[Line], at: usize) -> Joint {
    let (line, next) = (&lines[at], &lines[at + 1]);
    let step = (next.baseline - line.baseline) / line.size;
    if line.turn != next.turn {
        return Joint::Paragraph;
    }
    if !next.opens_column {
        let is_to_the_right = next.left > line.right - line.size;
        if is_to_the_right && (step < 0.9 || next.is_beside && !line.overlaps(next)) {
            return Joint::Cell;
        }
        if !line.overlaps(next) || !(0.5..3.0).contains(&step) || is_set_apart(lines, at) {
            return Joint::Paragraph;
        }
    }
    match line.has_size_of(next) && wraps(lines, at, step) {
        true => Joint::Wrap,
        false => Joint::Paragraph,
    }
}

/// Whether more space follows the line than follows those around it.
fn is_set_apart(lines: &[Line], at: usize) -> bool {
    let step = |at: usize| {
        let (line, next) = (lines.get(at)?, lines.get(at + 1)?);
        let step = next.baseline - line.baseline;
        (line.overlaps(next) && line.has_size_of(next) && step > 0.5 * line.size).then_some(step)
    };
    let usual = [step(at.wrapping_sub(1)), step(at + 1)]
        .into_iter()
        .flatten()
        .reduce(f32::min);
    // A larger glyph or a formula pushes lines apart too, but seldom just where a sentence ends.
    let excess = if ends_sentence(&lines[at]) {
        1.15
    } else {
        1.45
    };
    usual
        .zip(step(at))
        .is_some_and(|(usual, own)| own > excess * usual)
}

fn ends_sentence(line: &Line) -> bool {
    (line.text.trim_end().trim_end_matches(CLOSERS)).ends_with(SENTENCE_ENDS)
}

fn wraps(lines: &[Line], at: usize, step: f32) -> bool {
    let (line, next) = (&lines[at], &lines[at + 1]);
    let near = (at.saturating_sub(NEIGHBOURS)..lines.len().min(at + NEIGHBOURS + 1))
        .filter(|&other| other != at)
        .map(|other| &lines[other])
        .filter(|other| other.overlaps(line) && other.has_size_of(line))
        .filter(|other| other.is_beside == line.is_beside);
    let margin = near
        .clone()
        .map(|other| other.right)
        .fold(line.right, f32::max);
    // The room that the next line's first word would have needed.
    let word = next
        .text
        .chars()
        .take_while(|&c| c != ' ' && !is_wide(c))
        .count();
    let is_full = margin - line.right < (2.2 + 0.5 * word as f32) * line.size;
    let is_long = line.width() > 5.5 * line.size;
    let is_aligned = near
        .clone()
        .any(|other| (other.right - line.right).abs() < 0.6 * line.size);
    let is_justified = is_full && line.width() > if is_aligned { 9.5 } else { 35.0 } * line.size;
    if opens_item(&next.text) && (ends_sentence(line) || !is_justified) {
        false
    } else if ends_sentence(line) {
        is_justified && (next.opens_column || next.left < line.left + 0.5 * line.size)
    } else if !is_long {
        line.is_beside
            && !next.opens_column
            && step < 1.7
            && next.width() < line.width() + line.size
    } else if is_wide(last_char(line)) || is_wide(first_char(next)) {
        // Lines that were broken by hand are ragged.
        is_full || line.width() > 0.6 * (margin - line.left)
    } else {
        is_full && !line.text.contains(". . .")
    }
}

/// Whether the line opens as `1. `, `（二）`, `三、`, `第四条`, `乙方：` or a bullet does.
fn opens_item(text: &str) -> bool {
    let text = text.trim_start();
    let is_numeral = |c: char| c.is_ascii_digit() || NUMERALS.contains(c);
    let number = text.trim_start_matches(['第', '（', '(']);
    let after = number.trim_start_matches(is_numeral);
    let marks = match text.starts_with('第') {
        true => "章节節条條",
        false => "、.．）)",
    };
    let mut rest = after.chars();
    let is_numbered = after.len() < number.len()
        && rest.next().is_some_and(|c| marks.contains(c))
        && rest.next().is_none_or(|c| !c.is_ascii_digit());
    let label = text.chars().take(6).find(|c| !c.is_alphabetic());
    is_numbered || label == Some('：') || text.starts_with(|c| BULLETS.contains(c))
}
