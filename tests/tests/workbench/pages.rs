//! The judging page and the report, in a real browser.

use serde_json::json;
use zici_tests::{Browser, Sandbox, Scripts, eventually};

use super::{animals, answer, read, run};

const PHONE: u32 = 360;
/// A4 less the usual margins, in CSS pixels.
const PAPER: u32 = 718;

fn open(browser: &Browser, sandbox: &Sandbox, page: &str) {
    browser.open(&format!("file://{}", sandbox.path(page).display()));
}

fn emulate(browser: &Browser, width: u32, media: &str) {
    let screen =
        json!({"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": width == PHONE});
    browser.devtools("Emulation.setDeviceMetricsOverride", screen);
    browser.devtools("Emulation.setEmulatedMedia", json!({ "media": media }));
}

/// No element reaches past the page, or hides part of its own content.
#[track_caller]
fn assert_nothing_is_cut_off(browser: &Browser, width: u32) {
    let cut = browser.eval(&format!(
        "[...document.querySelectorAll('main *')].filter(it => it.checkVisibility() && \
         (it.getBoundingClientRect().right > {width} + 1 || it instanceof HTMLElement && \
         it.clientWidth > 0 && it.scrollWidth > it.clientWidth + 1)).map(it => it.outerHTML.slice(0, 80))"
    ));
    assert_eq!(cut, json!([]), "at {width}");
}

#[test]
fn hits_are_graded_by_key_and_button_kept_over_a_reload_and_saved_as_the_sheet() {
    let Some(browser) = Browser::start("en", Scripts::On) else {
        return;
    };
    let sandbox = Sandbox::new();
    let hostile = r#"猫</script><img src=x onerror="document.title='ran'">, "猫""#;
    sandbox.write("corpus.txt", format!("{hostile}\n小猫\n小狗\n"));
    sandbox.write("log.txt", "猫\n狗\n");
    run(
        &sandbox,
        "pool corpus.txt --lines --queries log.txt -a hybrid -o sheet.csv --html",
    )
    .success();
    let downloads = json!({"behavior": "allow", "downloadPath": sandbox.path("saved")});
    browser.devtools("Browser.setDownloadBehavior", downloads);
    open(&browser, &sandbox, "sheet.html");
    assert!(browser.texts(".snippet").contains(&hostile.to_owned()));
    assert_eq!(browser.eval("document.images.length"), 0);

    // Grades the first hit, goes back up, clears it, and grades both.
    browser.type_into("body", "1\u{e013}\u{e003}30");
    assert_eq!(browser.texts("#query, #count"), ["2 / 3 graded", "狗"]);
    open(&browser, &sandbox, "sheet.html");
    assert_eq!(browser.texts("#query, #count"), ["2 / 3 graded", "狗"]);

    emulate(&browser, PHONE, "screen");
    assert_nothing_is_cut_off(&browser, PHONE);
    browser.click(".hit button[value='2']");
    eventually("all is graded", || {
        browser.eval("!document.getElementById('done').hidden") == true
    });
    browser.click("#save");
    eventually("the sheet is saved", || {
        sandbox.path("saved/sheet.csv").exists()
    });
    let saved = read(&sandbox, "saved/sheet.csv");
    let mut grades = ["3", "0", "2"].into_iter();
    let blank = read(&sandbox, "sheet.csv");
    let expected = blank.lines().map(|line| match line.strip_suffix("\"\"") {
        Some(start) => format!("{start}{}\n", grades.next().unwrap()),
        None => format!("{line}\n"),
    });
    assert_eq!(saved, expected.collect::<String>());
    let scores = answer(
        &sandbox,
        "eval retrieval corpus.txt --lines --qrels saved/sheet.csv",
    );
    assert_eq!(scores["judged@10"], 1.0);

    emulate(&browser, PAPER, "print");
    browser.eval("dispatchEvent(new Event('beforeprint'))");
    assert_eq!(browser.texts(".query"), ["猫", "狗"]);
    assert_nothing_is_cut_off(&browser, PAPER);
}

#[test]
fn the_report_is_whole_on_a_phone_and_on_paper_in_both_languages() {
    let Some(browser) = Browser::start("en", Scripts::Off) else {
        return;
    };
    let sandbox = animals();
    sandbox.write("gold.txt", "南京市 长江 大桥 的 监控 系统\n");
    let compare = "compare --beir set --queries log.txt --gold gold.txt --words log.txt \
        --text 南京市长江大桥的GPU監控系統真是好用极了 -a hybrid,unigram,cjk,jieba,jieba-search,whitespace";
    for (lang, title) in [("en", "Analyzer comparison"), ("zh", "分析器对比")] {
        run(
            &sandbox,
            &format!("{compare} --lang {lang} --html report.html"),
        )
        .success();
        open(&browser, &sandbox, "report.html");
        assert_eq!(browser.texts("h1"), [title]);
        for (width, media) in [(1100, "screen"), (PHONE, "screen"), (PAPER, "print")] {
            emulate(&browser, width, media);
            assert_nothing_is_cut_off(&browser, width);
            let overlapping = browser.eval(
                "[...document.querySelector('svg').querySelectorAll('text')].map(it => it.getBoundingClientRect())\
                 .filter((a, i, all) => all.slice(0, i).some(b => a.left < b.right && b.left < a.right \
                 && a.top + 3 < b.bottom && b.top + 3 < a.bottom)).length",
            );
            assert_eq!(overlapping, 0, "at {width}");
        }
        // Paper cannot be unfolded.
        assert_eq!(
            browser.eval("document.querySelector('details .card').checkVisibility()"),
            true
        );
    }
}
