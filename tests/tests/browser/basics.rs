//! Each page, with and without scripts, in both languages, and with text that looks like markup.

use serde_json::{Value, json};
use zici_tests::site::{Reply, Site};
use zici_tests::{Browser, Sandbox, Scripts, Served, eventually};

use crate::support::*;

fn news() -> Vec<Value> {
    let story = |n| json!({"id": format!("n{n:02}"), "title": format!("快讯{n:02}"), "text": "电池价格下降。"});
    let recycling =
        json!({"id": "r", "title": "電池回收", "text": "第一段。\n\n舊電池回收有了新辦法。"});
    (1..=12).map(story).chain([recycling]).collect()
}

/// Types pinyin as an input method does, leaving it uncommitted.
fn compose(browser: &Browser, pinyin: &str) {
    for end in 1..=pinyin.len() {
        let params = json!({"text": pinyin[..end], "selectionStart": end, "selectionEnd": end});
        browser.devtools("Input.imeSetComposition", params);
    }
}

fn choose_candidate(browser: &Browser, text: &str) {
    browser.devtools("Input.insertText", json!({ "text": text }));
}

#[test]
fn search_paging_stored_text_and_playground_work_without_javascript() {
    visit(&news(), "en", Scripts::Off, |served, browser| {
        browser.open(&served.url("/"));
        browser.type_into(QUERY_BOX, "电池回收");
        browser.click("option[value=any]");
        browser.follow(SEARCH_BUTTON);
        let mut titles = browser.texts(".hits h2");
        assert_eq!((titles.len(), &*titles[0]), (10, "電池回收"));
        assert_eq!(browser.texts(".snippet mark")[..2], ["電池回收", "电池"]);

        browser.follow("a[rel=next]");
        assert!(browser.texts("a[rel=next]").is_empty());
        titles.extend(browser.texts(".hits h2"));
        assert_eq!(
            titles[1..],
            (1..=12).map(|n| format!("快讯{n:02}")).collect::<Vec<_>>()
        );

        browser.click("input[name=exact]");
        browser.follow(SEARCH_BUTTON);
        assert_eq!(browser.texts(".hits h2"), ["電池回收"]);
        browser.follow(".stored");
        assert_eq!(
            browser.texts(".text"),
            ["第一段。\n\n舊電池回收有了新辦法。"]
        );
        assert_eq!(browser.texts(".text mark"), ["電池回收"]);

        browser.follow(".back");
        browser.type_into(QUERY_BOX, "站");
        browser.follow(SEARCH_BUTTON);
        assert_eq!(
            browser.texts(".empty h2"),
            ["Nothing found for “电池回收站”"]
        );
        browser.follow(".offer");
        assert_eq!(browser.texts(".hits h2").len(), 10);

        // The script hides this button, so a click also shows that no script ran.
        browser.open(&served.url("/playground?text="));
        browser.type_into("textarea", "北京城");
        browser.follow("#playground button");
        assert_eq!(tokens(browser, "cjk"), ["北京", "京城"]);
    });
}

#[test]
fn markup_in_documents_and_queries_stays_text() {
    let title = "</title><script>window.ran = true</script>电池";
    let text = "<img src=x onerror='window.ran = true'>电池 &amp; </div></textarea>";
    let records = [
        json!({"id": "\"><i id=injected>", "title": title, "text": text, "url": "javascript:window.ran=true"}),
        json!({"id": "b", "text": "电", "url": "https://a.example/?\"><i/id=injected>"}),
    ];
    visit(&records, "en", Scripts::On, |served, browser| {
        // The content policy would stop a script anyway, so look for the elements themselves.
        let assert_inert = || {
            assert!(
                browser
                    .texts("script:not([src]), img, #injected")
                    .is_empty()
            );
            assert_eq!(browser.eval("window.ran"), Value::Null);
            assert_eq!(
                browser.eval("[...document.links].every(a => /^https?:$/.test(a.protocol))"),
                true
            );
        };
        browser.open(&served.url("/?q=电池&match=any"));
        assert_eq!(browser.texts(".hits h2"), [title, "b"]);
        assert_eq!(browser.texts(".snippet")[0], text);
        assert_inert();

        browser.follow(".hits h2 a");
        assert_eq!(browser.eval("document.title"), format!("{title} · zici"));
        assert_eq!(browser.texts("h1, .text"), [title, text]);
        assert_inert();

        let typed = "\"></textarea></title><i id=injected>";
        browser.open(&served.url("/?exact=1"));
        browser.type_into(QUERY_BOX, typed);
        browser.follow(SEARCH_BUTTON);
        assert_eq!(browser.eval("document.forms[0].q.value"), typed);
        assert_inert();

        browser.follow(".empty a[href^='/playground']");
        browser.type_into("textarea", " <img>");
        eventually("the tokens follow", || {
            tokens(browser, "whitespace").contains(&"<img>".into())
        });
        assert_eq!(
            browser.eval("document.forms[0].text.value"),
            format!("{typed} <img>")
        );
        assert_inert();
    });
}

#[test]
fn an_input_method_is_left_alone_until_it_commits() {
    visit(&news(), "zh-CN", Scripts::On, |served, browser| {
        browser.open(&served.url("/playground?text="));
        browser.type_into("textarea", "𠮷北京");
        eventually("typing is analysed", || {
            tokens(browser, "whitespace") == ["𠮷北京"]
        });

        browser.eval("void (window.asked = [], (real => fetch = (url, init) => (asked.push(url), real(url, init)))(fetch))");
        compose(browser, "daxue");
        assert_eq!(browser.eval("document.forms[0].text.value"), "𠮷北京daxue");
        // Timers fire in order, so one that the pinyin had set would fire before this one.
        assert_eq!(
            browser.eval("new Promise(done => setTimeout(() => done(asked), 500))"),
            json!([])
        );
        choose_candidate(browser, "大学");
        eventually("the choice is analysed", || {
            tokens(browser, "jieba") == ["𠮷", "北京大学"]
        });

        browser.click("[data-analyzer=jieba] .token:last-child");
        assert_eq!(
            browser.texts("[data-analyzer=unigram] .lit"),
            ["北", "京", "大", "学"]
        );

        browser.open(&served.url("/"));
        browser.click(QUERY_BOX);
        compose(browser, "huishou");
        choose_candidate(browser, "回收");
        browser.follow(SEARCH_BUTTON);
        assert_eq!(browser.texts(".hits h2"), ["電池回收"]);
    });
}

#[test]
fn the_language_follows_the_browser_until_one_is_chosen() {
    visit(&news(), "zh-TW,en", Scripts::On, |served, browser| {
        browser.open(&served.url("/?q=电池&page=2"));
        assert_eq!(browser.texts(SEARCH_BUTTON), ["搜索"]);
        browser.follow("#language");
        assert_eq!(browser.texts(".pager span"), ["Page 2 of 2"]);
        browser.follow(SEARCH_BUTTON);
        browser.follow("a[href^='/status']");
        assert_eq!(
            browser.texts(".facts div:first-child > *"),
            ["Documents", "13"]
        );
    });
}

#[test]
fn long_words_do_not_widen_a_page_on_a_phone() {
    let long = "w".repeat(300);
    let url = format!("https://a.example/{long}");
    let record = json!({"id": "a", "title": long, "text": format!("猫{long}"), "url": url});
    visit(&[record], "en", Scripts::On, |served, browser| {
        let phone = json!({"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": true});
        browser.devtools("Emulation.setDeviceMetricsOverride", phone);
        let (nothing, playground) = (format!("/?q=x{long}"), format!("/playground?text={long}"));
        for target in [
            "/",
            "/?q=猫",
            &nothing,
            "/document?id=a",
            &playground,
            "/status",
        ] {
            browser.open(&served.url(target));
            assert_eq!(
                browser.eval("document.documentElement.scrollWidth"),
                320,
                "{target}"
            );
        }
    });
}

#[test]
fn a_crawled_topic_is_picked_searched_and_watched() {
    let Some(browser) = Browser::start("en", Scripts::Off) else {
        return;
    };
    let title = "<script>alert(1)</script>量产";
    let story = "固态电池今天在东海工厂开始量产，首批产品将装在明年春天上市的两款轿车上。\
        厂方说，它的能量密度比现有产品高四成，充满一次只要一刻钟，冬天的续航也更稳定。";
    let page = format!("<title>{title}</title><p>{story}</p><a href=/broken>更多</a>");
    let sites = [1, 2, 3].map(Site::start);
    for site in &sites {
        site.put("/", Reply::html(&page));
        site.put("/broken", Reply::status(403));
    }
    let sandbox = Sandbox::new();
    let [a, b, c] = sites.map(|site| site.url("/"));
    for line in [
        format!("add 农业 --seed {a} --keyword 水稻 --delay 0"),
        format!("add 能源 --seed {a} --seed {b} --seed {c} --keyword 电池 --delay 0"),
        "run 农业".into(),
        "run 能源".into(),
    ] {
        sandbox
            .run(format!("topic {line} --home home").split(' '))
            .success();
    }
    let served = Served::start(&sandbox, &["--topics", "--home", "home"]);

    browser.open(&served.url("/?q=电池"));
    assert!(browser.texts(".empty")[0].contains("no documents yet"));
    browser.click("option[value=能源]");
    browser.follow(SEARCH_BUTTON);
    assert_eq!(
        browser.texts(".hits h2, .badge"),
        [title, "also on 2 sites"]
    );
    assert!(browser.texts("script:not([src])").is_empty());
    browser.click(".badge");
    assert_eq!(browser.texts(".copies cite").len(), 2);
    browser.follow(".copies .stored");
    assert_eq!(browser.texts(".text mark"), ["电池"]);

    browser.follow("a[href^='/status']");
    let shown = |selector| browser.texts(&format!(".topic:last-child {selector}"));
    assert_eq!(shown(".state"), ["Crawler idle", "Indexer idle"]);
    assert_eq!(
        shown("dt")[4..],
        [
            "Fetched",
            "Kept",
            "Filtered",
            "Redirected",
            "Not found",
            "Failed"
        ]
    );
    assert_eq!(
        shown("dd")[2..],
        ["in 24 h", "24 h", "6", "3", "0", "0", "0", "3"]
    );
    assert_eq!(shown("details li").len(), 3);
}
