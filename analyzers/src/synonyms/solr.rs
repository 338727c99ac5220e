//! Reads Solr's synonym format as people type it, and as spreadsheets save it.

use crate::dictionary::{MAX_WORD_CHARS, content_lines};
use crate::{AnalyzerError, is_cjk};

/// Far above any real group. Each synonym costs a search for it.
const MAX_RULE_WORDS: usize = 256;

pub(super) const TAIWAN_NAME: &str = "tw";

/// Mainland words, each with what Taiwan says for it.
const TAIWAN: &str = include_str!(concat!(env!("OUT_DIR"), "/taiwan_synonyms.txt"));

const ARROWS: [&str; 8] = ["=>", "＝＞", "=＞", "＝>", "=》", "＝》", "⇒", "→"];

/// Words that all mean each other or, if there are `replacements`, that mean those instead.
#[derive(Debug, PartialEq)]
pub(super) struct Rule {
    pub words: Vec<String>,
    pub replacements: Vec<String>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Rule>, AnalyzerError> {
    let (mut rules, mut lone_word) = (Vec::new(), None);
    let mut has_taiwan = false;
    for (line, content) in content_lines(text) {
        if content == TAIWAN_NAME {
            if !std::mem::replace(&mut has_taiwan, true) {
                rules.extend(parse(TAIWAN)?);
            }
            continue;
        }
        let bad = |reason| AnalyzerError::BadSynonyms { line, reason };
        let mut sides = sides(content).into_iter();
        let (words, replacements) = (sides.next().unwrap_or_default(), sides.next());
        if sides.next().is_some() {
            return Err(bad("it has more than one `=>`"));
        }
        match (&words[..], &replacements) {
            ([], None) => continue,
            ([], Some(_)) => return Err(bad("nothing stands before `=>`")),
            (_, Some(after)) if after.is_empty() => return Err(bad("nothing follows `=>`")),
            ([only], None) if is_spaced_list(only) => {
                return Err(bad("spaces do not separate synonyms"));
            }
            // Solr allows it, and it shields a word from the rules for its parts.
            ([_], None) => lone_word = lone_word.or(Some(line)),
            _ => {}
        }
        let replacements = replacements.unwrap_or_default();
        if words.len() + replacements.len() > MAX_RULE_WORDS {
            return Err(bad("it has more than 256 words"));
        }
        if (words.iter().chain(&replacements)).any(|word| word.chars().count() > MAX_WORD_CHARS) {
            return Err(bad("a word is longer than 200 characters"));
        }
        rules.push(Rule {
            words,
            replacements,
        });
    }
    let does_nothing = |rule: &Rule| rule.words.len() + rule.replacements.len() < 2;
    match lone_word {
        Some(line) if rules.iter().all(does_nothing) => Err(AnalyzerError::BadSynonyms {
            line,
            reason: "no line has two words, so this is not a list of synonyms",
        }),
        _ => Ok(rules),
    }
}

fn is_spaced_list(entry: &str) -> bool {
    let words = || entry.split_whitespace();
    words().count() > 1 && words().all(|word| word.chars().all(is_cjk))
}

/// The words on each side of a line's arrows. A backslash makes the next character part of a word.
fn sides(line: &str) -> Vec<Vec<String>> {
    let (mut sides, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let end_word = |word: &mut String, words: &mut Vec<String>| {
        // A spreadsheet quotes a cell that holds a comma, even one that is a whole rule.
        let bare = word.trim_matches(|c: char| c.is_whitespace() || c == '"');
        words.extend((!bare.is_empty()).then(|| bare.to_owned()));
        word.clear();
    };
    let mut rest = line.chars();
    loop {
        if let Some(after) = ARROWS
            .iter()
            .find_map(|arrow| rest.as_str().strip_prefix(arrow))
        {
            end_word(&mut word, &mut words);
            sides.push(std::mem::take(&mut words));
            rest = after.chars();
            continue;
        }
        match rest.next() {
            None => break,
            Some('\\') => word.extend(rest.next()),
            Some(c) if c.is_whitespace() && starts_comment(rest.as_str()) => break,
            Some(',' | '，' | '、' | ';' | '；' | '\t') => end_word(&mut word, &mut words),
            Some(c) => word.push(c),
        }
    }
    end_word(&mut word, &mut words);
    sides.push(words);
    sides
}

/// `#话题#` is a hashtag.
fn starts_comment(rest: &str) -> bool {
    rest.strip_prefix('#').is_some_and(|after| {
        let word = after.split([' ', '\t', ',', '，']).next().unwrap_or(after);
        !word.ends_with('#')
    })
}
