//! Learns where words end: a conditional random field over the four places, trained with a margin.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::Example;
use super::learner::{Learner, exponentiate, gradient, quantize};
use super::parts::{Part, Parts};
use crate::words::features::{BEGIN, Batch, END, MIDDLE, SINGLE, Template};
use crate::words::model::{Rows, Tables, WEIGHT_SCALE};
use crate::words::symbols::Kind;
use crate::words::vocabulary::Vocabulary;

const RATE: f32 = 0.3;
/// By how much the right place is to beat the others.
const MARGIN: f32 = 4.0;
/// How much of a base model's weights is kept. Its standard is not the user's.
const BASE_SHARE: f32 = 0.5;
/// A row of a sparse table with no weight this great is left out.
const LEAST_KEPT: u8 = 6;

const TEMPLATES: usize = Template::ALL.len();

/// Weights in the learner, and the symbols that they are for.
#[derive(Clone, Copy)]
struct Span {
    row: u32,
    /// How far back from the anchor the first symbol is.
    behind: u8,
    width: u8,
}

/// A batch of gold symbols.
struct Sequence {
    first_anchor: usize,
    /// For each anchor and template, the number of its key.
    keys: Vec<[u32; TEMPLATES]>,
    /// The right place of each symbol, or none for one that always stands alone.
    places: Vec<Option<u8>>,
}

pub(super) struct Cutting<'a> {
    base: Option<&'a Tables<'a>>,
    parts: Parts,
    sequences: Vec<Sequence>,
    key_numbers: HashMap<(u8, u32), u32>,
    /// For each key's number, the key and where its spans are.
    keys: Vec<(u32, Range<u32>)>,
    spans: Vec<Span>,
    part_rows: HashMap<Part, u32>,
    rows: u32,
}

impl<'a> Cutting<'a> {
    pub fn new(base: Option<&'a Tables<'a>>) -> Self {
        Self {
            base,
            parts: Parts::new(),
            sequences: Vec::new(),
            key_numbers: HashMap::default(),
            keys: Vec::new(),
            spans: Vec::new(),
            part_rows: HashMap::default(),
            rows: 0,
        }
    }

    pub fn add(&mut self, example: &Example<'_>, vocabulary: &Vocabulary) {
        let (mut batch, mut at) = (Batch::default(), 0);
        while at < example.text.len() {
            at = batch.symbols.read(example.text, at, false);
            batch.look_up(|hash| vocabulary.row(hash));
            let (kinds, starts) = (&batch.symbols.kinds, &batch.symbols.starts);
            let begins = |i: usize| {
                let is_gold = example
                    .words
                    .binary_search_by_key(&starts[i], |word| word.start);
                is_gold.is_ok() || kinds[i].stands_alone() || kinds[i - 1].stands_alone()
            };
            let place = |(i, kind): (usize, &Kind)| {
                (!kind.stands_alone()).then(|| match (begins(i), begins(i + 1)) {
                    (true, false) => BEGIN,
                    (false, false) => MIDDLE,
                    (false, true) => END,
                    (true, true) => SINGLE,
                } as u8)
            };
            let keys = batch.anchors().map(|anchor| {
                let keys = batch.keys(anchor);
                Template::ALL.map(|template| self.number(template, keys[template as usize]))
            });
            let sequence = Sequence {
                first_anchor: batch.anchors().start,
                keys: keys.collect(),
                // Rows reach a little past the margin.
                places: kinds
                    .iter()
                    .enumerate()
                    .map(place)
                    .chain([None; 2])
                    .collect(),
            };
            self.sequences.push(sequence);
        }
    }

    fn number(&mut self, template: Template, key: u32) -> u32 {
        *self
            .key_numbers
            .entry((template as u8, key))
            .or_insert_with(|| {
                let first = self.spans.len() as u32;
                let (behind, width) = template.reach();
                for part in self.parts.of(template, key) {
                    let width = width as u8 - 2 * part.inset;
                    let row = *self.part_rows.entry(part).or_insert_with(|| {
                        self.rows += u32::from(width);
                        self.rows - u32::from(width)
                    });
                    let behind = behind as u8 - part.inset;
                    self.spans.push(Span { row, behind, width });
                }
                self.keys.push((key, first..self.spans.len() as u32));
                self.keys.len() as u32 - 1
            })
    }

    pub fn len(&self) -> usize {
        self.sequences.len()
    }

    pub fn learner(&self) -> Learner {
        Learner::new(self.rows as usize, 4, RATE)
    }

    /// Takes one step on sequence number `number`.
    pub fn learn(&self, number: usize, learner: &mut Learner) {
        let sequence = &self.sequences[number];
        let mut scores = vec![[0.0; 4]; sequence.places.len()];
        self.for_each_span(sequence, |row, symbols| {
            learner.add_to(row, scores[symbols].as_flattened_mut());
        });
        if let Some(base) = self.base {
            for (anchor, numbers) in (sequence.first_anchor..).zip(&sequence.keys) {
                for (template, &number) in Template::ALL.into_iter().zip(numbers) {
                    let scores = &mut scores[anchor - template.reach().0..];
                    add_base(base, template, self.keys[number as usize].0, scores);
                }
            }
        }
        for (scores, place) in scores.iter_mut().zip(&sequence.places) {
            match *place {
                Some(right) => {
                    scores[usize::from(right)] -= MARGIN;
                    exponentiate(scores);
                }
                None => *scores = std::array::from_fn(|place| f32::from(place == SINGLE)),
            }
        }
        marginalize(&mut scores);
        let squares: Vec<f32> = (scores.iter_mut().zip(&sequence.places))
            .map(|(scores, place)| place.map_or(0.0, |right| gradient(scores, right.into())))
            .collect();
        self.for_each_span(sequence, |first_row, symbols| {
            for (row, symbol) in (first_row..).zip(symbols) {
                if squares[symbol] > 0.0 {
                    learner.update(row, &scores[symbol], squares[symbol]);
                }
            }
        });
        learner.next_step();
    }

    #[inline]
    fn for_each_span(&self, sequence: &Sequence, mut visit: impl FnMut(u32, Range<usize>)) {
        for (anchor, numbers) in (sequence.first_anchor..).zip(&sequence.keys) {
            for &number in numbers {
                let spans = &self.keys[number as usize].1;
                for span in &self.spans[spans.start as usize..spans.end as usize] {
                    let first = anchor - usize::from(span.behind);
                    visit(span.row, first..first + usize::from(span.width));
                }
            }
        }
    }

    /// Sums the parts of each key into the rows of a model.
    pub fn rows(&self, template: Template, learner: &Learner) -> Rows {
        let mut keys = BTreeSet::from_iter(0..template.dense_keys().unwrap_or(0));
        let seen = self
            .key_numbers
            .keys()
            .filter(|key| key.0 == template as u8);
        keys.extend(seen.map(|key| key.1));
        keys.extend(self.base.iter().flat_map(|base| base.sparse_keys(template)));
        let row = |key: u32| {
            let mut scores = vec![[0.0; 4]; template.reach().1];
            for part in self.parts.of(template, key) {
                let symbols = usize::from(part.inset)..scores.len() - usize::from(part.inset);
                if let Some(&row) = self.part_rows.get(&part) {
                    learner.add_to(row, scores[symbols].as_flattened_mut());
                }
            }
            if let Some(base) = self.base {
                add_base(base, template, key, &mut scores);
            }
            let mut row = vec![0; template.row_bytes()];
            for (symbol, scores) in scores.iter().enumerate() {
                for (place, weight) in quantize(scores).enumerate() {
                    row[Template::byte_of(symbol, place)] = weight;
                }
            }
            (key, row)
        };
        let is_kept = |(_, row): &(u32, Vec<u8>)| {
            template.dense_keys().is_some() || row.iter().any(|&weight| weight >= LEAST_KEPT)
        };
        keys.into_iter().map(row).filter(is_kept).collect()
    }
}

/// Adds the base model's row to the `scores` that it reaches.
fn add_base(base: &Tables<'_>, template: Template, key: u32, scores: &mut [[f32; 4]]) {
    let row = base.row(template, base.find(template, key));
    for (symbol, scores) in scores[..template.reach().1].iter_mut().enumerate() {
        for (place, score) in scores.iter_mut().enumerate() {
            *score +=
                f32::from(row[Template::byte_of(symbol, place)]) * (BASE_SHARE / WEIGHT_SCALE);
        }
    }
}

/// Weighs each place by all the sequences that pass through it: the forward-backward algorithm,
/// over whether a word is closed or open between two symbols.
fn marginalize(weights: &mut [[f32; 4]]) {
    let shares = |closed: f32, open: f32| (closed / (closed + open), open / (closed + open));
    let mut state = (1.0, 0.0);
    let before: Vec<(f32, f32)> = (weights.iter())
        .map(|w| {
            let (closed, open) = state;
            state = shares(
                closed * w[SINGLE] + open * w[END],
                closed * w[BEGIN] + open * w[MIDDLE],
            );
            (closed, open)
        })
        .collect();
    let (mut closed, mut open) = (1.0, 0.0);
    for (w, (was_closed, was_open)) in weights.iter_mut().zip(before).rev() {
        let [begin, middle] = [w[BEGIN] * open, w[MIDDLE] * open];
        let [end, single] = [w[END] * closed, w[SINGLE] * closed];
        *w = [
            was_closed * begin,
            was_open * middle,
            was_open * end,
            was_closed * single,
        ];
        (closed, open) = shares(begin + single, middle + end);
    }
}
