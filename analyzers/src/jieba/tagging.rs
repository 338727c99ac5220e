//! What part of speech is a word that jieba's dictionary lacks? The hidden Markov model of its
//! `posseg` has a state for each place in a word and each tag.

use std::ops::Range;
use std::sync::LazyLock;

use super::builtin;
use super::layout::{HAN, STATES, Spelling, TAGS, UNSEEN};

static MOVES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_tag_moves.bin"));
static OFFSETS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_tag_offsets.bin"));
static EMISSIONS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_tag_emissions.bin"));

// The first state of each place.
const BEGIN: usize = 0;
const END: usize = TAGS.len();
const MIDDLE: usize = 2 * TAGS.len();
const SINGLE: usize = 3 * TAGS.len();
/// Stands before the first character.
const START: usize = STATES;

/// The states that can follow each, with the log probability that they do.
static FOLLOWERS: LazyLock<Vec<Vec<(usize, f64)>>> = LazyLock::new(|| {
    let followers = |from| (0..STATES).map(move |to| (to, movement(from, to)));
    (0..=START)
        .map(|from| followers(from).filter(|(_, log)| log.is_finite()).collect())
        .collect()
});

fn movement(from: usize, to: usize) -> f64 {
    f64::from_le_bytes(MOVES.as_chunks().0[from * STATES + to])
}

/// Each state that was seen to emit `code`, whether jieba lists it for `code`, and the log probability.
fn emissions(code: u16) -> impl Iterator<Item = (usize, bool, f64)> + Clone {
    let offset = |i: usize| u32::from_le_bytes(OFFSETS.as_chunks().0[i]) as usize;
    let i = usize::from(code - HAN.start());
    let rows: &[[u8; 10]] = &EMISSIONS.as_chunks().0[offset(i)..offset(i + 1)];
    (rows.iter())
        .map(|&[state, listed, ref log @ ..]| (state.into(), listed != 0, f64::from_le_bytes(*log)))
}

/// Cuts and tags a run of [`HAN`] by Viterbi's algorithm. Unseen characters make many scores equal,
/// so sums are taken in jieba's order, and the greater state wins a tie as it does there.
pub(super) fn cut(han: &[u16], mut emit: impl FnMut(Range<usize>, &'static str)) {
    // For each character in turn, its live states, with where the one before each is.
    let mut trellis: Vec<(usize, f64, usize)> = vec![(START, 0.0, 0)];
    let mut live = 0..1;
    for &code in han {
        let mut emitted = [UNSEEN; STATES];
        let mut listed = [!emissions(code).any(|(_, listed, _)| listed); STATES];
        for (state, is_listed, log) in emissions(code) {
            emitted[state] = log;
            listed[state] |= is_listed;
        }
        let mut best = [(f64::NEG_INFINITY, 0); STATES];
        // If no listed state can follow, any may.
        for any in [false, true] {
            for before in live.clone() {
                let (from, score, _) = trellis[before];
                for &(to, log) in FOLLOWERS[from].iter().filter(|(to, _)| any || listed[*to]) {
                    let score = score + log + emitted[to];
                    if score >= best[to].0 {
                        best[to] = (score, before);
                    }
                }
            }
            let reached = (0..).zip(best).filter(|(_, (score, _))| score.is_finite());
            trellis.extend(reached.map(|(state, (score, before))| (state, score, before)));
            if trellis.len() > live.end {
                break;
            }
        }
        // Where jieba itself would fail, because no state has a follower.
        if trellis.len() == live.end {
            return (0..han.len()).for_each(|i| emit(i..i + 1, "x"));
        }
        live = live.end..trellis.len();
    }

    let last = live.max_by(|&a, &b| trellis[a].1.total_cmp(&trellis[b].1));
    let path = std::iter::successors(last, |&at| Some(trellis[at].2));
    let mut states: Vec<usize> = path.take(han.len()).map(|at| trellis[at].0).collect();
    states.reverse();
    let (tag, mut start) = (|i: usize| TAGS[states[i] % TAGS.len()], 0);
    for (i, state) in states.iter().enumerate() {
        if matches!(state - state % TAGS.len(), END | SINGLE) {
            emit(start..i + 1, tag(i));
            start = i + 1;
        }
    }
    if start < han.len() {
        emit(start..han.len(), tag(start));
    }
}

/// jieba's tag for a word that is already cut and folded: the dictionary's, or else the likeliest.
pub(crate) fn tag_of_word(word: &str) -> &'static str {
    let codes: Vec<u16> = word.encode_utf16().collect();
    if let Some((_, tag)) = builtin::entry(&codes, Spelling::Folded) {
        return TAGS[usize::from(tag)];
    }
    if codes.is_empty() || !codes.iter().all(|code| HAN.contains(code)) {
        let is_foreign = |c: char| c.is_alphabetic() && !crate::is_cjk(c);
        return match word {
            _ if word.contains(is_foreign) => "eng",
            _ if word.contains(char::is_numeric) => "m",
            _ => "x",
        };
    }
    // Far below any that was seen, but not so far that it drowns the rest of the word.
    const RARE: f64 = -20.0;
    let likelihood = |tag: usize| {
        let (mut from, mut sum) = (START, 0.0);
        for (i, &code) in codes.iter().enumerate() {
            let state = tag
                + match (i == 0, i + 1 == codes.len()) {
                    (true, true) => SINGLE,
                    (true, false) => BEGIN,
                    (false, false) => MIDDLE,
                    (false, true) => END,
                };
            let emitted = emissions(code).find(|emission| emission.0 == state);
            sum += movement(from, state) + emitted.map_or(RARE, |emission| emission.2);
            from = state;
        }
        (sum, tag)
    };
    let best = (0..TAGS.len())
        .map(likelihood)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or("x", |(_, tag)| TAGS[tag])
}
