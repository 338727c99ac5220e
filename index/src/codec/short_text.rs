//! Chinese text in one or two bytes a character, where UTF-8 takes three.
//!
//! Zstandard then has far less to read, and its one table of byte frequencies fits better.
//! `docs/format.md` gives the codes.

use super::Output;
use super::windows::{WINDOW, for_each_window};
use crate::mask::set_bits;

/// Starts a short text. UTF-8 never has this byte.
const MARK: u8 = 0xfe;
/// From here on a byte leads a code of two. No second byte is as high.
const FIRST_LEAD: u8 = 0xe0;
/// Leads a code for one byte, less 0x80, of a character that has none of its own.
const ESCAPE: u8 = 0xff;

/// Part of the format. A line of those with one byte, from 0x80, and then a line for each lead.
const CHARACTERS: &[u8] = include_bytes!("../../data/stored_characters.txt");

/// By [`slot`]. More than there are, so that a mask stands in for a check of bounds.
const SLOTS: usize = 1 << 14;

struct Tables {
    /// By [`key`]: a code's bytes, or 0 if there is none.
    codes: [u16; 1 << 16],
    /// Up to three bytes of UTF-8, and in the fourth how many.
    texts: [[u8; 4]; SLOTS],
}

static TABLES: Tables = {
    let (mut codes, mut texts) = ([0; 1 << 16], [[0; 4]; SLOTS]);
    let mut byte = 0;
    while byte < 0x80 {
        codes[byte as usize] = u16::from_le_bytes([byte, 1]);
        texts[slot([byte, 0, 0]) as usize] = [byte, 0, 0, 1];
        texts[slot([ESCAPE, byte, 0]) as usize] = [0x80 | byte, 0, 0, 1];
        byte += 1;
    }
    let (mut rest, mut code) = (CHARACTERS, [0x80, 0]);
    while let [a, b, c, later @ ..] = rest {
        let [first, second] = code;
        codes[key([*a, *b, *c]) as usize] = u16::from_le_bytes(code);
        texts[slot([first, second, 0]) as usize] = [*a, *b, *c, 3];
        (rest, code) = match later {
            [b'\n', later @ ..] => (later, [first + 1, 0]),
            _ if first < FIRST_LEAD => (later, [first + 1, 0]),
            _ => (later, [first, second + 1]),
        };
    }
    Tables { codes, texts }
};

/// The code point that UTF-8 starts with if that takes three bytes, and otherwise its first byte.
#[inline(always)]
const fn key([a, b, c]: [u8; 3]) -> u16 {
    let (a, b, c) = (a as u16, b as u16, c as u16);
    let code_point = a << 12 | (b & 0x3f) << 6 | c & 0x3f;
    if a >> 4 == 0xe { code_point } else { a }
}

/// Numbers the code that the bytes start with.
#[inline(always)]
const fn slot([first, second, _]: [u8; 3]) -> u16 {
    let pair = u16::from_be_bytes([first.wrapping_sub(FIRST_LEAD - 1), second]);
    if first < FIRST_LEAD {
        first as u16
    } else {
        pair
    }
}

/// The text as it is stored: its short form in `scratch`, or itself if that is no longer.
pub(crate) fn shorten<'a>(text: &'a str, scratch: &'a mut Output) -> &'a [u8] {
    scratch.clear();
    scratch.put(&[MARK]);
    encode(text.as_bytes(), scratch);
    match scratch.len() < text.len() {
        true => scratch.bytes(),
        false => text.as_bytes(),
    }
}

/// Undoes [`shorten`]. Damaged bytes give others, which need not be UTF-8.
pub(crate) fn restore<'a>(stored: &'a [u8], scratch: &'a mut Output) -> &'a [u8] {
    let [MARK, codes @ ..] = stored else {
        return stored;
    };
    scratch.clear();
    decode(codes, scratch);
    scratch.bytes()
}

/// What one window writes. With a byte to count them, no write needs its bounds checked.
struct Written<'a> {
    room: &'a mut [u8],
    len: u8,
}

impl<'a> Written<'a> {
    #[inline(always)]
    fn at_end_of(out: &'a mut Output) -> Self {
        let room = out.room(usize::from(u8::MAX) + WINDOW);
        Self { room, len: 0 }
    }

    #[inline(always)]
    fn put<const BYTES: usize>(&mut self, bytes: [u8; BYTES], kept: u8) {
        self.room[self.len.into()..][..BYTES].copy_from_slice(&bytes);
        self.len += kept;
    }
}

/// Gives up once it is longer than the text.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn encode(text: &[u8], out: &mut Output) {
    for_each_window(
        text,
        #[inline(always)]
        |window| {
            if out.len() > text.len() {
                return;
            } else if window.within(0x80, 0xff) == 0 {
                out.room(WINDOW).copy_from_slice(window.bytes());
                return out.advance(window.len);
            }
            let (keys, mut written) = (window.map(key), Written::at_end_of(out));
            for at in set_bits(window.all() & !window.within(0x80, 0xbf)) {
                let at = at as usize;
                match TABLES.codes[usize::from(keys[at])] {
                    0 => {
                        let bytes = window.word_at(at).to_le_bytes();
                        for byte in &bytes[..bytes[0].leading_ones().min(4) as usize] {
                            written.put([ESCAPE, byte & 0x7f], 2);
                        }
                    }
                    code => written.put(code.to_le_bytes(), 1 + u8::from(code as u8 >= FIRST_LEAD)),
                }
            }
            let len = written.len;
            out.advance(len.into());
        },
    );
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn decode(codes: &[u8], out: &mut Output) {
    let mut ended_with_lead = 0;
    for_each_window(
        codes,
        #[inline(always)]
        |window| {
            if window.within(0x80, 0xff) | ended_with_lead == 0 {
                out.room(WINDOW).copy_from_slice(window.bytes());
                return out.advance(window.len);
            }
            let leads = window.within(FIRST_LEAD, 0xff);
            let seconds =
                leads << 1 | std::mem::replace(&mut ended_with_lead, leads >> (WINDOW - 1));
            let (slots, mut written) = (window.map(slot), Written::at_end_of(out));
            for at in set_bits(window.all() & !seconds) {
                let text = TABLES.texts[usize::from(slots[at as usize]) % SLOTS];
                written.put(text, text[3]);
            }
            let len = written.len;
            out.advance(len.into());
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(text: &str) -> Vec<u8> {
        let stored = shorten(text, &mut Output::default()).to_vec();
        assert!(stored.len() <= text.len());
        assert_eq!(restore(&stored, &mut Output::default()), text.as_bytes());
        stored
    }

    #[test]
    fn the_codes_never_change() {
        assert_eq!(crc32fast::hash(CHARACTERS), 0xadbe3f05);
        assert_eq!(
            stored("，a的é？，，"),
            [
                0xfe, 0x80, 0x61, 0xa4, 0xff, 0x43, 0xff, 0x29, 0xe0, 0x01, 0x80, 0x80
            ]
        );
    }

    #[test]
    fn every_character_comes_back_at_every_place_in_a_window() {
        let all: Vec<char> = ('\0'..='\u{ffff}').chain(['😀', '\u{10ffff}']).collect();
        for (number, some) in all.chunks(8).enumerate() {
            let (before, some) = ("x".repeat(number % 67), String::from_iter(some));
            assert_eq!(
                stored(&format!("{before}{some}{}", "的".repeat(20)))[0],
                MARK
            );
            stored(&some);
        }
        let mut random = fastrand::Rng::with_seed(2);
        let pieces = ["的", "燈", "ж", "😀", "\0", "a", &"z".repeat(70)];
        for len in 0..400 {
            let weighted = |_| pieces[(random.f32().powi(2) * 7.0) as usize];
            stored(&(0..len).map(weighted).collect::<String>());
        }
    }

    #[test]
    fn any_bytes_decode_to_at_most_three_times_as_many() {
        let mut random = fastrand::Rng::with_seed(3);
        for len in 0..300 {
            let mut bytes = vec![MARK];
            bytes.extend((0..len).map(|_| random.u8(len as u8..)));
            assert!(restore(&bytes, &mut Output::default()).len() <= 3 * len);
        }
    }
}
