//! Which words matter in a text? The sums behind jieba's TF-IDF and TextRank, taken in its order so
//! that ties fall the same way.

use foldhash::HashMap;

const DAMPING: f64 = 0.85;
const ROUNDS: usize = 10;

/// Numbers keys from 0 as they first appear.
struct Numbering<K>(HashMap<K, usize>, Vec<K>);

impl<K: Copy + Eq + std::hash::Hash> Numbering<K> {
    fn new() -> Self {
        Self(HashMap::default(), Vec::new())
    }

    fn number(&mut self, key: K) -> usize {
        *self.0.entry(key).or_insert_with(|| {
            self.1.push(key);
            self.1.len() - 1
        })
    }
}

/// Each distinct item with its count, in order of first appearance.
pub fn tally<K: Copy + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = K>,
) -> Vec<(K, usize)> {
    let (mut keys, mut counts) = (Numbering::new(), Vec::new());
    for item in items {
        let number = keys.number(item);
        counts.resize(keys.1.len(), 0);
        counts[number] += 1;
    }
    keys.1.into_iter().zip(counts).collect()
}

/// TextRank (Mihalcea and Tarau, 2004) as jieba has it. `words` is a text with `None` for each word
/// that is no candidate, and two candidates are linked if they lie within `span` words. Returns
/// each linked candidate with a weight of at most 1, in order of first appearance.
pub fn text_rank<K: Copy + Ord + std::hash::Hash>(
    words: &[Option<K>],
    span: usize,
) -> Vec<(K, f64)> {
    let pairs = words.iter().enumerate().flat_map(|(i, first)| {
        let near = words[i..].iter().take(span).skip(1);
        near.filter_map(|second| first.zip(*second))
    });
    let (mut nodes, mut links) = (Numbering::new(), Vec::<Vec<(usize, f64)>>::new());
    for ((first, second), count) in tally(pairs) {
        let (first, second) = (nodes.number(first), nodes.number(second));
        links.resize(nodes.1.len(), Vec::new());
        links[first].push((second, count as f64));
        links[second].push((first, count as f64));
    }
    let total = |links: &Vec<(usize, f64)>| links.iter().map(|link| link.1).sum();
    let totals: Vec<f64> = links.iter().map(total).collect();
    let mut order: Vec<usize> = (0..links.len()).collect();
    order.sort_by_key(|&node| nodes.1[node]);
    let mut ranks = vec![1.0 / links.len() as f64; links.len()];
    for &node in order.iter().cycle().take(ROUNDS * order.len()) {
        let votes =
            (links[node].iter()).map(|&(other, count)| count / totals[other] * ranks[other]);
        ranks[node] = (1.0 - DAMPING) + DAMPING * votes.sum::<f64>();
    }
    let floor = ranks.iter().copied().fold(f64::MAX, f64::min) / 10.0;
    let highest = ranks.iter().copied().fold(0.0, f64::max);
    let weights = ranks.iter().map(|rank| (rank - floor) / (highest - floor));
    nodes.1.into_iter().zip(weights).collect()
}
