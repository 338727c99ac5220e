//! Rewrites an index's files with checksums to match, as a faulty or hostile writer would.
//! It follows `docs/format.md`, and shares no code with the engine.

use serde_json::Value;
use std::fs;
use std::path::Path;
use zici_index::{
    Document, FieldKind, Index, IndexError, IndexWriter, Mode, SearchOptions, Value as FieldValue,
    WriteOptions,
};

pub fn edit_manifest(dir: &Path, edit: impl FnOnce(&mut Value)) {
    let path = dir.join("zici.manifest");
    let mut manifest =
        serde_json::from_str(fs::read_to_string(&path).unwrap().lines().next().unwrap()).unwrap();
    edit(&mut manifest);
    let json = manifest.to_string();
    fs::write(
        path,
        format!("{json}\n{:08x}\n", crc32fast::hash(json.as_bytes())),
    )
    .unwrap();
}

/// Changes the body of the first shard's first segment.
pub fn edit_segment(dir: &Path, edit: impl FnOnce(&mut Vec<u8>)) {
    edit_manifest(dir, |manifest| {
        let entry = &mut manifest["shards"][0][0]["file"];
        let path = dir.join(entry["name"].as_str().unwrap());
        let mut body = fs::read(&path).unwrap();
        let magic = *body.last_chunk::<8>().unwrap();
        body.truncate(u64::from_le_bytes(*body[body.len() - 20..].first_chunk().unwrap()) as usize);
        edit(&mut body);
        let pages: Vec<u8> = body
            .chunks(4096)
            .flat_map(|page| crc32fast::hash(page).to_le_bytes())
            .collect();
        let checksum = crc32fast::hash(&pages);
        let file = [
            &body[..],
            &pages,
            &(body.len() as u64).to_le_bytes(),
            &checksum.to_le_bytes(),
            &magic,
        ]
        .concat();
        (entry["bytes"], entry["checksum"]) = (file.len().into(), checksum.into());
        fs::write(path, file).unwrap();
    });
}

/// A document that fills each table that most documents leave empty.
pub fn with_every_part(id: &str) -> Document<'_> {
    let mut document = Document::new(id, "的中 rust")
        .url("https://example.org/")
        .rest("首页 的中的 KX4800B")
        .source("/notes/a.csv");
    document.source_name = "notes/a.csv".into();
    let date = FieldKind::Date.parse("2024-03-05T10:00Z").unwrap().unwrap();
    document
        .field("date", date)
        .field("price", FieldValue::Number(id.len() as f64))
        .field("source", FieldValue::Keyword(id.into()))
        .field("tags", FieldValue::Keywords(vec!["甲".into(), id.into()]))
}

/// Whether `check` passes the index. It does not judge a segment that claims a newer format.
pub fn is_sound(dir: &Path) -> bool {
    match zici_index::check(dir) {
        Err(IndexError::NewerFormat { .. }) => false,
        report => report.unwrap().ok,
    }
}

/// Reads the index in every way there is, and describes each outcome.
pub fn read_everything(dir: &Path) -> Vec<Result<String, IndexError>> {
    let index = match Index::open(dir) {
        Ok(index) => index,
        Err(error) => return vec![Err(error)],
    };
    let mut outcomes = vec![index.document("d1").map(|document| format!("{document:?}"))];
    for (mode, query) in [
        (Mode::Syntax, "中国的 rust -猫"),
        (Mode::Exact, "的中的"),
        (Mode::Exact, "x48"),
        (Mode::Exact, "首页"),
        (Mode::Exact, "++"),
        (Mode::Phrase, "T的"),
    ] {
        let mut options = SearchOptions::default();
        (options.mode, options.explain, options.limit) = (mode, true, 2);
        outcomes.push(
            index
                .search(query, &options)
                .map(|results| format!("{:?}", results.hits)),
        );
    }
    for field in index.schema().iter() {
        let value = if field.kind == FieldKind::Date {
            "2024-03-05"
        } else {
            "2"
        };
        for (query, sign, direction) in [("", "!=", "asc"), ("的", "=", "desc"), ("的", "", "desc")]
        {
            let mut options = SearchOptions::default();
            let filter = format!("{}{sign}{value}", field.name).parse().ok();
            options.filters.extend(filter);
            options.sort = format!("{}:{direction}", field.name).parse().ok();
            (options.facets, options.limit) = (vec![field.name.clone()], 1);
            options.snippets = false;
            let results = index.search(query, &options);
            outcomes.push(results.map(|results| format!("{:?}", (results.hits, results.facets))));
        }
    }
    outcomes
}

/// Merges the index, which reads all of it.
pub fn merge(dir: &Path) -> Result<(), IndexError> {
    let mut options = WriteOptions::default();
    options.threads = 1;
    let mut writer = IndexWriter::open(dir, &options)?;
    writer.delete("d1")?;
    writer.merge_all();
    writer.commit().map(drop)
}
