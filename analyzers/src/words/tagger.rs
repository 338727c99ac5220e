//! What part of speech is each word? A linear model chooses from left to right, by the word, its
//! neighbours, their tags in jieba's dictionary, and the two tags before.

use super::lattice::Entry;
use super::model::Tables;
use super::symbols::{Symbols, rank};
use super::vocabulary::extend;
use crate::jieba::builtin;
use crate::jieba::layout::Spelling;

pub(super) const FEATURES: usize = 20;

/// Stands for the tag before the first word.
pub(super) const NO_TAG: usize = 1 << 8;

/// What the tagger knows of a word. The default is the edge of the sentence.
#[derive(Clone, Copy, Default)]
pub(super) struct Word {
    hash: u32,
    first: u32,
    last: u32,
    len: u32,
    /// The kinds of its first and last symbols.
    kinds: u32,
    /// The dictionary's tags for the word, and for its first and last symbols.
    listed: [u32; 3],
}

impl Word {
    pub fn new(text: &str, symbols: &mut Symbols) -> Self {
        let codes = symbols.codes_of(text);
        let (Some(&first), Some(&last)) = (codes.first(), codes.last()) else {
            return Self::default();
        };
        let tag = |codes: &[u16]| {
            let found = builtin::entry(codes, Spelling::Folded);
            found
                .map_or(Entry::default(), |(log, tag)| Entry::new(log, tag))
                .tag()
                + 1
        };
        let listed = [tag(codes), tag(&[first]), tag(&[last])];
        let hash = (codes.iter()).fold(1, |hash, &code| extend(hash, rank(code)));
        let (len, inner) = (codes.len().min(5) as u32, symbols.inner());
        Self {
            hash,
            first: rank(first).into(),
            last: rank(last).into(),
            len,
            kinds: (symbols.kinds[inner.start] as u32) << 3 | symbols.kinds[inner.end - 1] as u32,
            listed,
        }
    }
}

/// The keys of `words[at]`, which follows words tagged `before`, the nearer first.
pub(super) fn keys(words: &[Word], at: usize, before: [usize; 2]) -> [u32; FEATURES] {
    let near = |offset| {
        let word = at.checked_add_signed(offset).and_then(|at| words.get(at));
        word.copied().unwrap_or_default()
    };
    let (previous, word, next) = (near(-1), near(0), near(1));
    let (tag, earlier_tag) = (before[0] as u32, before[1] as u32);
    let features: [[u32; 2]; FEATURES] = [
        [word.hash, 0],
        [previous.hash, 0],
        [next.hash, 0],
        [word.first, word.len.min(2)],
        [word.last, word.len.min(2)],
        [word.kinds, word.len],
        [word.listed[0], 0],
        [word.listed[0], word.len],
        [word.listed[1], word.listed[2]],
        [previous.listed[0], previous.len],
        [next.listed[0], next.len],
        [next.listed[0], near(2).listed[0]],
        [word.listed[0], next.listed[0]],
        [word.hash, next.listed[0]],
        [word.listed[0], next.hash],
        [tag, word.len],
        [tag, earlier_tag],
        [tag, word.hash],
        [tag, word.listed[0]],
        [tag, next.listed[0]],
    ];
    let halves = |value: u32| [value as u16, (value >> 16) as u16];
    std::array::from_fn(|i| {
        features[i]
            .into_iter()
            .flat_map(halves)
            .fold(i as u32 + 1, extend)
    })
}

/// Appends the tag of each word of one line. The model has tags.
pub(super) fn tag<'a>(tables: &Tables<'a>, line: &[&str], tags: &mut Vec<&'a str>) {
    let (mut symbols, names) = (Symbols::default(), Vec::from_iter(tables.tags()));
    let words: Vec<Word> = line
        .iter()
        .map(|word| Word::new(word, &mut symbols))
        .collect();
    let (mut before, mut scores) = ([NO_TAG; 2], vec![0_u16; names.len()]);
    for at in 0..words.len() {
        scores.fill(0);
        for key in keys(&words, at, before) {
            let row = tables.tagger.row(key, names.len());
            (scores.iter_mut().zip(row)).for_each(|(score, &weight)| *score += u16::from(weight));
        }
        let best = (0..names.len()).max_by_key(|&tag| scores[tag]).unwrap_or(0);
        tags.push(names[best]);
        before = [best, before[0]];
    }
}
