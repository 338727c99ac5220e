//! A configured analyzer at work: patterns, then folds, then the tokenizer, then the stop filter.

use std::cell::Cell;
use std::ops::Range;

use foldhash::HashSet;

use crate::dictionary::Entry;
use crate::fold::SourceMap;
use crate::hybrid::{self, Hybrid};
use crate::jieba::Jieba;
use crate::patterns::{Action, Patterns};
use crate::scratch::with_scratch;
use crate::word_trie::WordTrie;
use crate::{
    Analyzer, AnalyzerConfig, AnalyzerError, Guarantees, TermSink, Token, Tokenizer, cjk, maxmatch,
    whitespace,
};

thread_local!(static FOLDED: Cell<(String, SourceMap)> = Cell::default());

enum Cutter {
    Hybrid(Hybrid),
    Cjk,
    Jieba(Jieba),
    Whitespace,
    MaxMatch(WordTrie<()>),
}

impl Cutter {
    #[inline]
    fn tokenize(&self, text: &str, emit: impl FnMut(Token<'_>)) {
        match self {
            Self::Hybrid(hybrid) => hybrid.tokenize(text, emit),
            Self::Cjk => cjk::tokenize(text, emit),
            Self::Jieba(jieba) => jieba.tokenize(text, emit),
            Self::Whitespace => whitespace::tokenize(text, emit),
            Self::MaxMatch(words) => maxmatch::tokenize(words, text, emit),
        }
    }
}

pub(crate) struct Stages {
    config: AnalyzerConfig,
    patterns: Option<Patterns>,
    cutter: Cutter,
    stop_words: HashSet<String>,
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

impl Stages {
    pub fn new(config: AnalyzerConfig) -> Result<Self, AnalyzerError> {
        let entries = (config.dictionary.iter())
            .map(|Entry(word, frequency)| (term_of(&config, word), *frequency))
            .filter(|(word, _)| !word.is_empty());
        let words = || {
            entries
                .clone()
                .filter(|entry| entry.1 != Some(0))
                .map(|entry| entry.0)
                .collect()
        };
        let cutter = match config.tokenizer {
            Tokenizer::Hybrid => Cutter::Hybrid(Hybrid {
                pairs: true,
                listed: words(),
            }),
            Tokenizer::Unigram => Cutter::Hybrid(Hybrid {
                pairs: false,
                listed: words(),
            }),
            Tokenizer::Cjk => Cutter::Cjk,
            Tokenizer::Jieba => Cutter::Jieba(Jieba::new(config.folds, entries.collect(), false)),
            Tokenizer::JiebaSearch => {
                Cutter::Jieba(Jieba::new(config.folds, entries.collect(), true))
            }
            Tokenizer::Whitespace => Cutter::Whitespace,
            Tokenizer::MaxMatch => Cutter::MaxMatch(words()),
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

    fn match_patterns(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        let Some(patterns) = &self.patterns else {
            return self.fold_and_cut(text, emit);
        };
        let (mut from, mut next_position) = (0, 0);
        let end_of_text = (text.len()..text.len(), Action::Drop);
        for (Range { start, end }, action) in patterns.matches(text).chain([end_of_text]) {
            let first_position = next_position;
            self.fold_and_cut(&text[from..start], &mut |token| {
                let position = first_position + token.position;
                emit(Token {
                    term: token.term,
                    start: from + token.start,
                    end: from + token.end,
                    position,
                });
                next_position = position + 1;
            });
            if let Action::Keep = action {
                let term = term_of(&self.config, &text[start..end]);
                if !term.is_empty() {
                    emit(Token {
                        term: &term,
                        start,
                        end,
                        position: next_position,
                    });
                    next_position += 1;
                }
            }
            from = end;
        }
    }

    fn fold_and_cut(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        if self.config.folds.are_all_off() && !self.config.has_dictionary() {
            return self.cutter.tokenize(text, emit);
        }
        with_scratch(&FOLDED, text, |(folded, map)| {
            self.config.folds.fold_mapped(text, folded, map);
            let mut cursor = map.cursor();
            self.cutter.tokenize(folded, |token| {
                let Range { start, end } = cursor.source(token.start..token.end);
                emit(Token {
                    start,
                    end,
                    ..token
                });
            });
        });
    }

    fn with_folded(&self, text: &str, work: impl FnOnce(&str)) {
        with_scratch(&FOLDED, text, |(folded, _)| {
            self.config.folds.fold(text, folded);
            work(folded);
        });
    }
}

impl Analyzer for Stages {
    fn name(&self) -> &str {
        &self.config.name
    }

    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        if self.stop_words.is_empty() {
            return self.match_patterns(text, emit);
        }
        self.match_patterns(text, &mut |token| {
            if !self.stop_words.contains(token.term) {
                emit(token);
            }
        });
    }

    fn guarantees(&self) -> Guarantees {
        self.config.guarantees()
    }

    fn config(&self) -> Option<&AnalyzerConfig> {
        Some(&self.config)
    }

    fn terms(&self, text: &str, sink: &mut dyn TermSink) {
        let unfiltered = self.patterns.is_none() && self.stop_words.is_empty();
        match &self.cutter {
            _ if self.config.is_plain_hybrid() => {
                self.with_folded(text, |folded| hybrid::terms(folded, sink))
            }
            Cutter::Cjk if unfiltered && self.config.folds.are_all_off() => cjk::terms(text, sink),
            Cutter::Jieba(jieba) if unfiltered => {
                self.with_folded(text, |folded| {
                    jieba.tokenize(folded, |token| sink.term(token.term, token.position))
                });
            }
            _ => self.analyze(text, &mut |token| sink.term(token.term, token.position)),
        }
    }
}
