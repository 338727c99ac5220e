//! Which listed words start here? A trie for users' dictionaries, quick to build.

use std::ops::Range;

use foldhash::HashMap;

use crate::ascii;

const ROOT: u32 = 0;

pub(crate) struct WordTrie<V> {
    /// From a node and a code point to the next node. Node `n` has the value `values[n - 1]`.
    edges: HashMap<(u32, u32), u32>,
    values: Vec<Option<V>>,
}

impl<V> Default for WordTrie<V> {
    fn default() -> Self {
        Self {
            edges: HashMap::default(),
            values: Vec::new(),
        }
    }
}

impl<V> WordTrie<V> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// `word` is not empty. A later value replaces an earlier one.
    pub fn insert(&mut self, word: &str, value: V) {
        let mut node = ROOT;
        for c in word.chars() {
            node = *self.edges.entry((node, c.into())).or_insert_with(|| {
                self.values.push(None);
                self.values.len() as u32
            });
        }
        self.values[node as usize - 1] = Some(value);
    }

    #[inline]
    pub fn get(&self, mut word: impl Iterator<Item = u32>) -> Option<&V> {
        let node = word.try_fold(ROOT, |node, code| self.edges.get(&(node, code)).copied())?;
        self.values.get((node as usize).wrapping_sub(1))?.as_ref()
    }

    /// The length in characters and the value of each word that `codes` start with, shortest first.
    #[inline]
    pub fn prefixes(&self, codes: impl Iterator<Item = u32>) -> impl Iterator<Item = (usize, &V)> {
        let path = codes.scan(ROOT, |node, code| {
            *node = *self.edges.get(&(*node, code))?;
            Some(self.values[*node as usize - 1].as_ref())
        });
        (1..)
            .zip(path)
            .filter_map(|(len, value)| Some((len, value?)))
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

impl FromIterator<String> for WordTrie<()> {
    fn from_iter<I: IntoIterator<Item = String>>(words: I) -> Self {
        let mut trie = Self::default();
        words.into_iter().for_each(|word| trie.insert(&word, ()));
        trie
    }
}
