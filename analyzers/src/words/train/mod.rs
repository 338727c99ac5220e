//! Makes a model of `words` from segmented text. Time and memory grow in proportion to the text.

mod cutting;
mod learner;
mod parts;
mod tagging;

use std::ops::{ControlFlow, Range};

use self::cutting::Cutting;
use self::learner::{Learner, shuffled};
use self::tagging::Tagging;
use super::features::Template;
use super::model::{ModelError, Rows, WordModel};
use super::symbols::Symbols;
use super::vocabulary::{Source, Vocabulary};

const CUTTING_PASSES: usize = 12;
const TAGGING_PASSES: usize = 6;

/// A sentence that knew its own words would teach the model that every word is known. So the text
/// is cut into this many stretches, and each knows only the words of the others.
const STRETCHES: usize = 10;

/// A sentence divided into words.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// As it would be written: with no spaces between Chinese words.
    pub text: &'a str,
    /// Byte ranges of `text`, in order.
    pub words: &'a [Range<usize>],
    /// A tag for each word, or none at all.
    pub tags: &'a [String],
}

impl<'a> Example<'a> {
    fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.text;
        (self.words.iter()).map(move |word| text.get(word.clone()).unwrap_or_default())
    }
}

/// What training starts from. The same trainer and examples always give the same bytes.
#[derive(Clone, Debug, Default)]
pub struct Trainer {
    base: Option<WordModel>,
    listed: Vec<String>,
}

impl Trainer {
    /// Starts from the built-in model instead of from nothing. Its tags stay unless the examples
    /// have their own.
    pub fn on_top_of_built_in() -> Result<Self, ModelError> {
        Ok(Self {
            base: Some(WordModel::built_in()?),
            listed: Vec::new(),
        })
    }

    /// Adds words of the same standard as the examples. The model learns how far to trust them.
    pub fn add_words(&mut self, words: impl IntoIterator<Item = String>) -> &mut Self {
        self.listed.extend(words);
        self
    }

    /// Calls `progress` with the steps done and their total, and stops if it breaks.
    pub fn train(
        &self,
        examples: &[Example<'_>],
        mut progress: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> Result<WordModel, ModelError> {
        let base = self.base.as_ref().map(WordModel::tables);
        let tagging = Tagging::new(examples)?;
        let total = examples.len() * (1 + CUTTING_PASSES) + tagging.len() * TAGGING_PASSES;
        let mut done = 0;
        let mut step = || {
            done += 1;
            match progress(total.min(done), total) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(ModelError::Stopped),
            }
        };

        let (mut symbols, mut known) = (Symbols::default(), Vocabulary::default());
        let mut source = Source::Gold;
        if let Some(base) = &base {
            (known, source) = (Vocabulary::of(&base.vocabulary), Source::LaterGold);
        }
        (self.listed.iter()).for_each(|word| known.add(symbols.codes_of(word), Source::List));
        let mut knowing = |parts: [&[Example<'_>]; 2]| {
            let mut vocabulary = known.clone();
            for word in parts.into_iter().flatten().flat_map(Example::words) {
                vocabulary.add(symbols.codes_of(word), source);
            }
            vocabulary
        };
        let mut cutting = Cutting::new(base.as_ref());
        for stretch in 0..STRETCHES {
            let [start, end] = [stretch, stretch + 1].map(|i| i * examples.len() / STRETCHES);
            let vocabulary = knowing([&examples[..start], &examples[end..]]);
            for example in &examples[start..end] {
                cutting.add(example, &vocabulary);
                step()?;
            }
        }

        let mut passes = |passes, count, mut learner, learn: &dyn Fn(usize, &mut Learner)| {
            for number in (0..passes).flat_map(|pass| shuffled(count, pass)) {
                learn(number, &mut learner);
                step()?;
            }
            learner.average();
            Ok(learner)
        };
        let learn = |number, learner: &mut Learner| cutting.learn(number, learner);
        let learner = passes(CUTTING_PASSES, cutting.len(), cutting.learner(), &learn)?;
        let weights = Template::ALL.map(|template| cutting.rows(template, &learner));

        let learn = |number, learner: &mut Learner| tagging.learn(number, learner);
        let learner = passes(TAGGING_PASSES, tagging.len(), tagging.learner(), &learn)?;
        let (tags, tagger): (Vec<&str>, Rows) = match &base {
            Some(base) if tagging.names.is_empty() => {
                let rows = base.tagger.rows(base.tag_count);
                (
                    base.tags().collect(),
                    rows.map(|(key, row)| (key, row.to_vec())).collect(),
                )
            }
            _ => (tagging.names.clone(), tagging.rows(&learner)),
        };
        let vocabulary = knowing([examples, &[]]).rows();
        Ok(WordModel::assemble(&weights, &vocabulary, &tags, &tagger))
    }
}
