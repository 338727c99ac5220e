//! MHTML (RFC 2557), as browsers and Word save a page in one file.

use mailparse::{MailHeaderMap, ParsedMail};

use crate::{Error, Html, Result, Text};

const MAX_HEADER_BYTES: usize = 8 << 10;

pub(crate) fn is_mhtml(head: &[u8]) -> bool {
    let head = head[..head.len().min(MAX_HEADER_BYTES)].trim_ascii_start();
    let opens_with = |name: &str| {
        (head.get(..name.len())).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
    };
    if !["MIME-Version:", "From:", "Content-Type:"]
        .into_iter()
        .any(opens_with)
    {
        return false;
    }
    // Mail is MIME too, and says who it is for.
    mailparse::parse_headers(head).is_ok_and(|(headers, _)| {
        let media_type = headers.get_first_value("Content-Type").unwrap_or_default();
        media_type.to_lowercase().starts_with("multipart/related")
            && headers.get_first_header("To").is_none()
    })
}

/// The first page is the one that was saved, and any others are its frames.
pub(crate) fn read(bytes: &[u8]) -> Result<Text> {
    let file = mailparse::parse_mail(bytes.trim_ascii_start()).map_err(Error::damaged)?;
    let is_page = |part: &&ParsedMail<'_>| part.ctype.mimetype.contains("html");
    let mut text = Text::default();
    for page in file.parts().filter(is_page) {
        text.html.push(Html {
            bytes: page.get_body_raw().map_err(Error::damaged)?,
            charset: page.ctype.params.get("charset").cloned(),
        });
    }
    if text.html.is_empty() {
        return Err(Error::damaged("it holds no web page"));
    }
    if let Some(boundary) = file.ctype.params.get("boundary")
        && memchr::memmem::rfind(bytes, format!("--{boundary}--").as_bytes()).is_none()
    {
        (text.losses).push("the file is cut short; its start was read".to_owned());
    }
    text.is_from_web = true;
    Ok(text)
}
