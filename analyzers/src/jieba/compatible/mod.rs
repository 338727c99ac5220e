//! jieba's `Tokenizer`, quirks included: nothing is folded, and a word has just the frequency that
//! it is given. The analyzers differ on purpose; this is for programs that were written for jieba.

mod modes;
mod posseg;

use std::ops::Range;

use foldhash::HashMap;

use super::batch::is_block_character;
use super::builtin;
use super::layout::{Spelling, TAGS};
use super::lexicon::{Lexicon, Route};
use super::segmenter;

/// One of jieba's ways to cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JiebaMode {
    /// The most probable cut, with new words found by the hidden Markov model: jieba's default.
    Precise,
    /// The same with `HMM=False`.
    DictionaryOnly,
    /// Every word of the dictionary: `cut_all=True`.
    Full,
}

/// Cuts and tags as Python's jieba 0.42.1 does. Ranges are of bytes.
///
/// ```
/// use zici_analyzers::{JiebaMode, JiebaTokenizer};
///
/// let (mut jieba, text) = (JiebaTokenizer::default(), "云账房上线");
/// jieba.add_word("云账房", None, Some("nz"));
/// let mut words = Vec::new();
/// jieba.tag(text, JiebaMode::Precise, |word, tag| words.push((&text[word], tag)));
/// assert_eq!(words, [("云账房", "nz"), ("上线", "n")]);
/// ```
pub struct JiebaTokenizer {
    lexicon: Lexicon,
    total: u64,
    frequencies: HashMap<String, u64>,
    tags: HashMap<String, String>,
}

impl Default for JiebaTokenizer {
    /// With jieba's own dictionary, which takes no time to load.
    fn default() -> Self {
        Self::new(true)
    }
}

impl JiebaTokenizer {
    /// With no words at all.
    pub fn empty() -> Self {
        Self::new(false)
    }

    fn new(has_builtin: bool) -> Self {
        Self {
            lexicon: Lexicon::literal(has_builtin),
            total: if has_builtin { builtin::TOTAL } else { 0 },
            frequencies: HashMap::default(),
            tags: HashMap::default(),
        }
    }

    /// Sets a word's frequency, by default just enough to keep it whole. Frequency 0 removes it.
    pub fn add_word(&mut self, word: &str, frequency: Option<u64>, tag: Option<&str>) {
        let frequency = frequency.unwrap_or_else(|| self.frequency_to_join(word));
        // jieba does not take a word's earlier frequency off the total.
        self.total = self.total.saturating_add(frequency);
        self.lexicon.set_total(self.total);
        if !word.is_empty() && word.chars().all(is_block_character) {
            self.lexicon.set(word, frequency);
        }
        self.frequencies.insert(word.to_owned(), frequency);
        if let Some(tag) = tag.filter(|tag| !tag.is_empty()) {
            self.tags.insert(word.to_owned(), tag.to_owned());
        }
    }

    /// The frequency of `word`, if it is or was in the dictionary.
    pub fn frequency(&self, word: &str) -> Option<u64> {
        let builtin = || self.builtin(word).map(|(log, _)| log.exp().round() as u64);
        self.frequencies.get(word).copied().or_else(builtin)
    }

    /// The sum of all frequencies.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The least frequency at which `word` stays whole: `suggest_freq(word)`.
    pub fn frequency_to_join(&self, word: &str) -> u64 {
        let mut parts = Vec::new();
        self.cut(word, JiebaMode::DictionaryOnly, |part| {
            parts.push(&word[part])
        });
        (self.frequency_together(&parts).saturating_add(1)).max(self.frequency(word).unwrap_or(1))
    }

    /// The greatest frequency at which a word falls into `parts`: `suggest_freq(parts)`.
    pub fn frequency_to_split(&self, parts: &[&str]) -> u64 {
        (self.frequency_together(parts)).min(self.frequency(&parts.concat()).unwrap_or(0))
    }

    fn frequency_together(&self, parts: &[&str]) -> u64 {
        let total = self.total.max(1) as f64;
        let shares = (parts.iter()).map(|part| self.frequency(part).unwrap_or(1) as f64 / total);
        (shares.product::<f64>() * total) as u64
    }

    /// Emits the pieces of `text`. Except in full mode, they add up to it.
    pub fn cut(&self, text: &str, mode: JiebaMode, emit: impl FnMut(Range<usize>)) {
        match mode {
            JiebaMode::Precise => segmenter::cut(&self.lexicon, text, emit),
            JiebaMode::DictionaryOnly => modes::by_dictionary(&self.lexicon, text, emit),
            JiebaMode::Full => modes::every_word(&self.lexicon, text, emit),
        }
    }

    /// As [`cut`](Self::cut), with the words of two and three characters inside each piece before it.
    pub fn cut_for_search(&self, text: &str, mode: JiebaMode, mut emit: impl FnMut(Range<usize>)) {
        let mut block = Block::default();
        self.cut(text, mode, |word| {
            block.read(text, word.clone());
            for len in [2, 3].into_iter().filter(|&len| len < block.codes.len()) {
                for (start, part) in block.codes.windows(len).enumerate() {
                    if self.lexicon.contains(part) {
                        emit(block.bytes(start..start + len));
                    }
                }
            }
            emit(word);
        });
    }

    fn builtin(&self, word: &str) -> Option<(f64, u8)> {
        let codes: Vec<u16> = word.encode_utf16().collect();
        builtin::entry(&codes, Spelling::AsWritten).filter(|_| self.lexicon.has_builtin())
    }

    fn tag_of(&self, word: &str) -> &str {
        let builtin = || self.builtin(word).map(|(_, tag)| TAGS[usize::from(tag)]);
        let listed = self.tags.get(word).map(String::as_str);
        listed.or_else(builtin).unwrap_or("x")
    }
}

/// A run of characters that jieba cuts together. All are in the basic plane.
#[derive(Default)]
struct Block {
    codes: Vec<u16>,
    /// Code `i` is the text between offsets `i` and `i + 1`.
    offsets: Vec<usize>,
    route: Route,
}

impl Block {
    fn read(&mut self, text: &str, range: Range<usize>) {
        self.codes.clear();
        self.offsets.clear();
        for (offset, c) in text[range.clone()].char_indices() {
            self.codes.push(c as u16);
            self.offsets.push(range.start + offset);
        }
        self.offsets.push(range.end);
    }

    fn bytes(&self, codes: Range<usize>) -> Range<usize> {
        self.offsets[codes.start]..self.offsets[codes.end]
    }

    fn is_alphanumeric(&self, at: usize) -> bool {
        u8::try_from(self.codes[at]).is_ok_and(|byte| byte.is_ascii_alphanumeric())
    }

    /// Emits the words of the most probable route. Single characters in a row that pass `joins`
    /// come as one, with `true`.
    fn follow_route(
        &self,
        joins: impl Fn(usize) -> bool,
        mut emit: impl FnMut(Range<usize>, bool),
    ) {
        let (lens, mut at) = (&self.route.lens, 0);
        while at < self.codes.len() {
            let run = (at..self.codes.len()).take_while(|&i| lens[i] == 1 && joins(i));
            let run = run.count();
            let end = at + if run > 0 { run } else { lens[at] as usize };
            emit(at..end, run > 0);
            at = end;
        }
    }
}

/// The longest runs of characters that pass `belongs` (with `true`) and that do not.
fn runs(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = (Range<usize>, bool)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, inside) = (at, belongs(text[at..].chars().next()?));
        at = text[start..]
            .find(|c| belongs(c) != inside)
            .map_or(text.len(), |len| start + len);
        Some((start..at, inside))
    })
}

/// Each character of `text[range]`, with `\r\n` as one.
fn characters(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let (start, rest) = (at, &text[at..range.end]);
        at += rest.chars().next()?.len_utf8() + usize::from(rest.starts_with("\r\n"));
        Some(start..at)
    })
}
