//! What does a model see of a text? A symbol for each Han character, mark, Latin word and number.
//! No word ends inside a symbol.
//!
//! Characters are read through the folds of the first release, whatever an analyzer's own folds are,
//! so that a stored model always sees what it was trained on.

use unicode_segmentation::UnicodeSegmentation;

use crate::utf8;

static FOLDED: &[u8; 2 << 16] = include_bytes!(concat!(env!("OUT_DIR"), "/words_symbols.bin"));
static RANKED: &[u8; 2 << 16] = include_bytes!(concat!(env!("OUT_DIR"), "/words_ranks.bin"));

/// No [`rank`] is this high.
pub(super) const RANKS: u32 = include!(concat!(env!("OUT_DIR"), "/words_rank_count.rs"));

/// The gaps that stand before and after the symbols, so that every one has all its neighbours.
pub(super) const MARGIN: usize = 5;

/// Lines are read together up to about this many symbols, which keeps the working arrays in cache.
const BATCH: usize = 1024;

/// A line of more symbols ends at its next space or mark, and one of twice as many ends anyway.
const LONG_LINE: usize = 8192;

// The codes of symbols that are not characters take the place of control characters.
const GAP: u16 = 0;
const LATIN_WORD: u16 = 1;
const LETTERS_AND_DIGITS: u16 = 2;
const DECIMAL: u16 = 3;
/// Plus the number of digits, up to five.
const INTEGER: u16 = 3;
const ASTRAL_HAN: u16 = 9;
const OTHER_MARK: u16 = 10;

/// What sort of thing a symbol is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Whitespace, or the edge of the text. It is in no word.
    Gap,
    Han,
    /// A Han character that writes numbers.
    Numeral,
    Number,
    Letters,
    /// Punctuation that some standard has inside words, as in `50%` and `——`.
    Mark,
    /// Any other punctuation or symbol. It is always a word by itself.
    Stop,
}

impl Kind {
    #[inline]
    pub fn stands_alone(self) -> bool {
        matches!(self, Self::Gap | Self::Stop)
    }
}

/// A stretch of a text, as symbols between margins.
#[derive(Default)]
pub(super) struct Symbols {
    /// A folded character, or one of the codes above.
    pub codes: Vec<u16>,
    pub kinds: Vec<Kind>,
    /// Where each symbol starts in the text. It ends where the next one starts.
    pub starts: Vec<usize>,
}

impl Symbols {
    /// Reads whole lines from byte `at` on, and returns where they end. With `joins_lines`, one
    /// line break between two Han characters is passed over.
    pub fn read(&mut self, text: &str, mut at: usize, joins_lines: bool) -> usize {
        self.codes.clear();
        self.kinds.clear();
        self.starts.clear();
        (0..MARGIN).for_each(|_| self.push(GAP, Kind::Gap, at));
        let mut line_start = MARGIN;
        while at < text.len() && self.codes.len() - line_start < 2 * LONG_LINE {
            if utf8::is_common_han(text.as_bytes(), at) {
                let code = utf8::three_byte_code(text.as_bytes(), at).map_or(ASTRAL_HAN, fold_code);
                self.push(code, han_kind(code), at);
                at += 3;
                continue;
            }
            let Some(c) = text[at..].chars().next() else {
                break;
            };
            if c.is_whitespace() {
                let end = text.len() - text[at..].trim_start().len();
                let (gap, start) = (&text[at..end], std::mem::replace(&mut at, end));
                if !gap.contains(['\n', '\r']) {
                    self.push(GAP, Kind::Gap, start);
                } else if !(joins_lines && self.wraps(gap, &text[end..])) {
                    // No feature reaches across three gaps, so each line is cut as if alone.
                    for start in [start, end, end] {
                        self.push(GAP, Kind::Gap, start);
                    }
                    line_start = self.codes.len();
                    if line_start >= BATCH {
                        break;
                    }
                }
            } else {
                at += self.read_symbol(c, &text[at..], at);
            }
            if self.codes.len() - line_start >= LONG_LINE && self.last_kind().stands_alone() {
                break;
            }
        }
        (0..MARGIN).for_each(|_| self.push(GAP, Kind::Gap, at));
        at
    }

    /// The codes of one word.
    pub fn codes_of(&mut self, word: &str) -> &[u16] {
        self.read(word, 0, true);
        &self.codes[self.inner()]
    }

    /// The places of the symbols between the margins.
    pub fn inner(&self) -> std::ops::Range<usize> {
        MARGIN..self.codes.len() - MARGIN
    }

    #[inline]
    fn push(&mut self, code: u16, kind: Kind, start: usize) {
        self.codes.push(code);
        self.kinds.push(kind);
        self.starts.push(start);
    }

    fn last_kind(&self) -> Kind {
        self.kinds.last().copied().unwrap_or(Kind::Gap)
    }

    fn wraps(&self, gap: &str, after: &str) -> bool {
        matches!(gap, "\n" | "\r\n")
            && matches!(self.last_kind(), Kind::Han | Kind::Numeral)
            && after.starts_with(is_han)
    }

    /// Reads the symbol that `rest` starts with, and returns its length. `first` is not whitespace.
    fn read_symbol(&mut self, first: char, rest: &str, start: usize) -> usize {
        let c = fold(first);
        let code = u16::try_from(u32::from(c)).ok();
        let (code, kind, len) = if is_han(c) {
            let code = code.unwrap_or(ASTRAL_HAN);
            (code, han_kind(code), first.len_utf8())
        } else if c.is_ascii_digit() || is_letter(c) {
            alphanumeric(rest)
        } else if clings(c) && self.last_kind() != Kind::Gap {
            return first.len_utf8();
        } else if let Some(code) = code.filter(|&code| code > 0x20) {
            (code, mark_kind(c), first.len_utf8())
        } else {
            let emoji = rest.graphemes(true).next().unwrap_or(rest);
            let len = emoji.find(char::is_whitespace).unwrap_or(emoji.len());
            (OTHER_MARK, Kind::Stop, len)
        };
        self.push(code, kind, start);
        len
    }
}

/// The run of letters and digits that starts `text`, as in `KX4800`, `don't`, `3.14` and `12,480`.
fn alphanumeric(text: &str) -> (u16, Kind, usize) {
    let (mut letters, mut digits, mut has_point, mut end) = (0, 0, false, 0);
    let mut before = ' ';
    for (at, written) in text.char_indices() {
        let c = fold(written);
        let next = at + written.len_utf8();
        let after = || text[next..].chars().map(fold);
        let digits_after = || after().take(4).take_while(char::is_ascii_digit).count();
        match c {
            '0'..='9' => digits += 1,
            _ if is_letter(c) => letters += 1,
            _ if clings(c) => {}
            '.' if before.is_ascii_digit() && digits_after() > 0 => has_point = true,
            // The full-width comma separates numbers far more often than thousands.
            ',' if written == ',' && before.is_ascii_digit() && digits_after() == 3 => {}
            '\'' | '’' if is_letter(before) && after().next().is_some_and(is_letter) => {}
            _ => break,
        }
        (before, end) = (c, next);
    }
    match (letters, digits) {
        (0, _) if has_point => (DECIMAL, Kind::Number, end),
        (0, _) => (INTEGER + digits.min(5) as u16, Kind::Number, end),
        // One letter may be part of a dictionary word, such as T恤.
        (1, 0) if before.is_ascii() => (before as u16, Kind::Letters, end),
        (_, 0) => (LATIN_WORD, Kind::Letters, end),
        _ => (LETTERS_AND_DIGITS, Kind::Letters, end),
    }
}

/// A small number for a symbol's code: the commoner, the lower.
#[inline]
pub(super) fn rank(code: u16) -> u16 {
    u16::from_le_bytes(RANKED.as_chunks().0[usize::from(code)])
}

#[inline]
fn fold_code(code: u16) -> u16 {
    u16::from_le_bytes(FOLDED.as_chunks().0[usize::from(code)])
}

#[inline]
fn fold(c: char) -> char {
    let folded = u16::try_from(u32::from(c)).map(fold_code);
    folded.map_or(c, |code| char::from_u32(code.into()).unwrap_or(c))
}

#[inline]
fn han_kind(code: u16) -> Kind {
    static IS_NUMERAL: [u64; 1024] = {
        let numerals = [
            '〇', '零', '一', '二', '两', '三', '四', '五', '六', '七', '八', '九', '十', '廿',
            '卅', '百', '千', '万', '亿', '几',
        ];
        let (mut bits, mut i) = ([0; 1024], 0);
        while i < numerals.len() {
            bits[numerals[i] as usize / 64] |= 1 << (numerals[i] as usize % 64);
            i += 1;
        }
        bits
    };
    let is_numeral = IS_NUMERAL[usize::from(code / 64)] >> (code % 64) & 1 != 0;
    std::hint::select_unpredictable(is_numeral, Kind::Numeral, Kind::Han)
}

fn mark_kind(c: char) -> Kind {
    match c {
        // Typists write the zero of 二○○一年 as a circle.
        '○' => Kind::Numeral,
        '#' | '%' | '&' | '\'' | '+' | '-' | '.' | '/' | ':' | '@' | '_' | '~' => Kind::Mark,
        '°' | '·' | '‐'..='―' | '•' | '…' | '‧' | '‰' | '℃' | '∶' | '─' | '・' => {
            Kind::Mark
        }
        _ => Kind::Stop,
    }
}

// The three classes below are spelt out as ranges, so that no Unicode release changes a model's words.

fn is_han(c: char) -> bool {
    matches!(c, '々'..='〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Alphabets, kana and hangul.
#[inline]
fn is_letter(c: char) -> bool {
    c.is_ascii_lowercase()
        || !c.is_ascii()
            && matches!(
                c as u32,
                0xC0..=0xD6 | 0xD8..=0xF6 | 0xF8..=0x2AF | 0x386..=0x588 | 0x5D0..=0x5F2
                    | 0x620..=0x669 | 0x66E..=0x6D3 | 0x900..=0x963 | 0x966..=0x167F
                    | 0x1780..=0x17D3 | 0x1820..=0x18AA | 0x1E00..=0x1FBC | 0x1FC2..=0x1FFC
                    | 0x3041..=0x3096 | 0x30A1..=0x30FA | 0x30FC..=0x30FF | 0xA000..=0xA48C
                    | 0xAC00..=0xD7FF | 0xFB00..=0xFB06
            )
}

/// Combining and invisible characters, which stay with the symbol before them.
#[inline]
fn clings(c: char) -> bool {
    !c.is_ascii()
        && matches!(
            c as u32,
            0xAD | 0x300..=0x36F | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F
                | 0x20D0..=0x20FF | 0x3099..=0x309A | 0xFE00..=0xFE0F | 0xFEFF
                | 0x1F3FB..=0x1F3FF | 0xE0100..=0xE01EF
        )
}
