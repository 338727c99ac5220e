//! Which of jieba's own words start at each character, and what does each weigh?
//!
//! The trie is far larger than a cache, so the time goes in waiting for it. All walks take one step
//! before any takes the next, which lets those waits overlap, and a small filter ends most walks
//! that would lead nowhere before they wait at all. No branch depends on the text.

use std::hint::select_unpredictable;

use super::builtin::{self, Trie};
use super::layout::{Node, Spelling};
use super::lexicon::SEPARATOR;

/// Words up to this long are weighed here; longer ones are rare.
pub(super) const SHORT: usize = 4;

pub(super) const NO_WORD: f64 = f64::NEG_INFINITY;

/// What starts at one character.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    /// The log probability of the word of each length, or [`NO_WORD`]. A character that is no word
    /// stands alone as if it had been seen once.
    pub weights: [f64; SHORT],
    /// The score to beat: 0 at a separator, where a route starts afresh, and else [`NO_WORD`].
    pub floor: f64,
    /// Whether it is a Han character that is a word by itself.
    pub is_han_word: bool,
    /// Whether `weights` may be wrong: a word here is long, may cut a Latin word, or is the only
    /// way on.
    pub is_unusual: bool,
}

/// A step that may find a node.
#[derive(Clone, Copy, Default)]
struct Walk {
    start: usize,
    slot: u32,
    label: u16,
}

/// Its buffers only ever grow, so that no time goes in clearing them.
#[derive(Default)]
pub(super) struct Matches {
    pub starts: Vec<Start>,
    walks: Vec<Walk>,
}

impl Matches {
    /// Fills one of `starts` for each of the first `len` codes.
    pub fn find(&mut self, codes: &[u16], len: usize, spelling: Spelling, log_total: f64) {
        if self.starts.len() < len {
            self.starts.resize(len, Start::default());
            self.walks.resize(len, Walk::default());
        }
        let (starts, walks) = (&mut self.starts[..len], &mut self.walks[..]);
        let trie = Trie::of(spelling);
        let label_at = |at: usize| builtin::label(codes.get(at).copied().unwrap_or(SEPARATOR));
        let weight = |number| builtin::log_frequency(number) - log_total;
        let mut label = label_at(0);
        for (at, ((start, walk), &code)) in
            starts.iter_mut().zip(&mut *walks).zip(codes).enumerate()
        {
            let node = trie.node(Node::ROOT_BASE + usize::from(label), label);
            let number = node.frequency_number(spelling);
            let in_block = code != SEPARATOR;
            let least = builtin::SEEN_ONCE * u16::from(in_block);
            *start = Start {
                weights: [weight(number.max(least.into())), NO_WORD, NO_WORD, NO_WORD],
                floor: f64::from_bits(select_unpredictable(in_block, NO_WORD.to_bits(), 0)),
                is_han_word: (number != 0) & (code >= 0x80),
                is_unusual: false,
            };
            label = label_at(at + 1);
            *walk = Walk::begin(trie, at, node, label);
        }
        let (mut depth, mut walking) = (1, len);
        while walking > 0 {
            let promising = sift(trie, &mut walks[..walking]);
            walking = 0;
            for index in 0..promising {
                let walk = walks[index];
                let node = trie.node(walk.slot as usize, walk.label);
                let (number, start) = (node.frequency_number(spelling), &mut starts[walk.start]);
                if let Some(own) = start.weights.get_mut(depth) {
                    *own = weight(number);
                }
                let is_han = codes.get(walk.start + depth).is_some_and(|&it| it >= 0x80);
                start.is_unusual |= (number != 0) & !(start.is_han_word & is_han & (depth < SHORT));
                let label = label_at(walk.start + depth + 1);
                walks[walking] = Walk::begin(trie, walk.start, node, label);
                walking += usize::from(node.base() != Node::LEAF_BASE);
            }
            depth += 1;
        }
    }
}

impl Walk {
    #[inline]
    fn begin(trie: Trie, start: usize, from: Node, label: u16) -> Self {
        let slot = from.base() + usize::from(label);
        trie.prepare_filter(slot);
        Self {
            start,
            slot: slot as u32,
            label,
        }
    }
}

/// Moves the walks that the filter lets through to the front, and returns how many they are.
#[inline]
fn sift(trie: Trie, walks: &mut [Walk]) -> usize {
    let mut kept = 0;
    for index in 0..walks.len() {
        let walk = walks[index];
        walks[kept] = walk;
        kept += usize::from(trie.prepare_node(walk.slot as usize, walk.label));
    }
    kept
}
