//! Kills, and other processes, in the middle of a round.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use zici_tests::site::{Reply, Site};

use crate::support::*;

/// Starts a round, and returns once it is stuck on `/1` with `/0` kept.
fn stuck_round(site: &Site) -> (Topic, Background) {
    site.intercept(|path| (path == "/1").then_some(Reply::Stall));
    let topic = Topic::new(&[site.url("/")], "--timeout 10m");
    let round = topic.spawn(&format!("topic run {NAME}"));
    wait_until(|| site.visits() == 4);
    site.intercept(|_| None);
    (topic, round)
}

#[test]
fn crawl_killed_again_and_again_loses_nothing() {
    const KILLS: usize = 12;
    let sites = [1, 2].map(|number| small_site(number, 60));
    let topic = Topic::new(&sites.each_ref().map(|site| site.url("/")), "--delay 5ms");
    let visits = || sites.iter().map(Site::visits).sum::<usize>();
    for kill in 0..KILLS {
        let goal = visits() + 3 + kill % 7;
        let mut round = topic.spawn(&format!("topic run {NAME}"));
        wait_until(|| visits() >= goal || round.0.try_wait().unwrap().is_some());
    }
    assert_counts(&topic.status(), "crawler=idle last_run=null");
    assert_counts(&topic.run(), "fetched=122 kept=120 documents=120 errors=0");

    let expected: BTreeSet<String> = sites
        .iter()
        .flat_map(|site| (0..60).map(|story| site.url(&format!("/{story}"))))
        .collect();
    assert_eq!(topic.kept(), expected);
    assert_eq!(topic.archived(), Vec::from_iter(expected));
    for site in &sites {
        let pages = site
            .take_log()
            .iter()
            .filter(|visit| visit.path != "/robots.txt")
            .count();
        assert!(
            pages <= 61 + KILLS,
            "more was fetched again than was in flight"
        );
    }
}

#[test]
fn half_written_warc_record_is_cut_off() {
    let site = small_site(1, 3);
    let (topic, round) = stuck_round(&site);
    drop(round);
    let warc = Path::new(topic.status()["warc"].as_str().unwrap()).join("crawl-000001.warc.gz");
    File::options()
        .append(true)
        .open(warc)
        .unwrap()
        .write_all(b"\x1f\x8b\x08\0\0")
        .unwrap();
    site.take_log();
    topic.run();
    assert_eq!(paths(&site.take_log()), ["/robots.txt", "/1", "/2"]);
    assert_eq!(topic.archived(), Vec::from_iter(urls(&site, "/0 /1 /2")));
}

#[test]
fn index_that_could_not_be_written_is_written_by_the_next_round() {
    let site = small_site(1, 2);
    let topic = Topic::new(&[site.url("/")], "");
    let obstacle = topic
        .0
        .write(topic.status()["index"].as_str().unwrap(), "not a directory");
    topic.zici(&format!("topic run {NAME}")).exits(2);
    let status = topic.status();
    assert!(
        status["failure"].is_string() && status["indexer"] == "idle",
        "{status}"
    );
    std::fs::remove_file(obstacle).unwrap();
    assert_counts(
        &topic.run(),
        "changed=0 indexed=true documents=2 failure=null",
    );
}

#[test]
fn second_process_is_refused_while_status_shows_the_first() {
    let site = small_site(1, 3);
    let (topic, _round) = stuck_round(&site);
    assert_counts(
        &topic.status(),
        "crawler=running indexer=idle kept=1 next_run=null",
    );
    topic
        .zici(&format!("topic run {NAME}"))
        .exits(2)
        .says("another process");
    topic
        .zici(&format!("search --topic {NAME} 电池"))
        .exits(2)
        .says("no index yet");
    assert_eq!(site.visits(), 4);
}

#[test]
fn round_takes_up_a_change_to_its_topic() {
    let (old, new) = (small_site(1, 3), small_site(2, 1));
    let (topic, mut round) = stuck_round(&old);
    topic.change(&format!("--seed {}", new.url("/")));
    assert!(round.0.wait().unwrap().success());
    assert_eq!(topic.kept(), urls(&new, "/0"));
}

#[test]
fn removal_stops_the_round_and_leaves_no_files() {
    let (topic, mut round) = stuck_round(&small_site(1, 3));
    assert!(topic.0.path("home/topic-1/warc").exists());
    topic.zici(&format!("topic remove {NAME}")).success();
    assert_eq!(round.0.wait().unwrap().code(), Some(2));
    assert!(!topic.0.path("home/topic-1").exists());
    assert_eq!(topic.zici("topic list --json").success().stdout, "");
}
