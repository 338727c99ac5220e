//! A folder of office files, through the commands.

use std::fs;

use serde_json::{Value, json};
use zici_tests::{Sandbox, workspace_root};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(workspace_root().join("corpora/tests/fixtures").join(name)).unwrap()
}

fn folder(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(format!("d/{name}"), fixture(name));
    }
    sandbox
}

fn hits(sandbox: &Sandbox, place: &str, query: &str) -> Vec<Value> {
    let found = sandbox.run(["search", place, "--exact", query, "--json", "-k", "0"]);
    found.json()["hits"].as_array().unwrap().clone()
}

fn ids(sandbox: &Sandbox, place: &str, query: &str) -> Vec<String> {
    let id = |hit: &Value| hit["id"].as_str().unwrap().to_owned();
    let mut ids: Vec<_> = hits(sandbox, place, query).iter().map(id).collect();
    ids.sort();
    ids
}

#[test]
fn what_is_read_is_found_and_what_is_not_is_counted_by_kind() {
    let sandbox = folder(&[
        "libreoffice.doc",
        "libreoffice.epub",
        "libreoffice.xls",
        "encrypted.docx",
        "gbk.zip",
        "python-pptx.pptx",
        "reportlab.pdf",
        "scanned.pdf",
    ]);
    sandbox.write("d/年度计划.docx", fixture("python-docx.docx"));
    sandbox.write("d/cut.xlsx", &fixture("openpyxl.xlsx")[..4000]);
    let built = sandbox
        .run(["index", "d", "-o", "index", "--json"])
        .success();
    let built = built
        .says("d/scanned.pdf: scanned")
        .says("d/libreoffice.doc: not a kind");
    assert_eq!(
        built.json()["skipped_kinds"],
        json!({".doc": 1, ".png": 1, "damaged .xlsx": 1, "encrypted .docx": 1, "scanned .pdf": 1})
    );
    for place in ["index", "d"] {
        assert_eq!(
            ids(&sandbox, place, "易燃的电解液"),
            [
                "d/gbk.zip/资料/购票须知.docx",
                "d/libreoffice.epub",
                "d/python-pptx.pptx",
                "d/reportlab.pdf"
            ]
        );
        assert_eq!(ids(&sandbox, place, "年度计划"), ["d/年度计划.docx"]);
        assert_eq!(ids(&sandbox, place, "三月评论汇总"), ["a"]);
    }
    let strict = sandbox.run(["index", "d", "-o", "other", "--strict"]);
    strict.exits(2).says("d/cut.xlsx: damaged");
}

#[test]
fn a_sync_follows_an_archive_and_spares_a_damaged_file() {
    let sandbox = folder(&["gbk.zip", "libreoffice.xlsx", "reportlab.pdf"]);
    let sync = || {
        sandbox
            .run(["add", "index", "d", "--sync", "--json"])
            .success()
    };
    sandbox
        .run(["index", "d", "-o", "index", "--passages", "200"])
        .success();
    let page = &hits(&sandbox, "index", "珍珠奶茶")[0];
    assert_eq!(
        (&page["id"], &page["fields"]["page"]),
        (&json!("d/reportlab.pdf#2"), &json!(2))
    );
    let unchanged = sync().json();
    assert_eq!(
        [
            &unchanged["added"],
            &unchanged["replaced"],
            &unchanged["deleted"]
        ],
        [0, 0, 0]
    );

    sandbox.write("d/libreoffice.xlsx", &fixture("libreoffice.xlsx")[..999]);
    sandbox.write("d/reportlab.pdf", fixture("chromium.pdf"));
    // One member is renamed, and the picture beside it is still not read.
    let mut archive = fixture("gbk.zip");
    while let Some(at) = archive.windows(4).position(|name| name == b".txt") {
        archive[at + 1..at + 4].copy_from_slice(b"log");
    }
    sandbox.write("d/gbk.zip", archive);
    sync().says("libreoffice.xlsx could not be read whole");
    assert_eq!(ids(&sandbox, "index", "珍珠奶茶"), [""; 0]);
    assert_eq!(
        ids(&sandbox, "index", "会议纪要"),
        ["d/gbk.zip/资料/会议纪要.log#1"]
    );
    assert_eq!(ids(&sandbox, "index", "屏幕有划痕"), ["b#1"]);
}

#[test]
fn every_column_of_a_sheet_can_be_a_field() {
    let sandbox = folder(&["openpyxl.xlsx", "reportlab.pdf"]);
    sandbox
        .run(["index", "d", "-o", "index", "--all-fields"])
        .success();
    let filters = ["--filter", "日期=2024", "--filter", "价格>100"];
    let found = sandbox.run(["search", "index", "", "--json"].into_iter().chain(filters));
    assert_eq!(found.json()["hits"][0]["id"], "a");
}

#[cfg(target_os = "linux")]
#[test]
fn damaged_files_cost_no_neighbour_under_a_memory_cap() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(2));
    let names = [
        "libreoffice.pdf",
        "reportlab.pdf",
        "python-docx.docx",
        "openpyxl.xlsx",
        "libreoffice.xls",
        "libreoffice.pptx",
        "gbk.zip",
    ];
    for (name, copy) in names
        .iter()
        .flat_map(|name| (0..20).map(move |copy| (name, copy)))
    {
        let mut bytes = fixture(name);
        let len = bytes.len();
        (0..copy % 5 * 4).for_each(|_| bytes[rng.usize(..len)] ^= 1 << rng.u8(..8));
        bytes.truncate(if copy % 5 == 0 { rng.usize(..len) } else { len });
        sandbox.write(format!("d/{copy}{name}"), bytes);
        sandbox.write(format!("d/{copy}{name}.txt"), "邻居");
    }
    let mut capped = std::process::Command::new("sh");
    capped.args([
        "-c",
        "ulimit -v 1000000 && exec \"$0\" index d -o index --threads 2",
    ]);
    let built = zici_tests::Run::of(
        capped
            .arg(zici_tests::binary())
            .current_dir(sandbox.path("")),
    );
    assert!(!built.success().stderr.contains("panicked"));
    assert_eq!(ids(&sandbox, "index", "邻居").len(), 20 * names.len());
}
