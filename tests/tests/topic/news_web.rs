//! A whole crawl of five news sites that have the faults of real ones.

use std::collections::BTreeSet;

use encoding_rs::{BIG5, Encoding, GB18030, GBK, UTF_8};
use zici_tests::site::{Reply, Site};

use crate::support::*;

const ARTICLES_PER_SITE: u64 = 140;
const DELAY_MS: u64 = 15;
const CRAWL_DELAY_MS: u64 = 30;

/// How a site encodes its pages, what its header says, and what its `<meta>` says.
const ENCODINGS: [(&Encoding, &str, &str); 5] = [
    (UTF_8, "text/html; charset=utf-8", ""),
    (GBK, "text/html", "<meta charset=gb2312>"),
    (BIG5, "text/html; charset=big5", ""),
    (GB18030, "text/html", ""),
    (UTF_8, "text/html", "<meta charset=gb2312>"),
];

/// Returns the site and the URLs that should be kept. Articles 0 to 9 are the same on every site.
fn news_site(number: u8) -> (Site, BTreeSet<String>) {
    let site = Site::start(number + 1);
    let (encoding, media_type, meta) = ENCODINGS[usize::from(number)];
    let put = |path: &str, html: &str| {
        let mut html = format!("{meta}{html}");
        if encoding == BIG5 {
            html = html.replace('电', "電").replace('网', "網");
        }
        site.put(path, Reply::ok(media_type, encoding.encode(&html).0));
    };
    // The server expects the query in its own encoding.
    let section: String = encoding
        .encode("全部")
        .0
        .iter()
        .map(|byte| format!("%{byte:02X}"))
        .collect();
    let mut expected = BTreeSet::new();
    for list in 0..ARTICLES_PER_SITE / 20 {
        let mut items = String::new();
        for article in list * 20..(list + 1) * 20 {
            let (banned, noindex) = (article % 20 == 17, article % 20 == 18);
            let on_topic = article < 10 || article % 3 != 0;
            let path = format!(
                "/{}/{article}.html",
                if banned { "private" } else { "news" }
            );
            let seed = if article < 10 {
                article
            } else {
                u64::from(number + 1) * 1000 + article
            };
            let subject = if on_topic { "电池" } else { "足球" };
            let text = format!(
                "{}{subject}。{}本文由第{number}站提供。",
                prose(seed, 6),
                prose(!seed, 6)
            );
            let robots = if noindex {
                "<meta name=robots content=noindex>"
            } else {
                ""
            };
            let title = format!("第{number}站第{article}篇");
            put(&path, &format!("{robots}{}", page(&title, &text, "")));
            items += &format!(
                "<li><a href='{path}?utm_source=list#top'>{title}：{subject}的最新消息</a>"
            );
            if on_topic && !banned && !noindex {
                expected.insert(site.url(&path));
            }
        }
        if (list + 1) * 20 < ARTICLES_PER_SITE {
            items += &links(&format!("/list?c=全部&amp;p={}", list + 1));
        }
        put(
            &format!("/list?c={section}&p={list}"),
            &format!("<title>电池网</title><ul>{items}</ul>"),
        );
    }
    put("/", &links("/list?c=全部&amp;p=0 /more"));
    site.put("/more", hub(""));
    site.put(
        "/robots.txt",
        Reply::ok("text/plain", "User-agent: *\nDisallow: /private/"),
    );
    (site, expected)
}

#[test]
fn keeps_exactly_the_allowed_on_topic_pages_and_holds_the_delay() {
    let (sites, expected): (Vec<Site>, Vec<_>) = (0..5).map(news_site).unzip();
    let expected: BTreeSet<String> = expected.into_iter().flatten().collect();
    let outsider = small_site(9, 1);
    sites[0].put("/more", hub("/calendar/2025"));
    sites[0].intercept(|path| {
        let year: i32 = path.strip_prefix("/calendar/")?.parse().ok()?;
        Some(hub(&format!(
            "/calendar/{} /calendar/{}",
            year - 1,
            year + 1
        )))
    });
    sites[1].put("/more", hub("/ping"));
    sites[1].put("/ping", Reply::redirect(302, "/pong"));
    sites[1].put("/pong", Reply::redirect(301, "/ping"));
    sites[2].put("/more", hub("/stall"));
    sites[2].put("/stall", Reply::Stall);
    sites[3].put("/more", hub(&outsider.url("/")));
    let rules = format!(
        "User-agent: zici\nCrawl-delay: {}\nDisallow: /private/",
        CRAWL_DELAY_MS as f64 / 1000.0
    );
    sites[4].put("/robots.txt", Reply::ok("text/plain", rules));

    let seeds: Vec<String> = sites.iter().map(|site| site.url("/")).collect();
    let topic = Topic::new(
        &seeds,
        &format!("--depth 1000 --delay {DELAY_MS}ms --timeout 3s"),
    );
    let status = topic.run();

    assert_eq!(topic.kept(), expected);
    assert_eq!(topic.archived(), Vec::from_iter(expected));
    assert_counts(
        &status,
        "kept=440 documents=440 blocked=35 errors=2 limit_reached=false",
    );
    let errors = status["recent_errors"].to_string();
    assert!(
        errors.contains("redirect loop") && errors.contains("timed out"),
        "{errors}"
    );
    assert_eq!(
        topic.search("电池").len(),
        440 - 4 * 10,
        "reposts collapse, and nothing else"
    );

    assert_eq!(outsider.visits(), 0);
    let logs: Vec<_> = sites.iter().map(Site::take_log).collect();
    assert_spaced(&logs[4], CRAWL_DELAY_MS);
    for log in &logs {
        assert_spaced(log, DELAY_MS);
        assert_eq!(log[0].path, "/robots.txt");
        assert_eq!(
            BTreeSet::from_iter(paths(log)).len(),
            log.len(),
            "a URL was fetched twice"
        );
        assert!(log.iter().all(|visit| !visit.path.starts_with("/private/")));
        assert!(
            log.iter()
                .all(|visit| visit.headers["user-agent"].starts_with("zici/"))
        );
        assert!(
            logs.iter()
                .all(|other| log[0].at < other.last().unwrap().at),
            "the sites were crawled in turn"
        );
    }
    assert_eq!(
        logs[0]
            .iter()
            .filter(|visit| visit.path.starts_with("/calendar"))
            .count(),
        100
    );
}
