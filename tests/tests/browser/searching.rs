//! Narrowing a search, paging through it and reading what it found.

use serde_json::json;
use zici_tests::{Sandbox, Scripts, Served, eventually};

use crate::support::*;

#[test]
fn words_narrow_and_facets_dates_and_orders_are_clicked_without_javascript() {
    visit_with(&archive(), FIELDS, "en", Scripts::Off, |served, browser| {
        let total = || {
            browser.texts(".summary")[0]
                .split(' ')
                .nth(2)
                .unwrap()
                .to_owned()
        };
        browser.open(&served.url("/?q=电池"));
        assert_eq!(total(), "24");
        browser.type_into(QUERY_BOX, " 回收");
        browser.follow(SEARCH_BUTTON);
        assert_eq!((total(), browser.texts(".notice").len()), ("6".into(), 0));

        browser.open(&served.url("/?q=电池"));
        let sources = || browser.texts("[data-field=source] a");
        browser.follow("[data-field=source] a");
        assert_eq!((total(), sources().len()), ("8".into(), 3));
        browser.follow("[data-field=source] a:not([aria-current])");
        assert_eq!(total(), "16");
        browser.follow("[data-field=source] a[aria-current]");
        browser.follow(".filters a");
        assert_eq!(browser.texts("[data-field=date] a"), ["2025 12", "2024 12"]);

        browser.click(".range summary");
        browser.eval("void (from = document.forms[0].from, from.value = '2024-11-01', document.forms[0].to.value = '2025-02-15')");
        browser.follow(".range button");
        browser.click(".orders summary");
        browser.follow(".orders a[href*='date%3Adesc']");
        let dates = ["2025-02-15", "2025-01-15", "2024-12-15", "2024-11-15"];
        assert_eq!(browser.texts(".fields div:first-child dd"), dates);

        browser.click("[name=regex]");
        browser.eval("void (document.forms[0].q.value = '第1[12]期')");
        browser.follow(SEARCH_BUTTON);
        assert_eq!(browser.texts(".hits h2 mark"), ["第12期", "第11期"]);
    });
}

#[test]
fn the_last_page_is_true_and_back_restores_the_form() {
    visit(&archive(), "en", Scripts::On, |served, browser| {
        browser.open(&served.url("/?q=电池"));
        browser.follow(".last a");
        assert_eq!(browser.texts(".pager span"), ["Page 3 of 3"]);
        assert!(browser.texts("[rel=next]").is_empty());
        let last = browser.texts(".hits h2");
        assert_eq!(last.len(), 4);
        browser.open(&served.url("/?q=电池&page=5000"));
        assert_eq!(browser.texts(".hits h2"), last);

        browser.type_into(QUERY_BOX, "回收");
        browser.click("[name=exact]");
        browser.click("option[value=any]");
        browser.follow(SEARCH_BUTTON);
        browser.back();
        let form =
            "(({q, exact, match}) => [q.value, exact.checked, match.value])(document.forms[0])";
        eventually("the form is that of the results", || {
            browser.eval(form) == json!(["电池", false, "words"])
        });
        assert_eq!(browser.texts(".hits h2"), last);
    });
}

#[test]
fn a_long_text_opens_at_its_first_match_and_is_toured_with_or_without_javascript() {
    let filler = "这一段与此无关。\n".repeat(3000);
    let text = format!("{filler}鲸鱼{filler}鲸鱼\n{}鲸鱼{filler}", &filler[..5000]);
    for scripts in [Scripts::On, Scripts::Off] {
        visit(
            &[json!({"id": "book", "text": text})],
            "en",
            scripts,
            |served, browser| {
                let is_at = |number: &str| {
                    eventually(&format!("match {number} is in view"), || {
                        browser.texts("#tour b") == [number] && is_in_view(browser, "#match")
                    });
                    assert!(is_in_view(browser, "#tour"));
                };
                browser.open(&served.url("/?q=鲸鱼"));
                browser.follow(".hits h2 a");
                is_at("1");
                for (step, number) in [(1, "2"), (1, "3"), (1, "1"), (-1, "3")] {
                    browser.click(&format!("[data-step='{step}']"));
                    is_at(number);
                }
                browser.open(&served.url("/document?id=book&q=鲸鱼"));
                is_at("1");
                assert!(browser.texts(".capped").is_empty());

                browser.open(&served.url("/document?id=book&q=无关&at=2000"));
                assert!(browser.texts(".capped")[0].starts_with("Only matches 1–2000 are marked"));
                browser.click("[data-step='1']");
                is_at("2001");
            },
        );
    }
}

#[test]
fn the_printed_address_lets_a_browser_in_and_then_loses_its_token() {
    let Some(browser) = zici_tests::Browser::start("en", Scripts::On) else {
        return;
    };
    let sandbox = Sandbox::new();
    drop(Served::records(&sandbox, &archive(), &[]));
    let served = Served::start(&sandbox, &["idx", "--token"]);
    browser.open(&served.url("/?q=电池"));
    assert!(browser.texts("body")[0].contains("token is needed"));
    browser.open(&served.url(&served.entrance));
    assert_eq!(browser.eval("location.href"), served.url("/"));
    browser.type_into(QUERY_BOX, "电池");
    browser.follow(SEARCH_BUTTON);
    assert_eq!(browser.texts(".hits h2").len(), 10);
}
