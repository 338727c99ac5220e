//! `--pinyin`: Latin letters of the query also stand for the Chinese that the index has of that sound.

mod chains;
mod syllables;

use super::alternatives::{Expander, Other, Piece};
use crate::error::{IndexError, Result};
use crate::search::vocabulary::Vocabulary;
use crate::term::Term;
use chains::{Chain, chains, finished, followed_by};
use std::cell::Cell;
use std::ops::Range;
use syllables::{Step, Style, steps};
use zici_analyzers::pinyin::Syllable;
use zici_analyzers::{Folds, is_cjk, word_frequency};

/// A long sentence. A longer run of letters is not pinyin.
const MAX_LETTERS: usize = 128;
/// In one query. Each may take milliseconds.
const MAX_WORDS: usize = 64;
/// For one piece. Each costs about as much as a search for it.
const MAX_OTHERS: usize = 24;
/// Chains that are looked for in the documents before a piece is given up.
const MAX_TRIALS: usize = 96;

/// The worth of a chain that has more dictionary words than the best, so is likely no word.
const NOT_A_WORD: f32 = 0.6;
/// Of a word that is usually read otherwise, as 银行 is not `yinxing`.
const MISREAD: f32 = 0.5;
/// Of any, if documents have the letters themselves.
const ALSO_LATIN: f32 = 0.7;
/// Of one that does not go with the query's characters beside it, if another does.
const UNLINKED: f32 = 0.6;
/// A shorter part of a sentence is worth less in proportion.
const WHOLE_PART_CHARS: f32 = 4.0;

pub(super) struct Pinyin<'a> {
    vocabulary: Vocabulary<'a>,
    words_read: Cell<usize>,
}

/// Letters of the query that may be pinyin.
struct Run {
    /// Lower-case ASCII, apostrophes and spaces.
    letters: String,
    /// Where each of those, and their end, is in the text.
    offsets: Vec<usize>,
    /// The Chinese characters that it touches.
    neighbours: [Option<char>; 2],
}

impl Expander for Pinyin<'_> {
    /// `-css` must not bar every word with those initials.
    const EXPANDS_EXCLUSIONS: bool = false;

    /// For `gu tai dian chi`, whose syllables say too little one by one.
    fn joins(&self, words: &[&str]) -> usize {
        let is_syllable = |word: &&&str| {
            let letters: Option<String> = word.chars().take(8).map(letter).collect();
            letters.is_some_and(|own| Syllable::starting(&own).any(|(len, _)| len == own.len()))
        };
        words.iter().take_while(is_syllable).count()
    }

    fn pieces(&self, text: &str) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for run in runs(text) {
            for style in [Style::Full, Style::Initials, Style::LastShort] {
                let steps = steps(&run.letters, style);
                if steps[0].is_empty() {
                    continue;
                }
                self.count_word()?;
                let found = self.read(&run, &steps, style)?;
                let is_read = !found.is_empty();
                pieces.extend(found);
                if is_read {
                    break;
                }
            }
        }
        Ok(pieces)
    }
}

impl<'a> Pinyin<'a> {
    pub fn new(vocabulary: Vocabulary<'a>) -> Self {
        Self {
            vocabulary,
            words_read: Cell::new(0),
        }
    }

    fn count_word(&self) -> Result<()> {
        if self.words_read.replace(self.words_read.get() + 1) < MAX_WORDS {
            return Ok(());
        }
        Err(IndexError::BadOption(format!(
            "the query has more than {MAX_WORDS} words that may be pinyin; shorten it, or search with --pinyin=0"
        )))
    }

    fn read(&self, run: &Run, steps: &[Vec<Step>], style: Style) -> Result<Vec<Piece>> {
        let (len, is_latin) = (steps.len(), self.is_term(&run.letters)?);
        let piece = |letters: Range<usize>, others| Piece {
            range: run.offsets[letters.start]..run.offsets[letters.end],
            is_kept: true,
            others,
        };
        let mut arrived = chains(self.vocabulary, steps, 0, None)?;
        let mut others = self.linked(run, steps, &arrived[len])?;
        let worth = if others.is_empty() { 1.0 } else { UNLINKED };
        for mut other in self.occurring(&arrived[len], &run.letters)? {
            // One character is vague, and the neighbours have said which is meant.
            let is_vague = worth < 1.0 && other.text.chars().nth(1).is_none();
            if !is_vague && others.iter().all(|linked| linked.text != other.text) {
                other.worth *= worth;
                others.push(other);
            }
        }
        if is_latin && style != Style::Full {
            // Almost any letters are the initials of something, so `css` takes only real words.
            others.retain(|other| word_frequency(&self.vocabulary.fold(&other.text)).is_some());
        }
        if !others.is_empty() {
            if is_latin {
                others
                    .iter_mut()
                    .for_each(|other| other.worth *= ALSO_LATIN);
            }
            return Ok(vec![piece(0..len, others)]);
        } else if is_latin || style != Style::Full {
            return Ok(Vec::new());
        }
        // No document has it all, as with a sentence: take the longest part that one has, and go on.
        let (mut pieces, mut start) = (Vec::new(), 0);
        while start < len {
            let mut longest = None;
            for end in (start + 1..=len).rev().filter(|&end| end - start < len) {
                let others = self.occurring(&arrived[end], &run.letters[start..end])?;
                if !others.is_empty() {
                    longest = Some((end, others));
                    break;
                }
            }
            let next_syllable = steps[start].last().map_or(len, |step| step.to);
            let (end, mut others) = longest.unwrap_or((next_syllable, Vec::new()));
            // Each part weighs as one Latin word, however little of the sentence it is.
            for other in &mut others {
                other.worth *= (other.text.chars().count() as f32 / WHOLE_PART_CHARS).min(1.0);
            }
            pieces.extend((!others.is_empty()).then(|| piece(start..end, others)));
            start = end;
            arrived = chains(self.vocabulary, steps, start, None)?;
        }
        // Lone syllables are found in any English word.
        let has_word = |piece: &Piece| piece.others[0].text.chars().nth(1).is_some();
        Ok(if pieces.iter().any(has_word) {
            pieces
        } else {
            Vec::new()
        })
    }

    fn is_term(&self, letters: &str) -> Result<bool> {
        Ok(self.vocabulary.documents(&[Term::new(letters)])?[0] > 0)
    }

    /// The readings that occur beside the run's neighbours: both if any does, or else one.
    fn linked(&self, run: &Run, steps: &[Vec<Step>], bare: &[Chain]) -> Result<Vec<Other>> {
        let mut contexts = match run.neighbours {
            [None, None] => Vec::new(),
            [before, after] => vec![[before, after], [before, None], [None, after]],
        };
        contexts.retain(|context| *context != [None, None]);
        contexts.dedup();
        for [before, after] in contexts {
            let mut ends = match before {
                Some(_) => chains(self.vocabulary, steps, 0, before)?.swap_remove(steps.len()),
                None => bare.to_vec(),
            };
            if let Some(after) = after {
                ends = followed_by(self.vocabulary, &ends, after)?;
            }
            let mut others = self.occurring(&ends, &run.letters)?;
            for other in &mut others {
                let [start, cut] = [before, after].map(|c| c.map_or(0, char::len_utf8));
                let own = other.text[start..other.text.len() - cut].to_owned();
                other.in_context = Some(std::mem::replace(&mut other.text, own));
            }
            if !others.is_empty() {
                return Ok(others);
            }
        }
        Ok(Vec::new())
    }

    /// The likeliest of the chains that some document has.
    fn occurring(&self, chains: &[Chain], letters: &str) -> Result<Vec<Other>> {
        let (mut others, mut fewest_words) = (Vec::new(), None);
        for chain in finished(chains).into_iter().take(MAX_TRIALS) {
            let is_proved = self.vocabulary.counts_prove(&chain.text);
            if others.len() < MAX_OTHERS && (is_proved || self.vocabulary.holds(&chain.text)?) {
                let is_word = chain.words() == *fewest_words.get_or_insert(chain.words());
                let worth = if is_word { 1.0 } else { NOT_A_WORD };
                others.push(Other {
                    text: chain.text.clone(),
                    in_context: None,
                    worth: worth
                        * if is_misread(&chain.text, letters) {
                            MISREAD
                        } else {
                            1.0
                        },
                });
            }
        }
        Ok(others)
    }
}

/// Whether a word of two characters is known to have a syllable that the letters lack.
fn is_misread(word: &str, letters: &str) -> bool {
    let [first, second] = word.chars().collect::<Vec<_>>()[..] else {
        return false;
    };
    let readings = Syllable::of(first).chain(Syllable::of(second));
    let mut heard = readings
        .filter(|syllable| syllable.is_heard_in(first, second))
        .peekable();
    heard.peek().is_some() && heard.all(|syllable| !letters.contains(syllable.spelling()))
}

/// What a character stands for in pinyin, whatever its case, width or tone mark.
fn letter(c: char) -> Option<char> {
    if "üǖǘǚǜÜ".contains(c) {
        return Some('v');
    } else if is_cjk(c) {
        return None;
    }
    let mut folded = String::new();
    Folds::default().fold(c.encode_utf8(&mut [0; 4]), &mut folded);
    match folded.as_bytes() {
        &[own @ (b'a'..=b'z' | b'\'')] => Some(own.into()),
        _ => (c == ' ').then_some(c),
    }
}

fn runs(text: &str) -> Vec<Run> {
    let read: Vec<(usize, Option<char>)> =
        text.char_indices().map(|(at, c)| (at, letter(c))).collect();
    let stretches = read.chunk_by(|a, b| a.1.is_some() == b.1.is_some());
    let runs = stretches.filter_map(|stretch| {
        let is_letter = |own: &(usize, Option<char>)| own.1.is_some_and(|c| c.is_ascii_lowercase());
        let own =
            &stretch[stretch.iter().position(is_letter)?..=stretch.iter().rposition(is_letter)?];
        let (start, last) = (own[0].0, own[own.len() - 1].0);
        let end = last + text[last..].chars().next()?.len_utf8();
        let beside = [
            text[..start].chars().next_back(),
            text[end..].chars().next(),
        ];
        // Not the T of T恤, nor the letters of `mp3`.
        let is_in_code = beside
            .iter()
            .flatten()
            .any(|&c| c.is_alphanumeric() && !is_cjk(c));
        ((2..=MAX_LETTERS).contains(&own.len()) && !is_in_code).then(|| Run {
            letters: own.iter().filter_map(|own| own.1).collect(),
            offsets: own.iter().map(|own| own.0).chain([end]).collect(),
            neighbours: beside.map(|c| c.filter(|&c| is_cjk(c))),
        })
    });
    runs.collect()
}
