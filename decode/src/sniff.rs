//! Are these bytes UTF-16, or not text at all? Both show in a file's first kilobytes.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

const HEAD_BYTES: usize = 8192;

/// Binary formats that can open with kilobytes of printable bytes.
const SIGNATURES: [&[u8]; 5] = [
    b"%PDF-",
    b"PK\x03\x04",
    b"\x89PNG",
    b"\xFF\xD8\xFF",
    b"BZh91AY",
];

fn head(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(HEAD_BYTES)]
}

/// Recognises UTF-16 by its byte order mark, or by zero bytes and what the units would mean.
pub fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] => return None, // UTF-32
        [0xFF, 0xFE, ..] => return Some(UTF_16LE),
        [0xFE, 0xFF, ..] => return Some(UTF_16BE),
        _ => {}
    }
    let head = head(bytes);
    memchr::memchr(0, head)?;
    let little = likeness(head, u16::from_le_bytes).map(|score| (score, UTF_16LE));
    let big = likeness(head, u16::from_be_bytes).map(|score| (score, UTF_16BE));
    big.into_iter()
        .chain(little)
        .max_by_key(|(score, _)| *score)
        .map(|(_, encoding)| encoding)
}

/// How much the bytes look like text in this byte order, if they do at all.
fn likeness(head: &[u8], unit: fn([u8; 2]) -> u16) -> Option<usize> {
    let (mut ascii, mut ordinary, mut odd, mut printable_pairs) = (0, 0, 0, 0);
    for &pair in head.as_chunks::<2>().0 {
        match unit(pair) {
            0x09 | 0x0A | 0x0D | 0x20..=0x7E => ascii += 1,
            0xA0..=0x52F | 0x2000..=0x33FF | 0x4E00..=0x9FFF | 0xFE10..=0xFFEF => ordinary += 1,
            0x00..=0x1F => odd += 4,
            0xD83C..=0xD87E | 0xDC00..=0xDFFF => {}
            _ => odd += 1,
        }
        printable_pairs += usize::from(pair.iter().all(|&b| b.is_ascii_graphic() || b == b' '));
    }
    // ASCII with a stray zero byte also reads as Han, but in real Han under half the units are
    // two printable bytes.
    let units = head.len() / 2;
    (units >= 2 && odd * 20 <= units && printable_pairs * 4 <= units * 3)
        .then_some(2 * ascii + ordinary)
}

/// Whether the bytes are no kind of text. A stray zero byte does not make them so.
pub fn is_binary(bytes: &[u8]) -> bool {
    if SIGNATURES
        .iter()
        .any(|signature| bytes.starts_with(signature))
    {
        return true;
    }
    let head = head(bytes);
    let is_control = |byte: &&u8| matches!(**byte, 0x00..=0x08 | 0x0E..=0x19 | 0x1C..=0x1F);
    let controls = head.iter().filter(is_control).count();
    // One byte in nine of compressed data is a control character.
    controls > 1 && controls * 25 > head.len() && utf16(bytes).is_none()
}
