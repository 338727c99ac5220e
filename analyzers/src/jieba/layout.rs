//! How jieba's model is laid out in the binary. The build script compiles this file too.

use std::ops::RangeInclusive;

/// The characters that jieba takes for Han.
pub const HAN: RangeInclusive<u16> = 0x4E00..=0x9FD5;

/// jieba's log probability for what its model never saw.
pub const UNSEEN: f64 = -3.14e100;

/// The parts of speech of jieba's dictionary and of its tagging model, which refer to them by number.
pub const TAGS: [&str; 64] = [
    "a", "ad", "ag", "an", "b", "bg", "c", "d", "df", "dg", "e", "en", "f", "g", "h", "i", "in",
    "j", "jn", "k", "l", "ln", "m", "mg", "mq", "n", "ng", "nr", "nrfg", "nrt", "ns", "nt", "nz",
    "o", "p", "q", "qe", "qg", "r", "rg", "rr", "rz", "s", "t", "tg", "u", "ud", "ug", "uj", "ul",
    "uv", "uz", "v", "vd", "vg", "vi", "vn", "vq", "w", "x", "y", "yg", "z", "zg",
];

/// The tagging model has a state for each of these places in a word with each tag, in this order.
#[allow(dead_code, reason = "only the build script reads names of states")]
pub const PLACES: &str = "BEMS";
pub const STATES: usize = PLACES.len() * TAGS.len();

/// A slot of a double-array trie. The child of a node by `label` is the slot `base + label`, if
/// that slot holds `label`; no two parents share a base, so nothing more need be checked.
///
/// From the lowest bit: label (16), base (20), and two frequency numbers (14 each).
#[derive(Clone, Copy)]
pub struct Node(pub u64);

/// A filter has four bits for each slot, of which a node sets the one that its label picks. It is
/// a sixteenth of the trie's size, and rules out most labels that a slot does not hold.
#[inline]
pub fn edge_bit(slot: usize, label: u16) -> usize {
    4 * slot + usize::from(label % 4)
}

/// Which words a text can match. There is a trie for each version of the fold tables, all of one
/// shape, and a node holds a frequency as written and one folded.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    AsWritten,
    /// By version 1.
    Folded,
    /// By version 2.
    VariantsFolded,
}

impl Spelling {
    /// The place of its frequency number in a node.
    #[inline]
    fn shift(self) -> u32 {
        if self == Self::AsWritten { 36 } else { 50 }
    }
}

impl Node {
    pub const ROOT_BASE: usize = 0;
    /// The base of every node without children, and of no other.
    pub const LEAF_BASE: usize = 1;
    pub const MAX_BASE: usize = (1 << 20) - 1;
    const MAX_FREQUENCY_NUMBER: u16 = (1 << 14) - 1;
    pub const VACANT: Self = Self((Self::LEAF_BASE as u64) << 16 | 0xFFFF);

    #[allow(dead_code, reason = "only the build script makes nodes")]
    pub fn new(label: u16, base: usize, [as_written, folded]: [u16; 2]) -> Self {
        assert!(base <= Self::MAX_BASE && as_written.max(folded) <= Self::MAX_FREQUENCY_NUMBER);
        Self(
            u64::from(label)
                | (base as u64) << 16
                | u64::from(as_written) << Spelling::AsWritten.shift()
                | u64::from(folded) << Spelling::Folded.shift(),
        )
    }

    #[inline]
    pub fn label(self) -> u16 {
        self.0 as u16
    }

    #[inline]
    pub fn base(self) -> usize {
        (self.0 >> 16) as usize & Self::MAX_BASE
    }

    /// 0 if no word ends here.
    #[inline]
    pub fn frequency_number(self, spelling: Spelling) -> usize {
        usize::from((self.0 >> spelling.shift()) as u16 & Self::MAX_FREQUENCY_NUMBER)
    }
}
