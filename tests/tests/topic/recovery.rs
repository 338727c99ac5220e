//! A home whose files are lost, replaced or read-only, and what its status says meanwhile.

use std::fs;
use std::path::Path;

use zici_tests::site::Reply;
use zici_tests::{Run, Served, eventually};

use crate::support::*;

const SERVE: [&str; 3] = ["--topics", "--home", "home"];

#[test]
fn a_lost_or_damaged_index_is_built_again_with_no_request() {
    let site = small_site(1, 2);
    let topic = Topic::new(&[site.url("/")], "");
    let index = topic.run()["index"].as_str().unwrap().to_owned();
    let manifest = Path::new(&index).join("zici.index");
    site.take_log();
    let damages: [&dyn Fn() -> _; 3] = [
        &|| fs::remove_dir_all(&index),
        &|| fs::remove_file(&manifest),
        &|| fs::write(&manifest, "damaged"),
    ];
    for damage in damages {
        damage().unwrap();
        assert_eq!(topic.kept(), urls(&site, "/0 /1"));
        topic.0.run(["check", &index]).success();
    }
    let _served = Served::start(&topic.0, &SERVE);
    fs::remove_dir_all(&index).unwrap();
    eventually("the server has built it again", || manifest.exists());
    assert_eq!(site.visits(), 0);
}

#[test]
fn a_home_that_is_made_again_is_served_even_if_the_old_one_was_being_crawled() {
    let (old, new) = (small_site(1, 1), small_site(2, 1));
    let topic = Topic::new(&[old.url("/")], "");
    let served = Served::start(&topic.0, &SERVE);
    let finds = |url: String| served.get("/api/search?q=电池").body.contains(&url);
    eventually("the old page is found", || finds(old.url("/0")));
    old.put("/0", Reply::Stall);
    topic.change("--depth 2 --timeout 1h");
    eventually("a round hangs", || topic.status()["fetched"] == 1);

    fs::remove_dir_all(topic.0.path("home")).unwrap();
    topic.change(&format!("--keyword 电池 --delay 0 --seed {}", new.url("/")));
    eventually("the new page is found", || finds(new.url("/0")));
    assert!(!finds(old.url("/0")));
    assert_eq!(topic.archived(), [new.url("/0")]);
}

#[cfg(unix)]
#[test]
fn a_read_only_home_of_either_schema_is_searched_even_without_its_index() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let site = small_site(1, 2);
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    let fixture = zici_tests::workspace_root().join("crawl/fixtures/topics-v1.db");
    topic.0.write("old/topics.db", fs::read(fixture).unwrap());
    // The build's own directory may be closed to other users.
    let binary = topic.0.path("zici");
    Run::of(Command::new("cp").arg(zici_tests::binary()).arg(&binary)).success();
    let chmod = |mode| {
        Run::of(
            Command::new("chmod")
                .args(["-R", mode])
                .arg(topic.0.path("")),
        )
    };
    chmod("a=rX").success();
    // Permissions do not bind root, who then reads as nobody.
    let reader = || {
        let mut command = Command::new(&binary);
        command.current_dir(topic.0.path(""));
        if fs::metadata(topic.0.path("home")).unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        command
    };
    for home in ["home", "old"] {
        let run = |line: &str| {
            Run::of(
                reader()
                    .args(line.split(' '))
                    .args(["--home", home, "--json"]),
            )
        };
        let found = run(&format!("search --topic {NAME} 电池")).success().json();
        assert!(found["total"].as_u64() >= Some(1), "{found}");
        assert_eq!(run("topic list").success().json()["name"], NAME);
    }
    Served::spawn(reader(), &SERVE)
        .get("/?q=电池")
        .is(200, "<mark>电池");
    chmod("u+w").success();
}

#[test]
fn requests_add_up_during_a_round_and_an_overdue_run_is_not_in_the_past() {
    let site = small_site(1, 1);
    site.put("/", hub("/0 /moved /missing /broken /stalls"));
    site.put("/moved", Reply::redirect(302, "/0"));
    site.put("/broken", Reply::status(500));
    site.put("/stalls", Reply::Stall);
    let topic = Topic::new(&[site.url("/")], "--timeout 1h --every 100ms");
    let round = topic.spawn(&format!("topic run {NAME}"));
    wait_until(|| topic.status()["fetched"] == 5);
    let counts = "kept=1 filtered=1 redirected=1 missing=1 failed=1 queued=1 next_run=null";
    assert_counts(&topic.status(), counts);
    drop(round);

    site.put("/stalls", Reply::status(404));
    let ended = topic.run()["last_run"].to_string();
    std::thread::sleep(std::time::Duration::from_millis(2100));
    let next = topic.status()["next_run"].to_string();
    let second = |time: &str| time[18..20].parse::<i32>().unwrap();
    assert!(
        (second(&next) - second(&ended)).rem_euclid(60) >= 2,
        "{ended} {next}"
    );
}
