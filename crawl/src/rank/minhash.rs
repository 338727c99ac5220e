//! How alike are two texts? MinHash over character shingles, in 512 bytes a text.
//!
//! This is one-permutation hashing (Li, Owen and Zhang, 2012): each shingle is hashed once, the
//! hash picks a bin, and each bin keeps its least hash. The share of bins on which two texts agree
//! estimates the Jaccard index of their shingles.

use super::shingles::shingles;
use xxhash_rust::xxh3::xxh3_64;

const BINS: usize = 256;
const EMPTY: u16 = 0;

pub(super) struct Signature([u16; BINS]);

impl Signature {
    pub fn of(text: &str) -> Self {
        let mut least = [u64::MAX; BINS];
        for shingle in shingles(text) {
            let hash = xxh3_64(text[shingle].as_bytes());
            let bin = &mut least[(hash >> 16) as usize % BINS];
            *bin = hash.min(*bin);
        }
        // The low bits of the least hash are as random as any, and enough to compare by.
        Self(least.map(|hash| {
            if hash == u64::MAX {
                EMPTY
            } else {
                (hash as u16).max(1)
            }
        }))
    }

    pub fn similarity(&self, other: &Self) -> f32 {
        let (mut used, mut agreed) = (0u16, 0u16);
        for (&ours, &theirs) in self.0.iter().zip(&other.0) {
            used += u16::from(ours != EMPTY || theirs != EMPTY);
            agreed += u16::from(ours != EMPTY && ours == theirs);
        }
        f32::from(agreed) / f32::from(used.max(1))
    }

    /// The number of bands of `rows` bins.
    pub fn bands(rows: usize) -> usize {
        BINS / rows
    }

    /// A key that similar texts are likely to share in some band, and others in none. A short text
    /// leaves bins empty, so a band takes the next ones that are not.
    pub fn band_key(&self, band: usize, rows: usize) -> u64 {
        let (before, after) = self.0.split_at(band * rows);
        let filled = after.iter().chain(before).filter(|&&hash| hash != EMPTY);
        filled
            .take(rows)
            .fold(0, |key, &hash| key << 16 | u64::from(hash))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similarity_estimates_the_jaccard_index() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [40, 400, 4000] {
            let text: Vec<char> = (0..length * 2).map(|_| random.char('一'..='龥')).collect();
            let window =
                |start: usize| Signature::of(&String::from_iter(&text[start..start + length]));
            for shift in [0, length / 10, length / 3, length] {
                let shingles = length - 2;
                let jaccard = shingles.saturating_sub(shift) as f32 / (shingles + shift) as f32;
                let estimate = window(0).similarity(&window(shift));
                assert!(
                    (estimate - jaccard).abs() < 0.08,
                    "{length} {shift}: {estimate} {jaccard}"
                );
            }
        }
    }

    #[test]
    fn text_shorter_than_a_shingle_matches_only_itself() {
        let similarity = |a, b| Signature::of(a).similarity(&Signature::of(b));
        assert_eq!(
            [
                similarity("电池", "电池"),
                similarity("电池", "电桩"),
                similarity("", "")
            ],
            [1.0, 0.0, 0.0]
        );
    }
}
