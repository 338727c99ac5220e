//! The playground with a dictionary, a long text and a bad connection.

use serde_json::json;
use zici_tests::{Browser, Sandbox, Scripts, Served, eventually};

use crate::support::*;

const ARROW_RIGHT: &str = "\u{E014}";
const END: &str = "\u{E010}";

#[test]
fn a_dictionarys_effect_shows_beside_the_same_analyzer_without_it() {
    let Some(browser) = Browser::start("en", Scripts::Off) else {
        return;
    };
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "江大桥 9000000\n");
    sandbox.write("stop.txt", "的\n");
    let flags = [
        "-a",
        "jieba",
        "--user-dict",
        "words.txt",
        "--stop-words",
        "stop.txt",
    ];
    let served = Served::records(&sandbox, &[json!({"text": "桥"})], &flags);
    browser.open(&served.url("/playground?text=我的南京市长江大桥"));
    assert_eq!(
        browser.texts(".badge"),
        ["this index", "no user dictionary"]
    );
    assert_eq!(
        browser.texts(".card:nth-child(2) .token"),
        ["我", "南京市", "长江大桥"]
    );
    assert_eq!(browser.texts(".changed"), ["长", "江大桥", "长江大桥"]);
}

#[test]
fn details_stay_in_view_on_long_text_by_touch_and_by_keyboard() {
    visit(&archive(), "en", Scripts::On, |served, browser| {
        emulate(browser, PHONE, "light");
        browser.open(&served.url(&format!(
            "/playground?text=電動{}ＧＰＵ",
            "车辆".repeat(200)
        )));
        let details = || {
            assert!(is_in_view(browser, "#details"));
            browser.texts("#details dd")
        };
        browser.tap("[data-analyzer=cjk] .token:nth-child(200)");
        assert_eq!(details(), ["cjk", "辆车", "辆车", "597..603", "199"]);

        browser.type_into("[data-analyzer=unigram] [tabindex='0']", ARROW_RIGHT);
        assert_eq!(details(), ["unigram", "动", "動", "3..6", "1"]);
        browser.type_into(":focus", END);
        assert_eq!(details()[1..3], ["gpu", "ＧＰＵ"]);
        assert!(is_in_view(browser, ":focus"));
    });
}

#[test]
fn a_slow_or_failed_request_shows_and_leaves_no_old_tokens() {
    visit(&archive(), "en", Scripts::On, |served, browser| {
        let network = |offline: bool, latency: u32| {
            let conditions = json!({"offline": offline, "latency": latency, "downloadThroughput": -1, "uploadThroughput": -1});
            browser.devtools("Network.emulateNetworkConditions", conditions);
        };
        let shows_only = |notice: &str| {
            eventually(notice, || {
                browser.texts("#analyses > *").concat().starts_with(notice)
            });
            assert!(browser.texts(".token").is_empty());
        };
        browser.open(&served.url("/playground?text=北京"));
        browser.devtools("Network.enable", json!({}));
        network(false, 60_000);
        browser.type_into("textarea", "城");
        shows_only("Analyzing…");
        network(true, 0);
        browser.type_into("textarea", "墙");
        shows_only("No answer");
        network(false, 0);
        browser.click("#playground button");
        eventually("it has recovered", || {
            tokens(browser, "whitespace") == ["北京城墙"]
        });
    });
}
