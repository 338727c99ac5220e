//! What do rare keys learn from common ones? In training a row is a sum of parts that keys share:
//! a word's tag whatever its frequency, or how jieba's dictionary uses a character. The model stores
//! only the sums, so parts cost nothing when it cuts.

use crate::jieba::builtin;
use crate::jieba::layout::{Spelling, TAGS};
use crate::words::features::{Template, rank_in_key};
use crate::words::lattice::{BANDS, CLASSES, Entry};
use crate::words::symbols::{RANKS, rank};
use crate::words::vocabulary::MATCH_BITS;

/// Either place in a word of two; the start or middle of a longer one; the end of three or of more.
const PLACES: usize = 6;
const GROUPS: usize = 11;

/// A summand of a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Part {
    template: u8,
    /// Which way of sharing this is; 0 is the key's own part.
    way: u8,
    value: u32,
    /// How many of the row's symbols, at each end, it has no weights for.
    pub inset: u8,
}

pub(super) struct Parts {
    /// For each label of the trie, how many words have it at each place, by their group of tags.
    uses: Vec<[[u32; GROUPS]; PLACES]>,
    /// For each rank, a symbol that has it.
    codes: Vec<u16>,
}

impl Parts {
    pub fn new() -> Self {
        let mut uses = Vec::new();
        let groups = TAGS.map(group);
        builtin::for_each_word(Spelling::Folded, |labels, _, tag| {
            for (i, &label) in labels.iter().enumerate() {
                let place = match (labels.len(), i) {
                    (1, _) => return,
                    (2, _) => i,
                    (_, 0) => 2,
                    (len, _) if i + 1 < len => 3,
                    (3, _) => 4,
                    _ => 5,
                };
                let label = usize::from(label);
                uses.resize(uses.len().max(label + 1), [[0; GROUPS]; PLACES]);
                uses[label][place][groups[usize::from(tag)]] += 1;
            }
        });
        let mut codes = vec![0; RANKS as usize];
        (0..=u16::MAX)
            .rev()
            .for_each(|code| codes[usize::from(rank(code))] = code);
        Self { uses, codes }
    }

    pub fn of(&self, template: Template, key: u32) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut add = |way, value, inset| {
            parts.push(Part {
                template: template as u8,
                way,
                value,
                inset,
            });
        };
        let class = key % CLASSES;
        match template {
            Template::Symbol => {
                let (rank, is_placed) = rank_in_key(key);
                let code = self.codes[rank as usize];
                if is_placed {
                    add(7, key, 1);
                }
                let alone = builtin::entry(&[code], Spelling::Folded);
                let alone = alone.map_or(Entry::default(), |(log, tag)| Entry::new(log, tag));
                add(0, rank, 0);
                add(1, alone.tag(), 0);
                add(2, alone.band(), 1);
                self.traits(code, |way, value| add(way, value, 1));
            }
            Template::Two | Template::Three | Template::Four if key == 0 => {}
            Template::Two | Template::Three | Template::Four | Template::Route => {
                let place = key / CLASSES;
                add(0, key, 0);
                add(1, place << 16 | (class / BANDS), 0);
                add(2, place << 16 | (class % BANDS), 0);
            }
            Template::Vocabulary => {
                (0..MATCH_BITS)
                    .filter(|bit| key >> bit & 1 != 0)
                    .for_each(|bit| add(1, bit, 0));
            }
            _ => add(0, key, 0),
        }
        parts
    }

    fn uses_of(&self, code: u16) -> Option<&[[u32; GROUPS]; PLACES]> {
        let uses = self.uses.get(usize::from(builtin::label(code)));
        uses.filter(|uses| uses.as_flattened().iter().any(|&count| count > 0))
    }

    /// How often a character is at each place, in each group, and at both; this is what tells a
    /// surname or a suffix that no example has.
    fn traits(&self, code: u16, mut add: impl FnMut(u8, u32)) {
        let Some(uses) = self.uses_of(code) else {
            return add(3, 0);
        };
        let total: u32 = uses.as_flattened().iter().sum();
        let share = |count: u32| count as f32 / (total + 2) as f32;
        let level = |count: u32, levels: f32| (share(count).sqrt() * levels) as u32;
        add(3, (total + 1).ilog2());
        for (place, by_group) in (0..).zip(uses) {
            add(4, place << 8 | level(by_group.iter().sum(), 7.0));
            let common = (0..)
                .zip(by_group)
                .filter(|&(_, &count)| share(count) > 0.15);
            common.for_each(|(group, _)| add(5, place << 8 | group));
        }
        for group in 0..GROUPS {
            match level(uses.iter().map(|by_group| by_group[group]).sum(), 6.0) {
                0 => {}
                level => add(6, (group as u32) << 8 | level),
            }
        }
    }
}

/// Names of people, foreign names, places, other names, idioms, quantities, and then open and closed classes.
fn group(tag: &str) -> usize {
    match (tag, &tag[..1]) {
        ("nr" | "nrfg", _) => 0,
        ("nrt", _) => 1,
        ("ns", _) => 2,
        ("nt" | "nz" | "j", _) => 3,
        ("i" | "l", _) => 4,
        ("m" | "mq" | "q" | "t", _) => 5,
        (_, "n") => 6,
        (_, "v") => 7,
        (_, "a" | "b" | "z") => 8,
        (_, "d" | "c" | "p" | "r" | "u") => 9,
        _ => 10,
    }
}
