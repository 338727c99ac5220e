//! Which cut of a block is the most probable, by jieba's words and the user's?

use std::hint::select_unpredictable;

use bytes::{Buf, Bytes};

use super::builtin;
use super::layout::Spelling;
use super::matches::{Matches, NO_WORD, SHORT, Start};
use crate::ascii;
use crate::word_trie::WordTrie;

/// The frequency of a listed word that has none and is new to jieba. That of a very common word:
/// it then wins unless the cut would break two ordinary words.
const NEW_WORD_FREQUENCY: f64 = 100_000.0;

/// The log frequency of a word that the user removed by listing it with frequency 0.
const REMOVED: f64 = f64::NEG_INFINITY;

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

#[derive(Default)]
pub(super) struct Route {
    /// One for each character, then one as at a separator, and then any that are left over.
    pub steps: Vec<Step>,
    matches: Matches,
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
        !self.listed.is_empty() && self.listed(word) == Some(REMOVED)
    }

    /// As [`contains`](Self::contains), for several characters from `start` of a route's codes.
    #[inline]
    pub fn found(&self, route: &Route, start: usize, word: &[u16]) -> bool {
        match &route.matches.starts[start] {
            start if start.is_unusual => self.contains(word),
            start => start
                .weights
                .get(word.len() - 1)
                .is_some_and(|&it| it > NO_WORD),
        }
    }

    /// Finds the best step from each of `codes`, which are blocks with separators between them.
    pub fn best_route(&self, codes: &[u16], route: &mut Route) {
        let Route { steps, matches } = route;
        matches.find(codes, self.spelling, self.log_total);
        let starts = &mut matches.starts[..codes.len()];
        if !self.has_builtin || !self.listed.is_empty() {
            for (at, start) in starts.iter_mut().enumerate() {
                if codes[at] != SEPARATOR {
                    self.weigh_listed(&codes[at..], start);
                }
            }
        }
        if steps.len() <= codes.len() {
            steps.resize(codes.len() + 1, Step::default());
        }
        let steps = &mut steps[..=codes.len()];
        steps[codes.len()] = Step::default();
        let mut end = codes.len();
        loop {
            end = usual_steps(&starts[..end], steps);
            let Some(at) = end.checked_sub(1) else { break };
            steps[at] = self.best_step(codes, at, steps);
            end = at;
        }
    }

    /// Puts the listed words that `codes` start with in place of jieba's own.
    #[inline]
    fn weigh_listed(&self, codes: &[u16], start: &mut Start) {
        start.is_unusual |= !self.has_builtin;
        for (len, found) in self.listed_at(codes) {
            let is_usual =
                start.is_han_word && codes[len - 1] >= 0x80 && (len, found) != (1, REMOVED);
            match start.weights.get_mut(len - 1) {
                Some(weight) if is_usual => *weight = found - self.log_total,
                _ => start.is_unusual = true,
            }
        }
    }

    #[inline(always)]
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

/// Fills `steps` backwards from the end of `starts`, and stops after an unusual one. Returns how
/// many are left. Of two equal steps, the longer wins.
#[inline]
fn usual_steps(starts: &[Start], steps: &mut [Step]) -> usize {
    let score_at = |at: usize| steps.get(at).map_or(0.0, |step| step.score);
    let mut ahead: [f64; SHORT] = std::array::from_fn(|skip| score_at(starts.len() + skip));
    for (at, (start, step)) in starts.iter().zip(steps).enumerate().rev() {
        if start.is_unusual {
            return at + 1;
        }
        let (mut score, mut len) = (start.floor, 0);
        for last in (0..SHORT).rev() {
            let by_word = start.weights[last] + ahead[last];
            len = select_unpredictable(by_word > score, last + 1, len);
            score = if by_word > score { by_word } else { score };
        }
        *step = Step { score, len };
        ahead = [score, ahead[0], ahead[1], ahead[2]];
    }
    0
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
    use crate::jieba::batch::is_block_character;
    use crate::random_text::random_texts;

    #[test]
    fn branchless_route_is_the_plain_one() {
        let listed = [
            ("京市长", None),
            ("中文", Some(0)),
            ("的", Some(0)),
            ("了", Some(9)),
            ("北京", Some(3)),
            ("字a", None),
            ("b字", None),
            ("字字字字字", Some(5)),
        ];
        let listed = listed
            .map(|(word, frequency)| (word.to_owned(), frequency))
            .to_vec();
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
