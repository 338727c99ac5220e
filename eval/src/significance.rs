//! How sure is a figure, and could a difference between two be chance?
//!
//! If two analyzers were alike, swapping their results on any query or sentence would change
//! nothing. The p-value is the share of random swaps that give a difference at least as large as
//! the real one: a paired randomization test. Intervals are Student's.

use serde::Serialize;

const ROUNDS: usize = 9_999;
pub(crate) const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// Less than one point in a hundred is not worth a change of analyzer, however certain it is.
pub(crate) const SMALLEST_THAT_MATTERS: f64 = 0.01;
/// Keeps an exact tie from being lost to rounding.
pub(crate) const ROUNDING: f64 = 1e-9;

/// One query's or sentence's part in a figure that is a ratio of sums. A mean has denominators of
/// 1, or of 0 for a query that it leaves out; F1 is twice the right words over gold plus predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Share {
    pub numerator: f64,
    pub denominator: f64,
}

impl Share {
    pub fn of_mean(value: f64) -> Self {
        Self::weighted(value, 1.0)
    }

    pub fn weighted(value: f64, weight: f64) -> Self {
        Self {
            numerator: value * weight,
            denominator: weight,
        }
    }

    pub fn total(shares: &[Self]) -> Self {
        shares
            .iter()
            .fold(Self::default(), |sum, share| sum.plus(*share, 1.0))
    }

    pub fn counts(self) -> bool {
        self.denominator > 0.0
    }

    pub fn ratio(self) -> f64 {
        if self.counts() {
            self.numerator / self.denominator
        } else {
            0.0
        }
    }

    pub fn plus(self, other: Self, times: f64) -> Self {
        Self {
            numerator: self.numerator + times * other.numerator,
            denominator: self.denominator + times * other.denominator,
        }
    }
}

/// How far each share pulls the figure from its value. These add up to nothing.
fn pulls(shares: &[Share]) -> impl Iterator<Item = f64> {
    let total = Share::total(shares);
    let (figure, weight) = (total.ratio(), total.denominator.max(f64::MIN_POSITIVE));
    (shares.iter()).map(move |share| (share.numerator - figure * share.denominator) / weight)
}

/// Half the width of a 95% interval from `count` observations; unbounded for one.
fn margin(pulls: impl Iterator<Item = f64>, count: usize) -> f64 {
    if count < 2 {
        return f64::INFINITY;
    }
    let squares: f64 = pulls.map(|pull| pull * pull).sum();
    student_quantile(count - 1) * (squares * count as f64 / (count - 1) as f64).sqrt()
}

/// The 97.5% point of Student's t, by formula 26.7.5 of Abramowitz and Stegun where that holds.
fn student_quantile(freedom: usize) -> f64 {
    const FEW: [f64; 5] = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706];
    const SERIES: [f64; 5] = [1.959_964, 2.372_271, 2.822_499, 2.555_850, 1.589_534];
    let series = || (SERIES.iter().rev()).fold(0.0, |sum, term| sum / freedom as f64 + term);
    FEW.get(freedom - 1).copied().unwrap_or_else(series)
}

/// The 95% confidence interval of a figure between 0 and 1.
pub(crate) fn interval(shares: &[Share]) -> [f64; 2] {
    let count = shares.iter().filter(|share| share.counts()).count();
    let (figure, margin) = (Share::total(shares).ratio(), margin(pulls(shares), count));
    [(figure - margin).max(0.0), (figure + margin).min(1.0)]
}

/// How one analyzer's figure differs from another's on the same queries or sentences.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The name of the other analyzer.
    pub against: String,
    /// This analyzer's figure minus the other's.
    pub difference: f64,
    /// The 95% confidence interval of that.
    pub ci95: [f64; 2],
    /// Two-sided, from a paired randomization test; never below 0.0001.
    pub p_value: f64,
    /// The p-value corrected, by Holm's method, for the number of analyzers tested together.
    pub p_adjusted: f64,
    /// Queries or sentences on which this analyzer does better.
    pub wins: usize,
    /// Those on which the two do alike.
    pub ties: usize,
    /// Those on which it does worse.
    pub losses: usize,
}

impl Difference {
    pub(crate) fn test(ours: &[Share], against: &str, theirs: &[Share]) -> Self {
        let difference = Share::total(ours).ratio() - Share::total(theirs).ratio();
        let pairs = ours.iter().zip(theirs);
        let leads =
            (pairs.filter(|(a, b)| a.counts() || b.counts())).map(|(a, b)| a.ratio() - b.ratio());
        let count = leads.clone().count();
        let wins = leads.clone().filter(|&lead| lead > ROUNDING).count();
        let losses = leads.filter(|&lead| lead < -ROUNDING).count();
        let margin = margin(pulls(ours).zip(pulls(theirs)).map(|(a, b)| a - b), count);
        let p_value = p_value(ours, theirs);
        Self {
            against: against.to_owned(),
            difference,
            ci95: [
                (difference - margin).max(-1.0),
                (difference + margin).min(1.0),
            ],
            p_value,
            p_adjusted: p_value,
            wins,
            ties: count - wins - losses,
            losses,
        }
    }

    /// Tests each figure against the first that there is, which gets no test itself.
    pub(crate) fn against_first(figures: &[(&str, &[Share])]) -> Vec<Option<Self>> {
        let first = figures.iter().position(|(_, shares)| !shares.is_empty());
        let test = |(place, (_, ours)): (usize, &(&str, &[Share]))| {
            let (name, theirs) = figures[first.filter(|&first| first != place)?];
            (!ours.is_empty()).then(|| Self::test(ours, name, theirs))
        };
        let mut tests: Vec<_> = figures.iter().enumerate().map(test).collect();
        adjust(tests.iter_mut().flatten().collect());
        tests
    }

    /// Whether the difference is significant at the 5% level, after correction.
    pub fn is_significant(&self) -> bool {
        self.p_adjusted < SIGNIFICANCE_LEVEL
    }
}

/// Holm's step-down correction.
fn adjust(mut family: Vec<&mut Difference>) {
    family.sort_by(|a, b| a.p_value.total_cmp(&b.p_value));
    let mut highest = 0.0_f64;
    for (left, test) in (1..=family.len()).rev().zip(family) {
        highest = highest.max(test.p_value * left as f64).min(1.0);
        test.p_adjusted = highest;
    }
}

fn p_value(ours: &[Share], theirs: &[Share]) -> f64 {
    let pairs = ours.iter().zip(theirs).filter(|(a, b)| a != b);
    let swaps: Vec<Share> = pairs.map(|(a, b)| b.plus(*a, -1.0)).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let (mut moved, mut coins) = (vec![Share::default(); ROUNDS], vec![0; ROUNDS]);
    // Eight swaps at a time: a random byte picks the sum of one subset of them.
    for eight in swaps.chunks(8) {
        let mut sums = [Share::default(); 256];
        for subset in 1..256_usize {
            let lowest = eight.get(subset.trailing_zeros() as usize).copied();
            sums[subset] = sums[subset & (subset - 1)].plus(lowest.unwrap_or_default(), 1.0);
        }
        random.fill(&mut coins);
        for (moved, &coins) in moved.iter_mut().zip(&coins) {
            *moved = moved.plus(sums[usize::from(coins)], 1.0);
        }
    }
    let (ours, theirs) = (Share::total(ours), Share::total(theirs));
    let gap = |moved| (ours.plus(moved, 1.0).ratio() - theirs.plus(moved, -1.0).ratio()).abs();
    let real = gap(Share::default()) - ROUNDING;
    let as_large = moved.iter().filter(|&&moved| gap(moved) >= real).count();
    (as_large + 1) as f64 / (ROUNDS + 1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(values: &[f64]) -> Vec<Share> {
        values.iter().copied().map(Share::of_mean).collect()
    }

    fn test(ours: &[f64], theirs: &[f64]) -> Difference {
        Difference::test(&shares(ours), "other", &shares(theirs))
    }

    #[track_caller]
    fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N]) {
        let mut gaps = found.iter().zip(expected).map(|(a, b)| (a - b).abs());
        assert!(gaps.all(|gap| gap < 1e-4), "{found:?} is not {expected:?}");
    }

    #[test]
    fn equal_wins_give_the_sign_test() {
        // 8 wins and 2 losses: 2 * (1 + 10 + 45) / 1024.
        let ours = [1., 1., 1., 1., 1., 1., 1., 1., 0., 0.];
        let result = test(&ours, &ours.map(|x| 1.0 - x));
        assert!((result.difference - 0.6).abs() < 1e-12);
        assert!((result.p_value - 112.0 / 1024.0).abs() < 0.01, "{result:?}");
        assert_eq!([result.wins, result.ties, result.losses], [8, 0, 2]);
    }

    #[test]
    fn identical_results_are_pure_chance() {
        assert_eq!(test(&[0.3, 0.9], &[0.3, 0.9]).p_value, 1.0);
    }

    /// From `t.ppf`, `ttest_1samp` and `ttest_rel` of SciPy 1.17.
    #[test]
    fn intervals_equal_scipys() {
        assert_near(
            [1, 9, 30, 1000].map(student_quantile),
            [12.7062, 2.2622, 2.0423, 1.9623],
        );
        let (ours, theirs) = (
            [0.2, 0.5, 0.9, 0.4, 0.7, 0.1],
            [0.1, 0.5, 0.6, 0.5, 0.3, 0.0],
        );
        assert_near(interval(&shares(&ours)), [0.150_672, 0.782_661]);
        assert_near(test(&ours, &theirs).ci95, [-0.062_061, 0.328_728]);
        assert_eq!(interval(&shares(&[0.5])), [0.0, 1.0]);
    }

    /// From `multipletests(method="holm")` of statsmodels.
    #[test]
    fn p_values_are_corrected_by_holms_method() {
        let mut family = [0.01, 0.04, 0.03, 0.005].map(|p_value| Difference {
            p_value,
            ..test(&[], &[])
        });
        adjust(family.iter_mut().collect());
        assert_near(
            family.each_ref().map(|test| test.p_adjusted),
            [0.03, 0.06, 0.06, 0.02],
        );
        assert_eq!(
            family.map(|test| test.is_significant()),
            [true, false, false, true]
        );
    }
}
