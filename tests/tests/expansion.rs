//! Synonyms, pinyin and suggestions, through the command line.

use serde_json::{Value, json};
use zici_tests::Sandbox;

const TEXTS: [(&str, &str); 16] = [
    ("ram", "内存不足，请关闭。"),
    ("ram-tw", "記憶體不足，請關閉。"),
    ("savings", "国内存款增加。"),
    ("memory", "记忆和身体。"),
    ("phone", "新手机上市。"),
    ("collect", "收集邮票。"),
    ("battery", "固态电池量产。"),
    ("lake", "滇池的水。"),
    ("bank", "重庆银行开业。"),
    ("ginkgo", "银杏叶黄了。"),
    ("city", "西安的都市生活。"),
    ("all", "大家都是干部。"),
    ("emperor", "乾隆的著作。"),
    ("ai", "人工智能与machine learning。"),
    ("cluster", "部署Kubernetes集群。"),
    ("green", "绿色的风驰电掣，yhl。"),
];

fn indexed(analyzer: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let lines = TEXTS.map(|(id, text)| json!({"id": id, "text": text}).to_string());
    sandbox.write("docs.jsonl", lines.join("\n"));
    (sandbox.run(["index", "docs.jsonl", "-o", "index", "-a", analyzer])).success();
    sandbox
}

fn answer(sandbox: &Sandbox, flags: &[&str], query: &str) -> Value {
    (sandbox.run([&["search", "index", "--json"], flags, &["--", query]].concat())).json()
}

/// The hits' ids, best first.
fn ids(sandbox: &Sandbox, flags: &[&str], query: &str) -> String {
    let answer = answer(sandbox, flags, query);
    let hits = answer["hits"].as_array().unwrap().iter();
    let ids: Vec<&str> = hits.map(|hit| hit["id"].as_str().unwrap()).collect();
    ids.join(" ")
}

#[test]
fn synonyms_reach_words_sentences_quotes_and_exclusions_but_not_exact_search() {
    let (sandbox, tw) = (indexed("hybrid"), ["--synonyms", "tw"]);
    let sorted = |flags: &[&str], query| {
        let ids = ids(&sandbox, &[&tw, flags].concat(), query);
        let mut ids: Vec<&str> = ids.split(' ').collect();
        ids.sort_unstable();
        ids.join(" ")
    };
    assert_eq!(sorted(&[], "内存"), "ram ram-tw savings");
    assert_eq!(sorted(&[], "\"内存不足\""), "ram ram-tw");
    assert_eq!(sorted(&["--all"], "記憶體不足"), "ram ram-tw");
    assert_eq!(sorted(&["--match", "words"], "不足内存"), "ram ram-tw");
    assert_eq!(sorted(&["-k", "2"], "内存不足怎么办"), "ram ram-tw");
    assert_eq!(sorted(&[], "不足 -内存"), "");
    assert_eq!(sorted(&["--exact"], "内存不足"), "ram");
    assert!(!sorted(&[], "国内存款").contains("ram-tw"));
    let hits = answer(&sandbox, &tw, "\"内存不足\"");
    let taiwan = (hits["hits"].as_array().unwrap().iter()).find(|hit| hit["id"] == "ram-tw");
    assert_eq!(taiwan.unwrap()["matches"], json!([[0, 15]]));
}

#[test]
fn a_synonym_file_is_read_as_it_was_saved_and_stored_by_its_contents() {
    let sandbox = indexed("hybrid");
    // 电话，手机 in GBK, with CRLF.
    sandbox.write("a.txt", b"\xB5\xE7\xBB\xB0\xA3\xAC\xCA\xD6\xBB\xFA\r\n");
    sandbox.write("b.txt", "邮票 => 杏叶\ndeep  learning => machine learning");
    let both = ["--synonyms", "a.txt", "--synonyms", "b.txt"];
    assert_eq!(ids(&sandbox, &both, "\"电话\""), "phone");
    assert_eq!(ids(&sandbox, &both, "邮票"), "ginkgo");
    assert_eq!(
        ids(&sandbox, &[&both[..], &["--all"]].concat(), "Deep Learning"),
        "ai"
    );

    (sandbox.run([&["configure", "index", "--pinyin"], &both[..]].concat())).success();
    std::fs::remove_file(sandbox.path("b.txt")).unwrap();
    assert_eq!(ids(&sandbox, &[], "邮票"), "ginkgo");
    assert_eq!(ids(&sandbox, &[], "yinxingye"), "ginkgo");
    assert_eq!(
        ids(
            &sandbox,
            &["--synonyms", "", "--pinyin=0"],
            "邮票 yinxingye"
        ),
        "collect"
    );

    sandbox.write("bad.txt", "甲,乙\n电话 手机");
    let refused = sandbox.run(["search", "index", "--synonyms", "bad.txt", "电话"]);
    refused
        .exits(2)
        .says("bad.txt: line 2: spaces do not separate");
}

#[test]
fn pinyin_is_read_in_full_by_initials_and_beside_chinese() {
    let sandbox = indexed("hybrid");
    for (query, expected) in [
        ("shouji", "collect phone"),
        ("ShǒuJī 新", "phone collect"),
        ("gtdc", "battery"),
        ("gutaidianch", "battery"),
        ("gu tai dian chi", "battery"),
        ("chongqing yinhang", "bank"),
        ("yinxing", "ginkgo bank"),
        ("xi'an", "city"),
        ("固态dianchi", "battery lake"),
        ("手ji", "phone"),
        ("\"固tai电池\"", "battery"),
        ("lvse", "green"),
        ("qianlong zhuzuo", "emperor"),
        ("kubernetes", "cluster"),
        // A Latin term of the index is not taken for the initials of 叶黄了, which is no word.
        ("yhl", "green"),
        // Rare readings, and readings of the characters that these fold from.
        ("dushi", "city"),
        ("qianbu", ""),
    ] {
        assert_eq!(ids(&sandbox, &["--pinyin"], query), expected, "{query}");
    }
    assert!(ids(&sandbox, &["--pinyin"], "dianchiliangchanhejiage").starts_with("battery "));
    assert_eq!(
        ids(&sandbox, &["--pinyin", "--all"], "gutai liangchan"),
        "battery"
    );
    assert_eq!(ids(&sandbox, &["--pinyin"], "邮票 -shouji"), "collect");
    assert_eq!(ids(&sandbox, &[], "shouji"), "");
    let marks = &answer(&sandbox, &["--pinyin"], "gtdc")["hits"][0]["matches"];
    assert_eq!(*marks, json!([[0, 12]]));
    let many = "hao，".repeat(65);
    (sandbox.run(["search", "index", "--pinyin", &many]))
        .exits(2)
        .says("64 words");
}

#[test]
fn an_index_of_words_takes_pinyin_by_the_dictionary() {
    let sandbox = indexed("jieba");
    assert_eq!(ids(&sandbox, &["--pinyin"], "rengongzhineng"), "ai");
    assert_eq!(ids(&sandbox, &["--pinyin"], "gutaidianchi"), "battery lake");
    assert_eq!(answer(&sandbox, &[], "由票")["suggestion"], "邮票");
}

#[test]
fn a_slip_gets_a_suggestion_and_a_right_query_none() {
    let sandbox = indexed("hybrid");
    for (query, expected) in [
        ("固态电驰", Some("固态电池")),
        ("固態電馳 -汽车", Some("固態電池 -汽车")),
        ("\"人工只能\"", Some("\"人工智能\"")),
        ("重庆迎行", Some("重庆银行")),
        ("人智工能", Some("人工智能")),
        ("kubernets集群", Some("kubernetes集群")),
        ("固态电池", None),
        ("滇池", None),
        ("手机怎么上市", None),
        ("汽车", None),
        ("kubernetes", None),
    ] {
        let answer = answer(&sandbox, &[], query);
        assert_eq!(answer["suggestion"].as_str(), expected, "{query}");
    }
    assert_eq!(
        answer(&sandbox, &["--exact"], "固态电驰")["suggestion"],
        "固态电池"
    );
    assert!(answer(&sandbox, &["--regex"], "固态电驰")["suggestion"].is_null());
    (sandbox.run(["search", "index", "固态电驰"])).says("did you mean 固态电池?");
}
