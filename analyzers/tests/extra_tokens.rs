//! One thing, however it is written: extra tokens, `jieba`'s whole words, and right spellings.

use zici_analyzers::{AnalyzerConfig, Folds, Purpose, analyzer};

/// Each position's terms, joined by `+`.
fn terms(name: &str, purpose: Purpose, text: &str) -> String {
    let (mut line, mut last) = (String::new(), None);
    analyzer(name)
        .unwrap()
        .analyze_for(purpose, text, &mut |token| {
            let is_beside = last.replace(token.position) == Some(token.position);
            line.extend([if is_beside { "+" } else { " " }, token.term]);
        });
    line.trim_start().to_owned()
}

#[test]
fn a_word_is_also_found_by_its_parts_and_other_forms() {
    for (text, expected) in [
        ("nginx.conf", "nginx.conf+nginx+conf"),
        ("max_retries", "max_retries+max+retries+retry"),
        ("__init__", "__init__+init"),
        ("setConnectTimeout", "setconnecttimeout+set+connect+timeout"),
        ("HTTPServer URLs", "httpserver+http+server urls+url"),
        (
            "a.getUserIDs2",
            "a.getuserids2+a+getuserids+getuserid+get+user+ids+2",
        ),
        ("iPhone™", "iphonetm+iphone+phone+tm"),
        ("12,800.50元", "12,800.50+12800.50 元"),
        ("2019，2020", "2019,2020+2019+2020"),
        ("3.14 e.g. 192.168.0.1", "3.14 e.g 192.168.0.1"),
        ("Jean•Paul", "jean·paul+jean+paul"),
        ("C++、C#和#tag#", "c+c++ c+c# 和 tag"),
        ("Cookies", "cookies+cookie"),
        ("Mate 60，GPT-4o", "mate+mate60 60 gpt+gpt4o 4o+4+o"),
        ("依第三十二條", "依 第 三+32 十 二 条"),
        ("第三方", "第 三 方"),
        ("好👍🏽❤️🇨🇳🇯🇵©", "好 👍 ❤ 🇨🇳 🇯🇵"),
    ] {
        assert_eq!(terms("unigram", Purpose::Matching, text), expected);
    }
}

#[test]
fn humps_are_found_wherever_they_fall_in_the_text() {
    for len in 0..40 {
        let text = format!("字 {} myHTTPServer", "-".repeat(len));
        assert_eq!(
            terms("hybrid", Purpose::Matching, &text),
            "字 myhttpserver+my+http+server"
        );
    }
}

#[test]
fn an_extra_token_marks_what_it_stands_for() {
    let text = "按第 三十二 條，ＵＲＬ的setTimeout和Mate  60值12,800👍🏽";
    let tokens = analyzer("hybrid").unwrap().tokens(text);
    for (term, marked) in [
        ("32", "三十二"),
        ("timeout", "Timeout"),
        ("mate60", "Mate  60"),
        ("12800", "12,800"),
        ("👍", "👍🏽"),
    ] {
        let token = tokens.iter().find(|token| token.text == term).unwrap();
        assert_eq!(&text[token.start..token.end], marked);
    }
}

#[test]
fn each_purpose_gets_its_own_tokens() {
    let text = "JavaScript java.lang C++";
    assert_eq!(
        terms("hybrid", Purpose::Exclusion, text),
        "javascript java.lang+java+lang c+c++"
    );
    assert_eq!(
        terms("hybrid", Purpose::Condition, text),
        "javascript java.lang c+c++"
    );
}

#[test]
fn jieba_keeps_foreign_words_and_numbers_whole() {
    for (text, expected) in [
        ("去Москва的Straße看café", "去 москва 的 straße 看 café"),
        ("宽5μm", "宽 5μm"),
        ("共12,480名，涨1,200.5%", "共 12,480 名 涨 1,200.5%"),
        ("1,20,300和2019,2020", "1 20 300 和 2019 2020"),
        ("服务好 吃的", "服务 好 吃 的"),
        ("劳动合\n同和A 股", "劳动合同 和 a股"),
    ] {
        assert_eq!(terms("jieba", Purpose::Reading, text), expected);
    }
    let mut folds = Folds::default();
    folds.strip_accents = false;
    let mut config = AnalyzerConfig::named("jieba").unwrap();
    let tokens = config.set_folds(folds).build().unwrap().tokens("Éléphant");
    assert_eq!(tokens.len(), 1);
}

#[test]
fn words_for_reading_are_spelt_right_and_words_for_matching_alike() {
    let text = "乾隆，乾燥，著名，顯著，看著，覆蓋，回覆，關於，於，圖書館，Café，著";
    assert_eq!(
        terms("jieba", Purpose::Reading, text),
        "乾隆 干燥 著名 显著 看着 覆盖 回复 关于 于 图书馆 café 著"
    );
    assert_eq!(
        terms("jieba", Purpose::Matching, text),
        "干隆 干燥 着名 显着 看着 复盖 回复 关于 于 图书馆 cafe 着"
    );
}

#[test]
fn lists_reach_a_word_in_all_its_forms() {
    let terms = |config: &AnalyzerConfig, text| -> Vec<String> {
        let tokens = config.build().unwrap().tokens(text).into_iter();
        tokens.map(|token| token.text).collect()
    };
    let mut hybrid = AnalyzerConfig::named("hybrid").unwrap();
    assert_eq!(
        terms(hybrid.add_stop_words("cookies"), "Cookies cookie"),
        ["cookie"]
    );
    // Two words that one character folds to are no forms of each other.
    assert_eq!(terms(hybrid.add_stop_words("c"), "℅"), ["o"]);
    let mut jieba = AnalyzerConfig::named("jieba").unwrap();
    let jieba = jieba.add_dictionary("云杉 智算盒\t9").unwrap();
    assert_eq!(
        terms(jieba, "云杉智算盒，云杉 智算盒"),
        ["云杉智算盒", "云杉 智算盒"]
    );
}
