//! jieba's own dictionary, compiled into the binary: nothing is loaded or parsed at run time.

use super::layout::{Node, Spelling};

static LABELS: &[u8; 2 << 16] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_labels.bin"));
static NODES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_nodes.bin"));
static LOG_FREQUENCIES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_frequencies.bin"));

/// The sum of all frequencies.
pub(super) const TOTAL: u64 = include!(concat!(env!("OUT_DIR"), "/jieba_total.rs"));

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
