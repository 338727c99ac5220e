//! Queries that repeat themselves are answered rightly or refused, and a search can be stopped.

use crate::support::*;
use std::time::Duration;
use zici_base::{Cancel, Cancelled};
use zici_index::{IndexError, Match, Mode, WriteOptions};

#[test]
fn long_repeats_are_found_only_where_they_are_whole() {
    let run = |count| "哈".repeat(count);
    let docs = [
        Doc::new("broken", &format!("{}啊", run(2999)).repeat(100)),
        Doc::new("whole", &format!("啊{}", run(3000))),
        Doc {
            title: run(1500),
            ..Doc::new("split", &run(1500))
        },
    ];
    for (analyzer, store) in [("hybrid", true), ("hybrid", false), ("cjk", false)] {
        let mut options = WriteOptions::default();
        options.store = store;
        let (index, _dir) = build(analyzer, &docs, &options);
        assert_eq!(
            ids(&index, &format!("\"{}\"", run(3000)), Mode::Syntax),
            ["whole"]
        );
        assert_eq!(
            ids(&index, &format!("哈哈 -{}", run(3000)), Mode::Syntax),
            ["broken", "split"]
        );
        assert_eq!(
            ids(&index, &format!("title:{}", run(1500)), Mode::Syntax),
            ["split"]
        );
        assert_eq!(ids(&index, &run(300_000), Mode::Syntax).len(), 3);
        match index.search(&format!("\"{}\"", run(300_000)), &asking(Mode::Syntax, 0)) {
            Ok(results) => assert!(store && results.hits.is_empty()),
            Err(error) => assert!(!store && error.to_string().contains("more than 4096 times")),
        }
    }
}

#[test]
fn lone_characters_that_repeat_are_required_in_a_row() {
    let short = format!("{}啊", "的。".repeat(498)).repeat(50);
    let (index, _dir) = small("hybrid", &[&short, &"的，".repeat(499), "的。"]);
    let mut options = asking(Mode::Syntax, 0);
    options.matching = Match::All;
    let found = hits(&index, &"的。".repeat(499), &options);
    assert!(matches!(&found[..], [(id, _)] if id == "1"), "{found:?}");
}

#[test]
fn too_many_conditions_are_refused() {
    let (index, _dir) = small("hybrid", &["猫"]);
    let excluding = |count: u32| {
        (0..count).fold("猫".to_owned(), |query, number| {
            format!("{query} -\"{number}\"")
        })
    };
    assert_eq!(ids(&index, &excluding(4000), Mode::Syntax), ["0"]);
    let refused = index.search(&excluding(4097), &asking(Mode::Syntax, 0));
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .contains("more than 4096 parts")
    );
}

#[test]
fn a_stopped_search_is_an_error_and_never_a_part_of_the_hits() {
    let (index, _dir) = small("hybrid", &["小猫，小狗"]);
    let asked = Cancel::default();
    asked.cancel();
    for (cancel, why) in [
        (asked, Cancelled::Asked),
        (
            Cancel::default().within(Duration::ZERO),
            Cancelled::Deadline,
        ),
    ] {
        for mode in [Mode::Syntax, Mode::Exact, Mode::Regex] {
            let mut options = asking(mode, 10);
            options.cancel = cancel.clone();
            let stopped = index.search("猫，", &options);
            assert!(matches!(stopped, Err(IndexError::Stopped(cause)) if cause == why));
        }
    }
}
