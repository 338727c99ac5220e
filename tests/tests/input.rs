//! What a `PATH` stands for, and what happens to bad input.

use zici_tests::{Run, Sandbox};

const ONE_BAD_RECORD: &str = "{\"text\":\"甲\"}\n{\"text\":\n{\"text\":\"乙\"}\n";

fn ids(run: &Run) -> Vec<String> {
    run.json_lines()
        .iter()
        .map(|line| line["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn input_is_in_order_of_argument_then_path_bytes() {
    let sandbox = Sandbox::new();
    for name in ["z.txt", "d/a/b.txt", "d/a.txt", "d/B.txt"] {
        sandbox.write(name, "文");
    }
    let run = sandbox
        .run(["extract", "--json", "./z.txt", "d/"])
        .success();
    assert_eq!(ids(&run), ["z.txt", "d/B.txt", "d/a.txt", "d/a/b.txt"]);
}

#[test]
fn hidden_binary_and_empty_files_and_indexes_are_counted_even_under_strict() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "文");
    sandbox.write(".gitignore", "*.txt");
    sandbox.write("empty.txt", "");
    sandbox.write("photo.jpg", b"\xFF\xD8\xFF\xE0\0\x10JFIF\0");
    sandbox.write("index/zici.index", "");
    sandbox.write("index/notes.txt", "文");
    let run = sandbox
        .run(["extract", "--json", "--strict", "."])
        .success();
    assert_eq!(
        (ids(&run), &*run.stderr),
        (vec!["a.txt".to_owned()], "1 read, 4 skipped\n")
    );
    sandbox
        .run(["extract", "index"])
        .exits(2)
        .says("index: this is an index");
}

#[test]
fn globs_choose_and_exclude_files_in_directories() {
    let sandbox = Sandbox::new();
    for name in [
        "d/a.TXT",
        "d/b.md",
        "d/new/c.txt",
        "d/old/d.txt",
        "named.md",
    ] {
        sandbox.write(name, "文");
    }
    let run = sandbox.run([
        "extract", "--json", "--glob", "*.txt", "--glob", "!old", "d", "named.md",
    ]);
    assert_eq!(ids(&run.success()), ["d/a.TXT", "d/new/c.txt", "named.md"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_on_request_and_loops_end() {
    let sandbox = Sandbox::new();
    sandbox.write("d/real/a.txt", "文");
    sandbox.write("elsewhere/b.txt", "文");
    for (target, link) in [
        ("..", "d/real/up"),
        ("real", "d/alias"),
        ("../elsewhere", "d/out"),
        ("self", "d/self"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let run = sandbox
        .run(["extract", "--follow", "--json", "d"])
        .success()
        .says("d/self: cannot read");
    assert_eq!(ids(&run), ["d/out/b.txt", "d/real/a.txt"]);
}

#[test]
fn standard_input_is_read_in_any_encoding() {
    let gbk = b"\xD6\xD0\xCE\xC4\r\n\r\n\xBC\xEC\xCB\xF7\r\n";
    let run = Run::with_stdin(
        zici_tests::zici().args(["extract", "--json", "--lines", "-"]),
        gbk,
    )
    .success();
    assert_eq!(ids(&run), ["-:1", "-:3"]);
    assert_eq!(run.json_lines()[1]["text"], "检索");
}

#[test]
fn a_bad_record_is_named_and_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", ONE_BAD_RECORD);
    let run = sandbox.run(["extract", "--json", "a.jsonl"]).success();
    assert_eq!(ids(&run), ["a.jsonl:1", "a.jsonl:3"]);
    run.says("a.jsonl:2: not valid JSON")
        .says("2 read, 1 skipped");
}

#[test]
fn strict_stops_at_a_bad_record_and_commits_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", ONE_BAD_RECORD);
    let run = sandbox
        .run(["extract", "--json", "--strict", "a.jsonl"])
        .exits(2)
        .says("a.jsonl:2");
    assert_eq!(ids(&run), ["a.jsonl:1"]);
    sandbox
        .run(["index", "--strict", "a.jsonl", "-o", "index"])
        .exits(2)
        .says("a.jsonl:2");
    sandbox.run(["stats", "index"]).exits(2);
}

#[test]
fn reading_nothing_is_an_error_that_names_what_was_found() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", "{\"问题\":\"甲\",\"回答\":\"乙\"}\n");
    sandbox.write("d/report.pdf", "%PDF-1.7");
    sandbox
        .run(["extract", "a.jsonl"])
        .exits(2)
        .says("no documents were read")
        .says("\"问题\", \"回答\"");
    sandbox
        .run(["extract", "d"])
        .exits(2)
        .says("d/report.pdf: damaged");
    let run = sandbox
        .run(["extract", "--json", "--text-field", "回答", "a.jsonl"])
        .success();
    assert_eq!(run.json()["text"], "乙");
}

#[test]
fn a_wrong_path_or_flag_is_an_error_before_anything_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "文");
    for (wrong, message) in [
        ("missing.txt", "cannot read missing.txt"),
        ("--encoding=gkb", "unknown encoding \"gkb\""),
        ("--format=docx", "unknown format \"docx\""),
        ("--glob=[a", "write a pattern like"),
    ] {
        assert_eq!(
            sandbox
                .run(["extract", "a.txt", wrong])
                .exits(2)
                .says(message)
                .stdout,
            ""
        );
    }
}
