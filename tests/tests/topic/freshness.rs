//! Later rounds: what changes on the web, or in the topic, changes in search.

use std::collections::BTreeSet;

use zici_tests::Served;
use zici_tests::site::Reply;

use crate::support::*;

#[test]
fn control_centre_takes_up_edits_with_no_command() {
    let site = small_site(1, 3);
    let topic = Topic::new(&[site.url("/")], "--every 300ms");
    let served = Served::start(&topic.0, &["--topics", "--home", "home"]);
    let found = |query: &str| {
        let results = served.get(&format!("/api/search?exact=1&q={query}")).json();
        BTreeSet::from_iter(ids(results["hits"].as_array().unwrap()))
    };
    wait_until(|| topic.status()["documents"] == 3);
    assert_eq!(found("电池"), urls(&site, "/0 /1 /2"));

    site.put("/0", story(0, "更正"));
    site.put("/1", Reply::status(410));
    site.put("/new", story(9, "更正"));
    site.put("/", hub("/0 /2 /new"));
    // Each of these searches must succeed, whatever the crawler and indexer are doing.
    wait_until(|| {
        found("更正") == urls(&site, "/0 /new") && found("电池") == urls(&site, "/0 /2 /new")
    });
    assert_eq!(topic.kept(), urls(&site, "/0 /2 /new"));
}

#[test]
fn control_centre_waits_for_the_interval_and_notices_a_new_topic() {
    let (site, other) = (small_site(1, 1), small_site(2, 1));
    let topic = Topic::new(&[site.url("/")], "--every 1h");
    topic.run();
    site.take_log();
    let _server = Served::start(&topic.0, &["--topics", "--home", "home"]);
    topic
        .zici(&format!(
            "topic add other --keyword 电池 --delay 0 --every 300ms --seed {}",
            other.url("/")
        ))
        .success();
    wait_until(|| other.visits() > 6);
    assert_eq!(site.visits(), 0);
}

#[test]
fn unchanged_pages_are_not_sent_archived_or_indexed_again() {
    let site = small_site(1, 2);
    site.put(
        "/1",
        story(1, "原文").header("Last-Modified", "Sat, 01 Mar 2025 12:00:00 GMT"),
    );
    let topic = Topic::new(&[site.url("/")], "");
    assert_counts(&topic.run(), "kept=2 changed=2 indexed=true");
    site.take_log();
    assert_counts(&topic.run(), "kept=2 changed=0 filtered=1 indexed=false");
    assert_eq!(
        Vec::from_iter(site.take_log().iter().map(|visit| visit.status)),
        [404, 304, 304, 304]
    );
    assert_eq!(topic.archived().len(), 2);
}

#[test]
fn pages_are_dropped_when_gone_moved_banned_or_off_topic_but_not_when_unlinked() {
    let site = small_site(1, 7);
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    site.put("/", hub(""));
    site.put("/0", Reply::status(404));
    site.put("/1", Reply::status(410));
    site.put("/2", Reply::redirect(301, "/moved"));
    site.put("/moved", story(2, "原文"));
    site.put(
        "/robots.txt",
        Reply::ok("text/plain", "User-agent: *\nDisallow: /3"),
    );
    site.put("/4", Reply::html(&page("快讯", &prose(4, 8), "")));
    site.put("/5", story(5, "更正"));
    assert_counts(&topic.run(), "dropped=5 changed=2 errors=0 documents=3");
    assert_eq!(topic.kept(), urls(&site, "/moved /5 /6"));
    assert_eq!(topic.pages_with("更正"), urls(&site, "/5"));
}

#[test]
fn outage_drops_nothing() {
    let site = small_site(1, 12);
    site.put("/maintenance", hub(""));
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    let faults = [
        Reply::HangUp,
        Reply::status(500),
        Reply::status(503),
        Reply::status(403),
        Reply::html(""),
        Reply::redirect(302, "/maintenance"),
        Reply::redirect(301, "/0"),
    ];
    for (number, fault) in faults.iter().enumerate() {
        for spared in ["/maintenance", "/maintenance /robots.txt"] {
            let fault = fault.clone();
            site.intercept(move |path| {
                spared
                    .split(' ')
                    .all(|spared| spared != path)
                    .then(|| fault.clone())
            });
            let status = topic.run();
            assert!(
                status["kept"] == 0 && status["documents"] == 12,
                "fault {number}: {status}"
            );
        }
    }
}

#[test]
fn new_keywords_drop_old_pages_and_find_those_filtered_before() {
    let site = small_site(1, 2);
    site.put("/1", Reply::html(&page("快讯", "芯片的消息。", "")));
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    topic.change("--keyword 芯片");
    assert_counts(&topic.run(), "dropped=1 documents=1");
    assert_eq!(topic.pages_with("芯片"), urls(&site, "/1"));
}

#[test]
fn new_seeds_drop_the_old_site_and_leave_it_alone() {
    let (old, new) = (small_site(1, 2), small_site(2, 1));
    let topic = Topic::new(&[old.url("/")], "");
    topic.run();
    old.take_log();
    topic.change(&format!("--seed {}", new.url("/")));
    topic.run();
    assert_eq!(topic.kept(), urls(&new, "/0"));
    assert_eq!(old.visits(), 0);
}

#[test]
fn new_analyzer_or_lost_index_is_indexed_again_though_no_page_changed() {
    let site = small_site(1, 1);
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    let dictionary = topic.0.write("words.txt", "电池\n");
    topic.change("-a maxmatch --user-dict words.txt");
    std::fs::remove_file(dictionary).unwrap();
    let status = topic.run();
    assert_counts(&status, "changed=0 indexed=true analyzer=maxmatch");
    std::fs::remove_dir_all(status["index"].as_str().unwrap()).unwrap();
    topic.run();
    assert_eq!(
        topic.search("--explain 电池")[0]["explanation"][0]["term"],
        "电池"
    );
}
