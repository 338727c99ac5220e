//! `add --sync` and rebuilds destroy nothing that is still wanted.

use std::fs;

use zici_tests::Sandbox;

use crate::support::*;

fn notes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.txt", "甲的\n乙的\n");
    sandbox.write("notes/secret.txt", "密的\n");
    sandbox
}

const BY_LINE: [&str; 2] = ["notes/a.txt:1=甲的", "notes/a.txt:2=乙的"];

#[test]
fn a_path_is_read_again_as_it_was_and_an_exclusion_lasts_until_a_rebuild() {
    let sandbox = notes();
    zici(&sandbox, "index notes -o index --lines --glob !secret*").success();
    zici(&sandbox, "add index notes --sync").success();
    zici_in(&sandbox, "notes", "add ../index . --sync --glob *.txt").success();
    zici(&sandbox, "add index .").success();
    zici(&sandbox, "add index notes/a.txt notes/secret.txt")
        .success()
        .says("secret.txt");
    zici(&sandbox, "index index -o copy").success();
    zici(&sandbox, "add copy notes --sync").success();
    assert_eq!(
        [listed(&sandbox, "index"), listed(&sandbox, "copy")],
        [BY_LINE; 2]
    );

    zici(&sandbox, "add index notes --sync --forget-flags").success();
    assert_eq!(
        documents(&sandbox, "index").into_keys().collect::<Vec<_>>(),
        ["notes/a.txt"]
    );
    zici(&sandbox, "index notes -o index").success();
    assert_eq!(documents(&sandbox, "index").len(), 2);
}

#[test]
fn each_part_of_a_folder_keeps_its_own_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/a.md", "甲的");
    sandbox.write("notes/b.log", "乙的\n丙的");
    sandbox.write("notes/c.csv", "评论,内容\n丁的,无\n");
    sandbox.write("notes/d.txt", "不要的");
    zici(&sandbox, "index notes -o index --glob *.md").success();
    zici(&sandbox, "add index notes --glob *.log --lines").success();
    zici(&sandbox, "add index notes --glob *.csv --text-field 评论").success();
    sandbox.write("notes/e.log", "戊的");
    zici(&sandbox, "add index notes --sync").success();
    let expected = [
        "notes/a.md=甲的",
        "notes/b.log:1=乙的",
        "notes/b.log:2=丙的",
        "notes/c.csv:2=丁的",
        "notes/e.log:1=戊的",
    ];
    assert_eq!(listed(&sandbox, "index"), expected);
}

#[test]
fn a_sync_that_changes_nothing_commits_nothing() {
    let sandbox = notes();
    zici(&sandbox, "index notes -o index --lines").success();
    let manifest = || fs::read(sandbox.path("index/zici.manifest")).unwrap();
    let before = manifest();
    zici(&sandbox, "add index notes --sync --lines").success();
    zici(&sandbox, "add index notes/a.txt").success();
    assert_eq!(manifest(), before);
}

#[test]
fn without_a_record_a_sync_that_would_read_differently_asks_first() {
    let sandbox = notes();
    zici(&sandbox, "index notes -o index --lines --glob !secret*").success();
    forget_readings(&sandbox, "index");
    zici(&sandbox, "add index notes --sync")
        .exits(2)
        .says("notes/a.txt")
        .says("notes/secret.txt");
    zici(&sandbox, "add index notes --sync --lines")
        .exits(2)
        .says("notes/secret.txt");
    zici(&sandbox, "add index notes --sync --glob !secret*")
        .exits(2)
        .says("notes/a.txt");
    zici(&sandbox, "add index notes --sync --lines --glob !secret*").success();
    zici(&sandbox, "add index notes --sync").success();
    assert_eq!(listed(&sandbox, "index"), BY_LINE);

    forget_readings(&sandbox, "index");
    zici(&sandbox, "add index notes --sync --force").success();
    assert!(documents(&sandbox, "index").contains_key("notes/secret.txt"));
}

#[test]
fn without_a_record_an_ordinary_sync_needs_no_flag_even_after_a_move() {
    let sandbox = Sandbox::new();
    for name in ["same", "changed", "gone"] {
        sandbox.write(format!("old/notes/{name}.txt"), format!("{name}的"));
    }
    zici_in(&sandbox, "old", "index notes -o index --no-rest").success();
    forget_readings(&sandbox, "old/index");
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    fs::remove_file(sandbox.path("new/notes/gone.txt")).unwrap();
    sandbox.write("new/notes/changed.txt", "改的");
    sandbox.write("new/notes/new.txt", "新的");
    zici_in(&sandbox, "new", "add index notes --sync").success();
    let expected = [
        "notes/changed.txt=改的",
        "notes/new.txt=新的",
        "notes/same.txt=same的",
    ];
    assert_eq!(listed(&sandbox, "new/index"), expected);
}

#[test]
fn a_folder_that_moves_with_its_index_keeps_its_documents_and_flags() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "secret"] {
        sandbox.write(format!("old/notes/{name}.txt"), format!("{name}的"));
    }
    zici_in(&sandbox, "old", "index notes -o index --glob !secret*").success();
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    fs::remove_file(sandbox.path("new/notes/b.txt")).unwrap();
    let summary = zici(&sandbox, "add new/index new/notes --sync --json").json();
    assert_eq!(
        (&summary["unchanged"], &summary["deleted"]),
        (&2.into(), &1.into())
    );
    zici(&sandbox, "merge new/index").success();
    fs::remove_file(sandbox.path("new/notes/c.txt")).unwrap();
    zici(&sandbox, "add new/index new/notes --sync").success();
    assert_eq!(listed(&sandbox, "new/index"), ["notes/a.txt=a的"]);
}

#[test]
fn a_vanished_folder_is_not_mistaken_for_another_of_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("drive/docs/README.md", "甲的");
    sandbox.write("home/docs/README.md", "乙的");
    zici_in(&sandbox, "drive", "index docs -o ../index").success();
    fs::remove_dir_all(sandbox.path("drive")).unwrap();
    zici_in(&sandbox, "home", "add ../index docs --sync").success();
    assert_eq!(documents(&sandbox, "index").len(), 2);
}

#[test]
fn names_that_are_not_utf8_are_told_apart() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("notes").join(gbk_name(9));
    let paths =
        [0, 1, 2].map(|number| sandbox.write(folder.join(gbk_name(number)), format!("{number}的")));
    zici(&sandbox, "index notes -o index").success();
    fs::remove_file(&paths[1]).unwrap();
    zici(&sandbox, "add index notes --sync --glob *.md")
        .exits(2)
        .says("--force");
    sandbox
        .run([
            "add".as_ref(),
            "index".as_ref(),
            folder.as_os_str(),
            "--sync".as_ref(),
        ])
        .success();
    assert_eq!(
        documents(&sandbox, "index")
            .into_values()
            .collect::<Vec<_>>(),
        ["0的", "2的"]
    );
}

#[test]
fn a_file_that_turns_unreadable_keeps_its_documents_through_sync_and_rebuild() {
    let sandbox = notes();
    let rows = records(&[("r1", "一的"), ("r2", "二的")]);
    sandbox.write("notes/rows.jsonl", &rows);
    zici(&sandbox, "index notes -o index").success();
    let before = listed(&sandbox, "index");
    sandbox.write(
        "notes/rows.jsonl",
        [&[0; 1024], &rows.as_bytes()[9..]].concat(),
    );
    zici(&sandbox, "add index notes --sync")
        .success()
        .says("rows.jsonl");
    sandbox.write("notes/a.txt", [0, 1, 2, 0, 0, 0, 255, 3].repeat(99));
    zici(&sandbox, "add index notes --sync")
        .success()
        .says("a.txt");
    zici(&sandbox, "index notes -o index")
        .exits(2)
        .says("a.txt")
        .says("--force");
    assert_eq!(listed(&sandbox, "index"), before);
    zici(&sandbox, "index notes -o index --force").success();
    assert!(!documents(&sandbox, "index").contains_key("notes/a.txt"));
}

#[test]
fn a_path_that_is_emptied_or_missing_needs_force() {
    for is_missing in [false, true] {
        let sandbox = notes();
        sandbox.write("other/b.txt", "他的");
        zici(&sandbox, "index notes other -o index").success();
        fs::remove_dir_all(sandbox.path("notes")).unwrap();
        if !is_missing {
            sandbox.write("notes/.DS_Store", "");
            zici(&sandbox, "index notes other -o index")
                .exits(2)
                .says("--force");
        }
        zici(&sandbox, "add index notes other --sync")
            .exits(2)
            .says("--force");
        zici(&sandbox, "add index typo --sync --force")
            .exits(2)
            .says("typo");
        let shown = zici(&sandbox, "add index notes --sync --dry-run")
            .success()
            .says("--force");
        assert!(
            shown.stdout.contains("notes/a.txt: 1 deleted"),
            "{}",
            shown.stdout
        );
        assert_eq!(documents(&sandbox, "index").len(), 3);
        zici(&sandbox, "add index notes --sync --force").success();
        assert_eq!(listed(&sandbox, "index"), ["other/b.txt=他的"]);
    }
}

#[test]
fn a_dry_run_counts_as_the_real_one_does() {
    let sandbox = notes();
    zici(&sandbox, "index notes -o index --lines").success();
    sandbox.write("notes/a.txt", "甲的\n改的\n新的\n");
    fs::remove_file(sandbox.path("notes/secret.txt")).unwrap();
    let before = listed(&sandbox, "index");
    let dry = zici(&sandbox, "add index notes --sync --dry-run --json").json();
    assert_eq!(listed(&sandbox, "index"), before);
    let real = zici(&sandbox, "add index notes --sync --json").json();
    for (name, count) in [
        ("added", 1),
        ("replaced", 1),
        ("unchanged", 1),
        ("deleted", 1),
        ("documents", 3),
    ] {
        assert_eq!([&dry[name], &real[name]], [count; 2], "{name}");
    }
    assert_eq!(dry["changes"][1]["file"], "notes/secret.txt");
}

#[test]
fn an_index_built_from_another_inherits_its_analyzer_and_dictionary() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "云杉智算盒的说明");
    let dictionary = sandbox.write("my.dict", "云杉智算盒\n");
    zici(&sandbox, "index a.txt -o old -a jieba --user-dict my.dict").success();
    fs::remove_file(dictionary).unwrap();
    zici(&sandbox, "index old -o new --shards 2").success();
    assert_eq!(
        zici(&sandbox, "dump new").stdout,
        zici(&sandbox, "dump old").stdout
    );
    sandbox.write("other.dict", "智算盒的说明\n");
    zici(&sandbox, "index old -o new --user-dict other.dict").success();
    assert_eq!(
        zici(&sandbox, "dump new").stdout,
        "云杉\ta.txt:1;\n智算盒的说明\ta.txt:1;\n"
    );
    zici(&sandbox, "index old -o new -a cjk")
        .success()
        .says("dictionary");
    zici(&sandbox, "index a.txt -o plain").success();
    zici(&sandbox, "index old plain -o both")
        .exits(2)
        .says("-a");
}

#[test]
fn a_second_writer_waits_on_request() {
    use std::io::Write;
    use std::process::Stdio;
    let sandbox = notes();
    let mut first = sandbox.zici();
    let mut first = first
        .args(["index", "-", "-o", "index"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let has_lock = || {
        sandbox
            .path("index")
            .read_dir()
            .is_ok_and(|files| files.count() > 1)
    };
    zici_tests::eventually("the first writer has the lock", has_lock);
    zici(&sandbox, "add index notes").exits(2).says("--wait");
    let mut second = sandbox
        .zici()
        .args(["add", "index", "notes", "--wait"])
        .spawn()
        .unwrap();
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert!(second.try_wait().unwrap().is_none());
    first
        .stdin
        .take()
        .unwrap()
        .write_all("他的".as_bytes())
        .unwrap();
    assert!(first.wait().unwrap().success() && second.wait().unwrap().success());
    assert_eq!(documents(&sandbox, "index").len(), 3);
}
