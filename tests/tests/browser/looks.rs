//! Every page at both widths and in both themes. With `ZICI_SCREENSHOTS=DIR`, pictures are kept.

use std::path::Path;
use std::{env, fs};

use zici_tests::site::{Reply, Site};
use zici_tests::{Browser, Sandbox, Scripts, Served};

use crate::support::*;

/// The least WCAG contrast between any visible text and the background behind it.
const CONTRAST: &str = r"(() => {
    const channels = (color) => color.match(/[\d.]+/g).map(Number);
    const linear = (value) => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    const behind = (element) => {
        const color = channels(getComputedStyle(element).backgroundColor);
        return color[3] === 0 ? behind(element.parentElement) : color;
    };
    const hasText = (element) => [...element.childNodes].some((node) => node.nodeValue?.trim() && node.nodeType === 3);
    return Math.min(...[...document.querySelectorAll('body *')].filter((it) => it.checkVisibility() && hasText(it)).map((it) => {
        const ratio = light(channels(getComputedStyle(it).color)) / light(behind(it));
        return Math.max(ratio, 1 / ratio);
    }));
})()";

fn serve_topic(sandbox: &Sandbox) -> Served {
    let story = "<title>固态电池开始量产</title><p>固态电池今天在东海工厂开始量产，首批产品将装在明年春天上市的\
        两款轿车上。厂方说，它的能量密度比现有产品高四成，充满一次只要一刻钟。</p>";
    let [first, second] = [1, 2].map(Site::start);
    first.put(
        "/",
        Reply::html("<a href=/a>一</a><a href=/print/a>二</a><a href=/gone>三</a>"),
    );
    for (site, path) in [(&first, "/a"), (&first, "/print/a"), (&second, "/")] {
        site.put(path, Reply::html(story));
    }
    let seeds = format!("--seed {} --seed {}", first.url("/"), second.url("/"));
    for line in [
        format!("add 能源 {seeds} --keyword 电池 --delay 0 --every 150m"),
        "run 能源".into(),
    ] {
        sandbox
            .run(format!("topic {line} --home home").split(' '))
            .success();
    }
    Served::start(sandbox, &["--topics", "--home", "home"])
}

#[test]
fn every_page_fits_and_is_legible_on_a_desktop_and_a_phone_in_both_themes() {
    let Some(browser) = Browser::start("en", Scripts::On) else {
        return;
    };
    let sandbox = Sandbox::new();
    sandbox.write("words.txt", "江大桥 9000000\n");
    let flags = [FIELDS, &["-a", "jieba", "--user-dict", "words.txt"]].concat();
    let (index, topics) = (
        Served::records(&sandbox, &archive(), &flags),
        serve_topic(&sandbox),
    );
    let pages = [
        ("welcome", index.url("/"), "h1"),
        (
            "search",
            index.url("/?q=电池&filter=source=东海日报&from=2024-03-01"),
            ".orders summary",
        ),
        ("nothing", index.url("/?q=回收 -电池&lang=zh"), ".culprit"),
        (
            "document",
            index.url("/document?id=n01&q=电池"),
            "[data-step='1']",
        ),
        ("lines", index.url("/corpus?q=电池&sort=right"), ".lead"),
        (
            "collocates",
            index.url("/corpus?view=collocates&q=电池&lang=zh"),
            ".lead",
        ),
        (
            "trend",
            index.url("/corpus?view=trend&q=电池+回收&by=date:month"),
            ".lead",
        ),
        (
            "keywords",
            index.url("/corpus?view=keywords&filter=date>=2025-10"),
            ".lead",
        ),
        ("playground", index.url("/playground"), ".changed"),
        ("index-status", index.url("/status"), "h1"),
        ("topic", topics.url("/?q=电池"), ".copies summary"),
        ("topic-status", topics.url("/status"), "summary"),
    ];
    for (name, url, to_click) in pages {
        browser.open(&url);
        browser.click(to_click);
        for screen in [DESKTOP, PHONE] {
            for theme in ["light", "dark"] {
                emulate(&browser, screen, theme);
                let name = format!("{name}-{}-{theme}", screen.0);
                if let Some(directory) = env::var_os("ZICI_SCREENSHOTS") {
                    fs::write(
                        Path::new(&directory).join(format!("{name}.png")),
                        browser.screenshot(),
                    )
                    .unwrap();
                }
                let width = browser.eval("document.documentElement.scrollWidth");
                assert!(
                    width.as_u64().unwrap() <= screen.0,
                    "{name} is {width} wide"
                );
                let contrast = browser.eval(CONTRAST);
                assert!(
                    contrast.as_f64().unwrap() >= 4.5,
                    "{name} has a contrast of {contrast}"
                );
            }
        }
    }
}
