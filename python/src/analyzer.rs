//! Text to terms and tokens.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyList;
use zici_analyzers::{AnalyzerConfig, Purpose, jieba_cut, load_analyzer_with};

use crate::error::{Failure, Result};
use crate::text::{CharOffsets, list, utf8};
use crate::threads::{on_text, on_texts};
use crate::words::Words;

/// Strings end to end, gathered without the GIL and without an allocation for each.
struct Terms {
    text: String,
    ends: Vec<usize>,
}

impl Terms {
    fn for_text(text: &str) -> Self {
        Self {
            text: String::with_capacity(text.len()),
            ends: Vec::with_capacity(text.len() / 4),
        }
    }

    fn of_jieba(text: &str) -> Self {
        let mut terms = Self::for_text(text);
        jieba_cut(text, |word| terms.push(word));
        terms
    }

    fn of(analyzer: &dyn zici_analyzers::Analyzer, text: &str) -> Self {
        let mut terms = Self::for_text(text);
        analyzer.analyze_for(Purpose::Reading, text, &mut |token| terms.push(token.term));
        terms
    }

    fn push(&mut self, term: &str) {
        self.text.push_str(term);
        self.ends.push(self.text.len());
    }

    fn iter(&self) -> impl Iterator<Item = &str> {
        let mut start = 0;
        (self.ends.iter()).map(move |&end| &self.text[std::mem::replace(&mut start, end)..end])
    }
}

fn cut_one<'py>(
    text: &Bound<'py, PyAny>,
    cut: impl FnOnce(&str) -> Terms + Send + 'static,
) -> Result<Bound<'py, PyList>> {
    let terms = on_text(text.py(), &utf8(text, "the text")?, cut)?;
    Ok(Words::new(text.py()).list(terms.iter())?)
}

fn cut_each<'py>(
    texts: &Bound<'py, PyAny>,
    cut: impl Fn(&str) -> Terms + Clone + Send + Sync + 'static,
) -> Result<Bound<'py, PyList>> {
    let convert = |terms: Terms| Words::new(texts.py()).list(terms.iter());
    let cut = move |text: &str| Ok(cut(text));
    on_texts(texts, "texts", usize::MAX, cut, convert)
}

#[pyfunction]
pub fn lcut<'py>(text: &Bound<'py, PyAny>) -> Result<Bound<'py, PyList>> {
    cut_one(text, Terms::of_jieba)
}

#[pyfunction]
pub fn lcut_batch<'py>(texts: &Bound<'py, PyAny>) -> Result<Bound<'py, PyList>> {
    cut_each(texts, Terms::of_jieba)
}

#[pyclass(frozen, module = "zici._native")]
pub struct Analyzer(pub Arc<dyn zici_analyzers::Analyzer>);

impl Analyzer {
    fn config(&self) -> Result<&AnalyzerConfig> {
        let missing = || Failure::other(format!("{} has no definition", self.0.name()));
        self.0.config().ok_or_else(missing)
    }

    fn cutter(&self) -> impl Fn(&str) -> Terms + Clone + Send + Sync + 'static {
        let analyzer = Arc::clone(&self.0);
        move |text| Terms::of(&*analyzer, text)
    }
}

#[pymethods]
impl Analyzer {
    /// Each list is some files, and the text of one more.
    #[new]
    fn new(
        spec: &str,
        dictionary: (Vec<PathBuf>, String),
        stop_list: (Vec<PathBuf>, String),
    ) -> Result<Self> {
        let ((dictionaries, words), (stop_lists, stop_words)) = (dictionary, stop_list);
        let amend = |config: &mut AnalyzerConfig| {
            if !words.is_empty() {
                config.add_dictionary(&words)?;
            }
            config.add_stop_words(&stop_words);
            Ok(())
        };
        load_analyzer_with(spec, &dictionaries, &stop_lists, amend).map(Self)
    }

    #[staticmethod]
    fn from_definition(definition: &str) -> Result<Self> {
        let config: AnalyzerConfig = serde_json::from_str(definition)?;
        Ok(Self(config.build()?))
    }

    /// JSON that holds the dictionaries and stop lists themselves.
    fn definition(&self) -> Result<String> {
        Ok(serde_json::to_string(self.config()?)?)
    }

    fn warnings(&self) -> Result<Vec<String>> {
        Ok(self.config()?.warnings().to_vec())
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn terms<'py>(&self, text: &Bound<'py, PyAny>) -> Result<Bound<'py, PyList>> {
        cut_one(text, self.cutter())
    }

    fn batch<'py>(&self, texts: &Bound<'py, PyAny>) -> Result<Bound<'py, PyList>> {
        cut_each(texts, self.cutter())
    }

    fn tokens<'py>(&self, text: &Bound<'py, PyAny>) -> Result<Bound<'py, PyList>> {
        let analyzer = Arc::clone(&self.0);
        let (terms, places) = on_text(text.py(), &utf8(text, "the text")?, move |text| {
            let (mut terms, mut places) = (Terms::for_text(text), Vec::new());
            let mut offsets = CharOffsets::new(text);
            analyzer.analyze_for(Purpose::Reading, text, &mut |token| {
                terms.push(token.term);
                places.push((offsets.range((token.start, token.end)), token.position));
            });
            (terms, places)
        })?;
        let tokens = (terms.iter().zip(places))
            .map(|(term, ((start, end), position))| (term, start, end, position));
        Ok(list(text.py(), tokens)?)
    }
}
