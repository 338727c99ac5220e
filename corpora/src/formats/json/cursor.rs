//! A cursor over JSON that finds strings with vector instructions and copies only escaped ones.
//!
//! Records are mostly one long string, which `serde_json` scans eight bytes at a time. The cursor
//! also takes what Python and hand-made exports write: `NaN`, raw tabs in strings, and half a
//! surrogate pair. It does not explain failures; `serde_json` is asked for that.

use std::ops::Range;

use crate::formats::record::Span;

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    json: &'a str,
    at: usize,
    /// How many escapes stood for half a character, and became U+FFFD.
    pub lone_surrogates: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(json: &'a str) -> Self {
        Self {
            json,
            at: 0,
            lone_surrogates: 0,
        }
    }

    /// The next byte that is not white space.
    pub fn peek(&mut self) -> Option<u8> {
        let rest = self.json.as_bytes()[self.at..].trim_ascii_start();
        self.at = self.json.len() - rest.len();
        rest.first().copied()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Whether these bytes come next, with any white space between them.
    pub fn opens_with(&self, bytes: &[u8]) -> bool {
        let mut ahead = self.clone();
        bytes.iter().all(|&byte| ahead.eat(byte))
    }

    /// What has not been consumed.
    pub fn remainder(&self) -> &'a str {
        &self.json[self.at..]
    }

    /// Calls `member` with each key of the object that starts here; it must consume the value.
    pub fn object(&mut self, mut member: impl FnMut(&str, &mut Self) -> Option<()>) -> Option<()> {
        self.eat(b'{').then_some(())?;
        let mut buffer = String::new();
        while !self.eat(b'}') {
            self.eat(b'"').then_some(())?;
            buffer.clear();
            let key = match self.string(&mut buffer)? {
                Span::Source(key) => &self.json[key],
                Span::Decoded(_) => &buffer,
            };
            self.eat(b':').then_some(())?;
            member(key, self)?;
            (self.eat(b',') || self.peek() == Some(b'}')).then_some(())?;
        }
        Some(())
    }

    /// Calls `element` at each value of the array that starts here, to consume it.
    pub fn array(&mut self, mut element: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.eat(b'[').then_some(())?;
        while !self.eat(b']') {
            element(self)?;
            (self.eat(b',') || self.peek() == Some(b']')).then_some(())?;
        }
        Some(())
    }

    /// A string, whose escapes are decoded onto the end of `buffer`, or a number or a boolean as it
    /// was written. A null is empty.
    pub fn scalar(&mut self, buffer: &mut String) -> Option<Span> {
        if self.eat(b'"') {
            self.string(buffer)
        } else {
            self.word().map(Span::Source)
        }
    }

    /// Gives the value as it was written, less its quotes.
    pub fn skip_value(&mut self) -> Option<Range<usize>> {
        let (opening, start) = (self.peek()?, self.at);
        match opening {
            b'{' | b'[' => self.skip_nested().map(|()| start..self.at),
            b'"' => {
                self.at += 1;
                self.skip_string().map(|()| start + 1..self.at - 1)
            }
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Option<Range<usize>> {
        let start = self.at;
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        self.at += self.json.as_bytes()[start..]
            .iter()
            .take_while(is_part)
            .count();
        match &self.json[start..self.at] {
            "null" | "NaN" => Some(start..start),
            "true" | "false" => Some(start..self.at),
            number => number.parse::<f64>().is_ok().then_some(start..self.at),
        }
    }

    /// Only brackets and strings are followed, so any depth costs no memory.
    fn skip_nested(&mut self) -> Option<()> {
        let mut depth = 0_usize;
        loop {
            let byte = *self.json.as_bytes().get(self.at)?;
            self.at += 1;
            match byte {
                b'"' => self.skip_string()?,
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => return Some(()),
                b'}' | b']' => depth -= 1,
                _ => {}
            }
        }
    }

    fn next_special(&self, from: usize) -> Option<usize> {
        match self.json.as_bytes().get(from..)? {
            [b'"' | b'\\', ..] => Some(from),
            rest => Some(from + memchr::memchr2(b'"', b'\\', rest)?),
        }
    }

    /// A quote ends the string unless an odd number of backslashes stands before it.
    fn skip_string(&mut self) -> Option<()> {
        let rest = &self.json.as_bytes()[self.at..];
        let end = memchr::memchr_iter(b'"', rest).find(|&quote| {
            rest[..quote]
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'\\')
                .count()
                % 2
                == 0
        })?;
        self.at += end + 1;
        Some(())
    }

    /// Reads a string whose opening quote has been consumed.
    fn string(&mut self, buffer: &mut String) -> Option<Span> {
        let (json, bytes) = (self.json, self.json.as_bytes());
        let mut special = self.next_special(self.at)?;
        if bytes[special] == b'"' {
            let plain = self.at..special;
            self.at = special + 1;
            return Some(Span::Source(plain));
        }
        let start = buffer.len();
        loop {
            buffer.push_str(&json[self.at..special]);
            self.at = special;
            if bytes[special] == b'"' {
                self.at += 1;
                return Some(Span::Decoded(start..buffer.len()));
            }
            self.escapes(buffer)?;
            special = self.next_special(self.at)?;
        }
    }

    /// Decodes a run of escapes: in ASCII-only JSON, a whole Chinese sentence.
    fn escapes(&mut self, buffer: &mut String) -> Option<()> {
        let mut rest = &self.json.as_bytes()[self.at..];
        loop {
            while let Some((unit, after)) = code_unit(rest) {
                rest = after;
                buffer.push(char::from_u32(unit).unwrap_or_else(|| self.pair(unit, &mut rest)));
            }
            let [b'\\', letter, after @ ..] = rest else {
                self.at = self.json.len() - rest.len();
                return (rest != b"\\").then_some(());
            };
            rest = after;
            buffer.push(match letter {
                b'n' => '\n',
                b't' => '\t',
                b'r' => '\r',
                b'b' => '\x08',
                b'f' => '\x0C',
                b'"' | b'\\' | b'/' => char::from(*letter),
                _ => return None,
            });
        }
    }

    #[cold]
    fn pair(&mut self, high: u32, rest: &mut &[u8]) -> char {
        if let (0xD800..=0xDBFF, Some((low @ 0xDC00..=0xDFFF, after))) = (high, code_unit(rest))
            && let Some(joined) = char::from_u32(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF))
        {
            *rest = after;
            return joined;
        }
        self.lone_surrogates += 1;
        char::REPLACEMENT_CHARACTER
    }
}

/// A digit's value, or all ones, which survives shifting and so spoils the whole number.
static HEX: [u32; 256] = {
    let mut table = [u32::MAX; 256];
    let mut byte = 0;
    while byte < 128 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            table[byte] = digit;
        }
        byte += 1;
    }
    table
};

/// Splits a `\uXXXX` off the front.
#[inline]
fn code_unit(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let [b'\\', b'u', a, b, c, d, rest @ ..] = bytes else {
        return None;
    };
    let hex = |digit: &u8| HEX[usize::from(*digit)];
    let unit = hex(a) << 12 | hex(b) << 8 | hex(c) << 4 | hex(d);
    (unit <= 0xFFFF).then_some((unit, rest))
}
