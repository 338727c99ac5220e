//! Weights that learn by AdaGrad and are averaged over the run.
//!
//! Only operations that IEEE 754 defines exactly are used, in a fixed order, so the same input
//! gives the same model on every machine.

use crate::words::model::WEIGHT_SCALE;

/// Rows of weights, with one weight in each for every label.
pub(super) struct Learner {
    labels: usize,
    rate: f32,
    weights: Vec<f32>,
    /// The sum of each change times the step that made it, from which the average follows.
    timed_changes: Vec<f32>,
    /// For each row, the sum of its squared gradients.
    squares: Vec<f32>,
    step: f32,
}

impl Learner {
    pub fn new(rows: usize, labels: usize, rate: f32) -> Self {
        Self {
            labels,
            rate,
            weights: vec![0.0; rows * labels],
            timed_changes: vec![0.0; rows * labels],
            squares: vec![1.0; rows],
            step: 0.0,
        }
    }

    /// Adds as many rows, from `row` on, as `scores` holds.
    #[inline]
    pub fn add_to(&self, row: u32, scores: &mut [f32]) {
        let weights = &self.weights[row as usize * self.labels..][..scores.len()];
        (scores.iter_mut().zip(weights)).for_each(|(score, weight)| *score += weight);
    }

    /// `square` is the squared length of `gradient`.
    #[inline]
    pub fn update(&mut self, row: u32, gradient: &[f32], square: f32) {
        self.squares[row as usize] += square;
        let rate = self.rate / self.squares[row as usize].sqrt();
        let range = row as usize * self.labels..(row as usize + 1) * self.labels;
        let weights = (self.weights[range.clone()].iter_mut()).zip(&mut self.timed_changes[range]);
        for ((weight, timed), slope) in weights.zip(gradient) {
            *weight += rate * slope;
            *timed += rate * slope * self.step;
        }
    }

    pub fn next_step(&mut self) {
        self.step += 1.0;
    }

    /// Replaces each weight with its average over all steps.
    pub fn average(&mut self) {
        for (weight, timed) in self.weights.iter_mut().zip(&self.timed_changes) {
            *weight -= timed / self.step.max(1.0);
        }
    }
}

/// Turns scores into numbers in proportion to their probabilities, the greatest being 1.
#[inline]
pub(super) fn exponentiate(scores: &mut [f32]) {
    let greatest = scores.iter().copied().fold(f32::MIN, f32::max);
    for score in scores {
        // (1 + x/256)^256, since `exp` differs from one library to the next.
        let base = 1.0 + (*score - greatest).max(-20.0) / 256.0;
        *score = (0..8).fold(base, |power, _| power * power);
    }
}

/// Turns probabilities into the gradient of the log likelihood of `right`, and returns its squared
/// length. That is 0 if there is too little to learn, which keeps the model small.
#[inline]
pub(super) fn gradient(probabilities: &mut [f32], right: usize) -> f32 {
    const SETTLED: f32 = 0.99;
    let total: f32 = probabilities.iter().sum();
    if probabilities[right] >= SETTLED * total {
        return 0.0;
    }
    probabilities.iter_mut().for_each(|p| *p /= -total);
    probabilities[right] += 1.0;
    probabilities.iter().map(|slope| slope * slope).sum()
}

/// The bytes of one row's weights. Only differences matter, so the lowest becomes 0; if they span
/// more than a byte, the highest keep their distances.
pub(super) fn quantize(weights: &[f32]) -> impl Iterator<Item = u8> {
    let lowest = weights.iter().copied().fold(f32::MAX, f32::min);
    let highest = weights.iter().copied().fold(f32::MIN, f32::max);
    let zero = lowest.max(highest - 255.0 / WEIGHT_SCALE);
    (weights.iter()).map(move |weight| ((weight - zero) * WEIGHT_SCALE + 0.5) as u8)
}

/// The order in which pass number `pass` takes `count` examples.
pub(super) fn shuffled(count: usize, pass: usize) -> Vec<usize> {
    // SplitMix64's mixer. A library's generator may change between its releases.
    let mix = |seed: u64| {
        let x = (seed ^ seed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB)
    };
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&i| mix((pass as u64 + 1) << 32 | i as u64));
    order
}
