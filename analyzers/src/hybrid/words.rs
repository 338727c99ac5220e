//! Where are the words in text that is not CJK? UAX #29, with its ASCII rules done by hand.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::is_cjk;

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const UNDERSCORE: u8 = 4;

static KINDS: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        kinds[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' => LETTER,
            b'0'..=b'9' => DIGIT,
            b'_' => UNDERSCORE,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

#[inline]
pub(super) fn starts_word(byte: u8) -> bool {
    KINDS[usize::from(byte)] != 0
}

/// Common punctuation that never joins two words, so that meeting it needs no Unicode tables.
#[inline]
pub(super) fn is_separator(c: char) -> bool {
    matches!(c, '、' | '。' | '〈'..='】' | '〔'..='〟' | '“' | '”' | '–' | '—' | '─'..='╿')
}

/// A word, and whether it mixes letters and digits.
pub(super) struct Word {
    pub range: Range<usize>,
    pub mixed: bool,
}

/// Emits the word that starts with the ASCII byte at `start`, and returns where to go on.
#[inline]
pub(super) fn ascii_word(text: &str, start: usize, mut emit: impl FnMut(Word)) -> usize {
    let bytes = text.as_bytes();
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(b' ');
    let kind = |at: usize| KINDS[usize::from(byte(at))];
    let (mut end, mut seen) = (start, 0);
    let next = loop {
        while kind(end) != 0 {
            seen |= kind(end);
            end += 1;
        }
        let joins = match byte(end) {
            b'.' | b'\'' => LETTER | DIGIT,
            b':' => LETTER,
            b',' | b';' => DIGIT,
            _ => break end,
        };
        if kind(end - 1) & kind(end + 1) & joins == 0 {
            break end + 1;
        }
        end += 1;
    };
    if !byte(next).is_ascii() && text[next..].starts_with(|c| !is_cjk(c) && !is_separator(c)) {
        return unicode_words(text, start, emit);
    }
    if seen != UNDERSCORE {
        emit(Word {
            range: start..end,
            mixed: seen & (LETTER | DIGIT) == LETTER | DIGIT,
        });
    }
    end
}

/// Emits the words from `start` to the next space or CJK character, and returns that place.
#[cold]
pub(super) fn unicode_words(text: &str, start: usize, mut emit: impl FnMut(Word)) -> usize {
    let rest = &text[start..];
    let stretch = &rest[..rest.find(|c| c == ' ' || is_cjk(c)).unwrap_or(rest.len())];
    for (offset, segment) in stretch.split_word_bound_indices() {
        // A vowel sign clings even to a full stop, which is then no part of the word.
        let word = segment.trim_start_matches(|c: char| c != '_' && !c.is_alphanumeric());
        if word.contains(char::is_alphanumeric) {
            let end = start + offset + segment.len();
            let mixed = word.contains(char::is_numeric) && word.contains(is_letter);
            emit(Word {
                range: end - word.len()..end,
                mixed,
            });
        }
    }
    start + stretch.len()
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !c.is_numeric()
}

/// Emits the runs of letters and the numbers in a mixed word: `hdmi2.1` gives `hdmi` and `2.1`.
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
