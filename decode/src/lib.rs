//! Bytes to text. Everything that zici reads is decoded here.
//!
//! The evidence counts in this order: the user's `--encoding`, the marks of UTF-16, bytes that
//! are valid UTF-8 and not by accident, a label that the bytes bear out, and a statistical guess.

#![forbid(unsafe_code)]

mod detect;
mod file;
mod label;
mod lookalike;
mod sniff;

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, GB18030, GBK, UTF_8, UTF_16BE, UTF_16LE};

pub use detect::detect;
pub use file::{
    FileError, MAX_COMPRESSION_LAYERS, MAX_TEXT_BYTES, Reader, decompressor, read_text,
};
pub use label::{for_label, labels, parameter};
pub use sniff::{is_binary, utf16};

/// Text, and how it was decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded {
    /// The text, without a byte order mark.
    pub text: String,
    /// The Encoding Standard's name for the encoding: `UTF-8`, `GBK`, `Big5`, `UTF-16LE`.
    pub encoding: &'static str,
    /// How many invalid byte sequences were replaced by U+FFFD.
    pub broken: usize,
}

/// Decodes bytes in UTF-8, UTF-16, GBK, GB18030, Big5 or another encoding of the web.
///
/// `label` is what the bytes claim to be, as in an HTTP header. It is believed only if they bear
/// it out.
///
/// ```
/// let decoded = zici_decode::decode(b"\xD6\xD0\xCE\xC4", Some("utf-8"));
/// assert_eq!((decoded.text.as_str(), decoded.encoding), ("中文", "GBK"));
/// ```
pub fn decode(bytes: &[u8], label: Option<&str>) -> Decoded {
    let Text {
        text,
        encoding,
        broken,
    } = Text::detected(bytes, label.and_then(for_label).as_slice());
    Decoded {
        text: text.into_owned(),
        encoding: encoding.name(),
        broken,
    }
}

/// Drops the byte order marks of UTF-8 and GB18030. They prove nothing: editors put UTF-8's
/// before GBK too.
pub fn without_marks(mut bytes: &[u8]) -> &[u8] {
    while let [0xEF, 0xBB, 0xBF, rest @ ..] | [0x84, 0x31, 0x95, 0x33, rest @ ..] = bytes {
        bytes = rest;
    }
    bytes
}

/// Whether the bytes are UTF-8 by their mark and by their content.
pub fn is_marked_utf8(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xEF\xBB\xBF") && simdutf8::basic::from_utf8(bytes).is_ok()
}

/// In either byte order.
pub fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// [`Decoded`], borrowing the bytes when they are UTF-8 already.
pub struct Text<'a> {
    /// See [`Decoded::text`].
    pub text: Cow<'a, str>,
    /// What the bytes were read as.
    pub encoding: &'static Encoding,
    /// See [`Decoded::broken`].
    pub broken: usize,
}

impl<'a> Text<'a> {
    /// Decodes a whole file or page, given what it claims to be, best claim first.
    pub fn detected(bytes: &'a [u8], labels: &[&'static Encoding]) -> Self {
        if let Some(encoding) = utf16(bytes) {
            return Self::forced(bytes, encoding);
        }
        let is_marked = is_marked_utf8(bytes);
        let bytes = without_marks(bytes);
        Self::valid_utf8(bytes)
            .filter(|valid| is_marked || lookalike::misread_chinese(&valid.text, labels).is_none())
            .unwrap_or_else(|| Self::in_encoding(bytes, detect(bytes, labels)))
    }

    /// Decodes a whole file or page as the user says.
    pub fn forced(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        match Encoding::for_bom(bytes) {
            // `utf-16` names no byte order; the mark does.
            Some((marked, len)) if is_utf16(marked) && is_utf16(encoding) => {
                Self::in_encoding(&bytes[len..], marked)
            }
            _ => Self::in_encoding(without_marks(bytes), encoding),
        }
    }

    /// Decodes one record of a file that is in `encoding`, or mostly: files get joined.
    pub fn record(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        if encoding != UTF_8 {
            return Self::in_encoding(
                bytes,
                if detect::is_chinese_utf8(bytes) {
                    UTF_8
                } else {
                    encoding
                },
            );
        }
        Self::valid_utf8(bytes)
            .or_else(|| {
                let stray = Self::in_encoding(bytes, detect::stray_chinese(bytes)?);
                (stray.broken == 0).then_some(stray)
            })
            .unwrap_or_else(|| Self::in_encoding(bytes, UTF_8))
    }

    fn valid_utf8(bytes: &'a [u8]) -> Option<Self> {
        let text = simdutf8::basic::from_utf8(bytes).ok()?;
        Some(Self {
            text: text.into(),
            encoding: UTF_8,
            broken: 0,
        })
    }

    /// Decodes bytes that have no byte order mark, with no guessing.
    pub fn in_encoding(bytes: &'a [u8], encoding: &'static Encoding) -> Self {
        if encoding == UTF_8
            && let Some(valid) = Self::valid_utf8(bytes)
        {
            return valid;
        }
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let mut text = String::with_capacity(bytes.len() + bytes.len() / 2 + 16);
        let mut block = "\0".repeat((3 * bytes.len() + 16).min(8192));
        let (mut rest, mut broken) = (bytes, 0);
        loop {
            let (result, read, written) =
                decoder.decode_to_str_without_replacement(rest, &mut block, true);
            text += &block[..written];
            rest = &rest[read..];
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => {
                    text.push(char::REPLACEMENT_CHARACTER);
                    broken += 1;
                }
            }
        }
        let is_four_byte =
            |bytes: &[u8]| matches!(bytes, [0x81..=0xFE, b'0'..=b'9', 0x81..=0xFE, b'0'..=b'9']);
        let beyond_gbk = encoding == GBK && bytes.windows(4).any(is_four_byte);
        Self {
            text: text.into(),
            encoding: if beyond_gbk { GB18030 } else { encoding },
            broken,
        }
    }
}

/// Turns `\r\n` and a lone `\r` into `\n`.
pub fn unix_lines(text: Cow<'_, str>) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    let mut unix = String::with_capacity(text.len());
    let mut start = 0;
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        unix += &text[start..at];
        start = at + 1;
        // `\r\r\n` is what writing CRLF text through a Windows text stream gives.
        if !matches!(text.as_bytes()[start..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            unix.push('\n');
        }
    }
    unix += &text[start..];
    unix.into()
}
