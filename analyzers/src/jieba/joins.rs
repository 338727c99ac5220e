//! Which of jieba's pieces are one word? jieba knows only ASCII letters, and no thousands
//! separator, so it cuts `café`, `Москва` and `12,480` apart.

use std::ops::Range;

use crate::fold::is_combining;
use crate::number;

/// Whether a word may go on after `piece`. Nearly none does, and this is all that they cost.
#[inline(always)]
pub(super) fn may_go_on(text: &str, piece: &Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let (lead, next) = (
        bytes[piece.start],
        bytes.get(piece.end).copied().unwrap_or(0),
    );
    // Every Han character, and all punctuation but ASCII's, starts with a later byte.
    let is_foreign = |lead: u8| (0x80..0xE2).contains(&lead);
    is_foreign(lead) | (lead.is_ascii() & ((next == b',') | is_foreign(next)))
}

/// Where the word really ends that starts with a piece that [`may_go_on`].
pub(super) fn word_end(text: &str, Range { start, end }: Range<usize>) -> usize {
    let (piece, rest) = (&text[start..end], &text[end..]);
    if rest.starts_with(',') && piece.starts_with(|c: char| c.is_ascii_digit()) {
        // In a list such as 1,20,300 no comma separates thousands.
        if matches!(text.as_bytes()[..start], [.., b'0'..=b'9', b',']) {
            return end;
        }
        return number::grouped_len(&text[start..]).map_or(end, |len| {
            start + len + usize::from(text[start + len..].starts_with('%'))
        });
    }
    if !piece.ends_with(is_in_word) || piece.is_ascii() && !rest.starts_with(is_in_word) {
        return end;
    }
    text.len() - rest.trim_start_matches(is_in_word).len()
}

/// Letters, digits and marks of the scripts that put spaces between their words.
fn is_in_word(c: char) -> bool {
    matches!(c, ..'\u{E00}' | '\u{10A0}'..='\u{10FF}' | '\u{1E00}'..='\u{1FFF}')
        && (c.is_alphanumeric() || is_combining(c))
}
