//! Zip.

use crate::common::{encode, gzip, read};
use crate::support::*;

#[test]
fn members_are_read_as_files_are_and_gbk_names_are_decoded() {
    let outcome = read_fixture("gbk.zip");
    assert_eq!(
        outcome.ids(),
        [
            "gbk.zip/资料/会议纪要.txt",
            "7",
            "gbk.zip/资料/购票须知.docx"
        ]
    );
    assert_eq!(outcome.texts()[..2], [CHARGING, "张三"]);
    assert!(outcome.texts()[2].contains(BATTERY));
    assert!(
        outcome
            .documents
            .iter()
            .all(|document| document.source_name == "gbk.zip")
    );
    assert_eq!((outcome.passed_over.len(), outcome.errors.len()), (2, 0));
}

#[test]
fn big5_names_are_decoded_too() {
    let (name, mut file) = (encode("會議記錄", "big5"), zip(&[("########.txt", b"x")]));
    while let Some(at) = memchr::memmem::find(&file, b"########") {
        file[at..at + 8].copy_from_slice(&name);
    }
    assert_eq!(read("a.zip", file).ids(), ["a.zip/會議記錄.txt"]);
}

#[test]
fn a_bad_member_costs_only_itself() {
    let file = zip(&[
        ("a.pdf", &fixture("encrypted.pdf")),
        ("b.zip", &fixture("encrypted.zip")),
        ("c.zip", &zip(&[("d.txt.gz", &gzip("里面".as_bytes()))])),
    ]);
    let outcome = read("a.zip", file);
    outcome.assert_errors(&["a.zip/a.pdf: encrypted", "a.zip/b.zip/a.txt: encrypted"]);
    assert_eq!(outcome.records(), [["a.zip/c.zip/d.txt.gz", "", "里面"]]);
}

#[test]
fn archives_nest_three_deep_and_programs_are_not_archives() {
    let text = zip(&[("a.txt", b"x")]);
    let nested = |depth| (1..depth).fold(text.clone(), |inner, _| zip(&[("a.zip", &inner)]));
    assert_eq!(read("a.zip", nested(3)).texts(), ["x"]);
    read("a.zip", nested(4)).assert_errors(&["a.zip/a.zip/a.zip/a.zip: archives nest over 3"]);
    assert_eq!(read("a.jar", &text).documents, []);
}

#[test]
fn a_large_archive_is_read_from_a_temporary_file() {
    let small = zip(&[("a.txt", "末尾".as_bytes())]);
    // What stands before an archive is passed over.
    let file = [&small[..4], &vec![0; 33 << 20], &small].concat();
    assert_eq!(read("a.zip", file).clean().texts(), ["末尾"]);
}
