//! What are the words of a text, as they were written? Unlike tokens, they leave nothing out.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    Analyzer, AnalyzerConfig, AnalyzerError, Folds, ModelError, Tokenizer, WordModel, jieba,
};

/// Cuts text into words and tags them. Nothing is folded, and punctuation is kept.
///
/// ```
/// use zici_analyzers::{AnalyzerConfig, Segmenter};
///
/// let segmenter = Segmenter::new(&AnalyzerConfig::named("words")?)?;
/// let text = "他的頭髮白了。";
/// let words = segmenter.words(text);
/// let written: Vec<&str> = words.iter().map(|word| &text[word.clone()]).collect();
/// assert_eq!(written, ["他", "的", "頭髮", "白", "了", "。"]);
/// assert_eq!(segmenter.tags(text, &words)?[2], "NOUN");
/// # Ok::<(), zici_analyzers::AnalyzerError>(())
/// ```
pub struct Segmenter {
    analyzer: Arc<dyn Analyzer>,
    /// Without one, tags are jieba's.
    model: Option<WordModel>,
    folds: Folds,
    /// The tags of listed words, by their folded forms.
    listed_tags: HashMap<String, String>,
}

impl Segmenter {
    /// Stop words and drop patterns are not applied. An analyzer whose tokens overlap is refused.
    pub fn new(config: &AnalyzerConfig) -> Result<Self, AnalyzerError> {
        if config.guarantees().overlaps {
            return Err(AnalyzerError::NotASegmenter(config.name.clone()));
        }
        let is_words = config.tokenizer == Tokenizer::Words;
        let (model, folds) = (
            is_words.then(|| config.word_model()).transpose()?,
            config.folds(),
        );
        // A dictionary that was written for jieba must not mix its tags with a model's.
        let listed_tags = (config.dictionary.entries()?.tags.iter())
            .filter(|(_, tag)| model.as_ref().is_none_or(|model| model.knows_tag(tag)))
            .map(|(word, tag)| (folded(folds, word), tag.clone()))
            .collect();
        Ok(Self {
            analyzer: config.without_filters().build()?,
            model,
            folds,
            listed_tags,
        })
    }

    /// Byte ranges in order, with only whitespace between them. None crosses the end of a line.
    pub fn words(&self, text: &str) -> Vec<Range<usize>> {
        let (mut words, mut at) = (Vec::new(), 0);
        for line in text.split_inclusive(['\n', '\r']) {
            segment(&*self.analyzer, line, |word| {
                words.push(at + word.start..at + word.end)
            });
            at += line.len();
        }
        words
    }

    /// The part of speech of each of `words`, which are ranges of `text` in order.
    pub fn tags(&self, text: &str, words: &[Range<usize>]) -> Result<Vec<&str>, AnalyzerError> {
        let slice = |range: Range<usize>| text.get(range).unwrap_or_default();
        let written = |word: &Range<usize>| slice(word.clone());
        let mut tags = Vec::with_capacity(words.len());
        match &self.model {
            Some(model) if !model.has_tags() => return Err(ModelError::Untagged.into()),
            Some(model) => {
                for line in words.chunk_by(|a, b| !slice(a.end..b.start).contains(['\n', '\r'])) {
                    model.tag(&Vec::from_iter(line.iter().map(written)), &mut tags);
                }
            }
            None => {
                let folds = Folds::default().as_of(1);
                tags.extend(
                    words
                        .iter()
                        .map(|word| jieba::tag_of_word(&folded(folds, written(word)))),
                );
            }
        }
        if !self.listed_tags.is_empty() {
            for (word, tag) in words.iter().zip(&mut tags) {
                if let Some(listed) = self.listed_tags.get(&folded(self.folds, written(word))) {
                    *tag = listed;
                }
            }
        }
        Ok(tags)
    }
}

fn folded(folds: Folds, word: &str) -> String {
    let mut folded = String::new();
    folds.fold(word, &mut folded);
    folded
}

/// Divides `text` by an analyzer whose tokens overlap only in passing, as the parts of `KX4800` do.
/// Each character that no token covers is a word, unless it is whitespace.
#[doc(hidden)]
pub fn segment(analyzer: &dyn Analyzer, text: &str, mut emit: impl FnMut(Range<usize>)) {
    let mut spans = Vec::new();
    analyzer.spans(text, &mut |span| spans.push(span));
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    let mut emit = |range: Range<usize>| {
        let written = &text[range.clone()];
        let start = range.end - written.trim_start().len();
        let end = range.start + written.trim_end().len();
        if start < end {
            emit(start..end);
        }
    };
    let mut covered = 0;
    for span in spans
        .into_iter()
        .chain(std::iter::once(text.len()..text.len()))
    {
        let start = span.start.max(covered);
        for (at, character) in text[covered..start].grapheme_indices(true) {
            emit(covered + at..covered + at + character.len());
        }
        covered = span.end.max(start);
        emit(start..covered);
    }
}
