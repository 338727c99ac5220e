//! zici's analyzers inside a real tantivy index. Run with `--features tantivy`.

use tantivy::collector::DocSetCollector;
use tantivy::query::QueryParser;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::snippet::SnippetGenerator;
use tantivy::{Index, doc};
use zici_analyzers::{TantivyTokenizer, analyzer};

const TEXTS: [&str; 3] = [
    "🎉市立圖書館，週末開放",
    "周末开放的不是图书馆",
    "内存型号KX4800B",
];

/// The snippet of each text that matches, in order.
fn search(name: &str, query: &str, snippet_bytes: usize) -> Vec<String> {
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
    for text in TEXTS {
        writer.add_document(doc!(field => text)).unwrap();
    }
    writer.commit().unwrap();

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
