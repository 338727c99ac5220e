//! html5ever compares each attribute of a tag with all before it, so a tag with very many must be
//! refused before it is tokenized.

pub(super) const MAX_ATTRIBUTES: usize = 1000;

/// Whether a tag that opens in the first `within` bytes has too many attributes.
pub(super) fn is_exceeded(html: &[u8], within: usize) -> bool {
    let mut at = 0;
    while let Some(found) = html
        .get(at..within)
        .and_then(|part| memchr::memchr(b'<', part))
    {
        at += found + 1;
        let name = at + usize::from(html.get(at) == Some(&b'/'));
        if html.get(name).is_some_and(u8::is_ascii_alphabetic) {
            match tag_len(&html[name..]) {
                Some(len) => at = name + len,
                None => return true,
            }
        }
    }
    false
}

/// The bytes up to the tag's `>`, unless there are too many attributes on the way.
fn tag_len(tag: &[u8]) -> Option<usize> {
    let (mut at, mut attributes, mut is_between, mut awaits_value) = (0, 0, false, false);
    while let Some(&byte) = tag.get(at).filter(|&&byte| byte != b'>') {
        at += 1;
        if awaits_value && !byte.is_ascii_whitespace() {
            let rest = &tag[at..];
            let len = match byte {
                b'"' | b'\'' => memchr::memchr(byte, rest).map(|quote| quote + 1),
                _ => rest
                    .iter()
                    .position(|&next| next.is_ascii_whitespace() || next == b'>'),
            };
            at += len.unwrap_or(rest.len());
            (is_between, awaits_value) = (true, false);
        } else if byte.is_ascii_whitespace() || byte == b'/' {
            is_between = true;
        } else if byte == b'=' && attributes > 0 {
            awaits_value = true;
        } else if std::mem::take(&mut is_between) {
            attributes += 1;
            if attributes > MAX_ATTRIBUTES {
                return None;
            }
        }
    }
    Some(at)
}
