//! An analyzer's tokens read as a division of the text into words.

use std::ops::Range;
use std::sync::Arc;

use zici_analyzers::{Analyzer, AnalyzerError};

use crate::error::excerpt;

/// Byte ranges in order of start, the longer first.
pub(crate) struct Words {
    pub spans: Vec<Range<usize>>,
    /// Whether some character is in two spans, as with pairs: then this is no segmentation.
    pub overlap: bool,
}

impl Words {
    /// As in the SIGHAN bakeoff, punctuation counts: each non-space character that no token covers
    /// becomes a word.
    pub fn of(analyzer: &dyn Analyzer, text: &str) -> Self {
        let mut tokens = Vec::new();
        if analyzer.config().is_some() && !analyzer.guarantees().overlaps {
            zici_analyzers::segment(analyzer, text, |word| tokens.push(word));
            return Self {
                spans: tokens,
                overlap: false,
            };
        }
        analyzer.analyze(text, &mut |token| tokens.push(token.start..token.end));
        // A library user's analyzer may break the contract on offsets.
        tokens.retain(|span| {
            text.get(span.clone())
                .is_some_and(|word| !word.trim().is_empty())
        });
        tokens.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
        tokens.dedup();

        let mut words = Self {
            spans: Vec::with_capacity(tokens.len()),
            overlap: false,
        };
        let mut covered = 0;
        for span in tokens {
            if span.start >= covered {
                words.add_characters(text, covered..span.start);
            } else {
                words.overlap = true;
            }
            covered = covered.max(span.end);
            words.spans.push(span);
        }
        words.add_characters(text, covered..text.len());
        words
    }

    fn add_characters(&mut self, text: &str, gap: Range<usize>) {
        let characters = text[gap.clone()]
            .char_indices()
            .filter(|(_, c)| !c.is_whitespace());
        self.spans
            .extend(characters.map(|(at, c)| gap.start + at..gap.start + at + c.len_utf8()));
    }
}

/// The analyzer without its stop words and drop patterns. What they leave out was still cut as a
/// word, and [`Words::of`] would take it for single characters.
pub(crate) fn unfiltered(analyzer: &Arc<dyn Analyzer>) -> Result<Arc<dyn Analyzer>, AnalyzerError> {
    match analyzer.config() {
        Some(config) if config.without_filters() != *config => config.without_filters().build(),
        _ => Ok(Arc::clone(analyzer)),
    }
}

/// The shortest stretches that two segmentations of one text cut differently, as each side's words.
pub(crate) fn differences<'w>(
    mut left: &'w [Range<usize>],
    mut right: &'w [Range<usize>],
) -> impl Iterator<Item = (&'w [Range<usize>], &'w [Range<usize>])> {
    std::iter::from_fn(move || {
        loop {
            let (mut l, mut r) = (0, 0);
            while left.get(l)?.end != right.get(r)?.end {
                if left[l].end < right[r].end {
                    l += 1
                } else {
                    r += 1
                }
            }
            let stretch = (&left[..=l], &right[..=r]);
            (left, right) = (&left[l + 1..], &right[r + 1..]);
            if l + r > 0 {
                return Some(stretch);
            }
        }
    })
}

/// The words of `spans`, separated by spaces.
pub(crate) fn spaced(text: &str, spans: &[Range<usize>]) -> String {
    let words = spans
        .iter()
        .map(|span| text[span.clone()].split_whitespace().collect::<String>());
    words.collect::<Vec<_>>().join(" ")
}

/// `span` widened by up to `margin` characters on each side, within its line.
pub(crate) fn surroundings(text: &str, span: Range<usize>, margin: usize) -> Range<usize> {
    let width = |chars: &mut dyn Iterator<Item = char>| -> usize {
        chars
            .take(margin)
            .take_while(|c| !c.is_control())
            .map(char::len_utf8)
            .sum()
    };
    span.start - width(&mut text[..span.start].chars().rev())
        ..span.end + width(&mut text[span.end..].chars())
}

/// `text`, or its first `characters` and an ellipsis.
pub(crate) fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Where words stop spelling out a text: what remains of each from the last word that matched.
#[derive(Debug, PartialEq)]
pub(crate) struct Mismatch {
    pub expected: String,
    pub found: String,
}

/// Where each of `words` lies in `text`, which they must spell out but for whitespace.
pub(crate) fn locate(text: &str, words: &[&str]) -> Result<Vec<Range<usize>>, Mismatch> {
    let mismatch = |spans: &[Range<usize>]| Mismatch {
        expected: excerpt(&text[spans.last().map_or(0, |span| span.start)..]),
        found: excerpt(&words[spans.len().saturating_sub(1)..].join(" ")),
    };
    let mut characters = text.char_indices().filter(|(_, c)| !c.is_whitespace());
    let mut spans = Vec::with_capacity(words.len());
    for word in words {
        let mut span: Option<Range<usize>> = None;
        for wanted in word.chars().filter(|c| !c.is_whitespace()) {
            let (at, _) = characters
                .next()
                .filter(|&(_, c)| c == wanted)
                .ok_or_else(|| mismatch(&spans))?;
            span.get_or_insert(at..at).end = at + wanted.len_utf8();
        }
        spans.extend(span);
    }
    if characters.next().is_some() {
        Err(mismatch(&spans))
    } else {
        Ok(spans)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_located_whatever_the_spacing() {
        assert_eq!(
            locate("在 New York住", &["在", "NewYork", "住"]),
            Ok(vec![0..3, 4..12, 12..15])
        );
    }

    #[test]
    fn added_dropped_and_changed_characters_are_a_mismatch() {
        for words in [
            &["南京", "市", "长"][..],
            &["南京"],
            &["南京", "巿"],
            &["南京/ns", "市/n"],
            &[],
        ] {
            assert!(locate("南京市", words).is_err(), "{words:?}");
        }
    }

    #[test]
    fn differences_end_at_the_next_shared_boundary() {
        let text = "在南京市长江大桥上";
        let cut = |words: &str| locate(text, &words.split(' ').collect::<Vec<_>>()).unwrap();
        let (left, right) = (cut("在 南京市 长江 大桥 上"), cut("在 南京 市长 江 大桥上"));
        let found: Vec<_> = differences(&left, &right)
            .map(|(l, r)| [spaced(text, l), spaced(text, r)])
            .collect();
        assert_eq!(
            found,
            [["南京市 长江", "南京 市长 江"], ["大桥 上", "大桥上"]]
        );
    }
}
