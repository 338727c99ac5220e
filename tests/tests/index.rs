//! `zici index`, `add`, `delete`, `merge`, `check` and `stats`.

use std::fs;

use serde_json::Value;
use zici_tests::{Run, Sandbox};

/// The ids of the documents that contain 的, as every test document does.
fn ids(sandbox: &Sandbox, index: &str) -> Vec<String> {
    let results = sandbox
        .run(["search", index, "--exact", "的", "-k", "0", "--json"])
        .json();
    let mut ids: Vec<String> = results["hits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["id"].as_str().unwrap().into())
        .collect();
    ids.sort();
    ids
}

fn counts<const N: usize>(summary: &Value, names: [&str; N]) -> [u64; N] {
    names.map(|name| {
        summary[name]
            .as_u64()
            .unwrap_or_else(|| panic!("no {name} in {summary}"))
    })
}

const RECORDS: &str = "{\"id\": 1, \"text\": \"旧的\"}\n{\"id\": 2, \"text\": \"我的\"}\nnot json\n{\"id\": \"1\", \"text\": \"新的\"}\n";

#[test]
fn on_request_the_later_of_two_ids_wins_and_a_bad_record_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("docs.jsonl", RECORDS);
    let summary = sandbox
        .run([
            "index",
            "docs.jsonl",
            "-o",
            "index",
            "--json",
            "--duplicates=replace",
        ])
        .success()
        .says("docs.jsonl:3")
        .json();
    assert_eq!(
        counts(&summary, ["documents", "skipped", "replaced", "bytes"]),
        [2, 1, 1, 18]
    );
    assert!(summary["seconds"].is_number());
    sandbox.run(["search", "index", "旧"]).exits(1);
    assert_eq!(
        sandbox.run(["stats", "index", "--json"]).json()["documents"],
        2
    );
}

#[test]
fn strict_commits_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("docs.jsonl", RECORDS);
    sandbox
        .run(["index", "docs.jsonl", "-o", "index", "--strict"])
        .exits(2)
        .says("docs.jsonl:3");
    assert!(!sandbox.path("index").exists());
    Run::with_stdin(
        sandbox.zici().args(["index", "-", "-o", "index"]),
        "你的".as_bytes(),
    )
    .success();
    sandbox
        .run(["index", "docs.jsonl", "-o", "index", "--strict"])
        .exits(2);
    sandbox
        .run(["add", "index", "docs.jsonl", "--strict"])
        .exits(2);
    assert_eq!(ids(&sandbox, "index"), ["-"]);
}

#[test]
fn output_never_overwrites_other_files_and_is_never_read_as_input() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.txt", "我的");
    sandbox
        .run(["index", "notes", "-o", "notes"])
        .exits(2)
        .says("not an index");
    for _ in 0..2 {
        let summary = sandbox
            .run(["index", "notes", "-o", "notes/index", "--json"])
            .success()
            .json();
        assert_eq!(counts(&summary, ["documents", "skipped"]), [1, 1]);
    }
    sandbox
        .run(["index", "notes", "-o", "other", "--shards", "0"])
        .exits(2)
        .says("shards");
    sandbox
        .run(["index", "notes", "-o", "other", "--memory", "512"])
        .exits(2)
        .says("512M");
}

#[test]
fn an_index_is_analysed_again_without_its_sources() {
    let sandbox = Sandbox::new();
    let source = sandbox.write("a.txt", "云杉智算盒的说明");
    sandbox.write("my.dict", "云杉智算盒\n");
    sandbox.run(["index", "a.txt", "-o", "old"]).success();
    sandbox
        .run(["index", "a.txt", "-o", "bare", "--no-store"])
        .success();
    fs::remove_file(source).unwrap();
    sandbox
        .run([
            "index",
            "old",
            "-o",
            "new",
            "-a",
            "jieba",
            "--user-dict",
            "my.dict",
        ])
        .success();
    assert!(
        sandbox
            .run(["dump", "new"])
            .stdout
            .contains("云杉智算盒\ta.txt:1;")
    );
    sandbox
        .run(["index", "bare", "-o", "other"])
        .exits(2)
        .says("--no-store");

    sandbox.write("b.txt", "你的云杉智算盒");
    sandbox
        .run(["add", "new", "b.txt", "-a", "jieba"])
        .exits(2)
        .says("zici index OLD_INDEX");
    fs::remove_file(sandbox.path("my.dict")).unwrap();
    sandbox.run(["add", "new", "b.txt"]).success();
    assert!(
        sandbox
            .run(["dump", "new"])
            .stdout
            .contains("云杉智算盒\ta.txt:1;b.txt:1;")
    );
}

#[test]
fn sync_drops_only_what_has_gone_from_the_given_paths() {
    let sandbox = Sandbox::new();
    for name in [
        "notes/same.txt",
        "notes/changed.txt",
        "notes/gone.txt",
        "notes/emptied.txt",
        "notes/.hidden",
        "notes-2/gone.txt",
    ] {
        sandbox.write(name, "我的");
    }
    sandbox.write(
        "notes/rows.jsonl",
        "{\"id\": \"r1\", \"text\": \"的\"}\n{\"id\": \"r2\", \"text\": \"的\"}\n",
    );
    sandbox
        .run(["index", "notes", "notes-2", "notes/.hidden", "-o", "index"])
        .success();
    sandbox.write("notes/changed.txt", "你的");
    sandbox.write("notes/emptied.txt", "");
    sandbox.write("notes/new.txt", "他的");
    sandbox.write("notes/rows.jsonl", "{\"id\": \"r2\", \"text\": \"的\"}\n");
    ["notes/gone.txt", "notes-2/gone.txt"]
        .iter()
        .for_each(|name| fs::remove_file(sandbox.path(name)).unwrap());

    let summary = sandbox
        .run(["add", "index", "notes", "--sync", "--json"])
        .success()
        .json();
    assert_eq!(
        counts(&summary, ["added", "replaced", "unchanged", "deleted"]),
        [1, 1, 2, 3]
    );
    let expected = [
        "notes-2/gone.txt",
        "notes/.hidden",
        "notes/changed.txt",
        "notes/new.txt",
        "notes/same.txt",
        "r2",
    ];
    assert_eq!(ids(&sandbox, "index"), expected);

    sandbox
        .run(["add", "index", "notes", "--sync", "--glob", "*.jsonl"])
        .success();
    assert_eq!(ids(&sandbox, "index"), expected);
    Run::of(
        sandbox
            .zici()
            .current_dir(sandbox.path("notes-2"))
            .args(["add", "../index", ".", "--sync", "--force"]),
    )
    .success();
    assert_eq!(ids(&sandbox, "index"), expected[1..]);
}

#[test]
fn sync_keeps_the_documents_of_a_file_that_it_cannot_read_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "rows.jsonl",
        "{\"id\": \"a\", \"text\": \"的\"}\n{\"id\": \"b\", \"text\": \"的\"}\n",
    );
    sandbox
        .run(["index", "rows.jsonl", "-o", "index"])
        .success();
    sandbox.write(
        "rows.jsonl",
        "{\"id\": \"a\", \"text\": \"的\"}\n{\"id\": \"b\", \"te",
    );
    sandbox
        .run(["add", "index", "rows.jsonl", "--sync"])
        .success()
        .says("none of its documents were dropped");
    assert_eq!(ids(&sandbox, "index"), ["a", "b"]);
}

#[test]
fn delete_hides_a_document_and_merge_reclaims_it() {
    let sandbox = Sandbox::new();
    sandbox.write("lines.txt", "我的\n你的\n他的\n");
    sandbox
        .run(["index", "lines.txt", "--lines", "-o", "index"])
        .success();
    let summary = sandbox
        .run(["delete", "index", "lines.txt:2", "nobody", "--json"])
        .success()
        .says("nobody")
        .json();
    assert_eq!(counts(&summary, ["documents", "deleted"]), [2, 1]);
    assert_eq!(
        sandbox.run(["stats", "index", "--json"]).json()["deleted"],
        1
    );
    assert_eq!(
        counts(
            &sandbox.run(["merge", "index", "--json"]).json(),
            ["documents", "deleted"]
        ),
        [2, 0]
    );
    assert_eq!(ids(&sandbox, "index"), ["lines.txt:1", "lines.txt:3"]);
}

#[test]
fn check_names_a_damaged_file_and_other_commands_refuse_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "我的");
    sandbox.run(["index", "a.txt", "-o", "index"]).success();
    assert_eq!(
        sandbox.run(["check", "index", "--json"]).success().json()["ok"],
        true
    );
    let mut files = sandbox
        .path("index")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let segment = files
        .find(|path| path.extension().unwrap() == "segment")
        .unwrap();
    let name = segment.file_name().unwrap().to_str().unwrap();
    let mut bytes = fs::read(&segment).unwrap();
    bytes[10] ^= 1;
    fs::write(&segment, bytes).unwrap();
    assert!(
        sandbox
            .run(["check", "index"])
            .exits(1)
            .stdout
            .contains(name)
    );
    for command in [
        "search index 的",
        "dump index",
        "stats index",
        "merge index",
        "add index a.txt",
        "delete index a.txt",
    ] {
        sandbox.run(command.split(' ')).exits(2).says(name);
    }
    sandbox.run(["index", "a.txt", "-o", "index"]).success();
    sandbox.run(["check", "index"]).success();
}
