//! What a site allows: robots.txt by RFC 9309.

use std::time::Duration;

use texting_robots::Robot;
use url::Url;

use super::http::{PRODUCT, Response, UNDECODED};
use super::urls;

/// RFC 9309 asks that at least 500 KiB be parsed and five redirects followed.
pub(crate) const MAX_BYTES: u64 = 512 * 1024;
pub(crate) const MAX_REDIRECTS: u32 = 5;

/// The robots.txt that governs `url`.
pub(crate) fn location(url: &Url) -> Url {
    let mut location = url.clone();
    location.set_path("/robots.txt");
    location.set_query(None);
    location
}

/// The rules of one origin. The default allows everything.
#[derive(Default)]
pub(crate) struct Robots(Option<Robot>);

impl Robots {
    /// Reads the last answer to a request for robots.txt. An error means that the rules are
    /// unknown, and that nothing may be fetched.
    pub fn from_response(response: &Response) -> Result<Self, String> {
        match response.status.as_u16() {
            200..=299 if response.is_undecoded() => Err(UNDECODED.to_owned()),
            200..=299 => {
                let mut lines: Vec<&[u8]> =
                    response.body.split(|byte| b"\r\n".contains(byte)).collect();
                if response.truncated {
                    lines.pop();
                }
                let text = lines
                    .into_iter()
                    .map(normalize_line)
                    .collect::<Vec<_>>()
                    .join(&b'\n');
                let robot = Robot::new(PRODUCT, &text).map_err(|_| "its rules are too complex")?;
                Ok(Self(Some(robot)))
            }
            // 429 says "not now", which is not to say that there are no rules.
            300..=428 | 430..=499 => Ok(Self::default()),
            _ => Err(format!("HTTP {}", response.status)),
        }
    }

    pub fn allows(&self, url: &Url) -> bool {
        self.0
            .as_ref()
            .is_none_or(|robot| robot.allowed(url.as_str()))
    }

    pub fn crawl_delay(&self) -> Duration {
        let seconds = self.0.as_ref().and_then(|robot| robot.delay).unwrap_or(0.0);
        Duration::try_from_secs_f32(seconds).unwrap_or(Duration::MAX)
    }
}

/// Closes the gaps between the parser and the RFC. It compares escapes letter for letter, skips
/// rules that are not UTF-8, and lets an empty `Disallow:` override `Disallow: /`.
fn normalize_line(line: &[u8]) -> Vec<u8> {
    let line = line.split(|&byte| byte == b'#').next().unwrap_or_default();
    let Some(colon) = line.iter().position(|&byte| byte == b':') else {
        return line.to_vec();
    };
    let (key, value) = (line[..colon].trim_ascii(), line[colon + 1..].trim_ascii());
    if value.is_empty() && key.to_ascii_lowercase().ends_with(b"allow") {
        // Says nothing, but still ends the group's list of agents.
        return b"Allow: /robots.txt$".to_vec();
    }
    // An agent is named by its product token, whatever version follows.
    let names_agent = key.to_ascii_lowercase().ends_with(b"agent");
    let token = value
        .split(|byte| names_agent && b"/ ".contains(byte))
        .next()
        .unwrap_or_default();
    [key, b": ", urls::escape(token).as_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(status: u16, rules: &[u8], path: &str) -> Option<bool> {
        let robots = Robots::from_response(&Response::sample(status, &[], rules)).ok()?;
        Some(robots.allows(&urls::parse(&format!("http://example.com{path}")).unwrap()))
    }

    #[test]
    fn client_error_allows_all_and_server_error_nothing() {
        let ban = b"User-agent: *\nDisallow: /";
        let verdicts = [200, 403, 404, 429, 500, 503].map(|status| allows(status, ban, "/a"));
        assert_eq!(
            verdicts,
            [Some(false), Some(true), Some(true), None, None, None]
        );
    }

    #[test]
    fn rules_are_matched_as_the_rfc_says() {
        for (rules, path, expected) in [
            ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b/c", true),
            ("User-agent: *\nDisallow: /a\nAllow: /a", "/a", true),
            (
                "User-agent: *\nDisallow: /*.php$ # scripts",
                "/x/y.php",
                false,
            ),
            ("User-agent: *\nDisallow: /*?print=", "/a?print=1", false),
            (
                "User-agent: *\nDisallow: /\n\nUser-agent: ZICI\nDisallow: /b",
                "/a",
                true,
            ),
            ("User-agent: zici/1.0\nDisallow: /a", "/a", false),
            ("User-agent: *\nDisallow:\nDisallow: /", "/a", false),
            (
                "User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /",
                "/a",
                true,
            ),
            ("\u{feff}User-agent: *\rDisallow: /内部\r", "/内部/1", false),
            ("User-agent: *\nDisallow: /%e5%86%85/%7Ea", "/内/~a", false),
        ] {
            assert_eq!(
                allows(200, rules.as_bytes(), path),
                Some(expected),
                "{rules}"
            );
        }
        assert_eq!(
            allows(
                200,
                b"User-agent: *\nDisallow: /s?q=\xB5\xE7",
                "/s?q=%b5%e7"
            ),
            Some(false)
        );
    }
}
