//! The last few words of a sentence, and whether they spell what is being looked for.

use std::ops::Range;

use crate::error::{Result, ensure};
use crate::words::{Cutter, Gap, Word};

/// Words that may wait before those that are no longer needed are dropped.
const SLACK: usize = 256;

/// The latest words, counted back from 0 for the last.
pub(crate) struct Recent {
    separator: &'static str,
    kept: usize,
    /// Each word is followed by the separator, so that a run of them needs no copy.
    terms: String,
    written: String,
    words: Vec<Seen>,
    /// How many of the last have nothing but spaces between them.
    unbroken: usize,
    /// How many of the last may be listed.
    listed: usize,
    /// How many words it has been given.
    pub count: u64,
}

pub(crate) struct Seen {
    term_at: usize,
    written_at: usize,
    pub place: Range<usize>,
    pub is_listed: bool,
}

impl Recent {
    /// It remembers at least the last `kept` words of a sentence.
    pub fn new(kept: usize, separator: &'static str) -> Self {
        Self {
            separator,
            kept,
            terms: String::new(),
            written: String::new(),
            words: Vec::new(),
            unbroken: 0,
            listed: 0,
            count: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, word: &Word<'_>) {
        if word.gap == Gap::Sentence {
            self.terms.clear();
            self.written.clear();
            self.words.clear();
        } else if self.words.len() > 2 * self.kept + SLACK {
            self.forget_earliest();
        }
        self.unbroken = 1 + if word.gap < Gap::Pause {
            self.unbroken
        } else {
            0
        };
        self.listed = if word.is_listed { self.listed + 1 } else { 0 };
        self.count += 1;
        self.words.push(Seen {
            term_at: self.terms.len(),
            written_at: self.written.len(),
            place: word.place.clone(),
            is_listed: word.is_listed,
        });
        self.terms.extend([word.term, self.separator]);
        self.written.extend([word.written, self.separator]);
    }

    #[cold]
    fn forget_earliest(&mut self) {
        self.words.drain(..self.words.len() - self.kept);
        let (term_at, written_at) = (self.words[0].term_at, self.words[0].written_at);
        self.terms.drain(..term_at);
        self.written.drain(..written_at);
        for word in &mut self.words {
            (word.term_at, word.written_at) =
                (word.term_at - term_at, word.written_at - written_at);
        }
    }

    /// A word of this sentence, with its term.
    pub fn back(&self, back: usize) -> Option<(&Seen, &str)> {
        let at = self.words.len().checked_sub(back + 1)?;
        let end = (self.words.get(at + 1)).map_or(self.terms.len(), |next| next.term_at);
        let word = &self.words[at];
        Some((word, &self.terms[word.term_at..end - self.separator.len()]))
    }

    /// Whether the last `len` words have nothing but spaces between them.
    pub fn has_run(&self, len: usize) -> bool {
        self.unbroken >= len
    }

    pub fn lists_all(&self, len: usize) -> bool {
        self.listed >= len
    }

    /// The last `len` words of a run, folded and as written.
    #[inline]
    pub fn run(&self, len: usize) -> (&str, &str) {
        let (first, separator) = (&self.words[self.words.len() - len], self.separator.len());
        (
            &self.terms[first.term_at..self.terms.len() - separator],
            &self.written[first.written_at..self.written.len() - separator],
        )
    }

    /// Where the last `len` words of a run are in their text.
    pub fn place(&self, len: usize) -> Range<usize> {
        let run = &self.words[self.words.len() - len..];
        run[0].place.start..run[len - 1].place.end
    }
}

/// What someone typed as a word. If it is one, it is found as one. If the analyzer cuts it up, as
/// it may a name, it is found wherever whole words in a row spell it.
#[derive(Clone)]
pub(crate) struct Phrase {
    /// Its terms, joined.
    pub spelling: String,
    /// The most words that can spell it.
    pub longest: usize,
    /// The count of the [`Recent`] words when it was last found. Occurrences never overlap.
    found_at: u64,
}

impl Phrase {
    pub fn new(typed: &str, cutter: &mut Cutter) -> Result<Self> {
        let (mut spelling, mut words, mut end, mut is_unbroken) = (String::new(), 0, 0, true);
        cutter.cut(typed, |word| {
            is_unbroken &= typed
                .get(end..word.place.start)
                .is_none_or(|gap| gap.trim().is_empty());
            (words, end) = (words + 1, word.place.end);
            spelling.push_str(word.term);
            Ok(())
        })?;
        ensure(
            words > 0 && is_unbroken && typed[end..].trim().is_empty(),
            || {
                format!(
                    "{typed:?} is not a word or a run of words; a plain concordance finds any text"
                )
            },
        )?;
        Ok(Self {
            longest: if words == 1 {
                1
            } else {
                spelling.chars().count()
            },
            spelling,
            found_at: 0,
        })
    }

    /// How many of the last words are an occurrence, if they are one. Ask after each word.
    #[inline]
    pub fn ends(&mut self, recent: &Recent) -> Option<usize> {
        let mut unspelt = self.spelling.as_str();
        for len in 1..=self.longest.min((recent.count - self.found_at) as usize) {
            let (_, term) = recent.back(len - 1).filter(|_| recent.has_run(len))?;
            unspelt = unspelt.strip_suffix(term)?;
            if unspelt.is_empty() {
                self.found_at = recent.count;
                return Some(len);
            }
        }
        None
    }
}
