//! What do these bytes claim their encoding is?

use encoding_rs::{BIG5, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

/// The standard says 1024, but pages put long scripts and comments first.
const PRESCAN_BYTES: usize = 16 << 10;

/// Looks up a label of the Encoding Standard, or a Windows or Python name for the same.
pub fn for_label(label: &str) -> Option<&'static Encoding> {
    let label = label.trim().to_ascii_lowercase();
    match label.replace(['-', '_'], "").as_str() {
        "cp936" | "ms936" | "windows936" | "euccn" | "gb2312" => Some(GBK),
        "cp950" | "ms950" | "windows950" | "big5" => Some(BIG5),
        "utf8" | "utf8sig" | "cp65001" => Some(UTF_8),
        "utf16" | "utf16le" => Some(UTF_16LE),
        "utf16be" => Some(UTF_16BE),
        _ => Encoding::for_label_no_replacement(label.as_bytes()),
    }
}

/// The claims made for a page or an XML file: the HTTP header's, then its own.
pub fn labels(http_charset: Option<&str>, markup: &[u8]) -> Vec<&'static Encoding> {
    let head = &markup[..markup.len().min(PRESCAN_BYTES)];
    let declared = head.split(|&byte| byte == b'<').find_map(|rest| {
        let key = match rest.get(..4)?.to_ascii_lowercase().as_slice() {
            b"meta" => "charset",
            b"?xml" => "encoding",
            _ => return None,
        };
        let tag = rest.split(|&byte| byte == b'>').next()?;
        for_label(parameter(&String::from_utf8_lossy(tag), key)?)
    });
    http_charset
        .and_then(for_label)
        .into_iter()
        .chain(declared)
        .collect()
}

/// The value in `key=value`, quoted or not, anywhere in a tag or a header.
pub fn parameter<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let after = &text[text.to_ascii_lowercase().find(key)? + key.len()..];
    let value = after
        .trim_start()
        .strip_prefix('=')?
        .trim_start_matches([' ', '"', '\'']);
    value
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .next()
}
