//! JSON that is not one record a line: an array of objects, or indented objects one after another.
//!
//! The array's own brackets and commas are passed over like white space, so any run of whole
//! values is a portion, and the array is never in memory.

use std::ops::Range;

use encoding_rs::UTF_8;

use super::parser::Parser;
use crate::formats::output::Output;
use crate::formats::record::{Position, Role};
use crate::formats::{Coding, Portion, Request, has_damage, is_damage};
use crate::report::Cause;

/// The length of the complete values at the start of `bytes`, and their number.
pub(crate) fn whole_values(bytes: &[u8], coding: Coding, envelope: &str) -> (usize, u64) {
    let complete = values(bytes, coding, envelope).take_while(|value| value.end < bytes.len());
    complete.fold((0, 0), |(_, count), value| (value.end, count + 1))
}

/// A record with no id is known by its number, since a whole array may be on one line.
pub(crate) fn read(
    portion: &Portion,
    envelope: &str,
    request: Request<'_>,
    output: &mut Output<'_>,
) {
    let mut parser = Parser::new(request, envelope);
    let (mut lines, mut end) = (portion.line_counter(), 0);
    let values = values(&portion.bytes, portion.coding, envelope);
    for (number, value) in (portion.values_before + 1..).zip(values) {
        let line = lines.line_at(value.start);
        end = value.end;
        let json = portion.coding.decode(&portion.bytes[value], &[]);
        output.check_decoding(line, &json);
        let encoding = json.encoding.name();
        parser.read(
            &json.text,
            Position {
                line,
                number,
                encoding,
            },
            output,
        );
    }
    // In a large object, the text may come too late to show that its array was no list of records.
    let trailer = portion.coding.decode(&portion.bytes[end..], &[]).text;
    let pieces: Vec<_> = trailer.split('"').collect();
    let is_text = |pair: &[&str]| {
        pair[1].trim() == ":" && request.names().rank(Role::Text, pair[0]).is_some()
    };
    if pieces.windows(2).any(is_text) {
        let message = "this text is outside the array of records; make it one of them";
        output.skip(
            Some(lines.line_at(end)),
            Cause::Malformed(message.to_owned()),
        );
    }
    parser.finish(output);
}

fn is_double_byte(coding: Coding) -> bool {
    matches!(coding, Coding::Detected(encoding) | Coding::Forced(encoding)
        if encoding != UTF_8 && !encoding.is_single_byte())
}

/// The length of the object that `bytes` start with, if it ends there.
pub(super) fn first_len(bytes: &[u8], coding: Coding) -> Option<usize> {
    object_len(bytes, is_double_byte(coding))
}

fn values(bytes: &[u8], coding: Coding, envelope: &str) -> impl Iterator<Item = Range<usize>> {
    let double_byte = is_double_byte(coding);
    let next_damage = |from: usize| bytes[from..].iter().position(is_damage).map(|at| from + at);
    let mut damage = has_damage(bytes).then(|| next_damage(0)).flatten();
    let mut end = 0;
    std::iter::from_fn(move || {
        let is_filler = |byte: &u8| byte.is_ascii_whitespace() || b"[],\x1A".contains(byte);
        let start = end
            + match envelope {
                "" => bytes[end..].iter().position(|byte| !is_filler(byte))?,
                _ => next_element(&bytes[end..], double_byte)?,
            };
        if damage.is_some_and(|at| at < start) {
            damage = next_damage(start);
        }
        // Quotes and braces in binary data would put the search out of step.
        let sound = &bytes[start..damage.unwrap_or(bytes.len())];
        // Whatever is not an object counts as one bad record, up to the next object.
        let up_to_object = |from: usize| Some(from + next_object(&bytes[from..])?);
        let found = match sound {
            [b'{', ..] => (object_len(sound, double_byte).map(|len| start + len))
                .or_else(|| up_to_object(damage?)),
            _ => up_to_object(start),
        };
        end = found.unwrap_or(bytes.len());
        Some(start..end)
    })
}

/// The first brace that a key follows.
pub(crate) fn next_object(bytes: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'{', bytes)
        .find(|&at| bytes[at + 1..].trim_ascii_start().starts_with(b"\""))
}

/// The first object that is an element of an array. Those around the records follow a colon.
fn next_element(bytes: &[u8], double_byte: bool) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'{', &bytes[at..])? + 1;
        if bytes[at - 1] == b'"' {
            at += string_len(&bytes[at..], double_byte)?;
        } else if matches!(bytes[..at - 1].trim_ascii_end(), [.., b'[' | b',']) {
            return Some(at - 1);
        }
    }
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
