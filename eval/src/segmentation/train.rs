//! Makes a model of `words` from gold text, and says how good it is on sentences that it did not see.

use std::fmt;
use std::ops::ControlFlow;

use serde::Serialize;
use zici_analyzers::{
    AnalyzerConfig, AnalyzerError, Example, Segmenter, Tokenizer, Trainer, WordModel,
};

use super::gold::Sentence;
use super::{Gold, SegmentedText};
use crate::error::Result;
use crate::progress::Progress;

/// One sentence in this many is held out. They are the last of each file, since neighbours share
/// their rare words and would flatter the score.
const HELD_OUT_ONE_IN: usize = 10;

/// What a model was trained on, and how well the same training did without the held-out sentences.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TrainingReport {
    /// Sentences in the gold text. The model learnt from them all.
    pub sentences: usize,
    /// Their words, punctuation included.
    pub words: usize,
    /// How many were held out for the scores; none from a file of fewer than ten.
    pub held_out: usize,
    /// Word F1 on those.
    pub f1: Option<f64>,
    /// The built-in model's F1 on the same sentences.
    pub built_in_f1: Option<f64>,
    /// The share of their gold words that get the right tag, if they have tags.
    pub tag_accuracy: Option<f64>,
}

/// Trains twice: without the held-out sentences for the report, and then on everything.
pub fn train(
    golds: &[Gold],
    trainer: &Trainer,
    progress: &mut Progress,
) -> Result<(WordModel, TrainingReport)> {
    let (mut all, mut kept, mut held_out) = (Vec::new(), Vec::new(), Vec::new());
    for Gold { text, .. } in golds {
        let first_held = text.sentences.len() - text.sentences.len() / HELD_OUT_ONE_IN;
        all.extend(text.sentences.iter().map(example));
        kept.extend(text.sentences[..first_held].iter().map(example));
        held_out.extend_from_slice(&text.sentences[first_held..]);
    }
    let mut report = TrainingReport {
        sentences: all.len(),
        words: all.iter().map(|example| example.words.len()).sum(),
        held_out: held_out.len(),
        f1: None,
        built_in_f1: None,
        tag_accuracy: None,
    };
    if !held_out.is_empty() {
        let gold = Gold {
            text: SegmentedText {
                name: "held out".into(),
                sentences: held_out,
            },
            vocabulary: None,
        };
        let mut config = AnalyzerConfig::from(Tokenizer::Words);
        if let Ok(built_in) = config.build() {
            report.built_in_f1 = gold.score(&built_in.into(), progress)?.f1;
        }
        config.set_model(fit(
            trainer,
            &kept,
            "training for the held-out score",
            progress,
        )?)?;
        report.f1 = gold.score(&config.build()?.into(), progress)?.f1;
        report.tag_accuracy = tag_accuracy(&Segmenter::new(&config)?, &gold.text.sentences);
    }
    Ok((
        fit(trainer, &all, "training on all sentences", progress)?,
        report,
    ))
}

fn example(sentence: &Sentence) -> Example<'_> {
    Example {
        text: &sentence.text,
        words: &sentence.words,
        tags: &sentence.tags,
    }
}

fn fit(
    trainer: &Trainer,
    examples: &[Example<'_>],
    task: &str,
    progress: &mut Progress,
) -> Result<WordModel> {
    let mut outcome = Ok(());
    let model = trainer.train(examples, |done, total| {
        outcome = progress.step(task, done, total);
        outcome
            .as_ref()
            .map_or(ControlFlow::Break(()), |()| ControlFlow::Continue(()))
    });
    outcome?;
    Ok(model.map_err(AnalyzerError::from)?)
}

fn tag_accuracy(segmenter: &Segmenter, sentences: &[Sentence]) -> Option<f64> {
    let (mut right, mut all) = (0, 0);
    for sentence in sentences
        .iter()
        .filter(|sentence| sentence.tags.len() == sentence.words.len())
    {
        let tags = segmenter.tags(&sentence.text, &sentence.words).ok()?;
        right += tags
            .iter()
            .zip(&sentence.tags)
            .filter(|(ours, gold)| ours == gold)
            .count();
        all += tags.len();
    }
    (all > 0).then(|| right as f64 / all as f64)
}

impl fmt::Display for TrainingReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "trained on {} sentences of {} words",
            self.sentences, self.words
        )?;
        let Some(f1) = self.f1 else {
            return writeln!(f, "too few to hold any out, so there is no score");
        };
        write!(
            f,
            "on {} held-out sentences: word F1 {f1:.4}",
            self.held_out
        )?;
        if let Some(before) = self.built_in_f1 {
            write!(f, " (the built-in model: {before:.4})")?;
        }
        if let Some(accuracy) = self.tag_accuracy {
            write!(f, ", tag accuracy {accuracy:.4}")?;
        }
        writeln!(f)
    }
}
