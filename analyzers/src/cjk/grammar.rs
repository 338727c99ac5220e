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

#[inline]
pub(super) fn can_start_token(c: char) -> bool {
    step(START, c) != DEAD
}

/// Whether `c` is a mark, which belongs to the token of the Han character before it.
#[inline]
pub(super) fn extends_han(c: char) -> bool {
    CLASSES.get(c as usize).is_none_or(|&class| class != 0) && accepts(step(step(START, '字'), c))
}

fn accepts(state: u8) -> bool {
    STATES[usize::from(state)].accepts.is_some()
}

/// Whether `c` can never be inside a token together with ASCII letters or digits.
#[inline]
pub(super) fn ends_ascii_word(c: char) -> bool {
    matches!(c, '\u{4E00}'..='\u{9FFF}') || CLASSES.get(c as usize) == Some(&0)
}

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
