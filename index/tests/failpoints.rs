//! Fails each write, sync, rename and removal in turn. Failpoints are global, so this is one test
//! in a process of its own.

mod support;

use fastrand::Rng;
use std::path::Path;
use support::*;
use zici_index::{Index, IndexError, IndexWriter, check};

type Change<'a> = &'a dyn Fn(&Path) -> Result<(), IndexError>;

/// The committed terms, postings and documents, if there is a commit.
fn state(dir: &Path) -> Option<Vec<String>> {
    match Index::open(dir) {
        Err(IndexError::NotAnIndex(_) | IndexError::Uncommitted(_)) => None,
        opened => {
            assert!(check(dir).unwrap().ok);
            let index = opened.unwrap();
            Some(
                [
                    contents(&index).unwrap(),
                    vec![format!(
                        "{} deleted; {}",
                        index.stats().deleted,
                        index.schema()
                    )],
                    vec![format!("{:?}", stored(&index))],
                ]
                .concat(),
            )
        }
    }
}

/// Returns how many steps the change has.
fn fail_each_step(before: &Path, change: Change<'_>) -> usize {
    let done = copy_index(before);
    change(done.path()).unwrap();
    let (old, new) = (state(before), state(done.path()));
    assert_ne!(old, new);
    for step in 0.. {
        // A lasting failure is a crash or a full disk: the clean-up fails too.
        for (action, is_lasting) in [("1*return->off", false), ("return", true)] {
            let dir = copy_index(before);
            fail::cfg("zici-disk", &format!("{step}*off->{action}")).unwrap();
            let outcome = change(dir.path());
            fail::remove("zici-disk");
            let now = state(dir.path());
            assert!(
                now == new || outcome.is_err() && now == old,
                "step {step}: {outcome:?}"
            );
            let is_tidy = |dir: &Path| file_names(dir).len() == check(dir).unwrap().files;
            if is_lasting && outcome.is_ok() && is_tidy(dir.path()) {
                return step;
            }
            change(dir.path()).unwrap();
            assert!(
                state(dir.path()) == new && is_tidy(dir.path()),
                "step {step}"
            );
        }
    }
    unreachable!()
}

#[test]
fn a_failure_at_any_step_leaves_the_old_index_or_the_new() {
    let (random, options) = (&mut Rng::with_seed(1), layout(2, 1, 1 << 30));
    let short = |random: &mut Rng, id: usize| Doc {
        rest: text(random, id % 3),
        ..Doc::new(&format!("d{id}"), &text(random, 4))
    };
    let first: Vec<Doc> = (0..9).map(|id| short(random, id)).collect();
    let second: Vec<Doc> = [7, 8, 20, 21, 20].map(|id| short(random, id)).into();
    let update = |dir: &Path, apply: &dyn Fn(&mut IndexWriter) -> Result<(), IndexError>| {
        let mut writer = IndexWriter::open(dir, &options)?;
        apply(&mut writer)?;
        writer.commit().map(drop)
    };
    let rebuild = |dir: &Path| build_at(dir, "cjk", &second, &options).map(drop);
    let add = |dir: &Path| {
        update(dir, &|writer| {
            let size = |doc: &Doc| zici_index::Value::Number(doc.text.len() as f64);
            (second[..4].iter())
                .try_for_each(|doc| writer.add(&doc.as_document().field("size", size(doc))))
        })
    };
    let delete = |dir: &Path| update(dir, &|writer| writer.delete("d3").map(drop));
    let merge = |dir: &Path| {
        update(dir, &|writer| {
            writer.merge_all();
            Ok(())
        })
    };

    let (_, index) = build("hybrid", &first, &options);
    let updated = copy_index(index.path());
    add(updated.path()).unwrap();
    let empty = tempfile::tempdir().unwrap();
    let changes: [(_, Change<'_>); 5] = [
        (&empty, &rebuild),
        (&index, &rebuild),
        (&index, &add),
        (&updated, &delete),
        (&updated, &merge),
    ];
    for (before, change) in changes {
        assert!(fail_each_step(before.path(), change) >= 9);
    }

    // A caller that carries on after a failed write must not commit what is left.
    let mut writer = IndexWriter::open(&index, &layout(2, 1, 1)).unwrap();
    fail::cfg("zici-disk", "1*return->off").unwrap();
    assert!(writer.add(&second[0].as_document()).is_err());
    assert!(matches!(writer.commit(), Err(IndexError::Interrupted(_))));
}
