//! Which characters that the dictionary left single make up a new word? jieba's hidden Markov model
//! labels each as the beginning, middle or end of a word, or as single.

use std::hint::select_unpredictable;

use super::layout::HAN;

static EMISSIONS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/jieba_emissions.bin"));

const BEGIN: usize = 0;
const MIDDLE: usize = 1;
const END: usize = 2;
const SINGLE: usize = 3;

// Log probabilities, from jieba's `prob_start.py` and `prob_trans.py`.
const START: [f64; 4] = [
    -0.26268660809250016,
    super::layout::UNSEEN,
    super::layout::UNSEEN,
    -1.4652633398537678,
];
/// For each state, the two that can precede it. The second wins a tie, as it does in jieba.
const PREDECESSORS: [[(usize, f64); 2]; 4] = [
    [(END, -0.5897149736854513), (SINGLE, -0.7211965654669841)],
    [(BEGIN, -0.916290731874155), (MIDDLE, -1.2603623820268226)],
    [(BEGIN, -0.51082562376599), (MIDDLE, -0.33344856811948514)],
    [(END, -0.8085250474669937), (SINGLE, -0.6658631448798212)],
];

#[inline]
fn emissions(code: u16) -> [f64; 4] {
    let row: &[u8; 32] = &EMISSIONS.as_chunks().0[usize::from(code - HAN.start())];
    std::array::from_fn(|state| f64::from_le_bytes(row.as_chunks().0[state]))
}

/// Sets `ends[i]` to 1 if a word ends with `han[i]`, and otherwise to 0, by Viterbi's algorithm.
pub(super) fn mark_word_ends(han: &[u16], ends: &mut [u8]) {
    let first = emissions(han[0]);
    let mut scores: [f64; 4] = std::array::from_fn(|state| START[state] + first[state]);
    // On the way forward, `ends` holds each state's best predecessor, in two bits.
    for (&code, choices) in han.iter().zip(ends.iter_mut()).skip(1) {
        let emitted = emissions(code);
        *choices = 0;
        scores = std::array::from_fn(|state| {
            let [(a, from_a), (b, from_b)] = PREDECESSORS[state];
            let by_a = scores[a] + from_a + emitted[state];
            let by_b = scores[b] + from_b + emitted[state];
            *choices |= (select_unpredictable(by_a > by_b, a, b) as u8) << (2 * state);
            if by_a > by_b { by_a } else { by_b }
        });
    }
    let mut state = if scores[END] > scores[SINGLE] {
        END
    } else {
        SINGLE
    };
    for end in ends.iter_mut().rev() {
        let before = usize::from(*end >> (2 * state) & 3);
        *end = u8::from(state >= END);
        state = before;
    }
}
