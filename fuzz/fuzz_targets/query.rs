//! No query is an error, and every mark can be cut out of its text.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use zici_index::{Index, Mode, SearchOptions};

static INDEXES: LazyLock<[Index; 3]> = LazyLock::new(|| {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../index/tests/fixtures/format-1");
    ["hybrid", "cjk", "jieba-search"].map(|name| Index::open(fixtures.join(name)).unwrap())
});

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (choice, query) = (usize::from(input.0), input.1);
    let mut options = SearchOptions::default();
    options.mode = [Mode::Syntax, Mode::Words, Mode::Exact, Mode::Phrase][choice % 4];
    (options.all, options.explain, options.limit) = (choice & 4 != 0, true, 3);
    let index = &INDEXES[choice / 8 % 3];
    for hit in index.search(query, &options).unwrap().hits {
        let (text, details) = (
            index.document(&hit.id).unwrap().unwrap().text,
            hit.details.unwrap(),
        );
        assert!(
            details
                .matches
                .iter()
                .all(|&(start, end)| text.get(start..end).is_some())
        );
        assert!(
            details
                .snippet_matches
                .iter()
                .all(|&(start, end)| details.snippet.get(start..end).is_some())
        );
    }
});
