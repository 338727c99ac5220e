//! Which cut of a block is the most probable, by jieba's words and the user's?

use std::hint::select_unpredictable;

use bytes::{Buf, Bytes};

use super::builtin;
use super::layout::{Node, Spelling};
use crate::ascii;
use crate::word_trie::WordTrie;

/// The frequency of a listed word that has none and is new to jieba. That of a very common word:
/// it then wins unless the cut would break two ordinary words.
const NEW_WORD_FREQUENCY: f64 = 100_000.0;

/// The log frequency of a word that the user removed by listing it with frequency 0.
const REMOVED: f64 = f64::NEG_INFINITY;

/// Words up to this long are looked up without a branch; longer ones are rare.
const SHORT: usize = 4;

/// Stands for any character outside a block, and is in no word.
pub(super) const SEPARATOR: u16 = 0;

/// The best way to go on from a character.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Step {
    /// The log probability of the rest of the block.
    score: f64,
    /// The length of the word that starts here; 0 at a separator.
    pub len: usize,
}

/// How far the trie has been followed from a character.
#[derive(Clone, Copy, Default)]
struct Walk {
    base: u32,
    /// The frequency number of the word of each length.
    numbers: [u16; SHORT],
}

#[derive(Default)]
pub(super) struct Route {
    /// One for each character, and then some as at a separator.
    pub steps: Vec<Step>,
    labels: Vec<u16>,
    walks: Vec<Walk>,
}

pub(super) struct Lexicon {
    spelling: Spelling,
    /// Whether jieba's own words may start or end inside a Latin word, as they do in jieba. In
    /// lower case that would cut `basic语言` into `basi` and `c语言`.
    cuts_latin: bool,
    /// Whether listed words may too.
    listed_cut_latin: bool,
    /// Whether jieba's own words count at all.
    has_builtin: bool,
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
            listed_cut_latin: false,
            has_builtin: true,
            log_total,
            listed: WordTrie::default(),
        };
        // Shortest first, so that each word is weighed against the listed words inside it too.
        words.sort_by_cached_key(|(word, _)| word.chars().count());
        let mut route = Route::default();
        for (word, frequency) in words {
            let codes: Vec<u16> = word.encode_utf16().collect();
            lexicon.best_route(&codes, &mut route);
            let enough_to_stay_whole = route.steps[0].score + log_total + 1e-6;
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

    pub fn unpack(spelling: Spelling, cuts_latin: bool, input: &mut Bytes) -> Option<Self> {
        // A route is sound only if no sum of its scores can overflow.
        let is_moderate = |logarithm: f64| logarithm.abs() < 1e6;
        let log_total = input.try_get_f64_le().ok().filter(|&it| is_moderate(it))?;
        Some(Self {
            log_total,
            listed: WordTrie::unpack_if(input, |it| it == REMOVED || is_moderate(it))?,
            ..Self::new(spelling, cuts_latin, Vec::new())
        })
    }

    pub fn pack(&self, out: &mut Vec<u8>) {
        out.extend(self.log_total.to_le_bytes());
        self.listed.pack(out);
    }

    /// Follows jieba to the letter. Words are listed by [`set`](Self::set).
    pub fn literal(has_builtin: bool) -> Self {
        Self {
            listed_cut_latin: true,
            has_builtin,
            ..Self::new(Spelling::AsWritten, true, Vec::new())
        }
    }

    pub fn set(&mut self, word: &str, frequency: u64) {
        self.listed.insert(word, (frequency as f64).ln());
    }

    pub fn set_total(&mut self, total: u64) {
        self.log_total = (total.max(1) as f64).ln();
    }

    pub fn has_builtin(&self) -> bool {
        self.has_builtin
    }

    /// The length of each word that `codes` start with, in no order.
    pub fn lengths_at(&self, codes: &[u16]) -> impl Iterator<Item = usize> {
        self.words_at(codes, 0).map(|(len, _)| len)
    }

    #[inline]
    fn listed(&self, word: &[u16]) -> Option<f64> {
        self.listed.get(word.iter().map(|&code| u32::from(code)))
    }

    #[inline]
    pub fn contains(&self, word: &[u16]) -> bool {
        self.listed(word)
            .or_else(|| builtin::find(word, self.spelling).filter(|_| self.has_builtin))
            .is_some_and(|found| found != REMOVED)
    }

    #[inline]
    pub fn is_removed(&self, word: &[u16]) -> bool {
        self.listed(word) == Some(REMOVED)
    }

    /// Finds the best step from each of `codes`, which are blocks with separators between them.
    pub fn best_route(&self, codes: &[u16], route: &mut Route) {
        self.walk_short_words(codes, route);
        let Route { steps, walks, .. } = route;
        steps.clear();
        steps.resize(codes.len() + 1, Step::default());
        let mut scores_ahead = [0.0; SHORT];
        let mut latin_ahead = false;
        for (start, (&code, walk)) in codes.iter().zip(walks.iter()).enumerate().rev() {
            let latin = (1..0x80).contains(&code);
            let has_longer = walk.numbers[1..] != [0; SHORT - 1];
            let unusual = (walk.base as usize != Node::LEAF_BASE)
                | (has_longer & (latin | latin_ahead))
                | (!self.has_builtin & (code != SEPARATOR));
            let step = if unusual
                || !self.listed.is_empty() && self.listed_at(&codes[start..]).next().is_some()
            {
                self.best_step(codes, start, steps)
            } else {
                let step = self.best_short_step(walk, has_longer, scores_ahead);
                select_unpredictable(code == SEPARATOR, Step::default(), step)
            };
            steps[start] = step;
            scores_ahead = [
                step.score,
                scores_ahead[0],
                scores_ahead[1],
                scores_ahead[2],
            ];
            latin_ahead = latin;
        }
    }

    /// Takes one step in the trie from every character before taking the next, so that the cache
    /// misses overlap instead of following one another.
    fn walk_short_words(&self, codes: &[u16], Route { labels, walks, .. }: &mut Route) {
        labels.clear();
        labels.extend(codes.iter().map(|&code| builtin::label(code)));
        labels.extend([builtin::label(SEPARATOR); SHORT]);
        walks.clear();
        walks.resize(
            codes.len(),
            Walk {
                base: Node::ROOT_BASE as u32,
                numbers: [0; SHORT],
            },
        );
        for depth in 0..SHORT {
            for (walk, &label) in walks.iter_mut().zip(&labels[depth..]) {
                let node = builtin::child(self.spelling, walk.base as usize, label);
                walk.base = node.base() as u32;
                walk.numbers[depth] = node.frequency_number(self.spelling) as u16;
            }
        }
    }

    #[inline]
    fn best_short_step(&self, walk: &Walk, has_longer: bool, scores_ahead: [f64; SHORT]) -> Step {
        let score = |number: u16, len: usize| {
            builtin::log_frequency(number.into()) - self.log_total + scores_ahead[len - 1]
        };
        // A character that starts no word at all stands alone, as if it had been seen once.
        let single = walk.numbers[0].max(u16::from(!has_longer) * builtin::SEEN_ONCE);
        let (mut best, mut best_len) = (score(walk.numbers[SHORT - 1], SHORT), SHORT);
        for (number, len) in [(walk.numbers[2], 3), (walk.numbers[1], 2), (single, 1)] {
            let score = score(number, len);
            best_len = select_unpredictable(score > best, len, best_len);
            best = if score > best { score } else { best };
        }
        Step {
            score: best,
            len: best_len,
        }
    }

    fn listed_at(&self, codes: &[u16]) -> impl Iterator<Item = (usize, f64)> {
        self.listed
            .prefixes(codes.iter().map(|&code| u32::from(code)))
    }

    /// The length and log frequency of each word that starts at `start`.
    #[inline]
    fn words_at(&self, codes: &[u16], start: usize) -> impl Iterator<Item = (usize, f64)> {
        let rest = &codes[start..];
        let whole =
            move |len: usize| !cuts_latin_at(codes, start) && !cuts_latin_at(codes, start + len);
        let builtin = builtin::prefixes(rest, self.spelling).filter(move |&(len, _)| {
            self.has_builtin
                && (self.cuts_latin || whole(len))
                && self.listed(&rest[..len]).is_none()
        });
        let listed = self
            .listed_at(rest)
            .filter(move |&(len, found)| found != REMOVED && (self.listed_cut_latin || whole(len)));
        builtin.chain(listed)
    }

    /// The plain way, for any character of a block. Of two equal steps, the longer wins.
    #[inline(never)]
    fn best_step(&self, codes: &[u16], start: usize, steps: &[Step]) -> Step {
        let step = |(len, log_frequency): (usize, f64)| Step {
            score: log_frequency - self.log_total + steps[start + len].score,
            len,
        };
        let best = self
            .words_at(codes, start)
            .map(step)
            .max_by(|a, b| a.score.total_cmp(&b.score).then(a.len.cmp(&b.len)));
        best.unwrap_or_else(|| step((1, 0.0)))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jieba::segmenter::is_block_character;
    use crate::random_text::random_texts;

    #[test]
    fn branchless_route_is_the_plain_one() {
        let listed = vec![("京市长".to_owned(), None), ("中文".to_owned(), Some(0))];
        let cased = builtin::CASED_WORDS
            .iter()
            .map(|(word, _)| format!("x{}x{word}", word.to_lowercase()));
        let texts: Vec<String> = random_texts(5000).chain(cased).collect();
        for lexicon in [
            Lexicon::new(Spelling::AsWritten, true, Vec::new()),
            Lexicon::new(Spelling::Folded, false, listed),
        ] {
            let mut route = Route::default();
            for text in &texts {
                let codes: Vec<u16> = text
                    .chars()
                    .map(|c| {
                        if is_block_character(c) {
                            c as u16
                        } else {
                            SEPARATOR
                        }
                    })
                    .collect();
                lexicon.best_route(&codes, &mut route);
                for start in (0..codes.len()).filter(|&start| codes[start] != SEPARATOR) {
                    assert_eq!(
                        route.steps[start],
                        lexicon.best_step(&codes, start, &route.steps),
                        "{text:?}"
                    );
                }
            }
        }
    }
}
