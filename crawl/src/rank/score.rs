//! What a topic adds to a page's text score.
//!
//! Each term is text score × weight × signal. Signals lie between 0 and 1, and the weights sum to
//! at most a half, so no page overtakes one whose text score is half as much again.

use crate::Terms;
use crate::store::Signals;

const MAX_LIFT: f32 = 0.5;

impl Terms {
    pub(super) fn sum(self) -> f32 {
        self.keywords + self.repeat + self.spread
    }

    pub(super) fn times(self, factor: f32) -> Self {
        Self {
            keywords: self.keywords * factor,
            repeat: self.repeat * factor,
            spread: self.spread * factor,
        }
    }
}

/// The terms for a text score of 1.
pub(super) fn lift(weights: Terms, signals: &Signals) -> Terms {
    let weights = weights.times((MAX_LIFT / weights.sum()).min(1.0));
    let beyond_the_first = |count: usize| 1.0 - 1.0 / count.max(1) as f32;
    Terms {
        keywords: weights.keywords * signals.keywords,
        repeat: weights.repeat * beyond_the_first(signals.copies),
        spread: weights.spread * beyond_the_first(signals.sites),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lift_is_bounded_whatever_the_weights_and_popularity() {
        let viral = Signals {
            keywords: 1.0,
            story: 0,
            copies: 1 << 20,
            sites: 1 << 20,
        };
        for (weight, most) in [(0.0, 0.0), (0.1, 0.3), (1.0, 0.5), (1e6, 0.5)] {
            let total = lift(
                Terms {
                    keywords: weight,
                    repeat: weight,
                    spread: weight,
                },
                &viral,
            )
            .sum();
            assert!((total - most).abs() < 1e-4, "{weight}: {total}");
        }
    }
}
