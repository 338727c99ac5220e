//! Damaged files give errors: never a wrong answer, a panic or a huge allocation.

use crate::forge::{
    edit_manifest, edit_segment, is_sound, merge, read_everything, with_every_part,
};
use crate::support::*;
use fastrand::Rng;
use std::fs;
use tempfile::TempDir;
use zici_index::{Index, IndexError, IndexWriter, WriteOptions, check};

/// Has a file and a table of every kind, and a list of every layout.
fn sample() -> TempDir {
    let random = &mut Rng::with_seed(1);
    let docs: Vec<Doc> = (0..160)
        .map(|id| Doc {
            text: text(random, 9) + "的中",
            ..doc(random, id)
        })
        .collect();
    let (dir, hybrid) = (
        TempDir::new().unwrap(),
        zici_analyzers::analyzer("hybrid").unwrap(),
    );
    let mut writer = IndexWriter::create(&dir, hybrid, &WriteOptions::default()).unwrap();
    for doc in &docs {
        let document = match &*doc.id {
            "d1" | "d90" => with_every_part(&doc.id),
            _ => doc.as_document(),
        };
        writer.add(&document).unwrap();
    }
    writer.commit().unwrap();
    let mut writer = IndexWriter::open(&dir, &WriteOptions::default()).unwrap();
    writer.add(&doc(random, 7).as_document()).unwrap();
    writer.commit().unwrap();
    dir
}

#[test]
fn every_truncation_and_flipped_bit_is_reported_and_never_misread() {
    let (dir, random) = (sample(), &mut Rng::with_seed(2));
    let sound: Vec<String> = read_everything(dir.path())
        .into_iter()
        .map(Result::unwrap)
        .collect();
    let names = file_names(dir.path());
    assert_eq!(names.len(), 6);
    for name in names {
        let path = dir.path().join(&name);
        let whole = fs::read(&path).unwrap();
        for round in 0..=2000 {
            let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
            if round % 4 == 0 {
                bytes.truncate(at)
            } else {
                bytes[at] ^= 1 << random.u8(..8)
            }
            // Removed first, as some file systems flush a file that is truncated and rewritten.
            fs::remove_file(&path).unwrap();
            if round < 2000 {
                fs::write(&path, bytes).unwrap();
            }
            let damaged = check(&dir).unwrap().damaged;
            assert!(
                matches!(&damaged[..], [only] if only.file.ends_with(&name)),
                "{name} at {at}: {damaged:?}"
            );
            for (outcome, sound) in read_everything(dir.path()).into_iter().zip(&sound) {
                assert!(
                    outcome.map_or_else(
                        |error| error.to_string().contains(&name),
                        |answer| answer == *sound
                    ),
                    "{name} at {at}"
                );
            }
        }
        fs::write(&path, whole).unwrap();
    }
    assert!(check(&dir).unwrap().ok);
}

#[test]
fn wrong_bytes_under_right_checksums_never_panic() {
    let (original, random) = (sample(), &mut Rng::with_seed(3));
    let mut caught = 0;
    for _ in 0..400 {
        let dir = copy_index(original.path());
        edit_segment(dir.path(), |body| {
            // The tables at the end hold the offsets and counts, so they get their own share.
            let from = if random.u8(..4) == 0 {
                body.len() - 512
            } else {
                0
            };
            for _ in 0..random.usize(1..4) {
                let at = random.usize(from..body.len());
                body[at] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
            }
        });
        let is_sound = is_sound(dir.path());
        let is_readable =
            read_everything(dir.path()).iter().all(Result::is_ok) & merge(dir.path()).is_ok();
        assert!(
            is_readable || !is_sound,
            "check passed an index that cannot be read"
        );
        caught += usize::from(!is_sound);
    }
    assert!(caught > 100);
}

#[test]
fn a_rest_that_has_lost_its_only_block_of_words_is_reported() {
    let dir = sample();
    edit_segment(dir.path(), |body| {
        let entry = body.windows(4).rposition(|tag| tag == b"Rblk").unwrap();
        body[entry + 12..][..8].fill(0);
    });
    let problem = &check(&dir).unwrap().damaged[0].problem;
    assert!(problem.contains("block of terms is empty"), "{problem}");
}

#[test]
fn a_list_that_has_lost_its_positions_is_reported() {
    let docs = ["a", "b"].map(|id| Doc::new(id, "w"));
    let mut options = WriteOptions::default();
    options.store = false;
    let (_, dir) = build("whitespace", &docs, &options);
    edit_segment(dir.path(), |body| {
        // Two documents with positions, and three widths of zero.
        let list = body
            .windows(4)
            .position(|bytes| bytes == [0x09, 0, 0, 0])
            .unwrap();
        body[list] = 0x0a;
    });
    assert!(
        check(&dir).unwrap().damaged[0]
            .problem
            .contains("wrong layout")
    );
}

#[test]
fn each_of_several_damaged_files_is_named() {
    let dir = sample();
    let data: Vec<String> = file_names(dir.path())
        .into_iter()
        .filter(|name| name.starts_with("zici-"))
        .collect();
    data.iter()
        .for_each(|name| fs::write(dir.path().join(name), "").unwrap());
    assert_eq!(check(&dir).unwrap().damaged.len(), data.len());
}

#[test]
fn a_manifest_cannot_name_a_file_outside_the_index() {
    for name in [
        "../zici-0123456789abcdef.segment",
        "/etc/hostname",
        "zici-0123456789abcdef.segment/..",
    ] {
        let dir = sample();
        edit_manifest(dir.path(), |manifest| {
            manifest["shards"][0][0]["file"]["name"] = name.into()
        });
        assert!(
            matches!(Index::open(&dir), Err(IndexError::Damaged { cause, .. }) if cause.contains("not the index's own"))
        );
    }
}

#[test]
fn a_newer_manifest_or_segment_is_refused_with_advice_and_left_whole() {
    let [newer_manifest, newer_segment] = [sample(), sample()];
    edit_manifest(newer_manifest.path(), |manifest| {
        *manifest = serde_json::json!({"format": 3, "new": []})
    });
    edit_segment(newer_segment.path(), |body| {
        body.extend(b"a footer of another shape");
        body.extend(3u32.to_le_bytes());
    });
    for dir in [newer_manifest, newer_segment] {
        let before = file_names(dir.path());
        for error in [
            Index::open(&dir).err(),
            check(&dir).err(),
            merge(dir.path()).err(),
        ] {
            assert!(matches!(
                error,
                Some(IndexError::NewerFormat { found: 3, .. })
            ));
            assert!(error.unwrap().to_string().contains("upgrade zici"));
        }
        assert_eq!(file_names(dir.path()), before);
    }
}

#[test]
fn a_segment_laid_out_for_another_analyzer_is_refused() {
    let dir = sample();
    edit_segment(dir.path(), |body| {
        let layout = body.len() - 12;
        body[layout] = 0;
    });
    let error = Index::open(&dir).err().unwrap().to_string();
    assert!(error.contains("another analyzer"), "{error}");
    assert!(!is_sound(dir.path()));
}

#[test]
fn check_finds_a_stray_row_in_the_table_of_stored_text() {
    let fixture = "tests/fixtures/format-1/hybrid";
    let dir = copy_index(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(fixture));
    // The footer ends with that table's length.
    crate::forge::edit_segment(dir.path(), |body| {
        body.last_chunk_mut::<8>().unwrap()[0] *= 2
    });
    assert!(!crate::forge::is_sound(dir.path()));
}
