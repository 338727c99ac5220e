//! Where are the words in text that is not CJK? UAX #29, with a fast path for ASCII.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::{ascii, is_cjk};

/// Common punctuation that never joins two words, so that meeting it needs no Unicode tables.
#[inline]
pub(crate) fn is_separator(c: char) -> bool {
    matches!(c, '、' | '。' | '〈'..='】' | '〔'..='〟' | '“' | '”' | '–' | '—' | '─'..='╿')
}

pub(super) struct Word {
    pub range: Range<usize>,
    /// Whether it has both letters and digits.
    pub mixed: bool,
    /// Whether punctuation may stand in it.
    pub compound: bool,
}

pub(super) enum Found {
    Word(Word),
    /// What stands between words, unless it is ASCII.
    Symbols(Range<usize>),
}

/// The word that starts with the ASCII byte at `start`, unless it is only underscores, and where to
/// go on. Nothing if another script may carry it on.
#[inline(always)]
pub(super) fn ascii_word(text: &str, start: usize) -> Option<(Option<Word>, usize)> {
    let (word, bytes) = (ascii::word(text.as_bytes(), start), text.as_bytes());
    let lead = bytes.get(word.stopped_at).copied().unwrap_or(0);
    // One test for ASCII and for most Han characters, as either is likely.
    if !(lead.is_ascii() | (0xE5..=0xE9).contains(&lead))
        && text[word.stopped_at..].starts_with(|c| !is_cjk(c) && !is_separator(c))
    {
        return None;
    }
    let found = Word {
        range: start..word.end,
        mixed: word.has_letter & word.has_digit,
        compound: word.has_punctuation,
    };
    Some((
        (word.has_letter | word.has_digit).then_some(found),
        word.end,
    ))
}

/// Emits the words from `start` to the next space or CJK character, and returns that place.
#[cold]
pub(super) fn unicode_words(text: &str, start: usize, mut emit: impl FnMut(Found)) -> usize {
    let rest = &text[start..];
    let stretch = &rest[..rest.find(|c| c == ' ' || is_cjk(c)).unwrap_or(rest.len())];
    for (offset, segment) in stretch.split_word_bound_indices() {
        // A vowel sign clings even to a full stop, which is then no part of the word.
        let word = segment.trim_start_matches(|c: char| c != '_' && !c.is_alphanumeric());
        let end = start + offset + segment.len();
        let symbols = start + offset..end - word.len();
        if !text[symbols.clone()].is_ascii() {
            emit(Found::Symbols(symbols));
        }
        if word.contains(char::is_alphanumeric) {
            emit(Found::Word(Word {
                range: end - word.len()..end,
                mixed: word.contains(char::is_numeric) && word.contains(is_letter),
                compound: true,
            }));
        }
    }
    start + stretch.len()
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !c.is_numeric()
}

/// Emits the runs of letters and the numbers in a word: `hdmi2.1` gives `hdmi` and `2.1`.
pub(super) fn parts(word: &str, mut emit: impl FnMut(Range<usize>)) {
    let mut at = 0;
    while let Some(skipped) = word[at..].find(char::is_alphanumeric) {
        let rest = &word[at + skipped..];
        let after = if rest.starts_with(char::is_numeric) {
            rest.trim_start_matches(|c: char| c.is_numeric() || c == '.' || c == ',')
        } else {
            rest.trim_start_matches(|c: char| !c.is_numeric() && !c.is_ascii_punctuation())
        };
        let start = at + skipped;
        at = word.len() - after.len();
        emit(start..at);
    }
}
