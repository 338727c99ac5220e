//! `zici serve` over HTTP.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use serde_json::{Value, json};
use zici_tests::site::{Reply, Site};
use zici_tests::{Sandbox, Served, eventually};

fn serve(flags: &[&str]) -> (Sandbox, Served) {
    let records = [
        json!({"id": "gate", "title": "城門", "text": "老北京城有九座門。", "url": "https://a.example/gate"}),
        json!({"id": "snow", "text": "他到了北京，京城正下雪。"}),
        json!({"id": "a&b #1+.txt", "title": "型号", "text": "KX4800B 支持 C++，有猫。"}),
    ];
    let sandbox = Sandbox::new();
    let served = Served::records(&sandbox, &records, flags);
    (sandbox, served)
}

fn ids(results: &Value) -> Vec<String> {
    let hits = results["hits"].as_array().unwrap().iter();
    hits.map(|hit| hit["id"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn search_gives_the_command_lines_json() {
    let (sandbox, served) = serve(&[]);
    let cases: [(&str, &[&str]); 8] = [
        ("q=北京城", &["北京城"]),
        ("q=%E5%8C%97%E4%BA%AC%E5%9F%8E&k=&exact=", &["北京城"]),
        ("q=北京城&exact=1", &["北京城", "--exact"]),
        ("q=北京&k=1&exact=false", &["北京", "-k", "1"]),
        ("q=北京+雪&all=true&k=0", &["北京 雪", "--all", "-k", "0"]),
        ("q=C%2B%2B&exact=on", &["C++", "--exact"]),
        ("q=北京&snippets=0", &["北京", "--no-snippets"]),
        ("q=北京&explain=1", &["北京", "--explain"]),
    ];
    for (query, args) in cases {
        let mut printed = sandbox
            .run(["search", "idx", "--json"].iter().chain(args))
            .success()
            .json();
        let mut answered = served.get(&format!("/api/search?{query}")).json();
        assert!(answered["micros"].take().is_number() && printed["micros"].take().is_number());
        assert_eq!(answered, printed, "{query}");
    }
    assert_eq!(served.get("/api/search?q=鲸").json()["hits"], json!([]));
    assert_eq!(served.get("/api/search?q=").json()["hits"], json!([]));
}

#[test]
fn offsets_page_through_the_same_hits_and_every_hit_is_never_cut_short() {
    let record = |n: usize| json!({"id": n.to_string(), "text": "猫".repeat(n % 7 + 1)});
    let sandbox = Sandbox::new();
    let served = Served::records(&sandbox, &(0..1001).map(record).collect::<Vec<_>>(), &[]);
    let hits = |query: &str| {
        let results = served.get(&format!("/api/search?q=猫&{query}")).json();
        results["hits"].as_array().unwrap().clone()
    };
    assert_eq!(hits("k=5&offset=20"), hits("k=25")[20..]);
    assert_eq!(hits("offset=1000").len(), 1);
    assert_eq!(hits("offset=2000").len(), 0);
    served.get("/api/search?q=猫&k=0").is(400, "over 1000 hits");
}

#[test]
fn analyze_gives_each_analyzers_tokens_and_the_indexs_own_first() {
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "江大桥 90000\n");
    let flags = ["-a", "jieba", "--user-dict", "words.txt"];
    let served = Served::records(&sandbox, &[json!({"text": "桥"})], &flags);
    let text = "南京市长江大桥ＧＰＵ";
    let answered = served.get(&format!("/api/analyze?text={text}")).json();
    let analyses = answered["analyzers"].as_array().unwrap();
    assert_eq!(analyses.len(), 8);
    for (place, analysis) in analyses.iter().enumerate() {
        let built_in = ["-a", analysis["name"].as_str().unwrap()];
        let flags = if place == 0 { &flags[..] } else { &built_in };
        let printed = sandbox
            .run(["analyze", "--json", text].iter().chain(flags))
            .json();
        assert_eq!(analysis["tokens"], printed["tokens"]);
        assert_eq!(analysis["indexed"], place == 0);
    }
    let narrowed = served.get("/api/analyze?text=猫&analyzer=cjk").json();
    assert_eq!(narrowed["analyzers"].as_array().unwrap().len(), 1);
    served
        .get("/api/analyze?text=猫&analyzer=words.txt")
        .is(400, "choose from");
}

#[test]
fn a_document_is_found_by_any_id() {
    let (_sandbox, served) = serve(&[]);
    let id = "a%26b+%231%2B.txt";
    served.get("/?q=猫").is(200, &format!("id={id}\""));
    served
        .get(&format!("/document?id={id}&q=猫"))
        .is(200, "<mark>猫</mark></span>。");
    assert_eq!(
        served.get(&format!("/api/document?id={id}")).json()["title"],
        "型号"
    );
    served
        .get("/document?id=../corpus.jsonl")
        .is(404, "no document");
    served
        .get("/assets/../corpus.jsonl")
        .is(404, "no such page");
}

#[test]
fn a_book_opens_at_the_part_with_the_first_match_and_loses_nothing_between_parts() {
    let text = format!("a{}结局", "书".repeat(100_000));
    let sandbox = Sandbox::new();
    let served = Served::records(&sandbox, &[json!({"id": "book", "text": text})], &[]);
    served
        .get("/document?id=book&q=结局")
        .is(200, "<mark>结局</mark>")
        .is(200, "3 / 3");
    let shown = |part| {
        served
            .get(&format!("/document?id=book&part={part}"))
            .body
            .matches('书')
            .count()
    };
    assert_eq!((1..=3).map(shown).sum::<usize>(), 100_000);
}

#[test]
fn an_empty_result_offers_only_searches_that_find_something() {
    let (_sandbox, served) = serve(&[]);
    served
        .get("/?q=北京雪&exact=1")
        .is(200, "Turn off exact match");
    served.get("/?q=%22雪猫%22").is(200, "Loosen the query");
    served.get("/?q=480").is(200, "search with exact match");
    served.get("/?q=北京&page=9").is(200, "1–2 of 2 hits");
    served.get("/?q=！").is(200, "only punctuation");
    let hopeless = served.get("/?q=鲸&exact=1").is(200, "No document has");
    assert!(!hopeless.body.contains("class=\"offer\""));
}

#[test]
fn the_page_falls_back_to_any_word_or_names_the_part_that_removed_the_hits() {
    let (_sandbox, served) = serve(&[]);
    let all = served.get("/?q=北京+下雪").is(200, "of 1 hit ");
    assert!(!all.body.contains("notice"));
    served
        .get("/?q=下雪+型号")
        .is(200, "No document has all the words")
        .is(200, "of 2 hits");
    for (query, part, looser) in [
        ("下雪+-北京", "-北京", "下雪<"),
        ("-北京+下雪", "-北京", "下雪<"),
        (
            "北京+%22九座雪%22+-下雪",
            "&#34;九座雪&#34;",
            "北京 九座雪 -下雪<",
        ),
    ] {
        served
            .get(&format!("/?q={query}"))
            .is(
                200,
                &format!("removed by <bdi class=\"token\" lang=\"zh\">{part}<"),
            )
            .is(200, &format!("Loosen the query to: {looser}"));
    }
}

#[test]
fn the_page_suggests_a_spelling_and_reads_pinyin() {
    let (_sandbox, served) = serve(&[]);
    served
        .get("/?q=北京成")
        .is(200, "Did you mean")
        .is(200, ">北京城</a>");
    served
        .get("/?q=xiaxue&pinyin=0&pinyin=1")
        .is(200, "<mark>下雪</mark>");
}

#[test]
fn a_request_past_its_time_limit_is_stopped() {
    let (sandbox, _) = serve(&[]);
    let served = Served::start(&sandbox, &["idx", "--timeout", "1ns"]);
    for target in [
        "/?q=雪",
        "/api/search?q=雪&timeout=100",
        "/document?id=snow&q=雪",
    ] {
        served.get(target).is(503, "time limit");
    }
}

#[test]
fn an_index_without_text_is_searched_and_says_what_it_cannot_do() {
    let (_sandbox, served) = serve(&["--no-store"]);
    let page = served.get("/?q=雪").is(200, "snow");
    assert!(!page.body.contains("/document"));
    served.get("/document?id=snow").is(400, "--no-store");
    served
        .get("/api/search?q=C%2B%2B&exact=1")
        .is(400, "--no-store");
}

#[test]
fn each_commit_is_seen_at_once_and_no_request_fails_meanwhile() {
    let (sandbox, served) = serve(&[]);
    let done = AtomicBool::new(false);
    let read = || {
        while !done.load(Ordering::Relaxed) {
            assert_eq!(ids(&served.get("/api/search?q=九座").json()), ["gate"]);
            served
                .get("/document?id=gate&q=九座")
                .is(200, "<mark>九座</mark>");
        }
    };
    let write = || {
        let whales = || ids(&served.get("/api/search?q=鲸&k=0").json()).len();
        for round in 1..=4 {
            for n in 1..=3 {
                let name = format!("{n}.txt");
                sandbox.write(&name, "鲸".repeat(round));
                sandbox.run(["add", "idx", &name]).success();
                assert_eq!(whales(), n);
            }
            sandbox.run(["delete", "idx", "1.txt"]).success();
            assert_eq!(whales(), 2);
            sandbox.run(["merge", "idx"]).success();
            sandbox
                .run(["index", "corpus.jsonl", "-o", "idx"])
                .success();
            assert_eq!(whales(), 0);
        }
    };
    thread::scope(|scope| {
        scope.spawn(read);
        scope.spawn(read);
        let written = scope.spawn(write).join();
        done.store(true, Ordering::Relaxed);
        written.unwrap();
    });
}

#[test]
fn a_removed_index_serves_on_until_it_is_built_again() {
    let (sandbox, served) = serve(&[]);
    assert_eq!(served.get("/api/status").json()["documents"], 3);
    fs::remove_dir_all(sandbox.path("idx")).unwrap();
    assert_eq!(ids(&served.get("/api/search?q=雪").json()), ["snow"]);
    served.get("/status").is(200, "last good commit");

    sandbox.write("new.txt", "下雪了");
    sandbox
        .run(["index", "new.txt", "-o", "idx", "-a", "cjk"])
        .success();
    assert_eq!(ids(&served.get("/api/search?q=下雪").json()), ["new.txt"]);
    let status = served.get("/api/status").json();
    assert_eq!(
        (&status["analyzer"], &status["stale"]),
        (&json!("cjk"), &Value::Null)
    );
}

#[test]
fn bad_and_oversized_requests_are_refused_with_the_cause() {
    let (_sandbox, served) = serve(&[]);
    served.get("/api/search").is(400, "q is required");
    served.get("/api/search?q=%B1%B1%BE%A9").is(400, "GBK");
    served.get("/api/search?q=a&exact=maybe").is(400, "1 or 0");
    for k in ["-1", "1001", "ten", "99999999999999999999999"] {
        served
            .get(&format!("/api/search?q=a&k={k}"))
            .is(400, "from 0 to 1000");
    }
    served.get("/?q=a&page=0").is(400, "from 1 to 1000");
    for (route, limit) in [
        ("/api/search?q", 1000),
        ("/?q", 1000),
        ("/api/analyze?text", 5000),
        ("/playground?text", 5000),
    ] {
        let longest = format!("{route}={}", "%F0%A0%AE%B7".repeat(limit));
        served.get(&longest).is(200, "𠮷");
        served.get(&format!("{longest}a")).is(400, "shorten it");
    }
    let quoted = |count| format!("/api/search?q={}", "%22!?%22+-!+".repeat(count));
    served.get(&quoted(10)).is(200, "hits");
    served.get(&quoted(11)).is(400, "over 20 quoted parts");
    served.get(&(quoted(11) + "&exact=1")).is(200, "hits");
    let padded = format!(
        "GET / HTTP/1.1\r\nHost: localhost\r\nX-Padding: {}",
        "a".repeat(200_000)
    );
    assert_eq!(served.send(&padded).status, 431);
}

#[test]
fn only_reading_is_allowed_and_only_under_a_local_name() {
    let (_sandbox, served) = serve(&[]);
    assert!(served.address.starts_with("127.0.0.1:"));
    for target in ["/", "/api/search?q=雪", "/api/status", "/assets/zici.css"] {
        let send = |method: &str, host: &str| {
            served.send(&format!("{method} {target} HTTP/1.1\r\nHost: {host}"))
        };
        assert_eq!(send("GET", "localhost:9").status, 200);
        send("GET", "other.example").is(403, "only to localhost");
        for method in ["POST", "PUT", "DELETE"] {
            send(method, "localhost").is(405, "Only GET and HEAD");
        }
        let head = send("HEAD", "localhost");
        assert_eq!((head.status, &*head.body), (200, ""));
        assert!(
            head.head
                .contains("content-security-policy: default-src 'none'")
        );
    }
}

#[test]
fn a_token_is_taken_from_the_address_a_header_or_a_cookie_and_nothing_is_served_without_it() {
    let (sandbox, _) = serve(&[]);
    let served = Served::start(&sandbox, &["idx", "--token"]);
    let token = served.entrance.strip_prefix("/?token=").unwrap();
    let get = |target: &str, header: &str| {
        served.send(&format!(
            "GET {target} HTTP/1.1\r\nHost: office.example\r\n{header}"
        ))
    };
    for target in [
        "/?q=雪",
        "/document?id=snow",
        "/api/document?id=snow",
        "/status?a",
        "/none?a",
    ] {
        for wrong in ["", "0", &token[1..]] {
            let refused = get(
                &format!("{target}&token={wrong}"),
                &format!("Authorization: Bearer {wrong}"),
            );
            assert!(!refused.is(401, "token is needed").body.contains("北京"));
        }
    }
    get(
        "/api/search?q=雪",
        &format!("Authorization: Bearer {token}"),
    )
    .is(200, "snow");
    let page = get(&format!("/?token={token}&q=雪"), "Accept: */*").is(200, "snow");
    assert!(!page.body.contains(token));

    let entered = get(
        &format!("//other.example/?q=a&token={token}"),
        "Accept: text/html",
    )
    .is(303, "");
    assert!(entered.head.contains("location: /other.example/?q=a\r\n"));
    let (_, cookie) = entered.head.split_once("set-cookie: ").unwrap();
    let (cookie, _) = cookie.split_once("; path=/; httponly").unwrap();
    get("/?q=雪", &format!("Cookie: 名=值; {cookie}")).is(200, "snow");
}

#[test]
fn the_token_can_be_chosen_and_a_public_site_needs_none() {
    let (sandbox, _) = serve(&[]);
    let with_token = |token: &str| {
        let mut command = sandbox.zici();
        command.env("ZICI_TOKEN", token);
        command
    };
    let chosen = Served::spawn(with_token("sixteen-letters."), &["idx"]);
    assert_eq!(chosen.entrance, "/?token=sixteen-letters.");
    chosen.get("/api/status").is(401, "token");
    zici_tests::Run::of(with_token("short").args(["serve", "idx", "--port", "0"]))
        .exits(2)
        .says("16 or more");

    let public = Served::spawn(with_token("sixteen-letters."), &["idx", "--public"]);
    assert_eq!(public.entrance, "/");
    public
        .send("GET /?q=雪 HTTP/1.1\r\nHost: news.example")
        .is(200, "snow");
}

#[test]
fn a_server_that_cannot_start_says_what_to_do() {
    let (sandbox, served) = serve(&[]);
    let (_, port) = served.address.split_once(':').unwrap();
    sandbox
        .run(["serve", "idx", "--port", port])
        .exits(2)
        .says("--port 0");
    sandbox
        .run(["serve", "nowhere", "--port", "0"])
        .exits(2)
        .says("zici index");
    sandbox.run(["serve"]).exits(2).says("DIR");
    sandbox
        .run(["serve", "idx", "--topics"])
        .exits(2)
        .says("--topics");
}

#[test]
fn topics_are_served_from_when_they_are_added_until_they_are_removed() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, &["--topics", "--home", "home"]);
    let run = |line: &str| {
        sandbox
            .run(line.split(' ').chain(["--home", "home"]))
            .success()
    };
    served.get("/").is(200, "no topics yet");
    served.get("/status").is(200, "no topics yet");
    served.get("/playground").is(200, "jieba");
    served.get("/api/search?q=电池").is(503, "no topics yet");

    let (slow, quick) = (Site::start(1), Site::start(1));
    slow.put("/", Reply::Stall);
    run(&format!(
        "topic add slow --seed {} --keyword 电池 --delay 0 --timeout 5m",
        slow.url("/")
    ));
    eventually("the crawler runs", || {
        served.get("/status").body.contains("Crawler running")
    });
    served.get("/?q=电池").is(200, "has not ended");
    served.get("/api/search?q=电池").is(503, "has not ended");

    quick.put("/", Reply::html("<title>快讯</title><p>固态电池开始量产。"));
    run(&format!(
        "topic add 能源 --seed {} --keyword 电池 --delay 0",
        quick.url("/")
    ));
    let status = || served.get("/api/status").json()["topics"][1].take();
    eventually("the round ends", || {
        status()["documents"] == 1 && status()["next_run"].is_string()
    });
    assert_eq!(status(), run("topic list --json").json_lines()[1]);
    served
        .get("/api/search?q=量产")
        .is(400, "topic is required");
    let answered = served.get("/api/search?q=量产&topic=能源").json();
    assert_eq!(ids(&answered), [quick.url("/")]);
    assert_eq!(
        answered["hits"],
        run("search --topic 能源 量产 --json").json()["hits"]
    );

    run("topic remove 能源");
    served
        .get("/api/search?q=量产&topic=能源")
        .is(404, "no topic");
    served
        .get("/?q=量产&topic=能源")
        .is(404, "<option value=\"slow\"");
}

#[test]
fn no_request_fails_while_a_topic_is_indexed_again_and_again() {
    let (sandbox, site) = (Sandbox::new(), Site::start(1));
    let publish = |edition| site.put("/", Reply::html(&format!("<p>电池快讯 edition{edition}")));
    publish(0);
    let add = format!(
        "topic add 能源 --seed {} --keyword 电池 --delay 0 --every 100ms",
        site.url("/")
    );
    for line in [&add, "topic run 能源"] {
        sandbox
            .run(line.split(' ').chain(["--home", "home"]))
            .success();
    }
    let served = Served::start(&sandbox, &["--topics", "--home", "home"]);
    for edition in 1..=4 {
        publish(edition);
        eventually("the new edition is found", || {
            served.get("/status").is(200, "能源");
            served.get("/?q=电池").is(200, "<mark>电池</mark>");
            served
                .get("/api/search?q=电池")
                .is(200, "电池快讯")
                .body
                .contains(&format!("edition{edition}"))
        });
    }
}
