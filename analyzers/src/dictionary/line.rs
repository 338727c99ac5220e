//! What does one line say by itself? A word may hold spaces and commas, so they separate fields
//! only where a number or a tag follows.

use super::fields::{is_known_tag, is_number, is_tag_of, split, split_last, whole_number};
use crate::is_cjk;

#[derive(Clone, Copy, Default)]
pub(super) struct Row<'a> {
    pub word: &'a str,
    pub frequency: Option<u32>,
    pub tag: Option<&'a str>,
    /// What stands where a frequency belongs.
    pub not_a_frequency: Option<&'a str>,
}

pub(super) fn read(line: &str) -> Row<'_> {
    columns(line).map_or_else(|| spaced(line), |columns| from_columns(&columns))
}

/// The word and the fields after it, if tabs, commas or semicolons separate them.
fn columns(line: &str) -> Option<Vec<&str>> {
    let separator = line.contains('\t').then_some('\t');
    let after_quotes = line.strip_prefix('"').and_then(|line| line.split_once('"'));
    let unquoted = after_quotes.map_or(line, |(_, after)| after);
    let separator = separator.or_else(|| unquoted.chars().find(|c| matches!(c, ',' | ';' | '，')));
    let mut fields = split(line, separator.unwrap_or(','));
    // A row's number, or the empty cell that pandas puts over it.
    let is_index = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
    let is_word = |field: &str| field.contains(char::is_alphabetic) && !is_tag_of("", field);
    let is_numbered = fields.len() > 1 && is_index(fields[0]) && is_word(fields[1]);
    // 1,000元 is one word.
    let is_numbered = is_numbered && !fields[1].starts_with(|c: char| c.is_ascii_digit());
    if is_numbered {
        fields.remove(0);
    }
    let (word, rest) = (fields[0], &fields[1..]);
    if separator == Some('\t') {
        let rest = rest.iter().flat_map(|field| field.split_whitespace());
        return Some([word].into_iter().chain(rest).collect());
    }
    // Otherwise the comma is part of the word, as in 不鸣则已，一鸣惊人 or before a space in 云计算 1,000.
    let is_column = |field: &&str| is_number(field) || is_tag_of(word, field);
    let has_columns = rest.iter().any(is_column) || rest.iter().all(|field| field.is_empty());
    let has_thousands = line
        .split_whitespace()
        .any(|field| is_number(field) && field.contains(','));
    let is_delimited = is_numbered || word.len() < line.len() && has_columns && !has_thousands;
    is_delimited.then_some(fields)
}

/// Columns after the frequency and the tag are someone's notes.
fn from_columns<'a>(columns: &[&'a str]) -> Row<'a> {
    let (word, rest) = (columns[0], columns[1..].iter().copied());
    let is_tag = |field: &str| {
        field.chars().all(|c| c.is_ascii_alphabetic() || c == '_') || is_tag_of(word, field)
    };
    let mut rest = rest.filter(|field| !field.is_empty());
    let fields: Vec<&str> = rest.clone().collect();
    let frequency = counts_by_tag(&fields).or_else(|| rest.clone().find_map(whole_number));
    Row {
        word,
        frequency,
        tag: rest.clone().find(|field| is_tag(field)),
        not_a_frequency: rest.find(|field| frequency.is_none() && !is_tag(field)),
    }
}

/// The sum of HanLP's `tag count tag count`.
fn counts_by_tag(fields: &[&str]) -> Option<u32> {
    let (pairs @ [_, ..], []) = fields.as_chunks() else {
        return None;
    };
    pairs.iter().try_fold(0_u32, |sum, &[tag, count]| {
        let is_tag = is_known_tag(tag) && is_tag_of("", tag)
            || pairs.len() > 1
                && tag.len() < 8
                && tag.bytes().all(|byte| byte.is_ascii_lowercase());
        Some(sum.saturating_add(whole_number(count).filter(|_| is_tag)?))
    })
}

/// Fields are taken off the end, since the word itself may hold spaces.
fn spaced(line: &str) -> Row<'_> {
    let row = |word, frequency, tag| Row {
        word,
        frequency,
        tag,
        not_a_frequency: None,
    };
    let slip = |word, field, tag| Row {
        not_a_frequency: Some(field),
        ..row(word, None, tag)
    };
    let fields: Vec<&str> = line.split_whitespace().collect();
    let Some((before, last)) = split_last(line) else {
        return row(line, None, None);
    };
    if let Some(sum) = counts_by_tag(&fields[1..]) {
        return row(fields[0], Some(sum), Some(fields[1]));
    }
    let middle = split_last(before);
    if let Some(frequency) =
        whole_number(last).filter(|_| before.ends_with(is_cjk) || !last.contains('.'))
    {
        return match middle {
            Some((word, tag)) if is_known_tag(tag) && is_tag_of(word, tag) => {
                row(word, Some(frequency), Some(tag))
            }
            _ => row(before, Some(frequency), None),
        };
    }
    if let Some((word, field)) = middle
        && (is_tag_of(word, last)
            || last.bytes().all(|byte| byte.is_ascii_lowercase())
            || word.ends_with(is_cjk) && last.is_ascii())
    {
        if let Some(frequency) =
            whole_number(field).filter(|_| word.ends_with(is_cjk) || !field.contains('.'))
        {
            return row(word, Some(frequency), Some(last));
        }
        if is_number(field) && word.ends_with(is_cjk) {
            return slip(word, field, Some(last));
        }
    }
    // `Web 2.0` is a word, but `云计算 2.5` is a mistake.
    if is_number(last) && before.ends_with(is_cjk) {
        slip(before, last, None)
    } else if is_tag_of(before, last) {
        row(before, None, Some(last))
    } else {
        row(line, None, None)
    }
}
