//! An external segmenter's answers, replayed as an [`Analyzer`].

use std::ops::Range;
use std::time::Instant;

use foldhash::{HashMap, HashSet};
use zici_analyzers::{Analyzer, Folds, Token};

use crate::error::Result;
use crate::program::Program;
use crate::progress::Progress;
use crate::words::{Mismatch, locate};

/// What becomes of a program's words that hold no letter or digit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Punctuation {
    /// They are words, as in a gold standard.
    Keep,
    /// They take no position, as with the built-in segmenters: 人，在 matches the phrase 人在.
    Drop,
}

/// Knows the lines that it recorded and no others. Terms are folded, so that a program competes in
/// search on how it cuts words and not on letter case.
pub(crate) struct Transcript {
    words_of_line: HashMap<Box<str>, Vec<Range<usize>>>,
    punctuation: Punctuation,
    pub seconds: f64,
}

impl Transcript {
    pub fn record<'t>(
        program: &Program,
        texts: impl IntoIterator<Item = &'t str>,
        punctuation: Punctuation,
        progress: &mut Progress,
    ) -> Result<Self> {
        let mut seen = HashSet::default();
        let questions: Vec<&str> = texts
            .into_iter()
            .flat_map(lines)
            .map(|(_, line)| line)
            .filter(|line| seen.insert(*line))
            .collect();
        let mut words_of_line = HashMap::default();
        let started = Instant::now();
        program.run(&questions, progress, |index, answer| {
            let words: Vec<&str> = answer
                .trim_start_matches('\u{feff}')
                .split_whitespace()
                .collect();
            let spans =
                locate(questions[index], &words).map_err(|Mismatch { expected, found }| {
                    format!("changed the text: given {expected}, it wrote {found}")
                })?;
            words_of_line.insert(questions[index].into(), spans);
            Ok(())
        })?;
        Ok(Self {
            words_of_line,
            punctuation,
            seconds: started.elapsed().as_secs_f64(),
        })
    }
}

impl Analyzer for Transcript {
    // Not the command: an index records its analyzer's name.
    fn name(&self) -> &str {
        "external"
    }

    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        let folds = Folds::default();
        let mut term = String::new();
        let mut position = 0;
        for (offset, line) in lines(text) {
            for word in self.words_of_line.get(line).into_iter().flatten() {
                folds.fold(&line[word.clone()], &mut term);
                let wanted = self.punctuation == Punctuation::Keep
                    || term.chars().any(char::is_alphanumeric);
                if wanted && !term.is_empty() {
                    emit(Token {
                        term: &term,
                        start: offset + word.start,
                        end: offset + word.end,
                        position,
                    });
                    position += 1;
                }
            }
        }
    }
}

/// The trimmed, non-empty lines of `text` with their offsets. Languages differ on what ends a line
/// and what is a space, so whatever any of them might take for either ends one here.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}'))
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(move |line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}
