//! The input patches a real segment, whose checksums are then made to match, so that the damage
//! reaches the decoders.
#![no_main]

#[path = "../../index/tests/support/forge.rs"]
mod forge;

use std::path::Path;

libfuzzer_sys::fuzz_target!(|patches: Vec<(u16, u8)>| {
    let fixture =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../index/tests/fixtures/format-1/hybrid");
    let dir = tempfile::tempdir().unwrap();
    for file in fixture.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), dir.path().join(file.file_name())).unwrap();
    }
    forge::edit_segment(dir.path(), |body| {
        let len = body.len();
        patches
            .iter()
            .for_each(|&(at, byte)| body[usize::from(at) % len] = byte);
    });
    let is_sound = zici_index::check(&dir).unwrap().ok;
    let is_readable = forge::read_everything(dir.path()).iter().all(Result::is_ok)
        & forge::merge(dir.path()).is_ok();
    assert!(is_readable || !is_sound);
});
