//! Queries as people type them, through the command line and the server.

use serde_json::{Value, json};
use zici_tests::{Answer, Run, Sandbox, Served};

fn get(served: &Served, path: &str, params: &[(&str, &str)]) -> Answer {
    let encode = |text: &str| {
        text.bytes()
            .map(|byte| format!("%{byte:02X}"))
            .collect::<String>()
    };
    let params: Vec<String> = params
        .iter()
        .map(|(name, value)| format!("{name}={}", encode(value)))
        .collect();
    served.get(&format!("{path}?{}", params.join("&")))
}

fn ids(results: &Value) -> Vec<&str> {
    let hits = results["hits"].as_array().unwrap().iter();
    let mut ids: Vec<&str> = hits.map(|hit| hit["id"].as_str().unwrap()).collect();
    ids.sort_unstable();
    ids
}

fn indexed(records: impl IntoIterator<Item = Value>, flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let lines: String = records
        .into_iter()
        .map(|record| format!("{record}\n"))
        .collect();
    sandbox.write("docs.jsonl", lines);
    sandbox
        .run([&["index", "docs.jsonl", "-o", "index"], flags].concat())
        .success();
    sandbox
}

fn shop() -> Sandbox {
    let records = [
        json!({"id": "a", "title": "手机", "text": "固态电池，见第12条。頭髮", "来源": "新华社", "price": 100}),
        json!({"id": "b", "text": "电池回收。出發", "来源": "人民 日报", "price": 300, "rest": "记者<王小明>"}),
        json!({"id": "c", "text": "price:abc 的天气", "来源": "新华社"}),
    ];
    indexed(records, &["--field", "来源", "--field", "price:number"])
}

fn search(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox
        .run([&["search", "index", "--json"], args].concat())
        .json()
}

#[test]
fn a_field_in_the_query_filters() {
    let sandbox = shop();
    for (query, expected) in [
        ("电池 来源：新华社", &["a"][..]),
        ("来源:新华社", &["a", "c"]),
        ("来源:新华社 -电池", &["c"]),
        ("电池 来源:新华社 来源:“人民 日报”", &["a", "b"]),
        ("电池 -来源:新华社", &["b"]),
        ("PRICE:>=200", &["b"]),
        ("price:(100 OR 300) 回收", &["b"]),
        ("price:300 OR 天气", &["b", "c"]),
        ("price:abc", &["c"]),
        ("作者:电池", &["a", "b"]),
    ] {
        let results = search(&sandbox, &["--total", "--", query]);
        assert_eq!(
            (ids(&results), &results["total"]),
            (expected.into(), &expected.len().into()),
            "{query}"
        );
    }
}

#[test]
fn the_command_line_and_the_api_take_the_same_options() {
    let sandbox = shop();
    let served = Served::start(&sandbox, &["index"]);
    for (query, name, value, expected) in [
        (r"第\d+条", "regex", "", &["a"][..]),
        ("髮", "verbatim", "", &["a"]),
        ("电池 -回收", "plain", "", &["a", "b"]),
        ("回收电池", "match", "words", &["b"]),
        ("王小明", "exact", "", &["b"]),
    ] {
        let flag = format!("--{name}{}{value}", if value.is_empty() { "" } else { "=" });
        assert_eq!(ids(&search(&sandbox, &[&flag, query])), expected, "{flag}");
        let value = if value.is_empty() { "1" } else { value };
        let answer = get(&served, "/api/search", &[("q", query), (name, value)]);
        assert_eq!(ids(&answer.json()), expected, "{name}");
    }
    let page = get(&served, "/document", &[("id", "b"), ("q", "王小明")]);
    assert!(page.body.contains("王小明</mark>"), "{}", page.body);

    let run = |args: &[&str]| sandbox.run([&["search", "index"], args].concat());
    run(&["--regex", "(电池"]).exits(2).says("unclosed group");
    run(&["--regex", "--exact", "电池"])
        .exits(2)
        .says("give one of them");
    run(&["电池", "--timeout", "0.000000001"])
        .exits(2)
        .says("time limit");
    run(&["电池 -回收 -固态"])
        .exits(1)
        .says("after the condition -固态");
    run(&["电池 -回收", "--filter", "price>200"])
        .exits(1)
        .says("after the condition price>200");
    assert!(
        run(&["--explain", "电池 OR 天气"])
            .stdout
            .contains(r#"query or(word("电池"), word("天气"))"#)
    );
    let mut batch = sandbox.zici();
    batch.args(["search", "index", "--json", "--queries", "-"]);
    let answers = Run::with_stdin(&mut batch, "天气\n回收\n".as_bytes())
        .success()
        .json_lines();
    assert_eq!(answers.iter().map(ids).collect::<Vec<_>>(), [["c"], ["b"]]);
}

#[test]
fn stored_defaults_hold_for_every_way_in_and_outlast_changes() {
    let sandbox = shop();
    let configure = |args: &[&str]| sandbox.run([&["configure", "index", "--json"], args].concat());
    let constants =
        "--k1 2 --b 0.1 --title-weight 9 --pair-weight 2 --word-weight 3 --question-weight 1";
    let (constants, query): (Vec<&str>, _) = (constants.split(' ').collect(), "什么手机电池 abc");
    let tuned = search(&sandbox, &[&constants[..], &[query]].concat())["hits"].clone();
    assert_ne!(search(&sandbox, &[query])["hits"], tuned);

    let stored = configure(&constants).json();
    assert_eq!(search(&sandbox, &[query])["hits"], tuned);
    let served = Served::start(&sandbox, &["index"]);
    assert_eq!(
        get(&served, "/api/search", &[("q", query)]).json()["hits"],
        tuned
    );
    assert_ne!(search(&sandbox, &["--k1", "1", query])["hits"], tuned);

    configure(&["--k1", "1", "--b", "7"])
        .exits(2)
        .says("b must be");
    configure(&["--unset", "k"]).exits(2).says("only for match");
    for change in [
        &["delete", "index", "c"][..],
        &["merge", "index"],
        &["index", "docs.jsonl", "-o", "index"],
    ] {
        sandbox.run(change).success();
        assert_eq!(configure(&[]).json(), stored);
    }
    sandbox.run(["index", "index", "-o", "copy"]).success();
    assert_eq!(sandbox.run(["configure", "copy", "--json"]).json(), stored);
    assert!(configure(&["--unset", "title-weight"]).json()["title_weight"].is_null());
    assert_eq!(
        configure(&["--reset", "--match", "all"]).json(),
        json!({"match": "all"})
    );
    assert_eq!(ids(&search(&sandbox, &["电池 回收"])), ["b"]);
}

#[test]
fn a_flag_that_can_have_no_effect_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.txt", "手机");
    let run = |line: &str| sandbox.run(line.split(' ')).success();
    run("index notes -o index");
    run("search index 手机 --glob *.md").says("no effect on an index");
    run("search index --exact 手机 --pinyin").says("--pinyin has no effect");
    run("search index --regex 手机 --synonyms tw").says("--synonyms has no effect");
    run("configure index --pinyin");
    for line in [
        "search notes 手机 --glob *.txt",
        "search index --exact 手机",
        "search index --exact 手机 --pinyin=0",
    ] {
        assert_eq!(run(line).stderr, "", "{line}");
    }
}
