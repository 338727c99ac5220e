//! The whole job of choosing an analyzer: a log, labels, diagnosis, experiments, tuning and a gate.

mod experiments;
mod judging;
mod logs;
mod manual;
mod pages;
mod tuning;
mod verdicts;

use std::fs;

use serde_json::{Value, json};
use zici_tests::{Run, Sandbox};

/// Thirty characters that are each a query, and that nothing else in the tests' texts holds.
const TOPICS: &str = "猫狗鱼鸟马牛羊猪鸡鸭鹅兔鼠虎龙蛇猴熊鹿狼狮象蜂蚁蟹虾龟鹰燕鹤";

fn run(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.run(args.split_whitespace())
}

fn answer(sandbox: &Sandbox, args: &str) -> Value {
    run(sandbox, &format!("{args} --json")).success().json()
}

fn read(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() < 1e-9,
        "{value} is not {expected}"
    );
}

/// Writes a BEIR folder from `(id, text)` documents and `(query, relevant id)` pairs.
fn write_set(
    sandbox: &Sandbox,
    name: &str,
    documents: &[(String, String)],
    queries: &[(String, String)],
) {
    let record = |id: &str, text: &str| format!("{}\n", json!({"_id": id, "text": text}));
    let corpus: String = documents
        .iter()
        .map(|(id, text)| record(id, text))
        .collect();
    let (mut texts, mut qrels) = (String::new(), String::new());
    for (number, (text, relevant)) in queries.iter().enumerate() {
        texts += &record(&format!("q{number}"), text);
        qrels += &format!("q{number}\t{relevant}\t1\n");
    }
    sandbox.write(format!("{name}/corpus.jsonl"), corpus);
    sandbox.write(format!("{name}/queries.jsonl"), texts);
    sandbox.write(format!("{name}/qrels.tsv"), qrels);
}

/// In `set`, each topic has a relevant document `00N`, which `cjk` cannot find, and another that
/// both `cjk` and `hybrid` find. `log.txt` lists the topics.
fn animals() -> Sandbox {
    let (sandbox, mut documents, mut queries) = (Sandbox::new(), Vec::new(), Vec::new());
    for (number, topic) in TOPICS.chars().enumerate() {
        documents.push((format!("00{number}"), format!("小{topic}和大{topic}")));
        documents.push((
            format!("other{number}"),
            format!("{topic}，只是顺便提到一下而已"),
        ));
        queries.push((topic.to_string(), format!("00{number}")));
    }
    write_set(&sandbox, "set", &documents, &queries);
    sandbox.write(
        "log.txt",
        TOPICS
            .chars()
            .flat_map(|topic| [topic, '\n'])
            .collect::<String>(),
    );
    sandbox
}

/// Fills the empty grades of a sheet, given each row's line.
fn graded(sheet: &str, grade: impl Fn(&str) -> Option<u8>) -> String {
    let row = |line: &str| match (line.strip_suffix("\"\""), grade(line)) {
        (Some(start), Some(grade)) => format!("{start}{grade}\n"),
        _ => format!("{line}\n"),
    };
    sheet.lines().map(row).collect()
}
