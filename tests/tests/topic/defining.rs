//! Adding, changing and removing topics.

use std::fs;

use serde_json::json;
use zici_tests::site::Site;
use zici_tests::{Run, Sandbox};

use crate::support::*;

/// A topic that is never run.
fn topic(flags: &str) -> Topic {
    Topic::new(&[Site::start(1).url("/")], flags)
}

#[test]
fn adding_again_changes_only_what_is_named() {
    let topic = topic("--depth 2 --every 6h --keyword 电池=3 --keyword 充电桩 -a cjk");
    topic.change("--every 30M --delay 0.25");
    let status = topic.status();
    assert_counts(
        &status,
        "depth=2 every=1800.0 delay=0.25 analyzer=cjk crawler=idle last_run=null",
    );
    assert_eq!(
        status["keywords"],
        json!([{"word": "电池", "weight": 3.0}, {"word": "充电桩", "weight": 1.0}])
    );
    assert!(
        topic
            .zici("topic list")
            .success()
            .stdout
            .contains("电池=3 充电桩=1")
    );
}

#[test]
fn keywords_run_together_get_a_warning() {
    let added = topic("").zici(&format!("topic add {NAME} --keyword 电池，充电桩"));
    added.success().says("one phrase");
}

#[test]
fn bad_setting_is_named_and_changes_nothing() {
    let topic = topic("");
    let before = topic.status();
    for (flags, cause) in [
        ("--seed example.com", "starts with http://"),
        ("--keyword 电池=高", "not a number"),
        ("--keyword 电池 --keyword 電池", "twice"),
        ("--every soon", "write a time like"),
        ("--every 0", "the interval"),
        ("--scope site", "is not sites"),
        ("--similarity NaN", "similarity"),
        ("--ahp missing.csv", "missing.csv"),
        ("-a nonesuch", "nonesuch"),
    ] {
        topic
            .zici(&format!("topic add {NAME} --depth 9 {flags}"))
            .exits(2)
            .says(cause);
    }
    let mut after = topic.status();
    after["next_run"] = before["next_run"].clone();
    assert_eq!(after, before);
}

#[test]
fn nothing_is_created_until_a_topic_is_accepted() {
    let empty = Topic(Sandbox::new());
    empty.zici("topic list").success().says("no topics");
    empty
        .zici("topic add a --keyword 电池")
        .exits(2)
        .says("needs a seed");
    for command in ["topic run a", "topic remove a", "search --topic a 电池"] {
        empty.zici(command).exits(2).says("no topic \"a\"");
    }
    assert!(!empty.0.path("home").exists());
}

#[test]
fn name_is_never_a_path() {
    let (sandbox, site) = (Sandbox::new(), small_site(1, 1));
    let bystander = sandbox.write("outside/file", "");
    let zici = |args: &[&str]| {
        Run::of(
            sandbox
                .zici()
                .env("ZICI_HOME", "home")
                .arg("topic")
                .args(args),
        )
    };
    for name in [
        "..",
        "../outside",
        sandbox.path("outside").to_str().unwrap(),
        "it's; a \"name\"",
    ] {
        zici(&[
            "add",
            name,
            "--keyword=电池",
            "--delay=0",
            "--seed",
            &site.url("/0"),
        ])
        .success();
        assert_eq!(
            zici(&["run", name, "--json"]).success().json()["name"],
            name
        );
        assert_eq!(fs::read_dir(sandbox.path("outside")).unwrap().count(), 1);
        zici(&["remove", name]).success();
    }
    assert!(bystander.exists() && sandbox.path("home/topics.db").exists());
    zici(&["add", "a\nb", "--keyword=电池", "--seed", &site.url("/0")])
        .exits(2)
        .says("printable");
}

#[test]
fn processes_may_create_one_home_at_once() {
    let (home, seed) = (Topic(Sandbox::new()), Site::start(1).url("/"));
    let adding: Vec<_> = (0..6)
        .map(|name| home.spawn(&format!("topic add {name} --keyword 电池 --seed {seed}")))
        .collect();
    assert!(
        adding
            .into_iter()
            .all(|mut process| process.0.wait().unwrap().success())
    );
    assert_eq!(home.zici("topic list --json").json_lines().len(), 6);
}

/// The expected values are from `numpy.linalg.eig`.
#[test]
fn ahp_gives_the_principal_eigenvector() {
    let topic = topic("");
    let matrix = ",电池,光伏,充电桩,氢能\r\n电池,1,4,3,7\r\n光伏,1/4,1,1/3,3\r\n充电桩,1/3,3,1,5\r\n氢能,1/7,1/3,1/5,1\r\n";
    topic
        .0
        .write("matrix.csv", encoding_rs::GBK.encode(matrix).0);
    let added = topic.zici(&format!("topic add {NAME} --ahp matrix.csv --json"));
    let added = added.success().says("consistency ratio 0.0439").json();
    let expected = [
        ("电池", 0.547569239),
        ("光伏", 0.126555284),
        ("充电桩", 0.269949922),
        ("氢能", 0.055925554),
    ];
    for (place, (word, weight)) in expected.into_iter().enumerate() {
        let keyword = &added["keywords"][place];
        assert_eq!(keyword["word"], word);
        assert!(
            (keyword["weight"].as_f64().unwrap() - weight).abs() < 1e-9,
            "{keyword}"
        );
    }
}

#[test]
fn ahp_refuses_contradictions_and_names_the_worst_pair() {
    let topic = topic("");
    topic.0.write(
        "matrix.csv",
        "电池,1,2,4,1/5\n光伏,1/2,1,2,4\n充电桩,1/4,1/2,1,2\n氢能,5,1/4,1/2,1",
    );
    let refusal = topic
        .zici(&format!("topic add {NAME} --ahp matrix.csv"))
        .exits(2);
    refusal
        .says("ratio 0.765")
        .says("\"电池\" against \"氢能\"");
}
