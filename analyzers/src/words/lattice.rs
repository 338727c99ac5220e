//! What does jieba's dictionary say about these symbols? Every word that starts at each, and the
//! most probable route through them. The model weighs this as evidence, and need not follow it.

use std::hint::select_unpredictable;

use super::symbols::{MARGIN, Symbols};
use crate::jieba::builtin::{self, Trie};
use crate::jieba::layout::{Node, Spelling, TAGS};

/// Words up to this long are evidence each; longer ones count only on the route.
pub(super) const SHORT: usize = 4;

/// Log frequencies are whole multiples of one part in this many, so every machine adds them alike.
const LOG_SCALE: f64 = 16.0;
/// The log of the sum of all frequencies.
const LOG_TOTAL: i32 = 287;

/// How many values [`Entry::class`] has.
pub(super) const CLASSES: u32 = TAGS.len() as u32 * BANDS;
pub(super) const BANDS: u32 = 8;

/// A word of the dictionary, or by default none.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// One more than its scaled log frequency.
    weight: u8,
    tag: u8,
}

/// What is no word has a log frequency of minus infinity, which becomes 0.
const fn weight_of(log_frequency: f64) -> u8 {
    (log_frequency * LOG_SCALE + 1.0) as u8
}

impl Entry {
    #[inline]
    pub fn new(log_frequency: f64, tag: u8) -> Self {
        Self::weighing(weight_of(log_frequency), tag)
    }

    #[inline]
    fn at(node: Node, tag: u8) -> Self {
        static WEIGHTS: [u8; builtin::FREQUENCIES] = {
            let (mut weights, mut number) = ([0; builtin::FREQUENCIES], 0);
            while number < weights.len() {
                weights[number] = weight_of(builtin::log_frequency(number));
                number += 1;
            }
            weights
        };
        Self::weighing(WEIGHTS[node.frequency_number(Spelling::Folded)], tag)
    }

    #[inline]
    fn weighing(weight: u8, tag: u8) -> Self {
        let tag = select_unpredictable(weight == 0, 0, tag);
        Self { weight, tag }
    }

    /// From 1 for the rarest words to 7 for the commonest, and 0 for what is no word.
    #[inline]
    pub fn band(self) -> u32 {
        static BAND: [u8; 256] = {
            // The weights of the frequencies 1, 4, 12, 50, 250, 1,500 and 10,000.
            let lowest = [1, 23, 40, 63, 89, 118, 148];
            let (mut bands, mut weight, mut band) = ([0; 256], 0, 0);
            while weight < bands.len() {
                band += (band < lowest.len() && weight >= lowest[band]) as usize;
                bands[weight] = band as u8;
                weight += 1;
            }
            bands
        };
        BAND[usize::from(self.weight)].into()
    }

    /// Its tag number, or one past the last for what is no word.
    #[inline]
    pub fn tag(self) -> u32 {
        select_unpredictable(self.weight == 0, TAGS.len() as u32, self.tag.into())
    }

    /// Its tag and band together.
    #[inline]
    pub fn class(self) -> u32 {
        u32::from(self.tag) * BANDS + self.band()
    }
}

/// What is known at one symbol.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    /// The words of each length that start here.
    pub words: [Entry; SHORT],
    /// The word of the route that covers it.
    pub routed: Entry,
    /// Its place in that word: see [`PLACES`].
    pub place: u8,
}

/// Each place in a word of one to four symbols has a number from 0 to 9. In longer words the first
/// symbol is 10, the middle ones are 11, and the last two are 12 and 13.
pub(super) const PLACES: u32 = 14;

pub(super) const ROUGH_PLACES: u32 = 6;
pub(super) const CONTEXTS: u32 = 4 * TAG_GROUPS.len() as u32;

/// Tags that behave alike beside a symbol. The last group is of the other tags and of no word.
const TAG_GROUPS: [&[u8]; 16] = [
    b"nr", b"ns", b"n", b"vn", b"v", b"a", b"d", b"p", b"c", b"u", b"r", b"m", b"q", b"f", b"t",
    b"",
];

/// For each value of [`Entry::tag`], the first group that it starts with.
static GROUP_OF_TAG: [u8; TAGS.len() + 1] = {
    let (mut groups, mut tag) = ([TAG_GROUPS.len() as u8 - 1; TAGS.len() + 1], 0);
    while tag < TAGS.len() {
        let (name, mut group) = (TAGS[tag].as_bytes(), 0);
        while !match (TAG_GROUPS[group], name) {
            ([a, b], [c, d, ..]) => *a == *c && *b == *d,
            ([a], [c, ..]) => *a == *c,
            (prefix, _) => prefix.is_empty(),
        } {
            group += 1;
        }
        groups[tag] = group as u8;
        tag += 1;
    }
    groups
};

impl Evidence {
    /// Single; first or last of two; first, inside or last of more.
    #[inline]
    pub fn rough_place(self) -> u32 {
        [0, 1, 2, 3, 4, 5, 3, 4, 4, 5, 3, 4, 4, 5][usize::from(self.place)]
    }

    /// Whether it is single, first, last or inside, with the group of its word's tag.
    #[inline]
    pub fn context(self) -> u32 {
        let place = [0, 1, 2, 1, 3, 2, 1, 3, 3, 2, 1, 3, 3, 2][usize::from(self.place)];
        place * TAG_GROUPS.len() as u32 + u32::from(GROUP_OF_TAG[self.routed.tag() as usize])
    }
}

/// How far the trie has been followed from the symbol `at`.
#[derive(Clone, Copy)]
struct Walk {
    at: u32,
    base: u32,
}

#[derive(Clone, Copy, Default)]
struct Step {
    score: i32,
    word: Entry,
    len: u8,
}

#[derive(Default)]
pub(super) struct Lattice {
    /// One for each symbol.
    pub evidence: Vec<Evidence>,
    labels: Vec<u16>,
    /// Those that may yet find a word, in order.
    walks: Vec<Walk>,
    nodes: Vec<(Node, u8)>,
    steps: Vec<Step>,
}

impl Lattice {
    pub fn fill(&mut self, symbols: &Symbols) {
        self.find_short_words(&symbols.codes);
        self.find_route();
        self.follow_route();
    }

    /// Takes one step in the trie from every symbol before the next, so that cache misses overlap.
    fn find_short_words(&mut self, codes: &[u16]) {
        self.labels.clear();
        (self.labels).extend(codes.iter().map(|&code| builtin::label(code)));
        self.evidence.clear();
        self.evidence.resize(codes.len(), Evidence::default());
        self.walks.clear();
        let (trie, base) = (Trie::of(Spelling::Folded), Node::ROOT_BASE as u32);
        (self.walks).extend((0..(codes.len() - MARGIN) as u32).map(|at| Walk { at, base }));
        for depth in 0..SHORT {
            self.nodes.clear();
            let labels = &self.labels[depth..];
            (self.nodes).extend(
                self.walks
                    .iter()
                    .map(|walk| descend(walk.base, labels[walk.at as usize])),
            );
            let next = |walk: Walk| {
                let label = labels[walk.at as usize + 1];
                (walk.base as usize + usize::from(label), label)
            };
            for (walk, &(node, tag)) in self.walks.iter_mut().zip(&self.nodes) {
                walk.base = node.base() as u32;
                trie.prepare_filter(next(*walk).0);
                self.evidence[walk.at as usize].words[depth] = Entry::at(node, tag);
            }
            let mut kept = 0;
            for i in 0..self.walks.len() {
                let walk = self.walks[i];
                let (slot, label) = next(walk);
                let goes_on =
                    trie.prepare_node(slot, label) & (walk.base as usize != Node::LEAF_BASE);
                builtin::prepare_tag(select_unpredictable(goes_on, slot, 0));
                self.walks[kept] = walk;
                kept += usize::from(goes_on);
            }
            self.walks.truncate(kept);
        }
    }

    fn find_route(&mut self) {
        let len = self.labels.len();
        self.steps.clear();
        self.steps.resize(len, Step::default());
        let mut scores_ahead = [0; SHORT];
        for at in (0..len - MARGIN).rev() {
            let words = self.evidence[at].words;
            // A length rides in the low bits of its score, so that the longer word wins a tie.
            let mut best = (i32::from(words[0].weight) + scores_ahead[0]) * SHORT as i32;
            for i in 1..SHORT {
                let score = (i32::from(words[i].weight) + scores_ahead[i]) * SHORT as i32;
                let is_word = words[i].weight != 0;
                best = best.max(select_unpredictable(is_word, score + i as i32, i32::MIN));
            }
            let i = best.rem_euclid(SHORT as i32) as usize;
            let mut step = Step {
                score: best.div_euclid(SHORT as i32) - LOG_TOTAL,
                word: words[i],
                len: i as u8 + 1,
            };
            if let Some(walk) = self.walks.pop_if(|walk| walk.at as usize == at) {
                step = self.best_long_step(at, walk.base, step);
            }
            self.steps[at] = step;
            scores_ahead = [
                step.score,
                scores_ahead[0],
                scores_ahead[1],
                scores_ahead[2],
            ];
        }
    }

    fn best_long_step(&self, at: usize, mut base: u32, mut best: Step) -> Step {
        let mut len = SHORT;
        // No word holds a gap, so the margin ends every walk.
        while base as usize != Node::LEAF_BASE {
            let (node, tag) = descend(base, self.labels[at + len]);
            let word = Entry::at(node, tag);
            (base, len) = (node.base() as u32, len + 1);
            let score = i32::from(word.weight) + self.steps[at + len].score - LOG_TOTAL;
            if word.weight != 0 && score >= best.score {
                let len = len as u8;
                best = Step { score, word, len };
            }
        }
        best
    }

    fn follow_route(&mut self) {
        let (mut current, mut passed) = (Step::default(), 0);
        for (evidence, &step) in self.evidence.iter_mut().zip(&self.steps) {
            let starts = passed >= current.len;
            current = select_unpredictable(starts, step, current);
            passed = select_unpredictable(starts, 0, passed);
            evidence.routed = current.word;
            evidence.place = match current.len {
                len @ 0..=4 => [0, 0, 1, 3, 6][usize::from(len)] + passed,
                len => 10 + passed.min(1) + (passed + 3).saturating_sub(len),
            };
            passed += 1;
        }
    }
}

/// The child of `base` by `label`, and its tag if it is a word.
#[inline]
fn descend(base: u32, label: u16) -> (Node, u8) {
    let base = base as usize;
    (
        builtin::child(Spelling::Folded, base, label),
        builtin::tag_number(base, label),
    )
}
