//! What every analyzer promises, checked on seeded random text.

#[path = "support/random_text.rs"]
mod random_text;

use std::collections::HashSet;
use std::sync::Arc;

use random_text::random_texts;
use unicode_segmentation::UnicodeSegmentation;
use zici_analyzers::{
    Analyzer, AnalyzerConfig, Folds, NAMES, Purpose, TermSink, Tokenizer, analyzer, is_cjk,
    jieba_cut,
};

/// Each tokenizer as it comes, with its folds reversed, with a dictionary, and with every stage.
fn analyzers() -> Vec<Arc<dyn Analyzer>> {
    let mut configs = Vec::new();
    for name in NAMES {
        let mut config = AnalyzerConfig::named(name).unwrap();
        let mut reversed = config.clone();
        reversed.set_folds(if config.folds() == Folds::NONE {
            Folds::default()
        } else {
            Folds::NONE
        });
        configs.extend([config.clone(), reversed]);
        if config.tokenizer().takes_dictionary() {
            config
                .add_dictionary("京市长\n*a\n字·字\nthe GPU\n中文\n/\n字字字\n1的 0\n𠮷𠮷")
                .unwrap();
            configs.push(config.clone());
        }
        config
            .add_stop_words("的\nThe")
            .add_keep_pattern(r"#\w+")
            .add_drop_pattern("4.?|x*");
        configs.push(config);
    }
    configs
        .iter()
        .map(|config| config.build().unwrap())
        .collect()
}

fn fold(folds: Folds, text: &str) -> String {
    let mut folded = String::new();
    folds.fold(text, &mut folded);
    folded
}

#[test]
fn a_purpose_leaves_tokens_out_or_respells_them_but_moves_none() {
    for analyzer in analyzers() {
        let folds = analyzer.config().unwrap().folds();
        for text in random_texts(400) {
            let all = analyzer.tokens(&text);
            let mut more = all.clone();
            for purpose in [Purpose::Query, Purpose::Exclusion, Purpose::Condition] {
                let fewer = analyzer.tokens_for(purpose, &text);
                let mut rest = more.iter();
                assert!(
                    fewer.iter().all(|token| rest.any(|other| other == token)),
                    "{text:?}"
                );
                more = fewer;
            }
            let read = analyzer.tokens_for(Purpose::Reading, &text);
            assert_eq!(read.len(), all.len());
            for (read, token) in read.iter().zip(&all) {
                assert_eq!((read.start, read.position), (token.start, token.position));
                assert_eq!(
                    fold(folds, &read.text),
                    fold(folds, &token.text),
                    "{text:?}"
                );
            }
        }
    }
}

#[test]
fn tokens_are_ordered_and_point_at_the_characters_that_they_came_from() {
    for analyzer in analyzers() {
        let config = analyzer.config().unwrap();
        for text in random_texts(1200) {
            let tokens = analyzer.tokens(&text);
            for pair in tokens.windows(2) {
                assert!(
                    pair[0].start <= pair[1].start && pair[0].position <= pair[1].position,
                    "{config:?} {text:?} {pair:?}"
                );
            }
            let ordinary = analyzer.tokens_for(Purpose::Condition, &text);
            let is_spelt_as_folded: HashSet<_> = (ordinary.iter())
                .map(|token| (&token.text, token.start))
                .collect();
            for token in &tokens {
                let source = text.get(token.start..token.end).unwrap_or_default();
                assert!(
                    !token.text.is_empty() && !source.is_empty(),
                    "{config:?} {text:?} {token:?}"
                );
                // Lucene's own folds and offsets are checked against its output instead.
                if config.tokenizer() != Tokenizer::Cjk
                    && is_spelt_as_folded.contains(&(&token.text, token.start))
                {
                    let folded = fold(config.folds(), source);
                    // Only an expansion such as ㎏, or marks that were reordered, can hold more than the term.
                    let is_plain = source
                        .chars()
                        .all(|c| c.is_ascii() || ('一'..='龥').contains(&c));
                    let matches = if is_plain {
                        folded == token.text
                    } else {
                        folded.contains(&token.text)
                    };
                    assert!(matches, "{config:?} {text:?} {token:?}");
                }
            }
        }
    }
}

#[derive(Default)]
struct Terms {
    terms: Vec<(String, u32)>,
    runs: Vec<String>,
    /// The character that the last one pairs with.
    awaited: Option<char>,
}

impl TermSink for Terms {
    fn term(&mut self, term: &str, position: u32) {
        self.terms.push((term.to_owned(), position));
    }

    fn words(&mut self, text: &str, spans: &[std::ops::Range<usize>], position: u32) {
        let words = spans.iter().map(|span| text[span.clone()].to_owned());
        self.terms.extend(words.zip(position..));
    }

    fn characters_and_pairs(&mut self, firsts: &[u32], seconds: &[u32], position: u32) {
        assert!(!firsts.is_empty() && firsts.len() == seconds.len());
        for ((&first, &second), position) in firsts.iter().zip(seconds).zip(position..) {
            let first = char::from_u32(first).unwrap();
            match self.awaited {
                Some(awaited) => assert_eq!(awaited, first),
                None => self.runs.push(String::new()),
            }
            self.runs.last_mut().unwrap().push(first);
            self.terms.push((first.into(), position));
            self.awaited = char::from_u32(second).filter(|_| second != 0);
            (self.terms).extend(self.awaited.map(|it| (format!("{first}{it}"), position)));
        }
    }

    fn pairs(&mut self, run: &[char], position: u32) {
        assert!(run.len() >= 2 && run.iter().copied().all(is_cjk));
        self.terms
            .extend(run.windows(2).map(String::from_iter).zip(position..));
    }
}

#[test]
fn bulk_terms_are_those_of_the_tokens() {
    for analyzer in analyzers() {
        let config = analyzer.config().unwrap();
        // Long ones, in which each kind of token comes to lie across the end of a batch.
        let long = ["第三十二条 setTimeout𠮷字，12,480 é", "第十条"]
            .map(|piece| piece.repeat(1500))
            .into_iter()
            .chain([random_texts(1200).collect()]);
        for text in random_texts(1200).chain(long) {
            let mut bulk = Terms::default();
            analyzer.terms(&text, &mut bulk);
            let tokens = analyzer
                .tokens(&text)
                .into_iter()
                .map(|token| (token.text, token.position));
            // An ordinal may come before the character that it starts with.
            (bulk.terms).sort_by_key(|term| {
                (
                    term.1,
                    config.is_plain_hybrid() && !term.0.starts_with(is_cjk),
                )
            });
            assert_eq!(
                bulk.terms,
                tokens.collect::<Vec<_>>(),
                "{config:?} {text:?}"
            );
            assert!(bulk.runs.is_empty() || config.is_plain_hybrid());
        }
    }
}

#[test]
fn plain_hybrid_covers_every_cjk_and_ascii_run_of_the_fold() {
    for analyzer in analyzers()
        .iter()
        .filter(|analyzer| analyzer.config().unwrap().is_plain_hybrid())
    {
        for text in random_texts(10_000) {
            let folded = fold(analyzer.config().unwrap().literal_folds(), &text);
            let mut bulk = Terms::default();
            analyzer.terms(&text, &mut bulk);
            let runs: Vec<&str> = folded
                .split(|c| !is_cjk(c))
                .filter(|run| !run.is_empty())
                .collect();
            assert_eq!(bulk.runs, runs, "{text:?}");
            for run in folded
                .split(|c: char| !c.is_ascii_alphanumeric())
                .filter(|run| !run.is_empty())
            {
                assert!(
                    bulk.terms.iter().any(|(term, _)| term.contains(run)),
                    "{run:?} in {text:?}"
                );
            }
        }
    }
}

#[test]
fn hybrid_words_are_those_of_uax_29() {
    let hybrid = analyzer("hybrid").unwrap();
    for text in random_texts(20_000) {
        let folded = fold(Folds::default(), &text);
        let plain: Vec<&str> = (folded.split(|c| c == ' ' || is_cjk(c)))
            .flat_map(str::split_word_bounds)
            .map(|word| word.trim_start_matches(|c: char| c != '_' && !c.is_alphanumeric()))
            .filter(|word| word.contains(char::is_alphanumeric))
            .collect();
        let mut tokens = hybrid.tokens(&text);
        tokens.dedup_by_key(|token| token.position);
        let words: Vec<&str> = tokens
            .iter()
            .map(|token| &*token.text)
            .filter(|term| !term.contains(is_cjk) && term.contains(char::is_alphanumeric))
            .collect();
        assert_eq!(words, plain, "{text:?}");
    }
}

#[test]
fn jieba_cut_adds_up_to_the_text() {
    for text in random_texts(5000) {
        let mut joined = String::new();
        jieba_cut(&text, |piece| joined += piece);
        assert_eq!(joined, text);
    }
}

#[test]
fn a_recorded_configuration_builds_the_same_analyzer() {
    for analyzer in analyzers() {
        let recorded = serde_json::to_string(analyzer.config().unwrap()).unwrap();
        let rebuilt = serde_json::from_str::<AnalyzerConfig>(&recorded)
            .unwrap()
            .build()
            .unwrap();
        assert_eq!(rebuilt.config(), analyzer.config());
        assert!(random_texts(200).all(|text| rebuilt.tokens(&text) == analyzer.tokens(&text)));
    }
}

#[test]
fn a_callback_may_analyze_another_text() {
    for analyzer in analyzers() {
        let (text, mut tokens) = ("圖書館的GPU", Vec::new());
        analyzer.analyze(text, &mut |token| {
            analyzer.tokens("別的文字");
            tokens.push(token.into());
        });
        assert_eq!(analyzer.tokens(text), tokens);
    }
}
