//! `zici extract`, and the behaviour that every command shares: exit status, pipes, escaping.

use serde_json::json;
use zici_tests::{Run, Sandbox, workspace_root, zici};

#[test]
fn json_has_the_id_title_text_and_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.jsonl",
        r#"{"id": 7, "title": "题\u76ee", "text": "正文\n第二行"}"#,
    );
    assert_eq!(
        sandbox
            .run(["extract", "--json", "a.jsonl"])
            .success()
            .json(),
        json!({"id": "7", "title": "题目", "text": "正文\n第二行", "encoding": "UTF-8"})
    );
}

#[test]
fn all_text_keeps_the_navigation_that_main_text_drops() {
    let page = workspace_root().join("corpora/samples/08-充电桩.html");
    let main = Run::of(zici().arg("extract").arg(&page)).success().stdout;
    let all = Run::of(zici().args(["extract", "--all-text"]).arg(&page))
        .success()
        .stdout;
    assert!(
        main.contains("(UTF-8)\n老旧小区装上了充电桩\n小区里的新能源汽车"),
        "{main}"
    );
    for furniture in ["首页", "分享到", "十八路", "版权所有"] {
        assert!(
            all.contains(furniture) && !main.contains(furniture),
            "{furniture}"
        );
    }
}

#[test]
fn every_sample_is_read_without_a_warning() {
    let samples = workspace_root().join("corpora/samples");
    let run = Run::of(zici().args(["extract", "--json"]).arg(samples)).success();
    assert_eq!((run.json_lines().len(), &*run.stderr), (14, ""));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", r#"{"id": "a\nb", "text": "红\u001b[31m\t字"}"#);
    let run = sandbox.run(["extract", "a.jsonl"]).success();
    assert_eq!(run.stdout, "a\\nb (UTF-8)\n红\\u{1b}[31m\t字\n\n");
}

#[test]
fn eval_extraction_scores_pages_against_their_gold_text() {
    let sandbox = Sandbox::new();
    sandbox.write("pages/a.html", "<nav>首页导航</nav><p>今天晴朗。</p>");
    sandbox.write("gold.jsonl", r#"{"file": "a.html", "text": "今天晴朗。"}"#);
    let main = sandbox.run(["eval", "extraction", "gold.jsonl"]).success();
    assert!(
        main.stdout.contains("F1          1.0000"),
        "{}",
        main.stdout
    );
    let all = sandbox
        .run(["eval", "extraction", "--json", "--all-text", "gold.jsonl"])
        .success()
        .json();
    assert_eq!(
        [&all["precision"], &all["recall"], &all["pages"]],
        [&json!(0.5), &json!(1.0), &json!(1)]
    );
}
