//! The formulas, each as `docs/statistics.md` gives it.

pub(crate) fn per_million(count: u64, tokens: u64) -> f64 {
    count as f64 * 1e6 / tokens.max(1) as f64
}

/// Rosengren's S, from the sum over documents of √(count × size).
pub(crate) fn dispersion(roots: f64, count: u64, tokens: u64) -> f64 {
    (roots * roots / count.max(1) as f64 / tokens.max(1) as f64).min(1.0)
}

/// One cell's share of a log-likelihood. It tends to 0 as `observed` does.
fn deviance(observed: f64, expected: f64) -> f64 {
    match observed > 0.0 && expected > 0.0 {
        true => 2.0 * observed * (observed / expected).ln(),
        false => 0.0,
    }
}

/// A word and one of its collocates. All four counts are above 0.
pub(crate) struct Pair {
    pub together: f64,
    pub word: f64,
    pub collocate: f64,
    pub tokens: f64,
}

impl Pair {
    pub fn expected(&self) -> f64 {
        self.word * self.collocate / self.tokens
    }

    pub fn log_dice(&self) -> f64 {
        14.0 + (2.0 * self.together / (self.word + self.collocate)).log2()
    }

    pub fn mutual_information(&self) -> f64 {
        (self.together / self.expected()).log2()
    }

    pub fn t_score(&self) -> f64 {
        (self.together - self.expected()) / self.together.sqrt()
    }

    /// Dunning's G². A window can hold a word twice, but the table has room for each only once.
    pub fn log_likelihood(&self) -> f64 {
        let Self {
            word,
            collocate,
            tokens,
            ..
        } = *self;
        let both = self.together.min(word).min(collocate);
        let (other, not_collocate) = (tokens - word, tokens - collocate);
        let cells = [
            (both, word * collocate),
            (word - both, word * not_collocate),
            (collocate - both, other * collocate),
            (other - collocate + both, other * not_collocate),
        ];
        let shares = cells.map(|(observed, margins)| deviance(observed, margins / tokens));
        shares.iter().sum::<f64>().max(0.0)
    }
}

/// A term's counts in two corpora, and their sizes, which are above 0.
pub(crate) struct Keyness {
    pub counts: [f64; 2],
    pub tokens: [f64; 2],
}

impl Keyness {
    pub fn is_rarer(&self) -> bool {
        self.counts[0] * self.tokens[1] < self.counts[1] * self.tokens[0]
    }

    /// Rayson and Garside's.
    pub fn log_likelihood(&self) -> f64 {
        let rate = (self.counts[0] + self.counts[1]) / (self.tokens[0] + self.tokens[1]);
        let [own, reference] = [0, 1].map(|at| deviance(self.counts[at], rate * self.tokens[at]));
        (own + reference).max(0.0)
    }

    /// Hardie's, in which a count of 0 is taken for a half.
    pub fn log_ratio(&self) -> f64 {
        let [own, reference] = [0, 1].map(|at| self.counts[at].max(0.5) / self.tokens[at]);
        (own / reference).log2()
    }
}

/// Normalised pointwise mutual information: 1 if the halves occur only together, 0 if by chance.
pub(crate) fn cohesion(whole: u64, halves: [u64; 2], tokens: u64) -> f64 {
    let [whole, left, right] = [whole, halves[0], halves[1]].map(|own| own as f64 / tokens as f64);
    (whole / (left * right)).ln() / -whole.ln()
}

/// In bits, of neighbours with these counts and of `unlike` more that each occur once.
pub(crate) fn entropy(counts: impl Iterator<Item = u64>, unlike: u64) -> f64 {
    let (mut total, mut weighted) = (unlike as f64, 0.0);
    for count in counts.map(|count| count as f64) {
        (total, weighted) = (total + count, weighted + count * count.log2());
    }
    match total > 0.0 {
        true => (total.log2() - weighted / total).max(0.0),
        false => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(figure: f64, places: usize) -> String {
        format!("{figure:.places$}")
    }

    /// The word `a` in the five parts of Gries's "Dispersions and adjusted frequencies in corpora" (2008).
    #[test]
    fn dispersion_is_rosengrens() {
        let roots = (1..=5).map(|count| f64::from(count * 10).sqrt()).sum();
        assert_eq!(rounded(dispersion(roots, 15, 50), 3), "0.937");
    }

    /// "the swiss", the first bigram of Dunning's "Accurate methods for the statistics of surprise
    /// and coincidence" (1993).
    #[test]
    fn a_collocates_log_likelihood_is_dunnings() {
        let pair = Pair {
            together: 110.0,
            word: 110.0 + 2442.0,
            collocate: 110.0 + 111.0,
            tokens: 110.0 + 2442.0 + 111.0 + 29114.0,
        };
        assert_eq!(rounded(pair.log_likelihood(), 2), "270.72");
    }

    /// As Rychlý's "A lexicographer-friendly association score" (2008) describes it.
    #[test]
    fn log_dice_is_14_at_most_and_falls_by_one_for_each_halving() {
        let log_dice = |together| {
            Pair {
                together,
                word: 16384.0,
                collocate: 16384.0,
                tokens: 1e9,
            }
            .log_dice()
        };
        assert_eq!([16384.0, 8192.0, 1.0].map(log_dice), [14.0, 13.0, 0.0]);
    }

    /// "war" in American and British English, from Brezina's "Statistics in Corpus Linguistics" (2018).
    #[test]
    fn keyness_is_rayson_and_garsides_and_hardies() {
        let war = Keyness {
            counts: [620.0, 267.0],
            tokens: [1_017_879.0, 1_007_532.0],
        };
        assert_eq!(rounded(war.log_likelihood(), 2), "140.87");
        let only_here = Keyness {
            counts: [8.0, 0.0],
            tokens: [1000.0, 1000.0],
        };
        assert_eq!(only_here.log_ratio(), 4.0);
        assert_eq!(only_here.log_likelihood(), 16.0 * 2_f64.ln());
    }

    #[test]
    fn cohesion_and_entropy_reach_their_bounds() {
        assert_eq!(rounded(cohesion(10, [10, 10], 1000), 9), "1.000000000");
        assert!(cohesion(10, [100, 100], 1000).abs() < 1e-12);
        assert_eq!(entropy([8].into_iter(), 0), 0.0);
        assert_eq!(entropy([2].into_iter(), 2), 1.5);
    }
}
