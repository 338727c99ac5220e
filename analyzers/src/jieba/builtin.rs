//! jieba's own dictionary, compiled into the binary: nothing is loaded or parsed at run time.

use super::layout::{Node, Spelling};

static LABELS: &[u8; 2 << 16] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_labels.bin"));
static NODES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_nodes.bin"));
static LOG_FREQUENCIES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_frequencies.bin"));

/// The sum of all frequencies.
pub(super) const TOTAL: u64 = include!(concat!(env!("OUT_DIR"), "/jieba_total.rs"));

/// The frequency number of frequency 1. Number 0 is for what is not a word, and can never win.
pub(super) const SEEN_ONCE: u16 = 1;

/// The words with upper-case letters, such as `A股`, and their frequencies.
pub(super) static CASED_WORDS: &[(&str, u32)] =
    &include!(concat!(env!("OUT_DIR"), "/jieba_cased_words.rs"));

#[inline]
pub(super) fn label(code: u16) -> u16 {
    u16::from_le_bytes(LABELS.as_chunks().0[usize::from(code)])
}

/// The child by `label` of the node with `base`, or [`Node::VACANT`].
#[inline]
pub(super) fn child(base: usize, label: u16) -> Node {
    let node = Node(u64::from_le_bytes(
        NODES.as_chunks().0[base + usize::from(label)],
    ));
    std::hint::select_unpredictable(node.label() == label, node, Node::VACANT)
}

#[inline]
pub(super) fn log_frequency(number: usize) -> f64 {
    f64::from_le_bytes(LOG_FREQUENCIES.as_chunks().0[number])
}

/// The log frequency of `word`, if it is one.
#[inline]
pub(super) fn find(word: &[u16], spelling: Spelling) -> Option<f64> {
    let (mut base, mut number) = (Node::ROOT_BASE, 0);
    for &code in word {
        let node = child(base, label(code));
        (base, number) = (node.base(), node.frequency_number(spelling));
    }
    (number != 0).then(|| log_frequency(number))
}

/// The length and log frequency of each word that `codes` start with.
pub(super) fn prefixes(codes: &[u16], spelling: Spelling) -> impl Iterator<Item = (usize, f64)> {
    let numbers = codes.iter().scan(Node::ROOT_BASE, move |base, &code| {
        let node = (*base != Node::LEAF_BASE).then(|| child(*base, label(code)))?;
        *base = node.base();
        Some(node.frequency_number(spelling))
    });
    (1..)
        .zip(numbers)
        .filter(|&(_, number)| number != 0)
        .map(|(len, number)| (len, log_frequency(number)))
}
