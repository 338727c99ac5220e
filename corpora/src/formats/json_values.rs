//! JSON that is not one record a line: an array of objects, or indented objects one after another.
//!
//! The array's own brackets and commas are passed over like white space, so any run of whole
//! values is a chunk, and the array is never in memory.

use std::ops::Range;

use encoding_rs::UTF_8;

use super::json_record::RecordParser;
use super::output::Output;
use super::{Chunk, Coding, Settings};

/// The length of the complete values at the start of `bytes`, and their number.
pub(super) fn whole_values(bytes: &[u8], coding: Coding) -> (usize, u64) {
    let complete = values(bytes, coding).take_while(|value| value.end < bytes.len());
    complete.fold((0, 0), |(_, count), value| (value.end, count + 1))
}

/// A record with no id is known by its number, since a whole array may be on one line.
pub(super) fn read(chunk: &Chunk, settings: &Settings, output: &mut Output<'_>) {
    let mut parser = RecordParser::new(&settings.fields);
    let mut lines = chunk.line_counter();
    for (number, value) in (chunk.values_before + 1..).zip(values(&chunk.bytes, chunk.coding)) {
        let line = lines.line_at(value.start);
        let json = chunk.coding.decode(&chunk.bytes[value], &[]);
        output.check_decoding(line, &json);
        parser.read(&json.text, line, number, json.encoding.name(), output);
    }
}

fn values(bytes: &[u8], coding: Coding) -> impl Iterator<Item = Range<usize>> {
    let double_byte = matches!(coding, Coding::Detected(encoding) | Coding::Forced(encoding)
        if encoding != UTF_8 && !encoding.is_single_byte());
    let mut end = 0;
    std::iter::from_fn(move || {
        let is_filler = |byte: &u8| byte.is_ascii_whitespace() || b"[],\x1A".contains(byte);
        let start = end + bytes[end..].iter().position(|byte| !is_filler(byte))?;
        let rest = &bytes[start..];
        // Whatever is not an object counts as one bad record, up to the next object.
        let len = if rest[0] == b'{' {
            object_len(rest, double_byte)
        } else {
            memchr::memchr(b'{', rest)
        };
        end = start + len.unwrap_or(rest.len());
        Some(start..end)
    })
}

fn object_len(bytes: &[u8], double_byte: bool) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        at += memchr::memchr3(b'"', b'{', b'}', &bytes[at..])? + 1;
        match bytes[at - 1] {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at),
            b'}' => depth -= 1,
            _ => {
                at += string_len(&bytes[at..], double_byte)?;
                // A quote is missing. Stopping here keeps the fault from the records that follow.
                if bytes[at - 1] == b'\n' {
                    return Some(at);
                }
            }
        }
    }
}

/// The length up to and with the closing quote, or a line break that comes first.
fn string_len(bytes: &[u8], double_byte: bool) -> Option<usize> {
    let mut at = 0;
    loop {
        let end = at + memchr::memchr2(b'"', b'\n', &bytes[at..])?;
        let before = &bytes[at..end];
        let mut backslashes = before
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count();
        if backslashes > 0
            && double_byte
            && ends_in_lead_byte(&before[..before.len() - backslashes])
        {
            backslashes -= 1;
        }
        at = end + 1;
        if backslashes % 2 == 0 || bytes[end] == b'\n' {
            return Some(at);
        }
    }
}

/// In GBK and Big5 the second byte of a character can be a backslash, as in 功 and 許.
fn ends_in_lead_byte(bytes: &[u8]) -> bool {
    bytes.iter().rev().take_while(|&&byte| byte > 0x80).count() % 2 == 1
}
