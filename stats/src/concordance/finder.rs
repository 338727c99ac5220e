//! Which stretches of a text are occurrences: any that match, or only whole words, or only those
//! near another word?

use std::ops::Range;

use zici_analyzers::is_cjk;
use zici_index::{Mode, OccurrenceFinder, Selection};

use crate::error::{Result, ensure};
use crate::phrase::{Phrase, Recent};
use crate::words::{Cutter, Gap};
use crate::{Options, Study};

/// Each thread takes a clone.
#[derive(Clone)]
pub(super) enum Finder {
    Anywhere(OccurrenceFinder),
    /// Matches that start where a word does, and end where one does.
    AtWords(OccurrenceFinder, Cutter),
    /// As collocates and named terms are counted.
    Words {
        cutter: Cutter,
        phrase: Phrase,
        near: Option<Phrase>,
        reach: [usize; 2],
    },
}

/// Some words in a row.
struct Found {
    sentence: u64,
    /// Counted from the start of the text.
    words: Range<u64>,
    place: Range<usize>,
}

impl Finder {
    /// Also leaves out of `selection` what the index shows to have no occurrence.
    pub fn new(
        study: &Study<'_>,
        selection: &mut Selection<'_>,
        options: &Options,
    ) -> Result<Self> {
        let has_window = options.window.or(options.left).or(options.right).is_some();
        ensure(options.near.is_some() || !has_window, || {
            "a window is where the near word must be; give one, or set the context with width"
                .into()
        })?;
        ensure(
            options.near.is_none() || options.mode == Mode::Exact,
            || "near is about two words, so it cannot go with regex or verbatim".into(),
        )?;
        let (query, cancel) = (&*options.query, &study.cancel);
        if !options.whole_words && options.near.is_none() {
            return Ok(Self::Anywhere(selection.narrow(
                query,
                options.mode,
                cancel,
            )?));
        }
        let mut cutter = Cutter::new(study, options)?.in_sequence()?;
        if options.mode != Mode::Exact {
            return Ok(Self::AtWords(
                selection.narrow(query, options.mode, cancel)?,
                cutter,
            ));
        }
        let phrase = Phrase::new(query, &mut cutter)?;
        let near = options
            .near
            .as_ref()
            .map(|near| Phrase::new(near, &mut cutter));
        let near = near.transpose()?;
        // The index must fold as the words do, and not see a space that a spelling leaves out.
        let folds_alike =
            study.analyzer.guarantees().folds == study.index.analyzer().guarantees().folds;
        for phrase in [&phrase].into_iter().chain(&near).filter(|_| folds_alike) {
            let is_han = |own: char| is_cjk(own) && ('\u{3400}'..='\u{9fff}').contains(&own);
            if phrase.spelling.chars().all(is_han)
                || phrase.longest == 1 && phrase.spelling.is_ascii()
            {
                selection.narrow(&phrase.spelling, Mode::Exact, cancel)?;
            }
        }
        Ok(Self::Words {
            cutter,
            phrase,
            near,
            reach: options.reach(),
        })
    }

    /// Visits byte ranges from left to right, none of which overlaps another.
    pub fn find(
        &mut self,
        text: &str,
        mut visit: impl FnMut(Range<usize>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Anywhere(finder) => finder.find(text, visit),
            Self::AtWords(finder, cutter) => {
                let mut words = None;
                finder.find(text, |found| {
                    let words = match &mut words {
                        Some(words) => words,
                        none => none.insert(places_of_words(cutter, text)?),
                    };
                    let starts = words.binary_search_by_key(&found.start, |word| word.start);
                    let ends = words.binary_search_by_key(&found.end, |word| word.end);
                    starts.and(ends).map_or(Ok(()), |_| visit(found))
                })
            }
            Self::Words {
                cutter,
                phrase,
                near,
                reach,
            } => {
                let (found, others) = find_phrases(cutter, text, phrase, near.as_ref())?;
                (found.into_iter())
                    .filter(|found| near.is_none() || found.is_near(&others, *reach))
                    .try_for_each(|found| visit(found.place))
            }
        }
    }
}

fn places_of_words(cutter: &mut Cutter, text: &str) -> Result<Vec<Range<usize>>> {
    let mut places = Vec::new();
    cutter.cut(text, |word| {
        places.push(word.place.clone());
        Ok(())
    })?;
    Ok(places)
}

fn find_phrases(
    cutter: &mut Cutter,
    text: &str,
    phrase: &Phrase,
    near: Option<&Phrase>,
) -> Result<(Vec<Found>, Vec<Found>)> {
    let mut recent = Recent::new(phrase.longest + near.map_or(0, |near| near.longest), "");
    let (mut phrases, mut sentence) = ([Some(phrase.clone()), near.cloned()], 0);
    let mut found = [Vec::new(), Vec::new()];
    cutter.cut(text, |word| {
        recent.push(word);
        sentence += u64::from(word.gap == Gap::Sentence);
        for (phrase, found) in phrases.iter_mut().flatten().zip(&mut found) {
            found.extend(phrase.ends(&recent).map(|len| Found {
                sentence,
                words: recent.count - len as u64..recent.count,
                place: recent.place(len),
            }));
        }
        Ok(())
    })?;
    Ok(found.into())
}

impl Found {
    /// Whether one of `others`, which rise, reaches into its window.
    fn is_near(&self, others: &[Self], [left, right]: [usize; 2]) -> bool {
        let before = &others[..others.partition_point(|other| other.words.end <= self.words.start)];
        let after = &others[others.partition_point(|other| other.words.start < self.words.end)..];
        let within = |other: &Self, between: u64, reach: usize| {
            other.sentence == self.sentence && between < reach as u64
        };
        (before.last()).is_some_and(|other| within(other, self.words.start - other.words.end, left))
            || (after.first())
                .is_some_and(|other| within(other, other.words.start - self.words.end, right))
    }
}
