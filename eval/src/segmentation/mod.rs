//! How well are words cut? Word spans scored against a gold standard, as in the SIGHAN bakeoff.

mod errors;
mod gold;
mod scores;
mod train;

use std::path::Path;

use foldhash::HashSet;

pub(crate) use self::errors::ERRORS_LISTED;
pub use self::errors::{ErrorKind, SegmentationError};
pub use self::gold::SegmentedText;
pub use self::scores::SegmentationScores;
pub use self::train::{TrainingReport, train};
use crate::contender::Contender;
use crate::document::Document;
use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::transcript::Punctuation;
use crate::words::{Mismatch, Words, locate, unfiltered};

/// A gold standard for word segmentation.
///
/// ```
/// use zici_eval::{Gold, Progress, SegmentedText};
///
/// let gold = Gold::new(SegmentedText::parse("gold", "南京市 长江 大桥 。")?)?;
/// let jieba = zici_analyzers::analyzer("jieba")?.into();
/// let scores = gold.score(&jieba, &mut Progress::default())?;
/// assert_eq!(scores.recall, Some(0.5));
/// assert_eq!(scores.errors[0].predicted, "长江大桥");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gold {
    text: SegmentedText,
    vocabulary: Option<HashSet<String>>,
}

impl Gold {
    /// Takes `text` as right. Text that is plainly not segmented is refused.
    pub fn new(text: SegmentedText) -> Result<Self> {
        text.check_is_segmented()?;
        Ok(Self {
            text,
            vocabulary: None,
        })
    }

    /// Reads the gold file at `path`, as [`SegmentedText::read`] does.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(SegmentedText::read(path)?)
    }

    /// Sets the known words, so that scores include recall in and out of this vocabulary.
    #[must_use]
    pub fn vocabulary(mut self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.vocabulary = Some(words.into_iter().map(Into::into).collect());
        self
    }

    /// Reads the [`vocabulary`](Self::vocabulary) from a file: the first field of each line.
    pub fn read_vocabulary(self, path: impl AsRef<Path>) -> Result<Self> {
        let text = zici_corpora::read_text(path.as_ref())?.text;
        Ok(self.vocabulary(
            crate::lines::numbered(&text).filter_map(|(_, line)| line.split_whitespace().next()),
        ))
    }

    /// Scores an analyzer on the gold sentences, given to it with their words run together.
    pub fn score(
        &self,
        contender: &Contender,
        progress: &mut Progress,
    ) -> Result<SegmentationScores> {
        let texts = self.text.sentences.iter().map(|sentence| &*sentence.text);
        let analyzer = contender.prepare(texts, Punctuation::Keep, progress)?;
        let analyzer = unfiltered(&analyzer.analyzer)?;
        let task = format!("{}: segmenting", contender.name());
        let words = progress.map(&task, &self.text.sentences, |s| {
            Ok(Words::of(&*analyzer, &s.text))
        })?;
        Ok(SegmentationScores::new(self, &words))
    }

    /// Scores another tool's output, which must hold the same sentences in the same order.
    pub fn score_predicted(&self, predicted: &SegmentedText) -> Result<SegmentationScores> {
        let (ours, theirs) = (&self.text.sentences, &predicted.sentences);
        let words = ours.iter().zip(theirs).map(|(gold, sentence)| {
            let words: Vec<&str> = sentence.words.iter().map(|word| &sentence.text[word.clone()]).collect();
            let spans = locate(&gold.text, &words).map_err(|Mismatch { expected, found }| {
                let problem = format!(
                    "does not align with {}:{}: it has {found} where the gold has {expected}; the two files may differ only in spaces",
                    self.text.name, gold.line
                );
                EvalError::line(&predicted.name, sentence.line, problem)
            })?;
            Ok(Words { spans, overlap: false })
        });
        let words = words.collect::<Result<Vec<_>>>()?;
        for (longer, shorter) in [(&self.text, predicted), (predicted, &self.text)] {
            if let Some(extra) = longer.sentences.get(words.len()) {
                let problem = format!(
                    "does not align: {} ends before this line; both files need the same sentences",
                    shorter.name
                );
                return Err(EvalError::line(&longer.name, extra.line, problem));
            }
        }
        Ok(SegmentationScores::new(self, &words))
    }

    /// Each sentence as a document, unsegmented.
    pub(crate) fn documents(&self) -> impl Iterator<Item = Document> {
        let SegmentedText { name, sentences } = &self.text;
        sentences.iter().map(move |sentence| {
            Document::new(format!("{name}:{}", sentence.line), sentence.text.clone())
        })
    }
}
