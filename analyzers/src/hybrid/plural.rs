//! What is the singular of an English word? Only the plural's ending is taken off: a stemmer would
//! also merge `organ` with `organization`. A wrong guess that is no word costs nothing.

/// Words whose last letter is no plural's, and that would become another word without it.
const NOT_PLURAL: &[&str] = &[
    "alias",
    "always",
    "atlas",
    "bias",
    "canvas",
    "centos",
    "chaos",
    "does",
    "https",
    "jenkins",
    "kubernetes",
    "lens",
    "macos",
    "news",
    "perhaps",
    "series",
    "species",
    "windows",
];

/// Singulars that the rules for their plurals' endings would miss.
const SINGULARS: &[&str] = &[
    "ache", "alias", "api", "bias", "bonus", "brownie", "bus", "cache", "calorie", "campus",
    "canvas", "cli", "cookie", "cpu", "die", "echo", "emoji", "foodie", "gpu", "gui", "headache",
    "hero", "hoodie", "kpi", "lens", "lie", "menu", "movie", "newbie", "niche", "pie", "potato",
    "rookie", "selfie", "sku", "smoothie", "status", "taxi", "tie", "tomato", "tpu", "uri",
    "virus", "wiki", "zombie",
];

/// The singular's stem, a prefix of `word`, and the ending to add to it.
pub(super) fn singular(word: &str) -> Option<(&str, &'static str)> {
    let without_s = word.strip_suffix('s')?;
    if word.len() < 4 || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let without_es = &word[..word.len() - 2];
    let is_listed = |singular: &&str| SINGULARS.binary_search(singular).is_ok();
    let by_rule = match without_s.as_bytes() {
        [.., b's'] => return None,
        [.., b'i' | b'u'] => None,
        _ if NOT_PLURAL.binary_search(&word).is_ok() => return None,
        [.., b'i', b'e'] => Some((&word[..word.len() - 3], "y")),
        [.., b's', b's', b'e'] | [.., b'c' | b's', b'h', b'e'] | [.., b'x', b'e'] => {
            Some((without_es, ""))
        }
        [.., b's' | b'o', b'e'] if is_listed(&without_es) => return Some((without_es, "")),
        _ => return Some((without_s, "")),
    };
    if is_listed(&without_s) {
        return Some((without_s, ""));
    }
    by_rule
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_give_their_singulars_and_other_words_nothing() {
        assert!(NOT_PLURAL.is_sorted() && SINGULARS.is_sorted());
        let singular = |word| singular(word).map(|(stem, ending)| [stem, ending].concat());
        for pair in "files:file cookies:cookie queries:query classes:class branches:branch \
                     caches:cache indexes:index hashes:hash statuses:status cases:case apis:api \
                     gpus:gpu heroes:hero shoes:shoe keys:key photos:photo"
            .split(' ')
        {
            let (plural, expected) = pair.split_once(':').unwrap();
            assert_eq!(singular(plural).as_deref(), Some(expected));
        }
        for word in "class status this redis news https ios was file a4s".split(' ') {
            assert_eq!(singular(word), None, "{word}");
        }
    }
}
