//! Reads user dictionaries as people save them: jieba's `word [frequency] [tag]`, IK's bare words,
//! HanLP's `word tag count`, spreadsheets, and the exports of input methods.
//!
//! What one line leaves open, the rest of the file often settles: whether a number counts rows,
//! whether Latin letters spell the word, and whether 0 removes it.

mod fields;
mod foreign;
mod input_method;
mod line;
mod sheet;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::line::Row;
use crate::jieba::builtin;
use crate::jieba::layout::Spelling;
use crate::{AnalyzerError, is_cjk};

/// Far above any real word. It bounds the work of matching at each character.
pub(crate) const MAX_WORD_CHARS: usize = 200;

/// Up to this many zeros in a file are always meant to remove their words.
const FEW_ZEROS: usize = 10;
const MAX_WARNINGS: usize = 5;

/// A line that is neither blank nor a comment, and its number.
type Line<'a> = (usize, &'a str);

/// A word and its frequency, if it was given one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry(pub String, pub Option<u32>);

/// The trimmed lines that are neither blank nor comments, with their numbers.
pub(crate) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // A byte order mark starts a later line where files were joined.
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let trimmed =
        lines.map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}'));
    (1..)
        .zip(trimmed)
        .filter(|(_, line)| !line.is_empty() && !is_comment(line))
}

/// `#话题#` is a hashtag, and `#` alone is a symbol.
fn is_comment(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or(line);
    let is_hashtag = first.ends_with('#') && first.contains(char::is_alphanumeric);
    line.len() > 1 && line.starts_with('#') && !is_hashtag
        || line.len() > 2 && line.starts_with("//")
}

/// The contents of a user dictionary.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dictionary {
    /// In the order of the file.
    pub words: Vec<ListedWord>,
    /// What was read in a way that its author might not expect.
    pub warnings: Vec<String>,
}

/// One entry of a [`Dictionary`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ListedWord {
    /// As written, and never empty.
    pub word: String,
    /// 0 removes the word.
    pub frequency: Option<u32>,
    /// Its part of speech.
    pub tag: Option<String>,
}

impl Dictionary {
    /// Reads the text of a dictionary. One that is plainly something else is refused.
    pub fn parse(text: &str) -> Result<Self, AnalyzerError> {
        let lines: Vec<Line<'_>> = content_lines(text).map(without_remark).collect();
        let lines = input_method::skip_preamble(&lines);
        foreign::check_syntax(lines)?;
        let rows = match sheet::under_headings(lines) {
            Some(rows) => rows,
            None => {
                let lines = sheet::without_row_numbers(lines);
                let rows = read_lines(&lines);
                foreign::check_words(&lines, &rows)?;
                rows
            }
        };

        let mut dictionary = Self::default();
        for (line, row) in rows.into_iter().filter(|(_, row)| !row.word.is_empty()) {
            if row.word.chars().count() > MAX_WORD_CHARS {
                return Err(AnalyzerError::LongWord { line });
            }
            if let Some(found) = row.not_a_frequency {
                let found: String = found.chars().take(40).collect();
                dictionary.warnings.push(format!(
                    "line {line}: frequency {found:?} is not a whole number, so {} is kept without one",
                    row.word
                ));
            }
            dictionary.words.push(ListedWord {
                word: row.word.to_owned(),
                frequency: row.frequency,
                tag: row.tag.map(str::to_owned),
            });
        }
        if let more @ 1.. = dictionary.warnings.len().saturating_sub(MAX_WARNINGS) {
            dictionary.warnings.truncate(MAX_WARNINGS);
            (dictionary.warnings).push(format!("and so on, for {more} more of its lines"));
        }
        dictionary.keep_words_counted_as_zero();
        Ok(dictionary)
    }

    /// In a list of counts, 0 is a word that the corpus lacked. Such a list has many zeros among
    /// other counts, and unlike words that someone wants removed, jieba seldom knows them.
    fn keep_words_counted_as_zero(&mut self) {
        let zeros = (self.words.iter()).filter(|entry| entry.frequency == Some(0));
        let is_known = |entry: &&ListedWord| {
            builtin::find(
                &Vec::from_iter(entry.word.encode_utf16()),
                Spelling::AsWritten,
            )
            .is_some()
        };
        let (known, zeros) = (zeros.clone().filter(is_known).count(), zeros.count());
        let counted = self
            .words
            .iter()
            .filter(|entry| entry.frequency > Some(0))
            .count();
        let are_counts = match known * 2 > zeros {
            true => zeros.min(counted) * 5 >= zeros + counted,
            false => counted > 0 && zeros * 100 >= counted,
        };
        if zeros > FEW_ZEROS && are_counts {
            for entry in &mut self.words {
                entry.frequency = entry.frequency.map(|frequency| frequency.max(1));
            }
            self.warnings.push(format!(
                "{zeros} words have the count 0 and are kept as rare words; to remove words, list them with 0 in a file of their own"
            ));
        }
    }
}

fn without_remark((number, line): Line<'_>) -> Line<'_> {
    let remark = [" # ", "\t#"]
        .iter()
        .filter_map(|mark| line.find(mark))
        .min();
    (number, line[..remark.unwrap_or(line.len())].trim_end())
}

fn read_lines<'a>(lines: &[Line<'a>]) -> Vec<(usize, Row<'a>)> {
    let is_export = mostly(lines, |(_, line)| input_method::spells_its_word(line));
    let read = |&(number, line): &Line<'a>| {
        let exported = input_method::read(line, is_export);
        (number, exported.unwrap_or_else(|| line::read(line)))
    };
    let mut rows: Vec<(usize, Row<'a>)> = lines.iter().map(read).collect();
    // `小米 14pro` may be a word, but among counts `核桃浆 310x` is a slip.
    let counted = rows
        .iter()
        .filter(|(_, row)| row.frequency.is_some())
        .count();
    if counted * 2 >= rows.len() {
        for (_, row) in rows.iter_mut().filter(|(_, row)| row.frequency.is_none()) {
            if let Some((word, field)) = fields::split_last(row.word)
                && word.ends_with(is_cjk)
                && field.is_ascii()
                && field.starts_with(|c: char| c.is_ascii_digit())
            {
                (row.word, row.not_a_frequency) = (word, Some(field));
            }
        }
    }
    rows
}

/// Whether more than half of `items` pass.
fn mostly<T>(items: &[T], test: impl Fn(&T) -> bool) -> bool {
    items.iter().filter(|item| test(item)).count() * 2 > items.len()
}
