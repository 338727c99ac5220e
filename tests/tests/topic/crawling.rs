//! What the crawler asks for, and what it leaves alone.

use zici_tests::Run;
use zici_tests::site::{Reply, Site};

use crate::support::*;

#[test]
fn robots_txt_that_is_refused_allows_all_and_one_that_fails_allows_nothing() {
    let [refused, failing, redirected] = [1, 2, 3].map(|number| small_site(number, 2));
    refused.put("/robots.txt", Reply::status(403));
    failing.put("/robots.txt", Reply::status(500));
    redirected.put("/robots.txt", Reply::redirect(301, &refused.url("/rules")));
    refused.put(
        "/rules",
        Reply::ok("text/plain", "User-agent: *\nDisallow: /1"),
    );
    let topic = Topic::new(
        &[refused.url("/"), failing.url("/"), redirected.url("/")],
        "--delay 20ms",
    );
    assert_counts(&topic.run(), "errors=1 skipped=1 blocked=1");
    assert_eq!(
        topic.kept(),
        &urls(&refused, "/0 /1") | &urls(&redirected, "/0")
    );
    assert_eq!(paths(&failing.take_log()), ["/robots.txt"]);
    assert_spaced(&refused.take_log(), 20);
}

#[test]
fn every_redirect_hop_is_checked_and_the_last_names_the_page() {
    let (site, outsider) = (small_site(1, 2), small_site(2, 1));
    site.put(
        "/robots.txt",
        Reply::ok("text/plain", "User-agent: *\nDisallow: /1"),
    );
    site.put("/", hub("/to-kept /to-banned /to-outsider /chain/0"));
    site.put("/to-kept", Reply::redirect(301, "0"));
    site.put("/to-banned", Reply::redirect(307, "/1"));
    site.put("/to-outsider", Reply::redirect(302, &outsider.url("/0")));
    site.intercept(|path| {
        let step: u32 = path.strip_prefix("/chain/")?.parse().ok()?;
        Some(Reply::redirect(302, &format!("/chain/{}", step + 1)))
    });
    let topic = Topic::new(&[site.url("/")], "--depth 1");
    assert_counts(&topic.run(), "fetched=16 blocked=1 errors=1");
    assert_eq!(topic.kept(), urls(&site, "/0"));
    assert!(!paths(&site.take_log()).contains(&"/1"));
    assert_eq!(outsider.visits(), 0);
}

#[test]
fn seed_that_leads_out_of_scope_says_how_to_widen_it() {
    let (old, new) = (Site::start(1), small_site(2, 1));
    old.put("/", Reply::redirect(301, &new.url("/")));
    let topic = Topic::new(&[old.url("/")], "");
    topic
        .zici(&format!("topic run {NAME}"))
        .success()
        .says("--scope");
    topic.change("--scope sites --scope 127.0.0.2");
    topic.run();
    assert_eq!(topic.kept(), urls(&new, "/0"));
}

#[test]
fn retry_after_is_waited_out_or_puts_the_host_off() {
    let (brief, long) = (small_site(1, 1), small_site(2, 2));
    let mut refusal = Some(Reply::status(429).header("Retry-After", "1"));
    brief.intercept(move |path| refusal.take_if(|_| path == "/0"));
    long.put("/0", Reply::status(503).header("Retry-After", "3600"));
    let topic = Topic::new(&[brief.url("/"), long.url("/")], "");
    assert_counts(&topic.run(), "kept=1 errors=1 skipped=2");
    assert_spaced(&brief.take_log()[2..], 1000);
    topic.run();
    assert_eq!(paths(&long.take_log()), ["/robots.txt", "/", "/0"]);
}

#[test]
fn robots_meta_and_header_are_obeyed() {
    let site = small_site(1, 4);
    let marked = |meta: &str, link: &str| {
        Reply::html(&format!(
            "<meta name=robots content='{meta}'>{}",
            page("快讯", "电池的消息。", &links(link))
        ))
    };
    site.put(
        "/",
        Reply::html(&format!(
            "{}<a rel=nofollow href=/3>更多</a>",
            links("/noindex /nofollow /header")
        )),
    );
    site.put("/noindex", marked("noindex", "/0"));
    site.put("/nofollow", marked("nofollow", "/1"));
    site.put(
        "/header",
        marked("all", "/2").header("X-Robots-Tag", "none"),
    );
    let topic = Topic::new(&[site.url("/")], "");
    topic.run();
    assert_eq!(topic.kept(), urls(&site, "/0 /nofollow"));
}

#[test]
fn sitemaps_and_feeds_are_seeds() {
    let site = small_site(1, 5);
    let sitemap = format!("<urlset><url><loc>{}</loc></url></urlset>", site.url("/0"));
    let rss = "<?xml version='1.0' encoding='gbk'?><rss><item><title>电池</title><link>/1</link></item></rss>";
    site.put(
        "/index.xml",
        Reply::ok(
            "text/xml",
            "<sitemapindex><sitemap><loc>/map.xml.gz</loc></sitemap></sitemapindex>",
        ),
    );
    site.put(
        "/map.xml.gz",
        Reply::ok("application/x-gzip", gzip(sitemap.as_bytes())),
    );
    site.put(
        "/rss",
        Reply::ok("text/html", encoding_rs::GBK.encode(rss).0),
    );
    site.put(
        "/atom",
        Reply::ok(
            "application/atom+xml",
            "<feed><entry><link href='/2'/></entry></feed>",
        ),
    );
    site.put("/map.txt", Reply::ok("text/plain", site.url("/3\r\n")));
    let topic = Topic::new(
        &Vec::from_iter(urls(&site, "/index.xml /rss /atom /map.txt")),
        "--depth 0",
    );
    topic.run();
    assert_eq!(topic.kept(), urls(&site, "/0 /1 /2 /3"));
}

#[test]
fn promising_links_are_fetched_before_the_page_limit() {
    let site = small_site(1, 9);
    site.put(
        "/",
        Reply::html(&format!(
            "{}<a href=/8>电池新闻</a>",
            links("/0 /1 /2 /3 /4 /5 /6 /7")
        )),
    );
    let topic = Topic::new(&[site.url("/")], "--max-pages 3");
    assert_counts(&topic.run(), "fetched=3 limit_reached=true");
    assert_eq!(paths(&site.take_log()), ["/robots.txt", "/", "/8", "/0"]);
    topic.run();
    assert_eq!(
        topic.kept(),
        urls(&site, "/8 /0 /1"),
        "the next round gets further"
    );
}

#[test]
fn depth_is_that_of_the_shortest_path_whichever_is_found_first() {
    let site = small_site(1, 2);
    site.put(
        "/",
        Reply::html("<a href=/long>电池</a><br><a href=/short>更多</a>"),
    );
    site.put("/long", Reply::html("<a href=/longer>电池</a>"));
    site.put("/longer", Reply::html("<a href=/fork>电池</a>"));
    site.put("/short", hub("/fork"));
    site.put("/fork", hub("/deepest"));
    site.put("/deepest", hub("/0"));
    Topic::new(&[site.url("/")], "--depth 3").run();
    assert_eq!(
        paths(&site.take_log())[2..],
        ["/long", "/longer", "/fork", "/short", "/deepest"]
    );
}

#[test]
fn compressed_page_is_read_and_oversized_one_is_counted() {
    let site = Site::start(1);
    let compressed = |text: &str| {
        Reply::ok("text/html", gzip(page("快讯", text, "").as_bytes()))
            .header("Content-Encoding", "gzip")
    };
    site.put("/", hub("/small /huge /image /photo.jpg"));
    site.put("/small", compressed("电池的消息。"));
    site.put("/huge", compressed(&"电池".repeat(2 << 20)));
    site.put("/image", Reply::ok("image/png", "电池"));
    let topic = Topic::new(&[site.url("/")], "");
    let status = topic.run();
    assert_counts(&status, "fetched=4 kept=1 filtered=2 errors=1");
    assert_counts(
        &status["recent_errors"][0],
        &format!("url={}", site.url("/huge")),
    );
    assert_eq!(topic.archived(), [site.url("/small")]);
}

#[test]
fn proxy_variables_are_ignored() {
    let (site, proxy) = (small_site(1, 1), Site::start(2));
    let topic = Topic::new(&[site.url("/")], "");
    let variables = ["ALL_PROXY", "HTTP_PROXY", "http_proxy"].map(|name| (name, proxy.url("")));
    let mut command = topic.command(&format!("topic run {NAME} --json"));
    assert_counts(
        &Run::of(
            command
                .envs(variables)
                .env_remove("NO_PROXY")
                .env_remove("no_proxy"),
        )
        .json(),
        "kept=1",
    );
    assert_eq!(proxy.visits(), 0);
}

#[test]
fn two_topics_share_one_delay_for_a_host() {
    let site = small_site(1, 1);
    let topic = Topic::new(&[site.url("/0")], "--delay 1s");
    topic
        .zici(&format!(
            "topic add other --keyword 电池 --seed {}",
            site.url("/0")
        ))
        .success();
    topic.run();
    topic.zici("topic run other").success();
    assert_spaced(&site.take_log(), 1000);
}
