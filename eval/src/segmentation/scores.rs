//! Counts right words and tallies the wrong ones.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::Serialize;

use super::Gold;
use crate::significance::Share;
use crate::words::{Words, differences, spaced};

const ERRORS_LISTED: usize = 20;

/// A word is right if it starts and ends where a gold word does.
///
/// An analyzer whose tokens overlap could emit every substring and miss nothing, so it has no
/// precision, recall or F1, only a `coverage`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SegmentationScores {
    /// Right words over predicted words.
    pub precision: Option<f64>,
    /// Right words over gold words.
    pub recall: Option<f64>,
    /// The harmonic mean of precision and recall.
    pub f1: Option<f64>,
    /// The share of gold words that are emitted as a token; for a segmenter, its recall.
    pub coverage: f64,
    /// The share of gold words outside the vocabulary, if one was given.
    pub oov_rate: Option<f64>,
    /// Coverage of the gold words outside the vocabulary, if there are any.
    pub oov_recall: Option<f64>,
    /// Coverage of the gold words in the vocabulary, if there are any.
    pub iv_recall: Option<f64>,
    /// Sentences scored.
    pub sentences: usize,
    /// Words in the gold standard, punctuation included.
    pub gold_words: usize,
    /// Tokens, plus characters that no token covers.
    pub predicted_words: usize,
    /// The commonest errors, most frequent first.
    pub errors: Vec<SegmentationError>,
    #[serde(skip)]
    pub(crate) f1_by_sentence: Vec<Share>,
}

/// A stretch of text that was cut wrongly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SegmentationError {
    /// The gold words, separated by spaces.
    pub gold: String,
    /// The predicted words; empty when overlapping tokens do not include the gold word.
    pub predicted: String,
    /// How often it happened.
    pub count: usize,
    /// The line of the gold file where it happened first.
    pub line: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    right: usize,
    all: usize,
}

impl Tally {
    fn add(&mut self, is_right: bool) {
        self.right += usize::from(is_right);
        self.all += 1;
    }

    fn share(self) -> Option<f64> {
        (self.all > 0).then(|| self.right as f64 / self.all as f64)
    }
}

impl SegmentationScores {
    pub(super) fn new(gold: &Gold, predicted: &[Words]) -> Self {
        let overlap = predicted.iter().any(|words| words.overlap);
        let [mut all, mut known, mut unknown] = [Tally::default(); 3];
        let mut errors: HashMap<(String, String), (usize, usize)> = HashMap::default();
        let mut f1_by_sentence = Vec::with_capacity(predicted.len());
        for (sentence, Words { spans, .. }) in gold.text.sentences.iter().zip(predicted) {
            let mut note_error = |gold, predicted| {
                errors
                    .entry((gold, predicted))
                    .or_insert((0, sentence.line))
                    .0 += 1
            };
            let right_before = all.right;
            for span in &sentence.words {
                let word = &sentence.text[span.clone()];
                let is_right = spans
                    .binary_search_by_key(&(span.start, Reverse(span.end)), |s| {
                        (s.start, Reverse(s.end))
                    })
                    .is_ok();
                all.add(is_right);
                if let Some(vocabulary) = &gold.vocabulary {
                    if vocabulary.contains(word) {
                        &mut known
                    } else {
                        &mut unknown
                    }
                    .add(is_right);
                }
                if overlap && !is_right {
                    note_error(word.to_owned(), String::new());
                }
            }
            if !overlap {
                for (right, wrong) in differences(&sentence.words, spans) {
                    note_error(spaced(&sentence.text, right), spaced(&sentence.text, wrong));
                }
                f1_by_sentence.push(Share {
                    numerator: 2.0 * (all.right - right_before) as f64,
                    denominator: (sentence.words.len() + spans.len()) as f64,
                });
            }
        }
        let mut errors: Vec<_> = errors
            .into_iter()
            .map(|((gold, predicted), (count, line))| SegmentationError {
                gold,
                predicted,
                count,
                line,
            })
            .collect();
        errors.sort_by(|a, b| {
            (b.count, a.line, &a.gold, &a.predicted).cmp(&(a.count, b.line, &b.gold, &b.predicted))
        });
        errors.truncate(ERRORS_LISTED);

        let predicted_words = predicted.iter().map(|words| words.spans.len()).sum();
        let coverage = all.share().unwrap_or(0.0);
        Self {
            precision: Tally {
                right: all.right,
                all: predicted_words,
            }
            .share()
            .filter(|_| !overlap),
            recall: (!overlap).then_some(coverage),
            f1: (!overlap).then(|| Share::total(&f1_by_sentence).ratio()),
            coverage,
            oov_rate: gold
                .vocabulary
                .as_ref()
                .map(|_| unknown.all as f64 / all.all as f64),
            oov_recall: unknown.share(),
            iv_recall: known.share(),
            sentences: predicted.len(),
            gold_words: all.all,
            predicted_words,
            errors,
            f1_by_sentence,
        }
    }
}
