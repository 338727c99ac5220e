//! Keyword weights from pairwise judgements, by Saaty's Analytic Hierarchy Process.

use std::path::Path;

use super::keywords::Keyword;
use super::matrix::Matrix;
use crate::error::{CrawlError, Result};

const MAX_CONSISTENCY_RATIO: f64 = 0.1;
/// Saaty's mean consistency index of random matrices of order 1, 2, 3…
pub(super) const RANDOM_INDEX: [f64; 15] = [
    0.0, 0.0, 0.58, 0.90, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.48, 1.56, 1.57, 1.59,
];

/// Keywords weighted by the principal eigenvector of a pairwise comparison matrix.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ahp {
    /// In the matrix's order. The weights sum to 1.
    pub keywords: Vec<Keyword>,
    /// 0 if the judgements agree perfectly; at most 0.1.
    pub consistency_ratio: f64,
}

impl Ahp {
    /// Reads a CSV file in which the cell at row i and column j says how many times more keyword i
    /// matters than keyword j. `names` labels a matrix that has no labels of its own.
    ///
    /// A consistency ratio over 0.1 is an error that names the pair that fits worst.
    pub fn read(path: &Path, names: &[String]) -> Result<Self> {
        let file = zici_corpora::read_text(path)?;
        Matrix::parse(&file.text, names)
            .and_then(Self::solve)
            .map_err(|problem| CrawlError::BadMatrix {
                path: path.to_owned(),
                problem,
            })
    }

    fn solve(matrix: Matrix) -> Result<Self, String> {
        let order = matrix.names.len();
        let (weights, eigenvalue) = principal_eigenvector(&matrix.cells);
        let consistency_ratio = match order {
            ..=2 => 0.0,
            _ => {
                (eigenvalue - order as f64).max(0.0) / (order - 1) as f64 / RANDOM_INDEX[order - 1]
            }
        };
        if consistency_ratio > MAX_CONSISTENCY_RATIO {
            return Err(format!(
                "the judgements contradict each other (consistency ratio {consistency_ratio:.3}, \
                 over {MAX_CONSISTENCY_RATIO}); {}",
                worst_pair(&matrix, &weights)
            ));
        }
        let named = matrix.names.into_iter().zip(weights);
        let keywords = named
            .map(|(word, weight)| Keyword { word, weight })
            .collect();
        Ok(Self {
            keywords,
            consistency_ratio,
        })
    }
}

/// Power iteration, which converges for every positive matrix (Perron's theorem).
fn principal_eigenvector(cells: &[Vec<f64>]) -> (Vec<f64>, f64) {
    let mut vector = vec![1.0 / cells.len() as f64; cells.len()];
    let mut eigenvalue = 0.0;
    for _ in 0..1000 {
        let dot = |row: &Vec<f64>| {
            row.iter()
                .zip(&vector)
                .map(|(cell, part)| cell * part)
                .sum()
        };
        let product: Vec<f64> = cells.iter().map(dot).collect();
        eigenvalue = product.iter().sum();
        vector = product.iter().map(|part| part / eigenvalue).collect();
    }
    (vector, eigenvalue)
}

/// Describes the judgement that is furthest, as a ratio, from what the weights imply.
fn worst_pair(Matrix { names, cells }: &Matrix, weights: &[f64]) -> String {
    let misfit = |&(i, j): &(usize, usize)| (cells[i][j] * weights[j] / weights[i]).ln().abs();
    let pairs = (0..names.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
    let (i, j) = pairs
        .max_by(|a, b| misfit(a).total_cmp(&misfit(b)))
        .unwrap_or_default();
    format!(
        "the worst pair is {:?} against {:?}, given as {:.2} where the whole suggests {:.2}",
        names[i],
        names[j],
        cells[i][j],
        weights[i] / weights[j]
    )
}
