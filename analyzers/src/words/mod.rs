//! `words`: a statistical segmenter. A linear model labels each symbol as the beginning, middle or
//! end of a word, or as single, by its neighbours and by what jieba's dictionary says of them.
//!
//! Unlike the other tokenizers it cuts the text as written and then folds each word, so that the
//! folds that an analyzer has do not move a boundary.

mod cutter;
mod features;
mod lattice;
mod model;
mod symbols;
mod table;
mod tagger;
mod train;
mod vocabulary;

use std::ops::Range;

use bytes::Bytes;
use foldhash::HashSet;

pub use self::model::{ModelError, WordModel};
pub use self::train::{Example, Trainer};
use crate::fold::{Folded, Use};
use crate::word_trie::WordTrie;
use crate::{Folds, Token};

pub(crate) struct Words {
    model: WordModel,
    folds: Folds,
    /// Folded. They are found first, and the model cuts what lies between them.
    listed: WordTrie<()>,
    /// Folded. The model's words are cut further until none is among them.
    removed: WordTrie<()>,
}

impl Words {
    /// `entries` are already folded. Of two for one word, the later holds.
    pub fn new(model: WordModel, folds: Folds, entries: &[(String, Option<u32>)]) -> Self {
        let mut removed = HashSet::<&str>::default();
        for (word, frequency) in entries {
            match frequency {
                Some(0) => removed.insert(word),
                _ => removed.remove(&**word),
            };
        }
        let words = entries.iter().map(|entry| &*entry.0);
        Self {
            model,
            folds,
            listed: words.filter(|word| !removed.contains(word)).collect(),
            removed: removed.into_iter().collect(),
        }
    }

    pub fn unpack(model: WordModel, folds: Folds, input: &mut Bytes) -> Option<Self> {
        Some(Self {
            model,
            folds,
            listed: WordTrie::unpack(input)?,
            removed: WordTrie::unpack(input)?,
        })
    }

    pub fn pack(&self, out: &mut Vec<u8>) {
        self.listed.pack(out);
        self.removed.pack(out);
    }

    /// `text` is not folded.
    #[inline]
    pub fn tokenize(&self, text: &str, mut emit: impl FnMut(Token<'_>)) {
        let (mut position, mut folded) = (0, String::new());
        self.cut(text, |Range { start, end }, is_word| {
            if !is_word {
                return;
            }
            let mut term = &text[start..end];
            if !self.folds.leave_alone(term) {
                self.folds.fold(term, &mut folded);
                term = &folded;
            }
            if !term.is_empty() {
                emit(Token {
                    term,
                    start,
                    end,
                    position,
                });
                position += 1;
            }
        });
    }

    /// Emits every word and whether it is more than punctuation.
    #[inline]
    pub fn cut(&self, text: &str, mut emit: impl FnMut(Range<usize>, bool)) {
        let (tables, mut from) = (self.model.tables(), 0);
        for listed in self.listed_in(text).into_iter().map(Some).chain([None]) {
            let between = &text[from..listed.as_ref().map_or(text.len(), |word| word.start)];
            cutter::cut(&tables, between, self.folds.join_han, |word, is_word| {
                let word = from + word.start..from + word.end;
                if self.removed.is_empty() || !is_word {
                    emit(word, is_word);
                } else {
                    self.split_removed(&tables, text, word, &mut emit);
                }
            });
            if let Some(word) = listed {
                from = word.end;
                emit(word, true);
            }
        }
    }

    /// The leftmost and longest listed words.
    fn listed_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        if self.listed.is_empty() {
            return found;
        }
        let (mut folded, mut from) = (Folded::default(), 0);
        self.folds.fold_for::<true>(Use::Words, text, &mut folded);
        let mut cursor = folded.map.cursor();
        while let Some(word) = self.listed.next_whole_word(&folded.text, from) {
            from = word.end;
            let source = cursor.source(word);
            // Two words can lie in one character, such as ㍿.
            if found.last().is_none_or(|last| last.end <= source.start) {
                found.push(source);
            }
        }
        found
    }

    fn split_removed(
        &self,
        tables: &model::Tables<'_>,
        text: &str,
        word: Range<usize>,
        emit: &mut dyn FnMut(Range<usize>, bool),
    ) {
        let (written, mut folded) = (text[word.clone()].trim_end(), String::new());
        self.folds.fold(written, &mut folded);
        let is_removed = self.removed.get(folded.chars().map(u32::from)).is_some();
        match is_removed
            .then(|| cutter::weakest_joint(tables, written))
            .flatten()
        {
            Some(joint) => {
                self.split_removed(tables, text, word.start..word.start + joint, emit);
                self.split_removed(tables, text, word.start + joint..word.end, emit);
            }
            None => emit(
                word.start..word.start + written.len(),
                written.contains(char::is_alphanumeric),
            ),
        }
    }
}

impl WordModel {
    /// Appends the tag of each word of one line, unless the model has no tags.
    pub(crate) fn tag<'a>(&'a self, line: &[&str], tags: &mut Vec<&'a str>) {
        let tables = self.tables();
        if tables.tag_count > 0 {
            tagger::tag(&tables, line, tags);
        }
    }

    pub(crate) fn knows_tag(&self, name: &str) -> bool {
        self.tables().tags().any(|tag| tag == name)
    }
}
