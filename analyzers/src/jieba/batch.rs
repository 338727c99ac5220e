//! Which characters of a text can be in jieba's blocks? Its text is read as one code for each.

use std::hint::select_unpredictable;

use super::layout::HAN;
use super::lexicon::SEPARATOR;
use crate::simd::row::{Row, RowJob};
use crate::simd::set_bits;
use crate::utf8;

/// Blocks are cut in batches of about this many characters: enough to keep memory busy, and few
/// enough for the working arrays to stay in the fastest cache.
const BATCH_CHARS: usize = 384;

/// The code of a character that starts with each byte, unless it takes three.
static BLOCK_CODES: [u16; 256] = {
    let mut codes = [SEPARATOR; 256];
    let mut byte = 0_u8;
    while byte < 0x80 {
        if byte.is_ascii_alphanumeric()
            || matches!(byte, b'+' | b'#' | b'&' | b'.' | b'_' | b'%' | b'-')
        {
            codes[byte as usize] = byte as u16;
        }
        byte += 1;
    }
    codes
};

pub(super) fn is_block_character(c: char) -> bool {
    c.is_ascii() && BLOCK_CODES[c as usize] != SEPARATOR
        || u16::try_from(c).is_ok_and(|code| HAN.contains(&code))
}

#[derive(Default)]
pub(super) struct Batch {
    codes: Vec<u16>,
    offsets: Vec<u32>,
}

struct Read<'a> {
    batch: &'a mut Batch,
    text: &'a [u8],
}

impl RowJob for Read<'_> {
    type Output = usize;

    #[inline(always)]
    fn run_with<R: Row>(self, row_at: impl Fn(&[u8], usize) -> R) -> usize {
        self.batch.fill(self.text, row_at)
    }
}

impl Batch {
    /// Reads the first whole blocks of a text that is not empty, within 4 GiB. Code `i` is the text
    /// between offsets `i` and `i + 1`. A carriage return and a line feed are one separator.
    pub fn read(&mut self, text: &str) -> (&[u16], &[u32]) {
        let text = &text.as_bytes()[..text.floor_char_boundary(u32::MAX as usize)];
        let len = Read { batch: self, text }.run();
        (&self.codes[..len], &self.offsets[..=len])
    }

    #[inline(always)]
    fn fill<R: Row>(&mut self, text: &[u8], row_at: impl Fn(&[u8], usize) -> R) -> usize {
        let (mut at, mut len, mut after_return, mut searched) = (0, 0, 0, 0);
        loop {
            if self.codes.len() <= len + 64 {
                self.codes.resize(len + 65, SEPARATOR);
                self.offsets.resize(len + 65, 0);
            }
            let mut padded = None;
            let window = utf8::window::<{ 64 + 4 }>(text, at, &mut padded);
            let row = row_at(window, 0);
            let returns = row.is(b'\r').bits();
            let second_halves = row.is(b'\n').bits() & (returns << 1 | after_return);
            let in_text = u64::MAX >> 64_usize.saturating_sub(text.len() - at);
            let leads = !(row.within(0x80, 0xBF).bits() | second_halves) & in_text;
            let (codes, offsets) = (&mut self.codes[len..][..64], &mut self.offsets[len..][..64]);
            let mut count = 0;
            for lead in set_bits(leads) {
                (codes[count % 64], offsets[count % 64]) =
                    (code_at(window, lead), (at + lead) as u32);
                count += 1;
            }
            (len, at, after_return) = (len + count, at + 64, returns >> 63);
            if at >= text.len() {
                self.offsets[len] = text.len() as u32;
                break len;
            }
            if len >= BATCH_CHARS {
                // The last character is left out, since its end is not known yet.
                let unsearched = &self.codes[searched..len - 1];
                match unsearched.iter().rposition(|&code| code == SEPARATOR) {
                    Some(last) => break searched + last + 1,
                    None => searched = len - 1,
                }
            }
        }
    }
}

#[inline(always)]
fn code_at(bytes: &[u8], at: usize) -> u16 {
    let code = utf8::three_byte_code_or_more(utf8::four_bytes(bytes, at));
    let is_han = code.wrapping_sub((*HAN.start()).into()) < HAN.len() as u32;
    select_unpredictable(is_han, code as u16, BLOCK_CODES[usize::from(bytes[at])])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random_text::random_texts;

    #[test]
    fn batches_hold_each_character_once_and_end_at_separators() {
        let mut batch = Batch::default();
        let long: String = random_texts(1500).collect();
        for text in random_texts(1000).chain([long]) {
            let mut plain = text
                .char_indices()
                .filter(|&(at, c)| c != '\n' || !text[..at].ends_with('\r'));
            let mut at = 0;
            while at < text.len() {
                let (codes, offsets) = batch.read(&text[at..]);
                for (&code, &offset) in codes.iter().zip(offsets) {
                    let (own, c) = plain.next().unwrap();
                    let expected = if is_block_character(c) {
                        c as u16
                    } else {
                        SEPARATOR
                    };
                    assert_eq!((at + offset as usize, code), (own, expected));
                }
                at += offsets[codes.len()] as usize;
                assert!(at == text.len() || codes.ends_with(&[SEPARATOR]));
            }
            assert_eq!(plain.next(), None);
        }
    }
}
