//! An HTTP response as an archive recorded it, and the header syntax that WARC borrows.

use std::borrow::Cow;

use crate::report::Cause;
use crate::{Decompressed, MAX_DOCUMENT_BYTES, decompress};

const MAX_HEADER_BYTES: usize = 256 << 10;

/// A first line and its headers. Any line that is no header is passed over: archives keep
/// whatever a server sent, which a strict parser would refuse.
pub(super) struct Headers<'a>(&'a [u8]);

impl<'a> Headers<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let bytes = &bytes[..bytes.len().min(MAX_HEADER_BYTES)];
        let len = memchr::memchr_iter(b'\n', bytes).find_map(|at| match bytes[at + 1..] {
            [b'\n', ..] => Some(at + 2),
            [b'\r', b'\n', ..] => Some(at + 3),
            _ => None,
        })?;
        Some(Self(&bytes[..len]))
    }

    /// With the blank line that ends them.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Of a repeated header the last counts, as in browsers.
    pub fn get_bytes(&self, name: &str) -> Option<&'a [u8]> {
        self.0.rsplit(|&byte| byte == b'\n').find_map(|line| {
            let (key, rest) = line.split_at_checked(name.len())?;
            let value = rest.strip_prefix(b":")?;
            key.eq_ignore_ascii_case(name.as_bytes())
                .then(|| value.trim_ascii())
        })
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        str::from_utf8(self.get_bytes(name)?).ok()
    }
}

pub(super) struct Response<'a> {
    pub content_type: Option<&'a str>,
    /// Without its transfer and content encodings.
    pub body: Cow<'a, [u8]>,
    pub is_cut_short: bool,
}

impl<'a> Response<'a> {
    /// Some crawlers store the decoded body under the original headers, so a body that does not
    /// even begin as they say is taken as it is.
    pub fn parse(message: &'a [u8]) -> Result<Self, Cause> {
        let headers = Headers::parse(message)
            .ok_or_else(|| Cause::Malformed("the HTTP headers have no end".to_owned()))?;
        let status = message
            .split(u8::is_ascii_whitespace)
            .nth(1)
            .unwrap_or_default();
        if !matches!(status, [b'2', _, _]) {
            return Err(Cause::NotAPage);
        }
        let header = |name| headers.get(name).unwrap_or_default().to_ascii_lowercase();
        let body = Cow::Borrowed(&message[headers.len()..]);
        let mut response = Self {
            content_type: headers.get("Content-Type"),
            body,
            is_cut_short: false,
        };
        if header("Transfer-Encoding").contains("chunked") {
            response.join_chunks();
        }
        response.decompress(&header("Content-Encoding"))?;
        Ok(response)
    }

    fn join_chunks(&mut self) {
        let (mut joined, mut rest) = (Vec::new(), &*self.body);
        while let Ok(httparse::Status::Complete((start, size))) = httparse::parse_chunk_size(rest) {
            // httparse reads an empty line as a size of zero.
            if !rest[0].is_ascii_hexdigit() {
                break;
            } else if size == 0 {
                self.body = joined.into();
                return;
            }
            let (data, after) =
                rest[start..].split_at(size.min((rest.len() - start) as u64) as usize);
            joined.extend(data);
            rest = after.trim_ascii_start();
        }
        if !joined.is_empty() {
            (self.body, self.is_cut_short) = (joined.into(), true);
        }
    }

    fn decompress(&mut self, encoding: &str) -> Result<(), Cause> {
        match decompress(&self.body, encoding, MAX_DOCUMENT_BYTES) {
            Decompressed::Whole(Cow::Borrowed(_)) => {}
            Decompressed::Whole(Cow::Owned(plain)) => self.body = plain.into(),
            Decompressed::CutShort(plain) => (self.body, self.is_cut_short) = (plain.into(), true),
            Decompressed::TooLarge(_) => return Err(Cause::TooLarge { ends_file: false }),
        }
        Ok(())
    }
}
