//! `zici eval retrieval` with several systems and measures, and `--baseline`.

use zici_tests::Sandbox;

use super::{animals, answer, assert_near, read, run};

/// The expected values are those of ir_measures 0.4.3 and of its pytrec_eval. Query 3 has no
/// result, query 4 no relevant document, and query 2 a hit with its own id.
#[test]
fn every_measure_and_convention_equals_its_reference() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "qrels",
        "1 a 2\n1 b 1\n1 c 0\n1 d 3\n2 e 1\n2 2 0\n3 f 1\n4 g 0\n5 h 1\n5 i 1\n",
    );
    let hits = [
        "1 c 9", "1 a 8", "1 x 7", "1 b 6", "1 y 5", "2 2 4", "2 z 3", "2 e 2", "4 g 1", "5 h 2",
        "5 w 1",
    ];
    let trec = |hit: &str| format!("{} Q0 {} 0 {} t\n", &hit[..1], &hit[2..3], &hit[4..]);
    sandbox.write("run", hits.map(trec).concat());
    let scores = answer(
        &sandbox,
        "eval retrieval qrels --run run -k 3 --convention ir_measures --per-query",
    );
    for (measure, expected) in [
        ("ndcg@3", 0.275_628_041_525),
        ("mrr@3", 0.366_666_666_667),
        ("map@3", 0.2),
        ("precision@3", 0.2),
        ("recall@3", 0.366_666_666_667),
        ("judged@3", 0.566_666_666_667),
        ("ndcg@10", 0.293_716_628_869),
        ("mrr@10", 0.366_666_666_667),
        ("recall@100", 0.433_333_333_333),
        ("judged@10", 0.553_333_333_333),
    ] {
        assert_near(&scores[measure], expected);
    }
    assert_near(&scores["per_query"][1]["ndcg@10"], 0.5);
    assert_near(&scores["other_conventions"]["zici"], 0.367_145_786_087);
    assert_near(&scores["other_conventions"]["beir"], 0.319_902_579_584);
    let trec_eval = answer(
        &sandbox,
        "eval retrieval qrels --run run --convention trec_eval",
    );
    assert_near(&trec_eval["ndcg@10"], 0.367_145_786_087);
    assert_eq!([&trec_eval["queries"], &trec_eval["unanswered"]], [4, 0]);
    run(&sandbox, "eval retrieval qrels --run run")
        .success()
        .says("0.3199 by beir");
}

#[test]
fn analyzers_indexes_and_runs_are_each_tested_against_the_first() {
    let sandbox = animals();
    run(&sandbox, "index set/corpus.jsonl -o index").success();
    run(&sandbox, "eval retrieval set -a cjk --save-run cjk.run").success();
    let lines = run(
        &sandbox,
        "eval retrieval set -a hybrid,cjk --index index --run cjk.run --json",
    )
    .json_lines();
    let column = |name: &str| {
        lines
            .iter()
            .map(|line| line[name].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(column("analyzer"), ["hybrid", "cjk", "index", "cjk.run"]);
    assert_eq!(column("ndcg@10"), [1.0, 0.0, 1.0, 0.0]);
    let test = &lines[1]["significance"];
    assert_eq!(test["losses"], 30);
    assert_near(&test["p_adjusted"], 3.0 * test["p_value"].as_f64().unwrap());
    assert_eq!(lines[2]["significance"]["p_adjusted"], 1.0);
}

#[test]
fn mtebs_layout_is_read() {
    let sandbox = animals();
    sandbox.write(
        "mteb/corpus/corpus-00000-of-00001.jsonl",
        read(&sandbox, "set/corpus.jsonl"),
    );
    sandbox.write("mteb/queries.jsonl", read(&sandbox, "set/queries.jsonl"));
    sandbox.write(
        "mteb/qrels/test.jsonl",
        r#"{"query-id": "q1", "corpus-id": "other1", "score": "1"}"#,
    );
    assert_eq!(answer(&sandbox, "eval retrieval mteb")["mrr@10"], 0.5);
    sandbox.write("parquet/data/dev-00000-of-00001.parquet", "PAR1");
    run(&sandbox, "eval retrieval parquet")
        .exits(2)
        .says("convert its Parquet files");
}

#[test]
fn judgments_that_name_many_absent_documents_are_an_error() {
    let sandbox = animals();
    sandbox.write(
        "qrels",
        read(&sandbox, "set/qrels.tsv").replace("\t001", "\tgone"),
    );
    run(&sandbox, "index set/corpus.jsonl -o index").success();
    for subject in ["", "--index index"] {
        let args = format!("eval retrieval set --qrels qrels {subject}");
        run(&sandbox, &args)
            .exits(2)
            .says("11 of 30 relevant documents are not in the corpus");
        assert_near(
            &answer(&sandbox, &format!("{args} --allow-missing"))["recall@100"],
            19.0 / 30.0,
        );
    }
}

#[test]
fn a_baseline_makes_every_evaluation_a_gate_that_lists_what_got_worse() {
    let sandbox = animals();
    sandbox.write("gold.txt", "小猫 睡觉\n");
    sandbox.write(
        "a.html",
        "<nav><a href=/>首页导航</a></nav><p>春眠不觉晓，处处闻啼鸟。",
    );
    sandbox.write(
        "pages.jsonl",
        r#"{"file": "a.html", "text": "春眠不觉晓，处处闻啼鸟。"}"#,
    );
    for (evaluation, change, listed) in [
        (
            "eval retrieval set --per-query",
            "-a cjk",
            "worse query q0 猫: 1.0000 to 0.0000",
        ),
        (
            "eval segmentation gold.txt",
            "-a unigram",
            "worse error 小猫 → 小 猫: 0 to 1",
        ),
        (
            "eval extraction pages.jsonl",
            "--all-text",
            "worse page a.html",
        ),
    ] {
        run(&sandbox, &format!("{evaluation} --baseline before.json"))
            .exits(2)
            .says("before.json");
        sandbox.write("before.json", answer(&sandbox, evaluation).to_string());
        let gated = format!("{evaluation} --baseline before.json");
        run(&sandbox, &gated).success().says("gate passed");
        let failed = run(&sandbox, &format!("{gated} {change} --json"))
            .exits(1)
            .says(listed);
        assert_eq!(failed.json()["gate"]["passed"], false);
        run(&sandbox, &format!("{gated} {change} --max-drop 1")).success();
    }
}
