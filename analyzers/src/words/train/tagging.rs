//! Learns parts of speech: logistic regression for each word, given the right tags before it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Example;
use super::learner::{Learner, exponentiate, gradient, quantize};
use crate::words::model::{ModelError, Rows, is_tag};
use crate::words::symbols::Symbols;
use crate::words::table::MAX_ROW_BYTES;
use crate::words::tagger::{FEATURES, NO_TAG, Word, keys};

const RATE: f32 = 0.3;
const MARGIN: f32 = 2.0;
/// A row with no weight this great is left out.
const LEAST_KEPT: u8 = 8;

pub(super) struct Tagging<'a> {
    pub names: Vec<&'a str>,
    /// For each word of each sentence, its rows in the learner and its tag.
    sentences: Vec<Vec<([u32; FEATURES], usize)>>,
    rows: HashMap<u32, u32>,
}

impl<'a> Tagging<'a> {
    /// Takes those of `examples` that have a tag for each word.
    pub fn new(examples: &[Example<'a>]) -> Result<Self, ModelError> {
        let tagged = examples.iter().filter(|example| {
            example.tags.len() == example.words.len() && example.tags.iter().all(|tag| is_tag(tag))
        });
        let names = tagged
            .clone()
            .flat_map(|example| example.tags)
            .map(String::as_str);
        let names = Vec::from_iter(names.collect::<BTreeSet<_>>());
        if names.len() > MAX_ROW_BYTES {
            return Err(ModelError::TooManyTags(names.len()));
        }
        let (mut rows, mut symbols) = (HashMap::default(), Symbols::default());
        let sentence = |example: &Example<'_>| {
            let words: Vec<Word> = example
                .words()
                .map(|word| Word::new(word, &mut symbols))
                .collect();
            let mut before = [NO_TAG; 2];
            let word = |(at, name): (usize, &String)| {
                let features = keys(&words, at, before).map(|key| {
                    let next = rows.len() as u32;
                    *rows.entry(key).or_insert(next)
                });
                before = [
                    names.partition_point(|other| *other < name.as_str()),
                    before[0],
                ];
                (features, before[0])
            };
            example.tags.iter().enumerate().map(word).collect()
        };
        Ok(Self {
            sentences: tagged.map(sentence).collect(),
            names,
            rows,
        })
    }

    pub fn len(&self) -> usize {
        self.sentences.len()
    }

    pub fn learner(&self) -> Learner {
        Learner::new(self.rows.len(), self.names.len(), RATE)
    }

    /// Takes one step on sentence number `number`.
    pub fn learn(&self, number: usize, learner: &mut Learner) {
        let mut scores = vec![0.0; self.names.len()];
        for (rows, tag) in &self.sentences[number] {
            scores.fill(0.0);
            rows.iter()
                .for_each(|&row| learner.add_to(row, &mut scores));
            scores[*tag] -= MARGIN;
            exponentiate(&mut scores);
            let square = gradient(&mut scores, *tag);
            if square > 0.0 {
                rows.iter()
                    .for_each(|&row| learner.update(row, &scores, square));
            }
        }
        learner.next_step();
    }

    pub fn rows(&self, learner: &Learner) -> Rows {
        let row = |(&key, &row): (&u32, &u32)| {
            let mut weights = vec![0.0; self.names.len()];
            learner.add_to(row, &mut weights);
            (key, quantize(&weights).collect::<Vec<u8>>())
        };
        let mut rows: Rows = (self.rows.iter().map(row))
            .filter(|(_, row)| row.iter().any(|&weight| weight >= LEAST_KEPT))
            .collect();
        rows.sort_unstable();
        rows
    }
}
