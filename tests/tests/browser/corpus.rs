//! The corpus page, used as someone with no terminal would.

use serde_json::json;
use zici_tests::{Browser, Scripts};

use crate::support::*;

fn tab(browser: &Browser, view: &str) {
    browser.follow(&format!(".tabs a[href*='view={view}']"));
}

fn column(browser: &Browser, number: usize) -> Vec<String> {
    browser.texts(&format!(".terms tbody tr > :nth-child({number})"))
}

#[test]
fn a_line_opens_its_document_at_that_very_match() {
    let text: String = (1..=150)
        .map(|n| format!("第{n}回，{}寶玉笑了。\n", "闲话。".repeat(300)))
        .collect();
    visit(
        &[json!({"id": "novel", "text": text})],
        "zh-CN",
        Scripts::On,
        |served, browser| {
            browser.open(&served.url("/"));
            browser.follow(".masthead a[href='/corpus']");
            browser.type_into(QUERY_BOX, "宝玉");
            browser.follow(SEARCH_BUTTON);
            assert_eq!(browser.texts(".totals span"), ["出现次数 150 · 文档 1"]);
            let edges = "new Set([...document.querySelectorAll('.lines mark')].map(it => it.getBoundingClientRect().x)).size";
            assert_eq!(browser.eval(edges), 1);

            browser.follow("[rel=next]");
            assert_eq!(browser.texts(".lines mark").len(), 50);
            browser.follow(".lines li:nth-child(20) a");
            assert_eq!(browser.texts("#tour span"), ["匹配 120 / 150"]);
            assert!(is_in_view(browser, "#match"));
        },
    );
}

#[test]
fn tables_sort_and_their_words_lead_to_their_lines_without_scripts() {
    visit_with(&archive(), FIELDS, "en", Scripts::Off, |served, browser| {
        browser.open(&served.url("/corpus"));
        tab(browser, "frequencies");
        let (terms, counts) = (column(browser, 1), column(browser, 2));
        assert_eq!(terms[0], "电池");
        browser.follow("[data-column=count] a");
        assert_eq!(column(browser, 2)[0], "1");
        browser.back();
        browser.follow(".terms tbody a");
        assert_eq!(browser.texts(".lines mark").len().to_string(), counts[0]);

        tab(browser, "collocates");
        let (collocate, together) = (column(browser, 1).remove(0), column(browser, 2).remove(0));
        browser.follow(".terms tbody a");
        let lines = browser.texts(".lines li");
        assert!(
            lines.iter().all(|line| line.contains(&collocate)),
            "{collocate}"
        );
        assert!((1..=together.parse().unwrap()).contains(&lines.len()));

        tab(browser, "keywords");
        assert!(column(browser, 1).is_empty());
        browser.click("[name=filter] [value='date= 2025']");
        browser.follow(SEARCH_BUTTON);
        assert!(browser.texts(".totals span")[0].contains("Documents 12"));
        assert_eq!(browser.texts("[name=filter] :checked"), ["2025", "all"]);
    });
}

#[test]
fn a_trend_is_a_chart_whose_figures_can_be_downloaded() {
    visit_with(&archive(), FIELDS, "en", Scripts::On, |served, browser| {
        browser.open(&served.url("/corpus?view=trend"));
        browser.type_into(QUERY_BOX, "回收，电池");
        browser.click("[name=by] [value=source]");
        browser.follow(SEARCH_BUTTON);
        let heights = browser
            .eval("[...document.querySelectorAll('.chart rect')].map(it => it.getBBox().height)");
        let heights: Vec<f64> = serde_json::from_value(heights).unwrap();
        let rates: Vec<f64> = column(browser, 5)
            .iter()
            .map(|rate| rate.parse().unwrap())
            .collect();
        assert_eq!(heights.len(), 6);
        for (height, rate) in heights.iter().zip(&rates) {
            assert!((height / heights[0] - rate / rates[0]).abs() < 0.01);
        }

        let sheet =
            browser.eval("fetch(document.getElementById('download').href).then(it => it.text())");
        let sheet = sheet.as_str().unwrap();
        assert_eq!(sheet.lines().count(), 7);
        assert!(sheet.contains("\"回收\",\"能源周刊\","), "{sheet}");

        let count = column(browser, 3).remove(0);
        browser.follow(".chart rect");
        assert_eq!(browser.texts(".lines li").len().to_string(), count);
    });
}

#[test]
fn the_corpus_stays_text() {
    let markup = "<img src=x onerror=alert(1)>";
    let records = [json!({"id": markup, "text": format!("{markup}猫{markup}"), "source": markup})];
    visit_with(
        &records,
        &["--field", "source"],
        "en",
        Scripts::On,
        |served, browser| {
            for target in [
                "q=猫&width=40",
                "view=trend&q=猫",
                "view=collocates&q=<img>",
                "q=猫&near=img&sort=<img>",
            ] {
                browser.open(&served.url(&format!("/corpus?{target}")));
                assert!(browser.texts("img").is_empty());
                assert!(browser.texts("main")[0].contains("<img"));
            }
        },
    );
}
