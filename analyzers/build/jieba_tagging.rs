//! The hidden Markov model of jieba's `posseg`, as flat tables.

use crate::jieba_model::{tag_number, unpack};
use crate::layout::{HAN, PLACES, STATES, TAGS};

pub struct Tagging {
    /// For each state and then for the start, the log probability of each next state.
    pub moves: Vec<f64>,
    /// Where each character of [`HAN`] starts in `emissions`, and where the last ends.
    pub offsets: Vec<u32>,
    /// A state, whether jieba lists it for the character, and a log probability.
    pub emissions: Vec<[u8; 10]>,
}

fn state(name: &str) -> usize {
    let (place, tag) = name.split_at(1);
    PLACES.find(place).expect("a place") * TAGS.len() + usize::from(tag_number(tag))
}

pub fn tables() -> Tagging {
    let mut moves = vec![f64::NEG_INFINITY; (STATES + 1) * STATES];
    let mut by_character = vec![Vec::new(); HAN.count()];
    for line in unpack("posseg.txt.gz").lines() {
        let (subject, fields) = line.split_once(' ').expect("a subject and its fields");
        let code = subject.encode_utf16().next().expect("a subject");
        for field in fields.split(' ') {
            let (name, value) = field.split_once(['=', '~']).expect("a state and a number");
            let value: f64 = value.parse().expect("a number");
            if HAN.contains(&code) {
                let mut emission = [0; 10];
                emission[..2].copy_from_slice(&[state(name) as u8, field.contains('=').into()]);
                emission[2..].copy_from_slice(&value.to_le_bytes());
                by_character[usize::from(code - HAN.start())].push(emission);
            } else {
                let from = if subject == "start" {
                    STATES
                } else {
                    state(subject)
                };
                moves[from * STATES + state(name)] = value;
            }
        }
    }
    let mut offsets = vec![0];
    for emissions in &by_character {
        offsets.push(offsets[offsets.len() - 1] + emissions.len() as u32);
    }
    Tagging {
        moves,
        offsets,
        emissions: by_character.concat(),
    }
}
