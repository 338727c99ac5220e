//! Could a difference between two analyzers be chance? A paired randomization test.
//!
//! If the two were alike, swapping their results on any query or sentence would change nothing.
//! The p-value is the share of random swaps that give a difference at least as large as the real one.

use serde::Serialize;

const ROUNDS: u32 = 9_999;
const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// Less than one point in a hundred is not worth a change of analyzer, however certain it is.
const SMALLEST_THAT_MATTERS: f64 = 0.01;

/// One query's or sentence's part in a figure that is a ratio of sums. A mean has denominators of 1;
/// F1 is twice the right words over gold plus predicted words.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Share {
    pub numerator: f64,
    pub denominator: f64,
}

impl Share {
    pub fn of_mean(value: f64) -> Self {
        Self {
            numerator: value,
            denominator: 1.0,
        }
    }

    pub fn total(shares: &[Self]) -> Self {
        shares
            .iter()
            .fold(Self::default(), |sum, share| sum.plus(*share, 1.0))
    }

    pub fn ratio(self) -> f64 {
        if self.denominator > 0.0 {
            self.numerator / self.denominator
        } else {
            0.0
        }
    }

    fn plus(self, other: Self, times: f64) -> Self {
        Self {
            numerator: self.numerator + times * other.numerator,
            denominator: self.denominator + times * other.denominator,
        }
    }
}

/// How one analyzer's figure differs from another's on the same queries or sentences.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The name of the other analyzer.
    pub against: String,
    /// This analyzer's figure minus the other's.
    pub difference: f64,
    /// Two-sided, from a paired randomization test; never below 0.0001.
    pub p_value: f64,
}

impl Difference {
    pub(crate) fn test(ours: &[Share], against: &str, theirs: &[Share]) -> Self {
        let (our_total, their_total) = (Share::total(ours), Share::total(theirs));
        let difference = our_total.ratio() - their_total.ratio();
        let swaps: Vec<Share> = ours
            .iter()
            .zip(theirs)
            .filter(|(a, b)| a != b)
            .map(|(a, b)| b.plus(*a, -1.0))
            .collect();
        let mut random = fastrand::Rng::with_seed(0);
        let mut as_large = 0;
        for _ in 0..ROUNDS {
            let mut moved = Share::default();
            for chunk in swaps.chunks(64) {
                let coins = random.u64(..);
                for (bit, swap) in chunk.iter().enumerate() {
                    moved = moved.plus(*swap, (coins >> bit & 1) as f64);
                }
            }
            let shuffled =
                our_total.plus(moved, 1.0).ratio() - their_total.plus(moved, -1.0).ratio();
            // The allowance keeps an exact tie from being lost to rounding.
            as_large += u32::from(shuffled.abs() >= difference.abs() - 1e-12);
        }
        let p_value = f64::from(as_large + 1) / f64::from(ROUNDS + 1);
        Self {
            against: against.to_owned(),
            difference,
            p_value,
        }
    }

    pub(crate) fn is_small(&self) -> bool {
        self.difference.abs() < SMALLEST_THAT_MATTERS
    }

    pub(crate) fn could_be_chance(&self) -> bool {
        self.p_value >= SIGNIFICANCE_LEVEL
    }

    /// Whether the difference is at least 0.01 and significant at the 5% level.
    pub fn matters(&self) -> bool {
        !self.is_small() && !self.could_be_chance()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test(ours: &[f64], theirs: &[f64]) -> Difference {
        let shares = |values: &[f64]| {
            values
                .iter()
                .copied()
                .map(Share::of_mean)
                .collect::<Vec<_>>()
        };
        Difference::test(&shares(ours), "other", &shares(theirs))
    }

    #[test]
    fn equal_wins_give_the_sign_test() {
        // 8 wins and 2 losses: 2 * (1 + 10 + 45) / 1024.
        let ours = [1., 1., 1., 1., 1., 1., 1., 1., 0., 0.];
        let result = test(&ours, &ours.map(|x| 1.0 - x));
        assert!((result.difference - 0.6).abs() < 1e-12);
        assert!((result.p_value - 112.0 / 1024.0).abs() < 0.01, "{result:?}");
        assert!(!result.matters());
    }

    #[test]
    fn identical_results_are_pure_chance() {
        assert_eq!(test(&[0.3, 0.9], &[0.3, 0.9]).p_value, 1.0);
    }

    #[test]
    fn a_certain_difference_matters_only_if_large() {
        let tiny = test(&[0.501; 100], &[0.5; 100]);
        assert!(tiny.p_value < 0.001 && !tiny.matters());
        assert!(test(&[0.52; 100], &[0.5; 100]).matters());
    }
}
