//! Do two texts that are mostly alike say different things? Notices are written to a form, so the
//! few characters in which they differ are all that they have to say.

use foldhash::{HashMap, HashSet};

use super::shingles::shingles;

/// Up to this many letters, any difference between two bodies counts.
const SHORT_LETTERS: usize = 200;
/// Up to this many, a text is about one subject, which it names more than once.
const NOTICE_LETTERS: usize = 1500;
const NEGATIONS: [char; 6] = ['不', '未', '无', '非', '没', '否'];
/// How many letters on either side must agree for a negation to be the only difference there.
const CONTEXT_LETTERS: usize = 4;

/// A page as it is compared: folded, with nothing but letters and digits.
pub(super) struct Letters {
    pub title: String,
    /// Without credits, and without its site's template.
    pub body: String,
    pub site: usize,
    /// Of the body with the template, in which a verdict that many notices share would be.
    pub whole_hash: u64,
}

impl Letters {
    pub fn is_same(&self, other: &Self) -> bool {
        self.body == other.body && (self.site != other.site || self.whole_hash == other.whole_hash)
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        let shorter = self.body.chars().count().min(other.body.chars().count());
        if shorter <= SHORT_LETTERS {
            return !self.is_same(other);
        }
        denies(&self.body, &other.body)
            || denies(&other.body, &self.body)
            || shorter <= NOTICE_LETTERS
                && self.has_own_subject(other)
                && other.has_own_subject(self)
    }

    /// Whether it repeats something that the other never says. An edit leaves no such trace.
    fn has_own_subject(&self, other: &Self) -> bool {
        let theirs: HashSet<_> = pieces(&other.title).chain(pieces(&other.body)).collect();
        let mut counts: HashMap<_, usize> = pieces(&self.title).map(|piece| (piece, 1)).collect();
        pieces(&self.body)
            .filter(|piece| !theirs.contains(piece))
            .any(|piece| {
                let count = counts.entry(piece).or_default();
                *count += 1;
                *count > 1
            })
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    shingles(text).map(|shingle| &text[shingle])
}

/// Whether `text` has a negation where `other` has the same words without it.
fn denies(text: &str, other: &str) -> bool {
    /// Each search reads the other text, so their number is bounded.
    const MAX_NEGATIONS: usize = 200;
    text.match_indices(NEGATIONS)
        .take(MAX_NEGATIONS)
        .any(|(at, negation)| {
            let before = text[..at].char_indices().rev().take(CONTEXT_LETTERS).last();
            let before = &text[before.map_or(at, |(start, _)| start)..at];
            let after: String = text[at + negation.len()..]
                .chars()
                .take(CONTEXT_LETTERS)
                .collect();
            !after.is_empty()
                && !other.contains(&format!("{before}{negation}{after}"))
                && other.contains(&format!("{before}{after}"))
        })
}
