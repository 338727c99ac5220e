//! Is this file plainly no dictionary? Read as one, it would load and do nothing.

use super::line::Row;
use super::{Line, mostly};
use crate::{AnalyzerError, is_cjk};

const SYNONYMS: &str = "a list of synonyms, or some other list with several words on a line; \
                        synonyms are for `zici search --synonyms`, and a dictionary has one word on each line";

fn refuse(line: usize, what: &'static str) -> Result<(), AnalyzerError> {
    Err(AnalyzerError::NotADictionary { line, what })
}

pub(super) fn check_syntax(lines: &[Line<'_>]) -> Result<(), AnalyzerError> {
    let Some(&(number, first)) = lines.first() else {
        return Ok(());
    };
    let starts = |marks: &[&str]| marks.iter().any(|mark| first.starts_with(mark));
    if matches!(first, "{" | "[")
        && lines
            .iter()
            .any(|(_, line)| line.starts_with(['"', '{']) && line.len() > 1)
        || starts(&["{\"", "[\"", "[{", "[[", "{'", "['"])
    {
        return refuse(number, "JSON; write one word on each line");
    }
    if starts(&["<?xml", "<!DOCTYPE", "<!doctype", "<html"]) {
        return refuse(number, "XML or HTML; write one word on each line");
    }
    match lines
        .iter()
        .find(|(_, line)| line.contains("=>") && line.contains(is_cjk))
    {
        Some(&(number, _)) => refuse(number, SYNONYMS),
        None => Ok(()),
    }
}

/// `rows` are what `lines` were read as.
pub(super) fn check_words(
    lines: &[Line<'_>],
    rows: &[(usize, Row<'_>)],
) -> Result<(), AnalyzerError> {
    let lines: Vec<(Line<'_>, Row<'_>)> = lines
        .iter()
        .zip(rows)
        .map(|(line, row)| (*line, row.1))
        .collect();
    let is_sentence = |line: &str| line.contains(['。', '！', '？']) && line.chars().count() > 12;
    let lists_words = |line: &str, row: &Row<'_>| {
        let is_bare = row.word == line
            || row
                .not_a_frequency
                .is_some_and(|field| field.contains(is_cjk));
        is_bare && has_several_words(line, lines.len())
    };
    let first_of_most = |test: &dyn Fn(&(Line<'_>, Row<'_>)) -> bool| {
        let first = lines.iter().find(|line| test(line));
        first
            .filter(|_| mostly(&lines, test))
            .map(|((number, _), _)| *number)
    };
    if let Some(number) = first_of_most(&|((_, line), _)| is_sentence(line)) {
        return refuse(number, "running text; write one word on each line");
    }
    match first_of_most(&|((_, line), row)| lists_words(line, row)) {
        Some(number) => refuse(number, SYNONYMS),
        None => Ok(()),
    }
}

fn has_several_words(line: &str, lines_in_file: usize) -> bool {
    let count = |separators: &[char]| {
        line.split(separators)
            .filter(|field| field.contains(char::is_alphabetic))
            .count()
    };
    let chinese_words = line
        .split_whitespace()
        .filter(|field| field.contains(is_cjk))
        .count();
    // The halves of a proverb are longer than words, and a name or two may have a space inside.
    let is_proverb = line.split('，').all(|half| half.chars().count() >= 4);
    count(&[',', ';', '\t', '=', '|', '、']) > 1 && line.contains(is_cjk)
        || count(&['，']) > 1 && !is_proverb
        || chinese_words > 2
        || chinese_words == 2 && lines_in_file > 2
}
