//! Records through the binary: nothing is lost, the rest and fields are kept, and both come back out.

use serde_json::{Value, json};
use zici_tests::{Run, Sandbox};

fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(line.split(' '))
}

fn found(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let results = run(sandbox, &format!("search --json -k 0 {line}")).json();
    let ids = results["hits"].as_array().unwrap().iter();
    let mut ids: Vec<_> = ids
        .map(|hit| hit["id"].as_str().unwrap().to_owned())
        .collect();
    ids.sort();
    ids
}

fn exported(sandbox: &Sandbox, index: &str) -> Vec<Value> {
    let mut documents = sandbox.run(["export", index]).success().json_lines();
    documents.sort_by_key(|document| document["id"].to_string());
    documents
}

const SHOP: &str = "编号,内容,价格,日期,店\na,固态电池,\"1,299\",2024年3月5日,东门\nb,液态电池,￥89.5,2023/1/2,2024\n";

#[test]
fn no_row_of_an_ordinary_folder_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in/chat.csv",
        "时间,发送人,类型,消息\n10:00,张三,文本,学习吗\n10:01,李四,文本,在学习\n",
    );
    sandbox.write("in/empty.jsonl", r#"{"text":"","content":"好好学习"}"#);
    sandbox.write("in/gbk.txt", b"\xD1\xA7\xCF\xB0");
    run(&sandbox, "index in -o x --strict")
        .success()
        .says("has no text column");
    assert_eq!(
        found(&sandbox, "x --exact 学习"),
        [
            "in/chat.csv:2",
            "in/chat.csv:3",
            "in/empty.jsonl:1",
            "in/gbk.txt"
        ]
    );
}

#[test]
fn a_damaged_start_loses_no_other_record_even_in_a_sync() {
    let sandbox = Sandbox::new();
    let lines = (0..200).map(|n| format!("{{\"id\":\"r{n}\",\"text\":\"电池{n}\"}}\n"));
    let mut bytes = lines.collect::<String>().into_bytes();
    sandbox.write("in/a.jsonl", &bytes);
    run(&sandbox, "index in -o x").success();
    bytes[..1024].fill(0);
    sandbox.write("in/a.jsonl", &bytes);
    run(&sandbox, "add x in --sync")
        .success()
        .says("in/a.jsonl:1: binary data");
    assert_eq!(found(&sandbox, "x 电池").len(), 200);
    assert!(run(&sandbox, "extract --json in").json_lines().len() > 165);
}

#[test]
fn a_build_names_its_other_columns_once() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", SHOP);
    sandbox.write("in/b.csv", SHOP);
    let stderr = run(&sandbox, "index in -o x").success().stderr;
    for note in [
        "\"价格\", \"日期\", \"店\" as the rest",
        "价格:number, 日期:date, 店:keyword could be",
    ] {
        assert_eq!(stderr.matches(note).count(), 1, "{stderr}");
    }
    assert_eq!(
        run(&sandbox, "index in -o x --no-rest --all-fields")
            .success()
            .stderr,
        ""
    );
}

#[test]
fn one_wrong_name_gives_one_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.jsonl", "{\"问\":\"好\"}\n".repeat(2000));
    sandbox.write("in/b.jsonl", "{\"答\":\"好\"}\n");
    let built = run(&sandbox, "index in -o x --text-field 答 --json")
        .success()
        .says("and 1996 more");
    assert_eq!(
        (
            built.stderr.matches("warning").count(),
            &built.json()["skipped"]
        ),
        (1, &json!(2000))
    );
    run(
        &sandbox,
        "index in/b.jsonl -o x --text-field 答 --field 价格",
    )
    .success()
    .says("--field \"价格\": no record has it (found \"答\")");
}

#[test]
fn a_bad_value_is_named_and_its_document_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", format!("{SHOP}c,旧电池,面议,01/02/2024,西门\n"));
    run(
        &sandbox,
        "index a.csv -o x --field 价格:number --field 日期:date --field 店 --strict",
    )
    .success()
    .says("a.csv:4: 价格: \"面议\" is not a number")
    .says("a.csv:4: 日期: \"01/02/2024\" is ambiguous");
    let fields: Vec<_> = exported(&sandbox, "x")
        .iter()
        .map(|d| d["fields"].clone())
        .collect();
    assert_eq!(
        fields[0],
        json!({"价格": 1299, "日期": "2024-03-05", "店": "东门"})
    );
    assert_eq!(fields[2], json!({"店": "西门"}));
    run(&sandbox, "index a.csv -o y --all-fields")
        .success()
        .says("is ambiguous");
}

#[test]
fn an_index_keeps_its_fields_through_adds_and_reanalysis() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", SHOP);
    sandbox.write(
        "b.jsonl",
        r#"{"id":"c","text":"电池","价格":5,"meta":{"tags":["新","快"]}}"#,
    );
    run(&sandbox, "index a.csv -o x --field 价格:number").success();
    run(&sandbox, "add x b.jsonl --field meta.tags").success();
    run(&sandbox, "add x b.jsonl --field 价格:date")
        .exits(2)
        .says("is a number");
    run(&sandbox, "index x -o y -a cjk").success();
    for index in ["x", "y"] {
        assert_eq!(
            found(&sandbox, &format!("{index} 电池 --filter 价格<100")),
            ["b", "c"]
        );
        assert_eq!(
            found(&sandbox, &format!("{index} 电池 --filter meta.tags=快")),
            ["c"]
        );
    }
}

#[test]
fn kinds_come_from_the_first_thousand_values_wherever_they_are() {
    let sandbox = Sandbox::new();
    let padding = "长".repeat(600);
    let record = |n| {
        let value = |last_number| {
            if n > last_number {
                json!("九")
            } else {
                json!(n)
            }
        };
        let mut record = json!({"id": n, "text": padding, "甲": value(999), "乙": value(1000)});
        if n == 1500 {
            record["迟"] = json!("2024-03-05");
        }
        format!("{record}\n")
    };
    let input: String = (1..=1500).map(record).collect();
    sandbox.write("a.jsonl", &input);
    for line in ["a.jsonl --threads 1", "a.jsonl --threads 4", "-"] {
        let mut command = sandbox.zici();
        command.args(format!("index -o x --all-fields {line}").split(' '));
        Run::with_stdin(&mut command, input.as_bytes())
            .success()
            .says(":1001: 乙");
        let documents = exported(&sandbox, "x");
        let kinds = |id: &str| &documents.iter().find(|d| d["id"] == id).unwrap()["kinds"];
        assert_eq!(*kinds("1"), json!({"甲": "keyword", "乙": "number"}));
        assert_eq!(kinds("1500")["迟"], "date");
    }
}

#[test]
fn what_extract_and_export_print_reads_back_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", SHOP);
    sandbox.write(
        "in/b.jsonl",
        r#"{"id":"c","text":"","tags":["一"],"meta":{"年":"2024"},"encoding":"GBK"}"#,
    );
    sandbox.write(
        "in/c.html",
        "<nav><a href=/>首页</a></nav><p>本周三上午停水，请提前储水。</p>",
    );
    run(&sandbox, "index in -o x --all-fields").success();
    let documents = exported(&sandbox, "x");
    assert_eq!(documents[0]["rest"], "1,299\t2024年3月5日\t东门");
    assert_eq!(
        documents[2]["fields"],
        json!({"tags": ["一"], "meta.年": 2024, "encoding": "GBK"})
    );
    for line in ["export x", "extract --json --all-fields in"] {
        sandbox.write("out.jsonl", run(&sandbox, line).success().stdout);
        assert_eq!(
            run(&sandbox, "index out.jsonl -o y --force")
                .success()
                .stderr,
            ""
        );
        assert_eq!(exported(&sandbox, "y"), documents);
    }
}

#[test]
fn the_rest_of_a_page_and_a_files_name_are_found() {
    let sandbox = Sandbox::new();
    let page =
        "<article><p>本周三上午停水，请提前储水。</p></article><div class=comments>知道了</div>";
    sandbox.write("in/物业通告.html", page);
    sandbox.write("in/a.csv", SHOP);
    run(&sandbox, "index in -o x").success();
    run(&sandbox, "index in -o y --no-rest").success();
    for (query, id) in [
        ("知道了", "in/物业通告.html"),
        ("物业通告", "in/物业通告.html"),
        ("东门", "a"),
    ] {
        assert_eq!(found(&sandbox, &format!("x --exact {query}")), [id]);
        run(&sandbox, &format!("search y --exact {query}")).exits(1);
    }
}

#[test]
fn documents_that_are_not_read_are_named_and_a_jobs_own_files_are_not_input() {
    let sandbox = Sandbox::new();
    sandbox.write("in/part-00000", r#"{"text":"电池"}"#);
    sandbox.write("in/_temporary/0/part-00001", r#"{"text":"电池"}"#);
    sandbox.write("in/_SUCCESS", r#"{"committer":"magic"}"#);
    for name in ["a.doc", "b.DOC", "c.png"] {
        sandbox.write(format!("in/{name}"), [0, 1, 2, 0, 255].repeat(99));
    }
    let built = run(&sandbox, "index in -o x --strict")
        .success()
        .says("in/a.doc: not a kind of file");
    assert!(
        built.stdout.contains("5 skipped (2 .doc, 1 .png)") && !built.stderr.contains("png"),
        "{built:?}"
    );
    assert_eq!(found(&sandbox, "x 电池"), ["in/part-00000:1"]);
}

#[test]
fn a_sync_replaces_a_files_passages_together() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.txt", "电池一。电池二。电池三。");
    sandbox.write("one.csv", "id,text\n1,电池甲。电池乙。\n2,电池丙。\n");
    sandbox.write("two.csv", "id,text\n1,电池丁。\n2,电池戊。\n");
    run(&sandbox, "index in one.csv -o x --passages 4").success();
    assert_eq!(found(&sandbox, "x 电池 --filter parent=in/a.txt").len(), 3);
    sandbox.write("in/a.txt", "电池四。电池五。");
    run(&sandbox, "add x in --sync").success();
    assert_eq!(
        found(&sandbox, "x 电池 --filter parent=in/a.txt"),
        ["in/a.txt#1", "in/a.txt#2"]
    );
    run(&sandbox, "add x two.csv --passages 4").success();
    assert_eq!(found(&sandbox, "x 电池").len(), 7);
}
