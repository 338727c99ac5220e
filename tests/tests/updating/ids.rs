//! Which id each document gets.

use std::fs;

use zici_tests::Sandbox;

use crate::support::*;

fn two_tables() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("data/a.csv", table(&["甲的", "乙的", "丙的"]));
    sandbox.write("data/b.csv", table(&["丁的", "戊的"]));
    sandbox
}

const ALL_FIVE: [&str; 5] = [
    "1=甲的",
    "1@data/b.csv:2=丁的",
    "2=乙的",
    "2@data/b.csv:3=戊的",
    "3=丙的",
];

#[test]
fn two_tables_that_each_count_from_1_keep_every_row() {
    let sandbox = two_tables();
    let built = zici(&sandbox, "index data -o index --strict --shards 7 --json").success();
    let summary = built.says("data/b.csv:2").json();
    assert_eq!(
        (&summary["qualified"], &summary["replaced"]),
        (&2.into(), &0.into())
    );
    assert_eq!(listed(&sandbox, "index"), ALL_FIVE);
    zici(&sandbox, "check index").success();
    zici(&sandbox, "search data 乙").success();

    let again = zici(&sandbox, "add index data/b.csv data/a.csv --sync --json").success();
    assert_eq!(
        (again.json()["unchanged"].as_u64(), &*again.stderr),
        (Some(5), "")
    );
    zici(&sandbox, "delete index 1")
        .success()
        .says("1@data/b.csv:2");
    zici(&sandbox, "delete index 2@data/b.csv:3").success();
    assert_eq!(
        listed(&sandbox, "index"),
        [ALL_FIVE[1], ALL_FIVE[2], ALL_FIVE[4]]
    );
}

#[test]
fn row_numbers_update_their_own_file_and_never_another() {
    let sandbox = two_tables();
    zici(&sandbox, "index data/a.csv -o index").success();
    let added = zici(&sandbox, "add index data/b.csv")
        .success()
        .says("a document of data/a.csv");
    assert!(added.stdout.contains("1@data/b.csv:2"), "{}", added.stdout);
    assert_eq!(listed(&sandbox, "index"), ALL_FIVE);

    sandbox.write("data/b.csv", "名单\n\n编号,内容\n1,新的\n3,己的\n");
    zici(&sandbox, "add index data/b.csv --sync").success();
    let expected = [
        "1=甲的",
        "1@data/b.csv:2=新的",
        "2=乙的",
        "3=丙的",
        "3@data/b.csv:5=己的",
    ];
    assert_eq!(listed(&sandbox, "index"), expected);

    zici(&sandbox, "add index data/b.csv --duplicates replace").success();
    assert_eq!(listed(&sandbox, "index"), ["1=新的", "2=乙的", "3=己的"]);
}

#[test]
fn other_ids_update_from_any_later_command() {
    let sandbox = two_tables();
    zici(&sandbox, "index data/a.csv -o index").success();
    sandbox.write("one.csv", table(&["一的"]));
    sandbox.write("some.jsonl", records(&[("3", "三的"), ("9", "九的")]));
    zici(&sandbox, "add index one.csv some.jsonl").success();
    assert_eq!(
        listed(&sandbox, "index"),
        ["1=一的", "2=乙的", "3=三的", "9=九的"]
    );
    piped(
        &sandbox,
        "add index -",
        &records(&[("1", "新的"), ("2", "二的")]),
    )
    .success();
    assert_eq!(
        listed(&sandbox, "index"),
        ["1=新的", "2=二的", "3=三的", "9=九的"]
    );
}

#[test]
fn a_clash_can_be_an_error_or_replace() {
    let sandbox = two_tables();
    zici(&sandbox, "index data -o index --duplicates error")
        .exits(2)
        .says("data/b.csv:2");
    assert!(!sandbox.path("index").exists());
    zici(&sandbox, "index data -o index --duplicates replace").success();
    zici(&sandbox, "add index data --sync").success();
    assert_eq!(listed(&sandbox, "index"), ["1=丁的", "2=戊的", "3=丙的"]);
}

#[test]
fn equal_records_are_one_document_which_outlives_either_file() {
    let sandbox = Sandbox::new();
    for name in ["data/a.csv", "data/copy.csv"] {
        sandbox.write(name, table(&["甲的", "乙的"]));
    }
    let summary = zici(&sandbox, "index data data/a.csv -o index --json").json();
    assert_eq!(
        (&summary["documents"], &summary["repeated"]),
        (&2.into(), &2.into())
    );
    fs::remove_file(sandbox.path("data/a.csv")).unwrap();
    zici(&sandbox, "add index data --sync").success();
    assert_eq!(listed(&sandbox, "index"), ["1=甲的", "2=乙的"]);
}

#[test]
fn twins_of_one_file_keep_their_ids_when_lines_shift() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.jsonl",
        records(&[("x", "一的"), ("x", "二的"), ("x", "三的")]),
    );
    zici(&sandbox, "index a.jsonl -o index").success();
    sandbox.write(
        "a.jsonl",
        records(&[("y", "他的"), ("x", "三的"), ("x", "改的"), ("x", "一的")]),
    );
    zici(&sandbox, "add index a.jsonl --sync").success();
    let expected = ["x=一的", "x@a.jsonl:2=改的", "x@a.jsonl:3=三的", "y=他的"];
    assert_eq!(listed(&sandbox, "index"), expected);
}

#[test]
fn batches_without_ids_from_standard_input_add_up() {
    let sandbox = Sandbox::new();
    piped(&sandbox, "index - -o index --lines", "甲的\n乙的\n").success();
    for _ in 0..2 {
        piped(&sandbox, "add index - --lines", "丙的\n乙的\n").success();
        piped(&sandbox, "add index -", "{\"text\":\"丁的\"}\n").success();
    }
    let mut texts: Vec<_> = documents(&sandbox, "index").into_values().collect();
    texts.sort();
    assert_eq!(texts, ["丁的", "丙的", "乙的", "甲的"]);
}

#[test]
fn a_file_is_known_by_where_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("a/README.md", "甲的");
    sandbox.write("b/README.md", "乙的");
    zici_in(&sandbox, "a", "index . -o ../index").success();
    zici_in(&sandbox, "b", "add ../index README.md").success();
    sandbox.write("a/README.md", "丙的");
    sandbox.write("b/README.md", "丁的");
    zici(
        &sandbox,
        &format!("add index {} b/../b", sandbox.path("a").display()),
    )
    .success();
    assert_eq!(
        listed(&sandbox, "index"),
        ["README.md=丙的", "README.md@b:1=丁的"]
    );
}

#[test]
fn an_overlong_id_is_a_bad_record() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.jsonl",
        records(&[("x".repeat(70_000), "甲的"), ("b".into(), "乙的")]),
    );
    zici(&sandbox, "index a.jsonl -o index")
        .success()
        .says("a.jsonl:1");
    assert_eq!(listed(&sandbox, "index"), ["b=乙的"]);
    zici(&sandbox, "index a.jsonl -o index --strict")
        .exits(2)
        .says("a.jsonl:1");
}

#[test]
fn ids_do_not_depend_on_threads_shards_or_memory() {
    let sandbox = Sandbox::new();
    // Several batches, and with little memory several segments, with clashes between them all.
    let padding = "x".repeat(500);
    let line = |n: usize| {
        format!(
            "{{\"id\":\"k{}\",\"text\":\"{}的\",\"url\":\"{padding}\"}}\n",
            n % 2500,
            n % 7500
        )
    };
    sandbox.write("a.jsonl", (0..9000).map(line).collect::<String>());
    zici(&sandbox, "index a.jsonl -o plain --threads 1").success();
    let expected = documents(&sandbox, "plain");
    assert_eq!(
        (expected.len(), &*expected["k7@a.jsonl:5008"]),
        (7500, "5007的")
    );
    for command in [
        "index a.jsonl -o other --shards 3",
        "add other a.jsonl --sync",
    ] {
        zici(&sandbox, &format!("{command} --threads 2 --memory 64K")).success();
        assert!(documents(&sandbox, "other") == expected, "{command}");
    }
}
