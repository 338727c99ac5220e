//! The part of a document to show a judge. No analyzer has a say, so none is given away.

use foldhash::HashSet;

/// Up to `length` characters of `text`, where it holds the most of the query's characters and pairs.
pub(super) fn most_like(query: &str, text: &str, length: usize) -> String {
    let characters: Vec<char> = text.chars().collect();
    let lower = |c: char| c.to_ascii_lowercase();
    let query: Vec<char> = query
        .chars()
        .filter(|c| c.is_alphanumeric())
        .map(lower)
        .collect();
    let singles: HashSet<char> = query.iter().copied().collect();
    let pairs: HashSet<(char, char)> = query.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let likeness = |start: usize| {
        let window = characters[start..].iter().take(length).copied().map(lower);
        let steps = window.clone().zip(window.skip(1).chain([' ']));
        let (mut found, mut found_pairs) = (HashSet::default(), HashSet::default());
        for pair in steps.filter(|pair| singles.contains(&pair.0)) {
            found.insert(pair.0);
            found_pairs.extend(pairs.get(&pair).copied());
        }
        found.len() + 3 * found_pairs.len()
    };
    let last = characters.len().saturating_sub(length);
    let starts = (0..last).step_by(length.div_ceil(2)).chain([last]);
    let start = starts
        .min_by_key(|&start| std::cmp::Reverse(likeness(start)))
        .unwrap_or(0);
    let ellipsis = |is_cut: bool| is_cut.then_some('…');
    let passage = characters[start..].iter().take(length).copied();
    ellipsis(start > 0)
        .into_iter()
        .chain(passage)
        .chain(ellipsis(start < last))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::most_like;

    #[test]
    fn the_passage_with_the_querys_pairs_is_shown() {
        assert_eq!(
            most_like("法院", "院里有办法。去了法院以后再说别的事", 6),
            "…去了法院以后…"
        );
        assert_eq!(most_like("法院", "很短", 6), "很短");
    }
}
