//! Which cut of a block is the most probable, by jieba's words and the user's?

use std::hint::select_unpredictable;

use super::builtin;
use super::layout::{Node, Spelling};
use crate::ascii;
use crate::word_trie::WordTrie;

/// The frequency of a listed word that has none and is new to jieba. That of a very common word:
/// it then wins unless the cut would break two ordinary words.
const NEW_WORD_FREQUENCY: f64 = 100_000.0;

/// The log frequency of a word that the user removed by listing it with frequency 0.
const REMOVED: f64 = f64::NEG_INFINITY;

/// The best way to go on from a character.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    /// The log probability of the rest of the block.
    score: f64,
    /// The length of the word that starts here.
    pub len: usize,
}

pub(super) struct Lexicon {
    spelling: Spelling,
    /// Whether jieba's own words may start or end inside a Latin word, as they do in jieba. In
    /// lower case that would cut `basic语言` into `basi` and `c语言`.
    cuts_latin: bool,
    log_total: f64,
    /// Log frequencies, which override jieba's.
    listed: WordTrie<f64>,
}

impl Lexicon {
    /// `words` are folded and hold only characters of blocks.
    pub fn new(
        spelling: Spelling,
        cuts_latin: bool,
        mut words: Vec<(String, Option<u32>)>,
    ) -> Self {
        let added: u64 = words.iter().filter_map(|word| word.1).map(u64::from).sum();
        let log_total = ((builtin::TOTAL + added) as f64).ln();
        let mut lexicon = Self {
            spelling,
            cuts_latin,
            log_total,
            listed: WordTrie::default(),
        };
        // Shortest first, so that each word is weighed against the listed words inside it too.
        words.sort_by_cached_key(|(word, _)| word.chars().count());
        let mut route = Vec::new();
        for (word, frequency) in words {
            let codes: Vec<u16> = word.encode_utf16().collect();
            lexicon.best_route(&codes, &mut route);
            let enough_to_stay_whole = route[0].score + log_total + 1e-6;
            let log_frequency = match frequency {
                Some(0) => REMOVED,
                Some(given) => f64::from(given).ln().max(enough_to_stay_whole),
                None if builtin::find(&codes, spelling).is_some() => enough_to_stay_whole,
                None => NEW_WORD_FREQUENCY.ln().max(enough_to_stay_whole),
            };
            lexicon.listed.insert(&word, log_frequency);
        }
        lexicon
    }

    #[inline]
    fn listed(&self, word: &[u16]) -> Option<f64> {
        self.listed
            .get(word.iter().map(|&code| u32::from(code)))
            .copied()
    }

    #[inline]
    pub fn contains(&self, word: &[u16]) -> bool {
        self.listed(word)
            .or_else(|| builtin::find(word, self.spelling))
            .is_some_and(|found| found != REMOVED)
    }

    #[inline]
    pub fn is_removed(&self, word: &[u16]) -> bool {
        self.listed(word) == Some(REMOVED)
    }

    /// Fills `route` with a step for each character of `block`, and one past its end.
    pub fn best_route(&self, block: &[u16], route: &mut Vec<Step>) {
        route.clear();
        route.resize(block.len() + 1, Step::default());
        if self.listed.is_empty() {
            self.fill_route::<false>(block, route);
        } else {
            self.fill_route::<true>(block, route);
        }
    }

    #[inline]
    fn fill_route<const LISTED: bool>(&self, block: &[u16], route: &mut [Step]) {
        for start in (0..block.len()).rev() {
            let rest = &block[start..];
            let mut best = Step {
                score: f64::NEG_INFINITY,
                len: 0,
            };
            let mut consider = |len: usize, log_frequency: f64| {
                let score = log_frequency - self.log_total + route[start + len].score;
                let better = score > best.score || score == best.score && len > best.len;
                best = select_unpredictable(better && score != REMOVED, Step { score, len }, best);
            };
            let whole =
                |len: usize| !cuts_latin_at(block, start) && !cuts_latin_at(block, start + len);
            let mut base = Node::ROOT_BASE;
            for (len, &code) in (1..).zip(rest) {
                let node = builtin::child(base, builtin::label(code));
                let number = node.frequency_number(self.spelling);
                if number != 0
                    && (self.cuts_latin || whole(len))
                    && !(LISTED && self.listed(&rest[..len]).is_some())
                {
                    consider(len, builtin::log_frequency(number));
                }
                base = node.base();
                if base == Node::LEAF_BASE {
                    break;
                }
            }
            if LISTED {
                for (len, &log_frequency) in self
                    .listed
                    .prefixes(rest.iter().map(|&code| u32::from(code)))
                {
                    if whole(len) {
                        consider(len, log_frequency);
                    }
                }
            }
            if best.len == 0 {
                best = Step {
                    score: route[start + 1].score - self.log_total,
                    len: 1,
                };
            }
            route[start] = best;
        }
    }
}

/// Whether a boundary before `block[at]` would cut a Latin word or a number.
#[inline]
pub(super) fn cuts_latin_at(block: &[u16], at: usize) -> bool {
    let ascii = |at: usize| block.get(at).and_then(|&code| u8::try_from(code).ok());
    ascii(at).is_some_and(|after| {
        ascii(at.wrapping_sub(1)).is_some_and(|before| ascii::same_run(before, after))
    })
}
