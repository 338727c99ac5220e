//! `--synonyms`: a word of the query also stands for its synonyms.

use super::alternatives::{Expander, Other, Piece};
use crate::error::Result;
use zici_analyzers::{Synonyms, is_cjk};

impl Expander for Synonyms {
    const EXPANDS_EXCLUSIONS: bool = true;

    /// For an entry such as `machine learning`. A space between Chinese words is the user's cut.
    fn joins(&self, words: &[&str]) -> usize {
        let is_cut = |pair: &[&str]| pair[0].ends_with(is_cjk) && pair[1].starts_with(is_cjk);
        let words = &words[..1 + words.windows(2).take_while(|pair| !is_cut(pair)).count()];
        if words.len() == 1 {
            return 1;
        }
        let mut matches = self.find(&words.join(" ")).into_iter().peekable();
        let mut gap = 0;
        let is_bridged = |word: &&&str| {
            gap += word.len() + 1;
            while matches.next_if(|found| found.range.end < gap).is_some() {}
            matches.peek().is_some_and(|found| found.range.start < gap)
        };
        1 + words.iter().take_while(is_bridged).count()
    }

    fn pieces(&self, text: &str) -> Result<Vec<Piece>> {
        let other = |text: &&str| Other {
            text: (*text).to_owned(),
            in_context: None,
            worth: 1.0,
        };
        let pieces = self.find(text).into_iter().map(|found| Piece {
            others: found.others.iter().map(other).collect(),
            is_kept: found.is_kept,
            range: found.range,
        });
        Ok(pieces.collect())
    }
}
