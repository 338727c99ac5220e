//! Counts right words and tallies the wrong ones.

use std::cmp::Reverse;

use serde::Serialize;

use super::Gold;
use super::errors::{self, ErrorKind, SegmentationError};
use crate::figures::Figures;
use crate::gate::Gate;
use crate::significance::Share;
use crate::words::{Words, differences};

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
    /// How many errors there are of each kind.
    pub error_kinds: Figures<ErrorKind, usize>,
    /// How the scores stand against a baseline, if the caller has checked one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    #[serde(skip)]
    pub(super) every_error: Vec<SegmentationError>,
    #[serde(skip)]
    pub(crate) f1_by_sentence: Vec<Share>,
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
        let mut every_error = Vec::new();
        let mut f1_by_sentence = Vec::with_capacity(predicted.len());
        for (sentence, Words { spans, .. }) in gold.text.sentences.iter().zip(predicted) {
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
                    every_error.push(SegmentationError::new(
                        sentence,
                        std::slice::from_ref(span),
                        &[],
                    ));
                }
            }
            if !overlap {
                for (right, wrong) in differences(&sentence.words, spans) {
                    every_error.push(SegmentationError::new(sentence, right, wrong));
                }
                f1_by_sentence.push(Share {
                    numerator: 2.0 * (all.right - right_before) as f64,
                    denominator: (sentence.words.len() + spans.len()) as f64,
                });
            }
        }
        let kinds = match overlap {
            true => &[ErrorKind::Missing][..],
            false => &[ErrorKind::Split, ErrorKind::Merged, ErrorKind::Crossing],
        };
        let count = |kind| {
            every_error
                .iter()
                .filter(|error| error.kind == kind)
                .count()
        };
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
            errors: errors::commonest(&every_error),
            error_kinds: kinds.iter().map(|&kind| (kind, count(kind))).collect(),
            gate: None,
            every_error,
            f1_by_sentence,
        }
    }
}
