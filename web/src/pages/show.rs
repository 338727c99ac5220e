//! Numbers, times and addresses as people read them.

use std::time::{Duration, SystemTime};

use percent_encoding::percent_decode_str;
use url::Url;
use zici_index::Value;

use crate::language::Language;

/// A document's address on the web.
pub(super) struct WebLink {
    pub href: String,
    /// With Chinese paths legible.
    pub label: String,
}

impl WebLink {
    /// `None` for anything but HTTP: a `javascript:` or `data:` URL is text, and never a link.
    pub fn new(url: &str) -> Option<Self> {
        let url = Url::parse(url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))?;
        // From the host on, so that `https://bank.example@other.example` shows where it leads.
        let shown = &url[url::Position::BeforeHost..url::Position::AfterQuery];
        let decoded = percent_decode_str(shown).decode_utf8().ok();
        let is_plain = |c: char| c.is_ascii_graphic() || c.is_alphanumeric();
        let legible = decoded.filter(|decoded| decoded.chars().all(is_plain));
        let label = legible
            .as_deref()
            .unwrap_or(shown)
            .trim_end_matches('/')
            .to_owned();
        Some(Self {
            href: url.into(),
            label,
        })
    }
}

/// As in `1,234,567`.
pub(super) fn count(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// A date is shown without its time, which few lists need.
pub(super) fn value(value: &Value<'_>) -> String {
    let mut text = value.to_string();
    if let (Value::Date(_), Some(time)) = (value, text.find('T')) {
        text.truncate(time);
    }
    text
}

/// As in `12.3 MB`.
pub(super) fn size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|(unit, _)| bytes as f64 >= *unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} B"),
    }
}

/// As in `6 h`, to the nearest unit of which there are at least four.
fn duration(duration: Duration, language: Language) -> String {
    let seconds = duration.as_secs_f64();
    let units = [
        (86_400.0, "天", "days"),
        (3600.0, "小时", "h"),
        (60.0, "分钟", "min"),
    ];
    let unit = units.into_iter().find(|unit| seconds >= 4.0 * unit.0);
    let (size, chinese, english) = unit.unwrap_or((1.0, "秒", "s"));
    format!(
        "{:.0} {}",
        (seconds / size).max(1.0),
        language.pick(chinese, english)
    )
}

/// As in `2 h 30 min`: a setting is not rounded.
pub(super) fn interval(interval: Duration, language: Language) -> String {
    let units = [
        (86_400_000, "天", "days"),
        (3_600_000, "小时", "h"),
        (60_000, "分钟", "min"),
        (1000, "秒", "s"),
        (1, "毫秒", "ms"),
    ];
    let (mut left, mut parts) = (interval.as_millis(), Vec::new());
    let is_days = left >= 2 * units[0].0;
    for (size, chinese, english) in &units[usize::from(!is_days)..] {
        if left >= *size {
            parts.push(format!(
                "{} {}",
                left / size,
                language.pick(chinese, english)
            ));
        }
        left %= size;
    }
    parts.join(" ")
}

/// As in `in 6 h` or `5 min ago`, which is right in every visitor's time zone.
pub(super) fn relative(time: SystemTime, now: SystemTime, language: Language) -> String {
    match time.duration_since(now) {
        Ok(ahead) => {
            let ahead = duration(ahead, language);
            language.pick(format!("{ahead}后"), format!("in {ahead}"))
        }
        Err(past) => duration(past.duration(), language) + language.pick("前", " ago"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_http_urls_are_links() {
        for url in [
            "javascript:a()",
            " JaVa\tScript:a()",
            "data:text/html,a",
            "//a.example",
            "",
        ] {
            assert!(WebLink::new(url).is_none(), "{url}");
        }
    }

    #[test]
    fn a_label_shows_the_real_host_and_a_legible_path() {
        let label = |url| WebLink::new(url).unwrap().label;
        assert_eq!(
            label("HTTPS://bank.example@a.example/%E7%8C%AB#x"),
            "a.example/猫"
        );
        assert_eq!(
            label("http://a.example/%C3%A8%E2%80%AE"),
            "a.example/%C3%A8%E2%80%AE"
        );
        assert_eq!(label("http://a.example/%B5%E7"), "a.example/%B5%E7");
    }

    #[test]
    fn times_are_told_from_now() {
        let now = SystemTime::now();
        assert_eq!(
            relative(now + Duration::from_secs(21_590), now, Language::English),
            "in 6 h"
        );
        assert_eq!(
            relative(now - Duration::from_secs(5400), now, Language::Chinese),
            "90 分钟前"
        );
    }

    #[test]
    fn an_interval_is_told_in_full() {
        let told = |millis| interval(Duration::from_millis(millis), Language::English);
        assert_eq!(
            [500, 9_000_000, 86_400_000, 604_800_000].map(told),
            ["500 ms", "2 h 30 min", "24 h", "7 days"]
        );
    }

    #[test]
    fn digits_go_in_threes() {
        assert_eq!(
            [0, 999, 1000, 1234567].map(count),
            ["0", "999", "1,000", "1,234,567"]
        );
    }
}
