//! Which listed words start here? A trie for users' dictionaries: quick to build, and once it is
//! packed, ready to use with nothing to build.

mod growing;
mod packed;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bytes::Bytes;

use crate::ascii;
use growing::GrowingTrie;
use packed::PackedTrie;

type Node = u32;

const ROOT: Node = 0;

/// What a word stands for.
pub(crate) trait Value: Copy {
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

impl Value for () {
    fn to_bits(self) -> u64 {
        0
    }

    fn from_bits(_: u64) {}
}

impl Value for usize {
    fn to_bits(self) -> u64 {
        self as u64
    }

    fn from_bits(bits: u64) -> Self {
        bits as usize
    }
}

impl Value for f64 {
    fn to_bits(self) -> u64 {
        self.to_bits()
    }

    fn from_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }
}

pub(crate) enum WordTrie<V> {
    Growing(GrowingTrie<V>),
    Packed(Box<PackedTrie>),
}

impl<V: Value> Default for WordTrie<V> {
    fn default() -> Self {
        Self::Growing(GrowingTrie::new())
    }
}

impl<V: Value> WordTrie<V> {
    /// Takes what [`pack`](Self::pack) wrote off the front of `input`.
    pub fn unpack(input: &mut Bytes) -> Option<Self> {
        Self::unpack_if(input, |_| true)
    }

    /// As [`unpack`](Self::unpack), if every value `is_possible`.
    pub fn unpack_if(input: &mut Bytes, is_possible: impl Fn(V) -> bool) -> Option<Self> {
        let trie = PackedTrie::take(input)?;
        let is_sound = trie.values().map(V::from_bits).all(is_possible);
        is_sound.then(|| Self::Packed(trie.into()))
    }

    /// The same words, added in any order, give the same bytes.
    pub fn pack(&self, out: &mut Vec<u8>) {
        match self {
            Self::Growing(trie) => packed::pack(trie, out),
            Self::Packed(trie) => trie.write(out),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Growing(trie) => trie.is_empty(),
            Self::Packed(trie) => trie.is_empty(),
        }
    }

    /// `word` is not empty, and the trie was not unpacked. A later value replaces an earlier one.
    pub fn insert(&mut self, word: &str, value: V) {
        match self {
            Self::Growing(trie) => trie.insert(word, value),
            Self::Packed(_) => unreachable!("a stored dictionary never changes"),
        }
    }

    #[inline]
    fn child(&self, node: Node, code: u32) -> Option<Node> {
        let step = |node, &mut unit: &mut u16| match self {
            Self::Growing(trie) => trie.child(node, unit),
            Self::Packed(trie) => trie.child(node, unit),
        };
        match u16::try_from(code) {
            Ok(mut unit) => step(node, &mut unit),
            Err(_) => {
                (char::from_u32(code)?.encode_utf16(&mut [0; 2]).iter_mut()).try_fold(node, step)
            }
        }
    }

    #[inline]
    fn value(&self, node: Node) -> Option<V> {
        match self {
            Self::Growing(trie) => trie.value(node),
            Self::Packed(trie) => trie.value(node).map(V::from_bits),
        }
    }

    #[inline]
    pub fn get(&self, mut word: impl Iterator<Item = u32>) -> Option<V> {
        self.value(word.try_fold(ROOT, |node, code| self.child(node, code))?)
    }

    /// The length in characters and the value of each word that `codes` start with, shortest first.
    #[inline(always)]
    pub fn prefixes(
        &self,
        mut codes: impl Iterator<Item = u32>,
    ) -> impl Iterator<Item = (usize, V)> {
        let (mut node, mut len) = (ROOT, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || loop {
                (node, len) = (self.child(node, codes.next()?)?, len + 1);
                if let Some(value) = self.value(node) {
                    return Some((len, value));
                }
            },
        )
        .fuse()
    }

    /// The end of each word that starts at byte `start`, shortest first.
    pub fn ends(&self, text: &str, start: usize) -> impl Iterator<Item = usize> {
        let rest = &text[start..];
        let (mut after, mut passed) = (rest.chars(), 0);
        self.prefixes(rest.chars().map(u32::from))
            .map(move |(len, _)| {
                after.nth(len - passed - 1);
                passed = len;
                text.len() - after.as_str().len()
            })
    }

    /// As `ends`, without words that would cut a Latin word or a number: `ai` is not in `train`.
    pub fn whole_word_ends(&self, text: &str, start: usize) -> impl Iterator<Item = usize> {
        let bytes = text.as_bytes();
        let cuts = move |at: usize| {
            at > 0 && at < bytes.len() && ascii::same_run(bytes[at - 1], bytes[at])
        };
        self.ends(text, start)
            .filter(move |&end| !cuts(start) && !cuts(end))
    }

    /// The longest of the first whole words from byte `from` on.
    pub fn next_whole_word(&self, text: &str, from: usize) -> Option<Range<usize>> {
        if self.is_empty() {
            return None;
        }
        let mut starts = text[from..].char_indices().map(|(offset, _)| from + offset);
        starts.find_map(|start| Some(start..self.whole_word_ends(text, start).last()?))
    }
}

impl<'a> FromIterator<&'a str> for WordTrie<()> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(words: I) -> Self {
        let mut trie = Self::default();
        words.into_iter().for_each(|word| trie.insert(word, ()));
        trie
    }
}
