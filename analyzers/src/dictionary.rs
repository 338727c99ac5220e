//! Reads user dictionaries as people save them: jieba's `word [frequency] [tag]`, IK's bare words,
//! HanLP's `word tag frequency`, and the same with tabs or commas, as a spreadsheet exports them.

use serde::{Deserialize, Serialize};

use crate::{AnalyzerError, is_cjk};

/// Far above any real word. It bounds the work of matching at each character.
pub(crate) const MAX_WORD_CHARS: usize = 200;

/// Part-of-speech tags of jieba and ICTCLAS, for lines where a tag could also be an English word.
const TAGS: &str = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q r rg rr rz \
                    s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg per loc org";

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

pub(crate) fn parse(text: &str) -> Result<Vec<Entry>, AnalyzerError> {
    let mut entries = Vec::new();
    for (line, content) in content_lines(text) {
        let content = [" # ", "\t#"]
            .iter()
            .fold(content, |rest, mark| {
                rest.split(mark).next().unwrap_or(rest)
            })
            .trim_end();
        if entries.is_empty() && content.split(['\t', ',', ';']).skip(1).any(is_heading) {
            continue;
        }
        let parsed = columns(content).map_or_else(
            || spaced_entry(content),
            |(word, rest)| column_entry(word, rest),
        );
        let (word, frequency) = match parsed {
            Ok(entry) => entry,
            Err(found) => {
                return Err(AnalyzerError::BadFrequency {
                    line,
                    found: found.chars().take(40).collect(),
                });
            }
        };
        if word.chars().count() > MAX_WORD_CHARS {
            return Err(AnalyzerError::LongWord { line });
        }
        if !word.is_empty() {
            entries.push(Entry(word.to_owned(), frequency));
        }
    }
    Ok(entries)
}

/// A word and its frequency, or the field that should have been a frequency.
type Parsed<'a> = Result<(&'a str, Option<u32>), &'a str>;

fn is_heading(field: &str) -> bool {
    let headings = ["词频", "詞頻", "词性", "詞性", "freq", "frequency"];
    headings
        .iter()
        .any(|heading| heading.eq_ignore_ascii_case(field.trim_matches('"')))
}

/// The first column and the others, if tabs, commas or semicolons separate them.
fn columns(line: &str) -> Option<(&str, Vec<&str>)> {
    if let Some((word, rest)) = line.split_once('\t') {
        return Some((word, rest.split_whitespace().collect()));
    }
    if let Some((word, rest)) = line.strip_prefix('"').and_then(|line| line.split_once('"'))
        && (rest.is_empty() || rest.starts_with([',', ';']))
    {
        return Some((
            word,
            rest.split([',', ';'])
                .map(|field| field.trim_matches(['"', ' ']))
                .collect(),
        ));
    }
    let separator = line.chars().find(|c| matches!(c, ',' | ';' | '，'))?;
    let (word, rest) = line.split_once(separator)?;
    let fields: Vec<&str> = rest.split(separator).map(str::trim).collect();
    // Otherwise the comma is part of the word, as in 1,000 or 不鸣则已，一鸣惊人.
    let is_column = |field: &&str| field.is_empty() || is_number(field) || is_tag_of(word, field);
    let is_number = !word.is_empty() && line.chars().all(|c| c.is_ascii_digit() || c == separator);
    (!is_number && fields.iter().all(is_column)).then_some((word, fields))
}

fn column_entry<'a>(word: &'a str, fields: Vec<&'a str>) -> Parsed<'a> {
    let frequency = fields.iter().find_map(|field| whole_number(field));
    let is_tag = |field: &str| {
        field.chars().all(|c| c.is_ascii_alphabetic() || c == '_') || is_tag_of(word, field)
    };
    match fields
        .into_iter()
        .find(|field| frequency.is_none() && !is_tag(field))
    {
        Some(found) => Err(found),
        None => Ok((word.trim(), frequency)),
    }
}

/// Fields are taken off the end, since the word itself may hold spaces.
fn spaced_entry(line: &str) -> Parsed<'_> {
    let Some((before, last)) = split_last(line) else {
        return Ok((line, None));
    };
    let middle = split_last(before);
    if let Some(frequency) = whole_number(last) {
        let word = middle
            .filter(|&(word, tag)| is_known_tag(tag) && is_tag_of(word, tag))
            .map_or(before, |(word, _)| word);
        return Ok((word, Some(frequency)));
    }
    if let Some((word, field)) = middle
        && (is_tag_of(word, last)
            || last.bytes().all(|byte| byte.is_ascii_lowercase())
            || word.ends_with(is_cjk) && last.is_ascii())
    {
        if let Some(frequency) = whole_number(field) {
            return Ok((word, Some(frequency)));
        }
        if is_number(field) && word.ends_with(is_cjk) {
            return Err(field);
        }
    }
    // `Web 2.0` is a word, but `云计算 2.5` is a mistake.
    if is_number(last) && before.ends_with(is_cjk) {
        return Err(last);
    }
    Ok((
        if is_tag_of(before, last) {
            before
        } else {
            line
        },
        None,
    ))
}

fn split_last(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once(char::is_whitespace)
        .map(|(before, last)| (before.trim_end(), last))
}

/// Digits of either width. Frequencies too large to matter are capped.
fn whole_number(field: &str) -> Option<u32> {
    let digit = |c: char| {
        c.to_digit(10)
            .or_else(|| u32::from(c).checked_sub('０'.into()).filter(|&d| d < 10))
    };
    let value = field.chars().try_fold(0_u32, |value, c| {
        Some(value.saturating_mul(10).saturating_add(digit(c)?))
    });
    value.filter(|_| !field.is_empty())
}

fn is_number(field: &str) -> bool {
    field.contains(char::is_numeric)
        && field
            .chars()
            .all(|c| c.is_numeric() || "+-.,eE".contains(c))
        && !field.contains(is_cjk)
}

fn is_known_tag(field: &str) -> bool {
    TAGS.split(' ').any(|tag| tag.eq_ignore_ascii_case(field))
}

/// After Chinese any lower-case field is a tag, as in jieba; `machine learning` and `维生素 C` are words.
fn is_tag_of(word: &str, field: &str) -> bool {
    let lower_case = !field.is_empty()
        && field
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let named = [
        "名词",
        "动词",
        "形容词",
        "专有名词",
        "人名",
        "地名",
        "机构名",
    ]
    .contains(&field);
    named
        || lower_case && word.contains(is_cjk)
        || is_known_tag(field) && (lower_case || field.len() > 1 || field == "N")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random_text::random_texts;

    #[track_caller]
    fn assert_reads(lines: &[&str], word: &str, frequency: Option<u32>) {
        for line in lines {
            assert_eq!(
                parse(line).unwrap(),
                [Entry(word.to_owned(), frequency)],
                "{line:?}"
            );
        }
    }

    #[test]
    fn every_way_of_saving_an_entry_reads_the_same() {
        let with_frequency = [
            "云计算 500",
            "云计算 500 n",
            "云计算 n 500",
            "云计算\t500\tn",
            "云计算\tn\t500",
            "云计算,500,n",
            "云计算;500",
            "云计算，500",
            "\"云计算\",\"500\"",
            "云计算　５００　NZ",
            "\u{FEFF}# 词表\r\n\r\n  云计算  500 \r\n",
            "云计算 500 名词",
            "云计算 500 # 新词",
            "词语,词频\n云计算,500\n,\n",
            "word\tfreq\n云计算\t500",
            "云计算 500 PRODUCT",
        ];
        assert_reads(&with_frequency, "云计算", Some(500));
        assert_reads(
            &[
                "云计算",
                "云计算 n",
                "云计算 brand",
                "云计算\tNZ",
                "云计算,,",
                "// 注\r云计算",
            ],
            "云计算",
            None,
        );
    }

    #[test]
    fn spaces_and_symbols_stay_in_the_word() {
        for word in [
            "machine learning",
            "维生素 C",
            "Web 2.0",
            "iPhone 15 Pro",
            "1,000",
            "不鸣则已，一鸣惊人",
            "#话题#",
            "C#",
        ] {
            assert_reads(&[word], word, None);
            assert_reads(
                &[&format!("{word} 9 nz"), &format!("{word}\t9")],
                word,
                Some(9),
            );
        }
    }

    #[test]
    fn a_bad_frequency_names_its_line() {
        for line in ["云计算 -5", "云计算 2.5 n", "云计算\t很多", "云计算,2.5"] {
            let error = parse(&format!("好词\r\n\r\n{line}")).unwrap_err();
            assert!(
                matches!(error, AnalyzerError::BadFrequency { line: 3, .. }),
                "{line}: {error}"
            );
        }
        assert!(matches!(
            parse(&"字".repeat(201)),
            Err(AnalyzerError::LongWord { line: 1 })
        ));
    }

    #[test]
    fn any_text_gives_words_of_its_own_or_an_error() {
        for text in random_texts(10_000) {
            for Entry(word, _) in parse(&text).unwrap_or_default() {
                assert!(!word.is_empty() && text.contains(&word), "{text:?}");
            }
        }
    }
}
