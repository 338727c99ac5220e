//! What queries find, and what they mark.

mod support;

use support::random_text::random_texts;
use support::{column, connect, marked, table};

const PHRASE: &str = "zici_phrase(?)";
const QUERY: &str = "zici_query(?)";
const NONE: [&str; 0] = [];

#[test]
fn a_character_a_part_of_a_word_and_the_other_script_are_found_and_marked_as_written() {
    let db = table("", &["🎉市立圖書館，ＧＰＵ𠮷野家", "书"]);
    for expression in [PHRASE, QUERY, "?"] {
        for (text, found) in [
            ("馆", "🎉市立圖書[館]，ＧＰＵ𠮷野家"),
            ("立图", "🎉市[立圖]書館，ＧＰＵ𠮷野家"),
            ("gpu", "🎉市立圖書館，[ＧＰＵ]𠮷野家"),
            ("𠮷野家", "🎉市立圖書館，ＧＰＵ[𠮷野家]"),
        ] {
            assert_eq!(marked(&db, expression, text), [found], "{expression}");
        }
    }
    let snippet = "SELECT snippet(t, 0, '[', ']', '…', 6) FROM t WHERE t MATCH zici_phrase('书馆')";
    assert_eq!(column::<String>(&db, snippet, []), ["🎉市立圖[書館]…"]);
}

#[test]
fn a_phrase_does_not_cross_punctuation() {
    let db = table("", &["北京，京城", "北，京城", "北京，城", "老北京城里"]);
    assert_eq!(marked(&db, PHRASE, "北京城"), ["老[北京城]里"]);
}

#[test]
fn a_han_phrase_equals_a_scan() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut draw = |alphabet: &str, longest| -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..random.usize(1..=longest))
            .map(|_| alphabet[random.usize(..alphabet.len())])
            .collect()
    };
    let texts: Vec<String> = (0..300)
        .map(|_| draw("北京城的了𠮷北京城的了𠮷，。a1😀", 30))
        .collect();
    // Stopping single characters leaves every pair, so longer phrases are still exact.
    let (plain, stopped) = (table("", &texts), table("stop_words zh", &texts));
    let mut hits = 0;
    for _ in 0..500 {
        let phrase = draw("北京城的了𠮷", 5);
        let scanned: Vec<&String> = texts.iter().filter(|text| text.contains(&phrase)).collect();
        hits += scanned.len();
        for db in [&plain, &stopped].iter().take(phrase.chars().count()) {
            let found = marked(db, PHRASE, &phrase);
            let unmarked: Vec<_> = found
                .iter()
                .map(|text| text.replace(['[', ']'], ""))
                .collect();
            assert_eq!(Vec::from_iter(&unmarked), scanned, "{phrase}");
            for mark in found
                .iter()
                .flat_map(|text| text.split(['[', ']']).skip(1).step_by(2))
            {
                assert!(
                    mark.starts_with(&phrase) && mark.ends_with(&phrase),
                    "{phrase}: {mark}"
                );
            }
        }
    }
    assert!(hits > 10_000);
}

#[test]
fn any_text_finds_itself_with_any_analyzer() {
    let texts: Vec<String> = random_texts(150).collect();
    for arguments in [
        "hybrid",
        "hybrid stop_words zh stop_words en",
        "jieba stop_words zh",
        "jieba_search",
        "cjk",
        "unigram",
    ] {
        let db = table(arguments, &texts);
        let analyzer = zici_plugins::load(&Vec::from_iter(arguments.split(' '))).unwrap();
        for (row, text) in (1..).zip(&texts) {
            // A ranked query is cut into pieces, and so a longer word would be.
            let is_short = text.chars().count() <= 128;
            for expression in [PHRASE, QUERY].iter().take(1 + usize::from(is_short)) {
                let sql = format!(
                    "SELECT highlight(t, 0, '', '') FROM t WHERE t MATCH {expression} AND rowid = {row}"
                );
                let found = column::<String>(&db, &sql, [text]);
                let has_tokens = !analyzer.tokens(text).is_empty();
                assert_eq!(
                    found.len(),
                    usize::from(has_tokens),
                    "{arguments} {expression} {text:?}"
                );
                // FTS5 cuts what it marks at a NUL.
                assert!(
                    text.contains('\0') || found.iter().all(|marked| marked == text),
                    "{text:?}"
                );
            }
        }
    }
}

#[test]
fn quotes_operators_and_column_names_stay_text() {
    let db = table(
        "",
        &["猫 NOT 狗", "猫", "body 鱼", "he said \"near\"", "category"],
    );
    assert_eq!(marked(&db, PHRASE, "猫 NOT 狗"), ["[猫 NOT 狗]"]);
    assert_eq!(marked(&db, QUERY, "猫 NOT 狗").len(), 2);
    assert_eq!(marked(&db, PHRASE, "body: 鱼"), ["[body 鱼]"]);
    assert_eq!(marked(&db, QUERY, "missing: 鱼"), ["body [鱼]"]);
    assert_eq!(marked(&db, PHRASE, "鱼\" OR \"猫"), NONE);
    assert_eq!(marked(&db, PHRASE, "\x010/1 鱼"), NONE);
    for expression in [PHRASE, QUERY] {
        assert_eq!(marked(&db, expression, "\0NEAR(\""), ["he said \"[near]\""]);
        for text in ["cat*", "", " ", "\"", "(", "^", "AND", "{a b}:", "-", "'"] {
            assert_eq!(marked(&db, expression, text), NONE, "{text}");
        }
    }
    assert_eq!(marked(&db, "zici_query(nullif(?1, ?1))", ""), NONE);
}

#[test]
fn expressions_combine_with_fts5s_own_syntax() {
    let db = table("", &["猫和狗", "猫和鱼"]);
    let expression = "'body:' || zici_query(?) || ' NOT ' || zici_phrase('狗')";
    assert_eq!(marked(&db, expression, "小猫"), ["[猫]和鱼"]);
}

#[test]
fn a_ranked_query_is_cut_by_the_tables_own_analyzer() {
    let texts = [
        "大学生活",
        "学",
        "我在清华大学读书",
        "图书馆几点开门",
        "天气",
        "下雨",
        "晴天",
    ];
    assert_eq!(
        marked(&table("jieba", &texts), QUERY, "清華大學的圖書館"),
        ["我在[清华大学]读书", "[图书馆]几点开门"]
    );
    let best = "SELECT body FROM t WHERE t MATCH zici_query(?) ORDER BY rank LIMIT 1";
    for name in ["hybrid", "jieba", "jieba_search", "cjk"] {
        let db = table(name, &texts);
        let long = "无关。".repeat(100) + "请问图书馆何时开门？";
        assert_eq!(
            column::<String>(&db, best, [&long]),
            ["图书馆几点开门"],
            "{name}"
        );
    }
}

#[test]
fn a_prefix_is_folded_and_never_stopped() {
    let db = table("stop_words en", &["Theory 圖書館"]);
    assert_eq!(
        marked(&db, "zici_phrase(?) || '*'", "ＴＨＥ"),
        ["[Theory] 圖書館"]
    );
    assert_eq!(marked(&db, "?", "图书*"), ["Theory [圖書]館"]);
    assert_eq!(
        marked(&table("jieba", &["圖書館"]), "?", "图书*"),
        ["[圖書館]"]
    );
}

#[test]
fn a_stopped_word_keeps_its_place_in_a_phrase() {
    let db = table("jieba stop_words zh", &["北京的秋天", "北京秋天"]);
    assert_eq!(marked(&db, PHRASE, "北京的秋天"), ["[北京的秋天]"]);
    assert_eq!(marked(&db, PHRASE, "北京秋天"), ["[北京秋天]"]);
    assert_eq!(marked(&db, QUERY, "的"), NONE);
    let text = "seen in 2024";
    assert_eq!(
        marked(&table("stop_words en", &[text]), PHRASE, text),
        ["[seen in 2024]"]
    );
}

#[test]
fn a_query_past_the_limit_is_refused() {
    let length = |count| {
        connect().query_row(
            "SELECT length(zici_query(?))",
            ["的".repeat(count)],
            |row| row.get::<_, i64>(0),
        )
    };
    assert!(length(10_000).is_ok());
    assert!(
        length(10_001)
            .unwrap_err()
            .to_string()
            .contains("longer than 10000 characters")
    );
}
