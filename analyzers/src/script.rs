//! Which characters are written without spaces between words, and so are indexed in pairs?

use crate::fold::is_han;

/// Whether `c` is Han, kana or hangul: a character that `hybrid` pairs with its neighbours.
/// Never true from U+40000 up.
#[inline]
pub fn is_cjk(c: char) -> bool {
    is_han(c) || is_kana_or_hangul(c)
}

#[inline]
fn is_kana_or_hangul(c: char) -> bool {
    matches!(
        c as u32,
        0x1100..=0x11FF
            | 0x3041..=0x3096
            | 0x309D..=0x309F
            | 0x30A1..=0x30FA
            | 0x30FC..=0x30FF
            | 0x3131..=0x318E
            | 0x31F0..=0x31FF
            | 0xA960..=0xA97F
            | 0xAC00..=0xD7FF
            | 0xFF66..=0xFFDC
            | 0x1AFF0..=0x1B16F
    )
}
