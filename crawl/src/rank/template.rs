//! Which sentences belong to a site and not to its stories?
//!
//! De-noising sees one page at a time, so a disclaimer inside the article survives it. Here a
//! site's pages are seen together, and a sentence that runs through unrelated ones is set aside.

use foldhash::{HashMap, HashMapExt};
use xxhash_rust::xxh3::xxh3_64;

use super::differences::Letters;
use crate::topic::keywords::fold;

/// A sentence under this many titles of one site is template…
const MIN_TITLES: u8 = 3;
/// …and so is one in this many different texts, for sites that give every page one title.
const MIN_TEXTS: u8 = 8;
/// A page with fewer letters of its own is a retitled copy: it is judged whole.
const MIN_OWN_LETTERS: usize = 20;

/// The sentences of one site's pages.
pub(super) struct Template(HashMap<u64, Sightings>);

/// Keeps the first few titles and texts that a sentence was seen with.
#[derive(Default)]
struct Sightings {
    titles: Distinct<{ MIN_TITLES as usize }>,
    texts: Distinct<{ MIN_TEXTS as usize }>,
}

/// Up to `N` different fingerprints; 0 marks a free place.
struct Distinct<const N: usize>([u16; N]);

impl<const N: usize> Default for Distinct<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Distinct<N> {
    fn insert(&mut self, hash: u64) {
        let fingerprint = (hash as u16).max(1);
        if let Some(place) = self
            .0
            .iter_mut()
            .find(|place| [0, fingerprint].contains(place))
        {
            *place = fingerprint;
        }
    }

    fn is_full(&self) -> bool {
        !self.0.contains(&0)
    }
}

/// A page, folded, with nothing but letters and digits.
pub(super) struct Sentences {
    title: String,
    sentences: Vec<String>,
}

impl Sentences {
    pub fn new(title: &str, text: &str) -> Self {
        let letters = |text: &str| {
            let mut folded = fold(text);
            folded.retain(char::is_alphanumeric);
            folded
        };
        let title = letters(title);
        // Reposts change the heading, so it is left out, unless it is all there is.
        let body = text
            .trim()
            .split_once('\n')
            .filter(|(heading, _)| title.contains(&letters(heading)));
        let body = body.map_or(text, |(_, body)| body);
        let sentences = body
            .split(['\n', '。', '！', '？'])
            .flat_map(|line| line.split(". "));
        let sentences = sentences
            .filter(|sentence| !is_credit(sentence))
            .map(letters)
            .filter(|sentence| !sentence.is_empty())
            .collect();
        Self { title, sentences }
    }
}

/// Whether it says where a text is from or who handled it, as each site does in its own words.
fn is_credit(sentence: &str) -> bool {
    const MAX_BYTES: usize = 180;
    const LABELS: [&str; 12] = [
        "来源",
        "文章来源",
        "本文来源",
        "信息来源",
        "稿件来源",
        "作者",
        "记者",
        "编辑",
        "责任编辑",
        "责编",
        "校对",
        "原标题",
    ];
    const OPENINGS: [&str; 6] = [
        "本文转载",
        "本文转自",
        "本文来自",
        "本文由",
        "转载自",
        "版权所有",
    ];
    if sentence.len() > MAX_BYTES {
        return false;
    }
    let folded = fold(sentence);
    let words = folded.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_label = |label| {
        (words.strip_prefix(label)).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    LABELS.into_iter().any(is_label) || OPENINGS.iter().any(|opening| words.starts_with(opening))
}

impl Template {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn learn(&mut self, page: &Sentences) {
        let (title, text) = (
            xxh3_64(page.title.as_bytes()),
            xxh3_64(page.sentences.concat().as_bytes()),
        );
        for sentence in &page.sentences {
            let sightings = self.0.entry(xxh3_64(sentence.as_bytes())).or_default();
            sightings.titles.insert(title);
            sightings.texts.insert(text);
        }
    }

    /// The page without the template.
    pub fn strip(&self, page: Sentences, site: usize) -> Letters {
        let is_own = |sentence: &&str| {
            let sightings = self.0.get(&xxh3_64(sentence.as_bytes()));
            sightings.is_none_or(|seen| !seen.titles.is_full() && !seen.texts.is_full())
        };
        let own: Vec<&str> = page
            .sentences
            .iter()
            .map(String::as_str)
            .filter(is_own)
            .collect();
        let (own, whole) = (own.concat(), page.sentences.concat());
        Letters {
            title: page.title,
            site,
            whole_hash: xxh3_64(whole.as_bytes()),
            body: if own.chars().count() < MIN_OWN_LETTERS {
                whole
            } else {
                own
            },
        }
    }
}
