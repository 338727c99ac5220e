//! Each stretch that was cut wrongly, and how.

use std::io;
use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;
use serde::Serialize;
use zici_base::{Cell, CsvWriter};

use super::SegmentationScores;
use super::gold::Sentence;
use crate::words::{spaced, surroundings};

pub(crate) const ERRORS_LISTED: usize = 20;
const CONTEXT_CHARACTERS: usize = 8;

/// How predicted words differ from the gold ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// One gold word became several.
    Split,
    /// Several gold words became one.
    Merged,
    /// A predicted word starts or ends inside a gold word and runs into the next.
    Crossing,
    /// Overlapping tokens do not include the gold word.
    Missing,
}

impl ErrorKind {
    pub(crate) fn name(self) -> &'static str {
        ["split", "merged", "crossing", "missing"][self as usize]
    }
}

/// A stretch of text that was cut wrongly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SegmentationError {
    /// The gold words, separated by spaces.
    pub gold: String,
    /// The predicted words; empty when overlapping tokens do not include the gold word.
    pub predicted: String,
    /// How they differ.
    pub kind: ErrorKind,
    /// How often it happened.
    pub count: usize,
    /// The line of the gold file where it happened first, or where that sentence starts.
    pub line: usize,
    /// The text there, with the stretch in 【】.
    pub context: String,
}

impl SegmentationError {
    pub(super) fn new(
        sentence: &Sentence,
        gold: &[Range<usize>],
        predicted: &[Range<usize>],
    ) -> Self {
        let (text, span) = (&sentence.text, gold[0].start..gold[gold.len() - 1].end);
        let around = surroundings(text, span.clone(), CONTEXT_CHARACTERS);
        let (before, after) = (&text[around.start..span.start], &text[span.end..around.end]);
        Self {
            gold: spaced(text, gold),
            predicted: spaced(text, predicted),
            kind: match (gold.len(), predicted.len()) {
                (_, 0) => ErrorKind::Missing,
                (1, _) => ErrorKind::Split,
                (_, 1) => ErrorKind::Merged,
                _ => ErrorKind::Crossing,
            },
            count: 1,
            line: sentence.line,
            context: format!("{before}【{}】{after}", &text[span]),
        }
    }
}

/// The errors that recur most, each once with its count.
pub(super) fn commonest(errors: &[SegmentationError]) -> Vec<SegmentationError> {
    let mut alike: HashMap<_, (usize, usize)> = HashMap::default();
    for (place, error) in errors.iter().enumerate() {
        alike
            .entry((&error.gold, &error.predicted))
            .or_insert((0, place))
            .0 += 1;
    }
    let mut alike: Vec<_> = alike.into_values().collect();
    alike.sort_by_key(|&(count, first)| (std::cmp::Reverse(count), first));
    let counted = |(count, first): (usize, usize)| SegmentationError {
        count,
        ..errors[first].clone()
    };
    alike.into_iter().take(ERRORS_LISTED).map(counted).collect()
}

impl SegmentationScores {
    /// Writes every error in the order of the text, for a spreadsheet: as CSV, or with tabs if
    /// `name` ends in `.tsv`.
    pub fn write_errors(&self, name: &Path, out: impl io::Write) -> io::Result<()> {
        let is_tsv = name
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("tsv"));
        let mut table = if is_tsv {
            CsvWriter::tab_separated(out)?
        } else {
            CsvWriter::for_excel(out)?
        };
        table.row(["line", "kind", "gold", "predicted", "context"])?;
        for error in &self.every_error {
            let texts = [
                error.kind.name(),
                &error.gold,
                &error.predicted,
                &error.context,
            ]
            .map(Cell::from);
            table.row([Cell::Number(error.line as f64)].into_iter().chain(texts))?;
        }
        table.finish().map(drop)
    }
}
