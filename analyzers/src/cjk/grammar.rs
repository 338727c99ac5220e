//! Which token does Lucene's `StandardTokenizer` find here? The build script compiles the automaton.

use std::ops::Range;

/// Lucene scans in a buffer of this many UTF-16 units, and so cuts longer tokens.
pub(super) const MAX_TOKEN_UNITS: usize = 255;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Kept whole.
    Word,
    /// Han, hiragana, katakana or hangul: cut into pairs.
    Cjk,
}

struct State {
    accepts: Option<Kind>,
    next: [u8; CLASS_COUNT],
}

const DEAD: u8 = 0;
const START: u8 = 1;

include!(concat!(env!("OUT_DIR"), "/lucene_states.rs"));
static CLASSES: &[u8; 1 << 16] = include_bytes!(concat!(env!("OUT_DIR"), "/lucene_classes.bin"));
static ASTRAL_CLASSES: &[(u32, u8)] =
    &include!(concat!(env!("OUT_DIR"), "/lucene_astral_classes.rs"));

#[inline]
fn step(state: u8, c: char) -> u8 {
    let class = CLASSES.get(c as usize).copied().unwrap_or_else(|| {
        ASTRAL_CLASSES[ASTRAL_CLASSES.partition_point(|&(first, _)| first <= u32::from(c)) - 1].1
    });
    STATES[usize::from(state)].next[usize::from(class)]
}

/// Whether a code point is in no token, whatever stands beside it.
#[inline]
pub(super) fn is_separator(code: u16) -> bool {
    CLASSES[usize::from(code)] == 0
}

/// Whether a code point after a Han character is in no token: a separator, or punctuation such as
/// `，` that counts only inside a number or a word.
#[inline]
pub(super) fn is_skipped_after_han(code: u16) -> bool {
    SKIPPED_AFTER_HAN[usize::from(CLASSES[usize::from(code)])]
}

static SKIPPED_AFTER_HAN: [bool; 256] = {
    let after_han = STATES[START as usize].next[CLASSES['字' as usize] as usize];
    let mut skipped = [false; 256];
    let mut class = 0;
    while class < CLASS_COUNT {
        skipped[class] = STATES[START as usize].next[class] == DEAD
            && STATES[after_han as usize].next[class] == DEAD;
        class += 1;
    }
    skipped
};

/// The longest token at `start`.
pub(super) fn token_at(text: &str, start: usize) -> Option<(Range<usize>, Kind)> {
    let (mut state, mut units, mut longest) = (START, 0, None);
    for (offset, c) in text[start..].char_indices() {
        units += c.len_utf16();
        state = step(state, c);
        if state == DEAD || units > MAX_TOKEN_UNITS {
            break;
        }
        if let Some(kind) = STATES[usize::from(state)].accepts {
            longest = Some((start..start + offset + c.len_utf8(), kind));
        }
    }
    longest
}
