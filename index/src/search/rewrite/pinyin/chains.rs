//! Which strings of the index's characters sound like these letters?
//!
//! A chain grows by one character at a time, and only by one that follows its last somewhere in the
//! index. So nothing is indexed for pinyin, and nothing is tried that cannot occur.

use super::syllables::Step;
use crate::error::Result;
use crate::search::vocabulary::{Vocabulary, pair};
use crate::term::{ALONE, Term};
use std::cmp::Reverse;
use zici_analyzers::pinyin::Syllable;
use zici_analyzers::{starts_word, word_frequency};

/// The most chains that go on from one place. Initials need so many; full pinyin has far fewer.
const WIDTH: usize = 600;

#[derive(Clone)]
pub(super) struct Chain {
    /// As a person would write it, with the context if it was given any.
    pub text: String,
    folded: String,
    /// Where the last dictionary word, or the start of one, starts in `folded`.
    word_start: usize,
    /// The dictionary words and lone characters before that.
    earlier_words: u32,
    /// No more documents than this can have it.
    pub documents: u32,
    /// The last character's reading, if it is a rare one that its next neighbour has yet to bear out.
    doubtful: Option<&'static Syllable>,
}

/// A character that may come next.
struct Sound {
    written: char,
    folded: char,
    documents: u32,
    rare: Option<&'static Syllable>,
}

impl Chain {
    fn empty() -> Self {
        Self {
            text: String::new(),
            folded: String::new(),
            word_start: 0,
            earlier_words: 0,
            documents: u32::MAX,
            doubtful: None,
        }
    }

    /// How many dictionary words and lone characters it is made of.
    pub fn words(&self) -> u32 {
        self.earlier_words + words_in(&self.folded[self.word_start..])
    }

    /// None if a rare reading would stand where it is never heard.
    fn with(&self, next: &Sound, documents: u32) -> Option<Self> {
        let last = self.text.chars().next_back();
        let is_heard =
            |rare: &Syllable| last.is_some_and(|last| rare.is_heard_in(last, next.written));
        if self.doubtful.is_some_and(|rare| !is_heard(rare)) {
            return None;
        }
        let push = |text: &str, c: char| [text, c.encode_utf8(&mut [0; 4])].concat();
        let mut longer = Self {
            text: push(&self.text, next.written),
            folded: push(&self.folded, next.folded),
            documents: self.documents.min(documents),
            doubtful: next.rare.filter(|rare| !is_heard(rare)),
            ..*self
        };
        if last.is_some() && !starts_word(&longer.folded[self.word_start..]) {
            (longer.earlier_words, longer.word_start) = (self.words(), self.folded.len());
        }
        Some(longer)
    }
}

fn words_in(start_of_word: &str) -> u32 {
    1 + u32::from(start_of_word.chars().nth(1).is_some() && word_frequency(start_of_word).is_none())
}

/// For each byte of the letters and for their end, the chains from `start` that end there,
/// likeliest first. `before` is the character that the letters follow, if it must be linked.
pub(super) fn chains(
    vocabulary: Vocabulary<'_>,
    steps: &[Vec<Step>],
    start: usize,
    before: Option<char>,
) -> Result<Vec<Vec<Chain>>> {
    let mut arrived = vec![Vec::new(); steps.len() + 1];
    arrived[start] = vec![Chain::empty()];
    if let Some(before) = before {
        arrived[start] = followed_by(vocabulary, &arrived[start], before)?;
    }
    for (at, own) in steps.iter().enumerate().skip(start) {
        arrived[at].sort_by_key(|chain| (chain.earlier_words, Reverse(chain.documents)));
        arrived[at].truncate(WIDTH);
        for step in own {
            if !arrived[at].is_empty() {
                let next = sounds(vocabulary, &step.syllables)?;
                let longer = extended(vocabulary, &arrived[at], &next)?;
                arrived[step.to].extend(longer);
            }
        }
    }
    Ok(arrived)
}

/// Those of `chains` that the character can follow, with it.
pub(super) fn followed_by(
    vocabulary: Vocabulary<'_>,
    chains: &[Chain],
    c: char,
) -> Result<Vec<Chain>> {
    let sound = Sound {
        written: c,
        folded: vocabulary.fold(&c.to_string()).chars().next().unwrap_or(c),
        documents: u32::MAX,
        rare: None,
    };
    extended(vocabulary, chains, &[sound])
}

/// The chains that can end as they are, likeliest first.
pub(super) fn finished(chains: &[Chain]) -> Vec<&Chain> {
    let mut seen = foldhash::HashSet::default();
    let is_new = |chain: &&Chain| chain.doubtful.is_none() && seen.insert(chain.folded.clone());
    let mut finished: Vec<&Chain> = chains.iter().filter(is_new).collect();
    finished.sort_by_cached_key(|chain| (chain.words(), Reverse(chain.documents)));
    finished
}

fn sounds(vocabulary: Vocabulary<'_>, syllables: &[&'static Syllable]) -> Result<Vec<Sound>> {
    let readings = syllables.iter().flat_map(|&syllable| {
        let rare = syllable.rare().map(move |c| (c, Some(syllable)));
        syllable.usual().map(|c| (c, None)).chain(rare)
    });
    let readings: Vec<_> = readings.collect();
    let folded = vocabulary.fold(&readings.iter().map(|(c, _)| c).collect::<String>());
    let sound = |((written, rare), folded)| Sound {
        written,
        folded,
        documents: u32::MAX,
        rare,
    };
    let mut sounds: Vec<Sound> = readings
        .into_iter()
        .zip(folded.chars())
        .map(sound)
        .collect();
    // The dictionary is read fastest in order.
    sounds.sort_by_key(|sound| (sound.folded, sound.rare.is_some()));
    sounds.dedup_by(|later, first| later.folded == first.folded && first.rare.is_none());
    if vocabulary.has_pairs() {
        let alone = sounds
            .iter()
            .map(|sound| Term::Gram(sound.folded.into(), ALONE));
        let counts = vocabulary.documents(&alone.collect::<Vec<_>>())?;
        (sounds.iter_mut().zip(counts)).for_each(|(sound, count)| sound.documents = count);
        sounds.retain(|sound| sound.documents > 0);
    }
    Ok(sounds)
}

fn extended(vocabulary: Vocabulary<'_>, chains: &[Chain], next: &[Sound]) -> Result<Vec<Chain>> {
    if !vocabulary.has_pairs() {
        return Ok(extended_by_dictionary(chains, next));
    }
    let last = |chain: &Chain| chain.folded.chars().next_back();
    let mut chains: Vec<&Chain> = chains.iter().collect();
    chains.sort_by_key(|chain| last(chain));
    let (mut longer, mut pairs) = (Vec::new(), Vec::new());
    for same_end in chains.chunk_by(|a, b| last(a) == last(b)) {
        let counts = match last(same_end[0]) {
            Some(last) => {
                pairs.clear();
                pairs.extend(next.iter().map(|sound| pair(last, sound.folded)));
                vocabulary.documents(&pairs)?
            }
            None => next.iter().map(|sound| sound.documents).collect(),
        };
        for (sound, count) in next.iter().zip(counts).filter(|(_, count)| *count > 0) {
            longer.extend(same_end.iter().filter_map(|chain| chain.with(sound, count)));
        }
    }
    Ok(longer)
}

/// An index of words has no pairs to follow, so a chain is one word of jieba's dictionary.
fn extended_by_dictionary(chains: &[Chain], next: &[Sound]) -> Vec<Chain> {
    let mut longer = Vec::new();
    for chain in chains {
        let mut word = chain.folded.clone();
        for sound in next {
            word.truncate(chain.folded.len());
            word.push(sound.folded);
            if starts_word(&word) {
                let documents = word_frequency(&word).map_or(1, |frequency| frequency as u32);
                let own = chain.with(sound, documents);
                longer.extend(own.map(|own| Chain { documents, ..own }));
            }
        }
    }
    longer
}
