//! Which cut of a block is the most probable, by jieba's words and the user's?

use std::hint::select_unpredictable;
use std::ops::Range;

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

/// Weighing a character takes 70 bytes, so a longer block is weighed in windows, from its end.
const WINDOW: usize = if cfg!(test) { 7 } else { 1 << 14 };

/// The best way to go on from each character.
#[derive(Default)]
pub(super) struct Route {
    /// The length of the word that starts at each character, or 0 at a separator. One more 0
    /// follows, and then any that are left over.
    pub lens: Vec<u32>,
    /// The log probability of the rest of the block, from each character of the latest window and
    /// as far past it as a word may reach.
    scores: Vec<f64>,
    /// Of the latest window, which in the end is the first.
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
            let enough_to_stay_whole = route.scores[0] + log_total + 1e-6;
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

    /// Replaces `lengths` with those of the words at `start` of a route's codes, shortest first. A
    /// character that starts no longer word may be among them whether or not it is one.
    #[inline]
    pub fn lengths_at(&self, route: &Route, codes: &[u16], start: usize, lengths: &mut Vec<usize>) {
        lengths.clear();
        match route.matches.starts.get(start) {
            Some(start) if !start.is_unusual => {
                lengths.extend(1..=SHORT);
                let mut kept = 0;
                for (len, &weight) in (1..).zip(&start.weights) {
                    lengths[kept] = len;
                    kept += usize::from(weight > NO_WORD);
                }
                lengths.truncate(kept);
            }
            _ => {
                lengths.extend(self.words_at(codes, start).map(|(len, _)| len));
                lengths.sort_unstable();
            }
        }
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
        match route.matches.starts.get(start) {
            Some(start) if !start.is_unusual => {
                (start.weights.get(word.len() - 1)).is_some_and(|&it| it > NO_WORD)
            }
            _ => self.contains(word),
        }
    }

    /// Finds the best step from each of `codes`, which are blocks with separators between them.
    pub fn best_route(&self, codes: &[u16], route: &mut Route) {
        let reach = if codes.len() > WINDOW {
            self.longest_word_in(codes)
        } else {
            0
        };
        let Route { lens, scores, .. } = route;
        lens.resize(lens.len().max(codes.len() + 1), 0);
        scores.resize(scores.len().max(codes.len().min(WINDOW) + reach + 1), 0.0);
        lens[codes.len()] = 0;
        for start in (0..codes.len()).step_by(WINDOW).rev() {
            let end = codes.len().min(start + WINDOW);
            if end == codes.len() {
                route.scores[end - start] = 0.0;
            } else {
                route.scores.copy_within(..=reach, WINDOW);
            }
            self.weigh_window(codes, start..end, route);
        }
    }

    #[cold]
    fn longest_word_in(&self, codes: &[u16]) -> usize {
        let words = (0..codes.len()).flat_map(|start| self.words_at(codes, start));
        words.map(|(len, _)| len).max().unwrap_or(0)
    }

    /// The scores after the window are known.
    #[inline]
    fn weigh_window(&self, codes: &[u16], window: Range<usize>, route: &mut Route) {
        let Route {
            lens,
            scores,
            matches,
        } = route;
        let (onward, lens) = (&codes[window.start..], &mut lens[window.clone()]);
        matches.find(onward, window.len(), self.spelling, self.log_total);
        let starts = &mut matches.starts[..window.len()];
        if !self.has_builtin || !self.listed.is_empty() {
            for (at, start) in starts.iter_mut().enumerate() {
                if onward[at] != SEPARATOR {
                    self.weigh_listed(&onward[at..], start);
                }
            }
        }
        let mut end = window.len();
        while let Some(at) = usual_steps(&starts[..end], scores, lens) {
            (scores[at], lens[at]) = self.best_step(codes, window.start + at, &scores[at..]);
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

    /// The score and the length, the plain way, for any character of a block. `scores` start there
    /// too. Of two equal steps, the longer wins.
    #[inline(never)]
    fn best_step(&self, codes: &[u16], start: usize, scores: &[f64]) -> (f64, u32) {
        let step = |(len, log_frequency): (usize, f64)| {
            (log_frequency - self.log_total + scores[len], len as u32)
        };
        let best = self
            .words_at(codes, start)
            .map(step)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        best.unwrap_or_else(|| step((1, 0.0)))
    }
}

/// Fills `scores` and `lens` backwards from the end of `starts`, until it meets an unusual one,
/// which it returns. Of two equal steps, the longer wins.
#[inline]
fn usual_steps(starts: &[Start], scores: &mut [f64], lens: &mut [u32]) -> Option<usize> {
    let score_at = |at: usize| scores.get(at).copied().unwrap_or(0.0);
    let mut ahead: [f64; SHORT] = std::array::from_fn(|skip| score_at(starts.len() + skip));
    for (at, (start, step)) in starts
        .iter()
        .zip(scores.iter_mut().zip(lens))
        .enumerate()
        .rev()
    {
        if start.is_unusual {
            return Some(at);
        }
        let (mut score, mut len) = (start.floor, 0);
        for last in (0..SHORT).rev() {
            let by_word = start.weights[last] + ahead[last];
            len = select_unpredictable(by_word > score, last as u32 + 1, len);
            score = if by_word > score { by_word } else { score };
        }
        (*step.0, *step.1) = (score, len);
        ahead = [score, ahead[0], ahead[1], ahead[2]];
    }
    None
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
    fn the_route_found_in_windows_and_without_branches_is_the_plain_one() {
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
        let long_words = (0..2 * WINDOW)
            .map(|len| "哈".repeat(len) + "中华人民共和国香港特别行政区字字字字字字");
        let texts: Vec<String> = random_texts(5000).chain(cased).chain(long_words).collect();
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
                let (mut scores, mut lens) = (vec![0.0; codes.len() + 1], vec![0; codes.len() + 1]);
                for at in (0..codes.len()).rev().filter(|&at| codes[at] != SEPARATOR) {
                    (scores[at], lens[at]) = lexicon.best_step(&codes, at, &scores[at..]);
                }
                let first_window = ..codes.len().min(WINDOW);
                assert_eq!(route.lens[..lens.len()], lens, "{text:?}");
                assert_eq!(route.scores[first_window], scores[first_window], "{text:?}");
            }
        }
    }
}
