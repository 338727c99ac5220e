//! Quotes, exclusion, `all`, marks and verdicts.

use crate::exact::fold;
use crate::support::*;
use fastrand::Rng;
use std::sync::Arc;
use zici_analyzers::{Analyzer, AnalyzerConfig, Token};
use zici_index::{Document, Index, IndexError, IndexWriter, Mode, SearchOptions, WriteOptions};

fn has_phrase(analyzer: &dyn Analyzer, doc: &Doc, phrase: &str) -> bool {
    let wanted = analyzer.tokens(phrase);
    [&doc.title, &doc.text].iter().any(|field| {
        let tokens = analyzer.tokens(field);
        tokens
            .iter()
            .filter(|token| token.text == wanted[0].text)
            .any(|start| {
                wanted.iter().all(|want| {
                    tokens.iter().any(|token| {
                        token.text == want.text
                            && token.position + wanted[0].position == want.position + start.position
                    })
                })
            })
    })
}

#[test]
fn quotes_and_exclusions_equal_a_scan() {
    for (seed, name) in [(1, "hybrid"), (2, "cjk"), (3, "jieba"), (4, "unigram")] {
        let random = &mut Rng::with_seed(seed);
        let docs = latest(&docs(random, 250));
        let (index, _dir) = build(name, &docs, &layout(2, 2, 1 << 30));
        let analyzer = &**index.analyzer();
        for _ in 0..30 {
            let [wanted, barred] = [4, 2].map(|most| substring(random, &docs, most));
            if [&wanted, &barred]
                .iter()
                .any(|text| analyzer.tokens(text).is_empty())
            {
                continue;
            }
            let is_quoted_in = |doc: &Doc, text: &str| match name {
                "hybrid" => {
                    fold(&doc.title).contains(&fold(text)) || fold(&doc.text).contains(&fold(text))
                }
                _ => has_phrase(analyzer, doc, text),
            };
            let scan = |is_hit: &dyn Fn(&Doc) -> bool| {
                docs.iter()
                    .filter(|doc| is_hit(doc))
                    .map(|doc| doc.id.clone())
                    .collect::<Vec<_>>()
            };
            let query = format!("的 \"{wanted}\" -\"{barred}\"");
            let expected = scan(&|doc| is_quoted_in(doc, &wanted) && !is_quoted_in(doc, &barred));
            assert_eq!(
                ids(&index, &query, Mode::Syntax),
                expected,
                "{name}: {query:?}"
            );
            assert_eq!(
                ids(&index, &wanted, Mode::Phrase),
                scan(&|doc| has_phrase(analyzer, doc, wanted.trim())),
                "{name}: {wanted:?}"
            );

            let mut unbarred = hits(&index, "中国的人", &asking(Mode::Syntax, 0));
            unbarred.retain(|(id, _)| {
                docs.iter()
                    .any(|doc| doc.id == *id && !is_quoted_in(doc, &barred))
            });
            unbarred.truncate(5);
            assert_eq!(
                hits(
                    &index,
                    &format!("中国的人 -\"{barred}\""),
                    &asking(Mode::Syntax, 5)
                ),
                unbarred
            );
        }
    }
}

#[test]
fn an_excluded_word_is_a_whole_word_with_its_symbols() {
    let (index, _dir) = small(
        "hybrid",
        &["招聘 Java", "招聘 JavaScript", "招聘 C++", "招聘 C 语言"],
    );
    assert_eq!(ids(&index, "招聘 -java", Mode::Syntax), ["1", "2", "3"]);
    assert_eq!(ids(&index, "招聘 -C++", Mode::Syntax), ["0", "1", "3"]);
    assert_eq!(ids(&index, "-java", Mode::Syntax), [""; 0]);
    assert_eq!(ids(&index, "-java", Mode::Words), ["0", "1"]);
}

#[test]
fn all_requires_each_word_unbroken() {
    let (index, _dir) = small("hybrid", &["纯棉T恤衫", "T字路口，体恤，纯棉", "纯色棉T恤"]);
    let mut options = asking(Mode::Syntax, 0);
    options.matching = zici_index::Match::All;
    assert_eq!(
        hits(&index, "t恤 纯棉 ！", &options)
            .iter()
            .map(|hit| &*hit.0)
            .collect::<Vec<_>>(),
        ["0"]
    );
}

#[test]
fn single_characters_are_marked_only_when_nothing_better_matched() {
    let (index, _dir) = small("hybrid", &["小的知識產權的权", "权力"]);
    let hits = index
        .search("知识产权", &SearchOptions::default())
        .unwrap()
        .hits;
    let matches: Vec<_> = hits
        .into_iter()
        .map(|hit| hit.details.unwrap().matches)
        .collect();
    assert_eq!(matches, [[(6, 18)], [(0, 3)]]);
}

#[test]
fn a_verdict_names_what_kept_a_document_out() {
    let (index, _dir) = small("hybrid", &["北京，京城有猫", "北京城", "上海"]);
    let verdict = |query, id| {
        index
            .explain_id(query, &SearchOptions::default(), id)
            .unwrap()
    };
    assert_eq!(
        verdict("\"北京城\" -猫", "0").reasons,
        [
            "it lacks the text \"北京城\"",
            "it has the tokens of \"猫\" in a row, which the query excludes"
        ]
    );
    assert_eq!(
        verdict("北京", "2").reasons,
        ["it has none of the query's terms"]
    );
    assert_eq!(
        verdict("北京", "9").reasons,
        ["the index has no document with this id"]
    );
    assert_eq!(
        (verdict("北京", "0").rank, verdict("北京", "0").reasons),
        (Some(2), vec![])
    );
}

#[test]
fn a_dictionary_word_with_a_space_is_found_by_a_plain_query() {
    let mut config = AnalyzerConfig::named("jieba").unwrap();
    config.add_dictionary("Blue Heron 2000").unwrap();
    let dir = tempfile::tempdir().unwrap();
    let mut writer =
        IndexWriter::create(&dir, config.build().unwrap(), &WriteOptions::default()).unwrap();
    writer
        .add(&Document::new("a", "她入住了Blue Heron"))
        .unwrap();
    writer.commit().unwrap();
    assert_eq!(
        ids(&Index::open(&dir).unwrap(), "blue heron", Mode::Syntax),
        ["a"]
    );
}

/// One token for each byte of ASCII text; version "backwards" counts positions down.
struct Letters(&'static str);

impl Analyzer for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn version(&self) -> &str {
        self.0
    }

    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        for start in 0..text.len() {
            let position = if self.0 == "backwards" {
                text.len() - start
            } else {
                start
            } as u32;
            emit(Token {
                term: &text[start..=start],
                start,
                end: start + 1,
                position,
            });
        }
    }
}

#[test]
fn an_analyzer_of_ones_own_must_be_given_again() {
    let dir = tempfile::tempdir().unwrap();
    let mut writer =
        IndexWriter::create(&dir, Arc::new(Letters("1")), &WriteOptions::default()).unwrap();
    writer.add(&Document::new("a", "xyz")).unwrap();
    writer.commit().unwrap();
    assert!(
        matches!(Index::open(&dir), Err(IndexError::CustomAnalyzer { name, .. }) if name == "letters")
    );
    assert!(matches!(
        Index::open_with(&dir, Arc::new(Letters("2"))),
        Err(IndexError::AnalyzerMismatch { .. })
    ));
    assert_eq!(
        ids(
            &Index::open_with(&dir, Arc::new(Letters("1"))).unwrap(),
            "\"yz\"",
            Mode::Syntax
        ),
        ["a"]
    );
}

#[test]
fn a_refused_document_leaves_nothing_behind() {
    let (dir, analyzer) = (tempfile::tempdir().unwrap(), Arc::new(Letters("backwards")));
    let mut writer = IndexWriter::create(&dir, analyzer.clone(), &WriteOptions::default()).unwrap();
    assert!(matches!(
        writer.add(&Document::new("a", "xyz")),
        Err(IndexError::BadDocument { .. })
    ));
    writer.add(&Document::new("b", "x")).unwrap();
    writer.commit().unwrap();
    assert_eq!(
        contents(&Index::open_with(&dir, analyzer).unwrap()).unwrap(),
        ["x [(\"b\", 1)]"]
    );
}
