//! The tokens of known texts.

use serde_json::Value;
use zici_analyzers::{
    AnalyzerConfig, AnalyzerError, Folds, analyzer, builtin_stop_list, jieba_cut,
};

fn config(name: &str) -> AnalyzerConfig {
    AnalyzerConfig::named(name).unwrap()
}

fn terms(config: &AnalyzerConfig, text: &str) -> String {
    let tokens = config.build().unwrap().tokens(text);
    tokens
        .into_iter()
        .map(|token| token.text)
        .collect::<Vec<_>>()
        .join("|")
}

fn positioned(config: &AnalyzerConfig, text: &str) -> String {
    let tokens = config.build().unwrap().tokens(text);
    tokens
        .iter()
        .map(|token| format!("{}@{}", token.text, token.position))
        .collect::<Vec<_>>()
        .join(" ")
}

fn cases(lines: &str) -> impl Iterator<Item = Value> {
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn cjk_gives_what_lucene_gave() {
    let cjk = analyzer("cjk").unwrap();
    for case in cases(include_str!("cases/lucene-cjk.jsonl"))
        .chain(cases(include_str!("cases/lucene-random.jsonl")))
    {
        let text = case["text"].as_str().unwrap();
        assert_eq!(
            serde_json::to_value(cjk.tokens(text)).unwrap(),
            case["tokens"],
            "{text:?}"
        );
    }
}

#[test]
fn cjk_keeps_han_that_is_newer_than_lucene() {
    assert_eq!(
        terms(&config("cjk"), "𰻞𰻞面 \u{9FFF}字 \u{323B0}"),
        "𰻞𰻞|𰻞面|\u{9FFF}字|\u{323B0}"
    );
}

#[test]
fn jieba_cut_gives_what_python_jieba_gave() {
    for case in cases(include_str!("cases/jieba-lcut.jsonl")) {
        let expected: Vec<String> = serde_json::from_value(case).unwrap();
        let (text, mut words) = (expected.concat(), Vec::new());
        jieba_cut(&text, |word| words.push(word));
        assert_eq!(words, expected);
    }
}

#[test]
fn labelled_cases_hold() {
    for case in cases(include_str!("cases/analyze.jsonl")) {
        let mut config = config(case["analyzer"].as_str().unwrap());
        if let Some(dictionary) = case["user_dict"].as_str() {
            config.add_dictionary(dictionary).unwrap();
        }
        let text = case["text"].as_str().unwrap();
        let tokens = config.build().unwrap().tokens(text);
        let found = |wanted: &Value| {
            tokens
                .iter()
                .any(|token| *wanted == text[token.start..token.end])
        };
        assert!(case["must"].as_array().unwrap().iter().all(found), "{case}");
        assert!(
            !case["must_not"].as_array().unwrap().iter().any(found),
            "{case}"
        );
    }
}

#[test]
fn hybrid_finds_a_mixed_word_by_its_parts() {
    assert_eq!(
        positioned(&config("hybrid"), "型號KX4800B，HDMI2.1 don't"),
        "型@0 型号@0 号@1 kx4800b@2 kx@2 4800@2 b@2 hdmi2.1@3 hdmi@3 2.1@3 don't@4 don@4"
    );
    assert_eq!(
        positioned(&config("unigram"), "型號x1"),
        "型@0 号@1 x1@2 x@2 1@2"
    );
}

#[test]
fn a_tab_or_blank_line_separates_but_a_wrapped_line_does_not() {
    assert_eq!(
        terms(&config("hybrid"), "合\r\n同\t书\n \n房"),
        "合|合同|同|书|房"
    );
}

#[test]
fn jiebas_own_words_match_under_every_choice_of_folds() {
    for (lowercase, simplify, expected) in [
        (true, true, "干隆|买|a股"),
        (true, false, "乾隆|买|a股"),
        (false, true, "干隆|买|A股"),
        (false, false, "乾隆|买|A股"),
    ] {
        let mut folds = Folds::default();
        (folds.lowercase, folds.simplify) = (lowercase, simplify);
        assert_eq!(
            terms(config("jieba").set_folds(folds), "乾隆买A股。"),
            expected
        );
    }
}

#[test]
fn no_dictionary_word_cuts_a_latin_word() {
    assert_eq!(
        terms(&config("jieba"), "Basic语言和C语言"),
        "basic|语言|和|c语言"
    );
    assert_eq!(
        terms(
            config("jieba").add_dictionary("AI\nA/B").unwrap(),
            "train AI data/base"
        ),
        "train|ai|data|base"
    );
}

#[test]
fn jieba_search_puts_the_words_inside_a_word_at_its_position() {
    assert_eq!(
        positioned(&config("jieba-search"), "在中国科学院"),
        "在@0 中国科学院@1 中国@1 科学@1 科学院@1 学院@1"
    );
}

#[test]
fn a_listed_word_beats_its_parts_whatever_its_frequency() {
    for dictionary in [
        "我们的生活 1",
        "我们的生活",
        "我们的生活 1\n我们的\n生活 900000000",
        "我們的生活",
    ] {
        assert_eq!(
            terms(
                config("jieba").add_dictionary(dictionary).unwrap(),
                "谈我们的生活"
            ),
            "谈|我们的生活"
        );
    }
}

#[test]
fn frequency_zero_removes_a_word_even_from_the_hidden_markov_model() {
    assert_eq!(
        terms(
            config("jieba").add_dictionary("杭研 0\n大厦 0").unwrap(),
            "杭研，大厦"
        ),
        "杭|研|大|厦"
    );
}

#[test]
fn hybrid_adds_listed_words_once() {
    let mut config = config("hybrid");
    config.add_dictionary("C++\n编程\n编程书\n*ST").unwrap();
    assert_eq!(
        positioned(&config, "C++编程书 *ST"),
        "c@0 c++@0 编@1 编程@1 编程书@1 程@2 程书@2 书@3 *st@4 st@4"
    );
}

#[test]
fn maxmatch_takes_the_longest_word_and_folds_nothing() {
    let mut config = config("maxmatch");
    config
        .add_dictionary("研究\n研究生\n生命\n起源\nNew York")
        .unwrap();
    assert_eq!(
        terms(&config, "研究生命起源， New York Ａb"),
        "研究生|命|起源|，|New York|Ａ|b"
    );
}

#[test]
fn a_stopped_token_leaves_its_position_empty() {
    let mut jieba = config("jieba");
    jieba
        .add_stop_words(builtin_stop_list("zh").unwrap())
        .add_stop_words("# mine\r\n這裏,ＴＨＥ\r\n");
    assert_eq!(positioned(&jieba, "这里的秋天 the end"), "秋天@2 end@4");
    assert_eq!(
        positioned(config("cjk").add_stop_words("ＦＯＯ"), "Foo the bar"),
        "bar@2"
    );
}

#[test]
fn patterns_see_the_text_before_it_is_folded() {
    let mut config = config("jieba");
    config
        .add_drop_pattern(r"https?://\S+")
        .add_keep_pattern(r"#[^#]+#|SKU-\d+");
    assert_eq!(
        positioned(&config, "见 http://a.cn/x 查询SKU-12 #週末 去哪#"),
        "见@0 查询@1 sku-12@2 #周末去哪#@3"
    );
}

#[test]
fn what_cannot_work_is_refused() {
    let error = config("hybrid")
        .add_keep_pattern("a")
        .add_drop_pattern("(b")
        .build()
        .err()
        .unwrap();
    assert!(
        matches!(&error, AnalyzerError::BadPattern { pattern, reason } if pattern == "(b" && reason.contains("unclosed"))
    );
    assert!(matches!(
        config("cjk").add_dictionary("词"),
        Err(AnalyzerError::UnusedDictionary("cjk"))
    ));
    assert!(matches!(analyzer("ik"), Err(AnalyzerError::UnknownName(_))));
}
