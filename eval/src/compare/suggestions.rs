//! Strings that a segmenter keeps cutting apart although they behave as one word.
//!
//! A run of tokens is offered if it is frequent, if its parts mostly occur inside it, and if it is
//! not itself mostly part of something longer.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use zici_analyzers::{Analyzer, is_cjk};

use crate::document::{Document, texts};
use crate::error::Result;
use crate::progress::Progress;

const FEWEST_OCCURRENCES: u32 = 5;
const MOST_PIECES: usize = 4;
const MOST_CHARACTERS: usize = 6;
const MOST_SUGGESTIONS: usize = 200;
/// Occurrences of the whole over the geometric mean of its two sides', wherever it is split.
const LEAST_COHESION: f64 = 0.3;
/// With one neighbour more often than this, the run is a fragment.
const MOST_DOMINANCE: f64 = 0.7;
/// Words that glue phrases together and almost never stand in a name or a term.
const FUNCTION_WORDS: &str = "的 了 着 是 在 和 与 及 或 等 也 都 就 而 被 把 将 对 从 向 于 之 其 这 那 我 你 他 她 它 有 为 以 由 不";
/// Stands between runs of adjacent CJK tokens.
const BREAK: u32 = 0;

/// A candidate for a user dictionary.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SuggestedWord {
    /// As the corpus first writes it.
    pub word: String,
    /// How jieba cuts it, with spaces.
    pub cut: String,
    /// How often it does so in the sample.
    pub count: u32,
}

/// The count and first place of each run of terms.
type Runs<'t> = HashMap<&'t [u32], (u32, usize)>;

/// The most frequent first.
pub(super) fn find(
    segmenter: &dyn Analyzer,
    documents: &[Document],
    progress: &mut Progress,
) -> Result<Vec<SuggestedWord>> {
    let stream = Stream::of(segmenter, documents, progress)?;
    let counts = frequent_runs(&stream.terms, progress)?;
    let count = |run: &[u32]| counts.get(run).map_or(0.0, |&(count, _)| f64::from(count));
    let mut commonest_extension: HashMap<&[u32], u32> = HashMap::default();
    for (run, &(count, _)) in counts.iter().filter(|(run, _)| run.len() > 2) {
        for inner in [&run[1..], &run[..run.len() - 1]] {
            let most = commonest_extension.entry(inner).or_default();
            *most = count.max(*most);
        }
    }
    let mut words = Vec::new();
    for (&run, &(occurrences, first)) in counts
        .iter()
        .filter(|(run, _)| (2..=MOST_PIECES).contains(&run.len()))
    {
        let whole = f64::from(occurrences);
        let cohesive = (1..run.len())
            .all(|at| whole >= LEAST_COHESION * (count(&run[..at]) * count(&run[at..])).sqrt());
        let fragment = commonest_extension
            .get(run)
            .is_some_and(|&most| f64::from(most) > MOST_DOMINANCE * whole);
        if cohesive && !fragment {
            words.extend(stream.suggestion(first..first + run.len(), occurrences));
        }
    }
    words.sort_by(|a, b| {
        b.count
            .cmp(&a.count)
            .then_with(|| (&a.word, &a.cut).cmp(&(&b.word, &b.cut)))
    });
    let mut seen = HashSet::default();
    words.retain(|word| seen.insert(word.word.clone()));
    words.truncate(MOST_SUGGESTIONS);
    Ok(words)
}

/// Up to one piece longer than a suggestion, to tell which suggestions are fragments.
fn frequent_runs<'t>(terms: &'t [u32], progress: &mut Progress) -> Result<Runs<'t>> {
    let mut frequent = Runs::default();
    let mut starts: Vec<usize> = (0..terms.len()).collect();
    for length in 1..=MOST_PIECES + 1 {
        progress.step("looking for new words", length - 1, MOST_PIECES + 1)?;
        // The stream ends with a break, so a run that holds none can always grow by one.
        starts.retain(|&at| terms[at + length - 1] != BREAK);
        let mut counts = Runs::default();
        for &at in &starts {
            counts.entry(&terms[at..at + length]).or_insert((0, at)).0 += 1;
        }
        counts.retain(|_, (count, _)| *count >= FEWEST_OCCURRENCES);
        starts.retain(|&at| counts.contains_key(&terms[at..at + length]));
        frequent.extend(counts);
    }
    Ok(frequent)
}

/// The corpus's CJK tokens as numbers, each with the characters that it came from.
struct Stream<'d> {
    terms: Vec<u32>,
    sources: Vec<&'d str>,
    function_words: Range<u32>,
}

impl<'d> Stream<'d> {
    fn of(
        segmenter: &dyn Analyzer,
        documents: &'d [Document],
        progress: &mut Progress,
    ) -> Result<Self> {
        let mut numbers: HashMap<Box<str>, u32> = FUNCTION_WORDS
            .split(' ')
            .map(Box::from)
            .zip(BREAK + 1..)
            .collect();
        let function_words = BREAK + 1..numbers.len() as u32 + 1;
        let mut stream = Self {
            terms: Vec::new(),
            sources: Vec::new(),
            function_words,
        };
        for (done, chunk) in documents.chunks(64).enumerate() {
            progress.step("collecting words", done * 64, documents.len())?;
            for text in texts(chunk) {
                let mut end = 0;
                segmenter.analyze(text, &mut |token| {
                    let source = &text[token.start..token.end];
                    if !source.chars().all(is_cjk) {
                        return;
                    }
                    if std::mem::replace(&mut end, token.end) != token.start {
                        stream.push(BREAK, "");
                    }
                    let number = numbers.get(token.term).copied().unwrap_or_else(|| {
                        let next = numbers.len() as u32 + 1;
                        numbers.insert(token.term.into(), next);
                        next
                    });
                    stream.push(number, source);
                });
                stream.push(BREAK, "");
            }
        }
        Ok(stream)
    }

    fn push(&mut self, term: u32, source: &'d str) {
        self.terms.push(term);
        self.sources.push(source);
    }

    fn suggestion(&self, run: Range<usize>, count: u32) -> Option<SuggestedWord> {
        let is_phrase = self.terms[run.clone()]
            .iter()
            .any(|term| self.function_words.contains(term));
        let (word, cut) = (
            self.sources[run.clone()].concat(),
            self.sources[run].join(" "),
        );
        (!is_phrase && word.chars().count() <= MOST_CHARACTERS).then_some(SuggestedWord {
            word,
            cut,
            count,
        })
    }
}
