//! `zici compare`, on corpora small enough to know the right answers.

use std::fs;

use serde_json::{Value, json};
use zici_tests::{Run, Sandbox};

fn corpus(lines: &[&str], queries: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("corpus.txt", lines.join("\n"));
    sandbox.write("queries.txt", queries);
    sandbox
}

fn compare(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.run(format!("compare corpus.txt --lines {args}").split_whitespace())
}

fn report(sandbox: &Sandbox, args: &str) -> Value {
    compare(sandbox, &format!("--json {args}")).success().json()
}

/// Sixty documents. Each of ten nouns stands among changing neighbours, as does a word that jieba lacks.
fn varied() -> Sandbox {
    let nouns = [
        "猫",
        "熊猫",
        "经济",
        "银行",
        "人民",
        "图书馆",
        "人民币",
        "高速公路",
        "Linux系统",
        "5G网络",
    ];
    let frames = [
        ("看", "的书"),
        ("讲", "很难"),
        ("有", "吗"),
        ("关于", "问题"),
        ("没", "了"),
        ("研究", "之后"),
    ];
    let lines: Vec<String> = frames
        .iter()
        .flat_map(|(before, after)| {
            nouns.map(|noun| format!("他{before}{noun}{after}，{before}量子纠缠{after}。"))
        })
        .collect();
    corpus(&lines.iter().map(String::as_str).collect::<Vec<_>>(), "")
}

#[test]
fn tokens_are_aligned_under_the_text() {
    let run = Sandbox::new()
        .run(["compare", "--text", "南京市长江", "-a", "cjk,jieba"])
        .success();
    let lines = [
        "        南  京  市  长  江",
        "cjk    [南京  ][市长  ]",
        "           [京市  ][长江  ]",
        "jieba  [南京市    ][长江  ]",
    ];
    assert_eq!(run.stdout.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn the_default_analyzers_are_compared_in_order() {
    let report = report(&varied(), "");
    let names: Vec<&Value> = report["analyzers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|analyzer| &analyzer["name"])
        .collect();
    assert_eq!(names, ["hybrid", "cjk", "jieba", "whitespace"]);
    assert_eq!(report["verdict"]["recommended"], "hybrid");
    let [hybrid, whitespace] = [0, 3].map(|n| &report["analyzers"][n]);
    assert_eq!(hybrid["findability"]["recall"], 1.0);
    assert_eq!(
        hybrid["findability"]["by_kind"].as_array().unwrap().len(),
        4
    );
    assert!(hybrid["significance"]["findability"].is_null());
    assert!(
        whitespace["significance"]["findability"]["p_value"]
            .as_f64()
            .unwrap()
            < 0.001
    );
}

#[test]
fn tokens_and_terms_are_counted() {
    let report = report(
        &corpus(&["人人为我", "我为人人"], ""),
        "-a hybrid,whitespace",
    );
    let counts = [0, 1].map(|n| {
        json!([
            report["analyzers"][n]["tokens"],
            report["analyzers"][n]["vocabulary"]
        ])
    });
    assert_eq!(counts, [json!([14, 8]), json!([2, 2])]);
    assert_eq!(report["analyzers"][0]["frequency_curve"][0], json!([1, 4]));
}

#[test]
fn misses_and_false_hits_are_counted_and_explained() {
    let sandbox = corpus(
        &["北京城很大", "北京，京城", "我家的小猫", "猫，动物"],
        "北京城\n猫\n火车\n",
    );
    let report = report(&sandbox, "-a cjk --queries queries.txt");
    let found = &report["analyzers"][0]["findability"];
    assert_eq!([&found["recall"], &found["precision"]], [0.75, 0.75]);
    assert_eq!(
        [&report["queries"]["scored"], &report["queries"]["absent"]],
        [2, 1]
    );
    assert_eq!(found["missed"][0]["document"], "corpus.txt:3");
    assert_eq!(found["missed"][0]["document_terms"], json!(["小猫"]));
    assert_eq!(found["false_hits"][0]["text"], "北京，京城");
}

#[test]
fn a_hit_in_the_other_script_counts_neither_way() {
    let report = report(
        &corpus(&["经济发展", "經濟發展"], "发展"),
        "-a hybrid,cjk --queries queries.txt",
    );
    let [hybrid, cjk] = [0, 1].map(|n| &report["analyzers"][n]["findability"]);
    assert_eq!([&hybrid["f1"], &cjk["f1"]], [1.0, 1.0]);
    assert_eq!([&hybrid["variant_hits"], &cjk["variant_hits"]], [1, 0]);
}

#[test]
fn a_lone_character_beside_latin_must_be_adjacent() {
    let report = report(
        &corpus(&["白色T恤", "T台上的抚恤金"], "T恤"),
        "-a hybrid --queries queries.txt",
    );
    assert_eq!(report["analyzers"][0]["findability"]["precision"], 1.0);
}

#[test]
fn a_lead_on_two_queries_decides_nothing() {
    let sandbox = corpus(&["经济发展很快", "小猫"], "发展\n猫\n");
    let verdict = &report(&sandbox, "-a cjk,hybrid --queries queries.txt")["verdict"];
    assert!(verdict["recommended"].is_null());
    let summary = verdict["summary"].as_str().unwrap();
    assert!(summary.contains("could be chance"), "{summary}");
}

#[test]
fn a_sample_is_seeded_and_announced() {
    let sandbox = varied();
    let findability = |seed| {
        report(&sandbox, &format!("-a cjk --sample 1K --seed {seed}"))["analyzers"][0]["findability"].take()
    };
    assert_eq!(findability(1), findability(1));
    assert_ne!(findability(1), findability(2));
    assert!(
        compare(&sandbox, "-a cjk --sample 1K")
            .stdout
            .starts_with("A random sample of ")
    );
    assert!(
        compare(&sandbox, "-a cjk")
            .stdout
            .starts_with("The whole corpus: 60 documents")
    );
}

#[test]
fn two_dictionaries_are_compared() {
    let sandbox = corpus(&["研究生命起源", "研究生命"], "");
    sandbox.write(
        "a.toml",
        "tokenizer = 'maxmatch'\nwords = ['研究', '生命', '起源']",
    );
    sandbox.write(
        "b.toml",
        "tokenizer = 'maxmatch'\nwords = ['研究生', '起源']",
    );
    sandbox.write("gold.txt", "研究 生命 起源");
    let report = report(&sandbox, "-a hybrid,a.toml,b.toml --gold gold.txt");
    let agreement = &report["agreement"][0];
    assert_eq!(agreement["analyzers"], json!(["a", "b"]));
    // Each makes three cuts, and they share one.
    assert!((agreement["boundary_agreement"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-9);
    assert_eq!(
        agreement["differences"][0]["cuts"],
        json!(["研究 生命", "研究生 命"])
    );
    assert_eq!(agreement["differences"][0]["count"], 2);
    assert_eq!(report["analyzers"][1]["segmentation"]["f1"], 1.0);
    assert_eq!(
        report["analyzers"][2]["significance"]["segmentation"]["against"],
        "a"
    );
}

#[test]
fn judged_queries_decide_the_verdict_and_can_be_the_corpus() {
    let sandbox = Sandbox::new();
    sandbox.write("set/corpus.jsonl", r#"{"_id":"a","text":"我家的小猫"}"#);
    sandbox.write("set/queries.jsonl", r#"{"_id":"1","text":"猫"}"#);
    sandbox.write("set/qrels.tsv", "1\ta\t1");
    let report = sandbox
        .run("compare --beir set -a cjk,hybrid --json".split(' '))
        .success()
        .json();
    assert_eq!(
        report["analyzers"][1]["significance"]["retrieval"]["difference"],
        1.0
    );
    assert!(
        report["verdict"]["summary"]
            .as_str()
            .unwrap()
            .contains("hybrid has the best nDCG@10")
    );
}

#[test]
fn a_suggested_dictionary_keeps_its_words_whole() {
    let sandbox = varied();
    compare(&sandbox, "-a cjk --suggest-dict words.txt").success();
    assert!(
        fs::read_to_string(sandbox.path("words.txt"))
            .unwrap()
            .starts_with("量子纠缠\n")
    );
    let cut =
        sandbox.run("compare --text 量子纠缠 -a cjk,jieba --user-dict words.txt --json".split(' '));
    assert_eq!(
        cut.success().json()["analyzers"][1]["tokens"][0]["text"],
        "量子纠缠"
    );
}

#[cfg(unix)]
#[test]
fn a_program_that_cuts_at_spaces_does_as_well_as_whitespace() {
    let sandbox = corpus(
        &["小猫 睡觉", "猫 吃 鱼", "Linux 系统"],
        "猫\n吃 鱼\nLinux 系统",
    );
    let report = report(&sandbox, "-a whitespace,exec:cat --queries queries.txt");
    assert_eq!(report["analyzers"][1]["name"], "exec:cat");
    assert_eq!(
        report["analyzers"][1]["findability"]["by_kind"],
        report["analyzers"][0]["findability"]["by_kind"]
    );
    assert_eq!(report["agreement"][0]["boundary_agreement"], 1.0);
}

#[cfg(unix)]
#[test]
fn a_program_matches_across_punctuation_as_the_built_in_segmenters_do() {
    let sandbox = corpus(&["人在", "人，在"], "人在");
    let program = "exec:sed -e 's/人/& /' -e 's/在/ &/'";
    let args = "compare corpus.txt --lines --queries queries.txt --json -a jieba -a".split(' ');
    let report = sandbox.run(args.chain([program])).success().json();
    let [jieba, program] = [0, 1].map(|n| &report["analyzers"][n]["findability"]["precision"]);
    assert_eq!(jieba, program);
}

#[test]
fn figures_depend_neither_on_the_path_nor_on_unused_dictionary_words() {
    let sandbox = varied();
    let text = fs::read(sandbox.path("corpus.txt")).unwrap();
    sandbox.write("another/much/longer/path.txt", text);
    let unused: String = (0..500).map(|n| format!("甲{n}乙\n")).collect();
    sandbox.write("unused.txt", unused);
    let figures = |args: &str| {
        let args = format!("compare {args} --lines -a unigram --sample 1K --json");
        let analyzer = sandbox.run(args.split(' ')).success().json()["analyzers"][0].take();
        json!([
            analyzer["tokens"],
            analyzer["index_bytes"],
            analyzer["findability"]["f1"]
        ])
    };
    let expected = figures("corpus.txt");
    assert_eq!(figures("another/much/longer/path.txt"), expected);
    assert_eq!(figures("corpus.txt --user-dict unused.txt"), expected);
}

#[test]
fn corpus_text_stays_text_on_the_page_and_the_terminal() {
    let sandbox = corpus(&["<script>小猫\u{1b}[2J</script>"], "猫");
    sandbox.write("odd.toml", "tokenizer = 'whitespace'\nname = '<b>\"'");
    let run = compare(
        &sandbox,
        "-a odd.toml,cjk --queries queries.txt --text <img> --html report.html",
    )
    .success();
    assert!(run.stdout.contains("script>小【猫】") && !run.stdout.contains('\u{1b}'));
    let page = fs::read_to_string(sandbox.path("report.html")).unwrap();
    assert!(page.contains("script&gt;小<mark>猫</mark>"));
    assert_eq!(page.matches("<svg").count(), 3);
    for forbidden in ["script>", "<b>", "<img", "http:", "https:", "url(", "NaN"] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
}

#[test]
fn csv_cells_are_never_formulas() {
    let sandbox = corpus(&["小猫"], "");
    sandbox.write("odd.toml", "tokenizer = 'hybrid'\nname = '=1+1'");
    let table = compare(&sandbox, "-a odd.toml --csv").success().stdout;
    assert!(
        table.starts_with("\"analyzer\",\"tokens\",") && table.contains("\n\"'=1+1\",3,3,"),
        "{table}"
    );
    let tokens = sandbox
        .run(["compare", "--text", "@SUM(A1)", "-a", "whitespace", "--csv"])
        .success();
    assert!(tokens.stdout.ends_with("\"'@SUM(A1)\",0,8,0\n"));
}

#[test]
fn text_with_no_chinese_gets_costs_and_no_advice() {
    let report = report(
        &corpus(&["only English", "!!!"], ""),
        "-a hybrid,cjk --html report.html",
    );
    assert_eq!(report["analyzers"][0]["tokens"], 2);
    assert!(report["verdict"]["recommended"].is_null());
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let sandbox = corpus(&["小猫"], "火车");
    for (args, message) in [
        ("-a cjk,cjk", "two analyzers are named"),
        ("-a cjk,jiba", "unknown analyzer"),
        (
            "-a cjk,hybrid --user-dict queries.txt",
            "--user-dict is for words, jieba",
        ),
        ("--html corpus.txt", "would be overwritten"),
        ("--html no/report.html", "folder does not exist"),
        ("--sample 500", "write a size"),
    ] {
        compare(&sandbox, args).exits(2).says(message);
    }
}
