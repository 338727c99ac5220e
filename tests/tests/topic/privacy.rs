//! What only a topic's owner may see.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use zici_tests::site::{Reply, Site};
use zici_tests::{Sandbox, Served, workspace_root};

use crate::support::*;

#[test]
fn visitors_never_see_a_credential() {
    const SECRET: &str = "s3cr3t-value";
    let site = Site::start(1);
    site.intercept(|path| match path.split('?').next()? {
        "/robots.txt" => None,
        "/away" => Some(Reply::redirect(
            302,
            &format!("http://127.0.0.2:1/?next={SECRET}"),
        )),
        "/broken" => Some(Reply::status(500)),
        _ => Some(Reply::html(&page(
            "快讯",
            &format!("电池，本页地址是{path}。{}", prose(path.len() as u64, 8)),
            &links(&format!("/more?id=7&amp;token={SECRET}")),
        ))),
    });
    let seeds = ["/news?token=", "/broken?k=", "/away?token="].map(|path| site.url(path) + SECRET);
    let topic = Topic::new(&seeds, "");
    assert!(
        topic.run().to_string().contains(SECRET),
        "the owner sees it"
    );
    assert!(topic.kept().is_superset(&urls(&site, "/news /more?id=7")));

    let served = Served::start(&topic.0, &["--topics", "--home", "home"]);
    let document = format!("/api/document?id={}", site.url("/news"));
    for (target, shown) in [
        ("/status", "/broken"),
        ("/api/status", "/broken"),
        ("/?q=电池", "/news"),
        ("/api/search?q=电池", "/news"),
        (&document, "本页地址"),
    ] {
        let answer = served.get(target).is(200, shown);
        assert!(!answer.body.contains("s3cr3t"), "{target}: {}", answer.body);
    }
}

fn open_bits(sandbox: &Sandbox, path: &str) -> u32 {
    fs::metadata(sandbox.path(path))
        .unwrap()
        .permissions()
        .mode()
        & 0o077
}

#[test]
fn a_home_is_closed_to_other_users() {
    let topic = Topic::new(&[small_site(1, 1).url("/")], "");
    topic.run();
    for path in ["home", "home/topics.db", "home/topic-1"] {
        assert_eq!(open_bits(&topic.0, path), 0, "{path}");
    }
}

#[test]
fn an_old_home_is_closed_but_not_a_directory_that_it_shares() {
    let sandbox = Sandbox::new();
    let fixture = fs::read(workspace_root().join("crawl/fixtures/topics-v1.db")).unwrap();
    sandbox.write("home/topics.db", fixture);
    sandbox.write("home/topic-1/lock", "");
    sandbox.write("home/notes.txt", "");
    for path in ["home", "home/topics.db", "home/topic-1"] {
        fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let listed = sandbox.run(["topic", "list", "--json", "--home", "home"]);
    assert_counts(&listed.success().json(), "documents=3");
    let modes = ["home", "home/topics.db", "home/topic-1"].map(|path| open_bits(&sandbox, path));
    assert_eq!(modes, [0o055, 0, 0]);
}
