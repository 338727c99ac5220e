//! What is recommended, on what evidence, and why the others lose.

use serde_json::{Value, json};
use zici_tests::Sandbox;

use super::{TOPICS, animals, answer, assert_near, read, run, write_set};

fn says(report: &Value, words: &str) -> bool {
    report["verdict"].to_string().contains(words)
}

#[test]
fn without_labels_size_has_no_say() {
    let report = answer(&animals(), "compare set/corpus.jsonl -a unigram,hybrid");
    let [unigram, hybrid] = [0, 1].map(|n| report["analyzers"][n]["index_bytes"].as_f64().unwrap());
    assert!(unigram < 0.9 * hybrid);
    assert_eq!(
        [
            &report["verdict"]["recommended"],
            &report["verdict"]["basis"]
        ],
        ["hybrid", "findability"]
    );
    assert!(says(&report, "The cost is an index of") && says(&report, "Ranking was not measured"));
}

#[test]
fn between_equals_in_ranking_the_smaller_index_wins() {
    let report = answer(
        &animals(),
        "compare --beir set --queries log.txt -a hybrid,unigram,cjk",
    );
    assert_eq!(
        report["verdict"]["recommended"], "unigram",
        "{}",
        report["verdict"]
    );
}

#[test]
fn a_log_that_hardly_occurs_in_the_text_decides_nothing() {
    let sandbox = animals();
    let questions: String = (0..40).map(|n| format!("第{n}只猫在哪里\n")).collect();
    for (log, words) in [
        (read(&sandbox, "log.txt") + &questions, "only 30 of the 70"),
        (questions, "only 0 of the 40"),
    ] {
        sandbox.write("long.txt", log);
        let report = answer(
            &sandbox,
            "compare set/corpus.jsonl --queries long.txt -a cjk,hybrid",
        );
        assert!(
            report["verdict"]["recommended"].is_null() && says(&report, words),
            "{}",
            report["verdict"]
        );
    }
}

#[test]
fn what_is_slightly_but_surely_worse_is_not_recommended() {
    let sandbox = Sandbox::new();
    let sentence = "研究 生命 起源 ".repeat(10);
    sandbox.write(
        "gold.txt",
        format!("{sentence}\n").repeat(40) + &format!("{sentence} 南京\n").repeat(10),
    );
    sandbox.write(
        "small.toml",
        "tokenizer = 'maxmatch'\nwords = ['研究', '生命', '起源']",
    );
    sandbox.write(
        "full.toml",
        "tokenizer = 'maxmatch'\nwords = ['研究', '生命', '起源', '南京']",
    );
    sandbox.write("known.txt", "研究\n生命\n起源");
    let report = answer(
        &sandbox,
        "compare --gold gold.txt --words known.txt -a small.toml,full.toml",
    );
    assert_eq!(
        [
            &report["verdict"]["recommended"],
            &report["verdict"]["basis"]
        ],
        ["full", "segmentation"]
    );
    assert!(
        says(&report, "slightly but surely"),
        "{}",
        report["verdict"]
    );
    assert_eq!(
        [0, 1].map(|n| &report["analyzers"][n]["segmentation"]["oov_recall"]),
        [0.0, 1.0]
    );
}

fn courts(sandbox: &Sandbox) {
    let documents =
        [("a", "由人民法院受理"), ("b", "今天下雨")].map(|(id, text)| (id.into(), text.into()));
    let queries = [("法院", "a"), ("下雨", "b")].map(|(text, id)| (text.into(), id.into()));
    write_set(sandbox, "courts", &documents, &queries);
}

#[test]
fn a_loss_is_traced_to_the_words_that_do_not_meet() {
    let sandbox = Sandbox::new();
    courts(&sandbox);
    let diagnosis =
        &answer(&sandbox, "compare --beir courts -a jieba,hybrid")["judged"][0]["diagnoses"][0];
    assert_eq!(
        [&diagnosis["wins"], &diagnosis["ties"], &diagnosis["losses"]],
        [0, 1, 1]
    );
    let worst = &diagnosis["worst"][0];
    assert_eq!(worst["ranks"], json!([null, 1]));
    assert_eq!(
        worst["document_terms"][0],
        json!(["由", "人民法院", "受理"])
    );
    let costly = json!([{"word": "法院", "cost": 0.5, "queries": 1, "document_has": ["人民法院"]}]);
    assert_eq!(diagnosis["costly_words"], costly);
    let text = run(&sandbox, "compare --beir courts -a jieba,hybrid").stdout;
    assert!(
        text.contains("The query has 法院 where the document has 人民法院."),
        "{text}"
    );
}

#[test]
fn several_judged_sets_weigh_the_same() {
    let sandbox = animals();
    courts(&sandbox);
    let report = answer(&sandbox, "compare --beir set --beir courts -a cjk,hybrid");
    assert_eq!(
        [0, 1].map(|set| &report["judged"][set]["scores"][0]["ndcg@10"]),
        [0.0, 1.0]
    );
    assert_near(&report["analyzers"][0]["retrieval"]["ndcg@10"], 0.5);
    assert_eq!(
        report["analyzers"][0]["retrieval"]["queries"],
        TOPICS.chars().count() + 2
    );
    assert_eq!(report["verdict"]["recommended"], "hybrid");
}

#[test]
fn every_error_of_segmentation_is_written_with_its_kind_and_line() {
    let sandbox = Sandbox::new();
    sandbox.write("gold.txt", "大桥 好\n\n研究 生命 和 长 江\n");
    sandbox.write("out.txt", "大 桥 好\n研究生 命 和 长江\n");
    let scores = answer(
        &sandbox,
        "eval segmentation gold.txt --predicted out.txt --errors errors.tsv",
    );
    assert_eq!(
        scores["error_kinds"],
        json!({"split": 1, "merged": 1, "crossing": 1})
    );
    let rows = [
        "\u{feff}line\tkind\tgold\tpredicted\tcontext",
        "1\tsplit\t大桥\t大 桥\t【大桥】好",
        "3\tcrossing\t研究 生命\t研究生 命\t【研究生命】和长江",
        "3\tmerged\t长 江\t长江\t研究生命和【长江】",
    ];
    assert_eq!(
        read(&sandbox, "errors.tsv").lines().collect::<Vec<_>>(),
        rows
    );
    run(&sandbox, "eval segmentation gold.txt --errors gold.txt")
        .exits(2)
        .says("would be overwritten");
}
