//! Slips of the fingers: a letter missing, added, wrong, or swapped with the next.

use crate::error::Result;
use crate::search::vocabulary::Vocabulary;
use crate::term::Term;

/// A shorter word is one slip from too many others.
pub(super) fn may_have_slip(word: &str) -> bool {
    (4..=32).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// The index's words that are one slip away, and how many documents have each.
pub(super) fn corrections(vocabulary: Vocabulary<'_>, word: &str) -> Result<Vec<(String, f64)>> {
    let (word, mut edits) = (word.as_bytes(), Vec::new());
    for at in 0..=word.len() {
        let (before, after) = word.split_at(at);
        edits.extend((b'a'..=b'z').map(|letter| [before, &[letter], after].concat()));
        if let [_, rest @ ..] = after {
            edits.push([before, rest].concat());
            edits.extend((b'a'..=b'z').map(|letter| [before, &[letter], rest].concat()));
        }
        if let [first, second, rest @ ..] = after {
            edits.push([before, &[*second, *first], rest].concat());
        }
    }
    edits.sort_unstable();
    edits.dedup();
    let terms: Vec<Term<'_>> = edits.iter().map(|edit| Term::Word(edit)).collect();
    let counted = terms.iter().zip(vocabulary.documents(&terms)?);
    let found = counted.filter(|&(_, documents)| documents > 0);
    Ok((found.map(|(term, documents)| (term.to_string(), documents.into()))).collect())
}
