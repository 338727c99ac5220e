//! What are a text's words, what stands between them, and which of them may be listed?

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use zici_analyzers::{
    Analyzer, AnalyzerConfig, AnalyzerError, Purpose, Segmenter, Token, Tokenizer, is_cjk,
};
use zici_base::Cancel;

use crate::error::{Result, ensure};
use crate::{Options, Study};

const WORDS_PER_CHECK: usize = 1 << 14;
const MOST_TAGS_REMEMBERED: usize = 1 << 17;

/// What stands before a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    /// Punctuation, or anything else that is no word.
    Pause,
    /// The end of a sentence or a line, or the start of the text.
    Sentence,
}

impl Gap {
    fn of(between: &str) -> Self {
        let gap_at = |(at, character): (usize, char)| match character {
            '。' | '！' | '？' | '!' | '?' | '…' | '｡' => Self::Sentence,
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Self::Sentence,
            '.' if between[at + 1..].contains(char::is_whitespace) => Self::Sentence,
            _ if character.is_whitespace() && character != '\t' => Self::Space,
            _ => Self::Pause,
        };
        // A row of dots ends a sentence if its first does.
        let first_dot = between.find('.');
        let characters = between.char_indices();
        let characters = characters.filter(|&(at, own)| own != '.' || Some(at) == first_dot);
        characters.map(gap_at).max().unwrap_or(Self::None)
    }
}

pub(crate) struct Word<'a> {
    /// Folded.
    pub term: &'a str,
    pub written: &'a str,
    pub place: Range<usize>,
    pub gap: Gap,
    /// Whether it passes the stop list, and the filters by length and tag.
    pub is_listed: bool,
}

/// A stretch of text as it was written, without the line break or spaces that folding closed up.
#[inline]
pub(crate) fn spelling<'a>(written: &'a str, term: &str) -> Cow<'a, str> {
    if written.len() <= term.len() || !written.contains(char::is_whitespace) {
        return written.into();
    }
    let pieces: Vec<&str> = written.split_whitespace().collect();
    pieces
        .join(if term.contains(' ') { " " } else { "" })
        .into()
}

/// Cuts texts into words. Each thread takes a clone.
#[derive(Clone)]
pub(crate) struct Cutter {
    /// It has no stop words.
    analyzer: Arc<dyn Analyzer>,
    only_cjk: bool,
    stop_words: Arc<HashSet<String>>,
    lengths: Option<RangeInclusive<usize>>,
    tags: Option<TagFilter>,
    cancel: Cancel,
}

impl Cutter {
    pub fn new(study: &Study<'_>, options: &Options) -> Result<Self> {
        ensure(options.tags.is_empty() || !options.characters, || {
            "characters have no part of speech; count words, or leave pos out".into()
        })?;
        let (mut analyzer, mut stop_words, mut tags) =
            (study.analyzer.clone(), HashSet::default(), None);
        if let Some(mut config) = study.analyzer.config().cloned() {
            let folds = config.folds();
            stop_words.extend(config.take_stop_words().iter().map(|word| {
                let mut folded = String::new();
                folds.fold(word, &mut folded);
                folded
            }));
            if options.characters {
                analyzer = AnalyzerConfig::from(Tokenizer::Unigram)
                    .set_folds(folds)
                    .build()?;
            } else if !stop_words.is_empty() {
                analyzer = config.build()?;
            }
            if !options.tags.is_empty() {
                tags = Some(TagFilter::new(&config, &options.tags)?);
            }
        } else {
            ensure(options.tags.is_empty() && !options.characters, || {
                "a program's own analyzer gives neither tags nor characters".into()
            })?;
        }
        let (least, most) = (options.min_length, options.max_length);
        Ok(Self {
            analyzer,
            only_cjk: options.characters,
            stop_words: Arc::new(stop_words),
            lengths: least
                .or(most)
                .map(|_| least.unwrap_or(0)..=most.unwrap_or(usize::MAX)),
            tags,
            cancel: study.cancel.clone(),
        })
    }

    /// For what depends on which word follows which.
    pub fn in_sequence(self) -> Result<Self> {
        match self.analyzer.guarantees().overlaps {
            true => Err(AnalyzerError::NotASegmenter(self.analyzer.name().into()).into()),
            false => Ok(self),
        }
    }

    /// Visits the words in order. A token with no letter or digit is none.
    #[inline]
    pub fn cut(
        &mut self,
        text: &str,
        mut visit: impl FnMut(&Word<'_>) -> Result<()>,
    ) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if let Some(tags) = &mut self.tags {
            tags.line_end = 0;
        }
        let (mut end, mut words) = (None, 0);
        let mut take = |token: Token<'_>| {
            let is_letter = |own: char| is_cjk(own) || !self.only_cjk && own.is_alphanumeric();
            let (term, place) = (token.term, token.start..token.end);
            let Some(written) = text
                .get(place.clone())
                .filter(|_| term.chars().any(is_letter))
            else {
                return Ok(());
            };
            let gap = match end.replace(place.end) {
                None => Gap::Sentence,
                Some(end) if end >= place.start => Gap::None,
                Some(end) => Gap::of(&text[end..place.start]),
            };
            words += 1;
            if words % WORDS_PER_CHECK == 0 {
                self.cancel.check()?;
            }
            let mut is_listed = (self.stop_words.is_empty() || !self.stop_words.contains(term))
                && (self.lengths.as_ref()).is_none_or(|own| own.contains(&term.chars().count()));
            if let Some(tags) = self.tags.as_mut().filter(|_| is_listed) {
                is_listed = tags.passes(text, token)?;
            }
            let written = &*spelling(written, term);
            visit(&Word {
                term,
                written,
                place,
                gap,
                is_listed,
            })
        };
        let mut failure = None;
        self.analyzer
            .analyze_for(Purpose::Condition, text, &mut |token| {
                if failure.is_none()
                    && let Err(error) = take(token)
                {
                    failure = Some(error);
                }
            });
        failure.map_or(Ok(()), Err)
    }
}

#[derive(Clone)]
struct TagFilter {
    segmenter: Arc<Segmenter>,
    wanted: Vec<String>,
    /// A model tags a word by its neighbours, and jieba's dictionary by the word alone.
    needs_line: bool,
    by_term: HashMap<Box<str>, bool>,
    /// The words that pass in the last line that was tagged.
    in_line: Vec<Range<usize>>,
    line_end: usize,
}

impl TagFilter {
    fn new(config: &AnalyzerConfig, wanted: &[String]) -> Result<Self> {
        Ok(Self {
            segmenter: Arc::new(Segmenter::new(config)?),
            wanted: wanted.into(),
            needs_line: config.tokenizer() == Tokenizer::Words,
            by_term: HashMap::default(),
            in_line: Vec::new(),
            line_end: 0,
        })
    }

    fn wants(&self, tag: &str) -> bool {
        self.wanted
            .iter()
            .any(|wanted| match wanted.strip_suffix('*') {
                Some(start) => tag
                    .get(..start.len())
                    .is_some_and(|own| own.eq_ignore_ascii_case(start)),
                None => tag.eq_ignore_ascii_case(wanted),
            })
    }

    fn passes(&mut self, text: &str, token: Token<'_>) -> Result<bool> {
        if !self.needs_line {
            return self.passes_alone(token.term);
        }
        if token.start >= self.line_end {
            let (before, after) = text.split_at(token.start);
            let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
            self.line_end = after
                .find(['\n', '\r'])
                .map_or(text.len(), |at| token.start + at);
            let line = &text[start..self.line_end];
            let words = self.segmenter.words(line);
            let tagged = words.iter().zip(self.segmenter.tags(line, &words)?);
            self.in_line = (tagged.filter(|(_, tag)| self.wants(tag)))
                .map(|(word, _)| start + word.start..start + word.end)
                .collect();
        }
        let after = self.in_line.partition_point(|word| word.end <= token.start);
        Ok((self.in_line.get(after)).is_some_and(|word| word.start <= token.start))
    }

    fn passes_alone(&mut self, term: &str) -> Result<bool> {
        if let Some(&passes) = self.by_term.get(term) {
            return Ok(passes);
        }
        if self.by_term.len() >= MOST_TAGS_REMEMBERED {
            self.by_term.clear();
        }
        let whole = 0..term.len();
        let tags = self.segmenter.tags(term, std::slice::from_ref(&whole))?;
        let passes = tags.iter().any(|tag| self.wants(tag));
        self.by_term.insert(term.into(), passes);
        Ok(passes)
    }
}
