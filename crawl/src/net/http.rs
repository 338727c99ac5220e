//! One request and its answer. Redirects are left to the caller, which checks every hop.

use std::borrow::Cow;
use std::io::Read;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use ureq::Proxy;
use ureq::http::{HeaderMap, StatusCode, Version};
use ureq::unversioned::resolver::DefaultResolver;
use url::Url;
use zici_corpora::{Decompressed, decompress};

use super::address::{self, GuardedResolver};
use super::connection::connector;
use super::session::Session;
use super::trust::Trust;
use super::{head, urls};

/// The name by which robots.txt and `X-Robots-Tag` address this crawler.
pub(crate) const PRODUCT: &str = "zici";
pub(crate) const USER_AGENT: &str =
    concat!("zici/", env!("CARGO_PKG_VERSION"), " (topical crawler)");

pub(crate) const UNDECODED: &str = "it is compressed in a way that cannot be read";

/// Makes the requests of one round.
pub(crate) struct Client {
    agent: ureq::Agent,
    seeds: Vec<Url>,
    session: Mutex<Session>,
    trust_remedy: String,
}

/// What lets a server answer "not modified".
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub(crate) struct Response {
    pub version: Version,
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Decompressed. Empty unless the status is a success and the caller wanted it.
    pub body: Vec<u8>,
    /// Whether the body went on past the caller's limit.
    pub truncated: bool,
}

/// A request that got no whole answer.
pub(crate) struct NoAnswer {
    pub message: String,
    /// A connection that broke may only have been idle too long, so it is worth another try.
    pub broke: bool,
}

impl From<ureq::Error> for NoAnswer {
    fn from(error: ureq::Error) -> Self {
        use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
        let (message, broke) = match error {
            ureq::Error::Timeout(_) => ("timed out".to_owned(), false),
            ureq::Error::Io(cause) => {
                let broke = matches!(
                    cause.kind(),
                    BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
                );
                (cause.to_string(), broke)
            }
            ureq::Error::Other(cause) => (cause.to_string(), false),
            other => (other.to_string(), false),
        };
        Self { message, broke }
    }
}

/// A proxy as a user typed it. `host:port` alone means HTTP, as it does to curl.
pub(crate) fn proxy(text: &str) -> Result<Proxy, &'static str> {
    let proxy = Proxy::new(text.trim()).ok();
    proxy
        .filter(|proxy| proxy.protocol() == ureq::ProxyProtocol::Http)
        .ok_or("write an HTTP proxy like http://proxy.example.com:3128")
}

impl Client {
    pub fn new(seeds: Vec<Url>, timeout: Duration, proxy: Option<Proxy>) -> Self {
        let trust = Trust::load();
        let (connector, has_proxy) = (connector(proxy.as_ref()), proxy.is_some());
        let config = ureq::Agent::config_builder()
            // Never one from the environment: a proxy weakens the address rule.
            .proxy(proxy)
            .max_redirects(0)
            .max_response_header_size(2 * head::MAX_BYTES)
            .http_status_as_error(false)
            .timeout_global(Some(timeout))
            .user_agent(USER_AGENT)
            .accept_encoding("gzip")
            .tls_config(trust.config)
            .build();
        Self {
            agent: if has_proxy {
                // Only the proxy's own name is resolved here, and its user has vouched for it.
                ureq::Agent::with_parts(config, connector, DefaultResolver::default())
            } else {
                ureq::Agent::with_parts(config, connector, GuardedResolver::new(seeds.clone()))
            },
            seeds,
            session: Mutex::default(),
            trust_remedy: trust.remedy,
        }
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a request for `url` would now carry a cookie or a session id.
    pub fn is_known_at(&self, url: &Url) -> bool {
        self.session().is_known_at(url)
    }

    /// `limit` sees the headers, and says how many bytes of the body to read.
    pub fn get(
        &self,
        url: &Url,
        known: &Validators,
        limit: impl FnOnce(&Response) -> u64,
    ) -> Result<Response, NoAnswer> {
        let (head, body) = self.call(url, known)?.into_parts();
        let mut response = Response {
            version: head.version,
            status: head.status,
            headers: head.headers,
            body: Vec::new(),
            truncated: false,
        };
        self.session().learn(url, &response);
        let limit = limit(&response);
        if response.status.is_success() && limit > 0 {
            response.read_body(body.into_reader(), limit as usize)?;
        }
        Ok(response)
    }

    fn call(
        &self,
        url: &Url,
        known: &Validators,
    ) -> Result<ureq::http::Response<ureq::Body>, NoAnswer> {
        if self.agent.config().proxy().is_some() {
            address::check_written(url, &self.seeds)?;
        }
        let spelling = self.session().take_spelling(url);
        let cookies = self.session().cookies(url);
        let mut request = self.agent.get(spelling.as_str());
        for (name, value) in [
            ("If-None-Match", &known.etag),
            ("If-Modified-Since", &known.last_modified),
            ("Cookie", &cookies),
        ] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        request.call().map_err(|error| {
            let mut failure = NoAnswer::from(error);
            if failure.message.contains("UnknownIssuer") {
                failure.message = format!("{}; {}", failure.message, self.trust_remedy);
            }
            failure
        })
    }
}

impl Response {
    /// The limit holds for what comes out of gzip too, which can be a thousand times what went in.
    fn read_body(&mut self, body: impl Read, limit: usize) -> Result<(), NoAnswer> {
        let mut sent = Vec::new();
        let read = body.take(limit as u64 + 1).read_to_end(&mut sent);
        self.truncated = read.map_err(ureq::Error::from)? > limit;
        sent.truncate(limit);
        let codings = self.values("content-encoding").collect::<Vec<_>>();
        self.body = match decompress(&sent, &codings.join(","), limit) {
            Decompressed::Whole(Cow::Borrowed(_)) => sent,
            Decompressed::Whole(Cow::Owned(body)) => body,
            Decompressed::CutShort(start) if self.truncated => start,
            Decompressed::CutShort(_) => {
                return Err(NoAnswer {
                    message: "its compressed body is damaged".to_owned(),
                    broke: false,
                });
            }
            Decompressed::TooLarge(start) => {
                self.truncated = true;
                start
            }
        };
        Ok(())
    }

    fn values(&self, name: &str) -> impl DoubleEndedIterator<Item = &str> + use<'_> {
        let values = self.headers.get_all(name).iter();
        values.filter_map(|value| value.to_str().ok())
    }

    /// Of a repeated header the last counts, as with `Content-Type` in browsers.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.values(name).next_back()
    }

    /// Whether the body is said to be compressed, and is still no text.
    pub fn is_undecoded(&self) -> bool {
        let is_utf16 = matches!(self.body[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        self.header("content-encoding").is_some()
            && !is_utf16
            && self.body.iter().filter(|&&byte| byte < b'\t').count() * 100 > self.body.len()
    }

    /// In lower case, without parameters; empty if the server gave none.
    pub fn media_type(&self) -> String {
        let mut parts = self.header("content-type").unwrap_or_default().split(';');
        parts.next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn charset(&self) -> Option<&str> {
        let mut parameters = self
            .header("content-type")?
            .split(';')
            .filter_map(|part| part.split_once('='));
        let (_, label) =
            parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
        Some(label.trim_matches([' ', '"', '\'']))
    }

    /// Where a redirect leads.
    pub fn location(&self, requested: &Url) -> Option<Url> {
        urls::normalize(self.location_as_written(requested)?)
    }

    /// Servers put raw GBK in the header, and expect the same bytes back.
    pub(super) fn location_as_written(&self, requested: &Url) -> Option<Url> {
        let location = self.headers.get("location");
        let location = location.filter(|_| self.status.is_redirection())?;
        requested.join(&urls::escape(location.as_bytes())).ok()
    }

    pub fn is_overload(&self) -> bool {
        matches!(self.status.as_u16(), 429 | 503)
    }

    /// How long the server wants to be left alone.
    pub fn retry_after(&self) -> Option<Duration> {
        self.header("retry-after")
            .and_then(|value| match value.parse() {
                Ok(seconds) => Some(Duration::from_secs(seconds)),
                Err(_) => httpdate::parse_http_date(value)
                    .ok()?
                    .duration_since(self.date())
                    .ok(),
            })
    }

    pub fn validators(&self) -> Validators {
        // A page can change again within the second that its date names (RFC 9110, 8.8.2.2).
        let has_passed = |value: &&str| {
            httpdate::parse_http_date(value)
                .is_ok_and(|modified| modified + Duration::from_secs(1) <= self.date())
        };
        Validators {
            etag: self.header("etag").map(str::to_owned),
            last_modified: self
                .header("last-modified")
                .filter(has_passed)
                .map(str::to_owned),
        }
    }

    /// The time by the server's own clock, if it tells.
    fn date(&self) -> SystemTime {
        let date = self
            .header("date")
            .and_then(|value| httpdate::parse_http_date(value).ok());
        date.unwrap_or_else(SystemTime::now)
    }
}

#[cfg(test)]
impl Response {
    pub fn sample(status: u16, headers: &[(&'static str, &str)], body: &[u8]) -> Self {
        let headers = headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        Self {
            version: Version::HTTP_11,
            status: StatusCode::from_u16(status).unwrap(),
            headers: headers.collect(),
            body: body.to_vec(),
            truncated: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: &str = "Sat, 01 Mar 2025 12:00:00 GMT";
    const LATER: &str = "Sat, 01 Mar 2025 12:01:30 GMT";

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_servers_clock() {
        let wait = |status, value| {
            let response = Response::sample(status, &[("date", NOON), ("retry-after", value)], b"");
            response.retry_after().map(|wait| wait.as_secs())
        };
        assert_eq!(wait(429, "7"), Some(7));
        assert_eq!(wait(503, LATER), Some(90));
        assert_eq!(wait(503, "soon"), None);
    }

    #[test]
    fn modification_date_of_the_current_second_is_not_trusted() {
        let trusted = |date| {
            let response = Response::sample(200, &[("date", date), ("last-modified", NOON)], b"");
            response.validators().last_modified
        };
        assert_eq!(trusted(NOON), None);
        assert_eq!(trusted(LATER).as_deref(), Some(NOON));
    }
}
