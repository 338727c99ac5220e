//! Kills the real binary at random moments while a reader searches.
//!
//! `ZICI_KILLS=200` makes the run longer.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Instant;

use zici_tests::Sandbox;

const BATCH: usize = 40;

fn write_batch(sandbox: &Sandbox, round: usize) {
    let record = |id: String| {
        format!(
            "{{\"id\": \"{id}\", \"text\": \"的 r{round}x {}\"}}\n",
            "知识产权保护".repeat(20)
        )
    };
    // One id recurs, so that every commit also deletes.
    let ids = (0..BATCH)
        .map(|number| format!("{round}-{number}"))
        .chain(["latest".into()]);
    sandbox.write("batch.jsonl", ids.map(record).collect::<String>());
}

fn count(sandbox: &Sandbox, query: &str) -> usize {
    let run = sandbox.run([
        "search",
        "index",
        "--exact",
        query,
        "-k",
        "0",
        "--no-snippets",
        "--json",
    ]);
    assert!(matches!(run.status, Some(0 | 1)), "{}", run.stderr);
    run.json()["hits"].as_array().unwrap().len()
}

/// Stops the reader even if the writer's side panics.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

#[test]
fn a_killed_writer_loses_no_acknowledged_document_and_fails_no_search() {
    let wanted: usize = std::env::var("ZICI_KILLS").map_or(25, |kills| kills.parse().unwrap());
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    write_batch(&sandbox, 0);
    sandbox
        .run(["index", "batch.jsonl", "-o", "index", "--shards", "2"])
        .success();
    let (committed, is_done) = (AtomicUsize::new(1), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let _stop = SetOnDrop(&is_done);
        scope.spawn(|| {
            while !is_done.load(SeqCst) {
                let at_least = committed.load(SeqCst) * BATCH;
                let found = count(&sandbox, "的") - 1;
                assert!(
                    found >= at_least && found.is_multiple_of(BATCH),
                    "{found} of {at_least}"
                );
            }
        });
        let commands = [&["add", "index", "batch.jsonl"][..], &["merge", "index"]];
        let (mut kills, mut round, mut usual) = (0, 0, [None; 2]);
        while kills < wanted {
            round += 1;
            let which = usize::from(round % 3 == 0);
            write_batch(&sandbox, round);
            let started = Instant::now();
            let mut writer = sandbox
                .zici()
                .args(commands[which])
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            // Some runs are left to finish, and show how long a run takes on this machine.
            let patience = usual[which]
                .filter(|_| round % 4 != 0)
                .map(|usual: std::time::Duration| usual.mul_f32(1.1 * random.f32()));
            if let Some(patience) = patience {
                std::thread::sleep(patience);
                writer.kill().unwrap();
            }
            let is_acknowledged = writer.wait().unwrap().success();
            if patience.is_none() {
                assert!(is_acknowledged);
                usual[which] = Some(started.elapsed());
            }
            kills += usize::from(!is_acknowledged);
            match (
                count(&sandbox, &format!("r{round}x")),
                which == 0 && is_acknowledged,
            ) {
                (0, false) => {}
                (found, _) => {
                    assert_eq!(found, BATCH + 1);
                    committed.fetch_add(1, SeqCst);
                }
            }
            assert_eq!(count(&sandbox, "的"), committed.load(SeqCst) * BATCH + 1);
            sandbox.run(["check", "index"]).success();
        }
    });
    sandbox.run(["merge", "index"]).success();
    let files = sandbox.run(["check", "index", "--json"]).json()["files"].clone();
    assert_eq!(files, sandbox.path("index").read_dir().unwrap().count());
}
