//! Do terms that repeat stand in a row? Following each repeat through its term's positions would
//! cost the product of the two. Here each term's positions are read once, and tried 64 at a time.

use crate::error::{IndexError, Result};
use std::hash::Hash;

/// Bounds the work at 64 steps for each position of a document.
const MAX_REPEATS: u32 = 4096;

pub(super) struct LongChain<T> {
    /// Each once.
    pub terms: Vec<T>,
    /// A distance from the start, and the term that must be there.
    links: Vec<(u32, usize)>,
}

/// A sparse bitmap: each 64 positions that hold the term, by number.
#[derive(Default, Clone)]
pub(super) struct PositionSet(Vec<(i64, u64)>);

impl PositionSet {
    /// Positions must not fall.
    pub fn push(&mut self, position: i64) {
        let (number, bit) = (position / 64, 1 << (position % 64));
        match self.0.last_mut() {
            Some((last, bits)) if *last == number => *bits |= bit,
            _ => self.0.push((number, bit)),
        }
    }
}

impl<T: Clone + Eq + Hash> LongChain<T> {
    pub fn new(chain: impl Iterator<Item = (u32, T)>) -> Result<Self> {
        let (mut terms, mut links) = (Vec::new(), Vec::new());
        let mut seen = foldhash::HashMap::default();
        for (distance, term) in chain {
            let (number, repeats) = seen.entry(term).or_insert_with_key(|term: &T| {
                terms.push(term.clone());
                (terms.len() - 1, 0)
            });
            *repeats += 1;
            if *repeats > MAX_REPEATS {
                return Err(IndexError::BadOption(format!(
                    "a part of the query that must or must not occur has one token more than {MAX_REPEATS} times; shorten it"
                )));
            }
            links.push((distance, *number));
        }
        Ok(Self { terms, links })
    }

    /// `positions` has a set for each of the terms.
    pub fn occurs(&self, positions: &[PositionSet]) -> bool {
        let rarest = self
            .links
            .iter()
            .min_by_key(|link| positions[link.1].0.len());
        let Some(&(anchor_distance, anchor)) = rarest else {
            return true;
        };
        let mut anchors = positions[anchor].0.clone();
        self.links.iter().all(|&(distance, term)| {
            let shift = i64::from(distance) - i64::from(anchor_distance);
            let mut ahead = &positions[term].0[..];
            anchors.retain_mut(|(number, bits)| {
                let wanted = *number + shift.div_euclid(64);
                while ahead.first().is_some_and(|next| next.0 < wanted) {
                    ahead = &ahead[1..];
                }
                let near = ahead
                    .iter()
                    .take(2)
                    .filter(|next| (0..2).contains(&(next.0 - wanted)));
                let window: u128 = near.fold(0, |all, next| {
                    all | u128::from(next.1) << (64 * (next.0 - wanted))
                });
                *bits &= (window >> shift.rem_euclid(64)) as u64;
                *bits != 0
            });
            !anchors.is_empty()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_occurs_where_a_scan_finds_it() {
        let (random, mut found) = (&mut fastrand::Rng::with_seed(1), 0);
        for _ in 0..500 {
            let mut letters =
                |len| -> Vec<bool> { (0..len).map(|_| random.u8(..50) == 0).collect() };
            let (text, pattern) = (letters(400), letters(140));
            let chain = LongChain::new((0..).zip(pattern.iter().copied())).unwrap();
            let mut positions = vec![PositionSet::default(); chain.terms.len()];
            for (position, letter) in (0..).zip(&text) {
                if let Some(term) = chain.terms.iter().position(|term| term == letter) {
                    positions[term].push(position);
                }
            }
            let expected = text.windows(pattern.len()).any(|window| window == pattern);
            assert_eq!(chain.occurs(&positions), expected);
            found += usize::from(expected);
        }
        assert!((20..480).contains(&found), "{found}");
    }
}
