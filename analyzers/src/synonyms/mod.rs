//! Which words of a query have synonyms? They are applied to queries only, so no index changes.

mod solr;

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use foldhash::HashMap;

use crate::word_trie::WordTrie;
use crate::{AnalyzerError, Folds, LoadError, jieba_cut, load, word_frequency};
use solr::Rule;

/// Rules in Solr's format.
///
/// ```
/// let synonyms = zici_analyzers::Synonyms::parse("番茄，西红柿\n土豆 => 马铃薯")?;
/// let found = synonyms.find("西紅柿炒蛋");
/// assert_eq!((found[0].range.clone(), &found[0].others[..]), (0..9, &["番茄"][..]));
/// # Ok::<(), zici_analyzers::AnalyzerError>(())
/// ```
#[derive(Default)]
pub struct Synonyms {
    rules: Vec<Rule>,
    /// For each folded word, its place in `started`.
    words: WordTrie<usize>,
    /// The rules that a word starts.
    started: Vec<Vec<usize>>,
}

/// A word that has synonyms.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SynonymMatch<'a> {
    /// Its bytes in the text.
    pub range: Range<usize>,
    /// False if every rule for it has `=>`, and none gives it back.
    pub is_kept: bool,
    /// Never empty, and no two fold alike.
    pub others: Vec<&'a str>,
}

fn fold(text: &str) -> String {
    let mut folded = String::new();
    Folds::default().fold(text, &mut folded);
    folded
}

impl Synonyms {
    /// Reads the lines of a file. A line `tw` stands for the built-in vocabulary of Taiwan.
    pub fn parse(text: &str) -> Result<Self, AnalyzerError> {
        solr::parse(text).map(Self::from_rules)
    }

    /// Checks files in any encoding, and joins them as one text for [`parse`](Self::parse), which
    /// then means the same anywhere. The name `tw` stays as it is, and an empty name gives nothing.
    pub fn read(files: &[PathBuf]) -> Result<String, LoadError> {
        let text_of = |path: &PathBuf| match path.to_str() {
            Some(name @ ("" | solr::TAIWAN_NAME)) => Ok(name.to_owned()),
            _ => {
                let text = load::load_text(path)?;
                solr::parse(&text).map_err(load::invalid(path))?;
                Ok(text)
            }
        };
        let texts: Result<Vec<String>, LoadError> = files.iter().map(text_of).collect();
        Ok(texts?.join("\n"))
    }

    fn from_rules(rules: Vec<Rule>) -> Self {
        let mut numbers = HashMap::<String, Vec<usize>>::default();
        for (number, rule) in rules.iter().enumerate() {
            for word in &rule.words {
                numbers.entry(fold(word)).or_default().push(number);
            }
        }
        let (mut words, mut started) = (WordTrie::default(), Vec::new());
        for (word, numbers) in numbers.into_iter().filter(|(word, _)| !word.is_empty()) {
            words.insert(&word, started.len());
            started.push(numbers);
        }
        Self {
            rules,
            words,
            started,
        }
    }

    /// Whether there is no rule.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The words of `text` that have synonyms, from left to right, the longest first. None cuts a
    /// Latin word, or only overlaps a Chinese one, as 内存 does in 国内存款.
    pub fn find(&self, text: &str) -> Vec<SynonymMatch<'_>> {
        let folded = fold(text);
        let (mut matches, mut from, mut words) = (Vec::new(), 0, None);
        for (start, _) in folded.char_indices() {
            if start < from {
                continue;
            }
            let ends = self.words.whole_word_ends(&folded, start);
            let fits = |&end: &usize| {
                stands_free(
                    &folded,
                    words.get_or_insert_with(|| long_words(&folded)),
                    start..end,
                )
            };
            if let Some(end) = ends.filter(fits).last() {
                matches.extend(self.synonyms_of(&folded[start..end], start..end));
                from = end;
            }
        }
        let ranges: Vec<_> = matches.iter().map(|found| found.range.clone()).collect();
        let ranges = Folds::default().source_ranges(text, &ranges);
        for (found, range) in matches.iter_mut().zip(ranges) {
            found.range = range;
        }
        // Two words can come from one character, such as ㍿.
        matches.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        matches
    }

    fn synonyms_of(&self, word: &str, range: Range<usize>) -> Option<SynonymMatch<'_>> {
        let (mut seen, mut others) = (foldhash::HashSet::default(), Vec::new());
        for &number in &self.started[self.words.get(word.chars().map(u32::from))?] {
            let Rule {
                words,
                replacements,
            } = &self.rules[number];
            for other in if replacements.is_empty() {
                words
            } else {
                replacements
            } {
                let folded = fold(other);
                let is_other = folded != word;
                if seen.insert(folded) && is_other {
                    others.push(other.as_str());
                }
            }
        }
        (!others.is_empty()).then(|| SynonymMatch {
            range,
            is_kept: seen.contains(word),
            others,
        })
    }
}

/// The dictionary words of two or more characters in jieba's cut.
fn long_words(folded: &str) -> Vec<Range<usize>> {
    let (mut words, mut start) = (Vec::new(), 0);
    jieba_cut(folded, |word| {
        if word.chars().nth(1).is_some() && word_frequency(word).is_some() {
            words.push(start..start + word.len());
        }
        start += word.len();
    });
    words
}

/// Whether `found` cuts no word, or has several characters and lies inside one, as in 内存条.
fn stands_free(folded: &str, words: &[Range<usize>], found: Range<usize>) -> bool {
    let word_around = |at: usize| {
        let word = words.get(words.partition_point(|word| word.end <= at));
        word.filter(|word| word.start < at)
    };
    match word_around(found.start).or(word_around(found.end)) {
        None => true,
        Some(word) => {
            word.start <= found.start
                && found.end <= word.end
                && folded[found].chars().nth(1).is_some()
        }
    }
}

impl Eq for Synonyms {}

impl PartialEq for Synonyms {
    fn eq(&self, other: &Self) -> bool {
        self.rules == other.rules
    }
}

impl fmt::Debug for Synonyms {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rules.fmt(out)
    }
}
