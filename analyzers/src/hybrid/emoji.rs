//! Which symbols are emoji? Whole blocks count, so that those added to Unicode later are already.

use std::ops::Range;

fn is_emoji(c: char) -> bool {
    matches!(
        c as u32,
        0x231A..=0x231B
            | 0x23E9..=0x23FA
            | 0x2600..=0x27BF
            | 0x2B05..=0x2B07
            | 0x2B50
            | 0x2B55
            | 0x1F000..=0x1FAFF
    )
}

fn is_skin_tone(c: char) -> bool {
    ('\u{1F3FB}'..='\u{1F3FF}').contains(&c)
}

fn is_flag_letter(c: char) -> bool {
    ('\u{1F1E6}'..='\u{1F1FF}').contains(&c)
}

/// Emits each emoji's term and range. A flag is one; a skin tone is marked, but is not in the term.
pub(super) fn find(symbols: &str, mut emit: impl FnMut(&str, Range<usize>)) {
    let mut chars = symbols.char_indices().peekable();
    while let Some((start, c)) = chars.next() {
        if !is_emoji(c) {
            continue;
        }
        let mut take = |belongs: &dyn Fn(char) -> bool| {
            let next = chars.next_if(|&(_, next)| belongs(next));
            next.map_or(0, |(_, next)| next.len_utf8())
        };
        let end = start + c.len_utf8() + take(&|next| is_flag_letter(c) && is_flag_letter(next));
        emit(&symbols[start..end], start..end + take(&is_skin_tone));
    }
}
