//! A server with a browser before it, and documents to serve.

use serde_json::{Value, json};
use zici_tests::{Browser, Sandbox, Scripts, Served};

pub const QUERY_BOX: &str = "input[name=q]";
pub const SEARCH_BUTTON: &str = "form button";
/// Those of the [`archive`].
pub const FIELDS: &[&str] = &["--field", "date:date", "--field", "source"];
pub const DESKTOP: (u64, u64) = (1200, 760);
pub const PHONE: (u64, u64) = (375, 760);

/// Runs the test with a server and a browser, unless there is no browser.
pub fn visit(
    records: &[Value],
    language: &str,
    scripts: Scripts,
    test: impl Fn(&Served, &Browser),
) {
    visit_with(records, &[], language, scripts, test);
}

/// The same, with flags for `zici index`.
pub fn visit_with(
    records: &[Value],
    flags: &[&str],
    language: &str,
    scripts: Scripts,
    test: impl Fn(&Served, &Browser),
) {
    if let Some(browser) = Browser::start(language, scripts) {
        let sandbox = Sandbox::new();
        test(&Served::records(&sandbox, records, flags), &browser);
    }
}

/// A story for each month of 2024 and 2025, from three sources in turn. A quarter say 回收.
pub fn archive() -> Vec<Value> {
    let stories = [
        (
            "固态电池开始量产",
            "首批固态电池今天在东海工厂下线，将装在明年春天上市的两款轿车上。厂方说，这种电池充满一次只要一刻钟。",
        ),
        (
            "舊電池回收有了新辦法",
            "全市將增設三百個電池回收點，居民交來的舊電池可以換成公交車票，回收的金屬再送回工廠。",
        ),
        (
            "储能电站并网发电",
            "山南储能电站本周并网，两万组电池白天存下光伏电力，傍晚再送进城区，够八万户人家用一整夜。",
        ),
        (
            "电池价格连续第三个月下降",
            "原料供应充足，动力电池的平均价格比上月又低了百分之四，几家车企随即调低了售价。",
        ),
    ];
    let story = |n: usize| {
        let (title, text) = stories[n % 4];
        let source = ["东海日报", "能源周刊", "青石晚报"][n % 3];
        let date = format!("{}-{:02}-15", 2024 + n / 12, n % 12 + 1);
        let title = format!("{title}（第{}期）", n + 1);
        json!({"id": format!("n{n:02}"), "title": title, "text": text, "date": date, "source": source})
    };
    (0..24).map(story).collect()
}

pub fn tokens(browser: &Browser, analyzer: &str) -> Vec<String> {
    browser.texts(&format!("[data-analyzer={analyzer}] .token"))
}

pub fn emulate(browser: &Browser, (width, height): (u64, u64), theme: &str) {
    let screen =
        json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600});
    browser.devtools("Emulation.setDeviceMetricsOverride", screen);
    let media = json!({"features": [{"name": "prefers-color-scheme", "value": theme}]});
    browser.devtools("Emulation.setEmulatedMedia", media);
}

pub fn is_in_view(browser: &Browser, selector: &str) -> bool {
    let place = format!(
        "document.querySelector({})?.getBoundingClientRect()",
        json!(selector)
    );
    browser.eval(&format!(
        "(it => it?.height > 0 && it.top >= 0 && it.bottom <= innerHeight)({place})"
    )) == true
}
