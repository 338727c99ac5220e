//! Synonym files, and where their words are found.

#[path = "support/random_text.rs"]
mod random_text;

use zici_analyzers::{AnalyzerError, Synonyms};

/// Each match as `word=other|other`, or with `>` if the word is replaced.
fn found(synonyms: &Synonyms, text: &str) -> String {
    let matches = synonyms.find(text).into_iter().map(|found| {
        let sign = if found.is_kept { "=" } else { ">" };
        [&text[found.range], sign, &found.others.join("|")].concat()
    });
    matches.collect::<Vec<_>>().join(" ")
}

#[test]
fn every_way_of_saving_a_group_reads_the_same() {
    let clean = Synonyms::parse("番茄,西红柿,tomato").unwrap();
    for file in [
        "番茄， 西红柿 ，tomato",
        "\u{FEFF}# 蔬菜\r\n\r\n番茄、西红柿、tomato # 常用\r\n",
        "番茄\t西红柿\ttomato\t\t",
        "番茄;西红柿;tomato;\n;;;",
        "\"番茄\",\"西红柿\",\"tomato\",,",
        "\"番茄,西红柿,tomato\"",
    ] {
        assert_eq!(Synonyms::parse(file).unwrap(), clean, "{file:?}");
    }
    assert_eq!(found(&clean, "TOMATO"), "TOMATO=番茄|西红柿");
}

#[test]
fn an_arrow_replaces_and_rules_for_one_word_add_up() {
    let rules =
        "土豆 => 马铃薯\n土豆＝＞洋芋，馬鈴薯\n手机 => 手机, 电话\nC#, c sharp\n1\\,000, 一千";
    let synonyms = Synonyms::parse(rules).unwrap();
    assert_eq!(found(&synonyms, "土豆和手機"), "土豆>马铃薯|洋芋 手機=电话");
    assert_eq!(found(&synonyms, "马铃薯，电话"), "");
    assert_eq!(
        found(&synonyms, "学C Sharp要1,000"),
        "C Sharp=C# 1,000=一千"
    );
}

#[test]
fn a_word_is_not_found_across_other_words() {
    let synonyms = Synonyms::parse("tw").unwrap();
    assert_eq!(found(&synonyms, "内存"), "内存=記憶體");
    assert_eq!(found(&synonyms, "記憶體不足"), "記憶體=內存");
    assert_eq!(found(&synonyms, "买内存条"), "内存=記憶體");
    assert_eq!(found(&synonyms, "物理内存"), "物理内存=實體記憶體");
    assert_eq!(found(&synonyms, "国内存款，宏观，海内存知己"), "");
    assert_eq!(found(&Synonyms::parse("ai,人工智能").unwrap(), "train"), "");
}

#[test]
fn a_line_that_would_do_nothing_or_is_ambiguous_is_refused() {
    let long = "a,".repeat(300);
    for bad in [
        "a => b => c",
        "=> b",
        "a =>",
        "番茄 西红柿",
        "云计算 500 n",
        &long,
    ] {
        let error = Synonyms::parse(&format!("# 注\n\n{bad}")).unwrap_err();
        assert!(
            matches!(error, AnalyzerError::BadSynonyms { line: 3, .. }),
            "{bad}: {error}"
        );
    }
}

#[test]
fn matches_are_in_order_in_any_text_under_any_rules() {
    let texts: Vec<String> = random_text::random_texts(3000).collect();
    let mut matches = 0;
    for text in &texts {
        let Ok(synonyms) = Synonyms::parse(&format!("株,式,kg,g,字\n{text}")) else {
            continue;
        };
        let mut end = 0;
        for found in synonyms.find(text) {
            assert!(end <= found.range.start && text.get(found.range.clone()).is_some());
            (end, matches) = (found.range.end, matches + 1);
        }
    }
    assert!(matches > 100);
}
