//! A configured analyzer at work: patterns, then folds, then the tokenizer, then the stop filter.

use std::cell::Cell;
use std::ops::Range;

use bytes::Bytes;
use foldhash::HashSet;

use crate::cutter::Cutter;
use crate::dictionary::Entry;
use crate::fold::{self, Folded, Use};
use crate::patterns::{Action, Patterns};
use crate::scratch::with_scratch;
use crate::{
    Analyzer, AnalyzerConfig, AnalyzerError, Guarantees, Purpose, TermSink, Token, Tokenizer, cjk,
};

thread_local!(static FOLDED: Cell<Folded> = Cell::default());

pub(crate) struct Stages {
    config: AnalyzerConfig,
    patterns: Option<Patterns>,
    cutter: Cutter,
    stop_words: HashSet<String>,
}

/// Whether the caller reads tokens' offsets. To map them back to the text can take ten times its size.
#[derive(Clone, Copy, PartialEq)]
enum Offsets {
    Wanted,
    Unused,
}

/// Says whether to keep a token, whose offsets are still those of the folded text.
type Filter<'a> = &'a mut dyn FnMut(&Token<'_>) -> bool;

/// How text is folded for the tokenizer.
fn usage(config: &AnalyzerConfig) -> Use {
    match config.tokenizer {
        _ if config.versions.tokens < 2 => Use::Literal,
        Tokenizer::Hybrid | Tokenizer::Unigram => Use::Parts,
        Tokenizer::Jieba | Tokenizer::JiebaSearch | Tokenizer::Words => Use::Words,
        _ => Use::Literal,
    }
}

/// A whole word, as the analyzer would spell its term.
fn term_of(config: &AnalyzerConfig, word: &str) -> String {
    let mut term = String::new();
    config.folds.fold(word, &mut term);
    if config.tokenizer == Tokenizer::Cjk {
        cjk::normalize(&term.clone(), &mut term);
    }
    term
}

/// A listed word's term, and that term with its spaces where the tokenizer would see them: a list
/// that has 张 三 finds it written either way.
fn listed_terms(
    config: &AnalyzerConfig,
    word: &str,
) -> impl Iterator<Item = String> + Clone + use<> {
    let term = term_of(config, word);
    let spaced = (usage(config) == Use::Words && word.contains(char::is_whitespace)).then(|| {
        let mut folded = Folded::default();
        (config.folds).fold_for::<false>(Use::Words, word, &mut folded);
        folded.text
    });
    let spaced = spaced.filter(|spaced| *spaced != term);
    std::iter::once(term).chain(spaced)
}

/// The dictionary's terms with their frequencies.
fn listed_entries(config: &AnalyzerConfig, entries: &[Entry]) -> Vec<(String, Option<u32>)> {
    let entries = entries.iter();
    let zeros = entries.clone().filter(|entry| entry.1 == Some(0));
    let zeros: HashSet<&str> = zeros.map(|entry| entry.0.as_str()).collect();
    // The terms of spellings that no 0 names.
    let spared: HashSet<String> = (entries.clone())
        .filter(|entry| {
            config.versions.dictionary >= 2 && !zeros.is_empty() && !zeros.contains(&*entry.0)
        })
        .flat_map(|entry| listed_terms(config, &entry.0))
        .collect();
    entries
        .flat_map(|Entry(word, frequency)| {
            listed_terms(config, word).map(|term| (term, *frequency))
        })
        .filter(|(term, frequency)| {
            !(term.is_empty() || *frequency == Some(0) && spared.contains(term))
        })
        .collect()
}

impl Stages {
    pub fn new(config: AnalyzerConfig, tries: Option<Bytes>) -> Result<Self, AnalyzerError> {
        let cutter = match tries {
            Some(tries) => Cutter::unpack(&config, tries)?,
            None => {
                let entries = &config.dictionary.entries()?.words;
                Cutter::new(&config, listed_entries(&config, entries))?
            }
        };
        let patterns = Patterns::compile(&config.keep, &config.drop)?;
        let stop_words = config
            .stop_words
            .iter()
            .map(|word| term_of(&config, word))
            .collect();
        Ok(Self {
            config,
            patterns,
            cutter,
            stop_words,
        })
    }

    fn all_stages(
        &self,
        purpose: Purpose,
        offsets: Offsets,
        text: &str,
        emit: &mut dyn FnMut(Token<'_>),
    ) {
        if self.is_unfiltered() {
            return self.fold_and_cut(purpose, offsets, text, None, emit);
        }
        let matches = self
            .patterns
            .iter()
            .flat_map(|patterns| patterns.matches(text));
        let (mut from, mut position) = (0, 0);
        let end_of_text = (text.len()..text.len(), Action::Drop);
        for (Range { start, end }, action) in matches.chain([end_of_text]) {
            position +=
                self.fold_cut_and_stop(purpose, offsets, &text[from..start], &mut |token| {
                    emit(Token {
                        term: token.term,
                        start: from + token.start,
                        end: from + token.end,
                        position: position + token.position,
                    });
                });
            if let Action::Keep = action {
                let term = &term_of(&self.config, &text[start..end]);
                if !term.is_empty() && !self.stop_words.contains(term) {
                    emit(Token {
                        term,
                        start,
                        end,
                        position,
                    });
                }
                position += u32::from(!term.is_empty());
            }
            from = end;
        }
    }

    /// Returns how many positions the text takes.
    fn fold_cut_and_stop(
        &self,
        purpose: Purpose,
        offsets: Offsets,
        text: &str,
        emit: &mut dyn FnMut(Token<'_>),
    ) -> u32 {
        let (has_forms, mut stopped, mut positions) = (self.guarantees().extra_tokens, 0..0, 0);
        let mut keeps = |token: &Token<'_>| {
            positions = token.position + 1;
            if self.stop_words.contains(token.term) {
                stopped = token.start..token.end;
                return false;
            }
            // A stopped word takes its other forms with it, or `cookies` would live on as `cookie`.
            !(has_forms && stopped == (token.start..token.end) && token.term.is_ascii())
        };
        self.fold_and_cut(purpose, offsets, text, Some(&mut keeps), emit);
        positions
    }

    fn fold_and_cut(
        &self,
        purpose: Purpose,
        offsets: Offsets,
        text: &str,
        mut keeps: Option<Filter<'_>>,
        emit: &mut dyn FnMut(Token<'_>),
    ) {
        let (folds, usage) = (self.config.folds, usage(&self.config));
        let mut cut = |text: &str, Folded { map, seams, .. }: &Folded| {
            if keeps.is_none() && map.is_empty() {
                return self.cutter.tokenize(text, seams, purpose, &mut *emit);
            }
            let mut cursor = map.cursor();
            self.cutter.tokenize(text, seams, purpose, |token| {
                if keeps.as_mut().is_none_or(|keeps| keeps(&token)) {
                    let Range { start, end } = cursor.source(token.start..token.end);
                    emit(Token {
                        start,
                        end,
                        ..token
                    });
                }
            });
        };
        let has_nothing_to_fold =
            folds.are_all_off() && !self.config.has_dictionary() && usage != Use::Parts;
        if has_nothing_to_fold || matches!(self.cutter, Cutter::Words(_)) {
            cut(text, &Folded::default());
        } else if offsets == Offsets::Unused {
            self.with_folded(text, |folded| cut(&folded.text, folded));
        } else {
            with_scratch(&FOLDED, text, |folded| {
                folds.fold_for::<true>(usage, text, folded);
                cut(&folded.text, folded);
            });
        }
    }

    fn is_unfiltered(&self) -> bool {
        self.patterns.is_none() && self.stop_words.is_empty()
    }

    fn with_folded(&self, text: &str, work: impl FnOnce(&Folded)) {
        with_scratch(&FOLDED, text, |folded| {
            (self.config.folds).fold_for::<false>(usage(&self.config), text, folded);
            work(folded);
        });
    }

    /// Whether its terms are words that folding may misspell, and that its version spells right.
    fn respells(&self) -> bool {
        let Guarantees {
            characters, pairs, ..
        } = self.guarantees();
        self.config.versions.tokens >= 2 && !characters && !pairs
    }
}

impl Analyzer for Stages {
    fn name(&self) -> &str {
        &self.config.name
    }

    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        self.all_stages(Purpose::Matching, Offsets::Wanted, text, emit);
    }

    fn analyze_for(&self, purpose: Purpose, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        if purpose != Purpose::Reading || !self.respells() {
            return self.all_stages(purpose, Offsets::Wanted, text, emit);
        }
        self.all_stages(purpose, Offsets::Wanted, text, &mut |token| {
            let written = &text[token.start..token.end];
            match fold::respell(self.config.folds, written, token.term) {
                Some(term) => emit(Token {
                    term: &term,
                    ..token
                }),
                None => emit(token),
            }
        });
    }

    fn guarantees(&self) -> Guarantees {
        self.config.guarantees()
    }

    fn config(&self) -> Option<&AnalyzerConfig> {
        Some(&self.config)
    }

    fn pack_tries(&self, out: &mut Vec<u8>) {
        self.cutter.pack(out);
    }

    fn spans(&self, text: &str, emit: &mut dyn FnMut(Range<usize>)) {
        match &self.cutter {
            Cutter::Words(words) if self.patterns.is_none() => {
                words.cut(text, |word, _| emit(word))
            }
            _ => self.analyze(text, &mut |token| emit(token.start..token.end)),
        }
    }

    fn terms(&self, text: &str, sink: &mut dyn TermSink) {
        let unfiltered = self.is_unfiltered();
        match &self.cutter {
            Cutter::Hybrid(hybrid) if self.config.is_plain_hybrid() => {
                self.with_folded(text, |folded| {
                    sink.folded(&folded.text);
                    hybrid.terms(&folded.text, &folded.seams, sink)
                })
            }
            Cutter::Cjk if unfiltered && self.config.folds.are_all_off() => cjk::terms(text, sink),
            Cutter::Jieba(jieba) if unfiltered => {
                self.with_folded(text, |folded| jieba.terms(&folded.text, sink));
            }
            _ => self.all_stages(Purpose::Matching, Offsets::Unused, text, &mut |token| {
                sink.term(token.term, token.position);
            }),
        }
    }
}
