//! jieba's own dictionary, compiled into the binary: nothing is loaded or parsed at run time.

use std::hint::select_unpredictable;

use super::layout::{Node, Spelling, edge_bit};
use crate::simd;

static LABELS: &[u8; 2 << 16] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_labels.bin"));
static NODES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_nodes_1.bin"));
static VARIANT_NODES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_nodes_2.bin"));
static EDGES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_edges.bin"));
static TAG_NUMBERS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_tags.bin"));
static LOG_FREQUENCIES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_frequencies.bin"));

/// The sum of all frequencies.
pub(crate) const TOTAL: u64 = include!(concat!(env!("OUT_DIR"), "/jieba_total.rs"));

/// The frequency number of frequency 1. Number 0 is for what is not a word, and can never win.
pub(crate) const SEEN_ONCE: u16 = 1;

/// The words with upper-case letters, such as `A股`, and their frequencies.
pub(crate) static CASED_WORDS: &[(&str, u32)] =
    &include!(concat!(env!("OUT_DIR"), "/jieba_cased_words.rs"));

#[inline]
pub(crate) fn label(code: u16) -> u16 {
    u16::from_le_bytes(LABELS.as_chunks().0[usize::from(code)])
}

#[derive(Clone, Copy)]
pub(crate) struct Trie(&'static [[u8; 8]]);

impl Trie {
    #[inline]
    pub fn of(spelling: Spelling) -> Self {
        Self(match spelling {
            Spelling::AsWritten | Spelling::Folded => NODES.as_chunks().0,
            Spelling::VariantsFolded => VARIANT_NODES.as_chunks().0,
        })
    }

    /// The node in a slot if it has this label, or else [`Node::VACANT`].
    #[inline]
    pub fn node(self, slot: usize, label: u16) -> Node {
        let node = Node(u64::from_le_bytes(self.0[slot]));
        select_unpredictable(node.label() == label, node, Node::VACANT)
    }

    /// Starts loading what [`prepare_node`](Self::prepare_node) will read.
    #[inline]
    pub fn prepare_filter(self, slot: usize) {
        simd::prefetch(EDGES, edge_bit(slot, 0) / 8);
    }

    /// Whether the slot may hold this label. If so, starts loading it.
    #[inline]
    pub fn prepare_node(self, slot: usize, label: u16) -> bool {
        let bit = edge_bit(slot, label);
        let may_exist = EDGES[bit / 8] >> (bit % 8) & 1 == 1;
        simd::prefetch(self.0, select_unpredictable(may_exist, slot, 0));
        may_exist
    }
}

/// The child by `label` of the node with `base`, or [`Node::VACANT`].
#[inline]
pub(crate) fn child(spelling: Spelling, base: usize, label: u16) -> Node {
    Trie::of(spelling).node(base + usize::from(label), label)
}

/// How many frequency numbers there are.
pub(crate) const FREQUENCIES: usize = LOG_FREQUENCIES.len() / 8;

#[inline]
pub(crate) const fn log_frequency(number: usize) -> f64 {
    f64::from_le_bytes(LOG_FREQUENCIES.as_chunks().0[number])
}

/// The log frequency of `word`, if it is one.
#[inline]
pub(crate) fn find(word: &[u16], spelling: Spelling) -> Option<f64> {
    let (mut base, mut number) = (Node::ROOT_BASE, 0);
    for &code in word {
        let node = child(spelling, base, label(code));
        (base, number) = (node.base(), node.frequency_number(spelling));
    }
    (number != 0).then(|| log_frequency(number))
}

/// The node that `text` leads to, or [`Node::VACANT`].
pub(super) fn walk(text: &str, spelling: Spelling) -> Node {
    let (mut base, mut node) = (Node::ROOT_BASE, Node::VACANT);
    for code in text.encode_utf16() {
        node = child(spelling, base, label(code));
        base = node.base();
    }
    node
}

/// The length and log frequency of each word that `codes` start with.
pub(crate) fn prefixes(codes: &[u16], spelling: Spelling) -> impl Iterator<Item = (usize, f64)> {
    let numbers = codes.iter().scan(Node::ROOT_BASE, move |base, &code| {
        let node = (*base != Node::LEAF_BASE).then(|| child(spelling, *base, label(code)))?;
        *base = node.base();
        Some(node.frequency_number(spelling))
    });
    (1..)
        .zip(numbers)
        .filter(|&(_, number)| number != 0)
        .map(|(len, number)| (len, log_frequency(number)))
}

/// The tag number of the word that ends at `child(base, label)`, if one does.
#[inline]
pub(crate) fn tag_number(base: usize, label: u16) -> u8 {
    TAG_NUMBERS[base + usize::from(label)]
}

/// The log frequency and the tag number of `word`, if it is one.
pub(crate) fn entry(word: &[u16], spelling: Spelling) -> Option<(f64, u8)> {
    let (&last, before) = word.split_last()?;
    let base = (before.iter()).fold(Node::ROOT_BASE, |base, &code| {
        child(spelling, base, label(code)).base()
    });
    let number = child(spelling, base, label(last)).frequency_number(spelling);
    (number != 0).then(|| (log_frequency(number), tag_number(base, label(last))))
}

/// Calls `visit` with the labels, the log frequency and the tag number of every word.
pub(crate) fn for_each_word(spelling: Spelling, mut visit: impl FnMut(&[u16], f64, u8)) {
    let nodes = Trie::of(spelling).0.iter();
    let nodes: Vec<Node> = nodes.map(|&node| Node(u64::from_le_bytes(node))).collect();
    let mut slot_of_base = vec![0; nodes.len()];
    for (slot, node) in nodes.iter().enumerate() {
        slot_of_base[node.base()] = slot;
    }
    let mut labels = Vec::new();
    for (last, node) in nodes.iter().enumerate() {
        let number = node.frequency_number(spelling);
        if number == 0 {
            continue;
        }
        labels.clear();
        let mut slot = last;
        loop {
            labels.insert(0, nodes[slot].label());
            match slot - usize::from(labels[0]) {
                Node::ROOT_BASE => break,
                base => slot = slot_of_base[base],
            }
        }
        visit(&labels, log_frequency(number), TAG_NUMBERS[last]);
    }
}

/// Starts loading what [`tag_number`] will read for a slot.
#[inline]
pub(crate) fn prepare_tag(slot: usize) {
    simd::prefetch(TAG_NUMBERS, slot);
}
