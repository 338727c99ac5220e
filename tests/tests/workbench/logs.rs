//! A query log with no labels.

use serde_json::json;
use zici_tests::Sandbox;

use super::{answer, assert_near, run};

fn pets() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus.txt", "我家的小猫睡着了\n北京今天下雨\n");
    // Only 猫 and 北京 occur literally, and 火车 is not there at all.
    sandbox.write("log.tsv", "猫\t4\n北京\t1\n北京下雨吗\t2\n火车\t1\n猫\t2\n");
    sandbox
}

#[test]
fn every_query_is_run_and_weighs_as_much_as_its_count() {
    let report = answer(
        &pets(),
        "compare corpus.txt --lines --queries log.tsv -a hybrid,cjk",
    );
    assert_eq!(
        [&report["log"]["queries"], &report["log"]["searches"]],
        [4, 10]
    );
    let [hybrid, cjk] = [0, 1].map(|n| &report["analyzers"][n]);
    assert_near(&hybrid["no_hit"]["share"], 0.1);
    assert_near(&cjk["no_hit"]["share"], 0.7);
    assert_eq!(cjk["no_hit"]["commonest"], json!(["猫", "火车"]));
    assert_near(&cjk["findability"]["recall"], 1.0 / 7.0);
    assert_eq!(
        report["overlap"],
        json!([{"a": "hybrid", "b": "cjk", "overlap@10": 0.4, "rbo": 0.4}])
    );
    let divergent = &report["log"]["divergent"];
    assert_eq!(divergent.as_array().unwrap().len(), 1);
    assert_eq!(divergent[0]["rankings"][0]["hits"][0]["id"], "corpus.txt:1");
    assert_eq!(divergent[0]["rankings"][1]["hits"], json!([]));
}

#[test]
fn the_report_names_its_inputs_in_either_language() {
    let sandbox = pets();
    sandbox.write("my words.txt", "小猫");
    let args = "compare corpus.txt --lines --queries log.tsv -a jieba,cjk --user-dict".split(' ');
    let english = sandbox.run(args.chain(["my words.txt"])).success().stdout;
    for line in [
        "Corpus: corpus.txt",
        "Dictionaries: jieba (my words.txt)",
        "--user-dict 'my words.txt'",
    ] {
        assert!(english.contains(line), "{english}");
    }
    let chinese = run(
        &sandbox,
        "compare corpus.txt --lines --queries log.tsv --lang zh",
    )
    .success()
    .stdout;
    assert!(
        chinese.contains("语料: corpus.txt") && chinese.contains("不作推荐"),
        "{chinese}"
    );
    assert!(!chinese.contains(" the "), "{chinese}");
}
