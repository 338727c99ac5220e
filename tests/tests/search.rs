//! `zici search` and `zici dump`.

use serde_json::{Value, json};
use zici_tests::{Run, Sandbox};

fn ids(results: &Value) -> Vec<&str> {
    results["hits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["id"].as_str().unwrap())
        .collect()
}

fn indexed(records: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "docs.jsonl",
        records
            .iter()
            .map(|record| format!("{record}\n"))
            .collect::<String>(),
    );
    sandbox
        .run(["index", "docs.jsonl", "-o", "index"])
        .success();
    sandbox
}

fn animals() -> Sandbox {
    indexed(&[
        json!({"id": "a", "title": "小貓", "text": "小猫在晒太阳"}),
        json!({"id": "b", "text": "小狗追猫"}),
        json!({"id": "c", "text": "小鸟\u{1b}[2J"}),
    ])
}

/// The cases are model-written and model-labelled.
#[test]
fn each_case_finds_and_marks_what_it_should() {
    for line in include_str!("../cases/search.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let records: Vec<Value> = case["docs"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(id, text)| json!({"id": id, "text": text}))
            .collect();
        let (is_exact, expected) = (case["exact"] == true, case["expect"].as_array().unwrap());
        let mut arguments = vec!["search", "--json", "index"];
        arguments.extend(
            is_exact
                .then_some("--exact")
                .into_iter()
                .chain(["--", case["query"].as_str().unwrap()]),
        );
        let results = indexed(&records)
            .run(arguments)
            .exits(i32::from(expected.is_empty()))
            .json();
        let mut found = ids(&results);
        found.truncate(if is_exact { usize::MAX } else { expected.len() });
        found.sort_unstable();
        assert_eq!(json!(found), case["expect"], "{}", case["id"]);
        for (hit, id) in results["hits"]
            .as_array()
            .unwrap()
            .iter()
            .zip(ids(&results))
            .filter(|(_, id)| !case["highlight"][id].is_null())
        {
            let text = case["docs"][id].as_str().unwrap();
            let matches: Vec<(usize, usize)> =
                serde_json::from_value(hit["matches"].clone()).unwrap();
            let marked: Vec<&str> = matches
                .iter()
                .map(|&(start, end)| &text[start..end])
                .collect();
            assert_eq!(json!(marked), case["highlight"][id], "{}", case["id"]);
        }
    }
}

#[test]
fn the_mapreduce_textbook_example() {
    let sandbox = Sandbox::new();
    sandbox.write("file1.txt", "MapReduce is simple");
    sandbox.write("file2.txt", "MapReduce is powerful is simple");
    sandbox.write("file3.txt", "Hello MapReduce bye MapReduce");
    sandbox
        .run(["index", ".", "-o", "index", "-a", "whitespace"])
        .success();
    assert_eq!(
        sandbox.run(["dump", "index"]).success().stdout,
        "Hello\tfile3.txt:1;\n\
         MapReduce\tfile1.txt:1;file2.txt:1;file3.txt:2;\n\
         bye\tfile3.txt:1;\n\
         is\tfile1.txt:1;file2.txt:2;\n\
         powerful\tfile2.txt:1;\n\
         simple\tfile1.txt:1;file2.txt:1;\n"
    );
    let all = sandbox
        .run([
            "search",
            "--json",
            "index",
            "--all",
            "MapReduce",
            "is",
            "simple",
        ])
        .json();
    assert_eq!(ids(&all), ["file1.txt", "file2.txt"]);
    assert_eq!(
        ids(&sandbox
            .run(["search", "--json", "index", "\"MapReduce is simple\""])
            .json()),
        ["file1.txt"]
    );
}

#[test]
fn dump_counts_a_file_of_many_batches_once() {
    let sandbox = Sandbox::new();
    sandbox.write("big.txt", "MapReduce 简单\n".repeat(400_000));
    sandbox
        .run([
            "index",
            "big.txt",
            "-o",
            "index",
            "-a",
            "whitespace",
            "--memory",
            "1M",
        ])
        .success();
    assert_eq!(
        sandbox.run(["dump", "index"]).stdout,
        "MapReduce\tbig.txt:400000;\n简单\tbig.txt:400000;\n"
    );
}

#[test]
fn dump_escapes_ids_and_sorts_all_terms_by_bytes() {
    let sandbox = indexed(&[json!({"id": "a;b:c\td\\", "title": "猫", "text": "猫 z 😀 é"})]);
    let lines: Vec<String> = sandbox
        .run(["dump", "index"])
        .stdout
        .lines()
        .map(str::to_owned)
        .collect();
    assert!(
        lines.contains(&"猫\ta\\;b\\:c\\td\\\\:2;".to_owned()),
        "{lines:?}"
    );
    assert!(lines.len() >= 3 && lines.is_sorted());
}

#[test]
fn json_has_the_promised_fields() {
    let sandbox = animals();
    let results = sandbox
        .run(["search", "index", "小猫", "--json", "-k", "1"])
        .success()
        .json();
    let hit = &results["hits"][0];
    assert!(
        results["query"] == "小猫" && results["micros"].is_number() && hit["score"].is_number()
    );
    assert_eq!([&hit["title"], &hit["snippet"]], ["小貓", "小猫在晒太阳"]);
    assert_eq!(
        [&hit["matches"], &hit["title_matches"]],
        [&json!([[0, 6]]); 2]
    );
    let bare = sandbox
        .run([
            "search",
            "index",
            "小",
            "--json",
            "-k",
            "0",
            "--no-snippets",
        ])
        .json();
    assert_eq!(ids(&bare).len(), 3);
    assert_eq!(
        bare["hits"][0]
            .as_object()
            .unwrap()
            .keys()
            .collect::<Vec<_>>(),
        ["id", "score"]
    );
}

#[test]
fn plain_output_marks_matches_and_escapes_control_characters() {
    let shown = animals()
        .run(["search", "index", "--exact", "鸟"])
        .success()
        .stdout;
    assert!(shown.ends_with("    小[[鸟]]\\u{1b}[2J\n"), "{shown:?}");
}

#[test]
fn the_exit_status_tells_no_hit_from_an_error() {
    let sandbox = animals();
    assert_eq!(
        sandbox
            .run(["search", "index", "鱼", "--json"])
            .exits(1)
            .json()["hits"],
        json!([])
    );
    sandbox.run(["search", "index", ""]).exits(1);
    sandbox
        .run(["search", "nowhere", "鱼"])
        .exits(2)
        .says("nowhere");
    sandbox.run(["search", "index"]).exits(2).says("query");
    sandbox
        .run(["search", "index", "猫", "-a", "cjk"])
        .exits(2)
        .says("zici index OLD_INDEX");
}

#[test]
fn explanations_name_terms_and_reasons() {
    let sandbox = animals();
    let explained = sandbox
        .run(["search", "index", "小貓", "--explain"])
        .success()
        .stdout;
    assert!(
        explained.contains("1  小猫\n") && explained.contains("小猫  1 in text, 1 in title"),
        "{explained}"
    );
    let verdict = sandbox
        .run(["search", "index", "\"小猫\"", "--explain-id", "b"])
        .exits(1)
        .stdout;
    assert!(
        verdict.starts_with("b does not match: it lacks the text \"小猫\""),
        "{verdict}"
    );
}

#[test]
fn files_are_searched_through_a_temporary_index_that_is_removed() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.txt", "知識產權");
    sandbox.write("b.txt", "产权交易");
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let run = Run::of(sandbox.zici().env("TMPDIR", sandbox.path("tmp")).args([
        "search",
        "--json",
        "notes",
        "b.txt",
        "知识产权",
    ]));
    assert_eq!(ids(&run.success().json()), ["notes/a.txt", "b.txt"]);
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_file_of_queries_is_answered_in_order_however_it_was_saved() {
    let sandbox = animals();
    // 猫 -狗, a blank line and 鱼, in GBK with CRLF.
    sandbox.write("queries.txt", b"\xc3\xa8 -\xb9\xb7\r\n\r\n\xd3\xe3\r\n");
    let answers = sandbox
        .run([
            "search",
            "index",
            "--queries",
            "queries.txt",
            "--json",
            "--threads",
            "2",
        ])
        .success()
        .json_lines();
    assert_eq!(
        answers.iter().map(ids).collect::<Vec<_>>(),
        [vec!["a"], vec![]]
    );
    assert_eq!([&answers[1]["query"], &answers[1]["query_id"]], ["鱼", "3"]);
}

#[test]
fn queries_with_ids_are_read_from_standard_input() {
    let sandbox = animals();
    let mut command = sandbox.zici();
    command.args(["search", "index", "--queries", "-", "--json"]);
    let answer = zici_tests::Run::with_stdin(&mut command, "# log\nq7\t猫\n".as_bytes()).json();
    assert_eq!([&answer["query_id"], &answer["query"]], ["q7", "猫"]);
}

#[test]
fn beir_queries_have_no_syntax_and_give_a_trec_run() {
    let sandbox = animals();
    sandbox.write(
        "queries.jsonl",
        "\u{feff}{\"_id\": \"q1\", \"text\": \"-狗\"}\n",
    );
    let run = sandbox
        .run(["search", "index", "--queries", "queries.jsonl", "--trec"])
        .success()
        .stdout;
    assert!(
        run.starts_with("q1 Q0 b 1 ") && run.ends_with(" zici\n") && run.lines().count() == 1,
        "{run}"
    );
    sandbox.write(
        "broken.jsonl",
        "{\"_id\": \"q1\", \"text\": \"猫\"}\n{\"_id\": \n",
    );
    sandbox
        .run(["search", "index", "--queries", "broken.jsonl"])
        .exits(2)
        .says("broken.jsonl:2");
}
