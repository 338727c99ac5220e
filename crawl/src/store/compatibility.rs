//! Every release opens the databases of earlier ones. Never regenerate a fixture; add another.

use std::fs;
use std::path::Path;

use rusqlite::Connection;
use tempfile::TempDir;

use super::State;
use crate::rank::indexer;
use crate::{CrawlError, Home};

/// Each holds a topic that was killed in its second round. Nothing here crawls it.
fn home_of_version(version: u32) -> TempDir {
    let dir = TempDir::new().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let fixture = fixtures.join(format!("topics-v{version}.db"));
    fs::copy(fixture, dir.path().join("topics.db")).unwrap();
    dir
}

#[test]
fn version_1_is_read_whole() {
    let dir = home_of_version(1);
    let home = Home::open(&dir).unwrap();
    let status = home.topic("新能源").unwrap();
    assert_eq!(
        (
            status.documents,
            status.round.kept,
            status.settings.every.as_secs()
        ),
        (3, 3, 6 * 3600)
    );
    assert_eq!(
        status.settings.keywords,
        ["电池=3", "充电桩"].map(|keyword| keyword.parse().unwrap())
    );

    let (store, topic) = home.find("新能源").unwrap();
    let seed = &topic.settings.seed_urls().unwrap()[0];
    assert!(topic.crawl_is_due());
    assert!(store.known_entry(topic.id, seed).unwrap().state == State::Filtered);
    assert_eq!(store.links(topic.id, seed).unwrap().targets.len(), 4);
    assert_eq!(
        store
            .validators(topic.id, seed)
            .unwrap()
            .unwrap()
            .etag
            .unwrap(),
        "\"1\""
    );
    assert_eq!(store.queued_hosts(topic.id).unwrap().len(), 1);
    assert_eq!(store.signals(topic.id).unwrap().len(), 3);

    indexer::rebuild(&store, &topic, &status.index).unwrap();
    let searcher = home.searcher("新能源").unwrap();
    assert_eq!(
        searcher
            .index()
            .unwrap()
            .analyzer()
            .tokens("固态电池")
            .len(),
        1
    );
    let results = searcher
        .search("固态电池", &Default::default(), &Default::default())
        .unwrap();
    assert_eq!((results.total, results.hits[0].copies), (Some(1), 2));
}

#[test]
fn version_1_is_migrated_once_and_its_pages_can_be_set_aside() {
    let dir = home_of_version(1);
    let opened = || Home::open(&dir).unwrap().find("新能源").unwrap();
    let (store, topic) = opened();
    assert!(topic.index_is_stale());
    assert_eq!(opened().1.changes, topic.changes);

    let url = &store.article_urls(topic.id).unwrap()[0];
    let text = store.article(topic.id, url).unwrap().unwrap().text;
    store.set_aside(topic.id, url).unwrap();
    assert_eq!(store.article_urls(topic.id).unwrap().len(), 2);
    assert_eq!(
        store.article_aside(topic.id, url).unwrap().unwrap().text,
        text
    );
    assert!(store.answers_in_doubt(topic.id).unwrap().is_empty());
}

#[test]
fn version_2_is_read_whole_with_its_pages_aside() {
    let dir = home_of_version(2);
    let home = Home::open(&dir).unwrap();
    let status = home.topic("新能源").unwrap();
    assert_eq!(status.settings.keywords, ["电池=3".parse().unwrap()]);

    let (store, topic) = home.find("新能源").unwrap();
    let aside = store.urls_aside(topic.id).unwrap();
    let article = store.article_aside(topic.id, &aside[0]).unwrap().unwrap();
    assert_eq!((aside.len(), &*article.title), (1, "高速公路充电桩"));

    indexer::rebuild(&store, &topic, &status.index).unwrap();
    let searcher = home.searcher("新能源").unwrap();
    let found = searcher.search("电池", &Default::default(), &Default::default());
    assert_eq!(found.unwrap().total, Some(2));
}

#[test]
fn later_or_foreign_database_is_refused_and_left_alone() {
    let dir = home_of_version(1);
    let path = dir.path().join("topics.db");
    let assert_refused = || {
        let before = fs::read(&path).unwrap();
        assert!(matches!(
            Home::open(&dir),
            Err(CrawlError::UnknownSchema(_))
        ));
        assert_eq!(fs::read(&path).unwrap(), before);
    };
    for change in [
        "PRAGMA user_version = 3",
        "PRAGMA user_version = 1; PRAGMA application_id = 0",
    ] {
        Connection::open(&path)
            .unwrap()
            .execute_batch(change)
            .unwrap();
        assert_refused();
    }
    fs::write(&path, "not a database at all").unwrap();
    assert_refused();
}
