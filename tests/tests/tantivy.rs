//! zici's analyzers inside a real tantivy index. Run with `--features tantivy`.

use tantivy::collector::{DocSetCollector, TopDocs};
use tantivy::query::{Query, QueryParser};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::snippet::SnippetGenerator;
use tantivy::{Index, doc};
use zici_analyzers::{TantivyTokenizer, analyzer};

const TEXTS: [&str; 3] = [
    "🎉市立圖書館，週末開放",
    "周末开放的不是图书馆",
    "内存型号KX4800B",
];

fn index(name: &str, texts: &[&str]) -> (Index, Field) {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("zici")
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    let field = schema.add_text_field(
        "text",
        TextOptions::default().set_indexing_options(indexing),
    );
    let index = Index::create_in_ram(schema.build());
    index
        .tokenizers()
        .register("zici", TantivyTokenizer::new(analyzer(name).unwrap()));
    let mut writer = index.writer_with_num_threads(1, 15_000_000).unwrap();
    for &text in texts {
        writer.add_document(doc!(field => text)).unwrap();
    }
    writer.commit().unwrap();
    (index, field)
}

/// The numbers of the texts that match, best first.
fn ranked(index: &Index, query: &dyn Query) -> Vec<u32> {
    let searcher = index.reader().unwrap().searcher();
    let hits = searcher
        .search(query, &TopDocs::with_limit(10).order_by_score())
        .unwrap();
    hits.iter().map(|(_, hit)| hit.doc_id).collect()
}

/// The snippet of each text that matches, in order.
fn search(name: &str, query: &str, snippet_bytes: usize) -> Vec<String> {
    let (index, field) = index(name, &TEXTS);
    let searcher = index.reader().unwrap().searcher();
    let query = QueryParser::for_index(&index, vec![field])
        .parse_query(query)
        .unwrap();
    let mut snippets = SnippetGenerator::create(&searcher, &query, field).unwrap();
    snippets.set_max_num_chars(snippet_bytes);
    let mut hits = Vec::from_iter(searcher.search(&query, &DocSetCollector).unwrap());
    hits.sort();
    hits.iter()
        .map(|hit| snippets.snippet(TEXTS[hit.doc_id as usize]).to_html())
        .collect()
}

#[test]
fn a_phrase_needs_its_tokens_in_order_and_marks_the_original_characters() {
    for name in ["hybrid", "unigram", "jieba", "jieba-search"] {
        let snippets = search(name, "\"图书馆，周末\"", 150);
        let marked: Vec<String> = snippets
            .iter()
            .map(|html| html.replace("</b><b>", ""))
            .collect();
        assert_eq!(marked, ["🎉市立<b>圖書館</b>，<b>週末</b>開放"], "{name}");
    }
    assert_eq!(
        search("cjk", "\"图书馆\"", 150),
        ["周末开放的不是<b>图书馆</b>"]
    );
}

#[test]
fn words_finds_a_word_in_either_script() {
    let snippets = search("words", "周末", 150);
    assert_eq!(
        snippets,
        [
            "🎉市立圖書館，<b>週末</b>開放",
            "<b>周末</b>开放的不是图书馆"
        ]
    );
}

#[test]
fn a_part_of_a_word_marks_the_word_wherever_the_snippet_is_cut() {
    for snippet_bytes in 1..24 {
        for (name, query, word) in [
            ("hybrid", "4800", "<b>KX4800B</b>"),
            ("jieba-search", "图书", "<b>圖書館</b>"),
        ] {
            let snippets = search(name, query, snippet_bytes);
            assert!(
                snippets[0].contains(word),
                "{name} {snippet_bytes}: {snippets:?}"
            );
        }
    }
}

#[test]
fn a_question_ranks_documents_that_do_not_quote_it() {
    for name in ["hybrid", "jieba"] {
        let (index, field) = index(name, &["周末下雨", "市立圖書館週末開放", "内存"]);
        let tokenizer = TantivyTokenizer::new(analyzer(name).unwrap());
        let find = |text| ranked(&index, &*tokenizer.query(&[field], text));
        assert_eq!(find("图书馆周末开放吗"), [1, 0], "{name}");
        assert_eq!(find("title:(-内存 AND"), [2], "{name}");
        assert!(find("，").is_empty());
    }
}

#[test]
fn a_built_phrase_finds_what_a_scan_does() {
    let texts = [
        "北京，京城",
        "北，京城",
        "老北京城里",
        "北京，城",
        "在T恤上",
    ];
    let (index, field) = index("hybrid", &texts);
    let tokenizer = TantivyTokenizer::new(analyzer("hybrid").unwrap());
    for phrase in ["北京城", "北京", "城", "京城里", "T恤", "南"] {
        let mut found = ranked(&index, &*tokenizer.phrase(field, phrase));
        found.sort_unstable();
        let scanned = (0..).zip(texts).filter(|(_, text)| text.contains(phrase));
        assert_eq!(
            found,
            Vec::from_iter(scanned.map(|(number, _)| number)),
            "{phrase}"
        );
    }
    assert!(ranked(&index, &*tokenizer.phrase(field, "，")).is_empty());
}
