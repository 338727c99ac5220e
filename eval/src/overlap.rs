//! How far do two rankings agree?

/// The chance that a reader goes on to the next hit: the top ten get 86% of the weight.
const PERSISTENCE: f64 = 0.9;

/// The hits that both rankings hold, over those of the longer. Two empty rankings agree.
pub(crate) fn shared<T: PartialEq>(a: &[T], b: &[T]) -> f64 {
    match a.len().max(b.len()) {
        0 => 1.0,
        longer => a.iter().filter(|hit| b.contains(hit)).count() as f64 / longer as f64,
    }
}

/// Rank-biased overlap, extrapolated as in equation 32 of Webber, Moffat and Zobel (2010).
pub(crate) fn rank_biased<T: PartialEq>(a: &[T], b: &[T]) -> f64 {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if short.is_empty() {
        return shared(a, b);
    }
    let (mut seen, mut assumed) = (0.0, 0.0);
    let (mut sum, mut agreement, mut weight) = (0.0, 0.0, 1.0);
    for (index, hit) in long.iter().enumerate() {
        let depth = (index + 1) as f64;
        seen += f64::from(short[..short.len().min(index + 1)].contains(hit));
        match short.get(index) {
            Some(other) => seen += f64::from(long[..index].contains(other)),
            // Past its end, the short ranking is taken to agree as it did until there.
            None => assumed += shared(short, &long[..short.len()]),
        }
        agreement = (seen + assumed) / depth;
        sum += (1.0 - PERSISTENCE) * weight * agreement;
        weight *= PERSISTENCE;
    }
    // Rounding must not make equal rankings differ.
    if a == b {
        1.0
    } else {
        sum + weight * agreement
    }
}

/// Every two of `count` things, in order.
pub(crate) fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// One less the mean rank-biased overlap of all pairs: 0 if all agree, 1 if no two share a hit.
pub(crate) fn divergence<T: PartialEq>(rankings: &[&[T]]) -> f64 {
    let gaps = pairs(rankings.len()).map(|(a, b)| 1.0 - rank_biased(rankings[a], rankings[b]));
    gaps.sum::<f64>() / pairs(rankings.len()).count().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `rbo_ext(p=0.9)` of the Python package rbo 0.1.3.
    #[test]
    fn rank_biased_overlap_equals_the_rbo_packages() {
        for (a, b, expected) in [
            (
                &[1, 2, 3, 4, 5, 6, 7][..],
                &[1, 3, 2, 4, 5, 7, 6, 8][..],
                0.945_158_5,
            ),
            (&[1, 2, 3], &[3, 9, 1], 0.54),
            (&[4], &[1, 2, 4, 7], 0.209_25),
        ] {
            assert!((rank_biased(a, b) - expected).abs() < 1e-9, "{a:?} {b:?}");
            assert!((rank_biased(b, a) - expected).abs() < 1e-9, "{b:?} {a:?}");
        }
    }

    #[test]
    fn finding_nothing_agrees_only_with_finding_nothing() {
        assert_eq!(
            [shared(&[1, 2], &[2, 3, 4, 5]), shared(&[1], &[])],
            [0.25, 0.0]
        );
        assert_eq!(
            [divergence::<u8>(&[&[], &[]]), divergence(&[&[1], &[]])],
            [0.0, 1.0]
        );
    }
}
