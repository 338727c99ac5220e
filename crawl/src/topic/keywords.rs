//! Is a text about the topic, and how much?

use std::collections::HashSet;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use zici_analyzers::Folds;

use super::settings::{bad, within};
use crate::error::{CrawlError, Result};

const MAX_KEYWORDS: usize = 1000;

/// A word or phrase that marks a page as on topic. Parses from `电池` or `电池=3`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Keyword {
    /// Matched after folding, so `电池` also finds 電池.
    pub word: String,
    /// Its importance beside the topic's other keywords.
    pub weight: f64,
}

impl FromStr for Keyword {
    type Err = CrawlError;

    fn from_str(text: &str) -> Result<Self> {
        // A Chinese input method types the full-width sign and digits.
        let (word, weight) = text.rsplit_once(['=', '＝']).unwrap_or((text, "1"));
        let weight = fold(weight).parse().map_err(|_| {
            bad(format!(
                "the weight {weight:?} is not a number; write a keyword like 电池=3"
            ))
        })?;
        Ok(Self {
            word: word.trim().to_owned(),
            weight,
        })
    }
}

pub(crate) fn check(keywords: &[Keyword]) -> Result<()> {
    if keywords.is_empty() {
        return Err(bad(
            "a topic needs a keyword, such as --keyword 电池, or --ahp FILE",
        ));
    }
    within("the number of keywords", keywords.len(), 1..=MAX_KEYWORDS)?;
    let mut seen = HashSet::new();
    for Keyword { word, weight } in keywords {
        within(&format!("the weight of {word:?}"), *weight, 1e-6..=1e6)?;
        let folded = fold(word);
        if folded.is_empty() {
            return Err(bad("a keyword is empty"));
        }
        if !seen.insert(folded) {
            return Err(bad(format!(
                "the keyword {word:?} is given twice; keep one"
            )));
        }
    }
    Ok(())
}

pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::new();
    Folds::default().fold(text, &mut folded);
    folded
}

/// Folded keywords, with weights that sum to 1.
pub(crate) struct Matcher(Vec<(String, f64)>);

impl Matcher {
    pub fn new(keywords: &[Keyword]) -> Self {
        let total: f64 = keywords.iter().map(|keyword| keyword.weight).sum();
        Self(
            keywords
                .iter()
                .map(|keyword| (fold(&keyword.word), keyword.weight / total))
                .collect(),
        )
    }

    /// 0 with no keyword, and nearer 1 the more there are. A keyword met n times earns
    /// n / (n + 1) of its weight, so that stuffing a page with one gains little.
    pub fn score(&self, text: &str) -> f32 {
        let text = fold(text);
        let earned = |(word, weight): &(String, f64)| {
            let count = occurrences(word, &text) as f64;
            weight * count / (count + 1.0)
        };
        self.0.iter().map(earned).sum::<f64>() as f32
    }
}

/// Latin letters must not run on at either end: `AI` is not in "said".
fn occurrences(word: &str, text: &str) -> usize {
    let letter = |c: char| c.is_ascii_alphabetic();
    let stands_alone = |&(start, _): &(usize, &str)| {
        let joins_left = word.starts_with(letter) && text[..start].ends_with(letter);
        let joins_right = word.ends_with(letter) && text[start + word.len()..].starts_with(letter);
        !joins_left && !joins_right
    };
    text.match_indices(word).filter(stands_alone).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keywords(specs: &[&str]) -> Vec<Keyword> {
        specs.iter().map(|spec| spec.parse().unwrap()).collect()
    }

    #[test]
    fn score_follows_weights_and_saturates() {
        let matcher = Matcher::new(&keywords(&["电池＝３", "充电桩"]));
        assert_eq!(matcher.score("今日天气"), 0.0);
        assert_eq!(matcher.score("固態電池"), 0.375);
        assert_eq!(matcher.score("充电\n桩"), 0.125);
        assert!(matcher.score(&"电池".repeat(1000)) < 0.75);
    }

    #[test]
    fn latin_keyword_is_not_found_inside_a_word() {
        let matcher = Matcher::new(&keywords(&["AI"]));
        assert_eq!(matcher.score("he said, by email"), 0.0);
        assert_eq!(matcher.score("生成式ＡＩ芯片"), 0.5);
    }

    #[test]
    fn unusable_keywords_are_refused() {
        for specs in [
            &["电池", "電池"][..],
            &["=2"],
            &["电池=0"],
            &["电池=-1"],
            &["电池=nan"],
            &[],
        ] {
            assert!(check(&keywords(specs)).is_err(), "{specs:?}");
        }
        assert!("电池=高".parse::<Keyword>().is_err());
    }
}
