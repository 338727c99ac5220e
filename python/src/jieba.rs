//! What `zici.jieba` is made of.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyDict, PyList};
use zici_analyzers::{Dictionary, JiebaMode, JiebaTokenizer, load_dictionary, load_text, tally};

use crate::error::Result;
use crate::text::{CharOffsets, list, utf8};
use crate::threads::on_text;
use crate::words::Words;

type Shared = Arc<RwLock<JiebaTokenizer>>;

#[pyclass(frozen, module = "zici._native")]
pub struct Jieba(Shared);

fn read(tokenizer: &Shared) -> RwLockReadGuard<'_, JiebaTokenizer> {
    tokenizer.read().unwrap_or_else(PoisonError::into_inner)
}

fn mode(cut_all: bool, hmm: bool) -> JiebaMode {
    match (cut_all, hmm) {
        (true, _) => JiebaMode::Full,
        (false, true) => JiebaMode::Precise,
        (false, false) => JiebaMode::DictionaryOnly,
    }
}

impl Jieba {
    fn write(&self) -> RwLockWriteGuard<'_, JiebaTokenizer> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, dictionary: Dictionary) -> Vec<String> {
        let mut tokenizer = self.write();
        for entry in dictionary.words {
            tokenizer.add_word(
                &entry.word,
                entry.frequency.map(u64::from),
                entry.tag.as_deref(),
            );
        }
        dictionary.warnings
    }

    fn pieces(
        &self,
        text: &Bound<'_, PyAny>,
        mode: JiebaMode,
        search: bool,
    ) -> Result<(PyBackedStr, Vec<Range<usize>>)> {
        let (tokenizer, borrowed) = (Arc::clone(&self.0), utf8(text, "the text")?);
        let pieces = on_text(text.py(), &borrowed, move |text| {
            let mut pieces = Vec::with_capacity(text.len() / 4);
            if search {
                read(&tokenizer).cut_for_search(text, mode, |piece| pieces.push(piece));
            } else {
                read(&tokenizer).cut(text, mode, |piece| pieces.push(piece));
            }
            pieces
        })?;
        Ok((borrowed, pieces))
    }
}

#[pymethods]
impl Jieba {
    #[new]
    fn new(empty: bool) -> Self {
        let tokenizer = if empty {
            JiebaTokenizer::empty()
        } else {
            JiebaTokenizer::default()
        };
        Self(Arc::new(RwLock::new(tokenizer)))
    }

    /// Returns warnings, as `load_lines` does.
    fn load_file(&self, path: PathBuf) -> Result<Vec<String>> {
        Ok(self.add(load_dictionary(&path)?))
    }

    fn load_lines(&self, lines: &str) -> Result<Vec<String>> {
        Ok(self.add(Dictionary::parse(lines)?))
    }

    #[pyo3(signature = (word, frequency, tag))]
    fn add_word(&self, word: &str, frequency: Option<u64>, tag: Option<&str>) {
        self.write().add_word(word, frequency, tag);
    }

    fn frequency(&self, word: &str) -> Option<u64> {
        read(&self.0).frequency(word)
    }

    fn total(&self) -> u64 {
        read(&self.0).total()
    }

    fn frequency_to_join(&self, word: &str) -> u64 {
        read(&self.0).frequency_to_join(word)
    }

    fn frequency_to_split(&self, parts: Vec<String>) -> u64 {
        read(&self.0).frequency_to_split(&Vec::from_iter(parts.iter().map(String::as_str)))
    }

    fn cut<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        cut_all: bool,
        hmm: bool,
        search: bool,
    ) -> Result<Bound<'py, PyList>> {
        let (borrowed, pieces) = self.pieces(text, mode(cut_all, hmm), search)?;
        Ok(Words::new(text.py()).list(pieces.into_iter().map(|piece| &borrowed[piece]))?)
    }

    fn tokenize<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        hmm: bool,
        search: bool,
    ) -> Result<Bound<'py, PyList>> {
        let (borrowed, pieces) = self.pieces(text, mode(false, hmm), search)?;
        let (mut offsets, mut words) = (CharOffsets::new(&borrowed), Words::new(text.py()));
        let tokens = pieces.into_iter().map(|piece| {
            let (start, end) = offsets.range((piece.start, piece.end));
            (words.get(&borrowed[piece]), start, end)
        });
        Ok(list(text.py(), tokens)?)
    }

    /// Each distinct word of two characters or more, with its count.
    fn count<'py>(&self, text: &Bound<'py, PyAny>) -> Result<Bound<'py, PyDict>> {
        let (borrowed, pieces) = self.pieces(text, JiebaMode::Precise, false)?;
        let all = pieces.into_iter().map(|piece| &borrowed[piece]);
        let counts = tally(all.filter(|word| word.trim().chars().nth(1).is_some()));
        let mut words = Words::new(text.py());
        let counts = counts
            .into_iter()
            .map(|(word, count)| (words.get(word), count));
        Ok(counts.into_py_dict(text.py())?)
    }

    fn tag<'py>(&self, text: &Bound<'py, PyAny>, hmm: bool) -> Result<Bound<'py, PyList>> {
        let (tokenizer, borrowed) = (Arc::clone(&self.0), utf8(text, "the text")?);
        let tagged = on_text(text.py(), &borrowed, move |text| {
            let mut tagged = Vec::new();
            read(&tokenizer).tag(text, mode(false, hmm), |word, tag| {
                tagged.push((word, tag.to_owned()))
            });
            tagged
        })?;
        let mut words = Words::new(text.py());
        let pair =
            |(word, tag): (Range<usize>, String)| (words.get(&borrowed[word]), words.get(&tag));
        Ok(list(text.py(), tagged.into_iter().map(pair))?)
    }
}

#[pyfunction]
pub fn text_rank(words: Vec<Option<String>>, span: usize) -> Vec<(String, f64)> {
    let words: Vec<Option<&str>> = words.iter().map(Option::as_deref).collect();
    let ranked = zici_analyzers::text_rank(&words, span).into_iter();
    ranked
        .map(|(word, weight)| (word.to_owned(), weight))
        .collect()
}

/// The text of a list in any common encoding, perhaps compressed.
#[pyfunction]
pub fn read_list(path: PathBuf) -> Result<String> {
    Ok(load_text(&path)?)
}
