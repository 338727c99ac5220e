//! What Lucene's `CJKAnalyzer` does to each token: its width, lower-case and stop filters.

use unicode_normalization::char::{compose, decompose_compatible};

/// Replaces the contents of `out` with `token` in normal width and lower case.
pub(crate) fn normalize(token: &str, out: &mut String) {
    out.clear();
    for c in token.chars() {
        match c {
            'ﾞ' | 'ﾟ' if add_sound_mark(out, if c == 'ﾞ' { '\u{3099}' } else { '\u{309A}' }) =>
                {}
            '！'..='～' | '･'..='ﾟ' => {
                decompose_compatible(c, |c| out.push(c.to_ascii_lowercase()))
            }
            // Java maps one character to one: İ gives i, with no dot after it.
            _ => out.extend(c.to_lowercase().next()),
        }
    }
}

/// Voices the katakana at the end of `out`, if it has a voiced form.
fn add_sound_mark(out: &mut String, mark: char) -> bool {
    let katakana = out
        .chars()
        .next_back()
        .filter(|c| ('ウ'..='ヽ').contains(c));
    let Some(voiced) = katakana.and_then(|c| compose(c, mark)) else {
        return false;
    };
    out.pop();
    out.push(voiced);
    true
}

const STOP_WORDS: [&str; 35] = [
    "a", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is", "it", "no",
    "not", "of", "on", "or", "s", "such", "t", "that", "the", "their", "then", "there", "these",
    "they", "this", "to", "was", "will", "with", "www",
];

/// Found by trial: it gives each stop word a slot of its own, which the table's assertion checks.
const MULTIPLIER: u64 = 0x5B17_7A38_A96D_FB2D;

const fn slot(packed: u64) -> usize {
    (packed.wrapping_mul(MULTIPLIER) >> 57) as usize
}

static STOP_TABLE: [u64; 128] = {
    let mut table = [0; 128];
    let mut i = 0;
    while i < STOP_WORDS.len() {
        let mut bytes = [0; 8];
        bytes
            .split_at_mut(STOP_WORDS[i].len())
            .0
            .copy_from_slice(STOP_WORDS[i].as_bytes());
        let packed = u64::from_le_bytes(bytes);
        assert!(table[slot(packed)] == 0);
        table[slot(packed)] = packed;
        i += 1;
    }
    table
};

/// Whether the first `len` bytes of `chunk`, lowest first, are a stop word. `len` is not 0.
#[inline]
pub(super) fn is_stop_word(chunk: u64, len: usize) -> bool {
    let packed = chunk & u64::MAX >> (64 - 8 * len.min(8));
    STOP_TABLE[slot(packed)] == packed
}
