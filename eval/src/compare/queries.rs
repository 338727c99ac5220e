//! Draws queries from a corpus without asking any analyzer.
//!
//! Dictionary words would favour segmenters, and arbitrary substrings (国人民银) would favour
//! n-grams. So a string is drawn from a random place and kept only if the corpus uses it as a unit:
//! no one character comes before it, or after it, in more than half of its occurrences. The idea
//! is known as accessor variety.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use zici_analyzers::is_cjk;

use crate::document::{Document, texts};
use crate::error::{EvalError, Result};
use crate::language::Language;
use crate::progress::Progress;

const QUERIES_PER_KIND: usize = 250;
/// Most longer strings are fragments, so far more are drawn than are wanted.
const CANDIDATES: usize = 16 * QUERIES_PER_KIND;
/// A corpus may have few strings of a kind, or none.
const TRIES: usize = 100 * CANDIDATES;
const LONGEST_LATIN_WORD: usize = 20;

/// Analyzers fail on different kinds of query, so figures are given for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum QueryKind {
    /// 猫
    OneCharacter,
    /// 经济
    TwoCharacters,
    /// 人民银行
    Longer,
    /// With Latin letters or digits: Linux系统
    Mixed,
}

impl QueryKind {
    pub(crate) const ALL: [Self; 4] = [
        Self::OneCharacter,
        Self::TwoCharacters,
        Self::Longer,
        Self::Mixed,
    ];

    pub(super) fn of(query: &str) -> Self {
        match query.chars().filter(|&c| is_cjk(c)).count() {
            _ if query.contains(is_latin) => Self::Mixed,
            0 => Self::Mixed,
            1 => Self::OneCharacter,
            2 => Self::TwoCharacters,
            _ => Self::Longer,
        }
    }

    pub(crate) fn label(self, language: Language) -> &'static str {
        match self {
            Self::OneCharacter => language.pick("one-character", "单字"),
            Self::TwoCharacters => language.pick("two-character", "双字"),
            Self::Longer => language.pick("longer", "多字"),
            Self::Mixed => language.pick("mixed", "混合"),
        }
    }
}

/// A letter or digit of a script that is written with spaces.
fn is_latin(c: char) -> bool {
    !is_cjk(c) && c.is_alphanumeric()
}

/// Distinct queries of each kind. Common strings are the likelier to be drawn.
pub(super) fn draw(
    documents: &[Document],
    seed: u64,
    progress: &mut Progress,
) -> Result<Vec<String>> {
    let texts: Vec<&str> = texts(documents).collect();
    let (mut ends, mut total) = (Vec::new(), 0);
    for text in &texts {
        total += text.len();
        ends.push(total);
    }
    let mut random = fastrand::Rng::with_seed(seed);
    let mut queries = Vec::new();
    for (done, kind) in QueryKind::ALL.into_iter().enumerate() {
        progress.step("drawing queries", done, QueryKind::ALL.len())?;
        let mut seen = HashSet::default();
        let candidates: Vec<&str> = (0..TRIES.min(total.saturating_mul(16)))
            .filter_map(|_| {
                let at = random.u64(..total as u64) as usize;
                let index = ends.partition_point(|&end| end <= at);
                let text = texts[index];
                string_at(text, at + text.len() - ends[index], kind, &mut random)
                    .map(|span| &text[span])
            })
            .filter(|candidate| seen.insert(*candidate))
            .take(CANDIDATES)
            .collect();
        queries.extend(
            units(&candidates, &texts)?
                .take(QUERIES_PER_KIND)
                .map(str::to_owned),
        );
    }
    Ok(queries)
}

/// A string of `kind` that starts at byte `start`, if one does. It never cuts a Latin word.
fn string_at(
    text: &str,
    start: usize,
    kind: QueryKind,
    random: &mut fastrand::Rng,
) -> Option<Range<usize>> {
    if text.get(start..)?.starts_with(is_latin) && text[..start].ends_with(is_latin) {
        return None;
    }
    let pieces = match kind {
        QueryKind::OneCharacter => 1,
        QueryKind::TwoCharacters => 2,
        QueryKind::Longer => random.u8(3..=6),
        QueryKind::Mixed => random.u8(2..=4),
    };
    let mut end = start;
    for _ in 0..pieces {
        // Writers differ between Linux系统 and Linux 系统.
        if end > start
            && text[end..].starts_with(' ')
            && text[..end].ends_with(is_latin) != text[end + 1..].starts_with(is_latin)
        {
            end += 1;
        }
        let rest = &text[end..];
        let word = rest
            .chars()
            .take_while(|&c| is_latin(c))
            .take(LONGEST_LATIN_WORD + 1);
        end += match word.clone().count() {
            0 => rest.chars().next().filter(|&c| is_cjk(c))?.len_utf8(),
            1..=LONGEST_LATIN_WORD => word.map(char::len_utf8).sum(),
            _ => return None,
        };
    }
    let string = &text[start..end];
    (QueryKind::of(string) == kind && string.contains(is_cjk)).then_some(start..end)
}

/// The candidates that no single neighbour dominates. Punctuation and the edge of a text are
/// boundaries, not neighbours.
fn units<'c>(candidates: &'c [&str], texts: &[&str]) -> Result<impl Iterator<Item = &'c str>> {
    let finder = finder(candidates)?;
    let mut occurrences = vec![0_u64; candidates.len()];
    let mut neighbours: HashMap<(usize, usize, char), u64> = HashMap::default();
    for text in texts {
        for found in finder.find_overlapping_iter(text) {
            let candidate = found.pattern().as_usize();
            occurrences[candidate] += 1;
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let before = before
                .strip_suffix(' ')
                .unwrap_or(before)
                .chars()
                .next_back();
            let after = after.strip_prefix(' ').unwrap_or(after).chars().next();
            for (side, neighbour) in [before, after].into_iter().enumerate() {
                if let Some(neighbour) = neighbour.filter(|&c| is_cjk(c) || c.is_alphanumeric()) {
                    *neighbours.entry((candidate, side, neighbour)).or_default() += 1;
                }
            }
        }
    }
    let dominated = neighbours
        .into_iter()
        .filter(|&((candidate, ..), count)| count * 2 > occurrences[candidate]);
    let fragments: HashSet<usize> = dominated.map(|((candidate, ..), _)| candidate).collect();
    Ok(candidates
        .iter()
        .enumerate()
        .filter(move |(index, _)| !fragments.contains(index))
        .map(|(_, unit)| *unit))
}

pub(super) fn finder(patterns: &[impl AsRef<[u8]>]) -> Result<AhoCorasick> {
    AhoCorasick::new(patterns)
        .map_err(|error| EvalError::Input(format!("too many queries ({error}); use fewer")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_drawn_and_their_fragments_are_not() {
        let text = "去人民银行了，在人民银行上，从人民银行来。装Linux 系统吧，用Linux 系统好，换Linux 系统呢。";
        let queries = draw(&[Document::new("a", text)], 0, &mut Progress::default()).unwrap();
        let has = |query: &str| queries.iter().any(|drawn| drawn == query);
        assert!(has("人民银行") && has("Linux 系统"), "{queries:?}");
        assert!(
            !["民银", "民", "人民银", "inux 系统", "Linux 系"]
                .into_iter()
                .any(has),
            "{queries:?}"
        );
    }

    #[test]
    fn kinds_count_characters_and_notice_latin() {
        let kinds = ["𠮷", "《经济》", "人民银行", "３月"].map(QueryKind::of);
        assert_eq!(kinds, QueryKind::ALL);
    }
}
