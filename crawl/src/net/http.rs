//! One request and its answer. Redirects are left to the caller, which checks every hop.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, StatusCode, Version};
use ureq::tls::TlsConfig;
use ureq::unversioned::transport::DefaultConnector;
use url::Url;

use super::address::GuardedResolver;
use super::urls;

/// The name by which robots.txt and `X-Robots-Tag` address this crawler.
pub(crate) const PRODUCT: &str = "zici";
pub(crate) const USER_AGENT: &str =
    concat!("zici/", env!("CARGO_PKG_VERSION"), " (topical crawler)");

#[derive(Clone)]
pub(crate) struct Client(ureq::Agent);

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

impl Client {
    pub fn new(seeds: Vec<Url>, timeout: Duration) -> Self {
        // Deprecated for lacking post-quantum key exchange, which fetching public pages can spare.
        #[allow(deprecated)]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let config = ureq::Agent::config_builder()
            // A proxy from the environment would resolve names itself, past the address rule.
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(timeout))
            .user_agent(USER_AGENT)
            .tls_config(
                TlsConfig::builder()
                    .unversioned_rustls_crypto_provider(crypto)
                    .build(),
            )
            .build();
        Self(ureq::Agent::with_parts(
            config,
            DefaultConnector::default(),
            GuardedResolver::new(seeds),
        ))
    }

    /// `limit` sees the headers, and says how many bytes of the body to read.
    pub fn get(
        &self,
        url: &Url,
        known: &Validators,
        limit: impl FnOnce(&Response) -> u64,
    ) -> Result<Response, NoAnswer> {
        let mut request = self.0.get(url.as_str());
        for (name, value) in [
            ("If-None-Match", &known.etag),
            ("If-Modified-Since", &known.last_modified),
        ] {
            if let Some(value) = value {
                request = request.header(name, value);
            }
        }
        let (head, body) = request.call()?.into_parts();
        let mut response = Response {
            version: head.version,
            status: head.status,
            headers: head.headers,
            body: Vec::new(),
            truncated: false,
        };
        let limit = limit(&response);
        if response.status.is_success() && limit > 0 {
            // The limit is on what comes out of gzip, which can be a thousand times what went in.
            let mut reader = body.into_reader().take(limit + 1);
            reader
                .read_to_end(&mut response.body)
                .map_err(ureq::Error::from)?;
            response.truncated = response.body.len() as u64 > limit;
            response.body.truncate(limit as usize);
        }
        Ok(response)
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().map(str::trim)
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

    /// Where a redirect leads. Servers put raw GBK in the header, and expect the same bytes back.
    pub fn location(&self, requested: &Url) -> Option<Url> {
        let location = self
            .headers
            .get("location")
            .filter(|_| self.status.is_redirection())?;
        urls::resolve(
            requested,
            &urls::escape(location.as_bytes().trim_ascii()),
            "UTF-8",
        )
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
