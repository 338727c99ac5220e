//! `zici eval segmentation` and `zici eval retrieval`, against figures worked out on paper.

use serde_json::Value;
use zici_tests::{Run, Sandbox};

/// 10 words. With `WORDS`, maximum matching gives 研究生 命 起源 。 and 南京市 长江 大 桥 — —.
const GOLD: &str = "研究 生命 起源 。\n南京市 长江 大桥 ——\n你 好\n";
const WORDS: &str = "研究\n研究生\n生命\n起源\n南京市\n长江\n";

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() < 1e-9,
        "{value} is not {expected}"
    );
}

fn segment(gold: impl AsRef<[u8]>, args: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("gold.txt", gold);
    sandbox.write("words.txt", WORDS);
    sandbox.run([&["eval", "segmentation", "gold.txt"], args].concat())
}

fn maxmatch(gold: impl AsRef<[u8]>) -> Value {
    segment(
        gold,
        &[
            "-a",
            "maxmatch",
            "--user-dict",
            "words.txt",
            "--words",
            "words.txt",
            "--json",
        ],
    )
    .success()
    .json()
}

fn predict(predicted: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("gold.txt", GOLD);
    sandbox.write("out.txt", predicted);
    sandbox.run("eval segmentation gold.txt --predicted out.txt --json".split(' '))
}

#[test]
fn word_spans_are_scored_as_in_the_bakeoff() {
    let scores = maxmatch(GOLD);
    assert_eq!(
        [&scores["gold_words"], &scores["predicted_words"]],
        [10, 12]
    );
    assert_near(&scores["precision"], 6.0 / 12.0);
    assert_near(&scores["recall"], 6.0 / 10.0);
    assert_near(&scores["f1"], 12.0 / 22.0);
    assert_near(&scores["oov_recall"], 3.0 / 5.0);
    assert_near(&scores["iv_recall"], 3.0 / 5.0);
    assert_eq!(
        [
            &scores["errors"][0]["gold"],
            &scores["errors"][0]["predicted"]
        ],
        ["研究 生命", "研究生 命"]
    );
}

#[test]
fn dropped_punctuation_counts_one_word_a_character() {
    let scores = segment("你好 ， 世界 ——\n", &["--json"]).success().json();
    assert_eq!(scores["predicted_words"], 5);
    assert_near(&scores["recall"], 3.0 / 4.0);
}

#[test]
fn stop_words_are_not_errors_of_segmentation() {
    let scores = segment("我们 是 学生\n", &["--stop-words", "zh", "--json"]);
    assert_near(&scores.success().json()["f1"], 1.0);
}

#[test]
fn every_form_of_a_gold_file_scores_alike() {
    let sighan = format!(
        "\u{feff}{}",
        GOLD.replace(' ', "\u{3000}").replace('\n', "  \r\n\r\n")
    );
    let tagged = GOLD.replace(' ', "/n  ").replace('\n', "/w\n");
    let rows = |line: &str| {
        line.split(' ')
            .zip(1..)
            .map(|(word, n)| format!("{n}\t{word}\t_\tX\t_\t_\t0\t_\t_\t_\n"))
            .collect::<String>()
    };
    let conllu = GOLD
        .lines()
        .map(|line| format!("# sent_id = 1\n{}\n", rows(line)))
        .collect();
    for gold in [sighan, tagged, conllu] {
        assert_near(&maxmatch(&gold)["f1"], 12.0 / 22.0);
    }
}

#[test]
fn gbk_gold_is_decoded() {
    // 研究 生命 起源
    let scores = maxmatch(b"\xD1\xD0\xBE\xBF \xC9\xFA\xC3\xFC \xC6\xF0\xD4\xB4\r\n");
    assert_eq!(scores["errors"][0]["gold"], "研究 生命");
}

#[test]
fn overlapping_tokens_have_coverage_and_no_f1() {
    let scores = segment(GOLD, &["-a", "hybrid", "--json"]).success().json();
    assert!(scores["f1"].is_null() && scores["precision"].is_null());
    assert_near(&scores["coverage"], 8.0 / 10.0);
    assert!(
        segment(GOLD, &["-a", "hybrid"])
            .stdout
            .contains("there is no F1")
    );
}

#[test]
fn unsegmented_or_empty_gold_is_refused() {
    segment("这是一句完全没有分过词的话。\n", &[])
        .exits(2)
        .says("does not look segmented");
    segment("\n\n", &[]).exits(2).says("holds no words");
}

#[test]
fn another_tools_output_is_scored() {
    let scores = predict("研究 生命 起源 。\n\n南京市 长江大桥 ——\n你好\n")
        .success()
        .json();
    assert_near(&scores["f1"], 12.0 / 18.0);
}

#[test]
fn the_first_line_that_does_not_align_is_named() {
    predict("研究 生命 起源 。\n\n南京市 长江 ——\n您好\n")
        .exits(2)
        .says("out.txt:3: does not align with gold.txt:2");
    predict("研究 生命 起源 。\n")
        .exits(2)
        .says("gold.txt:2: does not align: out.txt ends");
    predict(&format!("{GOLD}多\n"))
        .exits(2)
        .says("out.txt:4: does not align: gold.txt ends");
}

#[cfg(unix)]
mod programs {
    use super::*;

    fn exec(command: &str) -> Run {
        segment(GOLD, &["-a", &format!("exec:{command}"), "--json"])
    }

    #[test]
    fn a_program_that_buffers_its_output_is_scored() {
        let scores = exec("sed -e 's/起源/ & /' -e 's/——/ &/' -e 's/你/& /'")
            .success()
            .json();
        assert_near(&scores["f1"], 10.0 / 17.0);
    }

    #[test]
    fn more_text_than_a_pipe_holds_goes_through() {
        let gold: String = (0..20_000).map(|n| format!("第{n}号\n")).collect();
        assert_near(
            &segment(gold, &["-a", "exec:cat", "--json"])
                .success()
                .json()["f1"],
            1.0,
        );
    }

    #[test]
    fn a_program_that_dies_is_quoted() {
        exec("echo no model >&2; exit 3")
            .exits(2)
            .says("exit status: 3")
            .says("no model");
        exec("head -n 1")
            .exits(2)
            .says("after answering 1 of 3 lines");
        exec("cat; exit 1").exits(2).says("exit status: 1");
    }

    #[test]
    fn a_program_that_changes_the_text_is_refused() {
        exec("sed s/长江/黄河/")
            .exits(2)
            .says("changed the text")
            .says("黄河");
        exec("cat; echo done")
            .exits(2)
            .says("more lines than it was given");
        exec("yes").exits(2).says("changed the text");
        exec(r"printf '\377\n'").exits(2).says("not UTF-8");
    }

    #[test]
    fn a_program_that_stalls_is_stopped() {
        segment(GOLD, &["-a", "exec:sleep 600 | cat", "--exec-timeout", "1"])
            .exits(2)
            .says("stalled");
    }

    #[test]
    fn a_program_ranks_with_its_own_words() {
        let sandbox = collection("qrels.tsv");
        let run = sandbox.run([
            "eval",
            "retrieval",
            "set",
            "-a",
            "exec:sed -E 's/(苹果|香蕉)/ & /g'",
            "--json",
        ]);
        assert_near(&run.success().json()["mrr@10"], 2.0 / 3.0);
    }

    #[test]
    fn an_index_never_runs_a_command() {
        let sandbox = Sandbox::new();
        sandbox.write("a.txt", "文本");
        sandbox.write("run.toml", "tokenizer = \"exec:touch ran\"");
        sandbox
            .run(["index", "a.txt", "-o", "index", "-a", "exec:touch ran"])
            .exits(2);
        sandbox.run(["compare", "a.txt", "-a", "run.toml"]).exits(2);
        assert!(!sandbox.path("ran").exists());
    }
}

/// Query 3 matches nothing, and query 4 has no relevant document.
fn collection(qrels: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let records = |rows: &[(&str, &str)]| {
        rows.iter()
            .map(|(id, text)| format!("{{\"_id\":\"{id}\",\"text\":\"{text}\"}}\n"))
            .collect::<String>()
    };
    sandbox.write(
        "set/corpus.jsonl",
        records(&[
            ("a", "苹果很甜"),
            ("b", "苹果和香蕉都是常见的水果"),
            ("c", "今天下雨"),
        ]),
    );
    sandbox.write(
        "set/queries.jsonl",
        records(&[
            ("1", "苹果"),
            ("2", "熟 -香蕉"),
            ("3", "火车"),
            ("4", "下雨"),
        ]),
    );
    sandbox.write(
        format!("set/{qrels}"),
        "query-id\tcorpus-id\tscore\n1\ta\t1\n1\tb\t2\n2\tb\t1\n3\tc\t1\n4\tc\t0\n",
    );
    sandbox
}

fn retrieve(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.run(format!("eval retrieval set --json {args}").split_whitespace())
}

#[test]
fn ranking_is_averaged_over_every_query_with_a_relevant_document() {
    for qrels in ["qrels.tsv", "qrels/test.tsv"] {
        let scores = retrieve(&collection(qrels), "-a cjk").success().json();
        let first = (1.0 + 2.0 / 3_f64.log2()) / (2.0 + 1.0 / 3_f64.log2());
        assert_near(&scores["ndcg@10"], (first + 1.0) / 3.0);
        assert_near(&scores["mrr@10"], 2.0 / 3.0);
        assert_near(&scores["recall@100"], 2.0 / 3.0);
        assert_eq!([&scores["queries"], &scores["unanswered"]], [3, 1]);
    }
}

#[test]
fn without_length_normalization_a_tie_goes_to_the_higher_id() {
    let scores = retrieve(&collection("qrels.tsv"), "-a cjk --b 0")
        .success()
        .json();
    assert_near(&scores["ndcg@10"], 2.0 / 3.0);
}

#[test]
fn a_saved_run_scores_the_same() {
    let sandbox = collection("qrels.tsv");
    let searched = retrieve(&sandbox, "--save-run run").success().json();
    assert_eq!(retrieve(&sandbox, "--run run").success().json(), searched);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("report.html", "旧的报告");
    let mut shell = std::process::Command::new("sh");
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" compare --text 南京 --html report.html"#;
    shell.current_dir(sandbox.path("")).args(["-c", script]);
    Run::of(shell.arg(zici_tests::binary()))
        .exits(2)
        .says("cannot write report.html");
    let kept = std::fs::read_to_string(sandbox.path("report.html"));
    assert_eq!(kept.unwrap(), "旧的报告");
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn a_run_is_ordered_by_score_and_cut_at_10_and_100() {
    let sandbox = collection("qrels.tsv");
    let ahead = |query: u32, count: u32| {
        (0..count)
            .map(|n| format!("{query} Q0 x{n} 9 5.0 t\n"))
            .collect::<String>()
    };
    sandbox.write(
        "run",
        format!(
            "1 Q0 a 1 1 t\n2 Q0 b 1 1 t\n3 Q0 c 1 1 t\n{}{}{}",
            ahead(1, 9),
            ahead(2, 10),
            ahead(3, 100)
        ),
    );
    let scores = retrieve(&sandbox, "--run run").success().json();
    assert_near(&scores["mrr@10"], 0.1 / 3.0);
    assert_near(&scores["recall@100"], 1.5 / 3.0);
}

#[test]
fn a_bad_run_line_is_named() {
    let sandbox = collection("qrels.tsv");
    for line in ["1 a 2.0", "1 Q0 b 2 NaN t", "1 Q0 a 2 0.5 t"] {
        sandbox.write("run", format!("1 Q0 a 1 1.0 t\n{line}\n"));
        retrieve(&sandbox, "--run run").exits(2).says("run:2: ");
    }
}

#[test]
fn other_splits_are_offered() {
    let sandbox = collection("qrels/dev.tsv");
    retrieve(&sandbox, "").exits(2).says("--split: dev");
    assert_eq!(
        retrieve(&sandbox, "--split dev").success().json()["queries"],
        3
    );
}

#[test]
fn judgments_that_miss_the_corpus_are_reported() {
    let sandbox = collection("qrels.tsv");
    sandbox.write("set/qrels.tsv", "1\ta\t1\n1\tz\t1\n");
    retrieve(&sandbox, "")
        .success()
        .says("1 of 2 relevant documents are not in the corpus");
    sandbox.write("set/qrels.tsv", "a\t1\t1\n");
    retrieve(&sandbox, "")
        .exits(2)
        .says("must use the same ids");
}

#[test]
fn a_bad_record_stops_the_evaluation() {
    let sandbox = collection("qrels.tsv");
    sandbox.write(
        "set/corpus.jsonl",
        "{\"_id\":\"a\",\"text\":\"苹果\"}\n{\"_id\":\n",
    );
    retrieve(&sandbox, "").exits(2).says("corpus.jsonl:2");
}

#[test]
fn extracted_text_is_scored_by_its_character_pairs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "pages/a.html",
        "<html><body><p>春眠不觉晓</p></body></html>",
    );
    sandbox.write("gold.jsonl", r#"{"file":"a.html","text":"春眠不"}"#);
    let scores = sandbox
        .run(["eval", "extraction", "gold.jsonl", "--json"])
        .success()
        .json();
    assert_near(&scores["precision"], 0.5);
    assert_near(&scores["recall"], 1.0);
}
