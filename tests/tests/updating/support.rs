use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use zici_tests::{Run, Sandbox};

/// 笔记.txt in GBK, as unzipping leaves it.
pub fn gbk_name(number: u8) -> std::ffi::OsString {
    OsStr::from_bytes(&[b"\xB1\xCA\xBC", &[0xC7 + number][..], b".txt"].concat()).into()
}

pub fn zici(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(arguments.split(' '))
}

pub fn zici_in(sandbox: &Sandbox, directory: &str, arguments: &str) -> Run {
    let mut command = sandbox.zici();
    Run::of(
        command
            .current_dir(sandbox.path(directory))
            .args(arguments.split(' ')),
    )
}

pub fn piped(sandbox: &Sandbox, arguments: &str, input: &str) -> Run {
    Run::with_stdin(sandbox.zici().args(arguments.split(' ')), input.as_bytes())
}

/// The texts by id. Every test document is short and has a 的.
pub fn documents(sandbox: &Sandbox, index: &str) -> BTreeMap<String, String> {
    let found = zici(sandbox, &format!("search {index} --exact 的 -k 0 --json")).json();
    let hits = found["hits"].as_array().unwrap();
    let part = |hit: &serde_json::Value, name| hit[name].as_str().unwrap().trim().to_owned();
    let documents: BTreeMap<_, _> = (hits
        .iter()
        .map(|hit| (part(hit, "id"), part(hit, "snippet"))))
    .collect();
    assert_eq!(documents.len(), hits.len(), "an id is there twice");
    documents
}

/// `id=text` for each document, by id.
pub fn listed(sandbox: &Sandbox, index: &str) -> Vec<String> {
    let documents = documents(sandbox, index).into_iter();
    documents.map(|(id, text)| format!("{id}={text}")).collect()
}

/// A table whose ids number its rows.
pub fn table(rows: &[impl AsRef<str>]) -> String {
    let rows = (1..)
        .zip(rows)
        .map(|(number, text)| format!("{number},{}\n", text.as_ref()));
    format!("编号,内容\n{}", rows.collect::<String>())
}

pub fn records(records: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let line = |(id, text): &(_, _)| {
        let (id, text): (&str, &str) = (AsRef::as_ref(id), AsRef::as_ref(text));
        format!("{{\"id\":\"{id}\",\"text\":\"{text}\"}}\n")
    };
    records.iter().map(line).collect()
}

/// Leaves the index as the first release wrote its manifest: with no record of how it was read.
pub fn forget_readings(sandbox: &Sandbox, index: &str) {
    let path = sandbox.path(index).join("zici.manifest");
    let text = std::fs::read_to_string(&path).unwrap();
    let mut manifest: serde_json::Value =
        serde_json::from_str(text.lines().next().unwrap()).unwrap();
    let fields = manifest.as_object_mut().unwrap();
    assert!(fields.remove("inputs").is_some());
    fields.remove("first_format");
    let json = manifest.to_string();
    let mut checksum = flate2::Crc::new();
    checksum.update(json.as_bytes());
    // The file system's clock is coarse, and files are told apart as older and newer than this.
    let tick = || std::thread::sleep(std::time::Duration::from_millis(20));
    tick();
    std::fs::write(path, format!("{json}\n{:08x}\n", checksum.sum())).unwrap();
    tick();
}
