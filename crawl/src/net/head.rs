//! Rewrites a response's status line and headers, as browsers read them, for a strict parser.

use std::io::{self, BufRead, ErrorKind};

use ureq::http::HeaderName;

pub(super) const MAX_BYTES: usize = 256 << 10;
/// ureq's limit.
const MAX_HEADERS: usize = 128;
/// How the names begin of the headers that must not be among those dropped at that limit.
const VITAL: [&str; 6] = [
    "conte",
    "conn",
    "transfer-",
    "location",
    "retry-",
    "x-robots-",
];

/// Reads up to the body, and past any interim (1xx) response.
pub(super) fn read_tidy(stream: impl BufRead) -> io::Result<Vec<u8>> {
    let mut stream = stream.take(MAX_BYTES as u64);
    loop {
        let mut lines = read_lines(&mut stream)?.into_iter();
        let (version, status) = status(&lines.next().unwrap_or_default())
            .ok_or_else(|| io::Error::other("the answer is not HTTP"))?;
        if status < 200 {
            continue;
        }
        let mut headers: Vec<_> = lines.filter_map(|line| header(&line)).collect();
        if headers.len() > MAX_HEADERS {
            headers.sort_by_key(|(name, _)| {
                !VITAL.iter().any(|start| name.as_str().starts_with(start))
            });
        }
        let mut head = format!("HTTP/{version} {status} \r\n").into_bytes();
        for (name, value) in headers.iter().take(MAX_HEADERS) {
            head.extend([name.as_ref(), &b": "[..], value, b"\r\n"].concat());
        }
        head.extend(b"\r\n");
        return Ok(head);
    }
}

/// A line that is indented continues the header before it.
fn read_lines(stream: &mut io::Take<impl BufRead>) -> io::Result<Vec<Vec<u8>>> {
    let mut lines: Vec<Vec<u8>> = Vec::new();
    loop {
        let mut line = Vec::new();
        stream.read_until(b'\n', &mut line)?;
        let text = line.trim_ascii();
        match (&line[..], &mut lines[..]) {
            ([.., b'\n'], []) if text.is_empty() => {}
            (b"\n" | b"\r\n", _) => return Ok(lines),
            ([b' ' | b'\t', .., b'\n'], [_, .., last]) => last.extend([b" ", text].concat()),
            ([.., b'\n'], _) => lines.push(text.to_vec()),
            _ if stream.limit() == 0 => {
                let limit = MAX_BYTES >> 10;
                return Err(io::Error::other(format!("over {limit} KiB of headers")));
            }
            _ => {
                return Err(io::Error::new(
                    ErrorKind::UnexpectedEof,
                    "the server hung up",
                ));
            }
        }
    }
}

fn status(line: &[u8]) -> Option<(&'static str, u16)> {
    let line = String::from_utf8_lossy(line).to_ascii_uppercase();
    let mut words = line.trim_start_matches('\u{feff}').split_whitespace();
    let version = match words.next()?.strip_prefix("HTTP")? {
        "/1.0" => "1.0",
        _ => "1.1",
    };
    let code = words.next()?.get(..3)?.parse().ok()?;
    Some((version, code))
}

/// `None` for a line that browsers pass over.
fn header(line: &[u8]) -> Option<(HeaderName, Vec<u8>)> {
    let colon = line.iter().position(|&byte| byte == b':')?;
    let name = HeaderName::from_bytes(line[..colon].trim_ascii()).ok()?;
    let visible = |&byte: &u8| if byte.is_ascii_control() { b' ' } else { byte };
    let value: Vec<u8> = line[colon + 1..].iter().map(visible).collect();
    let is_length =
        |part| str::from_utf8(part).is_ok_and(|part| part.trim().parse::<u64>().is_ok());
    let is_usable = name != "content-length" || value.split(|&byte| byte == b',').all(is_length);
    is_usable.then(|| (name, value.trim_ascii().to_vec()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_that_is_endless_cut_off_or_not_http_is_an_error() {
        let problem = |head: &str| read_tidy(head.as_bytes()).unwrap_err().to_string();
        assert_eq!(problem("HTTP/1.1 200 OK\r\nA: b\r\n"), "the server hung up");
        assert_eq!(problem("<html>\n\n"), "the answer is not HTTP");
        assert_eq!(
            problem(&"HTTP/1.1 100\n\n".repeat(MAX_BYTES / 10)),
            "over 256 KiB of headers"
        );
    }
}
