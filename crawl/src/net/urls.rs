//! One spelling for each URL, and what a URL says about its host, site and kind.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8};
use url::{Host, Position, Url};

const MAX_URL_BYTES: usize = 2048;
const MAX_SEGMENTS: usize = 20;
/// A relative link that resolves ever deeper repeats a segment: `/a/b/a/b/a/b/…`.
const MAX_SEGMENT_REPEATS: usize = 3;
/// Query parameters that name the visitor or the referrer, and not the page.
const TRACKERS: &[&str] = &[
    "spm",
    "fbclid",
    "gclid",
    "msclkid",
    "jsessionid",
    "phpsessid",
];
const NOT_PAGES: &[&str] = &[
    "7z", "apk", "avi", "bmp", "css", "dmg", "doc", "docx", "exe", "flv", "gif", "ico", "iso",
    "jpeg", "jpg", "mov", "mp3", "mp4", "pdf", "png", "ppt", "pptx", "rar", "svg", "tar", "webp",
    "wmv", "woff", "woff2", "xls", "xlsx", "zip",
];

/// A URL that a user typed.
pub(crate) fn parse(text: &str) -> Result<Url, &'static str> {
    const ADVICE: &str = "write a whole URL that starts with http:// or https://";
    let url = Url::parse(text.trim()).map_err(|_| ADVICE)?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("the crawler does not log in; leave out the user name and password");
    }
    normalize(url).ok_or(ADVICE)
}

/// Resolves a link as a browser does: the path in UTF-8, the query in the page's own encoding.
pub(crate) fn resolve(base: &Url, href: &str, encoding: &str) -> Option<Url> {
    let encoding = Encoding::for_label(encoding.as_bytes()).unwrap_or(UTF_8);
    let encode: &dyn Fn(&str) -> Cow<'_, [u8]> = &|text| encoding.encode(text).0;
    let options = Url::options()
        .base_url(Some(base))
        .encoding_override(Some(encode));
    normalize(options.parse(href).ok()?)
}

pub(super) fn normalize(mut url: Url) -> Option<Url> {
    if !matches!(url.scheme(), "http" | "https") {
        return None;
    }
    url.set_fragment(None);
    url.set_username("").ok()?;
    url.set_password(None).ok()?;
    if let Some(domain) = url.domain().and_then(|domain| domain.strip_suffix('.')) {
        let domain = domain.to_owned();
        url.set_host(Some(&domain)).ok()?;
    }
    url.set_path(&escape(without_session(url.path()).as_bytes()));
    let query = without_session(url.query().unwrap_or_default());
    let parameters = query.split('&');
    let parameters: Vec<&str> = parameters
        .filter(|pair| !pair.is_empty() && !is_tracker(pair))
        .collect();
    let query = escape(parameters.join("&").as_bytes());
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    Some(url)
}

/// Java servers put `;jsessionid=…` after any segment, and careless ones after the query.
fn without_session(text: &str) -> String {
    let mut parts = text.split(';');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if parameter_name(part).eq_ignore_ascii_case("jsessionid") {
            kept += &part[part.find(['/', '&']).unwrap_or(part.len())..];
        } else {
            kept.extend([";", part]);
        }
    }
    kept
}

fn is_tracker(parameter: &str) -> bool {
    let name = parameter_name(parameter).to_ascii_lowercase();
    name.starts_with("utm_") || TRACKERS.contains(&name.as_str())
}

fn parameter_name(parameter: &str) -> &str {
    parameter
        .split_once('=')
        .map_or(parameter, |(name, _)| name)
}

/// Percent-encoding in the normal form of RFC 3986: unreserved characters bare, escapes in upper
/// case, and every byte that a URL cannot hold escaped.
pub(crate) fn escape(mut bytes: &[u8]) -> String {
    let hex = |digit: u8| char::from(digit).to_digit(16);
    let mut escaped = String::with_capacity(bytes.len());
    while let [first, rest @ ..] = bytes {
        let decoded = match bytes {
            [b'%', high, low, ..] => hex(*high)
                .zip(hex(*low))
                .map(|(high, low)| (high * 16 + low) as u8),
            _ => None,
        };
        let byte = decoded.unwrap_or(*first);
        let unreserved = byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
        if unreserved || decoded.is_none() && b":/?#[]@!$&'()*+,;=".contains(&byte) {
            escaped.push(char::from(byte));
        } else {
            let _ = write!(escaped, "%{byte:02X}");
        }
        bytes = if decoded.is_some() { &rest[2..] } else { rest };
    }
    escaped
}

/// The unit of politeness: the host name, and the port unless it is the scheme's own.
pub(crate) fn host(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}

/// The registrable domain, or the whole IP address.
pub(crate) fn site(url: &Url) -> &str {
    match url.host() {
        Some(Host::Domain(domain)) => psl::domain_str(domain).unwrap_or(domain),
        _ => url.host_str().unwrap_or_default(),
    }
}

/// Whether it is the root of its host, under any of the usual names.
pub(crate) fn is_front_page(url: &Url) -> bool {
    let name = url.path()[1..].to_ascii_lowercase();
    let stem = name.split_once('.').map_or(&*name, |(stem, _)| stem);
    url.query().is_none() && ["", "index", "default", "home"].contains(&stem)
}

/// False for media files, and for URLs that only a link generator would write.
pub(crate) fn may_be_page(url: &Url) -> bool {
    let segments: Vec<&str> = url.path().split('/').skip(1).collect();
    let repeats = |segment: &&str| segments.iter().filter(|other| *other == segment).count();
    let is_media = url.path().rsplit_once('.').is_some_and(|(_, extension)| {
        NOT_PAGES
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    });
    url.as_str().len() <= MAX_URL_BYTES
        && segments.len() <= MAX_SEGMENTS
        && segments
            .iter()
            .all(|segment| repeats(segment) <= MAX_SEGMENT_REPEATS)
        && !is_media
}

/// What URLs from one generator have in common: all but their digits and query values.
pub(crate) fn shape(url: &Url) -> i64 {
    let mut shape = host(url).to_owned();
    shape.extend(url.path().chars().filter(|c| !c.is_ascii_digit()));
    let names = url
        .query()
        .into_iter()
        .flat_map(|query| query.split('&'))
        .map(parameter_name);
    shape.extend(names.flat_map(|name| ["&", name.trim_matches(|c: char| c.is_ascii_digit())]));
    xxhash_rust::xxh3::xxh3_64(shape.as_bytes()) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn link(href: &str, encoding: &str) -> Option<String> {
        let base = parse("http://example.com/news/").unwrap();
        resolve(&base, href, encoding).map(String::from)
    }

    #[test]
    fn spellings_of_one_url_agree() {
        for href in [
            "~a/电.html?id=1",
            "HTTP://user:word@Example.COM.:80/x/../news/%7ea/%e7%94%b5.html?id=1#top",
            " //example.com/news/./~a/电.html;jsessionid=7F?utm_source=x&id=1&&spm=a.b ",
            "/news;JSESSIONID=7F.node1/~a/电.html?id=1;jsessionid=7F",
        ] {
            assert_eq!(
                link(href, "UTF-8").unwrap(),
                "http://example.com/news/~a/%E7%94%B5.html?id=1"
            );
        }
    }

    #[test]
    fn escapes_that_carry_meaning_stay_and_normalizing_twice_changes_nothing() {
        let once = link("a%2fb|100%?q=x%26y&r=%%34%31", "UTF-8").unwrap();
        assert_eq!(
            once,
            "http://example.com/news/a%2Fb%7C100%25?q=x%26y&r=%2541"
        );
        assert_eq!(link(&once, "UTF-8").unwrap(), once);
    }

    #[test]
    fn query_takes_the_encoding_of_the_page() {
        assert_eq!(
            link("/电?q=电", "GBK").unwrap(),
            "http://example.com/%E7%94%B5?q=%B5%E7"
        );
    }

    #[test]
    fn only_web_links_are_followed() {
        for href in [
            "javascript:go()",
            "mailto:a@example.com",
            "file:///etc/hosts",
            "http://",
        ] {
            assert_eq!(link(href, "UTF-8"), None);
        }
    }

    #[test]
    fn site_is_the_registrable_domain_or_the_whole_address() {
        for (url, expected) in [
            ("http://a.b.example.com.cn/", "example.com.cn"),
            ("http://192.0.2.1:8080/", "192.0.2.1"),
            ("http://[2001:db8::1]/", "[2001:db8::1]"),
            ("http://localhost/", "localhost"),
        ] {
            assert_eq!(site(&parse(url).unwrap()), expected);
        }
    }

    #[test]
    fn generated_urls_are_recognized() {
        let url = |path: &str| parse(&format!("http://example.com{path}")).unwrap();
        assert!(may_be_page(&url("/2011/11/11/11.html")));
        assert!(!may_be_page(&url("/a/b/a/b/a/b/a/b/")));
        assert!(!may_be_page(&url("/photo.JPG")));
        assert_eq!(
            shape(&url("/cal/2025/9?view=day")),
            shape(&url("/cal/2026/10?view=week"))
        );
        assert_ne!(shape(&url("/cal/2025/9")), shape(&url("/news/2025/9")));
    }
}
