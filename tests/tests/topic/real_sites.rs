//! What sites do that no specification recommends, and the networks that they are behind.

use serde_json::Value;
use zici_tests::site::{Reply, Site};
use zici_tests::{Authority, Run, Served};

use crate::support::*;

fn run_with(topic: &Topic, variable: &str, path: &str) -> Value {
    let mut command = topic.command(&format!("topic run {NAME} --json"));
    let command = command
        .env_remove("SSL_CERT_FILE")
        .env_remove("SSL_CERT_DIR");
    Run::of(command.env(variable, path)).success().json()
}

#[track_caller]
fn assert_reports(status: &Value, text: &str) {
    assert!(
        status["recent_errors"].to_string().contains(text),
        "{status}"
    );
}

#[test]
fn https_is_fetched_once_its_authority_is_trusted_and_only_under_the_certified_name() {
    let authority = Authority::default();
    let [site, impostor] = [1, 2].map(|number| Site::secure(number, &authority, "127.0.0.1"));
    site.put("/", story(1, "原文"));
    let topic = Topic::new(&[site.url("/"), impostor.url("/")], "");
    topic.0.write("roots/authority.pem", authority.pem());

    assert_reports(&topic.run(), "name a PEM file in SSL_CERT_FILE");
    assert_reports(&run_with(&topic, "SSL_CERT_FILE", "typo.pem"), "typo.pem");
    assert_eq!(site.visits(), 0);
    for (variable, path) in [
        ("SSL_CERT_FILE", "roots/authority.pem"),
        ("SSL_CERT_DIR", "roots"),
    ] {
        let status = run_with(&topic, variable, path);
        assert_counts(&status, "kept=1 errors=1");
        assert_reports(&status, "not valid for name");
    }
    assert_eq!((topic.kept(), impostor.visits()), (urls(&site, "/"), 0));
}

#[test]
fn a_site_that_redirects_until_its_cookie_is_set_is_crawled_and_no_cookie_outlasts_the_round() {
    let [direct, gated, refreshing, other] = [1, 2, 3, 4].map(|number| small_site(number, 2));
    let ask = |site: &Site, reply: fn(&str) -> Reply| {
        site.intercept_visits(move |visit| {
            let has_cookie = visit
                .headers
                .get("cookie")
                .is_some_and(|cookie| cookie == "pass=1");
            (!has_cookie && visit.path != "/robots.txt").then(|| reply(&visit.path))
        });
    };
    fn granting(reply: Reply) -> Reply {
        reply.header("Set-Cookie", "pass=1; Path=/; HttpOnly")
    }
    ask(&direct, |path| granting(Reply::redirect(302, path)));
    ask(&gated, |path| match path.strip_prefix("/gate?to=") {
        Some(back) => granting(Reply::redirect(302, back)),
        None => Reply::redirect(302, &format!("/gate?to={path}")),
    });
    ask(&refreshing, |path| {
        granting(Reply::html(&format!(
            "<meta http-equiv=refresh content='0;url={path}'>"
        )))
    });
    let sites = [&direct, &gated, &refreshing, &other];
    let topic = Topic::new(&sites.map(|site| site.url("/")), "");
    for _ in 0..2 {
        assert_counts(
            &topic.run(),
            "fetched=16 kept=8 filtered=4 redirected=4 errors=0",
        );
    }
    assert!(
        other
            .take_log()
            .iter()
            .all(|visit| !visit.headers.contains_key("cookie"))
    );
}

#[test]
fn a_session_id_is_sent_to_a_page_that_insists_and_is_in_no_id() {
    let site = Site::start(1);
    site.put(
        "/",
        hub("/app;jsessionid=A1/news/1 /app/news/1;JSESSIONID=B2 /insists"),
    );
    site.put("/app/news/1", story(1, "原文"));
    site.put("/insists", Reply::redirect(302, "/insists;jsessionid=C3"));
    site.put("/insists;jsessionid=C3", story(2, "原文"));
    let topic = Topic::new(&[site.url("/")], "");
    assert_counts(&topic.run(), "fetched=4 errors=0");
    assert_eq!(topic.kept(), urls(&site, "/app/news/1 /insists"));
}

/// The proxy answers for the names itself, so nothing looks them up.
#[test]
fn a_proxy_carries_http_and_https_but_no_link_to_a_private_address() {
    let authority = Authority::default();
    let (proxy, private) = (Site::start(1), small_site(2, 1));
    let secure = Site::secure(3, &authority, "secure.test");
    let hrefs = format!("/0 https://secure.test/1 {}", private.url("/0"));
    proxy.put("http://news.test/", hub(&hrefs));
    proxy.put("http://news.test/0", story(0, "原文"));
    proxy.put("secure.test:443", Reply::Tunnel(secure.clone()));
    secure.put("/1", story(1, "原文"));
    let address = proxy.url("").replace("://", "://me:p%40ss@");
    let flags = format!("--scope any --proxy {address}");
    let topic = Topic::new(&["http://news.test/".to_owned()], &flags);
    topic.0.write("authority.pem", authority.pem());

    assert_reports(
        &run_with(&topic, "SSL_CERT_FILE", "authority.pem"),
        "private network",
    );
    let kept = Vec::from_iter(topic.kept());
    assert_eq!(kept, ["http://news.test/0", "https://secure.test/1"]);
    for visit in proxy.take_log() {
        assert!(visit.path.contains(".test"), "{visit:?}");
        assert_eq!(visit.headers["proxy-authorization"], "Basic bWU6cEBzcw==");
    }
    assert!(
        !secure.take_log()[0]
            .headers
            .contains_key("proxy-authorization")
    );
    assert_eq!(private.visits(), 0);

    let served = Served::start(&topic.0, &["--topics", "--home", "home"]);
    assert_eq!(served.get("/api/status").json()["topics"][0]["proxy"], "…");
    drop(served);
    let socks = format!("topic add {NAME} --proxy socks5://127.0.0.1:1");
    topic.zici(&socks).exits(2).says("HTTP proxy");
    topic.change("--proxy none");
    assert_eq!(topic.status()["proxy"], Value::Null);
}

#[test]
fn robots_txt_binds_however_it_is_compressed() {
    let rules = b"User-agent: *\nDisallow: /1\n";
    let mut broken = gzip(rules);
    broken.truncate(12);
    for (reply, expected) in [
        (
            Reply::ok("text/plain", gzip(rules)).header("Content-Encoding", "x-gzip"),
            "/0",
        ),
        (Reply::ok("application/x-gzip", gzip(rules)), "/0"),
        (
            Reply::ok("text/plain", broken).header("Content-Encoding", "gzip"),
            "",
        ),
        (
            Reply::ok("text/plain", b"\x1f\x9d\x90\0\x01").header("Content-Encoding", "compress"),
            "",
        ),
    ] {
        let site = small_site(1, 2);
        site.put("/robots.txt", reply);
        let topic = Topic::new(&[site.url("/")], "");
        topic.run();
        assert_eq!(topic.kept(), urls(&site, expected));
    }
}

#[test]
fn untidy_headers_are_read_as_browsers_read_them() {
    let crowded = "HTTP/1.0 200 OK\r\n".to_owned() + &"Set-Cookie: a=b\r\n".repeat(200);
    let heads = [
        "HTTP/1.1 200 OK\r\nContent-Type : text/html\r\nX Powered By: IIS\r\nno colon\r\n",
        "\r\nhttp/1.1  200\nContent-Type: text/html;\n\tcharset=utf-8\n",
        "HTTP/1.1 200 成功\r\n服务器: 甲\r\nServer: a\x01b\r\nContent-Length: unknown\r\n",
        "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: image/gif\r\nContent-Type: text/html\r\n",
        &(crowded + "Content-Type: text/html\r\n"),
    ];
    let site = small_site(1, heads.len() as u64);
    for (head, number) in heads.iter().zip(0..) {
        let page = page("快讯", &format!("电池。{}", prose(number, 8)), "");
        site.put(
            &format!("/{number}"),
            Reply::Raw(format!("{head}\r\n{page}").into()),
        );
    }
    let topic = Topic::new(&[site.url("/")], "");
    assert_counts(&topic.run(), "kept=5 errors=0");
    assert_eq!(topic.archived().len(), 5);
}

#[test]
fn a_long_crawl_delay_is_waited_for_while_what_was_found_can_be_searched() {
    let (slow, quick) = (small_site(1, 2), small_site(2, 2));
    slow.put(
        "/robots.txt",
        Reply::ok("text/plain", "User-agent: *\nCrawl-delay: 300"),
    );
    let topic = Topic::new(&[slow.url("/0"), slow.url("/1"), quick.url("/")], "");
    let _round = topic.spawn(&format!("topic run {NAME}"));
    wait_until(|| topic.status()["documents"] == 3);
    let status = topic.status();
    assert_counts(
        &status,
        "crawler=running fetched=4 kept=3 filtered=1 queued=2 skipped=0 errors=0",
    );
    assert_eq!(topic.kept(), &urls(&slow, "/0") | &urls(&quick, "/0 /1"));
    assert_eq!(paths(&slow.take_log()), ["/robots.txt", "/0"]);
}

#[test]
fn a_refresh_is_a_redirect_unless_its_page_is_there_to_be_read() {
    let site = small_site(1, 4);
    let meta = |content: &str| format!("<meta http-equiv=Refresh content=\"{content}\">");
    site.put(
        "/stub",
        Reply::html(&(meta("3; URL='/0'") + "电池频道已迁移，即将跳转")),
    );
    site.put("/header", Reply::html("").header("Refresh", "0;url=/1"));
    let article = page("快讯", &format!("电池。{}", prose(1, 12)), "");
    site.put("/article", Reply::html(&(meta("5;url=/2") + &article)));
    let brief = format!("<noscript>{}</noscript><p>电池降价。", meta("0;url=/3"));
    site.put("/brief", Reply::html(&brief));
    let topic = Topic::new(
        &Vec::from_iter(urls(&site, "/stub /header /article /brief")),
        "--depth 0",
    );
    topic.run();
    assert_eq!(topic.kept(), urls(&site, "/0 /1 /article /brief"));
}

#[test]
fn a_page_that_keeps_leading_to_the_front_page_is_gone_unless_all_do() {
    let (site, down) = (small_site(1, 4), small_site(2, 3));
    let topic = Topic::new(&[site.url("/"), down.url("/")], "");
    topic.run();
    site.put("/0", Reply::redirect(302, "/"));
    site.put("/1", Reply::redirect(302, "/deleted"));
    site.put(
        "/deleted",
        Reply::html("<meta http-equiv=refresh content='3;url=/'>文章不存在"),
    );
    site.put("/2", Reply::redirect(302, "/maintenance"));
    site.put("/maintenance", Reply::html("<p>维护中"));
    down.intercept(|path| (path.len() == 2).then(|| Reply::redirect(302, "/")));
    assert_counts(&topic.run(), "dropped=0 documents=7");
    assert_counts(&topic.run(), "dropped=2");
    assert_eq!(
        topic.kept(),
        &urls(&site, "/2 /3") | &urls(&down, "/0 /1 /2")
    );
}

#[test]
fn feeds_lead_to_their_entries_pages_and_nowhere_else() {
    let site = Site::start(1);
    let atom = "<feed xmlns='http://www.w3.org/2005/Atom' xml:base='/news/'><entry xml:base='2025/'>\
        <link rel='replies' href='comments'/>\
        <link rel='http://www.iana.org/assignments/relation/alternate' href='a'/></entry></feed>";
    let rss = format!(
        "<rss><channel><item><guid> {} </guid></item>\
         <item><guid isPermaLink='false'>{}</guid></item></channel></rss>",
        site.url("/b"),
        site.url("/?p=1")
    );
    site.put("/atom", Reply::ok("application/atom+xml", atom));
    site.put("/rss", Reply::ok("application/rss+xml", rss));
    Topic::new(&[site.url("/atom"), site.url("/rss")], "--depth 0").run();
    assert_eq!(paths(&site.take_log())[3..], ["/news/2025/a", "/b"]);
}
