//! What sites have asked the crawler to remember. It lasts for one round and is never stored.

use std::collections::HashMap;

use cookie_store::CookieStore;
use url::Url;

use super::http::Response;
use super::urls;

/// What RFC 6265 asks a client to hold at least.
const MAX_COOKIE_BYTES: usize = 4096;
const MAX_COOKIES_OF_A_SITE: usize = 180;
/// Servers commonly refuse a longer header.
const MAX_HEADER_BYTES: usize = 8000;

#[derive(Default)]
pub(super) struct Session {
    /// A jar for each site, so that no cookie for a suffix such as `com.cn` reaches another.
    jars: HashMap<String, CookieStore>,
    /// Pages that redirect to themselves with a session id in the URL, and that URL.
    spellings: HashMap<Url, Url>,
}

impl Session {
    pub fn learn(&mut self, url: &Url, response: &Response) {
        for cookie in response.headers.get_all("set-cookie") {
            let jar = self.jars.entry(urls::site(url).to_owned()).or_default();
            if cookie.len() <= MAX_COOKIE_BYTES && jar.iter_any().count() < MAX_COOKIES_OF_A_SITE {
                // Browsers, too, pass over a cookie that is malformed or another site's.
                let _ = jar.parse(&String::from_utf8_lossy(cookie.as_bytes()), url);
            }
        }
        if response.location(url).as_ref() == Some(url)
            && let Some(spelling) = response.location_as_written(url).filter(|to| to != url)
        {
            self.spellings.insert(url.clone(), spelling);
        }
    }

    /// Whether a request for `url` would carry anything that its site has handed out.
    pub fn is_known_at(&self, url: &Url) -> bool {
        self.spellings.contains_key(url) || self.cookies(url).is_some()
    }

    /// The URL to ask for.
    pub fn take_spelling(&mut self, url: &Url) -> Url {
        self.spellings.remove(url).unwrap_or_else(|| url.clone())
    }

    /// The `Cookie` header.
    pub fn cookies(&self, url: &Url) -> Option<String> {
        let mut header = String::new();
        for (name, value) in self.jars.get(urls::site(url))?.get_request_values(url) {
            if header.len() + name.len() + value.len() < MAX_HEADER_BYTES {
                header.extend([name, "=", value, "; "]);
            }
        }
        header.strip_suffix("; ").map(str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_goes_only_to_its_own_site_and_path() {
        let url = |text: &str| urls::parse(text).unwrap();
        let cookies = [
            "a=1; Domain=com.cn; Path=/",
            "b=2; Domain=example.com.cn; Path=/news",
        ];
        let response = Response::sample(200, &cookies.map(|cookie| ("set-cookie", cookie)), b"");
        let mut session = Session::default();
        session.learn(&url("http://www.example.com.cn/"), &response);
        assert_eq!(session.cookies(&url("http://other.com.cn/news")), None);
        let sent = |path| session.cookies(&url(&format!("http://m.example.com.cn{path}")));
        assert!(sent("/news/1").unwrap().contains("b=2"));
        assert!(!sent("/").unwrap_or_default().contains("b=2"));
    }
}
