//! The input patches a real segment, of format 1 or of the newest, whose checksums are then made
//! to match, so that the damage reaches the decoders.
#![no_main]

#[path = "../../index/tests/support/forge.rs"]
mod forge;

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;
use tempfile::TempDir;
use zici_index::{IndexWriter, WriteOptions};

type Files = Vec<(OsString, Vec<u8>)>;

fn read(dir: &Path) -> Files {
    let files = dir.read_dir().unwrap().map(Result::unwrap);
    files
        .map(|file| (file.file_name(), std::fs::read(file.path()).unwrap()))
        .collect()
}

fn write(files: &Files) -> TempDir {
    let dir = TempDir::new().unwrap();
    for (name, bytes) in files {
        std::fs::write(dir.path().join(name), bytes).unwrap();
    }
    dir
}

static INDEXES: LazyLock<[Files; 2]> = LazyLock::new(|| {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../index/tests/fixtures");
    let old = read(&fixtures.join("format-1/hybrid"));
    let dir = write(&old);
    let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
    for id in ["d1", "d2"] {
        writer.add(&forge::with_every_part(id)).unwrap();
    }
    writer.merge_all();
    writer.commit().unwrap();
    [old, read(dir.path())]
});

libfuzzer_sys::fuzz_target!(|input: (bool, Vec<(u32, u8, u8)>)| {
    let (is_newest, patches) = input;
    let dir = write(&INDEXES[usize::from(is_newest)]);
    forge::edit_segment(dir.path(), |body| {
        let len = body.len();
        for (back, shift, byte) in patches {
            // From the end, and often near it: the footer and tables hold the offsets and counts.
            body[len - 1 - (back >> (shift % 32)) as usize % len] = byte;
        }
    });
    let is_sound = forge::is_sound(dir.path());
    let is_readable = forge::read_everything(dir.path()).iter().all(Result::is_ok)
        & forge::merge(dir.path()).is_ok();
    assert!(is_readable || !is_sound);
});
